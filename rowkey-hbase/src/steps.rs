//! Several steps on one row in one call. The server takes them in turn, but other clients' may come between.

use crate::frame::{Reply, Service};
use crate::{Error, Read, Result, Row, Table, proto};

#[derive(Default)]
pub(crate) struct Step<'a> {
    pub action: proto::Action,
    pub cells: &'a [u8],
    pub condition: Option<proto::Condition>,
}

impl<'a> Step<'a> {
    pub fn get(key: &[u8], read: Read) -> Self {
        let mut step = Self::default();
        step.action.get = Some(read.to_proto(key));
        step
    }

    pub fn write(mutation: proto::Mutation, cells: &'a [u8]) -> Self {
        let mut step = Self {
            cells,
            ..Self::default()
        };
        step.action.mutation = Some(mutation);
        step
    }

    pub fn only_if(self, condition: proto::Condition) -> Self {
        Self {
            condition: Some(condition),
            ..self
        }
    }
}

pub(crate) struct Answer {
    pub row: Option<Row>,
    /// What a step with a condition wrote, if it was an increment or an append.
    pub cell: Option<proto::Cell>,
    /// Whether the condition held, if the server looked at one.
    pub held: Option<bool>,
}

impl Answer {
    pub fn parse(mut reply: Reply) -> Result<Vec<Result<Self>>> {
        let response: proto::MultiResponse = reply.decode()?;
        let mut answers = Vec::new();
        for step in response.region_action_result {
            let answer = step
                .result_or_exception
                .into_iter()
                .next()
                .unwrap_or_default();
            let result = answer.result.unwrap_or_default();
            let row = Row::take(&mut reply.cells, result.associated_cell_count)?;
            answers.push(match step.exception.or(answer.exception) {
                Some(exception) => Err(Error::from_action(exception)),
                None => Ok(Self {
                    row,
                    cell: result.cell.into_iter().next(),
                    held: step.processed.or(response.processed),
                }),
            });
        }
        Ok(answers)
    }
}

impl Table {
    /// Takes a step, after those in `first`, and returns the row that the very first read and the step's answer.
    ///
    /// On [`Service::Writes`] they are sent again only if the step was turned away.
    pub(crate) async fn take_step(
        &self,
        key: &[u8],
        service: Service,
        first: &[Step<'_>],
        step: &Step<'_>,
    ) -> Result<(Option<Row>, Answer)> {
        self.retrying(|map| async move {
            let region = &map.0[map.index_of(key)?];
            let steps = || first.iter().chain([step]);
            let on_region = |step: &Step<'_>| proto::RegionAction {
                region: region.specifier(),
                atomic: step.condition.as_ref().map(|_| true),
                action: vec![step.action.clone()],
                condition: step.condition.clone(),
            };
            let mut request = proto::MultiRequest {
                region_action: steps().map(on_region).collect(),
                condition: None,
            };
            if first.is_empty() {
                // Here every release of HBase looks for it.
                request.condition = request.region_action[0].condition.take();
            }
            let cells: Vec<_> = steps().map(|step| step.cells).collect();
            let parse = |reply| {
                let mut answers = Answer::parse(reply)?;
                let answer = answers.pop().filter(|_| answers.len() + 1 == cells.len());
                let answer = answer.ok_or_else(|| Error::malformed("a reply leaves a step out"))?;
                // The step's outcome stands even if the region opened only after the first had failed.
                Ok((
                    answers.into_iter().next().and_then(|first| first.ok()?.row),
                    answer?,
                ))
            };
            self.multi(region.server()?, service, &request, &cells, parse)
                .await
        })
        .await
    }
}
