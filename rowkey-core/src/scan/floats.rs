//! Scans mean what Rust's `==` and `<` say of floats, which their bytes do not: the two zeros are equal, and a NaN
//! is in no range. Inside an `Option` or a struct, that holds for each part as `#[derive(PartialOrd)]` compares it.

use alloc::vec;
use alloc::vec::Vec;

use super::choice::{Choice, Cut, Pin, recorded};
use super::cut::{Side, compare, least_after};
use super::end::{End, Locate, located};
use crate::codecs::bound::Edge;
use crate::codecs::float::FloatPlan;
use crate::codecs::logical::Logical;
use crate::codecs::tree::Plan;
use crate::io::Reader;
use crate::plan::FieldLayout;

/// The end of a range over a bare float, unless it is a NaN. An open end stops at an infinity.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn bare_end<W: Locate>(
    plan: FloatPlan,
    end: End<'_, W>,
) -> Option<End<'static, impl Locate + use<W>>> {
    let below = matches!(end.edge, Edge::From | Edge::Before);
    let sign = if below { plan.sign } else { 0 };
    let bits = match end.value {
        Some(Logical::Float(bits)) if plan.is_nan(bits) => return None,
        Some(Logical::Float(bits)) if plan.is_zero(bits) => sign,
        Some(Logical::Float(bits)) => bits,
        _ => plan.infinity | sign,
    };
    Some(located(
        end.edge,
        #[cfg_attr(not(debug_assertions), inline(always))]
        move |out| plan.locate(bits, out),
    ))
}

/// A float among a field's bytes.
struct Float {
    start: usize,
    plan: FloatPlan,
    bits: u64,
}

impl Float {
    /// Those in `bytes`, which may be cut short.
    fn all(field: &FieldLayout, bytes: &[u8]) -> Vec<Self> {
        let mut floats = Vec::new();
        let _ = Plan::new(field.kind, &field.site).decode(
            &mut Reader::new(bytes),
            false,
            &mut |plan, bits, left| {
                floats.push(Self {
                    start: bytes.len() - left - plan.bytes,
                    plan: *plan,
                    bits,
                });
            },
        );
        floats
    }

    fn stored(&self, bits: u64) -> Vec<u8> {
        self.plan.stored(bits)[8 - self.plan.bytes..].into()
    }

    /// The bytes of `magnitude` with each sign, in stored order.
    fn both_signs(&self, magnitude: u64) -> Vec<Vec<u8>> {
        let mut both = vec![
            self.stored(magnitude),
            self.stored(magnitude | self.plan.sign),
        ];
        both.sort();
        both
    }
}

/// `pin`, and each value that differs from it only in the signs of its zeros.
pub(super) fn with_twins(field: &FieldLayout, pin: Pin) -> impl Iterator<Item = Choice> + use<> {
    let floats = if field.form.floats > 0 {
        Float::all(field, &pin.bytes)
    } else {
        Vec::new()
    };
    let mut pins = vec![pin];
    for zero in floats.iter().filter(|float| float.plan.is_zero(float.bits)) {
        let (twins, other) = (pins.len(), zero.stored(zero.bits ^ zero.plan.sign));
        pins.extend_from_within(..);
        for twin in &mut pins[twins..] {
            twin.is_twin = true;
            for bytes in twin.salt_input.iter_mut().chain([&mut twin.bytes]) {
                bytes[zero.start..][..other.len()].copy_from_slice(&other);
            }
        }
    }
    pins.into_iter().map(Choice::Pin)
}

/// The values from `low` to `high` in a field that holds floats: those inside the one end and inside the other.
#[cold]
pub(super) fn nested_range<W: Locate>(
    field: &FieldLayout,
    low: End<'_, W>,
    high: End<'_, W>,
) -> Vec<Choice> {
    let (first, last) = if field.form.descending {
        (high, low)
    } else {
        (low, high)
    };
    let inside =
        |end, outer| recorded(field, end).map_or(Vec::new(), |cut| inside(field, &cut, outer));
    let (mut after, mut before) = (inside(first, Side::Beyond), inside(last, Side::Before));
    let order = |a: &Cut, b: &Cut| compare((&a.0, a.1), (&b.0, b.1));
    for list in [&mut after, &mut before] {
        list.retain(|(start, end)| order(start, end).is_lt());
        list.sort_by(|a, b| order(&b.0, &a.0));
    }
    let mut both: Vec<Choice> = Vec::new();
    while let (Some(a), Some(b)) = (after.last(), before.last()) {
        let start = core::cmp::max_by(a.0.clone(), b.0.clone(), order);
        let end = core::cmp::min_by(a.1.clone(), b.1.clone(), order);
        if end == a.1 { &mut after } else { &mut before }.pop();
        match both.last_mut() {
            _ if order(&start, &end).is_ge() => {}
            Some(Choice::Between(_, touching, _)) if *touching == start => *touching = end,
            _ => both.push(Choice::Between(start, end, None)),
        }
    }
    both
}

/// The values between `cut` and the field's start, if `outer` is `Before`, or its end, if it is `Beyond`.
///
/// Among the values that equal the cut's up to a float, the parts before that float decide first, then the float
/// as far as an infinity, and those that equal it too are left to the next float.
fn inside(field: &FieldLayout, (bytes, side): &Cut, outer: Side) -> Vec<(Cut, Cut)> {
    let (mut found, mut equal, mut done) = (Vec::new(), vec![Vec::new()], 0);
    let mut add = |near: Cut, far: &[u8]| {
        let (near, far) = (normal(near), normal((far.into(), outer)));
        found.push(if outer == Side::Beyond {
            (near, far)
        } else {
            (far, near)
        });
    };
    let outermost = |sorted: &[Vec<u8>]| {
        sorted[if outer == Side::Beyond {
            sorted.len() - 1
        } else {
            0
        }]
        .clone()
    };
    for float in Float::all(field, bytes) {
        let spellings = if float.plan.is_zero(float.bits) {
            float.both_signs(0)
        } else {
            vec![float.stored(float.bits)]
        };
        for start in core::mem::take(&mut equal) {
            let stem = [&start, &bytes[done..float.start]].concat();
            let with = |float: Vec<u8>| [stem.clone(), float].concat();
            add((stem.clone(), outer), &start);
            if !float.plan.is_nan(float.bits) {
                add(
                    (with(outermost(&spellings)), outer),
                    &with(outermost(&float.both_signs(float.plan.infinity))),
                );
                equal.extend(spellings.iter().cloned().map(with));
            }
        }
        done = float.start + float.plan.bytes;
    }
    for start in equal {
        add(([&start, &bytes[done..]].concat(), *side), &start);
    }
    found
}

/// One spelling for each cut, so that intervals which touch can be joined.
fn normal((mut bytes, side): Cut) -> Cut {
    let len = bytes.len();
    bytes.push(0);
    match least_after(&mut bytes, len, side, None, usize::MAX) {
        Some(len) => (bytes[..len].into(), Side::Before),
        None => (Vec::new(), Side::Beyond),
    }
}
