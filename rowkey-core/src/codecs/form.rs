//! The form of any field, from its codec's plan.

use super::array::ArrayPlan;
use super::custom::CustomPlan;
use super::float::FloatPlan;
use super::label::LabelPlan;
use super::number::NumberPlan;
use super::option::OptionPlan;
use super::string::StringPlan;
use crate::definition::{Form, Kind, Queries};
use crate::format::Site;

impl Form {
    /// Never panics, even for a pair that the rules refuse, so that one mistake is one error.
    pub(crate) const fn of(kind: &Kind, site: &Site) -> Self {
        match kind {
            Kind::Integer { .. } | Kind::Time(_) => NumberPlan::new(kind, site).form(),
            Kind::Float { bytes } => FloatPlan::new(*bytes, site).form(),
            Kind::Array { len, uuid } => ArrayPlan::new(*len, *uuid, site).form(),
            Kind::String { .. } => StringPlan::new(kind, site).form(),
            Kind::Option(content) => {
                let content = Self::of(content, site);
                OptionPlan::new(&content, site).form(content)
            }
            Kind::Struct(_) | Kind::Enum(_) => composite(kind, site),
            Kind::Custom(form) => CustomPlan::new(form, site).form(form, site),
        }
    }
}

const fn composite(kind: &Kind, site: &Site) -> Form {
    let (labels, desc) = (LabelPlan::new(kind, site), site.options.desc);
    let mut form = Form {
        min: usize::MAX,
        utf8: site.is_text(),
        ..Form::builtin(0, desc)
    };
    let (mut ordered, mut variant) = (labels.variants.is_empty() || !site.is_text(), 0);
    while variant < kind.variant_count() {
        let (parts, label) = (kind.parts(variant), labels.len(variant));
        let (mut index, mut min, mut max, mut floats) = (0, label, label, 0);
        while index < parts.len() {
            let part_site = site.of_part(parts, index);
            let part = Form::of(&parts[index].kind, &part_site);
            index += 1;
            let separator = if index < parts.len() {
                part_site.after.len()
            } else {
                0
            };
            min = min.saturating_add(part.min).saturating_add(separator);
            max = max.saturating_add(part.max).saturating_add(separator);
            floats += part.floats;
            // A range over the whole is one interval only if every part runs exactly, and the same way.
            ordered &= part.is_ordered()
                && !part.lossy
                && part.wraps_at.is_none()
                && part.descending == desc;
            form.infallible &= part.infallible;
            form.lossy |= part.lossy;
            form.open |= part.open;
            form.utf8 &= part.utf8;
        }
        form.min = if min < form.min { min } else { form.min };
        form.max = if max > form.max { max } else { form.max };
        form.floats = if floats > form.floats {
            floats
        } else {
            form.floats
        };
        variant += 1;
    }
    form.queries = Queries::ranges_if(ordered);
    form
}
