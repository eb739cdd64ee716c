//! `create` and `regions` on a real store, which must hold in each region what the analysis foretold.

mod common;

use common::flights::{ByFlight, ByOrigin, ByTime};
use common::{Sandbox, flights};
use rowkey::RowKey;
use rowkey_input::Rows;
use rowkey_store::blocking::Store;
use rowkey_store::{Family, Schema};
use serde::de::DeserializeOwned;
use serde_json::Value;

fn column(regions: &Value, name: &str) -> Vec<Value> {
    let regions = regions.as_array().unwrap().iter();
    regions.map(|region| region[name].clone()).collect()
}

/// Returns the table's regions with their rows, once they have matched the analysis.
fn check<K>(sandbox: &Sandbox, url: &str, key: &str, splits: &str) -> Value
where
    K: for<'k> RowKey<Key<'k> = K> + DeserializeOwned,
{
    let created = sandbox.run(&format!(
        "create {url} -k {key} -r 16 -f info,in_memory{splits}"
    ));
    assert!(
        created
            .out
            .ends_with(&format!("Created `{key}` with 16 regions.\n")),
        "{}",
        created.errors
    );
    {
        let schema = Schema::of::<K>().family(Family::new("info"));
        let table = Store::open(url)
            .unwrap()
            .open_table::<K, ()>(key, &schema)
            .unwrap();
        assert_eq!(table.families(), [Family::new("info").in_memory()]);
        let rows = sandbox.read("flights.csv");
        let rows = Rows::<K>::from_reader("flights", rows.as_bytes()).unwrap();
        table.put_all(rows.map(|key| (key.unwrap(), ()))).unwrap();
    }
    let foretold = &sandbox.json(&format!("hotspots -k {key} @flights.csv"))[0];
    assert!(foretold["repeats"].as_u64().unwrap() >= 100);
    let held = sandbox.json(&format!("regions {url} {key} --count"));
    for name in ["start", "start_fields", "rows", "share"] {
        assert_eq!(
            column(&held, name),
            column(&foretold["regions"], name),
            "{key}: {name}"
        );
    }
    held
}

/// Returns each design's name, regions and rows.
fn check_every_design(sandbox: &Sandbox, url: &str) -> [(&'static str, Value); 3] {
    // Repeats make the rows differ from the writes.
    let rows = sandbox.read("flights.csv");
    let again = rows
        .lines()
        .skip(1)
        .take(100)
        .map(|line| format!("{line}\n"));
    sandbox.write(
        "flights.csv",
        &format!("{rows}{}", String::from_iter(again)),
    );
    let tables = [
        (
            "by_time",
            check::<ByTime>(sandbox, url, "by_time", " --sample @flights.csv"),
        ),
        (
            "by_origin",
            check::<ByOrigin>(sandbox, url, "by_origin", ""),
        ),
        (
            "by_flight",
            check::<ByFlight>(sandbox, url, "by_flight", ""),
        ),
    ];

    let uncounted = sandbox.run(&format!("regions {url} by_flight")).out;
    assert!(
        uncounted.ends_with("salt: 15\n") && !uncounted.contains("rows"),
        "{uncounted}"
    );
    for (line, cause) in [
        (
            format!("create {url} -k by_flight --servers 2"),
            "already exists",
        ),
        (format!("regions {url} absent"), "does not exist"),
        (
            format!("regions {url} by_flight -k by_origin"),
            "other keys than `by_origin`",
        ),
    ] {
        let run = sandbox.run(&line);
        assert!(
            run.code == 2 && run.errors.contains(cause),
            "{line}: {}",
            run.errors
        );
    }
    tables
}

#[test]
fn redb_holds_what_was_foretold() {
    let folder = tempfile::tempdir().unwrap();
    let url = format!("redb:{}", folder.path().join("flights.redb").display());
    check_every_design(&Sandbox::new(flights::cli()), &url);
}

#[test]
#[ignore = "needs HBase: run scripts/test-tools"]
fn hbase_holds_what_was_foretold() {
    let setting = |name| std::env::var(name).expect("run scripts/test-tools");
    let sandbox = Sandbox::new(flights::cli());
    if let Some(file) = std::env::var_os("ROWKEY_FLIGHTS") {
        sandbox.write("flights.csv", &std::fs::read_to_string(file).unwrap());
    }
    let tables = check_every_design(&sandbox, &setting("ROWKEY_HBASE_URL"));

    let judge = std::process::Command::new("../scripts/hbase-cluster")
        .args([
            "java",
            &setting("ROWKEY_HBASE_CLUSTER"),
            "tests/java/RowsPerRegion.java",
        ])
        .args(tables.iter().map(|(name, _)| name))
        .output()
        .unwrap();
    assert!(
        judge.status.success(),
        "{}",
        String::from_utf8_lossy(&judge.stderr)
    );
    let rows = tables
        .iter()
        .flat_map(|(_, regions)| column(regions, "rows"));
    assert_eq!(
        String::from_utf8_lossy(&judge.stdout),
        String::from_iter(rows.map(|rows| format!("{rows}\n")))
    );
}
