use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rowkey_core::Splits;
use serde::Serialize;

use super::survey::{self, Survey};
use super::{Design, Designs, Outcome, Output, amounts, output, source};
use crate::units::count;
use crate::{Problem, Report, Workload, html_page};

const DEFAULT_REGIONS: u32 = 16;
const GROWTH: &str = "The table whose growth is modelled";

#[derive(clap::Args)]
pub(super) struct Hotspots {
    /// Rows in the order they are written, as CSV or JSON Lines, or - for standard input
    file: PathBuf,
    /// A key type; give several to compare them [default: all]
    #[arg(long, short, value_name = "NAME", value_delimiter = ',')]
    key: Vec<String>,
    /// The number of regions [default: 16, or a salt's buckets if they are no multiple of 16]
    #[arg(long, short, value_name = "N", value_parser = amounts::up_to_65536())]
    regions: Option<u32>,
    /// Split evenly by these rows, even if the layout has split points
    #[arg(long)]
    even: bool,
    /// Use a text salt's guarded splits
    #[arg(long, conflicts_with_all = ["regions", "even"])]
    guarded: bool,
    /// Use the points of this SPLITS_FILE
    #[arg(long, value_name = "FILE", conflicts_with_all = ["regions", "even", "guarded"])]
    splits: Option<PathBuf>,
    /// Also write a self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Region servers
    #[arg(long, value_name = "N", help_heading = GROWTH, value_parser = amounts::up_to_65536(), default_value_t = Workload::DEFAULT.servers)]
    servers: u32,
    /// Rows in the full table, such as 500M
    #[arg(long, value_name = "N", help_heading = GROWTH, value_parser = amounts::count, default_value_t = Workload::DEFAULT.rows)]
    rows: u64,
    /// A row's size on disk, such as 200 or 2KiB
    #[arg(long, value_name = "SIZE", help_heading = GROWTH, value_parser = amounts::size, default_value_t = Workload::DEFAULT.row_bytes)]
    row_size: u64,
    /// Writes a second
    #[arg(long, value_name = "N", help_heading = GROWTH, value_parser = amounts::count, default_value_t = Workload::DEFAULT.rows_per_second)]
    rate: u64,
}

#[derive(Serialize)]
struct WithVerdict<'r> {
    verdict: String,
    #[serde(flatten)]
    report: &'r Report,
}

impl Hotspots {
    pub(super) fn run(self, designs: &Designs, out: &mut Output<'_>) -> Result<Outcome> {
        let surveys = designs
            .several(&self.key)?
            .into_iter()
            .map(|design| Ok((design, self.survey(design)?)));
        let workload = Workload {
            servers: self.servers,
            rows: self.rows,
            row_bytes: self.row_size,
            rows_per_second: self.rate,
        };
        let surveyed = survey::run(&self.file, surveys.collect::<Result<_>>()?, workload)?;
        let reports: Vec<_> = surveyed.into_iter().map(|(report, _)| report).collect();
        if out.json {
            let entries = reports.iter().map(|report| WithVerdict {
                verdict: report.verdict(),
                report,
            });
            out.json_line(&Vec::from_iter(entries))?;
        } else {
            print(&reports, out)?;
        }
        if let Some(path) = &self.html {
            // The page gets passed around, and has no need of the folders.
            let name = source::name_of(self.file.file_name().map_or(&self.file, Path::new));
            output::save(path, &html_page(&name, &reports), Some(&self.file))?;
        }
        Ok(reports.iter().map(outcome).max().unwrap_or(Outcome::Fine))
    }

    fn survey(&self, design: &Design) -> Result<Survey> {
        let own = design
            .layout
            .buckets()
            .filter(|buckets| !buckets.is_multiple_of(DEFAULT_REGIONS));
        let regions = self.regions.or(own).unwrap_or(DEFAULT_REGIONS) as usize;
        match &self.splits {
            Some(path) => read_splits(path).map(Survey::at),
            None if self.guarded => design
                .layout
                .guarded_splits()
                .map(Survey::at)
                .context(design.name),
            None if self.even => Survey::evenly(regions),
            None => Survey::by_layout_or_evenly(design, regions),
        }
    }
}

pub(super) fn read_splits(path: &Path) -> Result<Splits> {
    let read = || anyhow::Ok(Splits::from_file(&std::fs::read_to_string(path)?)?);
    read().with_context(|| path.display().to_string())
}

fn outcome(report: &Report) -> Outcome {
    match report.findings.first().map(|finding| finding.problem) {
        None => Outcome::Fine,
        Some(Problem::TooFewRows) => Outcome::BadInput,
        Some(_) => Outcome::BadDesign,
    }
}

fn print(reports: &[Report], out: &mut Output<'_>) -> Result<()> {
    for report in reports {
        match out.colour {
            true => write!(out, "{report:#}")?,
            false => write!(out, "{report}")?,
        }
        if reports.len() > 1 {
            writeln!(out)?;
        }
    }
    if reports.len() > 1 {
        print_comparison(reports, out)?;
    }
    Ok(())
}

fn print_comparison(reports: &[Report], out: &mut Output<'_>) -> Result<()> {
    let left = reports.iter().fold("key".len(), |widest, report| {
        widest.max(report.name.chars().count())
    });
    writeln!(
        out,
        "{:left$}  busiest region  at any one time  overwritten  longest key  verdict",
        "key"
    )?;
    for report in reports {
        let in_window = report
            .windows
            .as_ref()
            .map(|windows| format!("{:.2}x", windows.typical_times_mean));
        writeln!(
            out,
            "{:left$}  {:>13.2}x  {:>15}  {:>11}  {:>11}  {}",
            report.name,
            report.busiest.times_mean,
            in_window.as_deref().unwrap_or("-"),
            count(report.repeats),
            report.lengths.max,
            report.verdict(),
        )?;
    }
    Ok(())
}
