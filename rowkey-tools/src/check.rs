//! The analysis of typed rows, in one call.

use std::borrow::Borrow;
use std::fmt;

use rowkey_core::{EncodeError, RowKey, SplitsError};

use crate::{Analysis, Report, Sample};

/// Why rows could not be analysed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The row at this position, counted from 1, does not encode.
    Row(u64, EncodeError),
    /// There are no split points for that number of regions.
    Splits(SplitsError),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(row, error) => write!(f, "row {row}: {error}"),
            Self::Splits(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Error {}

/// Analyses rows, in the order they would be written, over a table of `regions`.
///
/// If the layout has no such split points, the rows are split evenly, and their keys are held in memory meanwhile.
/// To stream those too, go over them twice: with a [`Sample`], then with [`Analysis::evenly`].
///
/// # Errors
///
/// If a row does not encode, or `regions` is not from 1 to 65,536.
pub fn analyze<K: RowKey>(
    rows: impl IntoIterator<Item = impl Borrow<K>>,
    regions: usize,
) -> Result<Report, Error> {
    let keys = rows.into_iter().zip(1..).map(|(row, position)| {
        let key = row.borrow().encode();
        key.map_err(|error| Error::Row(position, error))
    });
    if let Some(mut analysis) = Analysis::by_layout(K::LAYOUT, regions).map_err(Error::Splits)? {
        for key in keys {
            analysis.add(&key?);
        }
        return Ok(analysis.finish());
    }
    let keys: Vec<_> = keys.collect::<Result<_, _>>()?;
    let mut sample = Sample::default();
    keys.iter().for_each(|key| sample.add(key));
    let analysis = Analysis::evenly(&sample, regions).map_err(Error::Splits)?;
    let mut analysis = analysis.layout(K::LAYOUT);
    keys.iter().for_each(|key| analysis.add(key));
    Ok(analysis.finish())
}

/// Asserts that rows, in the order they would be written, spread over `regions` and overwrite nothing.
///
/// # Panics
///
/// With the whole [`Report`], unless it passes. Too few rows to tell do not pass.
#[track_caller]
pub fn assert_no_hotspot<K: RowKey>(
    rows: impl IntoIterator<Item = impl Borrow<K>>,
    regions: usize,
) {
    match analyze::<K>(rows, regions) {
        Ok(report) => assert!(report.passes(), "{report}"),
        Err(error) => panic!("{}: {error}", K::LAYOUT.name()),
    }
}
