//! The salt ahead of a key: the hashes, and what each field feeds them.

#![allow(missing_docs, reason = "public only for generated code")]

mod any;
mod bucket;
mod hasher;
mod input;
mod java;
mod md5;
mod modulo;
mod murmur3;

pub use self::any::{AnyHasher, hashers};
pub use self::bucket::{Bucket, BucketField};
pub use self::hasher::Hasher;
pub(crate) use self::input::{feed, feed_period, finish, period_of};
