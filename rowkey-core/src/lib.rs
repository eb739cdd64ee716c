//! The codecs, salts, scans and splits behind `rowkey`, which re-exports all of it. Depend on that crate.

// Hot paths force inlining so that a field's attributes fold away, but only in optimised builds: without
// the folding, it makes a user's debug build seven times slower. Their closures need it too, or a
// key that is used in several places gets one shared copy, in which nothing is constant.
#![no_std]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod buf;
pub mod codec;
mod decode;
mod encode;
mod error;
mod key;
mod keyspace;
pub mod layout;
mod printable;
mod salt;
pub mod scan;
mod schema;
mod scratch;
#[cfg(feature = "serde")]
pub mod serde;
mod simd;
mod splits;

pub use arrayvec::ArrayString;

pub use buf::{Inline, KeyBuf, Spill, Storage};
pub use codec::{Codec, Displayed};
pub use error::{Cause, DecodeError, EncodeError};
pub use key::{Record, RowKey};
pub use keyspace::Keyspace;
pub use layout::{Explanation, Layout};
pub use printable::{ParseKeyError, Printable};
pub use salt::Bucket;
pub use scan::{KeyRange, Scan};
pub use splits::{Splits, SplitsError};

/// What generated code calls. Any of it may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use alloc::string::String;
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{bool, str, u8, u32, u64, usize};
    pub use core::result::Result::{self, Err, Ok};

    pub use crate::buf::{Choose, Room};
    pub use crate::codec::composite::{Composite, PartVisitor, Parts};
    pub use crate::codec::custom::With;
    pub use crate::codec::field::{Edge, Field, Logical, Pattern};
    pub use crate::codec::{Place, Reader, Writer};
    pub use crate::decode::{Decoder, read_bucket, read_field, verify};
    pub use crate::encode::{FieldVisitor, Infallible, to_array};
    pub use crate::key::{At, Flag};
    pub use crate::keyspace::prefixes_clash;
    pub use crate::layout::{FieldLayout, Input, Outline};
    pub use crate::salt::custom::{lend_input, period_input, whole_input};
    pub use crate::salt::{
        BucketField, Hash, JavaArray, JavaString, Md5, Modulo, Murmur3, NoHash, Reduce, Salt,
    };
    pub use crate::scan::stage::{
        Argument, Can, Domains, IsScan, Ordered, Prefixes, Stage, Suffixes, state,
    };
    pub use crate::schema::{
        Attr, Attrs, DateFormat, Format, Kind, Part, Period, Radix, Reverse, Spec, Unit, Variant,
        refuse,
    };
    pub use crate::{Cause, DecodeError, EncodeError, Layout, Record, RowKey, Scan, Spill};
}
