//! One pass over keys, in bounded memory.

mod advice;
mod findings;
mod growth;
mod load;
mod prefixes;
mod repeats;
mod sample;
pub(crate) mod thresholds;
mod timeline;

use rowkey_core::{Layout, Printable, Splits, SplitsError};
pub use sample::Sample;

use self::advice::Adviser;
use self::load::Load;
use self::repeats::Repeats;
use self::timeline::Timeline;
use crate::named::{named_fields, outline};
use crate::report::{Lengths, Region};
use crate::units::count;
use crate::{Report, Workload};

/// Takes keys in the order they are written, and reports where they go.
///
/// ```
/// use rowkey_tools::{Analysis, Problem};
///
/// let mut analysis = Analysis::new(rowkey::Splits::from_points(["1000", "2000", "3000"])?);
/// for time in 0..4000 {
///     analysis.add(format!("{time:04}").as_bytes());
/// }
/// let report = analysis.finish();
/// assert!(report.regions.iter().all(|region| region.rows == 1000));
/// assert!(report.has(Problem::Hotspot));
/// # Ok::<(), rowkey::SplitsError>(())
/// ```
#[must_use]
pub struct Analysis {
    splits: Splits,
    splits_from: &'static str,
    layout: Option<&'static Layout>,
    workload: Workload,
    load: Load,
    timeline: Timeline,
    repeats: Repeats,
    sample: Sample,
    opening: Sample,
    lengths: Lengths,
}

impl Analysis {
    /// For a table with these split points.
    pub fn new(splits: Splits) -> Self {
        let regions = splits.regions();
        Self {
            splits,
            splits_from: "split at the given points",
            layout: None,
            workload: Workload::DEFAULT,
            load: Load::new(regions),
            timeline: Timeline::new(regions),
            repeats: Repeats::new(regions),
            sample: Sample::default(),
            opening: Sample::default(),
            lengths: Lengths::default(),
        }
    }

    /// For a table split by its key's layout. `None` if only a sample can give that many regions.
    ///
    /// # Errors
    ///
    /// If `regions` is not from 1 to 65,536.
    pub fn by_layout(layout: &'static Layout, regions: usize) -> Result<Option<Self>, SplitsError> {
        match layout.splits(regions) {
            Ok(splits) => Ok(Some(Self {
                splits_from: "split by the layout",
                ..Self::new(splits).layout(layout)
            })),
            Err(SplitsError::NeedsSample | SplitsError::TooFewBuckets(_)) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// For a table split evenly by a sample, into `regions` or as many as it has different keys.
    ///
    /// # Errors
    ///
    /// If `regions` is not from 1 to 65,536.
    pub fn evenly(sample: &Sample, regions: usize) -> Result<Self, SplitsError> {
        let splits = match sample.splits(regions) {
            Err(SplitsError::TooFewKeys(keys)) => sample.splits(keys.max(1)),
            splits => splits,
        };
        let mut analysis = Self::new(splits?);
        analysis.splits_from = "split evenly by the rows";
        if !sample.is_whole() {
            // Halved, because the gaps between sampled keys vary more than counts of keys do.
            analysis.load.precision = sample.keys().len() as u64 / 2;
        }
        Ok(analysis)
    }

    /// Lets the report name fields, suggest a salt and recognise the layout's guarded splits.
    pub fn layout(mut self, layout: &'static Layout) -> Self {
        if layout
            .guarded_splits()
            .is_ok_and(|guarded| guarded == self.splits)
        {
            self.load.sharing = self.splits.regions() - 1;
            self.splits_from = "the last of them a guard";
        }
        self.layout = Some(layout);
        self
    }

    /// Sets the table whose growth and key storage are modelled.
    pub fn workload(self, workload: Workload) -> Self {
        Self { workload, ..self }
    }

    /// The split points in use.
    pub fn splits(&self) -> &Splits {
        &self.splits
    }

    /// Takes the next key that is written.
    pub fn add(&mut self, key: &[u8]) {
        let region = self.splits.region_of(key);
        self.load.add(region);
        self.timeline.add(region);
        self.repeats.add(region, key);
        let lengths = &mut self.lengths;
        lengths.min = if self.sample.seen() == 0 {
            key.len()
        } else {
            lengths.min.min(key.len())
        };
        lengths.max = lengths.max.max(key.len());
        lengths.total += key.len() as u64;
        lengths.over_advised += u64::from(key.len() > Lengths::ADVISED);
        self.sample.add(key);
        if self.opening.seen() < advice::KEYS_TRIED as u64 {
            self.opening.add(key);
        }
    }

    /// Sums up.
    pub fn finish(self) -> Report {
        let Self { layout, load, .. } = self;
        let repeated = self.repeats.finish();
        let keys = self.sample.keys();
        let regions = regions(&self.splits, layout, &load.per_region, &repeated.per_region);
        let rows = regions.iter().map(|region| region.rows).sum();
        let mut estimates = Vec::new();
        if repeated.one_in > 1 {
            estimates.push(format!(
                "repeats, and so rows, are estimated from 1 key in {}; rare repeats can be missed",
                count(repeated.one_in),
            ));
        }
        if !self.sample.is_whole() {
            let keys = count(keys.len() as u64);
            estimates.push(format!(
                "prefixes and growth are estimated from {keys} of the keys"
            ));
        }
        let mut report = Report {
            name: layout.map_or("keys", Layout::name).to_owned(),
            layout: layout.map(outline),
            findings: Vec::new(),
            writes: load.writes(),
            rows,
            splits_from: self.splits_from.to_owned(),
            busiest: load.busiest(),
            windows: load.windows(),
            empty_regions: (0..load.sharing)
                .filter(|&region| regions[region].writes == 0)
                .collect(),
            guard_writes: regions.get(load.sharing).map(|guard| guard.writes),
            regions,
            prefixes: prefixes::hottest(&keys, layout),
            repeats: load.writes() - rows,
            repeated_keys: repeated
                .examples
                .iter()
                .map(|key| named_fields(layout, key))
                .collect(),
            lengths: self.lengths,
            growth: growth::simulate(&keys, self.workload),
            estimates,
            timeline: self.timeline.finish(),
        };
        let adviser = Adviser {
            layout,
            splits: &self.splits,
            regions: load.sharing,
            keys: &keys,
            opening: &self.opening.keys(),
        };
        report.findings = findings::of(&report, load.problem(), &adviser);
        report
    }
}

fn regions(
    splits: &Splits,
    layout: Option<&Layout>,
    writes: &[u64],
    repeats: &[u64],
) -> Vec<Region> {
    // An estimate of repeats can overshoot, but a region that was written holds a row.
    let rows = |region: usize| {
        writes[region]
            .saturating_sub(repeats[region])
            .max(writes[region].min(1))
    };
    let all_rows = (0..writes.len()).map(rows).sum::<u64>().max(1);
    let starts = [&[][..]].into_iter().chain(splits.points());
    let region = |(index, start)| Region {
        start: Printable(start).to_string(),
        start_fields: named_fields(layout, start),
        writes: writes[index],
        rows: rows(index),
        share: rows(index) as f64 / all_rows as f64,
    };
    starts.enumerate().map(region).collect()
}
