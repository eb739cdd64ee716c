//! The HFile writer, alone and as judged by HBase's own reader. `scripts/test-bulk` runs the judge.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::process::Command;

use fastrand::Rng;
use rowkey_hbase::hfile::Writer;
use rowkey_hbase::{MAX_CELL_LEN, MAX_KEY_LEN};

const TIMESTAMP: u64 = 1_700_000_000_000;

type Columns = BTreeMap<Vec<u8>, Vec<u8>>;
/// Each row says whether it replaces what is older.
type Rows = BTreeMap<Vec<u8>, (bool, Columns)>;

fn random_bytes(rng: &mut Rng, len: usize) -> Vec<u8> {
    (0..len).map(|_| rng.u8(..)).collect()
}

fn random_rows(seed: u64, count: usize, prefix: usize, max_value: usize) -> Rows {
    let mut rng = Rng::with_seed(seed);
    let row = |_| {
        let len = rng.usize(1..12);
        let key = [vec![0xE9; prefix], random_bytes(&mut rng, len)].concat();
        let replace = rng.usize(..4) == 0;
        let columns = (0..rng.usize(usize::from(!replace)..3)).map(|_| {
            let (qualifier, value) = (rng.usize(..3), rng.usize(..=max_value));
            (random_bytes(&mut rng, qualifier), vec![rng.u8(..); value])
        });
        (key, (replace, columns.collect()))
    };
    (0..count).map(row).collect()
}

fn pinned_rows() -> Rows {
    let row = |n: u32| {
        let key = [&n.to_be_bytes()[..], &[0xF0; 3][..n as usize % 4]].concat();
        (
            key,
            (
                n % 5 == 0,
                Columns::from([(b"q".to_vec(), n.to_string().into_bytes())]),
            ),
        )
    };
    (0..5000).map(row).collect()
}

/// The file, and the size that the writer promised before the last row.
fn write(rows: &Rows) -> (Vec<u8>, u64) {
    let mut writer = Writer::new(Vec::new(), b"f", TIMESTAMP).unwrap();
    let mut promised = 0;
    for (key, (replace, columns)) in rows {
        let len = columns.iter().map(|(q, v)| q.len() + v.len()).sum();
        promised = writer.size_with(key.len(), columns.len(), len);
        let columns = columns.iter().map(|(q, v)| (&q[..], &v[..]));
        match replace {
            true => writer.replace(key, columns).unwrap(),
            false => writer.put(key, columns).unwrap(),
        }
    }
    (writer.finish().unwrap(), promised)
}

/// The checksum that the judge prints, of the cells in HBase's order.
fn checksum(rows: &Rows) -> u32 {
    let mut checksum = 0;
    for (key, (replace, columns)) in rows {
        let mut cells: Vec<_> = columns
            .iter()
            .map(|(q, v)| (&q[..], TIMESTAMP, 4, &v[..]))
            .collect();
        cells.extend(replace.then_some((&[][..], TIMESTAMP - 1, 14, &[][..])));
        cells.sort_by_key(|&(qualifier, timestamp, ..)| (qualifier, !timestamp));
        for (qualifier, timestamp, kind, value) in cells {
            let cell = [
                key,
                &b"f"[..],
                qualifier,
                &timestamp.to_be_bytes(),
                &[kind],
                value,
            ];
            checksum = crc32c::crc32c_append(checksum, &cell.concat());
        }
    }
    checksum
}

