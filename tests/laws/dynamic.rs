//! A run-time layout as a subject of the laws.

use std::sync::Arc;

use rowkey::dynamic::{self, DynamicKey, ScanError};
use rowkey::layout::Kind;
use rowkey::scan::AnyKey as Erased;
use rowkey::{EncodeError, Layout, Scan};

use crate::harness::heap::uncounted;
use crate::harness::query::Condition;
use crate::harness::salt::mix;
use crate::harness::schema::{Class, Field, Model, SECOND, Type};
use crate::harness::subject::{AnyKey, Subject};
use crate::harness::value::{Row, Value, rank};

/// A codec's value is the bytes that it writes. `None` if it writes none.
fn to_dynamic(
    field: &Field,
    ty: &Type,
    kind: &Kind,
    value: &Value,
) -> Option<dynamic::Value<'static>> {
    let parts = |tag, own: &[rowkey::layout::Field], values: &[Value]| {
        let parts = ty.parts(tag).iter().zip(own).zip(values);
        parts
            .map(|((part, own), value)| to_dynamic(part, &part.kind, &own.kind, value))
            .collect::<Option<_>>()
    };
    Some(match (ty, kind, value) {
        (_, _, Value::Null) => dynamic::Value::Null,
        (_, _, Value::SomeNull) => Some(None::<u8>).into(),
        (Type::Option(ty), Kind::Option(kind), _) => to_dynamic(field, ty, kind, value)?,
        (_, Kind::Custom(_), Value::Int(number)) => match field.attrs.word("with") {
            Some("Displayed") => number.to_string().into_bytes().into(),
            _ => (-500..=1500)
                .contains(number)
                .then(|| (*number as i16 + 500).to_be_bytes())?
                .into(),
        },
        (Type::Float { bytes: 4 }, _, Value::Int(place)) => {
            f32::from_bits(rank(*place, 4) as u32).into()
        }
        (Type::Float { .. }, _, Value::Int(place)) => f64::from_bits(rank(*place, 8) as u64).into(),
        (Type::Number(number), _, Value::Int(nanos)) if number.class == Class::Nanos => {
            dynamic::Value::Time(nanos.div_euclid(SECOND), nanos.rem_euclid(SECOND) as u32)
        }
        (_, _, Value::Int(number)) => (*number).into(),
        (_, _, Value::Huge(number)) => (*number).into(),
        (Type::String { utf8: true, .. }, ..) => value.text()?.to_owned().into(),
        (_, _, Value::Bytes(bytes)) => bytes.clone().into(),
        (_, Kind::Struct(own), Value::Parts(_, values)) => {
            dynamic::Value::Struct(parts(0, own, values)?)
        }
        (_, Kind::Enum(variants), Value::Parts(tag, values)) => {
            let variant = variants.iter().find(|variant| variant.tag == Some(*tag))?;
            dynamic::Value::Variant(variant.ident, parts(*tag, variant.fields, values)?)
        }
        _ => panic!("{value:?} is no {kind:?}"),
    })
}

/// Only a variant needs its `kind`.
fn to_model(kind: Option<&Kind>, value: &dynamic::Value<'_>) -> Value {
    let parts = |tag, own: &[rowkey::layout::Field], values: &[dynamic::Value<'_>]| {
        Value::Parts(
            tag,
            own.iter()
                .zip(values)
                .map(|(own, value)| to_model(Some(&own.kind), value))
                .collect(),
        )
    };
    match (kind, value) {
        (_, dynamic::Value::Null) => Value::Null,
        (_, dynamic::Value::Some(_)) => Value::SomeNull,
        (Some(Kind::Option(kind)), _) => to_model(Some(kind), value),
        (_, dynamic::Value::Integer(number)) => Value::Int(*number),
        (_, dynamic::Value::Huge(number)) => Value::Huge(*number),
        (_, dynamic::Value::F32(float)) => Value::Int(rank((float.to_bits() as i32).into(), 4)),
        (_, dynamic::Value::F64(float)) => Value::Int(rank((float.to_bits() as i64).into(), 8)),
        (_, dynamic::Value::Time(seconds, nanos)) => {
            Value::Int(seconds * SECOND + i128::from(*nanos))
        }
        (_, dynamic::Value::Text(text)) => Value::Bytes(text.as_bytes().into()),
        (_, dynamic::Value::Bytes(bytes)) => Value::Bytes(bytes.to_vec()),
        (Some(Kind::Struct(own)), dynamic::Value::Struct(values)) => parts(0, own, values),
        (Some(Kind::Enum(variants)), dynamic::Value::Variant(ident, values)) => {
            let variant = variants
                .iter()
                .find(|variant| variant.ident == *ident)
                .unwrap();
            parts(variant.tag.unwrap(), variant.fields, values)
        }
        _ => panic!("{value:?} is no {kind:?}"),
    }
}

