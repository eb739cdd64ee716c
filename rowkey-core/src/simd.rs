//! Searches and copies strings 16 bytes at a time, with no call to `memchr` or `memcpy`.
//!
//! This is the crate's only `unsafe` code: SSE2 instructions, and skipping the UTF-8 check for bytes
//! just shown to be ASCII. The `strings` fuzz target drives all of it.

#![allow(unsafe_code)]

/// A set of bytes to stop at: those for which `(byte ^ flip) as i8 < below`.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    flip: u8,
    below: i8,
}

impl Stop {
    pub const NEVER: Self = Self {
        flip: 0,
        below: i8::MIN,
    };

    /// The bytes with their top bit set.
    pub const HIGH: Self = Self { flip: 0, below: 0 };

    /// The bytes under `limit`, which is at most `0x7F`.
    pub const fn under(limit: u8) -> Self {
        Self {
            flip: 0x80,
            below: (limit ^ 0x80) as i8,
        }
    }

    pub const fn at(byte: u8) -> Self {
        Self::under(1).flipped(byte)
    }

    /// The same set, in bytes that were XORed with `flip`.
    pub const fn flipped(self, flip: u8) -> Self {
        Self {
            flip: self.flip ^ flip,
            ..self
        }
    }

    /// This set and every byte above `0x7F`.
    pub const fn or_non_ascii(self) -> AsciiStop {
        // Without the sign flip, the bytes that are not ASCII are negative and so below any limit.
        AsciiStop(match self.flip >= 0x80 && self.below < 0 {
            true => Self {
                flip: self.flip & 0x7F,
                below: self.below & 0x7F,
            },
            false => Self::HIGH,
        })
    }

    #[inline]
    fn hits(self, byte: u8) -> bool {
        ((byte ^ self.flip) as i8) < self.below
    }
}

/// A [`Stop`] with `flip < 0x80` and `below >= 0`, so that it stops at every byte above `0x7F`.
#[derive(Clone, Copy)]
pub(crate) struct AsciiStop(Stop);

impl AsciiStop {
    /// All of `bytes`, if none is a stop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn whole(self, bytes: &[u8]) -> Option<&str> {
        // SAFETY: no byte is a stop, and every byte above 0x7F is one.
        (!contains(bytes, self.0)).then(|| unsafe { ascii_unchecked(bytes) })
    }

    /// The bytes ahead of the first stop.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn prefix(self, bytes: &[u8]) -> &str {
        // SAFETY: no byte ahead of the first stop is a stop, and every byte above 0x7F is one.
        unsafe { ascii_unchecked(until(bytes, self.0)) }
    }
}

/// # Safety
///
/// `bytes` must be ASCII.
#[inline]
unsafe fn ascii_unchecked(bytes: &[u8]) -> &str {
    debug_assert!(bytes.is_ascii());
    // SAFETY: ASCII is UTF-8.
    unsafe { core::str::from_utf8_unchecked(bytes) }
}

/// The bytes ahead of the first stop, or all of them.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn until(bytes: &[u8], stop: Stop) -> &[u8] {
    let len = bytes.len();
    let mask_at = |at| Block::load(chunk(bytes, at)).hits(stop).mask();
    let found = if len >= 32 {
        let mut at = 0;
        loop {
            let mask = mask_at(at) | mask_at(at + 16) << 16;
            if mask != 0 {
                break at + mask.trailing_zeros() as usize;
            }
            if at == len - 32 {
                break len;
            }
            at = (at + 32).min(len - 32);
        }
    } else if len >= 16 {
        (mask_at(0) | mask_at(len - 16) << (len - 16)).trailing_zeros() as usize
    } else if len >= 8 {
        let mask = Block::join(chunk(bytes, 0), chunk(bytes, len - 8))
            .hits(stop)
            .mask();
        (mask & 0xFF | (mask >> 8) << (len - 8)).trailing_zeros() as usize
    } else {
        bytes.iter().take_while(|byte| !stop.hits(**byte)).count()
    };
    &bytes[..found.min(len)]
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn contains(bytes: &[u8], stop: Stop) -> bool {
    sweep(bytes, None, 0, stop)
}

