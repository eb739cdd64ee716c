//! What a key type can do, as constants, and the bounds that turn a call which it cannot answer into advice.
//!
//! Generated code cannot word these itself: `no_implicit_prelude` hides `diagnostic`.

pub mod ability {
    pub use super::{
        Can, Domains, Flag, InTurn, Infallible, IsScan, Ordered, Prefixes, Suffixes, state,
    };
}

use crate::definition::{Hash, Queries, SaltInput};
use crate::plan::Layout;

/// What the conditions so far amount to.
pub mod state {
    /// No exact ranges exist until more fields are pinned.
    pub const UNFINISHED: u8 = 0;
    pub const SCAN: u8 = 1;
    pub const KEY: u8 = 2;
    /// A range or a pattern has ended the scan.
    pub const ENDED: u8 = 3;
}

/// The ability of a field that must be pinned, and more after it. The others are the variants of `Queries`.
const PIN_FIRST: u8 = u8::MAX;

#[doc(hidden)]
impl Layout {
    pub const fn state(&self, pinned: usize) -> u8 {
        match self.can_stop_at(pinned) {
            true if pinned == self.fields().len() => state::KEY,
            true => state::SCAN,
            false => state::UNFINISHED,
        }
    }

    pub const fn ability(&self, index: usize) -> u8 {
        match self.queries(index) {
            Some(queries) => queries as u8,
            None => PIN_FIRST,
        }
    }

    /// Whether the width is fixed and every value encodes.
    pub const fn is_infallible(&self) -> bool {
        let is_modulo =
            matches!(self.key.salt, Some(salt) if matches!(salt.hash, Hash::Modulo { .. }));
        let mut fields = self.fields();
        while let [field, rest @ ..] = fields {
            let feeds_any = match field.site.options.salt {
                SaltInput::No => true,
                SaltInput::Value => !is_modulo || field.kind.is_unsigned(),
                SaltInput::Period(_) => false,
            };
            if !field.form.infallible || !feeds_any {
                return false;
            }
            fields = rest;
        }
        self.offset(self.fields().len()).is_some()
    }
}

/// Turns a constant into a type, for a bound to test.
pub struct Flag<const SET: bool>;

#[diagnostic::on_unimplemented(
    message = "this key has no `to_array`, since it varies in width or some values do not encode",
    label = "use `encode()`, which returns a `Result`"
)]
pub trait Infallible {}

#[diagnostic::do_not_recommend]
impl Infallible for Flag<true> {}

#[diagnostic::on_unimplemented(
    message = "a scan of `{Self}` takes its fields in key order, each once",
    label = "{EARLIER} field(s) come before this one in the key, but the scan has pinned {PINNED}",
    note = "pin each earlier field to a value, or to several with its `_any_of`; to skip a field, scan more and filter the rows"
)]
pub trait InTurn<const STATE: u8, const PINNED: usize, const EARLIER: usize> {}

macro_rules! in_turn {
    ($($state:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<K, const N: usize> InTurn<{ state::$state }, N, N> for K {}
    )*};
}

in_turn!(UNFINISHED, SCAN, KEY);

#[diagnostic::on_unimplemented(
    message = "no field can follow a range, a prefix or a suffix, since no byte ranges would hold just those rows",
    label = "the scan has ended before this call",
    note = "pin the earlier field to a value, or to several with its `_any_of`; or end the scan there, and filter its rows"
)]
pub trait CanFollow<K> {}

// With `K` as its `Self`, rustc would give `InTurn`'s advice for this bound too.
impl<K, const N: usize> InTurn<{ state::ENDED }, 0, N> for K where (): CanFollow<K> {}

#[diagnostic::on_unimplemented(
    message = "no byte range holds exactly these rows until more fields are pinned",
    label = "pin the remaining fields to values, or scan the whole table",
    note = "under an `md5_prefix` of more than 256 values, every input of the salt must be pinned",
    note = "after a `java_bytes` string with no `width` and no literal to end it, every field must be pinned"
)]
pub trait IsScan {}

/// A field's ability, as a type.
pub struct Can<const ABILITY: u8>;

macro_rules! abilities {
    ($query:ident: $($ability:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl $query for Can<{ Queries::$ability as u8 }> {}
    )*};
}

abilities!(IsScan: Nothing, Ranges, RangesAndPrefixes, Prefixes, Suffixes, Domains);

macro_rules! queries {
    ($($(#[$advice:meta])* $query:ident: $($ability:ident),*;)*) => {$(
        $(#[$advice])*
        pub trait $query {}

        abilities!($query: $($ability),*);
        // `IsScan` refuses this one, with its own advice.
        #[diagnostic::do_not_recommend]
        impl $query for Can<PIN_FIRST> {}
    )*};
}

queries! {
    #[diagnostic::on_unimplemented(
        message = "this field's bytes are not in the order of its values, so no byte range holds a range of them",
        label = "pin the field to a value, or use its `_any_of`",
        note = "`reverse`, `reverse_bits`, `reverse_domain` and `unpadded` give up order; to sort largest first, use `desc`",
        note = "a text string keeps order only with a `width` or in the last place, and a codec only if its `FORM` says so",
        note = "a `KeyField` struct keeps it only if all its parts do, in one direction; names of variants, `java_bytes` floats and `ordered_bytes` bytes never do"
    )]
    Ordered: Ranges, RangesAndPrefixes;

    #[diagnostic::on_unimplemented(
        message = "this field is not stored as a string that can be matched from its start",
        label = "use the field's `_in`, or pin it to a value",
        note = "a field with `reverse` has `_ends_with` instead, and one with `reverse_domain` has `_under`"
    )]
    Prefixes: RangesAndPrefixes, Prefixes;

    #[diagnostic::on_unimplemented(
        message = "`_ends_with` needs a string or a text number with `reverse`",
        label = "add `reverse` to the field, which changes its bytes; or scan more, and filter the rows"
    )]
    Suffixes: Suffixes;

    #[diagnostic::on_unimplemented(
        message = "`_under` needs a string with `reverse_domain`, and something to end it",
        label = "add `reverse_domain`, remove `raw` or the `suffix`, or pin the field to a value"
    )]
    Domains: Domains;
}
