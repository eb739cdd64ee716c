//! Building a scan's ranges, and merging its buckets.

use itertools::Itertools;
use rowkey::{KeyRange, RowKey};

use crate::data::{self, generate, word, written};
use crate::harness::{Contender, Table, Target};

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by(caller)))]
struct Call {
    caller: u64,
    #[rowkey(reverse_timestamp)]
    at: i64,
    callee: u64,
}

#[derive(RowKey)]
#[rowkey(text, separator = "_", salt(buckets = 16, by(phone)))]
struct Login {
    #[rowkey(reverse, width = 11)]
    phone: u64,
    #[rowkey(reverse_timestamp)]
    at: i64,
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 16, by(user)))]
struct Event {
    user: String,
    at: i64,
}

#[inline(always)]
fn digest(range: &KeyRange) -> u64 {
    written(range.start()) + range.end().map_or(0, written)
}

/// Times making a scan's one range against encoding one key.
macro_rules! one_range {
    ($table:ident, $name:literal, $values:ident, |$key:ident| $scan:expr) => {{
        let keys = data::encoded(&$values);
        let expected = $values.iter().zip(&keys).fold(0, |sum, ($key, bytes)| {
            let range = $scan.ranges().exactly_one().ok().expect("one range");
            assert!(range.contains(bytes));
            sum + digest(&range)
        });
        let ranges = Contender::each("rowkey", &$values, expected, |$key| {
            let mut sum = 0;
            for range in $scan.ranges() {
                sum += digest(&range);
            }
            sum
        });
        $table.row(
            $name,
            Target::Within(3.0),
            [ranges, data::encode("one encode", &$values, &keys)],
        );
    }};
}

macro_rules! merge {
    ($table:ident, $name:literal, $buckets:literal, [$($format:tt)*]) => {{
        #[derive(RowKey)]
        #[rowkey(salt(buckets = $buckets), $($format)*)]
        struct Key {
            #[rowkey(reverse_timestamp)]
            at: i64,
            caller: u64,
        }
        merge_rows::<Key>($table, $name, generate(|rng| Key { at: data::unix_seconds(rng), caller: data::phone(rng) }));
    }};
}

pub fn run(table: &mut Table) {
    let calls = generate(|rng| Call {
        caller: data::phone(rng),
        at: data::unix_seconds(rng),
        callee: data::phone(rng),
    });
    one_range!(table, "range: one caller", calls, |call| Call::scan()
        .caller(call.caller));
    one_range!(table, "range: caller and window", calls, |call| Call::scan(
    )
    .caller(call.caller)
    .at_in(call.at..call.at + 3600));
    let logins = generate(|rng| Login {
        phone: data::phone(rng),
        at: data::unix_seconds(rng),
    });
    one_range!(table, "range: text key", logins, |login| Login::scan()
        .phone(login.phone)
        .at_in(login.at..login.at + 3600));
    let events = generate(|rng| Event {
        user: word(rng, 8..=24),
        at: data::unix_seconds(rng),
    });
    one_range!(table, "range: string key", events, |event| Event::scan()
        .user(&event.user)
        .at_in(event.at..event.at + 3600));

    merge!(table, "merge: 16 buckets", 16, []);
    merge!(table, "merge: 256 buckets", 256, []);
    merge!(
        table,
        "merge: 16 buckets, text",
        16,
        [text, separator = "_"]
    );
}

/// Both sides merge slices of one sorted `Vec`, so that the merge is all that differs.
fn merge_rows<K: RowKey>(table: &mut Table, name: &str, values: Vec<K>) {
    // Cloned in order, so that neighbours lie together, as in a store's pages.
    let keys: Vec<_> = data::encoded(&values).iter().sorted().cloned().collect();
    let (scan, head) = (rowkey::Scan::<K>::all(), K::LAYOUT.head_len());
    let open = |range: KeyRange| {
        let start = keys.partition_point(|key| &key[..] < range.start());
        keys[start..][..keys[start..].partition_point(|key| range.contains(key))].iter()
    };
    // The digest depends on the order of the rows.
    let fold = |digest: u64, key: &Vec<u8>| {
        digest
            .wrapping_mul(3)
            .wrapping_add(data::Digest::digest(key))
    };
    let expected = keys.iter().sorted_by_key(|key| &key[head..]).fold(0, fold);
    let ours = Contender::new("rowkey", keys.len(), expected, || {
        scan.merge(open).fold(0, fold)
    });
    let theirs = Contender::new("kmerge_by", keys.len(), expected, || {
        scan.ranges()
            .map(open)
            .kmerge_by(|a, b| a[head..] < b[head..])
            .fold(0, fold)
    });
    table.row(name, Target::Faster(1.5), [ours, theirs]);
}