pub struct Dynamic {
    pub model: Model,
    pub key: DynamicKey,
}

impl Dynamic {
    pub fn new(model: Model, layout: &'static Layout) -> Self {
        let hash = |inputs: &[dynamic::Value<'_>]| {
            mix(&Vec::from_iter(
                inputs.iter().map(|input| to_model(None, input)),
            ))
        };
        Self {
            model,
            key: DynamicKey::new(layout).with_hash(hash),
        }
    }

    fn value(&self, index: usize, value: &Value) -> Option<dynamic::Value<'static>> {
        let field = &self.model.fields[index];
        to_dynamic(
            field,
            &field.kind,
            &self.key.layout().definition().fields[index].kind,
            value,
        )
    }

    pub fn values(&self, row: &Row) -> Option<Vec<dynamic::Value<'static>>> {
        let bucket = self.model.stored_bucket.map(|_| Some(row.bucket.into()));
        let values = row.values.iter().enumerate();
        bucket
            .into_iter()
            .chain(values.map(|(index, value)| self.value(index, value)))
            .collect()
    }

    pub fn row(&self, values: &[dynamic::Value<'_>]) -> Row {
        let (bucket, values) = values.split_at(self.model.stored_bucket.iter().len());
        let fields = self.key.layout().definition().fields.iter().zip(values);
        Row {
            bucket: bucket
                .first()
                .map_or(0, |bucket| to_model(None, bucket).number().unwrap()),
            values: fields
                .map(|(field, value)| to_model(Some(&field.kind), value))
                .collect(),
        }
    }

    /// `None` if a codec refuses one of the values.
    pub fn scan(&self, query: &[Condition]) -> Option<Result<Scan<Erased>, ScanError>> {
        let conditions = query.iter().enumerate().map(|(index, condition)| {
            let value = |value| self.value(index, value);
            let end = |end: std::ops::Bound<_>| {
                Some(end.map(value)).filter(|end| {
                    !matches!(
                        end,
                        std::ops::Bound::Included(None) | std::ops::Bound::Excluded(None)
                    )
                })
            };
            Some(match condition {
                Condition::Equals(own) => dynamic::Condition::Equals(value(own)?),
                Condition::AnyOf(values) => {
                    dynamic::Condition::AnyOf(values.iter().filter_map(value).collect())
                }
                Condition::In(low, high) => dynamic::Condition::In(
                    end(low.as_ref())?.map(Option::unwrap),
                    end(high.as_ref())?.map(Option::unwrap),
                ),
                Condition::StartsWith(start) => dynamic::Condition::StartsWith(start),
                Condition::EndsWith(end) => dynamic::Condition::EndsWith(end),
                Condition::Under(domain) => dynamic::Condition::Under(domain),
            })
        });
        let conditions: Vec<_> = uncounted(|| conditions.collect::<Option<_>>())?;
        Some(self.key.scan(&conditions))
    }

    pub fn subject(self) -> Subject {
        let this = Arc::new(self);
        let [builder, decoder, planner] = [(); 3].map(|()| this.clone());
        Subject {
            name: "dynamic",
            source: "",
            model: this.model.clone(),
            layout: this.key.layout(),
            build: Box::new(move |row| {
                Some(Box::new(Values(builder.clone(), builder.values(row)?)))
            }),
            to_array: None,
            decode: Box::new(move |bytes| {
                uncounted(|| Ok(decoder.row(&decoder.key.decode(bytes)?)))
            }),
            readers: Vec::new(),
            scan: Box::new(move |query, buckets| {
                let scan = planner.scan(query).unwrap().unwrap();
                uncounted(|| {
                    Box::new(buckets.map_or(scan.clone(), |buckets| {
                        scan.buckets(buckets.iter().copied())
                    }))
                })
            }),
        }
    }
}

struct Values(Arc<Dynamic>, Vec<dynamic::Value<'static>>);

impl AnyKey for Values {
    fn encode(&self) -> Result<Vec<u8>, EncodeError> {
        self.0
            .key
            .encode(&self.1)
            .map(|key| uncounted(|| key.to_vec()))
    }
    fn encode_into(&self, buf: &mut [u8]) -> Result<usize, EncodeError> {
        self.0.key.encode_into(&self.1, buf)
    }
    fn append_to(&self, out: &mut Vec<u8>) -> Result<(), EncodeError> {
        self.0.key.append_to(&self.1, out)
    }
}
