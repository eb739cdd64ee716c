//! The layouts under test. The golden file knows each by its name, so add a layout and never edit one.

pub mod binary;
pub mod custom;
pub mod jvm;
pub mod salts;
pub mod text;
pub mod times;

pub fn all() -> Vec<crate::harness::subject::Subject> {
    let lists = [
        binary::ALL,
        text::ALL,
        times::ALL,
        salts::ALL,
        custom::ALL,
        &[custom::record::subject],
        jvm::ALL,
    ];
    lists.concat().iter().map(|subject| subject()).collect()
}
