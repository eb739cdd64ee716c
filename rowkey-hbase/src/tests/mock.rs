//! A one-region cluster on loopback, which hands each call on the table to the test.

use std::sync::Arc;

use bytes::{BufMut, Bytes};
use prost::Message;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::{Change, Mutations, TableName, proto};

/// What the server does with a call.
pub enum Answer {
    Reply(Vec<u8>, Vec<u8>),
    Exception(&'static str),
    HangUp,
}

pub fn reply(message: impl Message, cells: Vec<u8>) -> Answer {
    Answer::Reply(message.encode_length_delimited_to_vec(), cells)
}

pub fn cell(key: &[u8], qualifier: &[u8], value: &[u8]) -> Vec<u8> {
    let mut mutations = Mutations::default();
    mutations
        .put(
            key,
            1,
            [Change {
                family: b"info",
                qualifier,
                value: Some(value),
            }],
        )
        .unwrap();
    mutations.cells(0).to_vec()
}

/// A reply to a scan, with a row of one cell for each key.
pub fn page(keys: &[&str], more: bool) -> Answer {
    let response = proto::ScanResponse {
        cells_per_result: vec![1; keys.len()],
        partial_flag_per_result: vec![false; keys.len()],
        scanner_id: Some(9),
        more_results: Some(true),
        more_results_in_region: Some(more),
        ..Default::default()
    };
    reply(
        response,
        keys.iter()
            .flat_map(|key| cell(key.as_bytes(), b"q", b"v"))
            .collect(),
    )
}

/// The reply without its length, or `None` for a hang-up.
pub fn frame(call_id: u32, answer: Answer) -> Option<Vec<u8>> {
    let mut header = proto::ResponseHeader {
        call_id: Some(call_id),
        ..Default::default()
    };
    let mut body = Vec::new();
    match answer {
        Answer::HangUp => return None,
        Answer::Reply(message, cells) => {
            header.cell_block_meta = Some(proto::CellBlockMeta {
                length: cells.len() as u32,
            });
            body = [message, cells].concat();
        }
        Answer::Exception(trace) => {
            header.exception = Some(proto::ExceptionResponse {
                exception_class_name: trace.split(':').next().unwrap().to_owned(),
                stack_trace: trace.to_owned(),
                do_not_retry: !trace.contains("NotServingRegion"),
            });
        }
    }
    Some([header.encode_length_delimited_to_vec(), body].concat())
}

pub fn with_length(frame: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    bytes.put_u32(frame.len() as u32);
    [&bytes, frame].concat()
}

/// Runs `serve` for each connection, and returns the server's URL.
pub async fn listen<F: Future<Output: Send> + Send + 'static>(
    serve: impl Fn(TcpStream) -> F + Send + 'static,
) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("hbase://{}?deadline=1", listener.local_addr().unwrap());
    tokio::spawn(async move {
        while let Ok((socket, _)) = listener.accept().await {
            tokio::spawn(serve(socket));
        }
    });
    url
}

/// A cluster with the table `t`.
pub async fn cluster(on_call: impl Fn(Bytes) -> Answer + Send + Sync + 'static) -> crate::Table {
    let on_call = Arc::new(on_call);
    let url = listen(move |socket| serve(socket, on_call.clone())).await;
    crate::Client::connect(&url)
        .await
        .unwrap()
        .table("t")
        .unwrap()
}

async fn serve(
    mut socket: TcpStream,
    on_call: Arc<impl Fn(Bytes) -> Answer>,
) -> std::io::Result<()> {
    let port = socket.local_addr()?.port();
    socket.read_exact(&mut [0; 6]).await?;
    read_frame(&mut socket).await?;
    loop {
        let mut request = read_frame(&mut socket).await?;
        let header = proto::RequestHeader::decode_length_delimited(&mut request)?;
        let answer = match &*header.method_name {
            "GetClusterId" => reply(proto::Empty {}, Vec::new()),
            "GetMetaRegionLocations" => meta_location(port),
            _ if request.windows(10).any(|name| name == b"hbase:meta") => meta_row(port),
            _ => on_call(request),
        };
        let Some(frame) = frame(header.call_id, answer) else {
            return Ok(());
        };
        socket.write_all(&with_length(&frame)).await?;
    }
}

async fn read_frame(socket: &mut TcpStream) -> std::io::Result<Bytes> {
    let mut frame = vec![0; socket.read_u32().await? as usize];
    socket.read_exact(&mut frame).await?;
    Ok(frame.into())
}

fn meta_location(port: u16) -> Answer {
    let server_name = Some(proto::ServerName {
        host_name: "127.0.0.1".to_owned(),
        port: port.into(),
    });
    let meta_locations = vec![proto::RegionLocation {
        server_name,
        ..Default::default()
    }];
    reply(
        proto::GetMetaRegionLocationsResponse { meta_locations },
        Vec::new(),
    )
}

pub fn meta_row(port: u16) -> Answer {
    let info = proto::RegionInfo {
        table_name: "t".parse::<TableName>().unwrap().to_proto(),
        ..Default::default()
    };
    let info = cell(
        b"t,,1",
        b"regioninfo",
        &[b"PBUF", &info.encode_to_vec()[..]].concat(),
    );
    let server = cell(b"t,,1", b"server", format!("127.0.0.1:{port}").as_bytes());
    let response = proto::ScanResponse {
        cells_per_result: vec![2],
        partial_flag_per_result: vec![false],
        more_results_in_region: Some(false),
        ..Default::default()
    };
    reply(response, [info, server].concat())
}
