//! One CSV record at a time, in buffers that are reused.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};

use crate::Error;
use crate::lines::{Lines, MAX_ROW_BYTES};

pub(crate) struct Record {
    parser: Reader,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    len: usize,
}

impl Record {
    pub(crate) fn new(separator: u8) -> Self {
        Self {
            parser: ReaderBuilder::new().delimiter(separator).build(),
            bytes: vec![0; 1024],
            ends: vec![0; 32],
            len: 0,
        }
    }

    pub(crate) fn read(&mut self, lines: &mut Lines<'_>) -> Result<(), Error> {
        let (mut written, mut consumed) = (0, 0);
        self.len = 0;
        loop {
            let input = lines.peek()?;
            if input.is_empty() {
                self.parser.reset();
                return Err(Error::new("a quote opens in this row and never closes"));
            }
            let (result, read, bytes, cells) = self.parser.read_record(
                input,
                &mut self.bytes[written..],
                &mut self.ends[self.len..],
            );
            lines.consume(read);
            consumed += read;
            written += bytes;
            self.len += cells;
            if consumed > MAX_ROW_BYTES {
                return Err(Error::new(
                    "the row is longer than 16 MiB; is a quote left open?",
                ));
            }
            match result {
                ReadRecordResult::Record | ReadRecordResult::End => return Ok(()),
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => self.bytes.resize(self.bytes.len() * 2, 0),
                ReadRecordResult::OutputEndsFull => self.ends.resize(self.ends.len() * 2, 0),
            }
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn cell(&self, index: usize) -> &[u8] {
        if index >= self.len {
            return &[];
        }
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        self.bytes[start..self.ends[index]].trim_ascii()
    }

    /// The number of cells, without the empty ones at the end.
    #[inline]
    pub(crate) fn filled_len(&self) -> usize {
        let last = (0..self.len).rfind(|&index| !self.cell(index).is_empty());
        last.map_or(0, |index| index + 1)
    }
}
