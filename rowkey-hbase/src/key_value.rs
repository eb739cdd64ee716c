//! HBase's `KeyValue`, the form that a cell has both in a call and in an HFile.

use bytes::BufMut;

use crate::mutations::check_len;
use crate::{Change, MAX_CELL_LEN, Result};

pub(crate) const PUT: u8 = 4;
pub(crate) const DELETE_COLUMN: u8 = 12;
pub(crate) const DELETE_FAMILY: u8 = 14;
/// No cell has this kind. It sorts before all others, so it serves as a bound.
pub(crate) const FIRST: u8 = 255;

/// The lengths of the key and of the value, which come first.
pub(crate) const LENGTHS_LEN: usize = 4 + 4;
/// What a key holds beside its row, family and qualifier: two lengths, the timestamp and the kind.
pub(crate) const KEY_OVERHEAD: usize = 2 + 1 + 8 + 1;

pub(crate) struct Key<'a> {
    pub row: &'a [u8],
    pub family: &'a [u8],
    pub qualifier: &'a [u8],
    pub timestamp: u64,
    pub kind: u8,
}

impl Key<'_> {
    #[inline]
    pub fn len(&self) -> usize {
        KEY_OVERHEAD + self.row.len() + self.family.len() + self.qualifier.len()
    }

    #[inline]
    pub fn put(&self, out: &mut Vec<u8>) {
        out.put_u16(self.row.len() as u16);
        out.put_slice(self.row);
        out.put_u8(self.family.len() as u8);
        out.put_slice(self.family);
        out.put_slice(self.qualifier);
        out.put_u64(self.timestamp);
        out.put_u8(self.kind);
    }

    #[inline]
    pub fn put_cell(&self, value: &[u8], out: &mut Vec<u8>) {
        out.put_u32(self.len() as u32);
        out.put_u32(value.len() as u32);
        self.put(out);
        out.put_slice(value);
    }
}

impl Change<'_> {
    /// The size of the cell that this makes in `row`, or an error if HBase would refuse it.
    #[inline]
    pub(crate) fn checked_len(&self, row: &[u8]) -> Result<usize> {
        let key_len = KEY_OVERHEAD + row.len() + self.family.len() + self.qualifier.len();
        let len = LENGTHS_LEN + key_len + self.value.map_or(0, <[u8]>::len);
        check_len("family name", self.family.len(), i8::MAX as usize)?;
        check_len("cell", 4 + len, MAX_CELL_LEN)?;
        Ok(len)
    }
}
