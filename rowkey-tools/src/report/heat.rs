//! The heat map's cells, which the terminal and the page both draw.

use super::Report;
use crate::analysis::thresholds::NEARLY_ALL;

/// What each level of heat means, as multiples of the mean.
pub(crate) const LEVELS: [&str; 6] = [
    "none",
    "under 0.5x",
    "even",
    "over 1.5x",
    "over 3x",
    "over 6x",
];

/// One line of the map: a region, or several neighbours where there are too many to draw.
pub(crate) struct Band<'r> {
    pub(crate) label: String,
    pub(crate) start: &'r str,
    pub(crate) rows: u64,
    pub(crate) share: f64,
    /// The level of the busiest region over all periods.
    #[cfg_attr(not(feature = "html"), expect(dead_code))]
    pub(crate) level: usize,
    /// The busiest region's share of each period.
    pub(crate) periods: Vec<f64>,
}

impl Report {
    pub(crate) fn bands(&self, most: usize) -> Vec<Band<'_>> {
        let totals: Vec<u64> = self
            .timeline
            .iter()
            .map(|period| period.iter().sum())
            .collect();
        let per_band = self.regions.len().div_ceil(most);
        let firsts = (0..).step_by(per_band);
        let bands = self
            .regions
            .chunks(per_band)
            .zip(firsts)
            .map(|(regions, first)| {
                let last = first + regions.len() - 1;
                let busiest_share = |(period, &total): (&Vec<u64>, &u64)| {
                    period[first..=last].iter().copied().max().unwrap_or(0) as f64 / total as f64
                };
                let most_writes = regions
                    .iter()
                    .map(|region| region.writes)
                    .max()
                    .unwrap_or(0);
                Band {
                    label: match first == last {
                        true => first.to_string(),
                        false => format!("{first}-{last}"),
                    },
                    start: &regions[0].start_fields,
                    rows: regions.iter().map(|region| region.rows).sum(),
                    share: regions.iter().map(|region| region.share).sum(),
                    level: self.level(most_writes as f64 / self.writes.max(1) as f64),
                    periods: self
                        .timeline
                        .iter()
                        .zip(&totals)
                        .map(busiest_share)
                        .collect(),
                }
            });
        bands.collect()
    }

    /// A share's place in [`LEVELS`].
    pub(crate) fn level(&self, share: f64) -> usize {
        let times_mean = share * self.sharing() as f64;
        match share >= NEARLY_ALL {
            true => LEVELS.len() - 1,
            false => [0.0, 0.5, 1.5, 3.0, 6.0].partition_point(|&step| times_mean > step),
        }
    }
}
