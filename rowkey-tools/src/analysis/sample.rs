use rowkey_core::{Splits, SplitsError};

const MOST_KEYS: usize = 1 << 16;
const MOST_BYTES: usize = 16 << 20;

/// SplitMix64's number for a position. Taking every nth key instead would miss whatever alternates.
pub(super) fn lot(position: u64) -> u64 {
    let mut bits = position.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

/// A fair sample of any number of keys, in the order they were written, within 65,536 keys and 16 MiB.
#[derive(Default)]
pub struct Sample {
    bytes: Vec<u8>,
    /// Where each key ends in `bytes`, and how many halvings it survives.
    keys: Vec<(usize, u32)>,
    seen: u64,
    halvings: u32,
}

impl Sample {
    /// Offers the next key.
    #[inline]
    pub fn add(&mut self, key: &[u8]) {
        self.seen += 1;

        let survives = lot(self.seen).leading_zeros();
        if survives >= self.halvings {
            self.bytes.extend_from_slice(key);
            self.keys.push((self.bytes.len(), survives));
            if self.keys.len() > MOST_KEYS || self.bytes.len() > MOST_BYTES {
                self.halve();
            }
        }
    }

    #[cold]
    fn halve(&mut self) {
        self.halvings += 1;
        let (mut start, mut kept) = (0, 0);
        self.keys.retain_mut(|(end, survives)| {
            let key = std::mem::replace(&mut start, *end)..*end;
            if *survives < self.halvings {
                return false;
            }
            self.bytes.copy_within(key.clone(), kept);
            kept += key.len();
            *end = kept;
            true
        });
        self.bytes.truncate(kept);
    }

    /// Split points that give each of `regions` the same share of the sample.
    ///
    /// # Errors
    /// If the sample has too few different keys.
    pub fn splits(&self, regions: usize) -> Result<Splits, SplitsError> {
        Splits::from_sample(self.keys(), regions)
    }

    pub(crate) fn keys(&self) -> Vec<&[u8]> {
        let mut start = 0;
        let key = |&(end, _)| &self.bytes[std::mem::replace(&mut start, end)..end];
        self.keys.iter().map(key).collect()
    }

    pub(crate) fn seen(&self) -> u64 {
        self.seen
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.halvings == 0
    }
}
