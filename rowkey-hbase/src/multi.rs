//! Batches of writes and gets: routing them to regions, and retrying the ones that failed.

use std::collections::BTreeMap;

use bytes::Bytes;
use futures_util::stream::{self, StreamExt};

use crate::frame::{Reply, Service};
use crate::mutations::check_key;
use crate::region::RegionMap;
use crate::{Error, Mutations, Result, Row, Table, proto};

/// HBase warns of calls with over 5,000 actions, and runs each call on one thread.
const MAX_CALL_ACTIONS: usize = 2_500;
const MAX_CALL_BYTES: usize = 4 << 20;
const CALLS_IN_FLIGHT: usize = 16;

impl Table {
    /// Applies all the mutations, each of them atomically. After an error, some may have been applied.
    pub async fn write(&self, mutations: &Mutations) -> Result<()> {
        self.run(&Batch::Write(mutations), |_, _| Ok(())).await
    }

    /// The row at each key, with up to `versions` versions of each column.
    pub async fn get(&self, keys: &[&[u8]], versions: u32) -> Result<Vec<Option<Row>>> {
        keys.iter().try_for_each(|key| check_key(key))?;
        let mut rows = vec![None; keys.len()];
        let batch = Batch::Get {
            keys,
            versions: versions.clamp(1, i32::MAX as u32),
        };
        self.run(&batch, |index, row| {
            if row.key() != keys[index] {
                return Err(Error::malformed("a get returned another key's row"));
            }
            rows[index] = Some(row);
            Ok(())
        })
        .await?;
        Ok(rows)
    }

    async fn run(
        &self,
        batch: &Batch<'_>,
        mut on_row: impl FnMut(usize, Row) -> Result<()>,
    ) -> Result<()> {
        let mut pending: Vec<usize> = (0..batch.len()).collect();
        let mut retry = self.client.retry();
        while !pending.is_empty() {
            let before = pending.len();
            if let Err(error) = self.attempt(batch, &mut pending, &mut on_row).await {
                // A reply that reached its size limit is no fault: the rest is asked for at once.
                if error.is_exception("MultiActionResultTooLarge") && pending.len() < before {
                    continue;
                }
                if pending.len() < before {
                    retry = self.client.retry();
                }
                self.forget_regions();
                retry.after(error).await?;
            }
        }
        Ok(())
    }

    /// Sends what is pending, and leaves in it what failed.
    async fn attempt(
        &self,
        batch: &Batch<'_>,
        pending: &mut Vec<usize>,
        on_row: &mut impl FnMut(usize, Row) -> Result<()>,
    ) -> Result<()> {
        let map = self.region_map().await?;
        let calls = plan(batch, pending, &map)?;
        let sends: Vec<_> = calls
            .iter()
            .map(|call| self.send(batch, &map, call))
            .collect();
        let mut replies = stream::iter(sends).buffer_unordered(CALLS_IN_FLIGHT);
        let mut done = vec![false; batch.len()];
        let mut failure = None;
        while let Some(outcomes) = replies.next().await {
            let mut note = |error: Error| match error.is_transient() {
                true => {
                    failure = Some(error);
                    Ok(())
                }
                false => Err(error),
            };
            match outcomes {
                Err(error) => note(error)?,
                Ok(Outcomes { succeeded, errors }) => {
                    errors.into_iter().try_for_each(&mut note)?;
                    for (index, row) in succeeded {
                        done[index] = true;
                        row.map_or(Ok(()), |row| on_row(index, row))?;
                    }
                }
            }
        }
        pending.retain(|&index| !done[index]);
        match failure {
            Some(error) => Err(error),
            None if pending.is_empty() => Ok(()),
            None => Err(Error::malformed("a batch's reply leaves an action out")),
        }
    }

