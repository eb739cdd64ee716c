use std::io::{IsTerminal, Write};
use std::path::PathBuf;

use anyhow::Result;
use rowkey_core::Printable;
use serde::Serialize;

use super::{Designs, Outcome, Output, source};

#[derive(clap::Args)]
pub(super) struct Encode {
    /// Rows as CSV or JSON Lines, or - for standard input
    file: PathBuf,
    /// The key type, if there are several
    #[arg(long, short, value_name = "NAME")]
    key: Option<String>,
    /// Print hex, rather than HBase's escapes
    #[arg(long)]
    hex: bool,
}

#[derive(Serialize)]
struct Encoded<'k> {
    line: u64,
    key: Printable<'k>,
    hex: String,
}

impl Encode {
    pub(super) fn run(self, designs: &Designs, out: &mut Output<'_>) -> Result<Outcome> {
        let design = designs.one(self.key.as_deref())?;
        // A bar would be drawn among the keys.
        let show_progress = !std::io::stdout().is_terminal();
        let mut input = source::open(&self.file, design.fields, show_progress)?;
        let mut key = Vec::new();
        while !out.is_closed && input.advance()? {
            key.clear();
            design.append_key(&input, &mut key)?;
            if out.json {
                out.json_line(&Encoded {
                    line: input.line(),
                    key: Printable(&key),
                    hex: hex::encode(&key),
                })?;
            } else if self.hex {
                writeln!(out, "{}", hex::encode(&key))?;
            } else {
                writeln!(out, "{}", Printable(&key))?;
            }
        }
        Ok(Outcome::Fine)
    }
}
