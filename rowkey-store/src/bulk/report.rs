//! What a load tells its caller.

use std::fmt;
use std::ops::RangeInclusive;

use serde::Serialize;

use crate::Error;

/// How far a load has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The rows given, counting those whose key repeats.
    pub given: u64,
    /// About how many rows have been written.
    pub written: u64,
    /// How many rows this attempt has made part of the table.
    pub loaded: u64,
}

/// What a finished load did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The rows with distinct keys.
    pub rows: u64,
    /// The rows that gave way to a later one with the same key.
    pub repeated: u64,
    /// The HFiles that this attempt wrote.
    pub files: u64,
    /// The timestamp of the cells, on a store that has them.
    pub timestamp: Option<u64>,
    /// If this attempt finished an earlier one, how many of `rows` that one had loaded.
    pub loaded_earlier: Option<u64>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Count(self.rows, "row"))?;
        if let Some(timestamp) = self.timestamp {
            write!(
                f,
                " in {}, with the timestamp {timestamp}",
                Count(self.files, "file")
            )?;
        }
        if self.repeated > 0 {
            write!(
                f,
                "; {} gave way to a later one with the same key",
                Count(self.repeated, "row")
            )?;
        }
        if let Some(earlier) = self.loaded_earlier {
            write!(
                f,
                "; this finished an earlier attempt, which had loaded {earlier} of them"
            )?;
        }
        Ok(())
    }
}

/// A load that stopped while it handed files to HBase. Run it again with the same rows and folder.
#[derive(Debug, thiserror::Error)]
#[error(
    "{cause}. The load stopped after {}, whose keys are listed in {record}. Run it again with the \
     same rows and folder: it keeps the timestamp {timestamp} and loads the rest",
    Count(*rows, "row")
)]
#[non_exhaustive]
pub struct Unfinished {
    /// Why it stopped.
    pub cause: Error,
    /// How many rows are known to be in the table. A call that got no answer may have added more.
    pub rows: u64,
    /// The first and last key of each stretch of those rows, in order.
    pub keys: Vec<RangeInclusive<Vec<u8>>>,
    /// The timestamp of the cells.
    pub timestamp: u64,
    /// The folder in which the next attempt finds all this.
    pub record: String,
}

struct Count(u64, &'static str);

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}{}",
            self.0,
            self.1,
            if self.0 == 1 { "" } else { "s" }
        )
    }
}
