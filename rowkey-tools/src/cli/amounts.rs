//! Parsers for the options that take an amount.

use anyhow::{Result, ensure};

/// `5000`, `5_000`, `500M` or `2e9`.
pub(super) fn count(text: &str) -> Result<u64> {
    // As a size, `2B` would be two.
    ensure!(
        !text.ends_with(['b', 'B']),
        "write a count as 2000000000, 2e9 or 2G"
    );
    size(text)
}

/// `200`, `1.5KiB` or `2MB`.
pub(super) fn size(text: &str) -> Result<u64> {
    let value = parse_size::parse_size(text)?;
    ensure!(value > 0, "it must be at least 1");
    Ok(value)
}

pub(super) fn up_to_65536() -> impl clap::builder::TypedValueParser<Value = u32> {
    clap::value_parser!(u32).range(1..=65_536)
}
