//! The framing of connections, calls and replies.

use std::time::Duration;

use bytes::{Buf, BufMut, Bytes};
use prost::Message;

use crate::{Error, Result, proto};

/// The largest reply, which is also HBase's default limit on a request.
pub(crate) const MAX_REPLY_LEN: usize = 256 << 20;
/// Cells travel outside the message, and a decoded message is many times its size on the wire.
const MAX_MESSAGE_LEN: usize = 16 << 20;

/// One of a server's services. Each needs a connection of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Service {
    Regions,
    /// The same service for writes that must not be repeated, so that a read that times out does not cut them off.
    Writes,
    Master,
    Registry,
}

impl Service {
    /// What an error means for a call that may have reached the server.
    pub fn after_sending(self, error: Error) -> Error {
        match self == Self::Writes && !error.is_refusal() {
            true => Error::Lost(Box::new(error)),
            false => error,
        }
    }
}

/// What a client sends first: protocol version 0, simple authentication, and who it is.
pub(crate) fn greeting(service: Service, user: &str) -> Vec<u8> {
    let service_name = match service {
        Service::Regions | Service::Writes => "ClientService",
        Service::Master => "MasterService",
        Service::Registry => "ClientMetaService",
    };
    let header = proto::ConnectionHeader {
        user_info: proto::UserInformation {
            effective_user: user.to_owned(),
        },
        service_name: service_name.to_owned(),
        cell_block_codec_class: "org.apache.hadoop.hbase.codec.KeyValueCodec".to_owned(),
        // Servers send cell blocks, and cut large replies short, only for clients that state a version.
        version_info: proto::VersionInfo {
            version: "2.6.0".to_owned(),
            version_major: 2,
            version_minor: 6,
            ..Default::default()
        },
    };
    let mut bytes = b"HBas\x00\x50".to_vec();
    bytes.put_u32(header.encoded_len() as u32);
    bytes.extend(header.encode_to_vec());
    bytes
}

pub(crate) fn call(
    id: u32,
    method: &str,
    timeout: Duration,
    request: &impl Message,
    cells: &[&[u8]],
) -> Vec<u8> {
    let cells_len: usize = cells.iter().map(|part| part.len()).sum();
    let header = proto::RequestHeader {
        call_id: id,
        method_name: method.to_owned(),
        request_param: true,
        cell_block_meta: (cells_len > 0).then_some(proto::CellBlockMeta {
            length: cells_len as u32,
        }),
        timeout: timeout.as_millis().min(i32::MAX as u128) as u32,
    }
    .encode_length_delimited_to_vec();
    let request = request.encode_length_delimited_to_vec();
    let len = header.len() + request.len() + cells_len;
    let mut bytes = Vec::with_capacity(4 + len);
    bytes.put_u32(len as u32);
    bytes.extend(header);
    bytes.extend(request);
    cells.iter().for_each(|part| bytes.extend_from_slice(part));
    bytes
}

/// A successful reply, not yet decoded.
#[derive(Debug)]
pub(crate) struct Reply {
    message: Bytes,
    pub cells: Bytes,
}

impl Reply {
    /// Splits a frame into the id of its call and that call's outcome.
    pub fn parse(mut frame: Bytes) -> Result<(Option<u32>, Result<Self>)> {
        let header =
            proto::ResponseHeader::decode(take_delimited(&mut frame)?).map_err(Error::malformed)?;
        if let Some(e) = header.exception {
            let error =
                Error::from_exception(&e.exception_class_name, &e.stack_trace, e.do_not_retry);
            return Ok((header.call_id, Err(error)));
        }
        let message = take_delimited(&mut frame)?;
        if frame.len()
            != header
                .cell_block_meta
                .map_or(0, |meta| meta.length as usize)
        {
            return Err(Error::malformed(
                "the cell block is not as long as its header says",
            ));
        }
        Ok((
            header.call_id,
            Ok(Self {
                message,
                cells: frame,
            }),
        ))
    }

    pub fn decode<M: Message + Default>(&self) -> Result<M> {
        M::decode(self.message.clone()).map_err(Error::malformed)
    }
}

fn take_delimited(frame: &mut Bytes) -> Result<Bytes> {
    let len = prost::decode_length_delimiter(&mut *frame).map_err(Error::malformed)?;
    if len > frame.remaining() {
        return Err(Error::malformed("a message is cut short"));
    }
    if len > MAX_MESSAGE_LEN {
        return Err(Error::malformed(format!(
            "a message of {len} bytes is over the limit of {MAX_MESSAGE_LEN}"
        )));
    }
    Ok(frame.split_to(len))
}
