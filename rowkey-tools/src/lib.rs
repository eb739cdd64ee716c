//! Finds a row key's hotspots from a sample of rows, in a test or on the command line.
//!
//! ```
//! use rowkey::RowKey;
//!
//! #[derive(RowKey)]
//! #[rowkey(salt(buckets = 16, by(device)))]
//! struct Reading {
//!     device: u32,
//!     at: u32,
//! }
//!
//! let readings = (0..5000).map(|at| Reading { device: at % 1000, at });
//! rowkey_tools::assert_no_hotspot::<Reading>(readings, 16);
//! ```
//!
//! [`analyze`] returns the [`Report`] instead, and [`Analysis`] streams plain key bytes against any split points.
//!
//! | feature | adds |
//! |---|---|
//! | `serde` | `Serialize` for the report |
//! | `html` | `html_page` |
//! | `cli` | `Cli`, a ready `main` for your key types |
//! | `hbase`, `redb` | the commands that take that store's URL |

mod analysis;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod named;
mod plan;
pub mod report;
mod units;
mod workload;

pub use analysis::{Analysis, Sample};
pub use check::{Error, analyze, assert_no_hotspot};
#[cfg(feature = "cli")]
pub use cli::Cli;
pub use plan::Plan;
#[cfg(feature = "html")]
pub use report::html_page;
pub use report::{Problem, Report};
pub use workload::Workload;

#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../../docs/tools.md")]
struct Manual;
