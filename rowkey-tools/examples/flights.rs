//! Three keys for a table of flights, and a command line to compare them.
//!
//! ```sh
//! cargo run --release -p rowkey-tools --features cli --example flights -- hotspots flights.csv --html flights.html
//! ```
//!
//! The file has the columns `time` (Unix seconds), `carrier`, `flight` and `origin`, and is in time order.

use std::process::ExitCode;

use rowkey::RowKey;
use rowkey_tools::Cli;
use serde::Deserialize;

#[derive(RowKey, Deserialize)]
pub(crate) struct ByTime {
    time: i64,
    carrier: String,
    flight: u16,
}

#[derive(RowKey, Deserialize)]
#[rowkey(salt(buckets = 16, by(origin)))]
pub(crate) struct ByOrigin {
    origin: String,
    time: i64,
    carrier: String,
    flight: u16,
}

#[derive(RowKey, Deserialize)]
#[rowkey(salt(buckets = 16, by(carrier, flight)))]
pub(crate) struct ByFlight {
    carrier: String,
    flight: u16,
    time: i64,
}

/// What `load` stores for each flight.
#[cfg(feature = "store")]
#[derive(serde::Serialize, Deserialize)]
pub(crate) struct Trip {
    pub(crate) origin: String,
    pub(crate) dest: Option<String>,
    pub(crate) dep_delay: Option<i32>,
}

pub(crate) fn cli() -> Cli {
    let cli = Cli::new()
        .key::<ByTime>("by_time")
        .key::<ByOrigin>("by_origin");
    #[cfg(feature = "store")]
    return cli.table::<ByFlight, Trip>("by_flight");
    #[cfg(not(feature = "store"))]
    cli.key::<ByFlight>("by_flight")
}

fn main() -> ExitCode {
    cli().main()
}
