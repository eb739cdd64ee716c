//! Which attributes suit which types. The derive sees only spelling, so it asks here, in constants.
//!
//! Rules that spelling alone decides, such as `raw` with `width`, are in the derive.

use super::{
    Format, Holder, Integer, Kind, Meaning, Part, Period, Radix, Reverse, Shape, Spec, TimeKind,
    Unit,
};
use crate::codec::number::NumberPlan;

/// What a compile error points at: the field's type, or one of its attributes.
#[derive(Clone, Copy)]
pub enum Attr {
    Type,
    Desc,
    Reverse,
    Width,
    Pad,
    Rendering,
    Unpadded,
    Raw,
    Unit,
    Floor,
    Date,
    UtcOffset,
}

const ATTRS: [Attr; 12] = {
    use Attr::*;
    [
        Type, Desc, Reverse, Width, Pad, Rendering, Unpadded, Raw, Unit, Floor, Date, UtcOffset,
    ]
};

pub(crate) type Problem = Option<&'static str>;

/// Fails the compilation at the caller's tokens.
#[track_caller]
pub const fn refuse(problem: Problem) {
    if let Some(message) = problem {
        panic!("{}", message);
    }
}

/// The message of the first condition that holds.
macro_rules! first {
    ($($condition:expr => $message:expr,)*) => {
        $(if $condition { Some($message) } else)* { None }
    };
}

impl Kind {
    /// Why a field of this kind cannot have `attr` as `spec` gives it.
    pub const fn problem(&self, spec: &Spec, attr: Attr) -> Problem {
        let content = self.content();
        match attr {
            Attr::Type => type_problem(self, spec),
            Attr::Desc if spec.desc => desc(content, spec),
            Attr::Reverse => reverse(content, spec),
            Attr::Width => match spec.width {
                Some(digits) => width(content, spec, digits),
                None => None,
            },
            Attr::Pad if spec.pad.is_some() => first! {
                !is_string(content) => "`pad` is for strings and bytes; remove it, since `width` alone pads a number with zeros",
            },
            Attr::Rendering if !matches!(spec.radix, Radix::Bytes) => rendering(self, spec),
            Attr::Unpadded if spec.unpadded => unpadded(content, spec),
            Attr::Raw if spec.raw => first! {
                !is_string(content) => "`raw` is for strings and bytes; remove it",
                matches!(spec.format, Format::Phoenix) => "Phoenix already stores a last string bare; remove `raw`",
                matches!((spec.format, content), (Format::OrderedBytes, Kind::String { utf8: true, .. })) =>
                    "`ordered_bytes` has `raw` only for bytes; remove it, or use `Vec<u8>`",
            },
            Attr::Unit if spec.unit.is_some() => first! {
                matches!(content, Kind::Time(TimeKind::Date { .. })) => "a plain date counts days; remove `unit`",
                !is_number(content) && !matches!(content, Kind::Time(_)) => "`unit` is for integers, instants and durations; remove it",
            },
            Attr::Floor if spec.floor.is_some() => first! {
                matches!(content, Kind::Time(TimeKind::Date { .. })) => "a plain date is already a whole day; remove `floor`",
                is_number(content) && spec.unit.is_none() => "`floor` must know what this integer counts; add `unit = seconds` (or `millis`, `micros`, `nanos`)",
                !is_number(content) && !matches!(content, Kind::Time(_)) => "`floor` is for times; remove it",
            },
            Attr::Date => match spec.date {
                Some(format) => date(content, spec, format.precision),
                None => None,
            },
            Attr::UtcOffset if spec.utc_offset.is_some() => first! {
                !matches!(content, Kind::Time(TimeKind::Instant { .. })) && !is_number(content) =>
                    "`utc_offset` is for instants, and integers with a `unit`; remove it",
            },
            _ => None,
        }
    }

