//! The envelope of a connection and of each call, from `RPC.proto`.

use prost::Message;

#[derive(Clone, Message)]
pub struct UserInformation {
    #[prost(string, required, tag = 1)]
    pub effective_user: String,
}

#[derive(Clone, Message)]
pub struct VersionInfo {
    #[prost(string, required, tag = 1)]
    pub version: String,
    #[prost(string, required, tag = 2)]
    pub url: String,
    #[prost(string, required, tag = 3)]
    pub revision: String,
    #[prost(string, required, tag = 4)]
    pub user: String,
    #[prost(string, required, tag = 5)]
    pub date: String,
    #[prost(string, required, tag = 6)]
    pub src_checksum: String,
    #[prost(uint32, required, tag = 7)]
    pub version_major: u32,
    #[prost(uint32, required, tag = 8)]
    pub version_minor: u32,
}

#[derive(Clone, Message)]
pub struct ConnectionHeader {
    #[prost(message, required, tag = 1)]
    pub user_info: UserInformation,
    #[prost(string, required, tag = 2)]
    pub service_name: String,
    #[prost(string, required, tag = 3)]
    pub cell_block_codec_class: String,
    #[prost(message, required, tag = 5)]
    pub version_info: VersionInfo,
}

#[derive(Clone, Message)]
pub struct CellBlockMeta {
    #[prost(uint32, required, tag = 1)]
    pub length: u32,
}

#[derive(Clone, Message)]
pub struct RequestHeader {
    #[prost(uint32, required, tag = 1)]
    pub call_id: u32,
    #[prost(string, required, tag = 3)]
    pub method_name: String,
    #[prost(bool, required, tag = 4)]
    pub request_param: bool,
    #[prost(message, optional, tag = 5)]
    pub cell_block_meta: Option<CellBlockMeta>,
    #[prost(uint32, required, tag = 7)]
    pub timeout: u32,
}

#[derive(Clone, Message)]
pub struct ExceptionResponse {
    #[prost(string, required, tag = 1)]
    pub exception_class_name: String,
    #[prost(string, required, tag = 2)]
    pub stack_trace: String,
    #[prost(bool, required, tag = 5)]
    pub do_not_retry: bool,
}

#[derive(Clone, Message)]
pub struct ResponseHeader {
    #[prost(uint32, optional, tag = 1)]
    pub call_id: Option<u32>,
    #[prost(message, optional, tag = 2)]
    pub exception: Option<ExceptionResponse>,
    #[prost(message, optional, tag = 3)]
    pub cell_block_meta: Option<CellBlockMeta>,
}
