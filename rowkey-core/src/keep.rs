//! Gives the data of run-time layouts the lifetime that the derive's constants have.

use core::any::Any;
use core::hash::Hash;

/// `value`, for the rest of the program, as the lists and names in a [`KeyDefinition`](crate::layout::KeyDefinition) must be.
///
/// An equal value that was kept before is returned in its place, so memory grows only with distinct values.
pub fn keep<T: Any + Eq + Hash + Sync>(value: T) -> &'static T {
    use alloc::{boxed::Box, collections::BTreeMap, vec::Vec};
    use core::hash::BuildHasher;
    use std::sync::{LazyLock, Mutex, PoisonError};

    static KEPT: Mutex<BTreeMap<u64, Vec<&(dyn Any + Sync)>>> = Mutex::new(BTreeMap::new());
    static HASHER: LazyLock<std::hash::RandomState> = LazyLock::new(Default::default);
    let hash = HASHER.hash_one(&value);
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let alike = kept.entry(hash).or_default();
    let mut known = (alike.iter()).filter_map(|&known| (known as &dyn Any).downcast_ref::<T>());
    known.find(|known| **known == value).unwrap_or_else(|| {
        let new: &'static T = Box::leak(Box::new(value));
        alike.push(new);
        new
    })
}
