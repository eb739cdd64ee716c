//! What an analysis found.

mod facts;
pub(crate) mod heat;
#[cfg(feature = "html")]
mod html;
mod text;

#[cfg(feature = "html")]
pub use html::html_page;

use crate::Workload;

macro_rules! figures {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "snake_case"))]
        #[non_exhaustive]
        $item
    )*};
}

figures! {
    /// Everything known about one key design. `Display` prints it, and `{:#}` adds a terminal's colours.
    pub struct Report {
        /// The design's name.
        pub name: String,
        /// Its layout in one line, if it has one.
        pub layout: Option<String>,
        /// What is wrong, worst first. Empty if the design passes.
        pub findings: Vec<Finding>,
        /// The keys that were added.
        pub writes: u64,
        /// The rows that a table would hold: the writes less the repeats.
        pub rows: u64,
        /// Where the split points came from, in words.
        pub splits_from: String,
        /// Each region, in key order.
        pub regions: Vec<Region>,
        /// The region with the most writes.
        pub busiest: Busiest,
        /// The load from moment to moment. `None` with fewer than 16 writes.
        pub windows: Option<Windows>,
        /// The regions without a write, other than a guard region.
        pub empty_regions: Vec<usize>,
        /// Writes to the guard region, if there is one.
        pub guard_writes: Option<u64>,
        /// The most written key prefixes.
        pub prefixes: Vec<Prefix>,
        /// Writes whose key was written before, each of which overwrites a row.
        pub repeats: u64,
        /// Up to three keys that repeat.
        pub repeated_keys: Vec<String>,
        /// How long the keys are.
        pub lengths: Lengths,
        /// What would happen without split points.
        pub growth: Growth,
        /// The figures that are estimates, and why. All others are exact.
        pub estimates: Vec<String>,
        /// Writes per region in each of up to 64 consecutive periods: the heat map.
        pub timeline: Vec<Vec<u64>>,
    }

    /// One thing wrong with a design.
    pub struct Finding {
        /// Its kind.
        pub problem: Problem,
        /// What was seen, in plain words.
        pub evidence: String,
        /// What would help.
        pub advice: String,
    }

    /// The kinds of [`Finding`].
    #[derive(Copy, Eq)]
    pub enum Problem {
        /// At any one time, writes crowd into few regions.
        Hotspot,
        /// Some region gets far more than its share.
        Skew,
        /// Keys repeat.
        Overwrites,
        /// Keys land in the guard region.
        Guard,
        /// The sample is too small to pass a design.
        TooFewRows,
    }

    /// One region's load.
    pub struct Region {
        /// Its first key, as HBase prints it. Empty for the first region.
        pub start: String,
        /// The same as named fields.
        pub start_fields: String,
        /// The writes that it took.
        pub writes: u64,
        /// The rows that it would hold.
        pub rows: u64,
        /// Its share of all rows, from 0 to 1.
        pub share: f64,
    }

    /// The region with the most writes.
    pub struct Busiest {
        /// Its place in [`Report::regions`].
        pub region: usize,
        /// Its share of all writes, from 0 to 1.
        pub share: f64,
        /// Its writes against the mean.
        pub times_mean: f64,
        /// The `times_mean` above which a sample of this size is skewed.
        pub limit: f64,
    }

    /// The busiest region within windows of consecutive writes.
    pub struct Windows {
        /// The writes in one window.
        pub writes: u64,
        /// The number of windows.
        pub count: u64,
        /// The windows whose busiest region exceeded `limit`.
        pub hot: u64,
        /// The busiest region's share of the median window, from 0 to 1.
        pub typical_share: f64,
        /// The same against the mean.
        pub typical_times_mean: f64,
        /// The busiest region against the mean, in the worst window.
        pub worst_times_mean: f64,
        /// The multiple of the mean above which a window is hot.
        pub limit: f64,
    }

    /// Keys that share their salt and first field.
    pub struct Prefix {
        /// The prefix as named fields, or as HBase prints it if there is no layout.
        pub fields: String,
        /// Its share of all writes, from 0 to 1.
        pub share: f64,
    }

    /// Key lengths, in bytes.
    #[derive(Default)]
    pub struct Lengths {
        /// The shortest key.
        pub min: usize,
        /// The longest key.
        pub max: usize,
        /// All keys together. HBase stores a key again with every cell of its row.
        pub total: u64,
        /// The keys longer than [`Lengths::ADVISED`].
        pub over_advised: u64,
    }

    /// How a table that starts as one region would split under HBase's default policy.
    pub struct Growth {
        /// What the model assumed.
        pub workload: Workload,
        /// When the table reaches 2, 4, 8 and more regions.
        pub steps: Vec<Step>,
        /// The regions of the full table.
        pub regions: usize,
        /// The rows written while one region takes nearly all writes.
        pub one_region_rows: u64,
        /// How long that lasts.
        pub one_region_seconds: f64,
    }

    /// A point in a table's growth.
    pub struct Step {
        /// The rows written so far.
        pub rows: u64,
        /// The regions by then.
        pub regions: usize,
    }
}

impl Lengths {
    /// The usual advice for a key's length.
    pub const ADVISED: usize = 16;
}

impl Problem {
    /// The word or two that a verdict uses.
    pub fn label(self) -> &'static str {
        match self {
            Self::Hotspot => "hotspot",
            Self::Skew => "skewed",
            Self::Overwrites => "overwrites rows",
            Self::Guard => "miscomputed keys",
            Self::TooFewRows => "too few rows to tell",
        }
    }
}

impl Report {
    /// Whether nothing is wrong, on a sample large enough to tell.
    pub fn passes(&self) -> bool {
        self.findings.is_empty()
    }

    /// Whether `problem` is among the findings.
    pub fn has(&self, problem: Problem) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.problem == problem)
    }

    /// "passes", or the findings' labels.
    pub fn verdict(&self) -> String {
        let labels: Vec<_> = self
            .findings
            .iter()
            .map(|finding| finding.problem.label())
            .collect();
        match self.passes() {
            true => "passes".to_owned(),
            false => labels.join(", "),
        }
    }

    /// The regions that should share the writes.
    pub(crate) fn sharing(&self) -> usize {
        self.regions.len() - usize::from(self.guard_writes.is_some())
    }
}