/// Copies `source`, XORed with `flip`, to a `target` of the same length. Returns whether `source` holds a stop.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn copy(source: &[u8], target: &mut [u8], flip: u8, stop: Stop) -> bool {
    sweep(source, Some(&mut target[..source.len()]), flip, stop)
}

/// Covers `source` with overlapping loads. Wide length classes keep branches predictable.
#[cfg_attr(not(debug_assertions), inline(always))]
fn sweep(source: &[u8], mut target: Option<&mut [u8]>, flip: u8, stop: Stop) -> bool {
    let len = source.len();
    macro_rules! word {
        ($int:ty, $at:expr) => {{
            let (at, bytes) = ($at, chunk(source, $at));
            if let Some(target) = &mut target {
                let flipped =
                    <$int>::from_ne_bytes(bytes) ^ <$int>::from_ne_bytes([flip; size_of::<$int>()]);
                target[at..at + size_of::<$int>()].copy_from_slice(&flipped.to_ne_bytes());
            }
            bytes
        }};
    }
    macro_rules! blocks {
        ($first:expr $(, $at:expr)*) => { blocks!(@one $first)$(.or(blocks!(@one $at)))* };
        (@one $at:expr) => {{
            let (at, block) = ($at, Block::load(chunk(source, $at)));
            if let Some(target) = &mut target {
                target[at..at + 16].copy_from_slice(&block.xor(flip).bytes());
            }
            block.hits(stop)
        }};
    }
    let hits = if (8..=32).contains(&len) {
        let last = len - 8;
        let ends = Block::join(word!(u64, 0), word!(u64, last));
        let middle = Block::join(word!(u64, last.min(8)), word!(u64, last.min(16)));
        ends.hits(stop).or(middle.hits(stop))
    } else if len > 64 {
        // Front to back, which is what prefetchers follow.
        let mut hits = blocks!(0, 16, 32, 48);
        let mut at = 64;
        while at < len - 64 {
            hits = hits.or(blocks!(at, at + 16, at + 32, at + 48));
            at += 64;
        }
        hits.or(blocks!(len - 64, len - 48, len - 32, len - 16))
    } else if len > 32 {
        blocks!(0, 16, len - 32, len - 16)
    } else if len >= 4 {
        let half = |bytes| u64::from(u32::from_le_bytes(bytes));
        let both = (half(word!(u32, 0)) | half(word!(u32, len - 4)) << 32).to_le_bytes();
        Block::join(both, both).hits(stop)
    } else if len > 0 {
        let ([a], [b], [c]) = (word!(u8, 0), word!(u8, len / 2), word!(u8, len - 1));
        return stop.hits(a) | stop.hits(b) | stop.hits(c);
    } else {
        return false;
    };
    hits.mask() != 0
}

#[inline]
pub(crate) fn chunk<const N: usize>(bytes: &[u8], at: usize) -> [u8; N] {
    let mut chunk = [0; N];
    chunk.copy_from_slice(&bytes[at..at + N]);
    chunk
}

use block::Block;

#[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(rowkey_portable)))]
mod block {
    use core::arch::x86_64::*;
    use core::mem::transmute;

    use super::Stop;

    #[derive(Clone, Copy)]
    pub struct Block(__m128i);

