//! The few messages that this client needs, declared here so that users need no `protoc`.
//!
//! A field is `required` when it must be sent even at its default value, or when its absence in a
//! reply means the default.

mod data;
mod filter;
mod master;
mod rpc;

pub use data::*;
pub use filter::*;
pub use master::*;
pub use rpc::*;

/// A message without fields, or one whose fields are of no interest.
#[derive(Clone, prost::Message)]
pub struct Empty {}
