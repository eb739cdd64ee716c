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
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc, oneshot};
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep, timeout};

use crate::frame::{self, MAX_REPLY_LEN, Reply, Service};
use crate::{Error, Result};

pub(crate) const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);
/// How many bytes may wait for the socket. Callers beyond that wait themselves, and hold nothing once cancelled.
const OUTBOX_BYTES: usize = 8 << 20;
/// What a call costs in the outbox beside its frame.
const CALL_OVERHEAD: usize = 512;

pub(crate) struct Connection {
    calls: Arc<Calls>,
    outbox: mpsc::UnboundedSender<Outgoing>,
    next_id: AtomicU32,
    tasks: [AbortHandle; 3],
}

/// A frame, and its room in the outbox.
type Outgoing = (Vec<u8>, Option<OwnedSemaphorePermit>);

struct Calls {
    server: String,
    room: Arc<Semaphore>,
    /// The calls that await a reply, or the reason why the connection ended.
    waiting: Mutex<Result<HashMap<u32, Waiting>>>,
}

struct Waiting {
    method: &'static str,
    since: Instant,
    limit: Duration,
    reply: oneshot::Sender<Result<Reply>>,
}

/// A call that may have reached the server.
pub(crate) struct Sent(oneshot::Receiver<Result<Reply>>);

impl Sent {
    pub async fn reply(self) -> Result<Reply> {
        let unanswered = |_| Err(Error::malformed("a call was dropped without its reply"));
        self.0.await.unwrap_or_else(unanswered)
    }
}

impl Connection {
    pub async fn open(server: &str, service: Service, user: &str) -> Result<Self> {
        let calls = Arc::new(Calls {
            server: server.to_owned(),
            room: Arc::new(Semaphore::new(OUTBOX_BYTES)),
            waiting: Mutex::new(Ok(HashMap::new())),
        });
        let socket = timeout(CONNECT_TIMEOUT, TcpStream::connect(server))
            .await
            .map_err(|_| calls.broken("connecting timed out"))?
            .map_err(|e| calls.broken(e))?;
        socket.set_nodelay(true).map_err(|e| calls.broken(e))?;
        if service == Service::Writes {
            // Or the system would go on sending a write that was given up.
            socket.set_zero_linger().map_err(|e| calls.broken(e))?;
        }
        let (input, output) = socket.into_split();
        let (outbox, frames) = mpsc::unbounded_channel();
        // A failed write is left to the reader, which may yet find the server's reason for hanging up.
        let writer = tokio::spawn(write_frames(output, frame::greeting(service, user), frames));
        let reader = tokio::spawn({
            let (calls, writer) = (calls.clone(), writer.abort_handle());
            async move {
                let Err(error) = read_replies(input, &calls).await;
                writer.abort();
                calls.end(error);
            }
        });
        // The limits are kept here, since a caller that is cancelled would take its own with it.
        let watchdog = tokio::spawn({
            let (calls, tasks) = (
                calls.clone(),
                [reader.abort_handle(), writer.abort_handle()],
            );
            async move {
                let error = calls.silence().await;
                tasks.iter().for_each(AbortHandle::abort);
                calls.end(error);
            }
        });
        Ok(Self {
            calls,
            outbox,
            next_id: AtomicU32::new(0),
            tasks: [
                reader.abort_handle(),
                writer.abort_handle(),
                watchdog.abort_handle(),
            ],
        })
    }

    pub fn is_open(&self) -> bool {
        !self.outbox.is_closed() && self.calls.waiting.lock().is_ok()
    }

    /// Queues a small call whose reply is of no interest.
    pub fn send(&self, method: &'static str, request: &impl Message) {
        let _ = self.queue(method, Duration::MAX, request, &[], None);
    }

    /// Queues a call once there is room. After an error, nothing was sent.
    pub async fn begin(
        &self,
        method: &'static str,
        limit: Duration,
        request: &impl Message,
        cells: &[&[u8]],
    ) -> Result<Sent> {
        let bytes = request.encoded_len() + cells.iter().map(|part| part.len()).sum::<usize>();
        let bytes = (bytes + CALL_OVERHEAD).min(OUTBOX_BYTES) as u32;
        let room = self.calls.room.clone().acquire_many_owned(bytes).await;
        self.queue(method, limit, request, cells, room.ok())
    }

    fn queue(
        &self,
        method: &'static str,
        limit: Duration,
        request: &impl Message,
        cells: &[&[u8]],
        room: Option<OwnedSemaphorePermit>,
    ) -> Result<Sent> {
        // The server reads ids as signed, and negative ones have meanings of their own.
        let id = self.next_id.fetch_add(1, Ordering::Relaxed) & i32::MAX as u32;
        let (reply, receiver) = oneshot::channel();
        let waiting = Waiting {
            method,
            since: Instant::now(),
            limit,
            reply,
        };
        self.calls
            .waiting
            .lock()
            .as_mut()
            .map_err(|e| e.clone())?
            .insert(id, waiting);
        self.outbox
            .send((frame::call(id, method, limit, request, cells), room))
            .map_err(|_| self.calls.broken("the connection is closed"))?;
        Ok(Sent(receiver))
    }

    pub async fn call(
        &self,
        method: &'static str,
        limit: Duration,
        request: &impl Message,
        cells: &[&[u8]],
    ) -> Result<Reply> {
        self.begin(method, limit, request, cells)
            .await?
            .reply()
            .await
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
        self.room.close();
        for call in waiting.into_iter().flat_map(HashMap::into_values) {
            let _ = call.reply.send(Err(error.clone()));
        }
    }

    /// Waits until a call is overdue. A host that vanished resets nothing, so silence must end the connection.
    async fn silence(&self) -> Error {
        loop {
            sleep(Duration::from_millis(250)).await;
            let waiting = self.waiting.lock();
            let mut calls = match &*waiting {
                Ok(calls) => calls.values(),
                Err(error) => return error.clone(),
            };
            if let Some(Waiting { method, limit, .. }) =
                calls.find(|call| call.since.elapsed() > call.limit)
            {
                return self.broken(format!("{method} got no reply within {limit:?}"));
            }
        }
    }
}

async fn write_frames(
    output: OwnedWriteHalf,
    greeting: Vec<u8>,
    mut frames: mpsc::UnboundedReceiver<Outgoing>,
) -> std::io::Result<()> {
    let mut output = BufWriter::with_capacity(64 << 10, output);
    output.write_all(&greeting).await?;
    while let Some((frame, _room)) = frames.recv().await {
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
        let call = calls
            .waiting
            .lock()
            .as_mut()
            .map_err(|e| e.clone())?
            .remove(&id.unwrap_or(u32::MAX));
        match call {
            Some(call) => drop(call.reply.send(outcome)),
            // An exception that belongs to no call is about the connection itself.
            None => {
                return Err(outcome
                    .err()
                    .unwrap_or_else(|| Error::malformed("a reply to no call")));
            }
        }
    }
}
