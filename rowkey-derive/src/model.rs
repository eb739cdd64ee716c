//! The user's type, with its attributes read and its fields in key order.

use quote::ToTokens;
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Expr, Fields, GenericParam, Ident, Lifetime, Lit, Member};

use crate::attr::{self, FieldAttrs, Given, Input, SaltAttrs, StructAttrs, VariantAttrs, value};
use crate::errors::Errors;

/// The types that are spelt one way and always suit the binary format. They are spared the constants that
/// ask core about a type, which are much of what a key costs to compile.
#[derive(Clone, Copy, PartialEq)]
pub enum Common {
    Scalar,
    String,
}

impl Common {
    fn of(ty: &syn::Type) -> Option<Self> {
        const SCALARS: &str = "u8 u16 u32 u64 u128 i8 i16 i32 i64 i128 f32 f64 bool";
        let ty = ty.to_token_stream().to_string();
        let array_len = ty
            .strip_prefix("[u8; ")
            .and_then(|rest| rest.strip_suffix(']')?.parse::<u8>().ok());
        let is_scalar = SCALARS.split(' ').any(|scalar| scalar == ty) || array_len > Some(0);
        is_scalar
            .then_some(Self::Scalar)
            .or((ty == "String").then_some(Self::String))
    }
}

pub struct Field<'a> {
    pub common: Option<Common>,
    pub syntax: &'a syn::Field,
    pub member: Member,
    pub attrs: FieldAttrs,
    /// What generated code calls the field's type.
    pub alias: Ident,
    /// Whether no mistake has been found in it. A mistaken field is spared the checks on its type.
    pub is_sound: bool,
}

impl<'a> Field<'a> {
    fn all(fields: &'a Fields, variant: usize, errors: &mut Errors) -> Vec<Self> {
        let field = |(index, (syntax, member)): (usize, (&'a syn::Field, Member))| {
            let (attrs, is_sound) = errors.watch(|errors| FieldAttrs::parse(&syntax.attrs, errors));
            Self {
                common: Common::of(&syntax.ty).filter(|_| is_sound && attrs.with.is_none()),
                syntax,
                member,
                attrs,
                alias: format_ident!("__Field{variant}x{index}"),
                is_sound,
            }
        };
        fields
            .iter()
            .zip(fields.members())
            .enumerate()
            .map(field)
            .collect()
    }

    pub fn name(&self) -> String {
        member_name(&self.member)
    }
}

pub fn member_name(member: &Member) -> String {
    match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(index) => index.index.to_string(),
    }
}

/// A struct with `#[derive(RowKey)]`.
pub struct Key<'a> {
    pub input: &'a DeriveInput,
    pub attrs: &'a StructAttrs,
    /// The `Bucket` that the key starts with.
    pub bucket: Option<Field<'a>>,
    /// The other key fields, in key order.
    pub fields: Vec<Field<'a>>,
    /// Whether no mistake has been found that could make a sound field look wrong.
    pub is_sound: bool,
    pub salt_is_sound: bool,
}