    /// Whether the type or any attribute has a problem.
    pub(crate) const fn is_mistaken(&self, spec: &Spec) -> bool {
        let mut attr = 0;
        while attr < ATTRS.len() && self.problem(spec, ATTRS[attr]).is_none() {
            attr += 1;
        }
        attr < ATTRS.len()
    }
}

impl Part {
    /// Why no key could hold this part with `attr`, whatever its format.
    pub const fn problem(&self, attr: Attr) -> Problem {
        let binary = Spec {
            last: true,
            ..self.spec
        };
        let text = Spec {
            format: if binary.own_format {
                binary.format
            } else {
                Format::Text
            },
            ..binary
        };
        match self.kind.problem(&text, attr) {
            Some(_) => self.kind.problem(&binary, attr),
            None => None,
        }
    }
}

const fn is_number(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Integer(Integer {
            meaning: Meaning::Number,
            ..
        })
    )
}

const fn is_bool(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::Integer(Integer {
            meaning: Meaning::Bool,
            ..
        })
    )
}

/// A user's codec of variable width is framed as a string is.
const fn is_string(kind: &Kind) -> bool {
    match kind {
        Kind::Custom(form) => form.is_framed(),
        _ => matches!(kind, Kind::String { .. }),
    }
}

const fn is_borrowed(kind: &Kind) -> bool {
    matches!(
        kind,
        Kind::String {
            holder: Holder::Borrowed,
            ..
        }
    )
}

const fn is_typed_jvm(spec: &Spec) -> bool {
    matches!(spec.format, Format::OrderedBytes | Format::Phoenix)
}

const fn type_problem(kind: &Kind, spec: &Spec) -> Problem {
    let in_format = match spec.format {
        Format::Binary => None,
        Format::Text => in_text(kind, spec),
        Format::JavaBytes => in_java_bytes(kind, spec),
        Format::OrderedBytes => in_ordered_bytes(kind, spec),
        Format::Phoenix => in_phoenix(kind, spec),
    };
    if in_format.is_some() {
        return in_format;
    }
    match kind {
        Kind::Option(inner) => type_problem(inner, spec),
        Kind::Array { len: 0, .. } => Some("an empty array stores nothing; remove the field"),
        Kind::Struct(_) | Kind::Enum(_) => in_parts(kind, spec),
        _ => None,
    }
}

const fn in_parts(kind: &Kind, spec: &Spec) -> Problem {
    let mut variant = 0;
    while variant < kind.variant_count() {
        if !spec.is_text()
            && matches!(kind, Kind::Enum(variants) if variants[variant].tag.is_none())
        {
            return Some(
                "this enum has only names, which are for `text` keys; give each variant a discriminant or `#[rowkey(tag = 1)]`",
            );
        }
        let (parts, mut index) = (kind.parts(variant), 0);
        while index < parts.len() {
            let (part, part_spec, mut attr) = (&parts[index].kind, spec.for_part(parts, index), 0);
            while attr < ATTRS.len() {
                if let Some(problem) = part.problem(&part_spec, ATTRS[attr]) {
                    // The type's own derive has reported what would be wrong in any key.
                    let is_reported = attr > 0 && parts[index].problem(ATTRS[attr]).is_some();
                    return if is_reported { None } else { Some(problem) };
                }
                attr += 1;
            }
            if Shape::of(part, &part_spec).open && !part_spec.last {
                return Some("nothing ends a string inside this type; give that string a `width`");
            }
            index += 1;
        }
        variant += 1;
    }
    None
}

