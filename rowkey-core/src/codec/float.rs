//! Floats, in the order of `total_cmp`.

use core::fmt::{self, Write};

use super::field::field_by_codec;
use super::{Builtin, Codec, Edge, Form, Place, Reader, Writer};
use crate::error::Cause;
use crate::schema::{Attrs, Format, Kind, Queries, Shape, Spec};

pub(crate) const fn shape(bytes: usize, spec: &Spec) -> Shape {
    Shape {
        queries: Queries::ranges_if(!matches!(spec.format, Format::JavaBytes)),
        total: !keeps_one_nan(spec),
        ..Shape::fixed(
            bytes + matches!(spec.format, Format::OrderedBytes) as usize,
            spec.desc,
        )
    }
}

const fn keeps_one_nan(spec: &Spec) -> bool {
    matches!(spec.format, Format::OrderedBytes | Format::Phoenix)
}

macro_rules! float {
    ($float:ty, $bits:ty, header: $header:literal, java_nan: $nan:literal) => {
        const _: () = {
            const SIGN: $bits = 1 << (<$bits>::BITS - 1);
            const KIND: Kind = Kind::Float {
                bytes: size_of::<$float>(),
            };

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn storable<A: Attrs>(value: $float) -> Result<$float, Cause> {
                let foreign = keeps_one_nan(&A::SPEC) && value.is_nan() && value.to_bits() != $nan;
                if foreign {
                    Err(Cause::FOREIGN_NAN)
                } else {
                    Ok(value)
                }
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn write<A: Attrs>(value: $float, out: &mut Writer<'_>) -> Result<(), Cause> {
                let bits = value.to_bits();
                let ordered = bits ^ if bits & SIGN == 0 { SIGN } else { !0 };
                let stored = match A::SPEC.format {
                    Format::JavaBytes => bits,
                    // Only a NaN that is never stored could overflow.
                    Format::Phoenix => ordered.saturating_add(1),
                    _ => ordered,
                };
                if A::SPEC.format == Format::OrderedBytes {
                    out.write(&[$header ^ A::SPEC.flip()])?;
                }
                out.write(&if A::SPEC.desc { !stored } else { stored }.to_be_bytes())
            }

            impl<A: Attrs> Codec<$float> for Builtin<A> {
                const FORM: Form = Form::builtin(&KIND, &A::SPEC);

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn encode(value: &$float, out: &mut Writer<'_>) -> Result<(), Cause> {
                    write::<A>(storable::<A>(*value)?, out)
                }

                #[cfg_attr(not(debug_assertions), inline(always))]
                fn decode(input: &mut Reader<'_>) -> Result<$float, Cause> {
                    if A::SPEC.format == Format::OrderedBytes {
                        input.literal(&[$header ^ A::SPEC.flip()])?;
                    }
                    let stored = <$bits>::from_be_bytes(input.array()?);
                    let stored = if A::SPEC.desc { !stored } else { stored };
                    let ordered = stored.wrapping_sub((A::SPEC.format == Format::Phoenix).into());
                    storable::<A>(<$float>::from_bits(match A::SPEC.format {
                        Format::JavaBytes => stored,
                        _ => ordered ^ if ordered & SIGN == 0 { !0 } else { SIGN },
                    }))
                }

                /// A NaN that cannot be stored still has its place in the order.
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn locate(value: &$float, _: Edge, out: &mut Writer<'_>) -> Result<Place, Cause> {
                    write::<A>(*value, out).map(|()| Place::At)
                }
            }

            field_by_codec!([] $float, KIND, {
                fn show(view: Self, out: &mut alloc::string::String) -> fmt::Result {
                    write!(out, "{view:?}")
                }
            });
        };
    };
}

float!(f32, u32, header: 0x30, java_nan: 0x7FC0_0000);
float!(f64, u64, header: 0x31, java_nan: 0x7FF8_0000_0000_0000);
