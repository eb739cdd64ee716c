//! No bytes from a server may panic the client, or make it allocate without bound.

#![no_main]

libfuzzer_sys::fuzz_target!(|frame: &[u8]| {
    rowkey_hbase::fuzzing::parse_reply(frame);
});
