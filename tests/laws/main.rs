//! The five laws, as seeded property tests of many layouts against a plain model.

mod combinations;
mod dynamic;
mod golden;
mod harness;
mod layouts;
mod lengths;
mod twins;
