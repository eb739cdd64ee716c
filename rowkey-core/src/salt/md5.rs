//! The first digits of an MD5.

use super::{Hasher, Salt};

#[derive(Clone)]
pub struct Md5(md5::Context);

impl Hasher for Md5 {
    #[inline]
    fn new() -> Self {
        Self(md5::Context::new())
    }
    #[inline]
    fn write(&mut self, stored: &[u8]) {
        self.0.consume(stored);
    }
    #[inline]
    fn finish(self, salt: &Salt) -> u128 {
        let bits = salt.width as u32 * salt.radix.base().ilog2();
        u128::from_be_bytes(self.0.finalize().0) >> (128 - bits)
    }
}
