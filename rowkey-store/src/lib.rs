//! Typed tables with derived row keys, on redb and HBase.

mod codec;
mod error;
mod family;
pub mod json;
pub mod raw;
mod stores;

pub use codec::Numbers;
pub use error::{Error, Result};
pub use family::Family;
pub use raw::Region;
