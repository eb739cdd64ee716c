//! Byte arrays and UUIDs: as they are, or as hex in text.

use alloc::string::String;
use core::fmt::{self, Write};

use super::field::field_by_codec;
use super::number::digits::{self, Style};
use super::{Builtin, Codec, Form, Reader, Writer};
use crate::error::Cause;
use crate::schema::{Attrs, Kind, Queries, Radix, Reverse, Shape, Spec};

const HEX: Style = Style::plain(Radix::Hex);

pub(crate) const fn shape(len: usize, uuid: bool, spec: &Spec) -> Shape {
    let hyphens = if uuid && has_hyphens(spec) { 4 } else { 0 };
    Shape {
        queries: Queries::ranges_if(matches!(spec.reverse, Reverse::No)),
        utf8: spec.is_text(),
        ..Shape::fixed(
            if spec.is_text() {
                2 * len + hyphens
            } else {
                len
            },
            spec.desc,
        )
    }
}

const fn has_hyphens(spec: &Spec) -> bool {
    spec.is_text() && !matches!(spec.radix, Radix::Hex)
}

/// Applies `reverse` and `desc`, and undoes them too.
#[cfg_attr(not(debug_assertions), inline(always))]
fn turn<A: Attrs, const N: usize>(mut bytes: [u8; N]) -> [u8; N] {
    if A::SPEC.reverse == Reverse::Value {
        bytes.reverse();
    }
    if A::SPEC.desc {
        bytes.map(|byte| !byte)
    } else {
        bytes
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn write_hex(bytes: &[u8], out: &mut Writer<'_>) -> Result<(), Cause> {
    for (bytes, out) in bytes
        .chunks(4)
        .zip(out.take(2 * bytes.len())?.chunks_mut(8))
    {
        digits::write(
            bytes
                .iter()
                .fold(0, |value, byte| value << 8 | u32::from(*byte))
                .into(),
            HEX,
            out,
        );
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_hex(input: &mut Reader<'_>, bytes: &mut [u8]) -> Result<(), Cause> {
    for (text, bytes) in input
        .take(2 * bytes.len())?
        .chunks(8)
        .zip(bytes.chunks_mut(4))
    {
        bytes.copy_from_slice(&(digits::read(text, HEX)? as u32).to_be_bytes()[4 - bytes.len()..]);
    }
    Ok(())
}

impl<A: Attrs, const N: usize> Codec<[u8; N]> for Builtin<A> {
    const FORM: Form = Form::builtin(
        &Kind::Array {
            len: N,
            uuid: false,
        },
        &A::SPEC,
    );

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn encode(value: &[u8; N], out: &mut Writer<'_>) -> Result<(), Cause> {
        let bytes = turn::<A, N>(*value);
        if A::SPEC.is_text() {
            write_hex(&bytes, out)
        } else {
            out.write(&bytes)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn decode(input: &mut Reader<'_>) -> Result<[u8; N], Cause> {
        let mut bytes = [0; N];
        match A::SPEC.is_text() {
            true => read_hex(input, &mut bytes)?,
            false => bytes = input.array()?,
        }
        Ok(turn::<A, N>(bytes))
    }
}

field_by_codec!([const N: usize] [u8; N], Kind::Array { len: N, uuid: false }, {
    fn show(view: Self, out: &mut String) -> fmt::Result {
        view.iter().try_for_each(|byte| write!(out, "{byte:02x}"))
    }
});

#[cfg(feature = "uuid")]
const _: () = {
    use uuid::Uuid;

    const KIND: Kind = Kind::Array {
        len: 16,
        uuid: true,
    };
    const GROUPS: [core::ops::Range<usize>; 5] = [0..4, 4..6, 6..8, 8..10, 10..16];

    impl<A: Attrs> Codec<Uuid> for Builtin<A> {
        const FORM: Form = Form::builtin(&KIND, &A::SPEC);

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn encode(value: &Uuid, out: &mut Writer<'_>) -> Result<(), Cause> {
            if !has_hyphens(&A::SPEC) {
                return Self::encode(value.as_bytes(), out);
            }
            let bytes = turn::<A, 16>(value.into_bytes());
            for group in GROUPS {
                out.write(if group.start == 0 { b"" } else { b"-" })?;
                write_hex(&bytes[group], out)?;
            }
            Ok(())
        }

        #[cfg_attr(not(debug_assertions), inline(always))]
        fn decode(input: &mut Reader<'_>) -> Result<Uuid, Cause> {
            if !has_hyphens(&A::SPEC) {
                return Self::decode(input).map(Uuid::from_bytes);
            }
            let mut bytes = [0; 16];
            for group in GROUPS {
                input.literal(if group.start == 0 { b"" } else { b"-" })?;
                read_hex(input, &mut bytes[group])?;
            }
            Ok(Uuid::from_bytes(turn::<A, 16>(bytes)))
        }
    }

    field_by_codec!([] Uuid, KIND, {
        fn show(view: Self, out: &mut String) -> fmt::Result {
            write!(out, "{view}")
        }
    });
};
