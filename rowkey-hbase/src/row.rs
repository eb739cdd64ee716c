//! Rows and cells, read in place from a reply's block of `KeyValue`s.

use bytes::Bytes;

use crate::key_value::PUT;
use crate::{Error, Result};

/// One version of one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cell<'a> {
    /// The column family.
    pub family: &'a [u8],
    /// The column's name within its family.
    pub qualifier: &'a [u8],
    /// Milliseconds since 1970, unless the writer chose otherwise.
    pub timestamp: u64,
    /// The stored bytes.
    pub value: &'a [u8],
}

/// A stored row, with at least one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    cells: Bytes,
    key_len: u16,
}

/// The lengths of the whole cell, its key, its value and its row come before the row key.
const KEY_OFFSET: usize = 4 + 4 + 4 + 2;

impl Row {
    /// The row key.
    #[inline]
    pub fn key(&self) -> &[u8] {
        &self.cells[KEY_OFFSET..][..self.key_len.into()]
    }

    /// The cells, by family, then qualifier, then newest first.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Cell<'_>> {
        self.of_kinds(|kind| kind == PUT)
    }

    /// The delete markers, if the [`Read`](crate::Read) asked for them. A whole family's has no qualifier.
    pub fn markers(&self) -> impl Iterator<Item = Cell<'_>> {
        self.of_kinds(|kind| kind != PUT)
    }

    #[inline]
    fn of_kinds(&self, wanted: impl Fn(u8) -> bool) -> impl Iterator<Item = Cell<'_>> {
        let mut rest = &self.cells[..];
        std::iter::from_fn(move || next_cell(&mut rest))
            .filter_map(move |(_, kind, cell)| wanted(kind).then_some(cell))
    }

    /// Takes a row of `count` cells from the front of a block.
    pub(crate) fn take(block: &mut Bytes, count: u32) -> Result<Option<Self>> {
        let mut rest = &block[..];
        let mut row_key = None;
        for _ in 0..count {
            let (key, ..) =
                next_cell(&mut rest).ok_or_else(|| Error::malformed("a cell is cut short"))?;
            if *row_key.get_or_insert(key) != key {
                return Err(Error::malformed("one result holds cells of two rows"));
            }
        }
        let key_len = row_key.map(|key| key.len() as u16);
        let len = block.len() - rest.len();
        Ok(key_len.map(|key_len| Self {
            cells: block.split_to(len),
            key_len,
        }))
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    /// Joins the parts in which one row arrived.
    pub(crate) fn join(parts: &[Self]) -> Option<Self> {
        let cells: Vec<&[u8]> = parts.iter().map(|part| &part.cells[..]).collect();
        Some(Self {
            key_len: parts.first()?.key_len,
            cells: cells.concat().into(),
        })
    }
}

#[inline]
fn next_cell<'a>(block: &mut &'a [u8]) -> Option<(&'a [u8], u8, Cell<'a>)> {
    let (len, rest) = block.split_first_chunk()?;
    let (cell, after) = rest.split_at_checked(u32::from_be_bytes(*len) as usize)?;
    let (key_len, cell) = cell.split_first_chunk()?;
    let (value_len, cell) = cell.split_first_chunk()?;
    let (key, cell) = cell.split_at_checked(u32::from_be_bytes(*key_len) as usize)?;
    let value = cell.get(..u32::from_be_bytes(*value_len) as usize)?;
    let (row_len, key) = key.split_first_chunk()?;
    let (row, key) = key.split_at_checked(u16::from_be_bytes(*row_len).into())?;
    let (family_len, key) = key.split_first()?;
    let (family, key) = key.split_at_checked((*family_len).into())?;
    let (kind, key) = key.split_last()?;
    let (qualifier, timestamp) = key.split_last_chunk()?;
    *block = after;
    Some((
        row,
        *kind,
        Cell {
            family,
            qualifier,
            timestamp: u64::from_be_bytes(*timestamp),
            value,
        },
    ))
}
