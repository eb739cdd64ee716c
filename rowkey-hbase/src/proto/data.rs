//! Reads and writes, from `Client.proto` and `Filter.proto`.

use bytes::Bytes;
use prost::Message;

use super::Empty;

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
    #[prost(int32, optional, tag = 8)]
    pub associated_cell_count: Option<i32>,
}

#[derive(Clone, Message)]
pub struct Action {
    #[prost(uint32, required, tag = 1)]
    pub index: u32,
    #[prost(message, optional, tag = 2)]
    pub mutation: Option<Mutation>,
    #[prost(message, optional, tag = 3)]
    pub get: Option<Get>,
}

#[derive(Clone, Message)]
pub struct RegionAction {
    #[prost(message, required, tag = 1)]
    pub region: RegionSpecifier,
    #[prost(message, repeated, tag = 3)]
    pub action: Vec<Action>,
}

#[derive(Clone, Message)]
pub struct MultiRequest {
    #[prost(message, repeated, tag = 1)]
    pub region_action: Vec<RegionAction>,
}

#[derive(Clone, Message)]
pub struct RowResult {
    #[prost(message, repeated, tag = 1)]
    pub cell: Vec<Empty>,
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
}

#[derive(Clone, Message)]
pub struct MultiResponse {
    #[prost(message, repeated, tag = 1)]
    pub region_action_result: Vec<RegionActionResult>,
}

#[derive(Clone, Message)]
pub struct Column {
    #[prost(bytes = "bytes", required, tag = 1)]
    pub family: Bytes,
    #[prost(bytes = "bytes", repeated, tag = 2)]
    pub qualifier: Vec<Bytes>,
}

#[derive(Clone, Message)]
pub struct Filter {
    #[prost(string, required, tag = 1)]
    pub name: String,
    #[prost(bytes = "bytes", required, tag = 2)]
    pub serialized_filter: Bytes,
}

#[derive(Clone, Message)]
pub struct FilterList {
    #[prost(int32, required, tag = 1)]
    pub operator: i32,
    #[prost(message, repeated, tag = 2)]
    pub filters: Vec<Filter>,
}

#[derive(Clone, Message)]
pub struct KeyOnlyFilter {
    #[prost(bool, required, tag = 1)]
    pub len_as_val: bool,
}

#[derive(Clone, Message)]
pub struct TimeRange {
    #[prost(uint64, required, tag = 1)]
    pub from: u64,
    #[prost(uint64, required, tag = 2)]
    pub to: u64,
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
}