impl<'a> Key<'a> {
    /// `None` if no key can be made of the type at all.
    pub fn new(
        input: &'a DeriveInput,
        attrs: &'a StructAttrs,
        errors: &mut Errors,
    ) -> Option<Self> {
        let is_concrete = is_concrete(input, errors);
        let Data::Struct(data) = &input.data else {
            errors.on(&input.ident, "only a struct can be a row key; derive `KeyField` here, and make this type a field of a struct");
            return None;
        };
        let mut fields = Field::all(&data.fields, 0, errors);
        let is_record = attrs.key.is_some();
        if is_record && !matches!(data.fields, Fields::Named(_)) {
            errors.refuse(
                attr::span(&attrs.key),
                "`key = ..` needs a struct with named fields; name them, or remove it",
            );
            return None;
        }
        if let Some(name) = value(&attrs.key).filter(|name| name.unraw() == input.ident.unraw()) {
            errors.on(
                name,
                format!(
                    "`key` names a new struct for the key's fields; write `key = {}Key`",
                    name.unraw()
                ),
            );
            return None;
        }
        let ((), is_in_order) = errors.watch(|errors| put_in_order(&mut fields, is_record, errors));
        let bucket = fields
            .first()
            .is_some_and(|first| first.attrs.bucket.is_some())
            .then(|| fields.remove(0));
        if fields.is_empty() {
            let advice = if is_record {
                "mark each with `#[rowkey(order = 0)]`, `order = 1` and so on"
            } else {
                "add one"
            };
            let beside = if bucket.is_some() {
                " beside its bucket"
            } else {
                ""
            };
            errors.on(
                &input.ident,
                format!("a key needs at least one field{beside}; {advice}"),
            );
            return None;
        }
        let salt_is_sound = value(&attrs.salt).is_none_or(|salt| salt.is_sound);
        is_concrete.then_some(Self {
            input,
            attrs,
            bucket,
            fields,
            is_sound: attrs.is_sound && is_in_order,
            salt_is_sound,
        })
    }

    pub fn all_fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.bucket.iter().chain(&self.fields)
    }

    /// The field's type, if it is a common one in plain binary, with at most `desc`.
    pub fn plain(&self, field: &Field) -> Option<Common> {
        let is_plain = self.attrs.format() == attr::Format::Binary
            && field.attrs.encodings().all(|(attr, _)| attr == "Desc");
        field.common.filter(|_| is_plain && field.is_sound)
    }

    pub fn salt(&self) -> Option<&'a SaltAttrs> {
        value(&self.attrs.salt)
    }

    pub fn is_salted(&self) -> bool {
        self.bucket.is_some() || self.attrs.salt.is_some()
    }

    /// The entry of the salt's `by(..)` that names `field`.
    pub fn input(&self, field: &Field) -> Option<&'a Input> {
        self.salt()?
            .inputs()
            .iter()
            .find(|input| member_name(&input.field) == field.name())
    }

    pub fn separator(&self) -> &[u8] {
        value(&self.attrs.separator).map_or(&[], Vec::as_slice)
    }

    /// Everything ahead of the salt.
    pub fn prefix(&self) -> Vec<u8> {
        let before_bucket = self
            .bucket
            .as_ref()
            .and_then(|bucket| value(&bucket.attrs.before));
        value(&self.attrs.prefix)
            .into_iter()
            .chain(before_bucket)
            .flatten()
            .copied()
            .collect()
    }

    /// The literal ahead of field `index`. One past the last field, it is the suffix.
    pub fn literal_before(&self, index: usize) -> &[u8] {
        match self
            .fields
            .get(index)
            .map(|field| value(&field.attrs.before))
        {
            None => value(&self.attrs.suffix).map_or(&[], Vec::as_slice),
            Some(Some(before)) => before,
            Some(None) if index > 0 || self.is_salted() => self.separator(),
            Some(None) => &[],
        }
    }
}

fn is_concrete(input: &DeriveInput, errors: &mut Errors) -> bool {
    let parameters = input
        .generics
        .params
        .iter()
        .filter(|parameter| !matches!(parameter, GenericParam::Lifetime(_)));
    let message = "a key's bytes must be known, so only lifetimes can be parameters; write a concrete type or number in its place";
    parameters
        .map(|parameter| errors.on(parameter, message))
        .count()
        == 0
}

pub fn lifetimes(input: &DeriveInput) -> Vec<&Lifetime> {
    input
        .generics
        .lifetimes()
        .map(|parameter| &parameter.lifetime)
        .collect()
}

