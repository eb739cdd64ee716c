//! A scan with several intervals: each way to take one choice for each field. Only the choices are kept, and
//! the intervals are made as they are asked for.

use alloc::vec;
use alloc::vec::Vec;

use super::buckets::{BucketSet, Buckets};
use super::choice::Choice;
use super::cut::{Side, compare};
use super::interval::Interval;
use crate::buf::KeyBuf;
use crate::error::EncodeError;
use crate::plan::FieldLayout;

#[derive(Clone)]
pub(super) struct Product {
    root: Interval,
    levels: Vec<Level>,
    /// What `resume_after` has left, if it was called.
    window: Option<Interval>,
}

#[derive(Clone)]
struct Level {
    field: &'static FieldLayout,
    /// In the order of their starts.
    choices: Vec<Choice>,
    /// Their numbers, with the last to end first.
    from_end: Vec<usize>,
}

/// For each level, the rank of a choice in the order of reading.
pub(super) type Path = Vec<u32>;

impl Product {
    pub fn new(root: Interval) -> Self {
        Self {
            root,
            levels: Vec::new(),
            window: None,
        }
    }

    pub fn add(&mut self, field: &'static FieldLayout, mut choices: Vec<Choice>) {
        choices.sort_by(|a, b| compare(a.start(), b.start()).then(a.is_twin().cmp(&b.is_twin())));
        choices.dedup_by(|a, b| matches!(a, Choice::Pin(_)) && a.start() == b.start());
        let mut from_end = Vec::from_iter((0..choices.len()).rev());
        if field.is_read_from_end() {
            let end = |index: &usize| (choices[*index].start().0, Side::Beyond);
            from_end.sort_by(|a, b| compare(end(b), end(a)));
        }
        self.levels.push(Level {
            field,
            choices,
            from_end,
        });
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    pub fn choice_count(&self) -> usize {
        self.levels.iter().map(|level| level.choices.len()).sum()
    }

    pub fn resume(&mut self, last_key: &[u8], side: Side, backwards: bool) {
        if self.levels.is_empty() {
            return self.root.resume(last_key, side, backwards);
        }
        let window = self.window.get_or_insert_with(|| Interval {
            buckets: Buckets::One(0),
            ..Interval::at(self.root.source, self.root.blanked(&[]))
        });
        window.resume(last_key, side, backwards);
    }

    /// The key of the values as they were given, if there is one of each.
    pub fn key(&self, chosen: Option<BucketSet<'_>>) -> Result<Option<KeyBuf>, EncodeError> {
        let mut interval = self.root.clone();
        for Level { field, choices, .. } in &self.levels {
            let mut given = choices.iter().filter(|choice| !choice.is_twin());
            let (Some(only), None) = (given.next(), given.next()) else {
                return Ok(None);
            };
            only.apply(field, &mut interval)
                .map_err(|cause| EncodeError {
                    field: field.name,
                    cause,
                })?;
        }
        Ok(interval.key(chosen))
    }

    /// The intervals that `key` could lie in, whatever its salt.
    pub fn around(&self, key: &[u8]) -> impl Iterator<Item = Interval> {
        let (key, mut walk) = (self.root.blanked(key), Walk::new(self, false));
        let holds = move |interval: &Interval| {
            compare(interval.start(), (&key, Side::AfterKey)).is_lt()
                && compare((&key, Side::Before), interval.end()).is_lt()
        };
        core::iter::from_fn(move || Some(walk.next(self, &holds)?.0))
    }

    /// The interval that a forward walk gave with `path`.
    pub fn follow(&self, path: impl Iterator<Item = u32>) -> Option<Interval> {
        let mut interval = self.root.clone();
        for (level, rank) in self.levels.iter().zip(path) {
            level.choices[rank as usize]
                .apply(level.field, &mut interval)
                .ok()?;
        }
        self.clamp(&mut interval);
        Some(interval)
    }

    fn clamp(&self, interval: &mut Interval) {
        if let Some(window) = &self.window {
            interval.clamp(window.low.clone(), window.low_side, false);
            interval.clamp(window.high.clone(), window.high_side, true);
        }
    }

    fn is_in_window(&self, interval: &Interval) -> bool {
        self.window.as_ref().is_none_or(|window| {
            compare(interval.start(), window.end()).is_lt()
                && compare(window.start(), interval.end()).is_lt()
        })
    }
}

/// Goes through a product's intervals in key order, or against it, with salts left aside.
///
/// It always opens the nearest of the intervals that it holds, in favour of that one's first child and next sibling.
/// That is depth first, except where the rows of two values interleave, and it holds about one for each level.
#[derive(Clone)]
pub(super) struct Walk {
    held: Vec<Node>,
    backwards: bool,
}

#[derive(Clone)]
struct Node {
    parent: Interval,
    interval: Interval,
    path: Path,
}

impl Walk {
    pub fn new(product: &Product, backwards: bool) -> Self {
        let (parent, interval) = (product.root.clone(), product.root.clone());
        let is_hopeless = product.levels.iter().any(|level| level.choices.is_empty());
        let held = if is_hopeless {
            Vec::new()
        } else {
            vec![Node {
                parent,
                interval,
                path: Path::new(),
            }]
        };
        Self { held, backwards }
    }

    /// Leaves out each interval that is not wanted, and all within it.
    pub fn next(
        &mut self,
        product: &Product,
        is_wanted: &dyn Fn(&Interval) -> bool,
    ) -> Option<(Interval, Path)> {
        loop {
            let (at, _) =
                self.held
                    .iter()
                    .enumerate()
                    .min_by(|(_, a), (_, b)| match self.backwards {
                        false => compare(a.interval.start(), b.interval.start()),
                        true => compare(b.interval.end(), a.interval.end()),
                    })?;
            let Node {
                parent,
                mut interval,
                path,
            } = self.held.swap_remove(at);
            if let Some((rank, above)) = path.split_last() {
                self.hold_child(product, parent, above, *rank as usize + 1, is_wanted);
            }
            if path.len() == product.depth() {
                product.clamp(&mut interval);
                return Some((interval, path));
            }
            self.hold_child(product, interval, &path, 0, is_wanted);
        }
    }

    /// Holds the first child of `parent`, from rank `from` on, that can have rows.
    fn hold_child(
        &mut self,
        product: &Product,
        parent: Interval,
        path: &[u32],
        from: usize,
        is_wanted: &dyn Fn(&Interval) -> bool,
    ) {
        let level = &product.levels[path.len()];
        for rank in from..level.choices.len() {
            let choice = &level.choices[if self.backwards {
                level.from_end[rank]
            } else {
                rank
            }];
            let mut interval = parent.clone();
            if choice.apply(level.field, &mut interval).is_ok()
                && product.is_in_window(&interval)
                && is_wanted(&interval)
            {
                return self.held.push(Node {
                    parent,
                    interval,
                    path: [path, &[rank as u32]].concat(),
                });
            }
        }
    }
}
