#![no_std]
#![deny(warnings)]

use keys::{ArrayString, Displayed, KeyField, RowKey};

/// This would be a second handler if anything brought in `std`.
#[panic_handler]
fn on_panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[derive(KeyField)]
#[rowkey(crate = keys)]
pub enum Sensor {
    Pressure = 1,
}

#[derive(RowKey)]
#[rowkey(crate = keys, prefix = "r", key = ReadingKey, salt(buckets = 4))]
pub struct Reading {
    #[rowkey(order = 0)]
    pub station: ArrayString<8>,
    #[rowkey(order = 1)]
    pub sensor: Sensor,
    pub value: f32,
}

pub mod reexported {
    pub use keys as inner;
}

#[derive(RowKey)]
#[rowkey(crate = crate::reexported::inner, prefix = "s", text)]
pub struct Station(#[rowkey(with = Displayed)] pub u16);

keys::keyspace!(Reading, Station);

pub fn ranges_of(station: &str) -> usize {
    Reading::scan().station(station).ranges().count()
}
