#![doc = include_str!("../README.md")]
#![no_std]

pub use rowkey_core::*;
pub use rowkey_derive::{KeyField, RowKey};
