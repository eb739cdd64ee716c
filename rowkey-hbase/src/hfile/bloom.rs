//! The row Bloom filter, which lets a get skip the file. A bit set wrongly here hides a row.

use std::io::{self, Write};
use std::mem;

use bytes::BufMut;

use super::block::{Block, HEADER_SIZE, Kind, Output};
use super::index::Chunk;

/// With HBase's defaults, these three pass 1% of absent rows.
const CHUNK_SIZE: usize = 128 << 10;
const ROWS_PER_CHUNK: usize = 109_306;
const HASHES: u32 = 7;

const VERSION: u32 = 3;
const MURMUR_HASH: u32 = 1;

#[derive(Default)]
pub(super) struct Bloom {
    /// The two hashes of each row of the open chunk, whose size is known only once it closes.
    hashes: Vec<(i32, i32)>,
    first_row: Vec<u8>,
    chunks: Chunk,
    total_size: u64,
    total_rows: u64,
    total_capacity: u64,
}

impl Bloom {
    #[inline]
    pub fn add<W: Write>(&mut self, row: &[u8], out: &mut Output<W>) -> io::Result<()> {
        if self.hashes.len() == ROWS_PER_CHUNK {
            self.write_chunk(out)?;
        }
        if self.hashes.is_empty() {
            row.clone_into(&mut self.first_row);
        }
        let first = murmur(row, 0);
        self.hashes.push((first, murmur(row, first)));
        Ok(())
    }

    /// The smallest power of two that holds the open chunk's rows.
    fn chunk_size(&self) -> usize {
        let size = (self.hashes.len() as u64 * CHUNK_SIZE as u64).div_ceil(ROWS_PER_CHUNK as u64);
        (size as usize).next_power_of_two().max(8)
    }

    /// The size of the bits and index entries that are not in the file yet.
    pub fn pending_size(&self) -> usize {
        self.chunk_size() + self.first_row.len() + self.chunks.size
    }

    #[cold]
    pub fn write_chunk<W: Write>(&mut self, out: &mut Output<W>) -> io::Result<()> {
        let size = self.chunk_size();
        let mut block = Block::new();
        block.0.resize(HEADER_SIZE + size, 0);
        let bits = &mut block.0[HEADER_SIZE..];
        for &(mut hash, step) in &self.hashes {
            for _ in 0..HASHES {
                // Java's `Math.abs(hash % bits)`, for a power of two.
                let bit = hash.unsigned_abs() as usize & (size * 8 - 1);
                bits[bit / 8] |= 1 << (bit % 8);
                hash = hash.wrapping_add(step);
            }
        }
        let place = out.write(Kind::BloomChunk, &mut block)?;
        self.chunks.push(mem::take(&mut self.first_row), place);
        self.total_size += size as u64;
        self.total_rows += self.hashes.len() as u64;
        self.total_capacity += size as u64 * ROWS_PER_CHUNK as u64 / CHUNK_SIZE as u64;
        self.hashes.clear();
        Ok(())
    }

    pub fn write_meta<W: Write>(&self, out: &mut Output<W>) -> io::Result<()> {
        let mut block = Block::new();
        block.0.put_u32(VERSION);
        block.0.put_u64(self.total_size);
        block.0.put_u32(HASHES);
        block.0.put_u32(MURMUR_HASH);
        block.0.put_u64(self.total_rows);
        block.0.put_u64(self.total_capacity);
        block.0.put_u32(self.chunks.len() as u32);
        // An empty comparator name: the chunks' keys are plain rows.
        block.0.put_u8(0);
        self.chunks.encode_as_root(&mut block.0);
        out.write(Kind::BloomMeta, &mut block).map(drop)
    }
}

/// MurmurHash2 as HBase has it. No library's will do: this one sign-extends the last one to three bytes.
#[inline]
fn murmur(bytes: &[u8], seed: i32) -> i32 {
    const M: u32 = 0x5BD1_E995;
    let mut hash = seed as u32 ^ bytes.len() as u32;
    let mut rest = bytes;
    while let Some((word, after)) = rest.split_first_chunk() {
        let word = u32::from_le_bytes(*word).wrapping_mul(M);
        hash = hash.wrapping_mul(M) ^ (word ^ word >> 24).wrapping_mul(M);
        rest = after;
    }
    if !rest.is_empty() {
        for (position, &byte) in rest.iter().enumerate() {
            hash ^= (i32::from(byte as i8) << (8 * position)) as u32;
        }
        hash = hash.wrapping_mul(M);
    }
    hash = (hash ^ hash >> 13).wrapping_mul(M);
    (hash ^ hash >> 15) as i32
}
