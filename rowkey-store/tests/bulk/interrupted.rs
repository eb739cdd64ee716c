//! Loads during which a region splits, the process is killed or the server says no.

use std::process::Command;
use std::sync::Once;

use super::*;

const KILLED: i32 = 99;

fn rows() -> Vec<(Key, Reading)> {
    random_rows(1, 1000)
}

fn in_folder(folder: &str) -> Options {
    options().threads(1).even_regions(4).folder(folder)
}

/// Loads in a process that ends without any cleaning up once the first region is loaded.
async fn kill_a_load(test: &str, name: &str, folder: &str) -> Store {
    if let Ok(folder) = std::env::var("ROWKEY_DOOMED_FOLDER") {
        let store = cluster_without(name).await;
        let options = in_folder(&folder).on_progress(|_| std::process::exit(KILLED));
        panic!("{:?}", load(&store, name, options, &rows()).await);
    }
    let mut child = Command::new(std::env::current_exe().unwrap());
    child
        .args(["--ignored", "--exact", &format!("interrupted::{test}")])
        .env("ROWKEY_DOOMED_FOLDER", folder);
    let output = child.output().unwrap();
    assert_eq!(output.status.code(), Some(KILLED), "{output:?}");
    Store::open(&common::cluster("url", &[])).await.unwrap()
}

async fn a_second_attempt_undoes_no_newer_write(test: &str, name: &str, folder: &str) {
    let store = kill_a_load(test, name, folder).await;
    let mut expected = model(&rows());
    let counts: Vec<u64> = store
        .count_rows(name)
        .await
        .unwrap()
        .iter()
        .map(|region| region.1)
        .collect();
    assert!(counts[0] > 0 && counts[1..] == [0; 3], "{counts:?}");

    // The compaction leaves no trace of the delete, so only the load's own notes can honour it.
    let table = open(&store, name).await;
    table
        .delete(&expected.pop_first().unwrap().0)
        .await
        .unwrap();
    ask_java(&format!("compact {name}"));
    table.delete(&expected.pop_last().unwrap().0).await.unwrap();
    for (key, value) in expected.iter_mut().step_by(50) {
        *value = Reading {
            note: Some(PUT.into()),
            extra: None,
            count: None,
        };
        table.put(key, value).await.unwrap();
    }

    let other_rows = load(&store, name, in_folder(folder), &rows()[1..]).await;
    assert!(
        matches!(other_rows, Err(Error::TableNotEmpty(_))),
        "{other_rows:?}"
    );
    let report = load(&store, name, in_folder(folder), &rows())
        .await
        .unwrap();
    assert_eq!(
        (report.rows, report.loaded_earlier),
        (expected.len() as u64 + 2, Some(counts[0]))
    );
    assert_java_finds(name, &expected);
    let third = load(&store, name, in_folder(folder), &rows()).await;
    assert!(matches!(third, Err(Error::TableNotEmpty(_))), "{third:?}");
}

#[tokio::test]
#[ignore = "needs HBase: run scripts/test-bulk"]
async fn killed_with_a_local_folder() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    a_second_attempt_undoes_no_newer_write("killed_with_a_local_folder", "killed", path).await;
    assert_eq!(names_in(folder.path()), [""; 0]);
}

#[tokio::test]
#[ignore = "needs HBase on HDFS: run scripts/test-bulk"]
async fn killed_with_a_folder_on_hdfs() {
    a_second_attempt_undoes_no_newer_write(
        "killed_with_a_folder_on_hdfs",
        "killed_on_hdfs",
        &hdfs_folder("killed"),
    )
    .await;
}

#[tokio::test]
#[ignore = "needs HBase: run scripts/test-bulk"]
async fn notes_about_a_dropped_table_skip_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().to_str().unwrap();
    let store = kill_a_load("notes_about_a_dropped_table_skip_nothing", "dropped", path).await;
    store.drop_table("dropped").await.unwrap();
    load(&store, "dropped", in_folder(path), &rows())
        .await
        .unwrap();
    assert_holds(&store, "dropped", &model(&rows())).await;
}

#[tokio::test]
#[ignore = "needs HBase: run scripts/test-bulk"]
async fn regions_split_meanwhile() {
    let (store, once) = (cluster_without("splitting").await, Once::new());
    let options = options().threads(1).even_regions(3).on_progress(move |_| {
        once.call_once(|| {
            ask_java("split splitting 80");
            ask_java("split splitting e0");
        });
    });
    let (expected, report) = (
        model(&rows()),
        load(&store, "splitting", options, &rows()).await.unwrap(),
    );
    assert_eq!((report.rows, report.files), (expected.len() as u64, 2 * 5));
    assert_java_finds("splitting", &expected);
}

#[tokio::test]
#[ignore = "needs HBase: run scripts/test-bulk"]
async fn a_failure_says_what_was_loaded() {
    let (store, folder) = (
        cluster_without("failing").await,
        tempfile::tempdir().unwrap(),
    );
    let (path, options) = (
        folder.path().to_owned(),
        in_folder(folder.path().to_str().unwrap()),
    );
    let failing = options.clone().on_progress(move |_| {
        let files = path.join(&names_in(&path)[0]).join("files");
        std::fs::remove_dir_all(&files).unwrap();
        std::fs::write(files, "in the way").unwrap();
    });
    let Err(Error::Unfinished(unfinished)) = load(&store, "failing", failing, &rows()).await else {
        panic!("the load did not stop");
    };
    let mut loaded = model(&rows());
    loaded.retain(|key, _| unfinished.keys.iter().any(|keys| keys.contains(&key.0)));
    assert!(unfinished.rows > 0 && unfinished.rows == loaded.len() as u64);
    assert_holds(&store, "failing", &loaded).await;

    let report = load(&store, "failing", options, &rows()).await.unwrap();
    assert_eq!(report.timestamp, Some(unfinished.timestamp));
    assert_holds(&store, "failing", &model(&rows())).await;
}

#[tokio::test]
#[ignore = "needs HBase: run scripts/test-bulk"]
async fn a_refusal_names_the_user_and_the_file() {
    cluster_without("refused").await;
    let store = Store::open(&format!("{}?user=ann", common::cluster("url", &[])))
        .await
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let error = load(
        &store,
        "refused",
        in_folder(folder.path().to_str().unwrap()),
        &rows(),
    )
    .await;
    let error = error.unwrap_err().to_string();
    assert!(
        ["refused file://", "`ann`", "after 0 rows"]
            .iter()
            .all(|part| error.contains(part)),
        "{error}"
    );

    // The default folder works under any name.
    load(&store, "refused", options(), &rows()).await.unwrap();
    assert_holds(&store, "refused", &model(&rows())).await;
}