const fn in_text(kind: &Kind, spec: &Spec) -> Problem {
    // `decimal` and `hex` carry the blame for the types that they do not suit.
    if !matches!(spec.radix, Radix::Bytes) && rendering(kind, spec).is_some() {
        return None;
    }
    let endless =
        !spec.last && spec.after.is_empty() && Shape::of(kind, spec).fixed_len().is_none();
    match kind {
        Kind::Integer(Integer {
            meaning: Meaning::Number | Meaning::Bool,
            ..
        })
        | Kind::Array { .. }
        | Kind::Struct(_) => None,
        Kind::Time(TimeKind::Instant { .. }) => first! {
            spec.unit.is_none() && spec.date.is_none() => "an instant in text needs `unit = seconds` (or a finer one) or `date = \"%Y%m%d\"`",
        },
        Kind::Time(TimeKind::Date { .. }) => first! {
            spec.date.is_none() => "a date in text needs `date = \"%Y%m%d\"`",
        },
        Kind::String { utf8: false, .. } if !spec.raw => Some(
            "bytes have no text form; add `#[rowkey(binary)]`, or use `[u8; N]`, which is stored as hex",
        ),
        Kind::Enum(_) if !names_fit(kind, None) => Some(
            "in text, each variant must be a unit variant with `#[rowkey(name = \"..\")]`; add the names, or `#[rowkey(binary)]` on this field",
        ),
        Kind::Enum(_) if !names_fit(kind, spec.after.first()) => Some(
            "a variant's name holds the first byte of the literal after this field; change the name or the separator",
        ),
        Kind::String { .. } | Kind::Custom(_) | Kind::Enum(_) => first! {
            endless => "nothing ends this field, which varies in width; give it a `width`, a `separator` after it, or the last place",
        },
        _ => Some(
            "this type has no text form; add `#[rowkey(binary)]` to the field, or store a plain integer",
        ),
    }
}

/// Whether every variant has a name, and none holds `delimiter`.
const fn names_fit(kind: &Kind, delimiter: Option<&u8>) -> bool {
    let mut variants = kind.variants();
    while let [variant, rest @ ..] = variants {
        let Some(name) = variant.name else {
            return false;
        };
        let mut bytes = name.as_bytes();
        while let ([byte, rest @ ..], Some(delimiter)) = (bytes, delimiter) {
            if *byte == *delimiter {
                return false;
            }
            bytes = rest;
        }
        variants = rest;
    }
    true
}

const fn lacks_unit(kind: &Kind, spec: &Spec) -> bool {
    matches!(kind, Kind::Time(_)) && spec.unit.is_none() && spec.date.is_none()
}

const fn in_java_bytes(kind: &Kind, spec: &Spec) -> Problem {
    first! {
        matches!(kind, Kind::Option(_)) => "`Bytes.toBytes` has no null; remove the `Option`, or add `#[rowkey(binary)]`",
        matches!(kind, Kind::Integer(Integer { meaning: Meaning::Char, .. })) => "`Bytes.toBytes` has no `char`; use `i32` or a string",
        matches!(kind, Kind::Time(TimeKind::Date { .. })) && spec.date.is_none() => "a date in `java_bytes` needs `date = \"%Y%m%d\"`",
        lacks_unit(kind, spec) => "a time in `java_bytes` needs `unit = millis` (or another unit) or `date = \"%Y%m%d\"`",
    }
}

const fn in_ordered_bytes(kind: &Kind, spec: &Spec) -> Problem {
    match kind {
        Kind::Option(Kind::Option(_) | Kind::Struct(_)) => Some(
            "in `ordered_bytes` a null stands for one plain value; put the `Option` on each part",
        ),
        Kind::Integer(Integer {
            meaning: Meaning::Number,
            signed: true,
            bytes: ..=8,
        })
        | Kind::Float { .. }
        | Kind::Option(_)
        | Kind::Struct(_) => None,
        Kind::Time(TimeKind::Instant { .. }) => first! {
            lacks_unit(kind, spec) => "an instant in `ordered_bytes` needs `unit = millis` (or another unit)",
        },
        Kind::String { utf8, .. } => first! {
            !*utf8 && !spec.raw && is_borrowed(kind) => "`ordered_bytes` repacks bytes, so `&[u8]` cannot borrow them; use `Cow<[u8]>` or `Vec<u8>`, or add `raw`",
        },
        _ => Some(
            "`ordered_bytes` has no such type; use `i8` to `i64`, a float, a string or bytes, or add `#[rowkey(binary)]`",
        ),
    }
}

