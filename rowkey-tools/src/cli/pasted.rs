//! The bytes that pasted text may stand for.

use anyhow::{Context, Result};
use rowkey_core::KeyBuf;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Spelling {
    /// As HBase prints keys: text, and \xHH
    Escaped,
    /// Two hex digits a byte
    Hex,
}

/// Every way to read the text, likeliest first. Since a key may hold quotes or commas itself, the text as it stands
/// is always among them.
pub(super) fn readings(text: &str, only: Option<Spelling>) -> Result<Vec<(Spelling, Vec<u8>)>> {
    // HBase prints a backslash as \x5C, so two in a row come from a log that escaped it again.
    let text = text.replace(r"\\x", r"\x");
    let mut readings = Vec::new();
    let mut failure = None;
    let trimmed = text.trim();
    let inner = [in_scan_line, in_region_name, in_quotes]
        .into_iter()
        .filter_map(|find| find(trimmed));
    for key in inner.chain([trimmed, &text]) {
        if let Some(bytes) = from_hex(key).filter(|_| only != Some(Spelling::Escaped)) {
            readings.push((Spelling::Hex, bytes));
        }
        match key.parse::<KeyBuf>() {
            _ if only == Some(Spelling::Hex) => {}
            Ok(bytes) => readings.push((Spelling::Escaped, bytes.to_vec())),
            Err(error) => failure = Some(error.to_string()),
        }
    }
    let cause = failure.unwrap_or_else(|| "it is not pairs of hex digits".into());
    readings
        .first()
        .with_context(|| format!("cannot read `{text}`: {cause}"))?;
    Ok(readings)
}

/// `0x0a1b`, `0a 1b` and `0A:1B` alike.
fn from_hex(text: &str) -> Option<Vec<u8>> {
    let groups = text
        .split([' ', ':'])
        .map(|group| group.trim_start_matches("0x"));
    let groups: Vec<_> = groups
        .map(|group| hex::decode(group).ok())
        .collect::<Option<_>>()?;
    Some(groups.concat())
}

/// `KEY   column=d:a, timestamp=..`, as the shell's `scan` prints it.
fn in_scan_line(text: &str) -> Option<&str> {
    Some(text.split_once(" column=")?.0.trim_end())
}

/// `table,KEY,1700000000000.1588230740ab.`, as the web page and the logs name a region.
fn in_region_name(text: &str) -> Option<&str> {
    let (key, id) = text.split_once(',')?.1.rsplit_once(',')?;
    let (created, _) = id.split_once('.')?;
    (created.len() >= 13 && created.bytes().all(|byte| byte.is_ascii_digit())).then_some(key)
}

/// `'KEY'` or `"KEY"`, alone or as in `STARTKEY => 'KEY',`.
fn in_quotes(text: &str) -> Option<&str> {
    let text = text
        .split_once("STARTKEY => ")
        .map_or(text, |(_, rest)| rest);
    let text = text
        .split_once(", ENDKEY => ")
        .map_or(text, |(start, _)| start);
    let quoted = text
        .strip_prefix("ENDKEY => ")
        .unwrap_or(text)
        .trim_end_matches([',', '}']);
    ['\'', '"']
        .into_iter()
        .find_map(|quote| quoted.strip_prefix(quote)?.strip_suffix(quote))
}
