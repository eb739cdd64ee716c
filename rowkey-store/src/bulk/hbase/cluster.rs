//! A load with a connection to the cluster, which can be a second attempt.

use std::sync::Arc;

use rowkey_hbase::{self as hbase, Client, Descriptor, Fetch, MAX_KEY_LEN, Scan};
use tokio::runtime::Handle;
use tokio::task::spawn_blocking;

use super::export::export;
use super::files::{Files, Keys};
use super::for_each_region;
use super::handover::Courier;
use super::journal::{Journal, Journals};
use super::setting::{Setting, plan_files};
use crate::bulk::destination::Destination;
use crate::bulk::job::Job;
use crate::bulk::{Options, Report, Unfinished};
use crate::raw::{RawTable, Row};
use crate::stores::hbase::check_row;
use crate::{Error, Family, Region, Result};

pub(in crate::bulk) struct Cluster {
    setting: Setting,
    name: String,
    table: hbase::Table,
    user: String,
    journals: Arc<Journals>,
    had_rows: bool,
}

impl Cluster {
    pub async fn begin(client: &Client, name: &str, options: &Options) -> Result<Self> {
        let (table, user) = (client.table(name)?, client.config().user.clone());
        let setting = Setting::begin(options, Some(user.clone())).await?;
        let journals = Arc::new(Journals::new(
            setting.folder.clone(),
            &client.cluster_id().await?,
            name,
        ));
        let had_rows = match finds_a_row(&table, Scan::new(b"", None)).await {
            Err(hbase::Error::TableNotFound(_)) => false,
            found => found?,
        };
        // Whether an unfinished load is this one shows only once the rows have been read.
        if had_rows && !options.overwrite {
            let journals = Arc::clone(&journals);
            if spawn_blocking(move || journals.unfinished())
                .await
                .map_err(Error::store)??
                .is_empty()
            {
                return Err(Error::TableNotEmpty(name.to_owned()));
            }
        }
        Ok(Self {
            setting,
            name: name.to_owned(),
            table,
            user,
            journals,
            had_rows,
        })
    }

    fn load(&self, job: &Job, families: &[Family]) -> Result<Report> {
        let (options, runtime) = (&job.options, Handle::current());
        let is_this_load = |&(rows, timestamp): &(u64, u64)| {
            rows == job.tally.hash && options.timestamp.is_none_or(|given| given == timestamp)
        };
        let earlier = self
            .journals
            .unfinished()?
            .into_iter()
            .filter(is_this_load)
            .max();
        let earlier = earlier.map(|(_, timestamp)| timestamp);
        if self.had_rows && !options.overwrite && earlier.is_none() {
            return Err(Error::TableNotEmpty(self.name.clone()));
        }
        let timestamp = earlier.or(options.timestamp).unwrap_or(self.setting.began);
        let journal = self.journals.journal(job.tally.hash, timestamp);

        let descriptor = runtime.block_on(self.table.describe())?;
        check_unencrypted(&descriptor)?;
        let folder = match options.files_only {
            true => self.setting.folder.clone(),
            false => journal.files(),
        };
        let mut files =
            plan_files(job, &folder, families, timestamp).map_err(|error| match earlier {
                Some(_) => Error::Invalid(format!(
                    "{error}. To start afresh, remove {}",
                    journal.folder.url()
                )),
                None => error,
            })?;
        files.replace = self.had_rows;
        if let Some(limit) = region_size(&descriptor) {
            files.max_size = options.max_file_size.map_or(limit, |size| size.min(limit));
        }
        let regions = runtime.block_on(self.table.regions())?;
        if options.files_only {
            let points: Vec<_> = regions.iter().filter_map(hbase::Region::end).collect();
            return export(job, &files, &folder, &Region::between(&points));
        }

        // Each attempt has its own names, for its notes and against a late call of the one before.
        files.stem = format!("attempt-{}", self.setting.began);
        journal.begin()?;
        let report = self.hand_over(job, files, &journal, &regions)?;
        Ok(Report {
            loaded_earlier: earlier.and(report.loaded_earlier),
            ..report
        })
    }

