//! The verdict in plain words.

use super::advice::Adviser;
use super::thresholds::{NEARLY_ALL, fewest_writes};
use crate::report::{Finding, Problem, Report};
use crate::units::{count, counted, percent};

pub(crate) fn of(report: &Report, load: Option<Problem>, adviser: &Adviser<'_>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut add = |problem, evidence, advice| {
        findings.push(Finding {
            problem,
            evidence,
            advice,
        });
    };
    if let Some(problem @ (Problem::Hotspot | Problem::Skew)) = load {
        let evidence = [Some(crowding(report, problem)), adviser.cause()];
        let evidence: Vec<_> = evidence.into_iter().flatten().collect();
        add(problem, evidence.join(" "), adviser.remedy());
    }
    if report.repeats > 0 {
        add(
            Problem::Overwrites,
            format!(
                "Keys repeat, which would overwrite {}.",
                counted(report.repeats, "row")
            ),
            "Unless those are updates, end the key with a field that tells the rows apart.".into(),
        );
    }
    if let Some(writes @ 1..) = report.guard_writes {
        add(
            Problem::Guard,
            format!(
                "The guard region, which no valid key reaches, got {}.",
                counted(writes, "write")
            ),
            "Check the code that computes the salt.".into(),
        );
    }
    if load == Some(Problem::TooFewRows) {
        add(
            Problem::TooFewRows,
            format!(
                "With {} over {} regions, a hotspot looks like chance.",
                counted(report.writes, "write"),
                count(report.sharing() as u64)
            ),
            format!(
                "Give at least {} rows.",
                count(fewest_writes(report.sharing()))
            ),
        );
    }
    findings
}

fn crowding(report: &Report, problem: Problem) -> String {
    let busiest = &report.busiest;
    let moves = problem == Problem::Hotspot && busiest.share < NEARLY_ALL;
    match &report.windows {
        _ if report.sharing() == 1 => "One region takes every write.".into(),
        Some(windows) if moves && windows.typical_times_mean <= windows.limit => format!(
            "Writes often crowd together: in {} of the windows of {} writes, one region takes over {:.1}x the mean.",
            percent(windows.hot as f64 / windows.count as f64),
            count(windows.writes),
            windows.limit,
        ),
        Some(windows) if moves => format!(
            "Writes crowd together: of {} in a row, one region typically takes {}, where {} is its share.",
            count(windows.writes),
            percent(windows.typical_share),
            percent(1.0 / report.sharing() as f64),
        ),
        _ => format!(
            "Region {} takes {} of the writes, {:.1}x the mean.",
            busiest.region,
            percent(busiest.share),
            busiest.times_mean,
        ),
    }
}
