//! Counts the writes whose key was written before, by 64-bit hashes.
//!
//! When memory is full it keeps half of the hash values, then a quarter. All writes of a key share a hash, so the
//! repeats among those kept are a fair sample, and keys that never repeat are never said to.

use std::hash::{DefaultHasher, Hasher};

/// 128 MiB of hashes.
const MOST_HASHES: usize = 1 << 24;
const WATCHED: usize = 1 << 14;
const EXAMPLES: usize = 3;

pub(crate) struct Repeats {
    hashes: Vec<Vec<u64>>,
    held: usize,
    capacity: usize,
    /// One hash value in `2^halvings` is kept.
    halvings: u32,
    per_region: Vec<u64>,
    watched: Vec<u64>,
    examples: Vec<Vec<u8>>,
}

pub(crate) struct Repeated {
    pub(crate) per_region: Vec<u64>,
    pub(crate) examples: Vec<Vec<u8>>,
    /// The count comes from one key in this many.
    pub(crate) one_in: u64,
}

pub(crate) fn hash(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}

impl Repeats {
    pub(crate) fn new(regions: usize) -> Self {
        Self {
            hashes: vec![Vec::new(); regions],
            held: 0,
            capacity: MOST_HASHES,
            halvings: 0,
            per_region: vec![0; regions],
            watched: vec![0; WATCHED],
            examples: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn add(&mut self, region: usize, key: &[u8]) {
        let hash = hash(key);
        if self.examples.len() < EXAMPLES {
            self.watch(hash, key);
        }
        if hash.leading_zeros() >= self.halvings {
            self.hashes[region].push(hash);
            self.held += 1;
            if self.held == self.capacity {
                self.make_room();
            }
        }
    }

    /// Catches repeats while their bytes are at hand. Even slots keep their first key and odd slots their latest, so
    /// that both distant and close repeats are seen.
    #[inline]
    fn watch(&mut self, hash: u64, key: &[u8]) {
        let slot = hash as usize % WATCHED;
        let watched = &mut self.watched[slot];
        if *watched == hash && self.examples.iter().all(|example| example != key) {
            self.examples.push(key.to_vec());
        }
        if slot % 2 == 1 || *watched == 0 {
            *watched = hash;
        }
    }

    #[cold]
    fn make_room(&mut self) {
        self.count();
        if self.held > self.capacity / 4 * 3 {
            self.halvings += 1;
        }
        for hashes in &mut self.hashes {
            hashes.retain(|hash| hash.leading_zeros() >= self.halvings);
            hashes.shrink_to_fit();
        }
        self.held = self.hashes.iter().map(Vec::len).sum();
    }

    fn count(&mut self) {
        for (hashes, repeats) in self.hashes.iter_mut().zip(&mut self.per_region) {
            let before = hashes.len();
            hashes.sort_unstable();
            hashes.dedup();
            self.held -= before - hashes.len();
            *repeats += ((before - hashes.len()) as u64) << self.halvings;
        }
    }

    pub(crate) fn finish(mut self) -> Repeated {
        self.count();
        Repeated {
            per_region: self.per_region,
            examples: self.examples,
            one_in: 1 << self.halvings,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn count(capacity: usize, keys: impl Iterator<Item = u32>) -> (u64, u64) {
        let mut repeats = Repeats::new(2);
        repeats.capacity = capacity;
        for key in keys {
            repeats.add(key as usize % 2, &key.to_be_bytes());
            assert!(repeats.held < capacity);
        }
        let repeated = repeats.finish();
        (repeated.per_region.iter().sum(), repeated.one_in)
    }

    #[test]
    fn repeats_alone_never_make_the_count_an_estimate() {
        assert_eq!(count(1000, (0..50_000).map(|n| n % 700)), (49_300, 1));
    }

    #[test]
    fn a_full_memory_gives_a_close_estimate_and_invents_no_repeat() {
        let (repeats, one_in) = count(8000, (0..100_000).chain(0..40_000));
        assert!(one_in > 1 && repeats.abs_diff(40_000) < 3000, "{repeats}");
        assert_eq!(count(8000, 0..100_000).0, 0);
    }
}
