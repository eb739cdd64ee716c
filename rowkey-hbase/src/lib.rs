//! A small async client for HBase's own protocol, in plain bytes.
