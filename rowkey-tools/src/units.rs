//! Figures as the reports print them.

pub(crate) fn count(value: u64) -> String {
    let digits = value.to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    groups
        .map(String::from_utf8_lossy)
        .collect::<Vec<_>>()
        .join(",")
}

/// "1 row", "54 rows".
pub(crate) fn counted(value: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(value),
        if value == 1 { "" } else { "s" }
    )
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share).replace("100.0", "100")
}

pub(crate) fn size(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let power = (bytes.max(1.0).log2() as usize / 10).min(units.len() - 1);
    let value = bytes / 1024_f64.powi(power as i32);
    let value = format!("{value:.*}", usize::from(value < 100.0));
    format!("{} {}", value.trim_end_matches(".0"), units[power])
}

pub(crate) fn duration(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        ..172_800.0 => format!("{:.1} h", seconds / 3600.0),
        _ => format!("{:.1} days", seconds / 86_400.0),
    }
}
