//! Choices, made by a seed or by a fuzzer's input.

pub enum Dice<'a> {
    Seeded(fastrand::Rng),
    /// Rolls zeros once the bytes run out.
    #[cfg_attr(test, expect(dead_code, reason = "for the fuzz targets"))]
    Fuzzed(&'a [u8]),
}

impl Dice<'_> {
    pub fn seeded(seed: u64) -> Self {
        Self::Seeded(fastrand::Rng::with_seed(seed))
    }

    pub fn byte(&mut self) -> u8 {
        match self {
            Self::Seeded(rng) => rng.u8(..),
            Self::Fuzzed([]) => 0,
            Self::Fuzzed(bytes) => {
                let first = bytes[0];
                *bytes = &bytes[1..];
                first
            }
        }
    }

    pub fn bits(&mut self, count: usize) -> u128 {
        let bytes = (0..count.div_ceil(8)).fold(0, |all, _| all << 8 | u128::from(self.byte()));
        bytes >> (count.next_multiple_of(8) - count)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.bits(if limit <= 64 { 8 } else { 24 }) as usize % limit
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == odds - 1
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }
}
