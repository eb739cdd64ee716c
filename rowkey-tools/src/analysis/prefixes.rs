//! The key prefixes that take the most writes.

use std::cmp::Reverse;
use std::collections::HashMap;

use rowkey_core::{Layout, Printable};

use crate::named::joined;
use crate::report::Prefix;

const LISTED: usize = 5;
const SMALLEST_SHARE: f64 = 0.001;
/// Without a layout, a prefix is what all keys share and this many bytes more.
const PLAIN_BYTES: usize = 2;

pub(crate) fn hottest(keys: &[&[u8]], layout: Option<&Layout>) -> Vec<Prefix> {
    let plain_len = shared_len(keys) + PLAIN_BYTES;
    let mut counts: HashMap<String, usize> = HashMap::new();
    for key in keys {
        let named = layout.and_then(|layout| {
            let (explanation, wanted) = (layout.explain(key), 1 + usize::from(layout.is_salted()));
            (explanation.fields().len() >= wanted)
                .then(|| joined(explanation.fields().take(wanted)))
        });
        let plain = || Printable(&key[..plain_len.min(key.len())]).to_string();
        *counts.entry(named.unwrap_or_else(plain)).or_default() += 1;
    }
    let share = |count: usize| count as f64 / keys.len() as f64;
    let mut hottest: Vec<_> = counts
        .into_iter()
        .filter(|&(_, count)| count > 1 && share(count) >= SMALLEST_SHARE)
        .map(|(fields, count)| (Reverse(count), fields))
        .collect();
    hottest.sort_unstable();
    let prefix = |(Reverse(count), fields)| Prefix {
        fields,
        share: share(count),
    };
    hottest.into_iter().take(LISTED).map(prefix).collect()
}

fn shared_len(keys: &[&[u8]]) -> usize {
    let shared =
        |(low, high): (&&[u8], &&[u8])| low.iter().zip(*high).take_while(|(a, b)| a == b).count();
    keys.iter().min().zip(keys.iter().max()).map_or(0, shared)
}
