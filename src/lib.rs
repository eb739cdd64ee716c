//! Row keys for sorted stores.
