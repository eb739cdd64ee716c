//! A small async client for HBase's own protocol, in plain bytes. It needs HBase 2.3 or later, and
//! neither ZooKeeper nor a gateway. It has no Kerberos and no TLS.
//!
//! For typed rows, and timestamps that are chosen for you, use `rowkey-store`.
//!
//! ```no_run
//! use rowkey_hbase::{Change, Client, Descriptor, Fetch, Mutations, Scan};
//!
//! # async fn run() -> rowkey_hbase::Result<()> {
//! let table = Client::connect("hbase://127.0.0.1:16000").await?.table("greetings")?;
//! let mut descriptor = Descriptor::default();
//! descriptor.families.insert("f".into(), [("VERSIONS".into(), "3".into())].into());
//! table.create(&descriptor, &["h", "p"]).await?;
//!
//! let mut mutations = Mutations::default();
//! let text = Change { family: b"f", qualifier: b"text", value: Some(b"hej") };
//! mutations.put(b"sv", 1_700_000_000_000, [text])?;
//! table.write(&mutations).await?;
//!
//! let mut scanner = table.scan(Scan::new(b"a", None));
//! while !scanner.is_done() {
//!     for row in scanner.next(Fetch::rows(1000)).await? {
//!         println!("{:?}: {:?}", row.key(), row.cells().next());
//!     }
//! }
//! # Ok(())
//! # }
//! ```

mod admin;
mod atomic;
mod bulk;
mod client;
mod config;
mod connection;
mod error;
mod frame;
#[doc(hidden)]
pub mod fuzzing;
pub mod hfile;
mod key_value;
mod multi;
mod mutations;
mod name;
mod proto;
mod read;
mod region;
mod retry;
mod row;
mod scan;
mod steps;
mod table;
#[cfg(test)]
mod tests;

pub use admin::{Attributes, Descriptor};
pub use atomic::{Condition, Counter, Increment, PROBE_PREFIX};
pub use bulk::Handover;
pub use client::Client;
pub use config::Config;
pub use error::{Error, Result};
pub use multi::Progress;
pub use mutations::{Change, MAX_CELL_LEN, MAX_KEY_LEN, MAX_ROW_LEN, Mutations, SERVER_TIME};
use name::TableName;
pub use read::Read;
pub use region::Region;
pub use row::{Cell, Row};
pub use scan::{Fetch, Scan, Scanner};
pub use table::Table;
