//! Batches of writes and gets: routing them to regions, and retrying the ones that failed.

use std::collections::BTreeMap;

use futures_util::stream::{self, StreamExt};

use crate::frame::{Reply, Service};
use crate::mutations::check_key;
use crate::region::RegionMap;
use crate::{Error, Mutations, Read, Result, Row, Table, proto};

/// HBase warns of calls with over 5,000 actions, and runs each call on one thread.
const MAX_CALL_ACTIONS: usize = 2_500;
const MAX_CALL_BYTES: usize = 4 << 20;
const CALLS_IN_FLIGHT: usize = 16;

/// How far one action of a batch has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// It was not applied.
    Pending,
    /// It was applied.
    Done,
    /// It was sent and got no clear answer, so it may have been applied, or may yet be.
    Lost,
}

impl Table {
    /// Applies all the mutations, each of them atomically. After an error, some may have been applied.
    pub async fn write(&self, mutations: &Mutations) -> Result<()> {
        if !mutations.is_repeatable() {
            return Err(Error::Invalid(
                "a retry would not repeat the server's timestamp: use `write_once`".to_owned(),
            ));
        }
        let batch = Batch::Write(mutations, Service::Regions);
        let mut progress = vec![Progress::Pending; mutations.len()];
        self.run(&batch, &mut progress, |_, _| Ok(())).await
    }

    /// Applies each mutation at most once: only one that a server turned away is sent again.
    ///
    /// Returns what became of each, and the reason if not all are done.
    pub async fn write_once(&self, mutations: &Mutations) -> (Vec<Progress>, Result<()>) {
        let batch = Batch::Write(mutations, Service::Writes);
        let mut progress = vec![Progress::Pending; mutations.len()];
        let outcome = self.run(&batch, &mut progress, |_, _| Ok(())).await;
        (progress, outcome)
    }

    /// The row at each key, with up to `versions` versions of each column.
    pub async fn get(&self, keys: &[&[u8]], versions: u32) -> Result<Vec<Option<Row>>> {
        self.get_with(keys, Read::versions(versions)).await
    }