    async fn send(&self, batch: &Batch<'_>, map: &RegionMap, call: &Call<'_>) -> Result<Outcomes> {
        let connection = self
            .client
            .connection(call.server, Service::Regions)
            .await?;
        let mut request = proto::MultiRequest::default();
        let mut position = 0..;
        for group in call.actions.chunk_by(|a, b| a.region == b.region) {
            let numbered = group.iter().zip(&mut position);
            request.region_action.push(proto::RegionAction {
                region: map.0[group[0].region].specifier(),
                action: numbered
                    .map(|(action, position)| batch.action(action.index, position))
                    .collect(),
            });
        }
        let cells: Vec<&[u8]> = call
            .actions
            .iter()
            .map(|action| batch.cells(action.index))
            .collect();
        let reply = connection
            .call(
                "Multi",
                self.client.config().call_timeout(),
                &request,
                &cells,
            )
            .await?;
        let mut outcomes = Outcomes::parse(reply, call.actions.len())?;
        for (position, _) in &mut outcomes.succeeded {
            *position = call.actions[*position].index;
        }
        Ok(outcomes)
    }
}

enum Batch<'a> {
    Write(&'a Mutations),
    Get { keys: &'a [&'a [u8]], versions: u32 },
}

impl Batch<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Write(mutations) => mutations.len(),
            Self::Get { keys, .. } => keys.len(),
        }
    }

    fn key(&self, index: usize) -> &[u8] {
        match self {
            Self::Write(mutations) => mutations.key(index),
            Self::Get { keys, .. } => keys[index],
        }
    }

    fn cells(&self, index: usize) -> &[u8] {
        match self {
            Self::Write(mutations) => mutations.cells(index),
            Self::Get { .. } => &[],
        }
    }

    fn action(&self, index: usize, position: u32) -> proto::Action {
        let (mutation, get) = match *self {
            Self::Write(mutations) => (Some(mutations.to_proto(index)), None),
            Self::Get { keys, versions } => (
                None,
                Some(proto::Get {
                    row: Bytes::copy_from_slice(keys[index]),
                    max_versions: versions,
                }),
            ),
        };
        proto::Action {
            index: position,
            mutation,
            get,
        }
    }
}

struct Routed {
    region: usize,
    index: usize,
}

struct Call<'a> {
    server: &'a str,
    actions: Vec<Routed>,
    bytes: usize,
}

fn plan<'a>(batch: &Batch<'_>, pending: &[usize], map: &'a RegionMap) -> Result<Vec<Call<'a>>> {
    let mut routed = Vec::with_capacity(pending.len());
    for &index in pending {
        routed.push(Routed {
            region: map.index_of(batch.key(index))?,
            index,
        });
    }
    routed.sort_by_key(|action| action.region);
    let mut full = Vec::new();
    let mut filling = BTreeMap::new();
    for action in routed {
        let server = map.0[action.region].server()?;
        let call = filling.entry(server).or_insert_with(|| Call {
            server,
            actions: Vec::new(),
            bytes: 0,
        });
        call.bytes += batch.key(action.index).len() + batch.cells(action.index).len();
        call.actions.push(action);
        if call.actions.len() == MAX_CALL_ACTIONS || call.bytes >= MAX_CALL_BYTES {
            full.extend(filling.remove(server));
        }
    }
    full.extend(filling.into_values());
    Ok(full)
}

/// The answers in a `Multi` reply, which come in any order.
pub(crate) struct Outcomes {
    pub succeeded: Vec<(usize, Option<Row>)>,
    errors: Vec<Error>,
}

impl Outcomes {
    pub fn parse(mut reply: Reply, actions: usize) -> Result<Self> {
        let to_error = |e: proto::Exception| {
            Error::from_exception(&e.name, &String::from_utf8_lossy(&e.value), false)
        };
        let mut outcomes = Self {
            succeeded: Vec::with_capacity(actions),
            errors: Vec::new(),
        };
        for region in reply.decode::<proto::MultiResponse>()?.region_action_result {
            outcomes.errors.extend(region.exception.map(to_error));
            for answer in region.result_or_exception {
                match (answer.exception, answer.index, answer.result) {
                    (Some(exception), ..) => outcomes.errors.push(to_error(exception)),
                    (None, Some(index), Some(result))
                        if (index as usize) < actions && result.cell.is_empty() =>
                    {
                        let row = Row::take(&mut reply.cells, result.associated_cell_count)?;
                        outcomes.succeeded.push((index as usize, row));
                    }
                    _ => {
                        return Err(Error::malformed(
                            "a batch's reply holds an answer that was not asked for",
                        ));
                    }
                }
            }
        }
        if !reply.cells.is_empty() {
            return Err(Error::malformed("a batch's reply holds cells of no row"));
        }
        Ok(outcomes)
    }
}
