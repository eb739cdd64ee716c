//! Reads the `'static` references of a definition through serde, by way of owned values.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::hash::Hash;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::buf::KeyBuf;
use crate::keep::try_keep;

pub trait Wire: Sized {
    type Owned: Serialize + DeserializeOwned;
    fn owned(&self) -> Self::Owned;
    fn kept(owned: Self::Owned) -> Option<Self>;
}

/// The parts of a definition that others refer to.
pub trait Node: Copy + Eq + Hash + Send + Sync + Serialize + DeserializeOwned {}

macro_rules! wire {
    ($([$($generics:tt)*] $type:ty: $owned:ty, $to:expr, $keep:expr;)*) => {$(
        impl<$($generics)*> Wire for $type {
            type Owned = $owned;
            fn owned(&self) -> $owned { $to(*self) }
            fn kept(owned: $owned) -> Option<Self> { $keep(owned) }
        }
    )*};
}

wire! {
    [] &'static str: String, String::from, |text| try_keep(text).map(String::as_str);
    [] &'static [u8]: KeyBuf, KeyBuf::from, |bytes| try_keep(Vec::from(bytes)).map(Vec::as_slice);
    [T: Node] &'static [T]: Vec<T>, Vec::from, |list| try_keep(list).map(Vec::as_slice);
    [T: Node] &'static T: Box<T>, |node: &T| Box::new(*node), |node: Box<T>| try_keep(*node);
    [T: Wire + Copy] Option<T>: Option<T::Owned>, |some: Self| some.as_ref().map(T::owned),
        |some: Option<_>| some.map_or(Some(None), |some| T::kept(some).map(Some));
}

pub fn serialize<T: Wire, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.owned().serialize(serializer)
}

pub fn deserialize<'de, T: Wire, D: Deserializer<'de>>(input: D) -> Result<T, D::Error> {
    let no_std = || serde::de::Error::custom("reading a layout needs rowkey's `std` feature");
    T::kept(T::Owned::deserialize(input)?).ok_or_else(no_std)
}
