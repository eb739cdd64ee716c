//! The report for a terminal or a failed test.

use std::fmt::{self, Formatter};

use super::Report;
use super::heat::LEVELS;
use crate::units::{count, percent};

const MOST_BANDS: usize = 32;
const LONGEST_START: usize = 40;

/// A glyph and an ANSI colour for each level, so that the map also reads without colour.
const SHADES: [(&str, &str); LEVELS.len()] = [
    (" ", "0"),
    ("·", "38;5;66"),
    ("░", "38;5;37"),
    ("▒", "38;5;220"),
    ("▓", "38;5;208"),
    ("█", "38;5;196"),
];

fn paint(f: &mut Formatter<'_>, text: &str, colour: &str) -> fmt::Result {
    match f.alternate() {
        true => write!(f, "\x1b[{colour}m{text}\x1b[0m"),
        false => f.write_str(text),
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let colour = if self.passes() { "1;32" } else { "1;31" };
        paint(f, &format!("{}: {}", self.name, self.verdict()), colour)?;
        writeln!(f)?;
        if self.passes() {
            writeln!(f, "  {}", Self::PRAISE)?;
        }
        for finding in &self.findings {
            writeln!(f, "  {}\n  {}", finding.evidence, finding.advice)?;
        }
        writeln!(f, "\n  {}", self.scope())?;
        if self.writes > 0 {
            self.write_heat_map(f)?;
        }
        for (heading, lines) in self.facts() {
            for (index, line) in lines.iter().enumerate() {
                writeln!(f, "  {:18}{line}", if index == 0 { heading } else { "" })?;
            }
        }
        Ok(())
    }
}

impl Report {
    fn write_heat_map(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const AXIS: &str = "time ->";
        let bands = self.bands(MOST_BANDS);
        let left = bands
            .iter()
            .fold("region".len(), |widest, band| widest.max(band.label.len()));
        let repeat = (32 / self.timeline.len()).max(1);
        let width = self.timeline.len() * repeat;
        let digits = count(self.rows).len().max("rows".len());
        writeln!(
            f,
            "  {:>left$}  {AXIS:width$}  {:>digits$}   share  starts at",
            "region", "rows"
        )?;
        for band in bands {
            write!(f, "  {:>left$} │", band.label)?;
            let levels: Vec<_> = band
                .periods
                .iter()
                .map(|&share| self.level(share))
                .collect();
            for run in levels.chunk_by(usize::eq) {
                let (glyph, colour) = SHADES[run[0]];
                paint(f, &glyph.repeat(run.len() * repeat), colour)?;
            }
            write!(
                f,
                "│ {:>digits$}  {:>6}",
                count(band.rows),
                percent(band.share)
            )?;
            match band.start.char_indices().nth(LONGEST_START) {
                Some((cut, _)) => writeln!(f, "  {}...", &band.start[..cut])?,
                None if band.start.is_empty() => writeln!(f)?,
                None => writeln!(f, "  {}", band.start)?,
            }
        }
        write!(f, "  {:left$}  against the mean:", "")?;
        for ((glyph, colour), meaning) in SHADES.into_iter().zip(LEVELS).skip(1) {
            f.write_str("  ")?;
            paint(f, glyph, colour)?;
            write!(f, " {meaning}")?;
        }
        writeln!(f, "\n")
    }
}