    // SAFETY, for each block below: the `cfg` above proves that SSE2 is there, no intrinsic takes a
    // pointer, and every bit pattern is a valid `__m128i` and a valid `[u8; 16]`.
    impl Block {
        #[inline]
        pub fn load(bytes: [u8; 16]) -> Self {
            Self(unsafe { transmute::<[u8; 16], __m128i>(bytes) })
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn bytes(self) -> [u8; 16] {
            unsafe { transmute::<__m128i, [u8; 16]>(self.0) }
        }
        #[inline]
        pub fn join(low: [u8; 8], high: [u8; 8]) -> Self {
            Self(unsafe { _mm_set_epi64x(i64::from_le_bytes(high), i64::from_le_bytes(low)) })
        }
        #[inline]
        pub fn xor(self, flip: u8) -> Self {
            Self(unsafe { _mm_xor_si128(self.0, _mm_set1_epi8(flip as i8)) })
        }
        #[inline]
        pub fn or(self, other: Self) -> Self {
            Self(unsafe { _mm_or_si128(self.0, other.0) })
        }
        /// `FF` in each lane that holds a stop.
        #[inline]
        pub fn hits(self, stop: Stop) -> Self {
            Self(unsafe { _mm_cmplt_epi8(self.xor(stop.flip).0, _mm_set1_epi8(stop.below)) })
        }
        /// Each lane's top bit, the first lane lowest.
        #[inline]
        pub fn mask(self) -> u32 {
            unsafe { _mm_movemask_epi8(self.0) as u32 }
        }
    }
}

/// The same operations lane by lane, for the optimiser to vectorise on other processors.
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2", not(rowkey_portable))))]
mod block {
    use core::array::from_fn;

    use super::{Stop, chunk};

    #[derive(Clone, Copy)]
    pub struct Block([u8; 16]);

    impl Block {
        #[inline]
        pub fn load(bytes: [u8; 16]) -> Self {
            Self(bytes)
        }
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn bytes(self) -> [u8; 16] {
            self.0
        }
        #[inline]
        pub fn join(low: [u8; 8], high: [u8; 8]) -> Self {
            Self(from_fn(
                |lane| if lane < 8 { low[lane] } else { high[lane - 8] },
            ))
        }
        #[inline]
        pub fn xor(self, flip: u8) -> Self {
            Self(from_fn(|lane| self.0[lane] ^ flip))
        }
        #[inline]
        pub fn or(self, other: Self) -> Self {
            Self(from_fn(|lane| self.0[lane] | other.0[lane]))
        }
        #[inline]
        pub fn hits(self, stop: Stop) -> Self {
            Self(from_fn(
                |lane| if stop.hits(self.0[lane]) { 0xFF } else { 0 },
            ))
        }
        #[inline]
        pub fn mask(self) -> u32 {
            // The product gathers the eight top bits in the top byte.
            let half = |at| {
                let tops = u64::from_le_bytes(chunk(&self.0, at)) & 0x8080_8080_8080_8080;
                (tops.wrapping_mul(0x0002_0408_1020_4081) >> 56) as u32
            };
            half(0) | half(8) << 8
        }
    }
}

#[cfg(test)]
mod tests {
    use alloc::vec;
    use alloc::vec::Vec;

    use super::*;

    #[test]
    fn every_length_finds_a_stop_at_every_place() {
        for len in 0..200 {
            for at in 0..=len {
                let bytes: Vec<u8> = (0..len)
                    .map(|i| if i == at { 1 } else { 2 + i as u8 })
                    .collect();
                assert_eq!(until(&bytes, Stop::under(2)).len(), at);
                let mut target = vec![0; len];
                assert_eq!(copy(&bytes, &mut target, 0xFF, Stop::under(2)), at < len);
                assert!(
                    target
                        .iter()
                        .zip(&bytes)
                        .all(|(copied, byte)| *copied == !byte)
                );
            }
        }
    }

    #[test]
    fn an_ascii_stop_adds_exactly_the_high_bytes() {
        let stops = (0..=255)
            .map(Stop::at)
            .chain((0..=0x7F).map(Stop::under))
            .chain([Stop::NEVER]);
        for stop in stops {
            for byte in 0..=255 {
                assert_eq!(
                    stop.or_non_ascii().0.hits(byte),
                    stop.hits(byte) || byte > 0x7F
                );
            }
        }
    }
}
