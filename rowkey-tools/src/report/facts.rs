//! The report's figures in words, which the terminal and the page both print.

use super::{Lengths, Report};
use crate::units::{count, counted, duration, percent, size};

impl Report {
    /// What was analysed.
    pub(crate) fn scope(&self) -> String {
        let regions = counted(self.regions.len() as u64, "region");
        format!(
            "{} over {regions}, {}",
            counted(self.writes, "write"),
            self.splits_from
        )
    }

    pub(crate) const PRAISE: &str =
        "Writes spread over the regions, overall and from moment to moment, and no key repeats.";

    /// Headings, each with its lines. Those with nothing to say are left out.
    pub(crate) fn facts(&self) -> Vec<(&'static str, Vec<String>)> {
        let guard = self.guard_writes.map(|writes| counted(writes, "write"));
        let prefixes = self.prefixes.iter();
        let prefixes =
            prefixes.map(|prefix| format!("{:>5}  {}", percent(prefix.share), prefix.fields));
        let no_prefix = self
            .prefixes
            .is_empty()
            .then(|| "none stands out".to_owned());
        let mut facts = vec![
            ("Busiest region", self.busiest_lines()),
            ("Empty regions", vec![self.empty_line()]),
            ("Guard region", Vec::from_iter(guard)),
            ("Hottest prefixes", prefixes.chain(no_prefix).collect()),
            ("Repeated keys", self.repeat_lines()),
            ("Key length", self.length_lines()),
            ("If not pre-split", self.growth_lines()),
            ("Estimates", self.estimates.clone()),
        ];
        facts.retain(|(_, lines)| !lines.is_empty() && self.writes > 0);
        facts
    }

    fn busiest_lines(&self) -> Vec<String> {
        let busiest = &self.busiest;
        let mut lines = vec![format!(
            "overall: region {} takes {:.2}x the mean (limit {:.2}x)",
            busiest.region, busiest.times_mean, busiest.limit,
        )];
        if let Some(windows) = &self.windows {
            lines.push(format!(
                "within {} writes: typically {:.2}x, at worst {:.2}x (limit {:.2}x, exceeded in {} of {})",
                count(windows.writes),
                windows.typical_times_mean,
                windows.worst_times_mean,
                windows.limit, count(windows.hot), counted(windows.count, "window"),
            ));
        }
        lines
    }

    fn empty_line(&self) -> String {
        const LISTED: usize = 16;
        let empty = &self.empty_regions;
        let listed: Vec<_> = empty.iter().take(LISTED).map(usize::to_string).collect();
        let more = if empty.len() > LISTED { ", ..." } else { "" };
        match empty.len() {
            0 => "none".to_owned(),
            len => format!("{len} of {}: {}{more}", self.sharing(), listed.join(", ")),
        }
    }

    fn repeat_lines(&self) -> Vec<String> {
        let first = match self.repeats {
            0 => "none".to_owned(),
            repeats => format!(
                "{} overwritten, {} left",
                counted(repeats, "row"),
                count(self.rows)
            ),
        };
        let examples = self
            .repeated_keys
            .iter()
            .map(|key| format!("such as {key}"));
        [first].into_iter().chain(examples).collect()
    }

    fn length_lines(&self) -> Vec<String> {
        let Lengths {
            min,
            max,
            total,
            over_advised,
        } = self.lengths;
        let mean = total as f64 / self.writes as f64;
        let lengths = match min == max {
            true => counted(min as u64, "byte"),
            false => format!("{min} to {max} bytes, {mean:.1} on average"),
        };
        let advice = match over_advised {
            0 => "within".to_owned(),
            over => format!(
                "{} of keys are over",
                percent(over as f64 / self.writes as f64)
            ),
        };
        vec![
            format!(
                "{lengths}; {advice} the usual advice of {}",
                Lengths::ADVISED
            ),
            format!(
                "stored with every cell: {} a column here, {} a column at {} rows, uncompressed",
                size(total as f64),
                size(mean * self.growth.workload.rows as f64),
                count(self.growth.workload.rows),
            ),
        ]
    }

    fn growth_lines(&self) -> Vec<String> {
        let growth = &self.growth;
        let workload = growth.workload;
        let steps = growth.steps.iter();
        let mut steps: Vec<_> = steps
            .map(|step| {
                format!(
                    "{} at {}",
                    step.regions,
                    size(step.rows as f64 * workload.row_bytes as f64)
                )
            })
            .collect();
        steps.push(format!("{} in the end", count(growth.regions as u64)));
        vec![
            format!(
                "modelled for {} of {} on {}, {} a second",
                counted(workload.rows, "row"),
                size(workload.row_bytes as f64),
                counted(workload.servers.into(), "server"),
                count(workload.rows_per_second),
            ),
            format!("regions: {}", steps.join(", ")),
            format!(
                "one region takes nearly all writes for {}, which is {} of the rows",
                duration(growth.one_region_seconds),
                percent(growth.one_region_rows as f64 / workload.rows.max(1) as f64),
            ),
        ]
    }
}
