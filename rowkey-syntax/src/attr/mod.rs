//! Reads `#[rowkey(..)]` into core's plain data, and keeps the tokens that a mistake is reported on.

mod container;
mod field;
mod item;
mod salt;
mod vocabulary;

pub use container::{StructAttrs, crate_path_only, variant_attrs};
pub use field::FieldAttrs;
pub use item::Given;
pub use salt::ByEntry;
