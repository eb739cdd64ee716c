//! Opens the rows, with a progress bar if they are many.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use rowkey_input::Input;

const LONG_INPUT_BYTES: u64 = 16 << 20;

/// Opens a file, or standard input for `-`. The bar shows only on a terminal, and clears when the input is dropped.
pub(super) fn open(path: &Path, fields: &[&str], show_progress: bool) -> Result<Input<'static>> {
    let name = name_of(path);
    let (reader, len): (Box<dyn io::Read + Send>, _) = if path == Path::new("-") {
        (Box::new(io::stdin()), None)
    } else {
        let file = File::open(path).context(name.clone())?;
        let len = file
            .metadata()
            .ok()
            .filter(|about| about.is_file())
            .map(|about| about.len());
        (Box::new(file), len)
    };
    let bar = match len {
        _ if !show_progress => ProgressBar::hidden(),
        Some(..LONG_INPUT_BYTES) => ProgressBar::hidden(),
        Some(len) => bar(len, "reading")?,
        None => {
            ProgressBar::new_spinner().with_style(ProgressStyle::with_template("reading {bytes}")?)
        }
    };
    Ok(Input::from_reader(&name, bar.wrap_read(reader), fields)?)
}

pub(super) fn name_of(path: &Path) -> String {
    match path == Path::new("-") {
        true => "standard input".into(),
        false => path.display().to_string(),
    }
}

pub(super) fn bar(len: u64, doing: &'static str) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left")?;
    Ok(ProgressBar::new(len)
        .with_style(style)
        .with_message(doing)
        .with_finish(ProgressFinish::AndClear))
}
