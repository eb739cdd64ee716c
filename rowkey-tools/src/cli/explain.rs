use std::cmp::Reverse;
use std::io::{self, Write};

use anyhow::Result;
use rowkey_core::Printable;
use serde_json::{Map, Value, json};

use super::pasted::{self, Spelling};
use super::{Design, Designs, Outcome, Output};

#[derive(clap::Args)]
pub(super) struct Explain {
    /// Keys, region names or lines of a shell scan [default: the lines of standard input]
    text: Vec<String>,
    /// A key type [default: those that fit best]
    #[arg(long, short, value_name = "NAME", value_delimiter = ',')]
    key: Vec<String>,
    /// How the keys are written [default: whichever fits]
    #[arg(long = "as", value_name = "SPELLING")]
    spelling: Option<Spelling>,
}

impl Explain {
    pub(super) fn run(self, designs: &Designs, out: &mut Output<'_>) -> Result<Outcome> {
        let designs = designs.several(&self.key)?;
        for text in &self.text {
            self.explain(text, &designs, out)?;
        }
        if self.text.is_empty() {
            for line in io::stdin().lines() {
                let line = line?;
                if out.is_closed {
                    break;
                } else if !line.trim().is_empty() {
                    self.explain(&line, &designs, out)?;
                    out.flush()?;
                }
            }
        }
        Ok(Outcome::Fine)
    }

    fn explain(&self, text: &str, designs: &[&Design], out: &mut Output<'_>) -> Result<()> {
        let readings = pasted::readings(text, self.spelling)?;
        let is_key = |design: &Design, bytes: &[u8]| design.layout.verify(bytes).is_ok();
        let fits = |design: &Design| readings.iter().any(|(_, bytes)| is_key(design, bytes));
        let any_fits = designs.iter().any(|design| fits(design));
        for design in designs.iter().filter(|design| !any_fits || fits(design)) {
            // Digits alone are likelier the start of a text key than its hex.
            let is_text = design.layout.format() == "text";
            let best = readings.iter().min_by_key(|(spelling, bytes)| {
                let parsed = if is_text {
                    design.layout.explain(bytes).fields().len()
                } else {
                    0
                };
                (
                    !is_key(design, bytes),
                    Reverse(parsed),
                    is_text && *spelling == Spelling::Hex,
                )
            });
            if let Some((spelling, bytes)) = best {
                print(design, *spelling, bytes, out)?;
            }
        }
        Ok(())
    }
}

fn print(design: &Design, spelling: Spelling, bytes: &[u8], out: &mut Output<'_>) -> Result<()> {
    let explanation = design.layout.explain(bytes);
    if !out.json {
        let how = if spelling == Spelling::Hex {
            ", read as hex"
        } else {
            ""
        };
        return Ok(writeln!(out, "{}{how}: {explanation}", design.name)?);
    }
    let fields = explanation
        .fields()
        .map(|(name, value)| (name.to_owned(), Value::from(value)));
    out.json_line(&json!({
        "key": design.name,
        "read_as": spelling,
        "bytes": Printable(bytes),
        "fields": Map::from_iter(fields),
        "rest": Printable(explanation.rest()),
        "error": explanation.error().map(|error| error.to_string()),
    }))
}
