//! Reads the rows once, and analyses them under each key type.

use std::fs::File;
use std::io::{BufReader, BufWriter, Read, Seek, Write};
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::mpsc::{self, SyncSender};
use std::thread;

use anyhow::{Context, Result, ensure};
use rowkey_core::Splits;
use rowkey_input::Input;

use super::{Design, source};
use crate::{Analysis, Report, Sample, Workload};

const SPOOL_FAILED: &str = "cannot keep the keys in a temporary file";
const BATCH_BYTES: usize = 1 << 16;
const LONG_REPLAY: u64 = 1 << 20;

/// One key type's analysis, on its way.
pub(super) enum Survey {
    Direct(Box<Analysis>),
    /// Even split points are known only after the last row, so the keys wait in a temporary file.
    Spooled {
        regions: usize,
        sample: Sample,
        spool: BufWriter<File>,
    },
}

impl Survey {
    pub(super) fn at(splits: Splits) -> Self {
        Self::Direct(Box::new(Analysis::new(splits)))
    }

    pub(super) fn evenly(regions: usize) -> Result<Self> {
        let spool = BufWriter::with_capacity(1 << 16, tempfile::tempfile().context(SPOOL_FAILED)?);
        Ok(Self::Spooled {
            regions,
            sample: Sample::default(),
            spool,
        })
    }

    pub(super) fn by_layout_or_evenly(design: &Design, regions: usize) -> Result<Self> {
        match Analysis::by_layout(design.layout, regions)? {
            Some(analysis) => Ok(Self::Direct(Box::new(analysis))),
            None => Self::evenly(regions),
        }
    }

    fn add(&mut self, key: &[u8]) -> Result<()> {
        match self {
            Self::Direct(analysis) => analysis.add(key),
            Self::Spooled { sample, spool, .. } => {
                sample.add(key);
                let len = u32::try_from(key.len())?.to_le_bytes();
                spool
                    .write_all(&len)
                    .and_then(|()| spool.write_all(key))
                    .context(SPOOL_FAILED)?;
            }
        }
        Ok(())
    }

    fn into_analysis(self) -> Result<Analysis> {
        let (regions, sample, spool) = match self {
            Self::Direct(analysis) => return Ok(*analysis),
            Self::Spooled {
                regions,
                sample,
                spool,
            } => (regions, sample, spool),
        };
        let mut analysis = Analysis::evenly(&sample, regions)?;
        let mut file = spool.into_inner().context(SPOOL_FAILED)?;
        let bytes = file.stream_position()?;
        file.rewind()?;
        let bar = match sample.seen() {
            ..LONG_REPLAY => indicatif::ProgressBar::hidden(),
            _ => source::bar(bytes, "placing")?,
        };
        let mut spool = BufReader::with_capacity(1 << 16, bar.wrap_read(file));
        let (mut len, mut key) = ([0; 4], Vec::new());
        for _ in 0..sample.seen() {
            spool.read_exact(&mut len)?;
            key.resize(u32::from_le_bytes(len) as usize, 0);
            spool.read_exact(&mut key)?;
            analysis.add(&key);
        }
        Ok(analysis)
    }
}

/// Each key type's report, and the split points that it used.
pub(super) fn run(
    file: &Path,
    surveys: Vec<(&Design, Survey)>,
    workload: Workload,
) -> Result<Vec<(Report, Splits)>> {
    let mut fields: Vec<&str> = Vec::new();
    for &field in surveys.iter().flat_map(|(design, _)| design.fields) {
        if !fields.contains(&field) {
            fields.push(field);
        }
    }
    let input = source::open(file, &fields, true)?;
    let (designs, mut surveys): (Vec<_>, Vec<_>) = surveys.into_iter().unzip();
    // Reading costs about as much as analysing, so each gets a core.
    let (sender, batches) = mpsc::sync_channel::<Batch>(4);
    let rows = thread::scope(|scope| {
        let analysing = scope.spawn(|| {
            batches
                .into_iter()
                .try_for_each(|batch| batch.feed(&mut surveys))
        });
        let rows = read(input, &designs, sender);
        analysing
            .join()
            .unwrap_or_else(|panic| resume_unwind(panic))
            .and(rows)
    })?;
    ensure!(rows > 0, "{}: there are no rows", source::name_of(file));
    let finish = |(design, survey): (&Design, Survey)| {
        let analysis = survey
            .into_analysis()?
            .layout(design.layout)
            .workload(workload);
        let splits = analysis.splits().clone();
        Ok((
            Report {
                name: design.name.to_owned(),
                ..analysis.finish()
            },
            splits,
        ))
    };
    designs.into_iter().zip(surveys).map(finish).collect()
}

/// Whole rows: each design's key, in turn.
#[derive(Default)]
struct Batch {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Batch {
    fn feed(&self, surveys: &mut [Survey]) -> Result<()> {
        let mut start = 0;
        for row in self.ends.chunks(surveys.len()) {
            for (survey, &end) in surveys.iter_mut().zip(row) {
                survey.add(&self.bytes[start..end])?;
                start = end;
            }
        }
        Ok(())
    }
}

/// Returns the number of rows.
fn read(mut input: Input<'_>, designs: &[&Design], batches: SyncSender<Batch>) -> Result<u64> {
    let mut batch = Batch::default();
    let mut rows = 0;
    while input.advance()? {
        rows += 1;
        for design in designs {
            design.append_key(&input, &mut batch.bytes)?;
            batch.ends.push(batch.bytes.len());
        }
        if batch.bytes.len() >= BATCH_BYTES {
            batches.send(std::mem::take(&mut batch))?;
        }
    }
    batches.send(batch)?;
    Ok(rows)
}
