#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| rowkey_fuzz::text_parsers(input));
