//! The rules for a type by itself: an enum's labels, and that a kind is one that some Rust type has.

use alloc::format;

use super::attributes::{LONGEST, part_mistakes};
use crate::definition::{Form, Holder, Kind, Meaning, TimeKind, Variant};
use crate::mistake::{Mistakes, report};

const DEEPEST: usize = 64;
/// The rules compare each name with the others.
pub(crate) const MOST_NAMES: usize = 4_096;

/// What is wrong with the tags and names of an enum.
pub fn variant_mistakes(variants: &[Variant]) -> Mistakes {
    const TAG: &str = "a tag that will never change, as a discriminant or `#[rowkey(tag = 1)]`, so that editing the enum cannot move stored rows";
    let mut found = Mistakes::new();
    let any_tag = variants.iter().any(|variant| variant.tag.is_some());
    let any_name = variants.iter().any(|variant| variant.name.is_some());
    report!(found, None; "", !any_tag && !any_name => format!("give each variant {TAG}"),);
    for (index, variant) in variants.iter().enumerate().filter(|_| any_tag || any_name) {
        let Variant {
            ident,
            tag,
            name,
            fields,
        } = *variant;
        let lacks_tag = tag.is_none() && (any_tag || !fields.is_empty());
        let earlier = |is_same: &dyn Fn(&Variant) -> bool| {
            Some(variants[..index].iter().find(|other| is_same(other))?.ident)
        };
        let same_tag = earlier(&|other| tag.is_some() && other.tag == tag);
        let same_name = earlier(&|other| name.is_some() && other.name == name);
        report!(found, Some(index);
            "", earlier(&|other| other.ident == ident).is_some() => "another variant is called this too; rename one",
            "", lacks_tag => format!("give this variant {TAG}"),
            "", !lacks_tag && name.is_none() && any_name => "other variants have a `name`, so this one needs `#[rowkey(name = \"..\")]` too",
            "name =", name == Some("") => "a variant's name cannot be empty",
            "name", name.is_some() && !fields.is_empty() => "only a unit variant can be stored as a `name`; remove the names, and use tags",
            "tag", same_tag.is_some() => format!("`{}` has this tag too; give each variant its own", same_tag.unwrap_or_default()),
            "name", same_name.is_some() => format!("`{}` has this name too; give each variant its own", same_name.unwrap_or_default()),
        );
    }
    found
}

/// For a run-time kind, all that Rust's types and `#[derive(KeyField)]` see to in a derived one.
pub(crate) fn type_mistakes(kind: &Kind, depth: usize) -> Mistakes {
    let exists = match *kind {
        Kind::Integer {
            bytes,
            signed,
            meaning,
        } => match meaning {
            Meaning::Number | Meaning::NonZero => bytes.is_power_of_two() && bytes <= 16,
            Meaning::Bool => (bytes, signed) == (1, false),
            Meaning::Char => (bytes, signed) == (4, false),
            Meaning::Address => matches!((bytes, signed), (4 | 16, false)),
        },
        Kind::Time(TimeKind::Instant { min, max, .. }) => min < 0 && max > 0,
        Kind::Time(TimeKind::Date { min, max }) => {
            (datealgo::RD_MIN..0).contains(&min) && (1..=datealgo::RD_MAX).contains(&max)
        }
        Kind::Float { bytes } => bytes == 4 || bytes == 8,
        Kind::Array { len, uuid } => len <= LONGEST && (len == 16 || !uuid),
        Kind::String {
            holder: Holder::Inline(capacity),
            ..
        } => capacity <= u32::MAX as usize,
        Kind::Struct(parts) => !parts.is_empty(),
        Kind::Custom(Form { min, max, .. }) => {
            max > 0 && (min == 0 || min == max && max <= LONGEST)
        }
        _ => true,
    };
    let mut found = Mistakes::new();
    report!(found, None;
        "", !exists => format!("no type is {kind:?}; take the kind from `Kind::of`"),
        "", kind.variant_count() > MOST_NAMES => format!("an enum has at most {MOST_NAMES} variants"),
        "", depth > DEEPEST => format!("types nest at most {DEEPEST} deep"),
    );
    match kind {
        _ if !found.is_empty() => return found,
        Kind::Option(content) => return type_mistakes(content, depth + 1),
        Kind::Enum(variants) => found.extend(variant_mistakes(variants)),
        _ => {}
    }
    for part in (0..kind.variant_count()).flat_map(|variant| kind.parts(variant)) {
        found.extend(part_mistakes(&part.options));
        found.extend(type_mistakes(&part.kind, depth + 1));
    }
    found
}
