//! The first digits of an MD5.

use super::hasher::Hasher;
use crate::codecs::logical::Logical;
use crate::error::Cause;
use crate::plan::SaltPlan;

#[derive(Clone)]
pub struct Md5(md5::Context);

impl Hasher for Md5 {
    #[inline]
    fn new(_: Option<SaltPlan>) -> Self {
        Self(md5::Context::new())
    }
    #[inline]
    fn feed(&mut self, _: &SaltPlan, stored: &[u8], _: Logical<'_>) -> Result<(), Cause> {
        self.0.consume(stored);
        Ok(())
    }
    #[inline]
    fn finish(&self, salt: &SaltPlan) -> u128 {
        let bits = salt.width as u32 * salt.radix.base().ilog2();
        u128::from_be_bytes(self.0.clone().finalize().0) >> (128 - bits)
    }
}
