//! What every load into HBase settles first: its time and its folder.

use std::time::{Duration, SystemTime};

use tokio::task::spawn_blocking;

use super::Folder;
use super::files::Files;
use crate::bulk::Options;
use crate::bulk::job::Job;
use crate::{Error, Family, Result};

/// HBase's default `hbase.hregion.max.filesize`.
const MAX_REGION_SIZE: u64 = 10 << 30;
/// How far one worker's clock may lag behind the one that chose the timestamp.
const CLOCK_SKEW_MILLIS: u64 = 30_000;

pub(super) struct Setting {
    pub folder: Folder,
    pub began: u64,
}

impl Setting {
    pub async fn begin(options: &Options, user: Option<String>) -> Result<Self> {
        // The timestamp must be later than every earlier write, and earlier than every later one.
        let began = now() + 1;
        tokio::time::sleep(Duration::from_millis(2)).await;
        if let Some(timestamp) = options.timestamp
            && !(1..began + CLOCK_SKEW_MILLIS).contains(&timestamp)
        {
            return Err(Error::Invalid(format!(
                "the timestamp {timestamp} is not a past time in milliseconds since 1970; cells from the \
                 future would hide later writes"
            )));
        }
        let location = options.folder.clone();
        let open = move || match location {
            Some(location) => Folder::open(&location, user.as_deref()),
            None => Folder::private(),
        };
        Ok(Self {
            folder: spawn_blocking(open).await.map_err(Error::store)??,
            began,
        })
    }
}

/// The files of a load that replaces no rows and skips none.
pub(super) fn plan_files(
    job: &Job,
    folder: &Folder,
    families: &[Family],
    timestamp: u64,
) -> Result<Files> {
    let age = Duration::from_millis(now().saturating_sub(timestamp));
    if let Some(family) = families
        .iter()
        .find(|family| family.ttl.is_some_and(|ttl| ttl <= age))
    {
        return Err(Error::Invalid(format!(
            "cells with the load's timestamp, {timestamp}, are already past the TTL of the family `{}`",
            family.name
        )));
    }
    let mut names: Vec<&String> = families.iter().map(|family| &family.name).collect();
    names.sort();
    Ok(Files {
        families: names
            .into_iter()
            .map(|name| (name.clone(), folder.child(name)))
            .collect(),
        stem: format!("{timestamp}-{:016x}", job.tally.hash),
        timestamp,
        replace: false,
        max_size: job.options.max_file_size.unwrap_or(MAX_REGION_SIZE),
        skip: Vec::new(),
        pieces: Default::default(),
    })
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH
        .elapsed()
        .unwrap_or_default()
        .as_millis() as u64
}
