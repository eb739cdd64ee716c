//! The planner: narrows a scan by one field's condition.

use alloc::vec::Vec;
use core::ops::Bound;

use super::Scan;
use super::buckets::Buckets;
use super::span::{Bytes, Side, Span, append};
use crate::codec::field::{Field, Logical, Pattern};
use crate::codec::number::{FIRST_SECOND, LAST_SECOND};
use crate::codec::{Edge, Place, Writer};
use crate::encode::{start_field, write_field};
use crate::error::{Cause, EncodeError};
use crate::key::{At, Head, RowKey};
use crate::salt;
use crate::schema::{Attrs, Format};

/// One end of a range: its value, if it has one, and which end it is.
type End<V> = (Option<V>, Edge);

#[inline(always)]
fn end<V>(bound: Bound<V>, included: Edge, excluded: Edge) -> End<V> {
    match bound {
        Bound::Included(value) => (Some(value), included),
        Bound::Excluded(value) => (Some(value), excluded),
        Bound::Unbounded => (None, included),
    }
}

impl<K: RowKey> Scan<K> {
    #[inline(always)]
    pub(super) fn pin<const I: usize, F: Field>(&mut self, view: F::View<'_>) {
        let mut whole_keys = self.whole_keys.map(|_| At::<K, I>::SPEC.last);
        self.narrow(
            #[inline(always)]
            |span| {
                span.pin::<I, F>(view)
                    .map_err(|cause| {
                        whole_keys = Err(EncodeError {
                            field: At::<K, I>::NAME,
                            cause,
                        })
                    })
                    .is_ok()
            },
        );
        self.whole_keys = whole_keys;
        if let (Some(span), []) = (&self.first, &self.more[..]) {
            self.shared = span.low.len();
        }
    }

