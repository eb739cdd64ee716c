//! Rust's types as fields. Each gives its [`Kind`](crate::layout::Kind), and hands its values to that kind's codec
//! with a constant plan. A new type of a known kind needs only an impl here.

#![allow(missing_docs, reason = "public only for generated code")]

mod composite;
mod integers;
mod key_field;
mod number;
mod option;
mod scalar;
mod strings;
mod times;
mod with;

pub use composite::{Composite, PartReader, PartWriter};
pub use key_field::{KeyField, Sited};
pub use scalar::Builtin;
pub use with::With;