#[test]
#[ignore = "needs HBase's jars: run scripts/test-bulk"]
fn hbase_reads_every_cell_and_uses_the_index_and_the_filter() {
    let cluster =
        std::env::var("ROWKEY_HBASE_CLUSTER").expect("ROWKEY_HBASE_CLUSTER must name a cluster");
    let cases = [
        (pinned_rows(), 1),
        (random_rows(1, 1, 0, 5), 1),
        (random_rows(2, 300, 0, 5), 1),
        (random_rows(3, 160_000, 0, 20), 1),
        (random_rows(4, 200, 0, 300_000), 1),
        (random_rows(5, 20_000, 1000, 20), 2),
        (random_rows(6, 1200, MAX_KEY_LEN - 11, 20), 3),
    ];
    let folder = tempfile::tempdir().unwrap();
    let manifest = env!("CARGO_MANIFEST_DIR");
    let mut judge = Command::new(format!("{manifest}/../scripts/hbase-cluster"));
    judge.args([
        "java",
        &cluster,
        &format!("{manifest}/tests/java/HFileJudge.java"),
    ]);
    for (number, (rows, _)) in cases.iter().enumerate() {
        let path = folder.path().join(number.to_string());
        std::fs::write(&path, write(rows).0).unwrap();
        judge.arg(path);
    }
    let output = judge.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );

    let verdicts = String::from_utf8(output.stdout).unwrap();
    println!("{verdicts}");
    assert_eq!(verdicts.lines().count(), cases.len());
    for (verdict, (rows, levels)) in verdicts.lines().zip(&cases) {
        let found: Vec<u32> = verdict.split(' ').map(|n| n.parse().unwrap()).collect();
        assert_eq!(found[..2], [checksum(rows), *levels]);
        assert!(found[2] >= 95, "the filter rejects {}%", found[2]);
        assert!(
            rows.len() < 10_000 && *levels == 1 || (45..=55).contains(&found[3]),
            "splits at {}%",
            found[3]
        );
    }
}

#[test]
fn a_file_is_never_larger_than_promised() {
    let mut rng = Rng::with_seed(7);
    for seed in 0..24 {
        let (count, prefix, max_value) =
            [(3000, 0, 0), (40, 0, 100_000), (100, MAX_KEY_LEN - 11, 0)][seed as usize % 3];
        let (file, promised) = write(&random_rows(seed, rng.usize(1..count), prefix, max_value));
        assert!(file.len() as u64 <= promised, "seed {seed}");
    }
    let (file, promised) = write(&random_rows(0, 20_000, 0, 100));
    assert!(promised < file.len() as u64 * 105 / 100);
}

#[test]
fn a_refused_row_leaves_the_file_as_it_was() {
    let one = [(&b"q"[..], &b"v"[..])];
    let huge = vec![0; MAX_CELL_LEN];
    let mut clean = Writer::new(Vec::new(), b"f", TIMESTAMP).unwrap();
    let mut tried = Writer::new(Vec::new(), b"f", TIMESTAMP).unwrap();
    clean.put(b"m", one).unwrap();
    tried.put(b"m", one).unwrap();
    for (outcome, cause) in [
        (tried.put(b"a", one), "\"a\" does not sort after \"m\""),
        (tried.put(b"m", one), "\"m\" does not sort after \"m\""),
        (tried.put(b"", one), "empty"),
        (
            tried.put(&huge[..=MAX_KEY_LEN], one),
            "row key of 32768 bytes",
        ),
        (tried.replace(b"x", [one[0], one[0]]), "column \"q\""),
        (tried.put(b"x", [one[0], (b"r", &huge)]), "a cell of"),
    ] {
        let error = outcome.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidInput);
        assert!(error.to_string().contains(cause), "{error}");
    }
    tried.put(b"z", []).unwrap();
    assert_eq!(tried.finish().unwrap(), clean.finish().unwrap());
}

#[test]
fn what_hbase_cannot_load_is_refused() {
    assert!(Writer::new(Vec::new(), b"f", 1).unwrap().finish().is_err());
    assert!(Writer::new(Vec::new(), &[b'f'; 128], 1).is_err());
    for timestamp in [0, i64::MAX as u64] {
        assert!(Writer::new(Vec::new(), b"f", timestamp).is_err());
    }
}

/// Pins bytes that HBase has read, so that the tests without Java notice a change too.
#[test]
fn the_bytes_stay_the_same() {
    let (file, _) = write(&pinned_rows());
    assert_eq!((file.len(), crc32c::crc32c(&file)), (195_944, 976_327_113));
}
