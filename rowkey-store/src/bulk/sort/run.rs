//! Sorted records on disk.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// How much of a run a merge reads at a time.
pub(super) const READ_SIZE: usize = 64 << 10;
const WRITE_SIZE: usize = 256 << 10;
const MARKS_PER_RUN: u64 = 1024;
/// The lengths of the key and of the value.
const HEADER_SIZE: usize = 8;
const MAX_RECORD_SIZE: usize = 1 << 31;

#[inline]
pub(super) fn record_size(key: &[u8], value: &[u8]) -> io::Result<usize> {
    match HEADER_SIZE + key.len() + value.len() {
        size @ ..MAX_RECORD_SIZE => Ok(size),
        _ => Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "a row is larger than 2 GiB",
        )),
    }
}

#[derive(Clone, Copy)]
pub(in crate::bulk) struct PackedRow<'a>(&'a [u8]);

impl<'a> PackedRow<'a> {
    #[inline]
    pub(super) fn append(out: &mut Vec<u8>, key: &[u8], value: &[u8]) {
        let lengths = key.len() as u64 | (value.len() as u64) << 32;
        out.extend_from_slice(&lengths.to_le_bytes());
        out.extend_from_slice(key);
        out.extend_from_slice(value);
    }

    #[inline]
    fn lengths(bytes: &[u8]) -> Option<(usize, usize)> {
        let lengths = u64::from_le_bytes(*bytes.first_chunk()?);
        Some((lengths as u32 as usize, (lengths >> 32) as usize))
    }

    /// The size of the record that starts `bytes`, if its header is there.
    #[inline]
    pub(super) fn size_at(bytes: &[u8]) -> Option<usize> {
        Self::lengths(bytes).map(|(key, value)| HEADER_SIZE + key + value)
    }

    #[inline]
    pub(super) fn whole(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }

    #[inline]
    pub(super) fn bytes(self) -> &'a [u8] {
        self.0
    }

    #[inline]
    fn parts(self) -> (&'a [u8], &'a [u8]) {
        let (key_len, _) = Self::lengths(self.0).expect("a record starts with its header");
        self.0[HEADER_SIZE..].split_at(key_len)
    }

    #[inline]
    pub fn key(self) -> &'a [u8] {
        self.parts().0
    }

    #[inline]
    pub fn value(self) -> &'a [u8] {
        self.parts().1
    }
}

/// One file for any number of runs. It has no name, so even a killed process leaves nothing behind.
pub(super) struct Scratch {
    file: Mutex<File>,
    reserved: AtomicU64,
}

impl Scratch {
    pub fn create(folder: &Path) -> io::Result<Arc<Self>> {
        let file = Mutex::new(tempfile::tempfile_in(folder)?);
        Ok(Arc::new(Self {
            file,
            reserved: AtomicU64::new(0),
        }))
    }

    fn at(&self, offset: u64, then: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(offset))?;
        then(&mut file)
    }
}

pub(super) struct Run {
    scratch: Arc<Scratch>,
    span: Range<u64>,
    /// Where some evenly spaced records start. Their keys stay on disk, since they can be long.
    marks: Vec<u64>,
}

impl Run {
    pub fn size(&self) -> u64 {
        self.span.end - self.span.start
    }

    /// A reader at the first record whose key is not below `start`, if there is one.
    pub fn seek(&self, start: &[u8]) -> io::Result<Option<RunReader<'_>>> {
        let (mut low, mut high) = (0, self.marks.len());
        while high - low > 1 {
            let middle = low.midpoint(high);
            let mut probe = RunReader::new(self, self.marks[middle], 256);
            if probe.advance()? && probe.record().key() < start {
                low = middle;
            } else {
                high = middle;
            }
        }
        let Some(&mark) = self.marks.get(low) else {
            return Ok(None);
        };
        let mut reader = RunReader::new(self, mark, READ_SIZE);
        while reader.advance()? {
            if reader.record().key() >= start {
                return Ok(Some(reader));
            }
        }
        Ok(None)
    }
}

pub(super) struct RunWriter {
    run: Run,
    buffer: Vec<u8>,
    mark_spacing: u64,
    next_mark: u64,
}

impl RunWriter {
    pub fn new(scratch: &Arc<Scratch>, max_size: u64) -> Self {
        let start = scratch.reserved.fetch_add(max_size, Ordering::Relaxed);
        Self {
            run: Run {
                scratch: Arc::clone(scratch),
                span: start..start,
                marks: Vec::new(),
            },
            buffer: Vec::with_capacity(WRITE_SIZE),
            mark_spacing: max_size / MARKS_PER_RUN,
            next_mark: start,
        }
    }

    #[inline]
    pub fn push(&mut self, record: &[u8]) -> io::Result<()> {
        if self.buffer.len() + record.len() > WRITE_SIZE {
            self.flush()?;
        }
        let offset = self.run.span.end + self.buffer.len() as u64;
        if offset >= self.next_mark {
            self.run.marks.push(offset);
            self.next_mark = offset + self.mark_spacing;
        }
        self.buffer.extend_from_slice(record);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.run
            .scratch
            .at(self.run.span.end, |file| file.write_all(&self.buffer))?;
        self.run.span.end += self.buffer.len() as u64;
        self.buffer.clear();
        Ok(())
    }

    pub fn finish(mut self) -> io::Result<Run> {
        self.flush()?;
        Ok(self.run)
    }
}

pub(super) struct RunReader<'a> {
    run: &'a Run,
    /// The offset in the file of `buffer`'s first byte.
    offset: u64,
    buffer: Vec<u8>,
    read_size: usize,
    current: Range<usize>,
}

impl<'a> RunReader<'a> {
    fn new(run: &'a Run, offset: u64, read_size: usize) -> Self {
        Self {
            run,
            offset,
            buffer: Vec::new(),
            read_size,
            current: 0..0,
        }
    }

    #[inline]
    pub fn record(&self) -> PackedRow<'_> {
        PackedRow(&self.buffer[self.current.clone()])
    }

    /// Moves to the next record, and says whether there is one.
    #[inline]
    pub fn advance(&mut self) -> io::Result<bool> {
        loop {
            let start = self.current.end;
            let rest = &self.buffer[start..];
            let size = PackedRow::size_at(rest).unwrap_or(HEADER_SIZE);
            if size <= rest.len() {
                self.current = start..start + size;
                return Ok(true);
            }
            if !self.refill(size)? {
                return Ok(false);
            }
        }
    }

    #[cold]
    fn refill(&mut self, at_least: usize) -> io::Result<bool> {
        self.offset += self.current.end as u64;
        self.current = 0..0;
        let left = self.run.span.end - self.offset;
        if left == 0 {
            return Ok(false);
        }
        if left < at_least as u64 {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "the sort's file is damaged",
            ));
        }
        let size = left.min(at_least.max(self.read_size) as u64) as usize;
        self.buffer
            .reserve_exact(size.saturating_sub(self.buffer.len()));
        self.buffer.resize(size, 0);
        self.run
            .scratch
            .at(self.offset, |file| file.read_exact(&mut self.buffer))?;
        Ok(true)
    }
}
