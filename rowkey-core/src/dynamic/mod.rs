//! Keys whose layout is known only at run time: built by a program, or read back through serde.
//!
//! They go through the rules and codecs that derived keys do, with a [`Value`] for each field.
//!
//! Its entry points are `#[inline]`, so that only the programs which call them spend time compiling them.

#[cfg(feature = "std")]
mod build;
mod condition;
mod explain;
mod key;
mod shortcut;
mod show;

#[cfg(feature = "std")]
pub use self::build::LayoutError;
pub use self::condition::{Condition, ScanError};
pub use self::explain::Explanation;
pub use self::key::DynamicKey;
pub use crate::codecs::value::Value;
