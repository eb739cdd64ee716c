//! What a row may do, for the checker of `todc-utils`.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use todc_utils::specifications::Specification;
use todc_utils::{Action, History, WGLChecker};

use super::Pair;

/// A call with its answer, if it got one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Operation {
    Get(Option<Pair>),
    /// A put or a delete.
    Set(Option<Pair>),
    Insert(Pair, Option<bool>),
    /// From what the closure last saw to what it returned.
    Update(Option<Pair>, Option<Pair>),
    Increment(Option<i64>),
}

impl Default for Operation {
    fn default() -> Self {
        Self::Get(None)
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub key: u32,
    pub process: usize,
    pub operation: Operation,
    pub called: u64,
    pub returned: u64,
    /// If not, it took effect once or not at all.
    pub acknowledged: bool,
    pub error: Option<String>,
}

struct Row;

impl Specification for Row {
    /// The values that the row can have, and when each process called its last write.
    type State = (BTreeSet<Option<Pair>>, [u64; 3]);
    type Operation = Record;

    fn init() -> Self::State {
        (BTreeSet::from([None]), [0; 3])
    }

    fn apply(record: &Record, (values, calls): &Self::State) -> (bool, Self::State) {
        let mut next: BTreeSet<_> = values
            .iter()
            .filter_map(|value| step(&record.operation, value))
            .collect();
        if !record.acknowledged {
            next.extend(values.iter().cloned());
        }
        // An update steps aside while a dropped writer blocks its thread.
        let is_ordered = !matches!(record.operation, Operation::Get(_) | Operation::Update(..));
        let (mut calls, mut is_in_turn) = (*calls, true);
        if is_ordered {
            is_in_turn =
                std::mem::replace(&mut calls[record.process], record.called) < record.called;
        }
        (is_in_turn && !next.is_empty(), (next, calls))
    }
}

/// The row after an operation, if the row before it can have given its answer.
fn step(operation: &Operation, row: &Option<Pair>) -> Option<Option<Pair>> {
    match operation {
        Operation::Get(found) => (found == row).then(|| row.clone()),
        Operation::Set(new) => Some(new.clone()),
        Operation::Insert(new, stored) => stored
            .is_none_or(|stored| stored == row.is_none())
            .then(|| row.clone().or(Some(new.clone()))),
        Operation::Update(old, new) => (old == row).then(|| new.clone()),
        Operation::Increment(sum) => {
            let Pair { a, b } = row.clone().unwrap_or_default();
            let b = b.unwrap_or(0) + 1;
            sum.is_none_or(|sum| sum == b)
                .then_some(Some(Pair { a, b: Some(b) }))
        }
    }
}

pub fn is_linearizable(records: &[Record]) -> bool {
    let mut events = Vec::new();
    for (index, record) in records.iter().enumerate() {
        // A write without an answer can land until its process's next write has one.
        let follows = |next: &&Record| {
            next.acknowledged
                && next.process == record.process
                && next.called > record.returned
                && !matches!(next.operation, Operation::Get(_))
        };
        let over = match record.acknowledged {
            true => record.returned,
            false => records
                .iter()
                .filter(follows)
                .map(|next| next.returned)
                .min()
                .unwrap_or(u64::MAX),
        };
        events.push((record.called, false, index));
        events.push((over, true, index));
    }
    events.sort_unstable();
    let action = |(_, is_over, index): (u64, bool, usize)| match is_over {
        false => (index, Action::Call(records[index].clone())),
        true => (index, Action::Response(records[index].clone())),
    };
    WGLChecker::<Row>::is_linearizable(History::from_actions(
        events.into_iter().map(action).collect(),
    ))
}

#[test]
fn the_checker_sees_a_lost_a_repeated_and_an_overtaken_write() {
    use Operation::{Get, Set};
    let value = |b| {
        Some(Pair {
            a: None,
            b: Some(b),
        })
    };
    let check = |calls: &[(usize, std::ops::Range<u64>, bool, Operation)]| {
        let record =
            |(process, time, acknowledged, operation): (usize, std::ops::Range<u64>, _, _)| {
                Record {
                    process,
                    called: time.start,
                    returned: time.end,
                    acknowledged,
                    operation,
                    ..Record::default()
                }
            };
        is_linearizable(&Vec::from_iter(calls.iter().cloned().map(record)))
    };
    assert!(!check(&[
        (0, 1..2, true, Set(value(1))),
        (1, 3..4, true, Get(None))
    ]));
    for process in [0, 1] {
        let cancelled_wins = [
            (0, 1..2, false, Set(value(1))),
            (process, 3..4, true, Set(value(2))),
            (2, 5..6, true, Get(value(1))),
        ];
        assert_eq!(check(&cancelled_wins), process != 0);
    }
    let revived = [
        (0, 1..9, true, Set(value(1))),
        (1, 2..3, true, Get(value(1))),
        (1, 4..5, true, Set(None)),
        (1, 6..7, true, Get(value(1))),
    ];
    assert!(check(&revived[..3]) && !check(&revived));
}
