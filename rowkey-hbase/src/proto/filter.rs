//! The filters that HBase ships, from `Filter.proto` and `Comparator.proto`.

use bytes::Bytes;
use prost::Message;

pub const EQUAL: i32 = 2;
pub const NOT_EQUAL: i32 = 3;

/// A class of HBase's, and its settings as a message.
#[derive(Clone, Message)]
pub struct Filter {
    #[prost(string, required, tag = 1)]
    name: String,
    #[prost(bytes = "vec", required, tag = 2)]
    settings: Vec<u8>,
}

pub type Comparator = Filter;

impl Filter {
    fn new(class: &str, settings: impl Message) -> Self {
        Self {
            name: format!("org.apache.hadoop.hbase.filter.{class}"),
            settings: settings.encode_to_vec(),
        }
    }

    /// The comparator that compares bytes.
    pub fn binary(value: &[u8]) -> Comparator {
        Self::new("BinaryComparator", First(value.to_vec().encode_to_vec()))
    }

    /// Asks the filters in turn, and none about a cell that an earlier one left out.
    pub fn all(filters: Vec<Self>) -> Self {
        Self::new(
            "FilterList",
            List {
                operator: 1,
                filters,
            },
        )
    }

    pub fn any(filters: Vec<Self>) -> Self {
        Self::new(
            "FilterList",
            List {
                operator: 2,
                filters,
            },
        )
    }

    /// Leaves out the whole row if this leaves out any cell of it.
    pub fn for_every_cell(self) -> Self {
        Self::new("SkipFilter", First(self.encode_to_vec()))
    }

    pub fn without_values() -> Self {
        Self::new("KeyOnlyFilter", KeyOnly { len_as_val: false })
    }

    pub fn first_key_only() -> Self {
        Self::all(vec![
            Self::new("FirstKeyOnlyFilter", ()),
            Self::without_values(),
        ])
    }

    /// Ends a scan at its first row, which it counts as filtered.
    pub fn stop_at_once() -> Self {
        Self::new("InclusiveStopFilter", First(Vec::new()))
    }

    pub fn qualifier(operator: i32, qualifier: &[u8]) -> Self {
        let comparator = Self::binary(qualifier);
        let compare = Compare {
            operator,
            comparator,
        };
        Self::new("QualifierFilter", First(compare.encode_to_vec()))
    }

    pub fn timestamps(timestamps: Vec<u64>) -> Self {
        Self::new("TimestampsFilter", Timestamps { timestamps })
    }

    pub fn column_is(family: &[u8], qualifier: &[u8], value: &[u8]) -> Self {
        let settings = ColumnValue {
            family: Bytes::copy_from_slice(family),
            qualifier: Bytes::copy_from_slice(qualifier),
            operator: EQUAL,
            comparator: Self::binary(value),
        };
        Self::new("ColumnValueFilter", settings)
    }

    /// Passes the newest version of each column after the first `offset`.
    pub fn columns_from(offset: i32) -> Self {
        let limit = i32::MAX - offset;
        Self::new("ColumnPaginationFilter", Pagination { limit, offset })
    }
}

/// Any message whose only field is bytes or another message.
#[derive(Message)]
struct First(#[prost(bytes = "vec", required, tag = 1)] Vec<u8>);

#[derive(Message)]
struct List {
    #[prost(int32, required, tag = 1)]
    operator: i32,
    #[prost(message, repeated, tag = 2)]
    filters: Vec<Filter>,
}

#[derive(Message)]
struct KeyOnly {
    #[prost(bool, required, tag = 1)]
    len_as_val: bool,
}

#[derive(Message)]
struct Compare {
    #[prost(int32, required, tag = 1)]
    operator: i32,
    #[prost(message, required, tag = 2)]
    comparator: Comparator,
}

#[derive(Message)]
struct Timestamps {
    #[prost(uint64, repeated, tag = 1)]
    timestamps: Vec<u64>,
}

#[derive(Message)]
struct ColumnValue {
    #[prost(bytes = "bytes", required, tag = 1)]
    family: Bytes,
    #[prost(bytes = "bytes", required, tag = 2)]
    qualifier: Bytes,
    #[prost(int32, required, tag = 3)]
    operator: i32,
    #[prost(message, required, tag = 4)]
    comparator: Comparator,
}

#[derive(Message)]
struct Pagination {
    #[prost(int32, required, tag = 1)]
    limit: i32,
    #[prost(int32, required, tag = 2)]
    offset: i32,
}
