//! Turns the length of a key type's longest key into the storage of its `KeyBuf`.

use crate::buf::{INLINE_KEY, Inline, Spill, Storage};
use crate::plan::Layout;

pub struct Room<const LEN: usize, const INLINE: bool>;

pub trait Choose {
    type Storage: Storage;
}

impl<const LEN: usize> Choose for Room<LEN, true> {
    type Storage = Inline<LEN>;
}

impl<const LEN: usize> Choose for Room<LEN, false> {
    type Storage = Spill;
}

impl Layout {
    #[doc(hidden)]
    pub const fn is_inline(&self) -> bool {
        self.max_len() <= INLINE_KEY
    }
}
