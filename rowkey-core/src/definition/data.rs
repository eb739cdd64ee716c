//! The traits that all parts of a definition share.

/// Unknown names are refused, since to skip an attribute of a later release would misread keys.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(
            feature = "serde",
            derive(serde::Serialize, serde::Deserialize),
            serde(rename_all = "snake_case", deny_unknown_fields)
        )]
        $item
    )*};
}

/// An enum whose variants are words in `#[rowkey(..)]`.
macro_rules! words {
    ($($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* $(,)? })*) => {$(
        data! {
            $(#[$doc])*
            pub enum $name { $(#[doc = concat!("`", $word, "`")] $variant),* }
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// As an attribute spells it.
            #[must_use]
            pub const fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }
        }
    )*};
}
