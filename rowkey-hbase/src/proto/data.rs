//! Reads and writes, from `Client.proto`.

use bytes::Bytes;
use prost::Message;

use super::{Comparator, Empty, Filter};

#[derive(Clone, Message)]
pub struct RegionSpecifier {
    #[prost(int32, required, tag = 1)]
    pub kind: i32,
    #[prost(bytes = "bytes", required, tag = 2)]
    pub value: Bytes,
}

#[derive(Clone, Message)]
pub struct Get {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub row: Bytes,
    #[prost(message, repeated, tag = 3)]
    pub attribute: Vec<super::Attribute>,
    #[prost(message, optional, tag = 4)]
    pub filter: Option<Filter>,
    #[prost(message, optional, tag = 5)]
    pub time_range: Option<TimeRange>,
    #[prost(uint32, required, tag = 6)]
    pub max_versions: u32,
}

#[derive(Clone, Message)]
pub struct Mutation {
    #[prost(bytes = "bytes", optional, tag = 1)]
    pub row: Option<Bytes>,
    #[prost(int32, required, tag = 2)]
    pub mutate_type: i32,
    #[prost(uint64, optional, tag = 4)]
    pub timestamp: Option<u64>,
    #[prost(message, repeated, tag = 5)]
    pub attribute: Vec<super::Attribute>,
    #[prost(int32, optional, tag = 6)]
    pub durability: Option<i32>,
    #[prost(message, optional, tag = 7)]
    pub time_range: Option<TimeRange>,
    #[prost(int32, optional, tag = 8)]
    pub associated_cell_count: Option<i32>,
}

impl Mutation {
    pub const APPEND: i32 = 0;
    pub const INCREMENT: i32 = 1;
    pub const PUT: i32 = 2;
    pub const DELETE: i32 = 3;

    pub const SKIP_WAL: i32 = 1;
    pub const SYNC_WAL: i32 = 3;
}

#[derive(Clone, Message)]
pub struct Condition {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub row: Bytes,
    #[prost(bytes = "bytes", optional, tag = 2)]
    pub family: Option<Bytes>,
    #[prost(bytes = "bytes", optional, tag = 3)]
    pub qualifier: Option<Bytes>,
    #[prost(int32, optional, tag = 4)]
    pub compare_type: Option<i32>,
    #[prost(message, optional, tag = 5)]
    pub comparator: Option<Comparator>,
    #[prost(message, optional, tag = 6)]
    pub time_range: Option<TimeRange>,
    #[prost(message, optional, tag = 7)]
    pub filter: Option<Filter>,
}

#[derive(Clone, Message)]
pub struct Action {
    #[prost(uint32, required, tag = 1)]
    pub index: u32,
    #[prost(message, optional, tag = 2)]
    pub mutation: Option<Mutation>,
    #[prost(message, optional, boxed, tag = 3)]
    pub get: Option<Box<Get>>,
}

#[derive(Clone, Message)]
pub struct RegionAction {
    #[prost(message, required, tag = 1)]
    pub region: RegionSpecifier,
    #[prost(bool, optional, tag = 2)]
    pub atomic: Option<bool>,
    #[prost(message, repeated, tag = 3)]
    pub action: Vec<Action>,
    /// From HBase 2.4 on. An older server passes over it.
    #[prost(message, optional, tag = 4)]
    pub condition: Option<Condition>,
}

#[derive(Clone, Message)]
pub struct MultiRequest {
    #[prost(message, repeated, tag = 1)]
    pub region_action: Vec<RegionAction>,
    #[prost(message, optional, tag = 3)]
    pub condition: Option<Condition>,
}

#[derive(Clone, Message)]
pub struct Cell {
    #[prost(uint64, required, tag = 4)]
    pub timestamp: u64,
    #[prost(bytes = "bytes", required, tag = 6)]
    pub value: Bytes,
}

#[derive(Clone, Message)]
pub struct RowResult {
    #[prost(message, repeated, tag = 1)]
    pub cell: Vec<Cell>,
    #[prost(uint32, required, tag = 2)]
    pub associated_cell_count: u32,
}

#[derive(Clone, Message)]
pub struct Exception {
    #[prost(string, required, tag = 1)]
    pub name: String,
    #[prost(bytes = "bytes", required, tag = 2)]
    pub value: Bytes,
}

