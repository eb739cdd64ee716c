//! The one rulebook: every reason for which a definition is refused, but for each format's own.
//!
//! The rules that need no types are plain functions, which the derive calls as it expands. The others are `const`,
//! and the derive has the compiler call them. A layout that is built at run time goes through both.

mod attributes;
#[cfg(feature = "std")]
mod existence;
mod field;
mod fit;
mod key;
mod labels;

pub use attributes::part_mistakes;
#[cfg(feature = "std")]
pub(crate) use existence::type_mistakes;
pub use key::key_mistakes;
pub use labels::variant_mistakes;
