//! Loads phone positions into a new table, `positions`, split evenly into 16 regions.
//!
//! The file has the columns phone, start_time (as `yyyyMMddHHmmss`), longitude and latitude. Without
//! a file, a million rows are made up. A cluster on other machines needs a folder that it can read.

use std::error::Error;
use std::process::ExitCode;
use std::time::Instant;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use rowkey::RowKey;
use rowkey_store::bulk::{Loader, Options};
use rowkey_store::{Family, Schema, Store};
use serde::{Deserialize, Serialize};

/// Such as `13800000001_20210918103000`.
#[derive(RowKey)]
#[rowkey(text, separator = "_")]
struct Sighting {
    #[rowkey(width = 11)]
    phone: u64,
    #[rowkey(unit = seconds, date = "%Y%m%d%H%M%S")]
    start_time: i64,
}

/// Text, so that every digit stays as it was written.
#[derive(Serialize, Deserialize)]
struct Position {
    lg: String,
    lt: String,
}

#[derive(Deserialize)]
struct Line<'a> {
    phone: u64,
    start_time: &'a str,
    longitude: &'a str,
    latitude: &'a str,
}

type Outcome = Result<(), Box<dyn Error>>;

#[tokio::main]
async fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let outcome = match arguments[..] {
        [url] => run(url, None, None).await,
        [url, file] => run(url, Some(file), None).await,
        [url, file, folder] => run(url, Some(file), Some(folder)).await,
        _ => {
            eprintln!(
                "usage: bulk_load URL [FILE.csv [FOLDER]]\nURL is redb:PATH or hbase://host:port"
            );
            return ExitCode::from(2);
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("bulk_load: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(url: &str, file: Option<&str>, folder: Option<&str>) -> Outcome {
    let started = Instant::now();
    let store = Store::open(url).await?;
    let schema = Schema::of::<Sighting>().family(Family::new("info"));
    let mut options = Options::default().even_regions(16);
    if let Some(folder) = folder {
        options = options.folder(folder);
    }

    let mut loader = store.loader("positions", &schema, options).await?;
    match file {
        Some(file) => read(file, &mut loader).await?,
        None => make_up(1_000_000, &mut loader).await?,
    }
    let report = loader.finish().await?;

    let regions = store.regions("positions").await?.len();
    println!("loaded {report}");
    println!(
        "the table `positions` has {regions} regions; the load took {:.1?}",
        started.elapsed()
    );
    Ok(())
}

async fn read(file: &str, loader: &mut Loader<Sighting, Position>) -> Outcome {
    let mut input = rowkey_input::Input::open(file, rowkey_input::field_names::<Line>())?;
    while input.advance()? {
        let line: Line = input.row()?;
        let start_time = seconds(line.start_time).ok_or_else(|| {
            input.error_in(
                "start_time",
                format!("`{}` is not a time as yyyyMMddHHmmss", line.start_time),
            )
        })?;
        let degrees = |field, text: &str, limit: f64| match text.parse::<f64>() {
            Ok(degrees) if degrees.abs() <= limit => Ok(text.to_owned()),
            _ => Err(input.error_in(
                field,
                format!("`{text}` is not a number from -{limit} to {limit}, such as 39.9"),
            )),
        };
        let position = Position {
            lg: degrees("longitude", line.longitude, 180.0)?,
            lt: degrees("latitude", line.latitude, 90.0)?,
        };
        match loader
            .put(
                &Sighting {
                    phone: line.phone,
                    start_time,
                },
                &position,
            )
            .await
        {
            Err(rowkey_store::Error::Key(e)) => {
                return Err(input.error_in(e.field(), e.cause()).into());
            }
            Err(rowkey_store::Error::Invalid(cause)) => return Err(input.error(cause).into()),
            put => put?,
        }
    }
    Ok(())
}

/// Reads `20210918103000`, and `2021-09-18 10:30:00` too. The key shows the time as it was given.
fn seconds(time: &str) -> Option<i64> {
    let time = match time.len() {
        14 => DateTime::strptime("%Y%m%d%H%M%S", time),
        19 => time.parse(),
        _ => return None,
    };
    Some(Offset::UTC.to_timestamp(time.ok()?).ok()?.as_second())
}

async fn make_up(rows: i64, loader: &mut Loader<Sighting, Position>) -> Outcome {
    let mut random = fastrand::Rng::with_seed(1);
    for second in 0..rows {
        let key = Sighting {
            phone: random.u64(13_800_000_000..13_800_050_000),
            start_time: 1_631_961_000 + second,
        };
        let lg = format!("116.{:06}", random.u32(..1_000_000));
        let lt = format!("39.{:06}", random.u32(..1_000_000));
        loader.put(&key, &Position { lg, lt }).await?;
    }
    Ok(())
}
