//! Turns a parsed type into constants and calls to core. Nothing here can fail.

mod common;
mod data;
mod docs;
mod field_type;
mod key;
mod layout;
mod record;
mod scan;
mod scope;
pub mod stub;

pub use field_type::field_type;
pub use key::key;
