//! What is known of a field while compiling: its type's [`Kind`], its attributes' [`Spec`], the
//! [`Shape`] that the two give, and the reasons why they may not go together.

#![allow(missing_docs, reason = "public only for generated code")]

mod check;
mod kind;
mod shape;
mod spec;

pub(crate) use check::Problem;
pub use check::{Attr, refuse};
pub(crate) use kind::{Holder, Integer, Meaning, TimeKind};
pub use kind::{Kind, Part, Variant};
pub(crate) use shape::{Queries, Shape};
pub use spec::{Attrs, DateFormat, Format, Period, Radix, Reverse, Spec, Unit};
