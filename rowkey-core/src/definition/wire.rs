//! Reads the `'static` references of a definition through serde, by way of owned values.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::hash::Hash;

use serde::de::{DeserializeOwned, Error};
use serde::{Deserializer, Serialize, Serializer};

use crate::buf::KeyBuf;
#[cfg(feature = "std")]
use crate::keep::keep;

pub trait Wire: Sized {
    type Owned: Serialize + DeserializeOwned;
    fn owned(&self) -> Self::Owned;
    #[cfg(feature = "std")]
    fn kept(owned: Self::Owned) -> Self;
}

/// The parts of a definition that others refer to.
pub trait Node: Copy + Eq + Hash + Send + Sync + Serialize + DeserializeOwned {}

macro_rules! wire {
    ($([$($generics:tt)*] $type:ty: $owned:ty, $to:expr, $keep:expr;)*) => {$(
        impl<$($generics)*> Wire for $type {
            type Owned = $owned;
            fn owned(&self) -> $owned { $to(*self) }
            #[cfg(feature = "std")]
            fn kept(owned: $owned) -> Self { $keep(owned) }
        }
    )*};
}

wire! {
    [] &'static str: String, String::from, |text| keep::<String>(text).as_str();
    [] &'static [u8]: KeyBuf, KeyBuf::from, |bytes| keep(Vec::from(bytes)).as_slice();
    [T: Node] &'static [T]: Vec<T>, Vec::from, |list| keep::<Vec<T>>(list).as_slice();
    [T: Node] &'static T: Box<T>, |node: &T| Box::new(*node), |node: Box<T>| keep(*node);
    [T: Wire + Copy] Option<T>: Option<T::Owned>, |some: Self| some.as_ref().map(T::owned),
        |some: Option<_>| some.map(T::kept);
}

pub fn serialize<T: Wire, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.owned().serialize(serializer)
}

#[cfg(feature = "std")]
pub fn deserialize<'de, T: Wire, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    use core::cell::Cell;
    use serde::Deserialize;

    /// Binary formats set no limit of their own. This is past what the rules take, and far short of any stack.
    const DEEPEST: usize = 40;
    std::thread_local!(static DEPTH: Cell<usize> = const { Cell::new(0) });
    struct Restore(usize);
    impl Drop for Restore {
        fn drop(&mut self) {
            DEPTH.set(self.0);
        }
    }
    let outer = Restore(DEPTH.replace(DEPTH.get() + 1));
    if outer.0 > DEEPEST {
        return Err(D::Error::custom("the layout's types nest too deep"));
    }
    T::Owned::deserialize(input).map(T::kept)
}

#[cfg(not(feature = "std"))]
pub fn deserialize<'de, T, D: Deserializer<'de>>(_: D) -> Result<T, D::Error> {
    Err(D::Error::custom(
        "reading a layout needs rowkey's `std` feature",
    ))
}
