//! Writes per region: overall, and within windows of consecutive writes.

use super::thresholds::{self, HOT_WINDOWS, NEARLY_ALL};
use crate::report::{Busiest, Problem, Windows};

const SMALLEST_WINDOW: u64 = 16;

pub(crate) struct Load {
    pub(crate) per_region: Vec<u64>,
    /// The regions that should share the writes: all but a guard region.
    pub(crate) sharing: usize,
    /// Split points from a sample are no more even than this many random writes would be.
    pub(crate) precision: u64,
    /// The right window depends on how many writes there will be, so every power of two is tracked.
    scales: Vec<Scale>,
}

impl Load {
    pub(crate) fn new(regions: usize) -> Self {
        let largest = (16 * regions as u64).max(1024);
        let sizes = std::iter::successors(Some(SMALLEST_WINDOW), |size| Some(size * 2));
        Self {
            per_region: vec![0; regions],
            sharing: regions,
            precision: u64::MAX,
            scales: sizes
                .take_while(|&size| size <= largest)
                .map(|size| Scale::new(size, regions))
                .collect(),
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, region: usize) {
        self.per_region[region] += 1;
        for scale in &mut self.scales {
            scale.add(region);
        }
    }

    pub(crate) fn writes(&self) -> u64 {
        self.per_region.iter().sum()
    }

    pub(crate) fn busiest(&self) -> Busiest {
        let by_writes = self.per_region.iter().enumerate().rev();
        let (region, &most) = by_writes
            .max_by_key(|&(_, writes)| writes)
            .unwrap_or((0, &0));
        let writes = self.writes().max(1);
        let share = most as f64 / writes as f64;
        Busiest {
            region,
            share,
            times_mean: share * self.sharing as f64,
            limit: thresholds::skewed_share(writes.min(self.precision), self.sharing)
                * self.sharing as f64,
        }
    }

    pub(crate) fn windows(&self) -> Option<Windows> {
        // A window must fit well inside one region's stretch of a time-first key.
        let fitting = self.writes() / (4 * self.sharing as u64);
        let scale = self.scales.iter().rfind(|scale| scale.size <= fitting);
        let scale = scale.unwrap_or(&self.scales[0]);
        let count: u64 = scale.peaks.iter().sum();
        let worst = scale.peaks.iter().rposition(|&windows| windows > 0)?;
        let mut seen = 0;
        let median = scale.peaks.iter().position(|windows| {
            seen += windows;
            2 * seen >= count
        })?;
        let limit = thresholds::hot_share(scale.size, self.sharing, self.busiest().share);
        let hot_peaks = scale
            .peaks
            .iter()
            .skip((limit * scale.size as f64) as usize + 1);
        let times_mean = |peak: usize| (peak * self.sharing) as f64 / scale.size as f64;
        Some(Windows {
            writes: scale.size,
            count,
            hot: hot_peaks.sum(),
            typical_share: median as f64 / scale.size as f64,
            typical_times_mean: times_mean(median),
            worst_times_mean: times_mean(worst),
            limit: limit * self.sharing as f64,
        })
    }

    /// `Hotspot`, `Skew`, `TooFewRows` or nothing.
    pub(crate) fn problem(&self) -> Option<Problem> {
        let busiest = self.busiest();
        let is_skewed = busiest.times_mean > busiest.limit;
        let takes_all = busiest.share >= NEARLY_ALL && (is_skewed || self.sharing == 1);
        let is_often_hot =
            |windows: Windows| windows.hot as f64 >= HOT_WINDOWS * windows.count as f64;
        if takes_all || self.windows().is_some_and(is_often_hot) {
            Some(Problem::Hotspot)
        } else if is_skewed {
            Some(Problem::Skew)
        } else if self.writes() < thresholds::fewest_writes(self.sharing) {
            Some(Problem::TooFewRows)
        } else {
            None
        }
    }
}

/// Back-to-back windows of one size.
struct Scale {
    size: u64,
    written: u64,
    /// Each region's last window, and its writes there. The stamp saves clearing every region after each window.
    counts: Vec<(u64, usize)>,
    peak: usize,
    /// How many windows had each number of writes in their busiest region.
    peaks: Vec<u64>,
}

impl Scale {
    fn new(size: u64, regions: usize) -> Self {
        Self {
            size,
            written: 0,
            counts: vec![(0, 0); regions],
            peak: 0,
            peaks: vec![0; size as usize + 1],
        }
    }

    #[inline]
    fn add(&mut self, region: usize) {
        let window = self.written & !(self.size - 1);
        let (stamp, count) = &mut self.counts[region];
        *count = *count * usize::from(*stamp == window) + 1;
        *stamp = window;
        self.peak = self.peak.max(*count);
        self.written += 1;
        if self.written & (self.size - 1) == 0 {
            self.peaks[std::mem::take(&mut self.peak)] += 1;
        }
    }
}
