#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rowkey_fuzz::decode(input));
