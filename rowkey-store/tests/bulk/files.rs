//! Loads that only write the folder.

use std::path::Path;
use std::time::{Duration, SystemTime};

use rowkey::Splits;
use rowkey_store::bulk::Loader;

use super::*;

fn split_schema() -> Schema {
    schema().splits(Splits::from_points([[0x40], [0xC0]]).unwrap())
}

fn into(folder: &Path) -> Options {
    options().folder(folder.to_str().unwrap())
}

async fn write(options: Options, rows: &[(Key, Reading)]) -> Result<Report> {
    let mut loader = Loader::<Key, Reading>::offline(&split_schema(), options).await?;
    for (key, value) in rows {
        loader.put(key, value).await?;
    }
    loader.finish().await
}

#[tokio::test]
async fn files_stay_within_their_limit_and_appear_only_when_all_are_whole() {
    const LIMIT: u64 = 200_000;
    let folder = tempfile::tempdir().unwrap();
    let family = folder.path().join("d");
    let watched = family.clone();
    let options = into(folder.path()).max_file_size(LIMIT);
    let report = write(options.clone(), &random_rows(1, 20_000))
        .await
        .unwrap();

    assert_eq!(names_in(folder.path()), ["d", "x"]);
    let sizes = |family: &Path| -> Vec<u64> {
        names_in(family)
            .iter()
            .map(|name| family.join(name).metadata().unwrap().len())
            .collect()
    };
    let (large, small) = (sizes(&family), sizes(&folder.path().join("x")));
    assert_eq!(report.files, (large.len() + small.len()) as u64);
    assert!(large.iter().all(|&size| size <= LIMIT), "{large:?}");
    assert!(
        large.iter().filter(|&&size| size < LIMIT * 9 / 10).count() <= 3,
        "{large:?}"
    );

    // A report comes in the middle of the writing. The failure that it sets up leaves no file.
    std::fs::remove_dir_all(folder.path()).unwrap();
    let options = options
        .threads(1)
        .max_file_size(4 << 20)
        .on_progress(move |_| {
            assert!(names_in(&watched).iter().all(|name| name.starts_with('_')));
            let other = watched.with_file_name("x");
            std::fs::remove_dir_all(&other).unwrap();
            std::fs::write(other, "in the way").unwrap();
        });
    let error = write(options, &random_rows(2, 90_000))
        .await
        .unwrap_err()
        .to_string();
    assert!(error.contains("cannot create file://"), "{error}");
    assert_eq!(names_in(&family), [""; 0]);
}

#[tokio::test]
async fn a_folder_takes_a_second_attempt_and_other_workers_but_no_other_load() {
    let folder = tempfile::tempdir().unwrap();
    let (own, other) = (random_rows(1, 100), random_rows(2, 100));
    let files = || names_in(&folder.path().join("d")).len();
    write(into(folder.path()), &own).await.unwrap();
    let timestamp = write(into(folder.path()), &own)
        .await
        .unwrap()
        .timestamp
        .unwrap();
    assert_eq!(files(), 3);

    let error = write(into(folder.path()), &other)
        .await
        .unwrap_err()
        .to_string();
    assert!(error.contains("another load"), "{error}");
    write(into(folder.path()).timestamp(timestamp), &other)
        .await
        .unwrap();
    assert_eq!(files(), 6);
}

#[tokio::test]
async fn what_hbase_would_refuse_or_hide_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let tomorrow = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_millis() as u64 + 86_400_000;
    let mut huge = random_rows(1, 1);
    huge[0].1.note = Some("n".repeat(11 << 20));
    for (options, rows, cause) in [
        (into(folder.path()), &huge[..], "a cell of"),
        (into(folder.path()).timestamp(tomorrow), &[], "future"),
        (
            options().folder("s3://bucket/path"),
            &[],
            "neither a local path",
        ),
        (options(), &[], "needs a folder"),
    ] {
        let error = write(options, rows).await.unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }

    let expiring = Schema::of::<Key>().family(Family::new("d").ttl(Duration::from_secs(60)));
    let loader = Loader::<Key, ()>::offline(&expiring, into(folder.path()).timestamp(1000));
    let error = loader
        .await
        .unwrap()
        .finish()
        .await
        .unwrap_err()
        .to_string();
    assert!(error.contains("past the TTL"), "{error}");
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[tokio::test]
#[ignore = "needs HBase: run scripts/test-bulk"]
async fn hbases_tool_loads_the_shares_of_two_workers() {
    let store = cluster_without("workers").await;
    let rows = random_rows(3, 1500);
    let (odd, even): (Vec<_>, Vec<_>) =
        rows.iter().cloned().partition(|(key, _)| key.0[0] % 2 == 1);
    let folder = tempfile::tempdir().unwrap();

    // One worker has a connection, and creates the table. The other has only the schema.
    let (schema, options) = (split_schema(), into(folder.path()).files_only(true));
    let first = store
        .bulk_load::<Key, Reading>("workers", &schema, options, &odd)
        .await
        .unwrap();
    write(
        into(folder.path()).timestamp(first.timestamp.unwrap()),
        &even,
    )
    .await
    .unwrap();
    assert_holds(&store, "workers", &Model::new()).await;

    ask_java(&format!("tool workers file://{}", folder.path().display()));
    assert_java_finds("workers", &model(&rows));
}
