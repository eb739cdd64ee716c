/// `hbase.hregion.max.filesize`: the size above which HBase splits a region.
pub(crate) const SPLIT_BYTES: u64 = 10 << 30;
/// Twice `hbase.hregion.memstore.flush.size`: the same, for a table's only region on a server.
pub(crate) const FIRST_SPLIT_BYTES: u64 = 256 << 20;

/// The cluster, and the table that it is expected to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Workload {
    /// Region servers.
    pub servers: u32,
    /// Rows in the full table.
    pub rows: u64,
    /// A row's size on disk, with its keys and after compression.
    pub row_bytes: u64,
    /// The rate of writes.
    pub rows_per_second: u64,
}

impl Workload {
    /// A hundred million rows of 1 KiB on 8 servers, at 10,000 a second.
    pub const DEFAULT: Self = Self {
        servers: 8,
        rows: 100_000_000,
        row_bytes: 1024,
        rows_per_second: 10_000,
    };
}

impl Default for Workload {
    fn default() -> Self {
        Self::DEFAULT
    }
}