    fn hand_over(
        &self,
        job: &Job,
        mut files: Files,
        journal: &Journal,
        regions: &[hbase::Region],
    ) -> Result<Report> {
        let runtime = Handle::current();
        // Loading these again would bring back rows that were deleted and compacted away since.
        let mut noted_rows = 0;
        for (keys, rows) in journal.read()? {
            if runtime.block_on(still_holds(&self.table, &keys, files.timestamp))? {
                files.skip.push(keys);
                noted_rows += rows;
            }
        }
        files.skip.sort_by(|a, b| a.start().cmp(b.start()));

        let courier = Courier::new(job, &files, journal, &self.table, &self.user, regions);
        let outcome = for_each_region(job, regions, |region| {
            courier.load(region.start(), region.end())
        });
        let pieces = courier.into_loaded();
        let rows: u64 = pieces.iter().map(|piece| piece.rows).sum();
        if let Err(cause) = outcome.and_then(|()| journal.finish()) {
            // This only frees the disk, as the next attempt would.
            let _ = journal.clear_files();
            let loaded = pieces.into_iter().filter(|piece| piece.rows > 0);
            let mut keys: Vec<Keys> = loaded
                .map(|piece| piece.first..=piece.last)
                .chain(files.skip)
                .collect();
            keys.sort_by(|a, b| a.start().cmp(b.start()));
            let (rows, timestamp, record) =
                (rows + noted_rows, files.timestamp, journal.notes().url());
            return Err(Error::Unfinished(Box::new(Unfinished {
                cause,
                rows,
                keys,
                timestamp,
                record,
            })));
        }
        let skipped = pieces.iter().map(|piece| piece.skipped).sum();
        Ok(Report {
            files: pieces.iter().map(|piece| piece.families.len() as u64).sum(),
            timestamp: Some(files.timestamp),
            loaded_earlier: Some(skipped),
            ..job.report(rows + skipped)
        })
    }
}

impl Destination for Cluster {
    fn check(&self, row: Row<'_>) -> Result<()> {
        check_row(row)
    }

    fn write(&self, job: &Job, table: Option<&dyn RawTable>) -> Result<Report> {
        self.load(
            job,
            &table
                .expect("a cluster has the table")
                .definition()
                .families,
        )
    }
}

fn region_size(descriptor: &Descriptor) -> Option<u64> {
    let size = |name| {
        descriptor
            .attributes
            .get(name)?
            .parse()
            .ok()
            .filter(|&size| size > 0)
    };
    size("MAX_FILESIZE").or_else(|| size("hbase.hregion.max.filesize"))
}

fn check_unencrypted(descriptor: &Descriptor) -> Result<()> {
    match descriptor
        .families
        .iter()
        .find(|(_, attributes)| attributes.contains_key("ENCRYPTION"))
    {
        Some((name, _)) => Err(Error::Invalid(format!(
            "the family `{name}` is encrypted, and a bulk load would store its cells in the clear"
        ))),
        None => Ok(()),
    }
}

/// Whether the table still has a cell that the load put among these keys. It may have been emptied since.
async fn still_holds(table: &hbase::Table, keys: &Keys, timestamp: u64) -> hbase::Result<bool> {
    let mut end = [&keys.end()[..], &[0]].concat();
    end.truncate(MAX_KEY_LEN);
    finds_a_row(
        table,
        Scan::new(keys.start(), Some(&end)).written_at(timestamp),
    )
    .await
}

async fn finds_a_row(table: &hbase::Table, scan: Scan) -> hbase::Result<bool> {
    let one = Fetch {
        release: true,
        ..Fetch::rows(1)
    };
    Ok(!table.scan(scan.keys_only(true)).next(one).await?.is_empty())
}