const fn in_phoenix(kind: &Kind, spec: &Spec) -> Problem {
    match kind {
        Kind::Option(Kind::String { utf8: true, .. }) if spec.width.is_none() => None,
        Kind::Option(_) => Some("in a Phoenix key only a VARCHAR can be null; remove the `Option`"),
        Kind::Integer(Integer {
            meaning: Meaning::Number | Meaning::Bool,
            bytes: ..=8,
            ..
        })
        | Kind::Float { .. }
        | Kind::Array { .. }
        | Kind::String { utf8: true, .. }
        | Kind::Time(TimeKind::Instant { .. }) => None,
        Kind::Time(TimeKind::Date { .. }) if spec.date.is_some() => None,
        _ => Some(
            "Phoenix has no such type; use an integer of up to 64 bits, a float, `bool`, a string, `[u8; N]` or an instant",
        ),
    }
}

const fn desc(kind: &Kind, spec: &Spec) -> Problem {
    let bare = is_string(kind) || matches!(kind, Kind::Custom(_) | Kind::Enum(_));
    first! {
        spec.is_text() && bare => "`desc` would make this text unreadable; remove it and scan `.backwards()`, or add `binary` to the field",
        is_borrowed(kind) => "a borrowed field cannot undo `desc`; use `Cow` or `ArrayString`",
        is_string(kind) && matches!(spec.format, Format::JavaBytes) && spec.width.is_none() =>
            "`desc` on a `java_bytes` string needs a `width`; add one, or remove `desc`",
        is_bool(kind) && matches!(spec.format, Format::Phoenix) => "Phoenix has no one encoding for a descending BOOLEAN; remove `desc`",
    }
}

const fn reverse(kind: &Kind, spec: &Spec) -> Problem {
    // Seconds and nanoseconds side by side are no single count.
    let is_count = match kind {
        Kind::Integer(_) => !is_bool(kind),
        Kind::Time(time) => spec.unit.is_some() || matches!(time, TimeKind::Date { .. }),
        _ => false,
    };
    match spec.reverse {
        Reverse::No => None,
        Reverse::Value | Reverse::Domain if is_borrowed(kind) => {
            Some("a borrowed field cannot undo a reversal; use `Cow` or `ArrayString`")
        }
        Reverse::Value => first! {
            matches!(kind, Kind::Time(_)) && !is_count => "`reverse` must know what to count; add `unit = millis` (or another unit)",
            !is_count && !matches!(kind, Kind::String { .. } | Kind::Array { uuid: false, .. }) =>
                "`reverse` is for integers, strings, bytes and times; remove it, or write `desc` to put the largest first",
            is_count && is_typed_jvm(spec) => "this format has no reversed numbers; remove `reverse`, or store the digits as a string",
        },
        Reverse::Bits => first! {
            !is_count || !matches!(kind, Kind::Integer(Integer { signed: false, .. })) => "`reverse_bits` is for unsigned integers; change the type, or use `reverse`",
            spec.is_text() || is_typed_jvm(spec) => "`reverse_bits` needs plain binary; use `reverse`, or add `binary` to the field",
        },
        Reverse::Domain => first! {
            !matches!(kind, Kind::String { utf8: true, .. }) => "`reverse_domain` is for strings; remove it",
        },
        Reverse::Timestamp { base } => first! {
            matches!(kind, Kind::Time(_)) && !is_count => "`reverse_timestamp` must know what to count; add `unit = millis` (or another unit), or use `desc`",
            !is_count || !(is_number(kind) || matches!(kind, Kind::Time(_))) => "`reverse_timestamp` is for integers and times; use `desc`",
            !NumberPlan::new(kind, spec).holds(base) => "`width` is too small for the number that `reverse_timestamp` subtracts from, which is `i64::MAX` unless set; raise the width, or write `reverse_timestamp(base = N)` with a smaller N",
        },
    }
}

