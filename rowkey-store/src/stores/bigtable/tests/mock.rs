//! A gRPC server on loopback that answers each call as a test tells it to.

use std::sync::Arc;

use parking_lot::Mutex;
use prost::Message;
use tokio::net::TcpListener;
use tonic::Code;
use tonic::codegen::Bytes;
use tonic::codegen::http::{HeaderMap, Response};

use super::{BigtableStore, BigtableTable, store_at};
use crate::Family;
use crate::raw::Definition;

/// The messages of a reply, and its status. Without one, the stream just stops.
pub type Reply<T> = (Vec<T>, Option<Code>);

pub struct Mock<Q> {
    pub store: BigtableStore,
    pub calls: Arc<Mutex<Vec<(HeaderMap, Q)>>>,
}

impl<Q: Message + Default + Clone + 'static> Mock<Q> {
    /// `answer` gets the number of each call, and its message.
    pub async fn start<A: Message>(
        answer: impl Fn(usize, &Q) -> Reply<A> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let calls = Arc::new(Mutex::new(Vec::new()));
        let log = calls.clone();
        let answer = Arc::new(move |headers, body: &[u8]| {
            let (message, mut log) = (Q::decode(&body[5..]).unwrap(), log.lock());
            let (messages, code) = answer(log.len(), &message);
            log.push((headers, message));
            (messages.iter().flat_map(frame).collect::<Bytes>(), code)
        });
        tokio::spawn(async move {
            while let Ok((socket, _)) = listener.accept().await {
                socket.set_nodelay(true).unwrap();
                tokio::spawn(serve(socket, answer.clone()));
            }
        });
        let store = store_at(&host).await;
        // The mock reads every call as one kind.
        store
            .for_writes
            .is_single_cluster
            .store(true, std::sync::atomic::Ordering::Relaxed);
        Self { store, calls }
    }

    pub fn table(&self) -> BigtableTable {
        let families = vec![Family::new("d")];
        self.store.table(
            "t",
            Definition {
                families,
                encoding: None,
            },
        )
    }

    pub fn requests(&self) -> Vec<Q> {
        self.calls
            .lock()
            .iter()
            .map(|(_, message)| message.clone())
            .collect()
    }
}

fn frame(message: &impl Message) -> Vec<u8> {
    let length = (message.encoded_len() as u32).to_be_bytes();
    [&[0], &length[..], &message.encode_to_vec()].concat()
}

async fn serve(
    socket: tokio::net::TcpStream,
    answer: Arc<impl Fn(HeaderMap, &[u8]) -> (Bytes, Option<Code>) + Send + Sync + 'static>,
) -> Result<(), h2::Error> {
    let mut connection = h2::server::handshake(socket).await?;
    while let Some(call) = connection.accept().await {
        let ((request, mut respond), answer) = (call?, answer.clone());
        tokio::spawn(async move {
            let ((head, mut incoming), mut body) = (request.into_parts(), Vec::new());
            while let Some(data) = incoming.data().await.transpose()? {
                incoming.flow_control().release_capacity(data.len())?;
                body.extend_from_slice(&data);
            }
            let (frames, code) = answer(head.headers, &body);
            let mut stream = respond.send_response(Response::new(()), false)?;
            stream.send_data(frames, code.is_none())?;
            code.map_or(Ok(()), |code| {
                let status = ("grpc-status".parse().unwrap(), (code as i32).into());
                stream.send_trailers(HeaderMap::from_iter([status]))
            })
        });
    }
    Ok(())
}
