//! What a get asks for, and whether a range has anything recent to get.

use bytes::Bytes;

use crate::frame::Service;
use crate::{Result, Table, proto};

/// Which cells of a row a get returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Read {
    versions: u32,
    markers_since: Option<u64>,
    values: bool,
}

impl Read {
    /// Up to `versions` versions of each column.
    pub fn versions(versions: u32) -> Self {
        Self {
            versions: versions.clamp(1, i32::MAX as u32),
            markers_since: None,
            values: true,
        }
    }

    /// What writes have left from `timestamp` on: delete markers, and each column's newest cell even if they hide it.
    pub fn traces_since(timestamp: u64) -> Self {
        Self {
            markers_since: Some(timestamp),
            ..Self::versions(1)
        }
    }

    /// The same cells, with empty values.
    pub fn without_values(self) -> Self {
        Self {
            values: false,
            ..self
        }
    }

    pub(crate) fn to_proto(self, key: &[u8]) -> Box<proto::Get> {
        // A get becomes a scan on the server, and hands it its attributes.
        let raw = |_| proto::Attribute {
            name: "_raw_".into(),
            value: Bytes::from_static(&[0xFF]),
        };
        Box::new(proto::Get {
            row: Bytes::copy_from_slice(key),
            attribute: self.markers_since.map(raw).into_iter().collect(),
            filter: (!self.values).then(proto::Filter::without_values),
            time_range: self.markers_since.map(proto::TimeRange::since),
            max_versions: self.versions,
        })
    }
}

impl Table {
    /// Whether the keys from `first` to `last` may have a cell or a delete marker from `timestamp` on.
    ///
    /// This takes constant time: a server opens only those files and buffers that hold something so
    /// new, and is merely asked whether any of them has a row here. Keys in several regions always may.
    pub async fn may_have_traces(&self, first: &[u8], last: &[u8], timestamp: u64) -> Result<bool> {
        self.retrying(|map| async move {
            let region = &map.0[map.index_of(first)?];
            if region.end().is_some_and(|end| end <= last) {
                return Ok(true);
            }
            let request = proto::ScanRequest {
                region: Some(region.specifier()),
                scan: Some(proto::Scan {
                    start_row: Bytes::copy_from_slice(first),
                    stop_row: Bytes::copy_from_slice(last),
                    include_start_row: true,
                    include_stop_row: true,
                    filter: Some(proto::Filter::stop_at_once()),
                    time_range: Some(proto::TimeRange::since(timestamp)),
                    max_result_size: 1 << 20,
                    ..Default::default()
                }),
                number_of_rows: 1,
                close_scanner: true,
                track_scan_metrics: Some(true),
                ..Default::default()
            };
            let reply: proto::ScanResponse = self
                .client
                .call(region.server()?, Service::Regions, "Scan", &request)
                .await?;
            let metrics = reply.scan_metrics.unwrap_or_default().metrics;
            Ok(!metrics
                .iter()
                .any(|metric| metric.name == "ROWS_FILTERED" && metric.value == 0))
        })
        .await
    }
}
