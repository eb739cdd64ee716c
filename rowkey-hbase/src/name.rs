use std::fmt;
use std::str::FromStr;

use crate::{Error, Result, proto};

const DEFAULT_NAMESPACE: &str = "default";

/// A table's name, checked so that it cannot reach into another table's rows of `hbase:meta`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TableName {
    namespace: String,
    qualifier: String,
}

impl TableName {
    pub fn to_proto(&self) -> proto::TableName {
        proto::TableName {
            namespace: self.namespace.clone().into(),
            qualifier: self.qualifier.clone().into(),
        }
    }

    pub fn matches(&self, other: &proto::TableName) -> bool {
        other.namespace == self.namespace && other.qualifier == self.qualifier
    }
}

impl FromStr for TableName {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let (namespace, qualifier) = name.split_once(':').unwrap_or((DEFAULT_NAMESPACE, name));
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let valid = !namespace.is_empty()
            && namespace.chars().all(is_word)
            && qualifier.starts_with(is_word)
            && qualifier
                .chars()
                .all(|c| is_word(c) || c == '-' || c == '.');
        if !valid {
            return Err(Error::Invalid(format!(
                "`{name}` is not a table name: use letters, digits and `_`, and after the first also `-` and `.`"
            )));
        }
        Ok(Self {
            namespace: namespace.to_owned(),
            qualifier: qualifier.to_owned(),
        })
    }
}

impl fmt::Display for TableName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.namespace != DEFAULT_NAMESPACE {
            write!(f, "{}:", self.namespace)?;
        }
        f.write_str(&self.qualifier)
    }
}
