//! The rules for a whole key that need no types.

use super::attributes::{self, LONGEST};
use super::labels::MOST_NAMES;
use crate::definition::{Hash, KeyDefinition, Reverse, Salt};
use crate::digits::digits_in;
use crate::mistake::{Mistakes, Problem, first, report};
use crate::plan::SaltPlan;

/// What is wrong with `key`, whatever its fields' kinds are.
pub fn key_mistakes(key: &KeyDefinition) -> Mistakes {
    let (conventions, mut found) = (key.format.conventions(), Mistakes::new());
    report!(found, None;
        "", key.fields.is_empty() => "a key needs at least one field; add one",
        "max_len =", !(1..=LONGEST).contains(&key.max_len) => "`max_len` must be a number from 1 to 2147483647",
        "separator", key.separator.is_some() && !conventions.text =>
            "only a text key has a separator; add `text`, or put `before = \"..\"` on a field",
    );
    if key.fields.len() > MOST_NAMES {
        report!(found, None; "", true => "a key has at most 4096 fields",);
        return found;
    }
    (conventions.key_rules)(key, &mut found);
    if let Some(salt) = &key.salt {
        check_salt(key, salt, &mut found);
    }
    let is_hashed = key
        .salt
        .is_some_and(|salt| !matches!(salt.hash, Hash::Stored(_)));
    report!(found, None; "by", !is_hashed && key.last_input().is_some() => "only a computed salt has inputs; add one, or remove them",);
    for (index, field) in key.fields.iter().enumerate() {
        let options = &field.options;
        attributes::check(options, Some(index), &mut found);
        report!(found, Some(index);
            "", key.fields[..index].iter().any(|other| other.name == field.name) => "another field has this name too; give each its own",
            "raw", options.raw && index + 1 < key.fields.len() => "nothing ends a `raw` field, so it must be the last; move it, or remove `raw`",
            "reverse", options.reverse == Reverse::Domain && options.width.is_none() && key.literal_before(index + 1).starts_with(b".") =>
                "the `.` after this field would pass for part of the domain; use another separator",
        );
    }
    found
}

fn check_salt(key: &KeyDefinition, salt: &Salt, found: &mut Mistakes) {
    const WHOLE: &str =
        "`md5_prefix` is a whole salt of its own; remove this option, or `md5_prefix`";
    let is_text = key.format.conventions().text;
    if let Hash::Md5(len) = salt.hash {
        return report!(found, None;
            "buckets", salt.buckets.is_some() => WHOLE,
            "width", salt.width.is_some() => WHOLE,
            "md5_prefix =", !(1..=32).contains(&len) => "`md5_prefix` must be a number from 1 to 32",
            "md5_prefix", !is_text && (17..=32).contains(&len) => "an MD5 has 16 bytes; write `md5_prefix = 16` or less, or add `text` for hex digits",
        );
    }
    let problem = key.salt_problem();
    report!(found, None;
        "salt", salt.buckets.is_none() => "say how many buckets: `salt(buckets = 16)`",
        "width", salt.width.is_some() && !is_text => "only a text salt has a `width`; remove it",
        "width =", salt.width > Some(16) => "a salt is at most 16 digits wide; lower the `width`",
        if matches!(salt.buckets, Some(1..=65_536)) { "width" } else { "buckets =" }, problem.is_some() => problem.unwrap_or_default(),
        "hash", matches!(salt.hash, Hash::Modulo { .. }) && key.last_input().is_none() =>
            "`modulo` needs to know which numbers to divide; add `by(field)`",
    );
}

impl KeyDefinition {
    /// It is `const` because a `Bucket`'s count comes from its type.
    #[doc(hidden)]
    pub const fn salt_problem(&self) -> Problem {
        let (
            Some(Salt {
                buckets: Some(buckets),
                ..
            }),
            Some(plan),
        ) = (self.salt, SaltPlan::of(self))
        else {
            return None;
        };
        first! {
            buckets == 0 || buckets > 65_536 => "a salt has 1 to 65,536 buckets; change the number",
            digits_in(buckets as u128 - 1, plan.radix) > plan.width =>
                "the highest bucket does not fit in the salt's `width`; raise the width, or remove it",
        }
    }
}
