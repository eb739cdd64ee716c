//! The second half of a load, in which threads write the sorted rows.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::sort::Sorted;
use super::{Options, Progress, Report};
use crate::{Error, Result};

const ROWS_PER_REPORT: u64 = 1 << 15;

/// What was seen of the rows as they came.
#[derive(Default)]
pub(super) struct Tally {
    pub rows: u64,
    /// Tells a second attempt at a load from another load.
    pub hash: u64,
    pub longest_key: usize,
}

pub(super) struct Job {
    pub sorted: Sorted,
    pub options: Options,
    pub tally: Tally,
    written: AtomicU64,
    loaded: AtomicU64,
    stopped: AtomicBool,
}

impl Job {
    pub fn new(sorted: Sorted, tally: Tally, options: Options) -> Self {
        let (written, loaded, stopped) = Default::default();
        Self {
            sorted,
            options,
            tally,
            written,
            loaded,
            stopped,
        }
    }

    /// Runs `work` off the async threads. Dropping the future stops it at its next report.
    pub async fn run<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        struct StopOnDrop<'a>(Option<&'a Job>);
        impl Drop for StopOnDrop<'_> {
            fn drop(&mut self) {
                self.0.inspect(|job| job.stop());
            }
        }
        let (mut guard, job) = (StopOnDrop(Some(self)), Arc::clone(self));
        let outcome = tokio::task::spawn_blocking(move || work(&job)).await;
        guard.0 = None;
        outcome.map_err(Error::store)?
    }

    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    pub fn check_running(&self) -> Result<()> {
        match self.stopped.load(Relaxed) {
            true => Err(Error::store("the load was stopped")),
            false => Ok(()),
        }
    }

    /// Adds a row to a thread's own count, and now and then to the shared one.
    #[inline]
    pub fn count_written(&self, rows: &mut u64) -> Result<()> {
        *rows += 1;
        if !rows.is_multiple_of(ROWS_PER_REPORT) {
            return Ok(());
        }
        self.written.fetch_add(ROWS_PER_REPORT, Relaxed);
        self.count_loaded(0);
        self.check_running()
    }

    pub fn count_loaded(&self, rows: u64) {
        let loaded = self.loaded.fetch_add(rows, Relaxed) + rows;
        // Rows are written again after a split, and the last few of each file are not counted.
        let written = self.written.load(Relaxed).clamp(loaded, self.tally.rows);
        (self.options.on_progress)(Progress {
            given: self.tally.rows,
            written,
            loaded,
        });
    }

    pub fn report(&self, rows: u64) -> Report {
        Report {
            rows,
            repeated: self.tally.rows - rows,
            ..Report::default()
        }
    }

    pub fn scratch_error(&self, cause: std::io::Error) -> Error {
        scratch_error(&self.options, cause)
    }
}

#[cold]
pub(super) fn scratch_error(options: &Options, cause: std::io::Error) -> Error {
    Error::store(format!(
        "cannot sort the rows in {}: {cause}",
        options.scratch.display()
    ))
}
