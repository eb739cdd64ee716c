//! Key types that share one table.

use super::row_key::RowKey;
use crate::plan::Layout;

/// The key types of one table, as a tuple. Types that could collide do not build, as in
/// [`keyspace!`](crate::keyspace!).
pub trait Keyspace {
    /// Each type's layout, in the tuple's order.
    const LAYOUTS: &'static [&'static Layout];
}

macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: RowKey, $($rest: RowKey),*> Keyspace for ($first, $($rest,)*) {
            const LAYOUTS: &'static [&'static Layout] = apart(&[$first::LAYOUT, $($rest::LAYOUT),*]);
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K L M N O P);

const fn apart(layouts: &'static [&'static Layout]) -> &'static [&'static Layout] {
    let mut pair = 0;
    while pair < layouts.len() * layouts.len() {
        let (a, b) = (pair / layouts.len(), pair % layouts.len());
        assert!(
            a == b || !prefixes_clash(layouts[a], layouts[b]),
            "two key types of this keyspace would overwrite or return each other's rows; give each a `prefix` that does not start with another's"
        );
        pair += 1;
    }
    layouts
}

/// Whether one layout's prefix starts with the other's.
pub const fn prefixes_clash(a: &Layout, b: &Layout) -> bool {
    let (mut a, mut b) = (a.prefix(), b.prefix());
    while let ([first, a_rest @ ..], [second, b_rest @ ..]) = (a, b) {
        if *first != *second {
            return false;
        }
        (a, b) = (a_rest, b_rest);
    }
    true
}

/// Declares that key types share a table. It fails to compile if one's `prefix` starts with another's,
/// since a scan of the one would then return rows of the other.
#[macro_export]
macro_rules! keyspace {
    ($first:ty $(, $rest:ty)* $(,)?) => {
        $(const _: () = $crate::__private::refuse(
            if $crate::__private::prefixes_clash(<$first as $crate::RowKey>::LAYOUT, <$rest as $crate::RowKey>::LAYOUT) {
                ::core::option::Option::Some(::core::concat!(
                    "scans of `", ::core::stringify!($first), "` and `", ::core::stringify!($rest),
                    "` would return each other's rows; give each a `prefix` that does not start with the other's",
                ))
            } else {
                ::core::option::Option::None
            }
        );)*
        $crate::keyspace!($($rest),*);
    };
    () => {};
}