fn put_in_order(fields: &mut Vec<Field>, is_record: bool, errors: &mut Errors) {
    let any_ordered = fields.iter().any(|field| field.attrs.order.is_some());
    for field in fields
        .iter()
        .filter(|field| field.attrs.order.is_none() && field.is_sound)
    {
        if is_record && !field.attrs.names.is_empty() {
            errors.on(&field.member, "this field has `rowkey` attributes but is not in the key; add `order = N`, or remove them");
        } else if !is_record && any_ordered {
            let message = "other fields have `order`, so this one needs it too; to leave it out of the key, add `key = SomeKey` to the struct";
            errors.at(
                field
                    .syntax
                    .ident
                    .as_ref()
                    .map_or_else(|| crate::types::ends(&field.syntax.ty).0, Ident::span),
                message,
            );
        }
    }
    fields.retain(|field| !is_record || !field.attrs.names.is_empty());
    fields.sort_by_key(|field| value(&field.attrs.order).copied().unwrap_or(u64::MAX));
    for pair in fields
        .windows(2)
        .filter(|pair| value(&pair[0].attrs.order) == value(&pair[1].attrs.order))
    {
        errors.refuse(
            attr::span(&pair[1].attrs.order),
            format!(
                "`{}` has this `order` too; give each field its own number",
                pair[0].name()
            ),
        );
    }
}

/// A type with `#[derive(KeyField)]`. A struct is one variant with no name.
pub struct FieldType<'a> {
    pub input: &'a DeriveInput,
    pub variants: Vec<Variant<'a>>,
}

pub struct Variant<'a> {
    pub ident: Option<&'a Ident>,
    pub attrs: VariantAttrs,
    pub fields: Vec<Field<'a>>,
    pub is_sound: bool,
}

impl<'a> FieldType<'a> {
    pub fn new(input: &'a DeriveInput, errors: &mut Errors) -> Option<Self> {
        let variants = match &input.data {
            Data::Struct(data) if !data.fields.is_empty() => {
                vec![Variant {
                    ident: None,
                    attrs: VariantAttrs::default(),
                    fields: Field::all(&data.fields, 0, errors),
                    is_sound: true,
                }]
            }
            Data::Enum(data) if !data.variants.is_empty() => data
                .variants
                .iter()
                .enumerate()
                .map(|(index, variant)| Variant::new(variant, index, errors))
                .collect(),
            _ => {
                errors.on(&input.ident, "`KeyField` needs a struct with at least one field, or an enum with at least one variant");
                return None;
            }
        };
        is_concrete(input, errors).then_some(Self { input, variants })
    }

    /// The only field of a struct, unless attributes of its own fix how it is stored.
    pub fn transparent(&self) -> Option<&Field<'a>> {
        match &self.variants[..] {
            [
                Variant {
                    ident: None,
                    fields,
                    ..
                },
            ] if fields.len() == 1 => fields
                .first()
                .filter(|field| field.attrs.encodings().next().is_none()),
            _ => None,
        }
    }
}

impl<'a> Variant<'a> {
    fn new(variant: &'a syn::Variant, index: usize, errors: &mut Errors) -> Self {
        let (attrs, is_sound) = errors.watch(|errors| {
            let mut attrs = VariantAttrs::parse(&variant.attrs, errors);
            if let (None, Some((_, discriminant))) = (&attrs.tag, &variant.discriminant) {
                attrs.tag = byte(discriminant).map(|value| Given { value, span: crate::types::ends(discriminant).0 });
                if attrs.tag.is_none() && attrs.name.is_none() {
                    errors.on(discriminant, "a tag is a literal from 0 to 255; write one here, or add `#[rowkey(tag = 1)]`");
                }
            }
            attrs
        });
        Self {
            ident: Some(&variant.ident),
            attrs,
            fields: Field::all(&variant.fields, index, errors),
            is_sound,
        }
    }
}

fn byte(expr: &Expr) -> Option<u8> {
    match expr {
        Expr::Group(group) => byte(&group.expr),
        Expr::Lit(syn::ExprLit {
            lit: Lit::Int(number),
            ..
        }) => number.base10_parse().ok(),
        Expr::Lit(syn::ExprLit {
            lit: Lit::Byte(byte),
            ..
        }) => Some(byte.value()),
        _ => None,
    }
}