#[derive(Clone, Message)]
pub struct ResultOrException {
    #[prost(uint32, optional, tag = 1)]
    pub index: Option<u32>,
    #[prost(message, optional, tag = 2)]
    pub result: Option<RowResult>,
    #[prost(message, optional, tag = 3)]
    pub exception: Option<Exception>,
}

#[derive(Clone, Message)]
pub struct RegionActionResult {
    #[prost(message, repeated, tag = 1)]
    pub result_or_exception: Vec<ResultOrException>,
    #[prost(message, optional, tag = 2)]
    pub exception: Option<Exception>,
    #[prost(bool, optional, tag = 3)]
    pub processed: Option<bool>,
}

#[derive(Clone, Message)]
pub struct MultiResponse {
    #[prost(message, repeated, tag = 1)]
    pub region_action_result: Vec<RegionActionResult>,
    #[prost(bool, optional, tag = 2)]
    pub processed: Option<bool>,
}

#[derive(Clone, Message)]
pub struct Column {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub family: Bytes,
    #[prost(bytes = "bytes", repeated, tag = 2)]
    pub qualifier: Vec<Bytes>,
}

#[derive(Clone, Message)]
pub struct TimeRange {
    #[prost(uint64, required, tag = 1)]
    pub from: u64,
    #[prost(uint64, required, tag = 2)]
    pub to: u64,
}

impl TimeRange {
    pub fn since(from: u64) -> Self {
        let to = i64::MAX as u64;
        Self { from, to }
    }
}

#[derive(Clone, Message)]
pub struct Scan {
    #[prost(message, repeated, tag = 1)]
    pub column: Vec<Column>,
    #[prost(bytes = "bytes", required, tag = 3)]
    pub start_row: Bytes,
    #[prost(bytes = "bytes", required, tag = 4)]
    pub stop_row: Bytes,
    #[prost(message, optional, tag = 5)]
    pub filter: Option<Filter>,
    #[prost(message, optional, tag = 6)]
    pub time_range: Option<TimeRange>,
    #[prost(uint64, required, tag = 10)]
    pub max_result_size: u64,
    #[prost(bool, required, tag = 15)]
    pub reversed: bool,
    #[prost(bool, required, tag = 21)]
    pub include_start_row: bool,
    #[prost(bool, required, tag = 22)]
    pub include_stop_row: bool,
}

#[derive(Clone, Message)]
pub struct ScanRequest {
    #[prost(message, optional, tag = 1)]
    pub region: Option<RegionSpecifier>,
    #[prost(message, optional, tag = 2)]
    pub scan: Option<Scan>,
    #[prost(uint64, optional, tag = 3)]
    pub scanner_id: Option<u64>,
    #[prost(uint32, required, tag = 4)]
    pub number_of_rows: u32,
    #[prost(bool, required, tag = 5)]
    pub close_scanner: bool,
    #[prost(uint64, optional, tag = 6)]
    pub next_call_seq: Option<u64>,
    #[prost(bool, required, tag = 7)]
    pub client_handles_partials: bool,
    #[prost(bool, required, tag = 8)]
    pub client_handles_heartbeats: bool,
    #[prost(bool, optional, tag = 9)]
    pub track_scan_metrics: Option<bool>,
    #[prost(uint32, optional, tag = 11)]
    pub limit_of_rows: Option<u32>,
}

#[derive(Clone, Message)]
pub struct ScanResponse {
    #[prost(uint32, repeated, tag = 1)]
    pub cells_per_result: Vec<u32>,
    #[prost(uint64, optional, tag = 2)]
    pub scanner_id: Option<u64>,
    #[prost(bool, optional, tag = 3)]
    pub more_results: Option<bool>,
    #[prost(message, repeated, tag = 5)]
    pub results: Vec<Empty>,
    #[prost(bool, repeated, tag = 7)]
    pub partial_flag_per_result: Vec<bool>,
    #[prost(bool, optional, tag = 8)]
    pub more_results_in_region: Option<bool>,
    #[prost(message, optional, tag = 10)]
    pub scan_metrics: Option<ScanMetrics>,
}

#[derive(Clone, Message)]
pub struct ScanMetrics {
    #[prost(message, repeated, tag = 1)]
    pub metrics: Vec<Metric>,
}

#[derive(Clone, Message)]
pub struct Metric {
    #[prost(string, required, tag = 1)]
    pub name: String,
    #[prost(int64, required, tag = 2)]
    pub value: i64,
}
