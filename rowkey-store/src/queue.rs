//! The one way in which a process writes to a table, whichever handle or writer it uses.
//!
//! A write takes its place in the table's [`Queue`] when it is called. A task on [`RUNTIME`] then waits for
//! the earlier writes to its keys, sends it, and keeps its place until nothing of it can land any more. The
//! caller only watches, so cancelling it, or blocking its thread, neither reorders nor stalls anything.

mod batches;
mod delivery;
mod order;
mod single;
mod turn;

use std::sync::{Arc, LazyLock};

pub(crate) use batches::Batches;
#[cfg(any(feature = "bigtable", feature = "hbase"))]
pub(crate) use delivery::write_unqueued;
pub(crate) use order::Queue;
use tokio::runtime::{Builder, Runtime};

use crate::raw::{Mode, RawTable, Rows, Write};
use crate::{Error, Result};

/// No code of the user's runs here, so it goes on while a dropped writer waits for it.
pub(crate) static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    Builder::new_multi_thread()
        .worker_threads(cores.div_ceil(4).min(4))
        .thread_name("rowkey-writes")
        .enable_all()
        .build()
        .expect("a thread can be started")
});

/// Runs work that uses a store's connections for writes, which belong to [`RUNTIME`].
pub(crate) async fn on_runtime<T: Send + 'static>(
    work: impl Future<Output = Result<T>> + Send + 'static,
) -> Result<T> {
    struct AbortOnDrop(tokio::task::AbortHandle);
    impl Drop for AbortOnDrop {
        fn drop(&mut self) {
            self.0.abort();
        }
    }
    let task = RUNTIME.spawn(work);
    let _abort = AbortOnDrop(task.abort_handle());
    task.await.map_err(Error::store)?
}

/// One handle's way into a table.
#[derive(Clone)]
pub(crate) struct Outlet {
    pub raw: Arc<dyn RawTable>,
    pub queue: Arc<Queue>,
    pub write_once: bool,
}

impl Outlet {
    fn plain(&self, rows: Arc<Rows>) -> Write {
        let mode = Mode::Plain {
            write_once: self.write_once,
        };
        Write { rows, mode }
    }
}
