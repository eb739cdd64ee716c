//! What one attempt at a load leaves for the next.
//!
//! A load works in the folder `TABLE-ROWS-TIMESTAMP`, where `TABLE` also stands for the cluster and
//! `ROWS` is a hash of the rows. The folder is made before anything is loaded and removed after all
//! is, so finding it means that the same load was cut short. Its `loaded` folder has a note for each
//! piece that HBase took: a line each for the first key, the last key and the number of rows.

use std::io::Write;

use rowkey_core::{KeyBuf, Printable, Spill};
use xxhash_rust::xxh3::xxh3_64;

use super::files::{Keys, Piece};
use super::folder::Folder;
use crate::Result;

/// The journals of the loads into one table.
pub(super) struct Journals {
    folder: Folder,
    prefix: String,
}

impl Journals {
    pub fn new(folder: Folder, cluster: &str, table: &str) -> Self {
        let label: String = table
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(64)
            .collect();
        let id = xxh3_64(format!("{cluster}/{table}").as_bytes());
        Self {
            folder,
            prefix: format!("load-{label}-{id:016x}-"),
        }
    }

    /// The hash of the rows and the timestamp of each unfinished load.
    pub fn unfinished(&self) -> Result<Vec<(u64, u64)>> {
        let parse = |name: &String| {
            let (rows, timestamp) = name.strip_prefix(&self.prefix)?.split_once('-')?;
            Some((u64::from_str_radix(rows, 16).ok()?, timestamp.parse().ok()?))
        };
        Ok(self.folder.list()?.iter().filter_map(parse).collect())
    }

    pub fn journal(&self, rows: u64, timestamp: u64) -> Journal {
        let name = format!("{}{rows:016x}-{timestamp}", self.prefix);
        Journal {
            folder: self.folder.child(&name),
            parent: self.folder.clone(),
            name,
        }
    }
}

pub(super) struct Journal {
    pub folder: Folder,
    parent: Folder,
    name: String,
}

impl Journal {
    pub fn notes(&self) -> Folder {
        self.folder.child("loaded")
    }

    pub fn files(&self) -> Folder {
        self.folder.child("files")
    }

    /// Makes the journal if it is new, and removes the files that a killed attempt left.
    pub fn begin(&self) -> Result<()> {
        self.notes().create_folder()?;
        self.clear_files()
    }

    pub fn clear_files(&self) -> Result<()> {
        self.folder.remove("files")
    }

    /// The noted pieces and their numbers of rows. A note that was cut short counts for nothing,
    /// which only loads its rows again.
    pub fn read(&self) -> Result<Vec<(Keys, u64)>> {
        let notes = self.notes();
        let mut pieces = Vec::new();
        for name in notes.list()? {
            pieces.extend(parse_note(&notes.read(&name)?));
        }
        Ok(pieces)
    }

    pub fn note(&self, piece: &Piece) -> Result<()> {
        let notes = self.notes();
        let text = format!(
            "{}\n{}\n{} rows\n",
            Printable(&piece.first),
            Printable(&piece.last),
            piece.rows
        );
        let mut file = notes.create(&piece.name)?;
        let written = file
            .write_all(text.as_bytes())
            .and_then(|()| file.close(false));
        written.map_err(|e| notes.error("write in", e))
    }

    pub fn finish(&self) -> Result<()> {
        self.parent.remove(&self.name)
    }
}

fn parse_note(note: &[u8]) -> Option<(Keys, u64)> {
    let mut lines = str::from_utf8(note).ok()?.lines();
    let mut key = || Some(lines.next()?.parse::<KeyBuf<Spill>>().ok()?.to_vec());
    let keys = key()?..=key()?;
    Some((keys, lines.next()?.strip_suffix(" rows")?.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_counts_only_when_whole() {
        let note = b"a\\x0A \n\\xFF\\x5C\n12 rows";
        assert_eq!(
            parse_note(note),
            Some((b"a\n ".to_vec()..=b"\xFF\\".to_vec(), 12))
        );
        assert!((0..note.len()).all(|len| parse_note(&note[..len]).is_none()));
    }
}
