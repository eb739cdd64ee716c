//! Generated code must work in any crate, whatever that crate names, hides or forbids.
//!
//! Clippy judges this file too, as a user's crate with every pedantic lint on.

#![forbid(unsafe_code)]
#![deny(
    warnings,
    missing_docs,
    unused_qualifications,
    unused_results,
    unreachable_pub,
    private_interfaces
)]
#![deny(
    rust_2018_idioms,
    single_use_lifetimes,
    unused_lifetimes,
    trivial_casts,
    let_underscore_drop
)]
#![deny(clippy::pedantic, clippy::nursery)]

#[path = "hygiene/macros.rs"]
mod macros;
#[path = "hygiene/names.rs"]
mod names;
#[path = "hygiene/no_prelude.rs"]
mod no_prelude;
#[path = "hygiene/public.rs"]
pub mod public;

/// Builds a `no_std` crate that knows rowkey by another name and has its default features off.
#[test]
fn without_std_and_under_another_name() {
    let manifest = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/hygiene/bare/Cargo.toml");
    let output = std::process::Command::new(env!("CARGO"))
        .args([
            "check",
            "--offline",
            "--manifest-path",
            manifest,
            "--target-dir",
            env!("CARGO_TARGET_TMPDIR"),
        ])
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
