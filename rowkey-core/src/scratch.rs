//! Working space that stays on the stack for keys of ordinary length.

use alloc::vec;

use crate::error::Cause;
use crate::io::Writer;

const SMALL: usize = 64;
const LARGE: usize = 512;

/// Lends `len` bytes. The small size exists because clearing the large one shows on short strings.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn with_scratch<R>(len: usize, work: impl FnOnce(&mut [u8]) -> R) -> R {
    let (mut small, mut large, mut heap);
    work(if len <= SMALL {
        small = [0; SMALL];
        &mut small[..len]
    } else if len <= LARGE {
        large = [0; LARGE];
        &mut large[..len]
    } else {
        heap = vec![0; len];
        &mut heap
    })
}

/// Runs `write` with ever more room until it fits, and lends what it wrote to `then`.
pub(crate) fn with_written<T, R>(
    mut write: impl FnMut(&mut Writer<'_>) -> Result<T, Cause>,
    mut then: impl FnMut(&[u8], T) -> Result<R, Cause>,
) -> Result<R, Cause> {
    let mut len = LARGE;
    loop {
        let done = with_scratch(len, |scratch| {
            let mut out = Writer::new(scratch);
            match write(&mut out) {
                Err(Cause::NO_ROOM) => None,
                written => Some(written.and_then(|value| then(out.written(), value))),
            }
        });
        match done {
            Some(result) => return result,
            None => len *= 4,
        }
    }
}
