use std::task::{Context, Poll};

use super::{Lane, Pace};
use crate::Result;
use crate::raw::Row;

const LANES_AT_ONCE: usize = 16;

/// Each is made when its turn comes, since a scan can have millions.
pub(super) type Lanes = Box<dyn Iterator<Item = Lane> + Send + Sync>;

/// Takes rows from whichever of a few lanes has some.
pub(super) struct Unordered {
    waiting: Lanes,
    active: Vec<Lane>,
    current: usize,
}

impl Unordered {
    pub fn new(mut waiting: Lanes) -> Self {
        Self {
            active: waiting.by_ref().take(LANES_AT_ONCE).collect(),
            waiting,
            current: 0,
        }
    }

    pub fn width(&self) -> usize {
        self.active.len()
    }

    #[inline]
    pub fn row(&self) -> Row<'_> {
        self.active[self.current].row()
    }

    #[inline]
    pub fn poll_advance(&mut self, cx: &mut Context<'_>, pace: &Pace) -> Poll<Result<bool>> {
        let mut pending = 0;
        while pending < self.active.len() {
            if self.current >= self.active.len() {
                self.current = 0;
            }
            match self.active[self.current].poll_advance(cx, pace)? {
                Poll::Ready(true) => return Poll::Ready(Ok(true)),
                Poll::Ready(false) => {
                    self.active.swap_remove(self.current);
                    self.active.extend(self.waiting.next());
                    pending = 0;
                }
                Poll::Pending => {
                    self.current += 1;
                    pending += 1;
                }
            }
        }
        if self.active.is_empty() {
            Poll::Ready(Ok(false))
        } else {
            Poll::Pending
        }
    }
}
