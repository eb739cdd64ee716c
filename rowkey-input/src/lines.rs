//! A byte source that knows which line it is on, whichever line ends the file has.

use std::io::{BufRead, BufReader, Read};

use crate::Error;

/// Bounds the memory that a stray quote, or a file that is not text, can take.
pub(crate) const MAX_ROW_BYTES: usize = 16 << 20;

pub(crate) struct Lines<'r> {
    reader: BufReader<Box<dyn Read + Send + 'r>>,
    line: u64,
    after_carriage_return: bool,
}

impl<'r> Lines<'r> {
    pub(crate) fn new(reader: impl Read + Send + 'r) -> Self {
        // With a line end added, input that stops inside a row can only be an open quote.
        let reader = Box::new(reader.chain(&b"\n"[..]));
        Self {
            reader: BufReader::with_capacity(1 << 16, reader),
            line: 1,
            after_carriage_return: false,
        }
    }

    #[inline]
    pub(crate) fn peek(&mut self) -> Result<&[u8], Error> {
        self.reader.fill_buf().map_err(Error::new)
    }

    #[inline]
    pub(crate) fn consume(&mut self, count: usize) {
        let bytes = &self.reader.buffer()[..count];
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            let after_carriage_return = match at {
                0 => self.after_carriage_return,
                _ => bytes[at - 1] == b'\r',
            };
            self.line += u64::from(bytes[at] == b'\r' || !after_carriage_return);
        }
        if let Some(&last) = bytes.last() {
            self.after_carriage_return = last == b'\r';
        }
        self.reader.consume(count);
    }

    /// Skips empty lines. Returns the number of the next line, or `None` at the end.
    #[inline]
    pub(crate) fn start_row(&mut self) -> Result<Option<u64>, Error> {
        loop {
            match self.peek()?.first() {
                None => return Ok(None),
                Some(b'\n' | b'\r') => self.consume(1),
                Some(_) => return Ok(Some(self.line)),
            }
        }
    }

    pub(crate) fn read_line(&mut self, line: &mut Vec<u8>) -> Result<(), Error> {
        line.clear();
        loop {
            let bytes = self.peek()?;
            let end = memchr::memchr2(b'\n', b'\r', bytes);
            let count = end.unwrap_or(bytes.len());
            line.extend_from_slice(&bytes[..count]);
            self.consume(count);
            if line.len() > MAX_ROW_BYTES {
                return Err(Error::new("the line is longer than 16 MiB"));
            }
            if end.is_some() || count == 0 {
                return Ok(());
            }
        }
    }
}
