//! A salt that is stored, not computed.

use core::fmt;

use crate::codecs::value::Value;

/// One of `N` buckets, for a first field marked `#[rowkey(bucket)]`. Scans visit them all.
///
/// A random salt is no function of the key, so it is a field, and `encode` stays deterministic.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bucket<const N: u32>(u16);

impl<const N: u32> Bucket<N> {
    /// Bucket `number % N`, so that a counter deals rows out in turn.
    #[must_use]
    pub const fn new(number: u32) -> Self {
        const { assert!(1 <= N && N <= 65_536, "a `Bucket` has 1 to 65,536 buckets") };
        Self((number % N) as u16)
    }

    /// Any bucket, each as likely as the others.
    #[cfg(feature = "std")]
    #[must_use]
    pub fn random() -> Self {
        Self::new(fastrand::u32(..N))
    }

    /// The bucket's number, below `N`.
    #[must_use]
    pub const fn get(self) -> u32 {
        self.0 as u32
    }

    /// Every bucket, in order.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + ExactSizeIterator {
        (0..N).map(Self::new)
    }
}

impl<const N: u32> fmt::Display for Bucket<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<const N: u32> From<Bucket<N>> for Value<'_> {
    fn from(bucket: Bucket<N>) -> Self {
        Self::Integer(bucket.0.into())
    }
}

#[diagnostic::on_unimplemented(
    message = "a `bucket` field must have the type `Bucket<N>`, not `{Self}`",
    label = "write `rowkey::Bucket<16>`, or remove `bucket`"
)]
pub trait BucketField {
    const COUNT: u32;
    fn number(&self) -> u32;
    fn from_number(number: u32) -> Self;
}

#[diagnostic::do_not_recommend]
impl<const N: u32> BucketField for Bucket<N> {
    const COUNT: u32 = N;

    #[inline]
    fn number(&self) -> u32 {
        self.get()
    }
    #[inline]
    fn from_number(number: u32) -> Self {
        Self::new(number)
    }
}
