//! What a hash must do.

use crate::codecs::logical::Logical;
use crate::error::Cause;
use crate::plan::SaltPlan;

/// Takes a salt's inputs one by one, so that a scan can stop after those that it knows.
pub trait Hasher: Clone + Send + Sync + 'static {
    fn new(salt: Option<SaltPlan>) -> Self;

    /// Takes an input's stored bytes. Only `modulo` looks at its value instead, and only it can fail.
    fn feed(&mut self, salt: &SaltPlan, stored: &[u8], value: Logical<'_>) -> Result<(), Cause>;

    fn finish(&self, salt: &SaltPlan) -> u128;
}

/// For keys with no salt, a stored one or a custom one.
#[derive(Clone)]
pub struct NoHash;

impl Hasher for NoHash {
    #[inline]
    fn new(_: Option<SaltPlan>) -> Self {
        Self
    }
    #[inline]
    fn feed(&mut self, _: &SaltPlan, _: &[u8], _: Logical<'_>) -> Result<(), Cause> {
        Ok(())
    }
    #[inline]
    fn finish(&self, _: &SaltPlan) -> u128 {
        0
    }
}
