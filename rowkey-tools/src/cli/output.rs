use std::io::{self, ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Serialize;

/// Where a command prints. A reader that leaves early, as `head` does, changes no exit code.
pub(super) struct Output<'w> {
    writer: &'w mut dyn Write,
    pub(super) json: bool,
    pub(super) colour: bool,
    pub(super) is_closed: bool,
}

impl<'w> Output<'w> {
    pub(super) fn new(writer: &'w mut dyn Write, colour: bool) -> Self {
        Self {
            writer,
            json: false,
            colour,
            is_closed: false,
        }
    }

    pub(super) fn json_line(&mut self, value: &impl Serialize) -> Result<()> {
        serde_json::to_writer(&mut *self, value)?;
        Ok(writeln!(self)?)
    }

    fn forgive<T>(&mut self, result: io::Result<T>, instead: T) -> io::Result<T> {
        self.is_closed |= matches!(&result, Err(error) if error.kind() == ErrorKind::BrokenPipe);
        if self.is_closed { Ok(instead) } else { result }
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer.write(bytes);
        self.forgive(written, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let flushed = self.writer.flush();
        self.forgive(flushed, ())
    }
}

/// Writes a file, unless it is the one that the rows came from.
pub(super) fn save(path: &Path, text: &str, rows: Option<&Path>) -> Result<()> {
    let both = path
        .canonicalize()
        .ok()
        .zip(rows.and_then(|rows| rows.canonicalize().ok()));
    ensure!(
        both.is_none_or(|(path, rows)| path != rows),
        "{} holds the rows; write to another file",
        path.display()
    );
    std::fs::write(path, text).with_context(|| format!("cannot write {}", path.display()))
}