    /// `each` calls its argument with every value, once.
    pub(super) fn pin_any<const I: usize, F: Field>(
        &mut self,
        each: impl FnOnce(&mut dyn FnMut(F::View<'_>)),
    ) {
        let parents: Vec<_> = self
            .first
            .take()
            .into_iter()
            .chain(self.more.drain(..))
            .collect();
        let mut spans = Vec::new();
        each(&mut |view| {
            spans.extend(
                parents
                    .iter()
                    .cloned()
                    .filter_map(|mut span| span.pin::<I, F>(view).ok().map(|()| span)),
            )
        });
        spans.sort_by(Span::compare_starts);
        spans.dedup_by(|a, b| a.compare_starts(b).is_eq());
        self.first = spans.pop();
        self.more = spans;
        self.whole_keys = self.whole_keys.map(|_| At::<K, I>::SPEC.last);
    }

    #[inline(always)]
    pub(super) fn range<'v, const I: usize, F: Field>(
        &mut self,
        low: Bound<F::View<'v>>,
        high: Bound<F::View<'v>>,
    ) {
        let (low, high) = (
            end(low, Edge::From, Edge::After),
            end(high, Edge::To, Edge::Before),
        );
        let inside =
            |(view, edge): End<F::View<'v>>| view.map(|view| F::logical(view).inside(edge));
        // Two ends within one stored value give the same bytes, whichever is the lower.
        let mut is_empty = At::<K, I>::SHAPE.lossy
            && inside(low)
                .zip(inside(high))
                .is_some_and(|(low, high)| low > high);
        let mut buckets = None;
        if let (Some(clock), true) = (
            At::<K, I>::CLOCK,
            const { K::LAYOUT.has_period_last() && K::LAYOUT.salt_settles_at() == I },
        ) {
            let second = |end| inside(end).and_then(|value| clock.local_second(value));
            let first = second(low).map_or(FIRST_SECOND, |first| first.max(FIRST_SECOND));
            let last = second(high).map_or(LAST_SECOND, |last| last.min(LAST_SECOND));
            is_empty |= first > last;
            buckets = Some(Buckets::Periods { first, last });
        }
        self.narrow(
            #[inline(always)]
            |span| {
                span.buckets = buckets.unwrap_or(span.buckets);
                !is_empty
                    && (At::<K, I>::SHAPE.seam.is_some()
                        || span.between::<I>(locator::<K, I, F>(low), locator::<K, I, F>(high)))
            },
        );
        if let Some(seam) = At::<K, I>::SHAPE.seam {
            self.split(|span| {
                span.across_seam::<I, F>(seam, low, high)
                    .into_iter()
                    .flatten()
            });
        }
    }

    #[inline(always)]
    pub(super) fn affix<const I: usize, F: Field>(&mut self, affix: &[u8]) {
        self.narrow(
            #[inline(always)]
            |span| span.matching::<I, F>(Pattern::Affix(affix)),
        );
    }

    pub(super) fn under<const I: usize, F: Field>(&mut self, domain: &[u8]) {
        if domain.is_empty() {
            return self.affix::<I, F>(domain);
        }
        self.split(|parent| {
            [Pattern::Domain(domain), Pattern::Subdomains(domain)]
                .into_iter()
                .filter_map(move |pattern| {
                    let mut span = parent.clone();
                    span.matching::<I, F>(pattern).then_some(span)
                })
        });
    }
}

/// Writes where one end of a range lies in a field.
trait Locate: Copy {
    fn edge(self) -> Edge;
    fn write(self, out: &mut Writer<'_>) -> Result<Place, Cause>;
}

impl<W: Fn(&mut Writer<'_>) -> Result<Place, Cause> + Copy> Locate for (Edge, W) {
    #[inline(always)]
    fn edge(self) -> Edge {
        self.0
    }
    #[inline(always)]
    fn write(self, out: &mut Writer<'_>) -> Result<Place, Cause> {
        self.1(out)
    }
}

#[inline(always)]
fn located(
    edge: Edge,
    write: impl Fn(&mut Writer<'_>) -> Result<Place, Cause> + Copy,
) -> impl Locate {
    (edge, write)
}

#[inline(always)]
fn locator<K: RowKey, const I: usize, F: Field>((view, edge): End<F::View<'_>>) -> impl Locate {
    located(
        edge,
        #[inline(always)]
        move |out| match view {
            Some(view) => start_field::<K, I, F>(view, out)
                .and_then(|_| F::locate::<At<K, I>>(view, edge, out)),
            None => Ok(edge.outside()),
        },
    )
}

/// Extends `bytes`, the pinned fields, to one end of a range over field `I`.
#[inline(always)]
fn cut<K: RowKey, const I: usize>(
    bytes: &mut Bytes<K>,
    owed_zeros: usize,
    end: impl Locate,
) -> Result<Side, Cause> {
    let (side, fitted) = append::<K, Side>(
        bytes,
        #[inline(always)]
        |out| {
            out.owed_zeros = owed_zeros;
            let place = end.write(out)?;
            let is_above = match place {
                Place::At => matches!(end.edge(), Edge::After | Edge::To),
                _ => place == Place::Above,
            };
            let is_whole_key = place == Place::At && At::<K, I>::SPEC.last;
            if is_whole_key {
                out.write(At::<K, I>::SPEC.after)?;
            }
            // A cut before some bytes leaves Phoenix's zeros unpaid, since a key may end without them.
            match is_above != At::<K, I>::SHAPE.descending {
                false => Ok(Side::Before),
                true if is_whole_key => Ok(Side::AfterKey),
                true => out.pay_zeros().map(|()| Side::Beyond),
            }
        },
    )?;
    // No key is longer than what fitted, so all that start with it lie before the rest.
    Ok(if fitted { side } else { Side::Beyond })
}

impl<K: RowKey> Span<K> {
    #[inline(always)]
    fn pin<const I: usize, F: Field>(&mut self, view: F::View<'_>) -> Result<(), Cause> {
        if const { I == 0 && K::LAYOUT.hides_order(0) } {
            self.restore_head();
        }
        let (hasher, owed_zeros) = (&mut self.hasher, self.owed_zeros);
        let (owed_zeros, fitted) = append::<K, usize>(
            &mut self.low,
            #[inline(always)]
            |out| {
                out.owed_zeros = owed_zeros;
                write_field::<K, I, F>(view, out, hasher).map(|()| out.owed_zeros)
            },
        )?;
        if !fitted
            || self.low.len() + const { K::LAYOUT.span(I + 1, K::LAYOUT.fields().len(), 0).0 }
                > K::MAX_LEN
        {
            return Err(Cause::TOO_LONG);
        }
        if const {
            K::LAYOUT.salt_settles_at() == I
                && K::LAYOUT.is_salted()
                && !K::LAYOUT.has_stored_bucket()
        } {
            self.buckets = Buckets::One(salt::finish::<K>(
                self.hasher.clone(),
                None,
                &self.low,
                None,
            )?);
        }
        if At::<K, I>::SPEC.format == Format::Phoenix {
            (self.owed_zeros, self.high) = (owed_zeros, None);
            if owed_zeros > 0 && !At::<K, I>::SPEC.last {
                let high = self.high.insert(self.low.clone());
                append::<K, ()>(high, |out| out.take(owed_zeros).map(|zeros| zeros.fill(0)))?;
            }
        }
        if At::<K, I>::SPEC.last {
            self.high_side = Side::AfterKey;
            if Head::<K>::MIN_LEN == 0 && self.low.is_empty() {
                return Err(Cause::EMPTY_KEY);
            }
        }
        Ok(())
    }

    /// Narrows to the values from `low` to `high`, and returns false if none can match.
    #[inline(always)]
    fn between<const I: usize>(&mut self, low: impl Locate, high: impl Locate) -> bool {
        match At::<K, I>::SHAPE.descending {
            true => self.cut_at::<I>(high, low).is_ok(),
            false => self.cut_at::<I>(low, high).is_ok(),
        }
    }

    #[inline(always)]
    fn cut_at<const I: usize>(
        &mut self,
        first: impl Locate,
        last: impl Locate,
    ) -> Result<(), Cause> {
        self.high_side = cut::<K, I>(self.high.insert(self.low.clone()), self.owed_zeros, last)?;
        self.low_side = cut::<K, I>(&mut self.low, self.owed_zeros, first)?;
        Ok(())
    }

    #[inline(always)]
    fn matching<const I: usize, F: Field>(&mut self, pattern: Pattern<'_>) -> bool {
        let end = |edge| {
            located(
                edge,
                #[inline(always)]
                move |out| {
                    out.pay_zeros()
                        .and_then(|()| F::locate_pattern::<At<K, I>>(pattern, edge, out))
                },
            )
        };
        self.between::<I>(end(Edge::From), end(Edge::To))
    }

    /// Where the lowest values are stored at the wrong end, a range can have a part on each side of the seam.
    #[inline]
    fn across_seam<'v, const I: usize, F: Field>(
        mut self,
        seam: u8,
        low: End<F::View<'v>>,
        high: End<F::View<'v>>,
    ) -> [Option<Self>; 2] {
        // The seam is both the bottom of the lower half and the top of the upper one.
        let before = if At::<K, I>::SHAPE.descending {
            Place::Above
        } else {
            Place::Below
        };
        let at_seam = located(Edge::From, move |out| {
            out.pay_zeros()
                .and_then(|()| out.write(&[seam]))
                .map(|()| before)
        });
        let (bottom, top) = (
            locator::<K, I, F>((None, Edge::From)),
            locator::<K, I, F>((None, Edge::To)),
        );
        let (from, to) = (locator::<K, I, F>(low), locator::<K, I, F>(high));
        let mut upper = self.clone();
        let (has_lower, has_upper) = match (half::<K, I, F>(seam, low), half::<K, I, F>(seam, high))
        {
            (Half::Bottom, Half::Top) => (true, false),
            (Half::Bottom, Half::Lower) => (self.between::<I>(at_seam, to), false),
            (Half::Bottom, Half::Upper) => (
                self.between::<I>(at_seam, top),
                upper.between::<I>(bottom, to),
            ),
            (Half::Lower, Half::Upper) => {
                (self.between::<I>(from, top), upper.between::<I>(bottom, to))
            }
            (Half::Lower, Half::Top) => (
                self.between::<I>(from, top),
                upper.between::<I>(bottom, at_seam),
            ),
            (Half::Upper, Half::Top) => (self.between::<I>(from, at_seam), false),
            (Half::Lower, Half::Lower) | (Half::Upper, Half::Upper) => {
                (self.between::<I>(from, to), false)
            }
            _ => (false, false),
        };
        [has_lower.then_some(self), has_upper.then_some(upper)]
    }
}

/// Where an end of a range lies among the values of a field with a seam.
enum Half {
    Bottom,
    Lower,
    Upper,
    Top,
}

#[inline]
fn half<K: RowKey, const I: usize, F: Field>(seam: u8, end: End<F::View<'_>>) -> Half {
    match end.0.map(F::logical) {
        Some(Logical::Null) => return Half::Lower,
        Some(Logical::Bytes(_)) => return Half::Upper,
        _ => {}
    }
    // Flooring can carry a number across zero, so its stored bytes decide.
    let mut stored = [0; 16];
    let mut out = Writer::new(&mut stored);
    match (
        locator::<K, I, F>(end).write(&mut out),
        out.written().first(),
    ) {
        (_, Some(first)) if (*first < seam) == At::<K, I>::SHAPE.descending => Half::Lower,
        (_, Some(_)) => Half::Upper,
        (Ok(Place::Below), None) => Half::Bottom,
        (_, None) => Half::Top,
    }
}