    /// What `read` asks for of the row at each key.
    pub async fn get_with(&self, keys: &[&[u8]], read: Read) -> Result<Vec<Option<Row>>> {
        keys.iter().try_for_each(|key| check_key(key))?;
        let mut rows = vec![None; keys.len()];
        let mut progress = vec![Progress::Pending; keys.len()];
        self.run(&Batch::Get { keys, read }, &mut progress, |index, row| {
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
        progress: &mut [Progress],
        mut on_row: impl FnMut(usize, Row) -> Result<()>,
    ) -> Result<()> {
        let mut pending: Vec<usize> = (0..batch.len()).collect();
        let mut retry = self.client.retry();
        while !pending.is_empty() {
            let before = pending.len();
            let outcome = self.attempt(batch, &pending, progress, &mut on_row).await;
            pending.retain(|&index| progress[index] == Progress::Pending);
            if let Err(error) = outcome {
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

    /// Sends what is pending. The calls under way are awaited even after one has failed for good.
    async fn attempt(
        &self,
        batch: &Batch<'_>,
        pending: &[usize],
        progress: &mut [Progress],
        on_row: &mut impl FnMut(usize, Row) -> Result<()>,
    ) -> Result<()> {
        let map = &self.region_map().await?;
        let calls = plan(batch, pending, map)?;
        let sends: Vec<_> = calls
            .iter()
            .map(|call| async move { (call, self.send(batch, map, call).await) })
            .collect();
        let mut replies = stream::iter(sends).buffer_unordered(CALLS_IN_FLIGHT);
        let mut failure: Option<Error> = None;
        while let Some((call, Outcomes { succeeded, errors })) = replies.next().await {
            if errors.iter().any(|error| matches!(error, Error::Lost(_))) {
                for action in &call.actions {
                    progress[action.index] = Progress::Lost;
                }
            }
            for (position, row) in succeeded {
                let index = call.actions[position].index;
                progress[index] = Progress::Done;
                row.map_or(Ok(()), |row| on_row(index, row))?;
            }
            failure = failure
                .into_iter()
                .chain(errors)
                .min_by_key(Error::is_transient);
        }
        failure.map_or(Ok(()), Err)
    }

    async fn send(&self, batch: &Batch<'_>, map: &RegionMap, call: &Call<'_>) -> Outcomes {
        let mut request = proto::MultiRequest::default();
        let mut position = 0..;
        for group in call.actions.chunk_by(|a, b| a.region == b.region) {
            let numbered = group.iter().zip(&mut position);
            request.region_action.push(proto::RegionAction {
                region: map.0[group[0].region].specifier(),
                action: numbered
                    .map(|(action, position)| batch.action(action.index, position, self.durability))
                    .collect(),
                ..Default::default()
            });
        }
        let cells: Vec<&[u8]> = call
            .actions
            .iter()
            .map(|action| batch.cells(action.index))
            .collect();
        let service = batch.service();
        let parse = |reply| Outcomes::parse(reply, call.actions.len());
        match self
            .multi(call.server, service, &request, &cells, parse)
            .await
        {
            Ok(Outcomes { succeeded, errors }) => Outcomes {
                succeeded,
                errors: errors
                    .into_iter()
                    .map(|e| service.after_sending(e))
                    .collect(),
            },
            Err(error) => Outcomes {
                succeeded: Vec::new(),
                errors: vec![error],
            },
        }
    }

    /// One attempt at one `Multi` call.
    pub(crate) async fn multi<T>(
        &self,
        server: &str,
        service: Service,
        request: &proto::MultiRequest,
        cells: &[&[u8]],
        parse: impl FnOnce(Reply) -> Result<T>,
    ) -> Result<T> {
        let limit = match service {
            Service::Writes => self.client.config().write_timeout(),
            _ => self.client.config().call_timeout(),
        };
        let connection = self.client.connection(server, service).await?;
        let sent = connection.begin("Multi", limit, request, cells).await?;
        let reply = sent.reply().await;
        reply.and_then(parse).map_err(|e| service.after_sending(e))
    }
}

enum Batch<'a> {
    Write(&'a Mutations, Service),
    Get { keys: &'a [&'a [u8]], read: Read },
}

impl Batch<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Write(mutations, _) => mutations.len(),
            Self::Get { keys, .. } => keys.len(),
        }
    }

    fn key(&self, index: usize) -> &[u8] {
        match self {
            Self::Write(mutations, _) => mutations.key(index),
            Self::Get { keys, .. } => keys[index],
        }
    }

    fn cells(&self, index: usize) -> &[u8] {
        match self {
            Self::Write(mutations, _) => mutations.cells(index),
            Self::Get { .. } => &[],
        }
    }

    fn service(&self) -> Service {
        match self {
            Self::Write(_, service) => *service,
            Self::Get { .. } => Service::Regions,
        }
    }

    fn action(&self, index: usize, position: u32, durability: Option<i32>) -> proto::Action {
        let (mutation, get) = match *self {
            Self::Write(mutations, _) => (Some(mutations.to_proto(index, durability)), None),
            Self::Get { keys, read } => (None, Some(read.to_proto(keys[index]))),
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
        let mut outcomes = Self {
            succeeded: Vec::with_capacity(actions),
            errors: Vec::new(),
        };
        for region in reply.decode::<proto::MultiResponse>()?.region_action_result {
            outcomes
                .errors
                .extend(region.exception.map(Error::from_action));
            for answer in region.result_or_exception {
                match (answer.exception, answer.index, answer.result) {
                    (Some(exception), ..) => outcomes.errors.push(Error::from_action(exception)),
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
        if outcomes.errors.is_empty() {
            let mut answered = vec![false; actions];
            for &(position, _) in &outcomes.succeeded {
                answered[position] = true;
            }
            if answered.contains(&false) {
                return Err(Error::malformed("a batch's reply leaves an action out"));
            }
        }
        Ok(outcomes)
    }
}
