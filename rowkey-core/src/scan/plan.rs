//! The planner: narrows a scan by one field's condition.

use alloc::vec::Vec;
use core::ops::Bound;

use super::Scan;
use super::buckets::Buckets;
use super::span::{Side, Span, append};
use crate::buf::{KeyBuf, Storage};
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

#[cfg_attr(not(debug_assertions), inline(always))]
fn end<V>(bound: Bound<V>, included: Edge, excluded: Edge) -> End<V> {
    match bound {
        Bound::Included(value) => (Some(value), included),
        Bound::Excluded(value) => (Some(value), excluded),
        Bound::Unbounded => (None, included),
    }
}

/// A closure cannot be generic over a span's storage, so this writes it out for both kinds.
macro_rules! narrow {
    ($scan:ident, |$span:ident| $narrowing:expr) => {
        $scan.spans.narrow(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |$span| $narrowing,
            move |$span| $narrowing,
        )
    };
}

impl<K: RowKey> Scan<K> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn pin<const I: usize, F: Field>(&mut self, view: F::View<'_>) {
        self.whole_keys = match narrow!(self, |span| span.pin::<I, F>(view)) {
            Ok(()) => self.whole_keys.map(|_| At::<K, I>::SPEC.last),
            Err(cause) => Err(EncodeError {
                field: At::<K, I>::NAME,
                cause,
            }),
        };
        if let Some(span) = self.spans.single() {
            self.shared = span.low.len();
        }
    }

    /// `each` calls its argument with every value, once.
    pub(super) fn pin_any<const I: usize, F: Field>(
        &mut self,
        each: impl FnOnce(&mut dyn FnMut(F::View<'_>)),
    ) {
        let parents: Vec<_> = self.spans.take().collect();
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
        self.spans.put(spans.into_iter());
        self.whole_keys = self.whole_keys.map(|_| At::<K, I>::SPEC.last);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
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
            // A time above the stored range can still floor into its last period.
            let [least, most] = const { K::LAYOUT.fields()[I].stored_range() }
                .map(|value| clock.local_second(value));
            let first = first.max(least.unwrap_or(first)).min(most.unwrap_or(first));
            buckets = Some(Buckets::Periods {
                first,
                last: last.min(most.unwrap_or(last)),
            });
        }
        // A failure leaves no spans, which is the answer.
        let _ = narrow!(self, |span| {
            span.buckets = buckets.unwrap_or(span.buckets);
            match At::<K, I>::SHAPE.seam {
                _ if is_empty => Err(Cause::INVALID),
                Some(_) => Ok(()),
                None => span.between::<I>(locator::<K, I, F>(low), locator::<K, I, F>(high)),
            }
        });
        if let Some(seam) = At::<K, I>::SHAPE.seam {
            let spans = self.spans.take();
            self.spans.put(
                spans
                    .flat_map(|span| span.across_seam::<I, F>(seam, low, high))
                    .flatten(),
            );
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn affix<const I: usize, F: Field>(&mut self, affix: &[u8]) {
        let _ = narrow!(self, |span| span.matching::<I, F>(Pattern::Affix(affix)));
    }

    pub(super) fn under<const I: usize, F: Field>(&mut self, domain: &[u8]) {
        if domain.is_empty() {
            return self.affix::<I, F>(domain);
        }
        let spans = self.spans.take();
        self.spans.put(spans.flat_map(|parent| {
            [Pattern::Domain(domain), Pattern::Subdomains(domain)]
                .into_iter()
                .filter_map(move |pattern| {
                    let mut span = parent.clone();
                    span.matching::<I, F>(pattern).is_ok().then_some(span)
                })
        }));
    }
}

/// One end of a range over a field.
#[derive(Clone, Copy)]
struct Locator<'v, W> {
    edge: Edge,
    /// `None` if the range is open at this end.
    value: Option<Logical<'v>>,
    write: W,
}

/// Writes where the end lies.
trait Locate: Fn(&mut Writer<'_>) -> Result<Place, Cause> + Copy {}

impl<W: Fn(&mut Writer<'_>) -> Result<Place, Cause> + Copy> Locate for W {}

/// An end that is no value of the field.
#[cfg_attr(not(debug_assertions), inline(always))]
fn located<W: Fn(&mut Writer<'_>) -> Result<Place, Cause> + Copy>(
    edge: Edge,
    write: W,
) -> Locator<'static, W> {
    Locator {
        edge,
        value: Some(Logical::Opaque),
        write,
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn locator<K: RowKey, const I: usize, F: Field>(
    (view, edge): End<F::View<'_>>,
) -> Locator<'_, impl Locate> {
    let end = located(
        edge,
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |out| match view {
            Some(view) => start_field::<K, I, F>(view, out)
                .and_then(|_| F::locate::<At<K, I>>(view, edge, out)),
            None => Ok(edge.outside()),
        },
    );
    Locator {
        value: view.map(F::logical),
        ..end
    }
}

/// Only Phoenix owes zeros, and saying so keeps their loop out of the other formats.
#[cfg_attr(not(debug_assertions), inline(always))]
fn owe<K: RowKey, const I: usize>(out: &mut Writer<'_>, zeros: usize) {
    out.owed_zeros = if At::<K, I>::SPEC.format == Format::Phoenix {
        zeros
    } else {
        0
    };
}

/// Extends `bytes`, the pinned fields, to one end of a range over field `I`.
///
/// Also returns whether that end is a stored value which the range includes.
#[cfg_attr(not(debug_assertions), inline(always))]
fn cut<K: RowKey, S: Storage, const I: usize>(
    bytes: &mut KeyBuf<S>,
    owed_zeros: usize,
    end: Locator<'_, impl Locate>,
) -> Result<(Side, bool), Cause> {
    let Locator { edge, write, value } = end;
    let is_bounded = value.is_some();
    let (cut, fitted) = append::<K, S, _>(
        bytes,
        const { K::LAYOUT.offset(I) },
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |out| {
            owe::<K, I>(out, owed_zeros);
            let place = write(out)?;
            let is_above = match place {
                Place::At => matches!(edge, Edge::After | Edge::To),
                _ => place == Place::Above,
            };
            if let (Some(width), true, 0) =
                (At::<K, I>::SHAPE.fixed_len(), is_bounded, out.position())
            {
                // A bound past all that the field holds. Giving it the usual length keeps that a constant.
                if place != edge.outside() {
                    return Err(Cause::INVALID);
                }
                out.take(width)?
                    .fill(if is_above != At::<K, I>::SHAPE.descending {
                        0xFF
                    } else {
                        0
                    });
            }
            let is_whole_key = place == Place::At && At::<K, I>::SPEC.last;
            if is_whole_key {
                out.write(At::<K, I>::SPEC.after)?;
            }
            // A cut before some bytes leaves Phoenix's zeros unpaid, since a key may end without them.
            let side = match is_above != At::<K, I>::SHAPE.descending {
                false => Side::Before,
                true if is_whole_key => Side::AfterKey,
                true => out.pay_zeros().map(|()| Side::Beyond)?,
            };
            Ok((
                side,
                place == Place::At && matches!(edge, Edge::From | Edge::To),
            ))
        },
    )?;
    // No key is longer than what fitted, so all that start with it lie before the rest.
    Ok(if fitted { cut } else { (Side::Beyond, false) })
}

impl<K: RowKey, S: Storage> Span<K, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pin<const I: usize, F: Field>(&mut self, view: F::View<'_>) -> Result<(), Cause> {
        let mut low = if const { I == 0 && K::LAYOUT.hides_order(0) } {
            Self::head(false)?
        } else {
            self.low.clone()
        };
        let (hasher, owed_zeros) = (self.hasher.clone(), self.owed_zeros);
        let ((hasher, owed_zeros), fitted) = append::<K, S, _>(
            &mut low,
            const { K::LAYOUT.offset(I) },
            #[cfg_attr(not(debug_assertions), inline(always))]
            move |out| {
                let mut hasher = hasher.clone();
                owe::<K, I>(out, owed_zeros);
                write_field::<K, I, F>(view, out, &mut hasher)?;
                Ok((hasher, out.owed_zeros))
            },
        )?;
        if !fitted
            || low.len() + const { K::LAYOUT.span(I + 1, K::LAYOUT.fields().len(), 0).0 }
                > K::MAX_LEN
        {
            return Err(Cause::TOO_LONG);
        }
        if At::<K, I>::SPEC.last && Head::<K>::MIN_LEN == 0 && low.is_empty() {
            return Err(Cause::EMPTY_KEY);
        }
        let mut high = low.clone();
        if At::<K, I>::SPEC.last {
            self.high_side = Side::AfterKey;
        } else if At::<K, I>::SPEC.format == Format::Phoenix {
            append::<K, S, ()>(&mut high, None, |out| {
                out.take(owed_zeros).map(|zeros| zeros.fill(0))
            })?;
        }
        if const {
            K::LAYOUT.salt_settles_at() == I
                && K::LAYOUT.is_salted()
                && !K::LAYOUT.has_stored_bucket()
        } {
            self.buckets =
                Buckets::One(salt::finish::<K>(hasher.clone(), None, &low.clone(), None)?);
        }
        (self.low, self.high, self.hasher, self.owed_zeros) = (low, high, hasher, owed_zeros);
        Ok(())
    }

    /// Narrows to the values from `low` to `high`. It fails if none can match.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn between<const I: usize>(
        &mut self,
        low: Locator<'_, impl Locate>,
        high: Locator<'_, impl Locate>,
    ) -> Result<(), Cause> {
        let is_ascending = low
            .value
            .zip(high.value)
            .is_none_or(|(low, high)| low < high);
        if At::<K, I>::SHAPE.descending {
            self.cut_at::<I>(high, low, is_ascending)
        } else {
            self.cut_at::<I>(low, high, is_ascending)
        }
    }

    /// Changes `low` last, so that a try in larger storage can start from it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn cut_at<const I: usize>(
        &mut self,
        first: Locator<'_, impl Locate>,
        last: Locator<'_, impl Locate>,
        is_ascending: bool,
    ) -> Result<(), Cause> {
        self.high = self.low.clone();
        let (holds_first, holds_last);
        (self.high_side, holds_last) = cut::<K, S, I>(&mut self.high, self.owed_zeros, last)?;
        (self.low_side, holds_first) = cut::<K, S, I>(&mut self.low, self.owed_zeros, first)?;
        self.is_open = is_ascending && (holds_first || holds_last);
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn matching<const I: usize, F: Field>(&mut self, pattern: Pattern<'_>) -> Result<(), Cause> {
        let end = |edge| {
            located(
                edge,
                #[cfg_attr(not(debug_assertions), inline(always))]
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
        let none = Err(Cause::INVALID);
        let (has_lower, has_upper) = match (half::<K, I, F>(seam, low), half::<K, I, F>(seam, high))
        {
            (Half::Bottom, Half::Top) => (Ok(()), none),
            (Half::Bottom, Half::Lower) => (self.between::<I>(at_seam, to), none),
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
            (Half::Upper, Half::Top) => (self.between::<I>(from, at_seam), none),
            (Half::Lower, Half::Lower) | (Half::Upper, Half::Upper) => {
                (self.between::<I>(from, to), none)
            }
            _ => (none, none),
        };
        [
            has_lower.is_ok().then_some(self),
            has_upper.is_ok().then_some(upper),
        ]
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
        (locator::<K, I, F>(end).write)(&mut out),
        out.written().first(),
    ) {
        (_, Some(first)) if (*first < seam) == At::<K, I>::SHAPE.descending => Half::Lower,
        (_, Some(_)) => Half::Upper,
        (Ok(Place::Below), None) => Half::Bottom,
        (_, None) => Half::Top,
    }
}
