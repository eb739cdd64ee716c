//! The five laws, as seeded property tests of many layouts against a plain model.

mod golden;
mod harness;
mod layouts;
mod lengths;
