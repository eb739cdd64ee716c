//! How many regions and buckets a table should start with.

use crate::Workload;
use crate::workload::SPLIT_BYTES;

/// A recommended size for a new table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[non_exhaustive]
pub struct Plan {
    /// Two to three a server, or more if they would pass HBase's split size of 10 GiB.
    pub regions: u64,
    /// A multiple of `regions`: the key's own, if that is one.
    pub buckets: u64,
    /// Whether the table's size, rather than the servers, set the number of regions.
    pub limited_by_size: bool,
}

impl Plan {
    /// Plans for a key whose salt has `buckets`, if it has one. A plan that keeps them is preferred.
    pub fn new(workload: Workload, buckets: Option<u64>) -> Self {
        let servers = u64::from(workload.servers.max(1));
        let bytes = u128::from(workload.rows) * u128::from(workload.row_bytes);
        let by_size = bytes
            .div_ceil(SPLIT_BYTES.into())
            .min((u64::MAX / 4).into()) as u64;
        let limited_by_size = by_size > 3 * servers;
        let fewest = by_size.max(2 * servers);
        let most = if limited_by_size {
            fewest + fewest / 2
        } else {
            3 * servers
        };
        let keeping_buckets = buckets.and_then(|buckets| {
            let fitting = (fewest..=most.min(buckets)).filter(|regions| buckets % regions == 0);
            fitting.min_by_key(|regions| regions % servers != 0)
        });
        let regions = keeping_buckets.unwrap_or(fewest.next_multiple_of(servers));
        Self {
            regions,
            buckets: regions * (buckets.unwrap_or(0) / regions).max(1),
            limited_by_size,
        }
    }
}
