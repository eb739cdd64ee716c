//! Part of rowkey.
