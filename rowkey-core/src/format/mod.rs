//! The formats. Each module states its [`Conventions`], which plans read, and what it cannot store.
//!
//! Nothing outside this folder asks which format a field has.

mod binary;
mod conventions;
mod java_bytes;
mod ordered_bytes;
mod phoenix;
mod site;
mod text;

pub(crate) use conventions::{Conventions, Ending, Floats, Null, Signs};
pub use site::Site;

use crate::definition::{Attribute, Format, Hash, Kind};
use crate::digits::Radix;
use crate::mistake::Problem;

macro_rules! formats {
    ($($format:ident: $module:ident),*) => {
        impl Format {
            #[inline]
            pub(crate) const fn conventions(self) -> &'static Conventions {
                match self { $(Self::$format => &$module::CONVENTIONS),* }
            }
        }

        /// What the site's format has against a field's type, or against an attribute that the field has.
        pub(crate) const fn problem(kind: &Kind, site: &Site, attribute: Attribute) -> Problem {
            match site.format { $(Format::$format => $module::problem(kind, site, attribute)),* }
        }
    };
}

formats!(Binary: binary, Text: text, JavaBytes: java_bytes, OrderedBytes: ordered_bytes, Phoenix: phoenix);

impl Format {
    /// The hash of a salt that names none.
    #[must_use]
    pub const fn default_hash(self) -> Hash {
        self.conventions().hash
    }
}

impl Site {
    #[inline]
    pub(crate) const fn conventions(&self) -> &'static Conventions {
        self.format.conventions()
    }

    pub(crate) const fn is_text(&self) -> bool {
        self.conventions().text
    }

    pub(crate) const fn radix(&self) -> Radix {
        match self.is_text() {
            false => Radix::Bytes,
            true if self.is_hex() => Radix::Hex,
            true => Radix::Decimal,
        }
    }

    /// The site of one part of the struct or variant that stands here.
    pub(crate) const fn of_part(&self, parts: &[crate::definition::Field], index: usize) -> Self {
        let is_last = index + 1 == parts.len();
        let separator = if self.is_text() { self.separator } else { b"" };
        let after = if is_last { self.after } else { separator };
        let mut options = parts[index].options;
        options.desc ^= self.options.desc;
        Self::new(options, self.format, separator, after, is_last && self.last)
    }
}
