//! The list of hashes. A derived key names its own as a type, and a run-time layout picks one here.

use super::hasher::Hasher;
use crate::codecs::logical::Logical;
use crate::definition::Hash;
use crate::error::Cause;
use crate::plan::SaltPlan;

macro_rules! hashers {
    ($($module:ident::$hasher:ident for $hash:pat,)*) => {
        pub mod hashers {
            $(pub use crate::salt::$module::$hasher;)*

            /// The name of the type in this module that computes `hash`.
            pub fn name(hash: Option<super::Hash>) -> &'static str {
                use super::Hash;
                match hash { $($hash => stringify!($hasher)),* }
            }
        }

        #[derive(Clone)]
        pub enum AnyHasher { $($hasher(hashers::$hasher)),* }

        $(impl From<hashers::$hasher> for AnyHasher {
            #[inline]
            fn from(hasher: hashers::$hasher) -> Self {
                Self::$hasher(hasher)
            }
        })*

        impl Hasher for AnyHasher {
            #[inline]
            fn new(salt: Option<SaltPlan>) -> Self {
                match salt.map(|salt| salt.hash) { $($hash => Self::$hasher(Hasher::new(salt))),* }
            }
            fn feed(&mut self, salt: &SaltPlan, stored: &[u8], value: Logical<'_>) -> Result<(), Cause> {
                match self { $(Self::$hasher(hasher) => hasher.feed(salt, stored, value)),* }
            }
            fn finish(&self, salt: &SaltPlan) -> u128 {
                match self { $(Self::$hasher(hasher) => hasher.finish(salt)),* }
            }
        }
    };
}

hashers! {
    hasher::NoHash for None | Some(Hash::Custom(_) | Hash::Stored(_)),
    murmur3::Murmur3 for Some(Hash::Murmur3),
    modulo::Modulo for Some(Hash::Modulo { .. }),
    java::JavaArray for Some(Hash::JavaArray(_)),
    java::JavaString for Some(Hash::JavaString(_)),
    md5::Md5 for Some(Hash::Md5(_)),
}
