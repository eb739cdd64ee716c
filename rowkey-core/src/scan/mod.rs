//! Scans: from logical conditions to exact byte ranges, and from those ranges' rows back to one order.

mod buckets;
mod choice;
mod cut;
mod end;
mod floats;
mod interval;
mod intervals;
mod listing;
mod merge;
mod mergers;
mod narrow;
mod product;
mod query;
mod range;
mod rows;
mod wrap;

pub use self::merge::{Merge, Need, Step};
pub use self::mergers::Mergers;
pub use self::query::{Ranges, Scan};
pub use self::range::KeyRange;
pub use self::rows::Row;
pub use crate::source::{AnyKey, KeyType};
