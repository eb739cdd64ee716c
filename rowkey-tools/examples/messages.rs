//! The analysis as a library: does a key of sender and time lose any messages?
//!
//! ```sh
//! cargo run --release -p rowkey-tools --example messages -- messages.csv
//! ```

use std::error::Error;
use std::process::ExitCode;

use rowkey::RowKey;
use rowkey_input::Rows;
use rowkey_tools::{Analysis, Report};

#[derive(RowKey, serde::Deserialize)]
#[rowkey(salt(buckets = 16))]
struct Message {
    sender: u64,
    time: i64,
}

fn analyze() -> Result<Report, Box<dyn Error>> {
    let path = std::env::args_os()
        .nth(1)
        .ok_or("give a CSV with the columns sender and time")?;
    let mut analysis = Analysis::new(Message::splits(16)?).layout(Message::LAYOUT);
    for message in Rows::<Message>::open(path)? {
        analysis.add(&message?.encode()?);
    }
    Ok(analysis.finish())
}

fn main() -> ExitCode {
    match analyze() {
        Ok(report) => {
            print!("{report}");
            ExitCode::from(u8::from(!report.passes()))
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}