const fn width(kind: &Kind, spec: &Spec, width: usize) -> Problem {
    if is_string(kind) {
        return first! {
            matches!(spec.format, Format::OrderedBytes) => "`ordered_bytes` has no fixed-width strings; remove `width`",
            matches!(spec.format, Format::Phoenix) && !matches!(spec.pad, Some(b' ')) => "Phoenix pads a CHAR with spaces; add `pad = b' '`",
            spec.pad.is_none() && matches!(kind, Kind::String { holder: Holder::Inline { capacity }, .. } if *capacity < width) =>
                "this `ArrayString` is too small to ever fill the width; enlarge it, or add `pad = b' '`",
        };
    }
    let subtracted = matches!(spec.reverse, Reverse::Timestamp { .. });
    first! {
        !matches!(kind, Kind::Integer(_) | Kind::Time(_)) || is_bool(kind) => "`width` is for numbers, strings and bytes; remove it",
        is_typed_jvm(spec) => "in this format a number's type gives its width; remove `width`",
        !spec.is_text() && !subtracted && !matches!(kind, Kind::Integer(Integer { signed: false, .. })) =>
            "in binary, only an unsigned integer takes a `width`; remove it, or change the type",
        !spec.is_text() && width > 16 => "a binary number is at most 16 bytes wide; lower the `width`",
        matches!(spec.radix, Radix::Hex) && width > 32 => "a hex number is at most 32 digits wide; lower the `width`",
        width > 39 => "a decimal number is at most 39 digits wide; lower the `width`",
    }
}

const fn rendering(kind: &Kind, spec: &Spec) -> Problem {
    let is_count =
        is_number(kind) || is_bool(kind) || matches!(kind, Kind::Time(TimeKind::Instant { .. }));
    match spec.radix {
        Radix::Hex => first! {
            !is_count && !matches!(kind, Kind::Array { .. }) => "`hex` is for plain integers, `[u8; N]` and `Uuid`; remove it",
        },
        _ => first! {
            !is_count => "`decimal` is for plain integers and instants; remove it",
        },
    }
}

const fn unpadded(kind: &Kind, spec: &Spec) -> Problem {
    first! {
        !is_number(kind) && !matches!(kind, Kind::Time(_)) => "`unpadded` is for numbers; remove it",
        !spec.is_text() => "`unpadded` is for text numbers; add `decimal` or `hex` to the field, or remove it",
        match spec.after.first() {
            None => !spec.last,
            Some(byte) => byte.is_ascii_digit() || matches!((spec.radix, byte), (Radix::Hex, b'a'..=b'f')),
        } => "an `unpadded` number must be last, or before a literal that does not start with a digit; move it, or remove `unpadded`",
    }
}

const fn date(kind: &Kind, spec: &Spec, precision: Period) -> Problem {
    first! {
        !is_number(kind) && !matches!(kind, Kind::Time(TimeKind::Instant { .. } | TimeKind::Date { .. })) =>
            "`date` is for instants, dates and integers with a `unit`; remove it",
        is_number(kind) && spec.unit.is_none() => "`date` must know what this integer counts; add `unit = seconds` (or `millis`, `micros`, `nanos`)",
        matches!(kind, Kind::Time(TimeKind::Date { .. })) && (precision as u8) < Period::Day as u8 => "a plain date has no time of day; end the pattern at `%d`",
        matches!((precision, spec.unit), (Period::Millisecond, Some(Unit::Seconds))) => "whole seconds have no `%3f`; remove it, or write `unit = millis`",
        matches!(spec.format, Format::OrderedBytes) => "`ordered_bytes` has no dates; use `unit = millis`, or add `binary` to the field",
    }
}
