//! The index from keys to data blocks.
//!
//! A region server keeps each file's root in memory and reads the lower levels on demand, so the
//! root has to stay small however large the file grows.

use std::io::{self, Write};
use std::mem;

use bytes::BufMut;

use super::block::{Block, BlockSpan, Kind, Output};

/// HBase's `hfile.index.block.max.size`.
const CHUNK_SIZE: usize = 128 << 10;
/// Keeps the tree shallow when a few long keys would fill a chunk.
const MIN_ENTRIES: usize = 16;
/// An entry's offset and size, and at most four bytes that tell where its key ends.
pub(super) const ENTRY_OVERHEAD: usize = 16;

/// The entries of one index block: each the lowest key that the block at its place can hold.
#[derive(Default)]
pub(super) struct Chunk {
    entries: Vec<(Vec<u8>, BlockSpan)>,
    /// No less than either encoding of the entries.
    pub size: usize,
}

impl Chunk {
    pub fn push(&mut self, key: Vec<u8>, place: BlockSpan) {
        self.size += ENTRY_OVERHEAD + key.len();
        self.entries.push((key, place));
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    fn is_full(&self) -> bool {
        self.size >= CHUNK_SIZE && self.len() >= MIN_ENTRIES
    }

    pub fn encode_as_root(&self, out: &mut Vec<u8>) {
        for (key, place) in &self.entries {
            out.put_u64(place.offset);
            out.put_u32(place.size);
            put_vint(out, key.len() as u32);
            out.put_slice(key);
        }
    }

    /// Writes the entries after a table of their offsets, and enters the block in `parent`.
    fn write_below<W: Write>(
        self,
        parent: &mut Chunk,
        kind: Kind,
        out: &mut Output<W>,
    ) -> io::Result<()> {
        let mut block = Block::new();
        block.0.put_u32(self.len() as u32);
        block.0.put_u32(0);
        let mut end = 0;
        for (key, _) in &self.entries {
            end += 12 + key.len() as u32;
            block.0.put_u32(end);
        }
        for (key, place) in &self.entries {
            block.0.put_u64(place.offset);
            block.0.put_u32(place.size);
            block.0.put_slice(key);
        }
        if let Some((first_key, _)) = self.entries.into_iter().next() {
            parent.push(first_key, out.write(kind, &mut block)?);
        }
        Ok(())
    }
}

/// Hadoop's `VInt`: one byte up to 127; otherwise a byte that counts the big-endian bytes after it.
fn put_vint(out: &mut Vec<u8>, value: u32) {
    if value < 128 {
        return out.put_u8(value as u8);
    }
    let len = 4 - value.leading_zeros() as usize / 8;
    out.put_i8(-112 - len as i8);
    out.put_uint(value.into(), len);
}

#[derive(Default)]
pub(super) struct Index {
    leaf: Chunk,
    leaves: Chunk,
    /// For each written leaf, how many data blocks it and those before it hold.
    blocks_through: Vec<usize>,
    blocks: usize,
    written_size: u64,
}

/// What the trailer says of the index.
pub(super) struct Root {
    pub offset: u64,
    pub entries: u32,
    pub levels: u32,
    pub total_size: u64,
}

impl Index {
    pub fn push<W: Write>(
        &mut self,
        key: Vec<u8>,
        place: BlockSpan,
        out: &mut Output<W>,
    ) -> io::Result<()> {
        self.leaf.push(key, place);
        self.blocks += 1;
        if self.leaf.is_full() {
            self.write_leaf(out)?;
        }
        Ok(())
    }

    fn write_leaf<W: Write>(&mut self, out: &mut Output<W>) -> io::Result<()> {
        self.blocks_through.push(self.blocks);
        self.written_size += self.leaf.size as u64;
        mem::take(&mut self.leaf).write_below(&mut self.leaves, Kind::LeafIndex, out)
    }

    /// The size of the entries that are not in the file yet, before any is repeated a level higher.
    pub fn pending_size(&self) -> usize {
        self.leaf.size + self.leaves.size
    }

    pub fn finish<W: Write>(mut self, out: &mut Output<W>) -> io::Result<Root> {
        let mut middle = Vec::new();
        let (mut top, mut levels) = if self.blocks_through.is_empty() {
            (self.leaf, 1)
        } else {
            if self.leaf.len() > 0 {
                self.write_leaf(out)?;
            }
            self.encode_middle(&mut middle);
            (self.leaves, 2)
        };
        while top.is_full() {
            self.written_size += top.size as u64;
            top = write_intermediate_level(top, out)?;
            levels += 1;
        }

        let mut block = Block::new();
        top.encode_as_root(&mut block.0);
        block.0.put_slice(&middle);
        Ok(Root {
            total_size: self.written_size + block.contents_len() as u64,
            offset: out.write(Kind::RootIndex, &mut block)?.offset,
            entries: top.len() as u32,
            levels,
        })
    }

    /// The leaf and the entry of the middle data block, whose key is where HBase splits the region.
    fn encode_middle(&self, out: &mut Vec<u8>) {
        let middle = (self.blocks - 1) / 2;
        let leaf = self
            .blocks_through
            .partition_point(|&through| through <= middle);
        let before = self.blocks_through[..leaf].last().copied().unwrap_or(0);
        let (_, place) = self.leaves.entries[leaf];
        out.put_u64(place.offset);
        out.put_u32(place.size);
        out.put_u32((middle - before) as u32);
    }
}

fn write_intermediate_level<W: Write>(level: Chunk, out: &mut Output<W>) -> io::Result<Chunk> {
    let (mut parent, mut chunk) = (Chunk::default(), Chunk::default());
    for (key, place) in level.entries {
        if chunk.is_full() {
            mem::take(&mut chunk).write_below(&mut parent, Kind::IntermediateIndex, out)?;
        }
        chunk.push(key, place);
    }
    chunk.write_below(&mut parent, Kind::IntermediateIndex, out)?;
    Ok(parent)
}

#[cfg(test)]
mod tests {
    #[test]
    fn vints_are_hadoops() {
        let cases: [(u32, &[u8]); 5] = [
            (0, &[0]),
            (127, &[0x7F]),
            (128, &[0x8F, 0x80]),
            (256, &[0x8E, 1, 0]),
            (65_536, &[0x8D, 1, 0, 0]),
        ];
        for (value, expected) in cases {
            let mut out = Vec::new();
            super::put_vint(&mut out, value);
            assert_eq!(out, expected);
        }
    }
}
