use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// A column family and its options.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Family {
    /// The family's name, which is stored with every cell.
    pub name: String,
    /// How many puts of a row are kept.
    pub versions: u32,
    /// Whether the store should favour the family in its cache.
    pub in_memory: bool,
    /// How long after a put its cells disappear.
    pub ttl: Option<Duration>,
}

impl Family {
    /// A family that keeps the last put for ever.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            versions: 1,
            in_memory: false,
            ttl: None,
        }
    }

    /// Keeps the last `versions` puts of each row.
    pub fn versions(self, versions: u32) -> Self {
        Self { versions, ..self }
    }

    /// Asks the store to favour the family in its cache.
    pub fn in_memory(self) -> Self {
        Self {
            in_memory: true,
            ..self
        }
    }

    /// Lets cells expire after a whole number of seconds.
    pub fn ttl(self, ttl: Duration) -> Self {
        Self {
            ttl: Some(ttl),
            ..self
        }
    }

    /// Holds every store to the narrowest rules, so that what works on one works on all.
    pub(crate) fn check(&self) -> Result<()> {
        const MAX: u32 = i32::MAX as u32;
        let rule = if !is_portable_name(&self.name) || self.name.len() > 64 {
            "a name is 1 to 64 letters, digits and `_`, and after the first also `-` and `.`"
        } else if !(1..=MAX).contains(&self.versions) {
            "it must keep from 1 to 2,147,483,647 versions"
        } else if self
            .ttl
            .is_some_and(|ttl| ttl.subsec_nanos() > 0 || !(1..MAX.into()).contains(&ttl.as_secs()))
        {
            "a TTL is a whole number of seconds, from 1 to 2,147,483,646"
        } else {
            return Ok(());
        };
        Err(Error::Invalid(format!(
            "column family `{}`: {rule}",
            self.name
        )))
    }
}

pub(crate) fn is_portable_name(name: &str) -> bool {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    name.starts_with(is_word) && name.chars().all(|c| is_word(c) || c == '-' || c == '.')
}
