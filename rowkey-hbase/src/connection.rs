//! One socket to one service, on which calls overlap.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use bytes::{BufMut, BytesMut};
use parking_lot::Mutex;
use prost::Message;
use tokio::io::{AsyncReadExt, AsyncWriteExt, BufReader, BufWriter};
use tokio::net::TcpStream;
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::sync::{mpsc, oneshot};
use tokio::task::AbortHandle;
use tokio::time::timeout;

use crate::frame::{self, MAX_REPLY_LEN, Reply, Service};
use crate::{Error, Result};

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

pub(crate) struct Connection {
    calls: Arc<Calls>,
    outbox: mpsc::UnboundedSender<Vec<u8>>,
    next_id: AtomicU32,
    tasks: [AbortHandle; 2],
}

/// The calls that await a reply, or the reason why the connection ended.
struct Calls {
    server: String,
    waiting: Mutex<Result<HashMap<u32, oneshot::Sender<Result<Reply>>>>>,
}

impl Connection {
    pub async fn open(server: &str, service: Service, user: &str) -> Result<Self> {
        let calls = Arc::new(Calls {
            server: server.to_owned(),
            waiting: Mutex::new(Ok(HashMap::new())),
        });
        let socket = timeout(CONNECT_TIMEOUT, TcpStream::connect(server))
            .await
            .map_err(|_| calls.broken("connecting timed out"))?
            .map_err(|e| calls.broken(e))?;
        socket.set_nodelay(true).map_err(|e| calls.broken(e))?;
        let (input, output) = socket.into_split();
        let (outbox, frames) = mpsc::unbounded_channel();
        let reader = tokio::spawn({
            let calls = calls.clone();
            async move {
                let Err(error) = read_replies(input, &calls).await;
                calls.end(error);
            }
        });
        // A failed write is left to the reader, which may yet find the server's reason for hanging up.
        let writer = tokio::spawn(write_frames(output, frame::greeting(service, user), frames));
        Ok(Self {
            calls,
            outbox,
            next_id: AtomicU32::new(0),
            tasks: [reader.abort_handle(), writer.abort_handle()],
        })
    }

    pub fn is_open(&self) -> bool {
        !self.outbox.is_closed() && self.calls.waiting.lock().is_ok()
    }

    /// Queues a call. The receiver may be dropped if the reply is of no interest.
    pub fn send(
        &self,
        method: &str,
        limit: Duration,
        request: &impl Message,
        cells: &[&[u8]],
    ) -> Result<oneshot::Receiver<Result<Reply>>> {
        // The server reads ids as signed, and negative ones have meanings of their own.
        let id = self.next_id.fetch_add(1, Ordering::Relaxed) & i32::MAX as u32;
        let (sender, receiver) = oneshot::channel();
        self.calls
            .waiting
            .lock()
            .as_mut()
            .map_err(|e| e.clone())?
            .insert(id, sender);
        self.outbox
            .send(frame::call(id, method, limit, request, cells))
            .map_err(|_| self.calls.broken("the connection is closed"))?;
        Ok(receiver)
    }

    pub async fn call(
        &self,
        method: &str,
        limit: Duration,
        request: &impl Message,
        cells: &[&[u8]],
    ) -> Result<Reply> {
        if let Ok(Ok(outcome)) = timeout(limit, self.send(method, limit, request, cells)?).await {
            return outcome;
        }
        // A host that vanished resets nothing, so silence must end the connection.
        let error = self
            .calls
            .broken(format!("{method} got no reply within {limit:?}"));
        self.calls.end(error.clone());
        Err(error)
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.tasks.iter().for_each(AbortHandle::abort);
    }
}

impl Calls {
    fn broken(&self, cause: impl ToString) -> Error {
        Error::Connection {
            server: self.server.clone(),
            cause: cause.to_string(),
        }
    }

    fn end(&self, error: Error) {
        let waiting = std::mem::replace(&mut *self.waiting.lock(), Err(error.clone()));
        for sender in waiting.into_iter().flat_map(HashMap::into_values) {
            let _ = sender.send(Err(error.clone()));
        }
    }
}

async fn write_frames(
    output: OwnedWriteHalf,
    greeting: Vec<u8>,
    mut frames: mpsc::UnboundedReceiver<Vec<u8>>,
) -> std::io::Result<()> {
    let mut output = BufWriter::with_capacity(64 << 10, output);
    output.write_all(&greeting).await?;
    while let Some(frame) = frames.recv().await {
        output.write_all(&frame).await?;
        // The calls for all buckets of a scan leave in one packet.
        if frames.is_empty() {
            output.flush().await?;
        }
    }
    Ok(())
}

async fn read_replies(input: OwnedReadHalf, calls: &Calls) -> Result<std::convert::Infallible> {
    let mut input = BufReader::with_capacity(32 << 10, input);
    let hung_up = || calls.broken("the server closed the connection");
    loop {
        let len = input.read_u32().await.map_err(|_| hung_up())? as usize;
        if len > MAX_REPLY_LEN {
            return Err(Error::malformed(format!(
                "{} announced {len} bytes, over the limit of {MAX_REPLY_LEN}; is that HBase's RPC port?",
                calls.server
            )));
        }
        let mut frame = BytesMut::with_capacity(len).limit(len);
        while frame.has_remaining_mut() {
            if input
                .read_buf(&mut frame)
                .await
                .map_err(|e| calls.broken(e))?
                == 0
            {
                return Err(hung_up());
            }
        }
        let (id, outcome) = Reply::parse(frame.into_inner().freeze())?;
        let sender = calls
            .waiting
            .lock()
            .as_mut()
            .map_err(|e| e.clone())?
            .remove(&id.unwrap_or(u32::MAX));
        match sender {
            Some(sender) => drop(sender.send(outcome)),
            // An exception that belongs to no call is about the connection itself.
            None => {
                return Err(outcome
                    .err()
                    .unwrap_or_else(|| Error::malformed("a reply to no call")));
            }
        }
    }
}
