use std::collections::BTreeMap;

use fastrand::Rng;

use super::*;

type Model = BTreeMap<Vec<u8>, Vec<u8>>;

/// Few distinct bytes make repeats, keys that start with one another, and ties in the first 16 bytes.
fn random_key(rng: &mut Rng, prefix: usize) -> Vec<u8> {
    let mut key = vec![b'k'; prefix];
    if rng.bool() {
        key.extend([0; 15]);
    }
    key.extend((0..rng.usize(0..7)).map(|_| [0, 1, 0x80, 0xFF][rng.usize(..4)]));
    key
}

fn collect(sorted: &Sorted, start: &[u8], end: Option<&[u8]>) -> Vec<(Vec<u8>, Vec<u8>)> {
    let mut merge = sorted.range(start, end).unwrap();
    let mut records = Vec::new();
    while let Some(record) = merge.next().unwrap() {
        records.push((record.key().to_vec(), record.value().to_vec()));
    }
    records
}

fn sort(
    memory: usize,
    threads: usize,
    records: impl Iterator<Item = (Vec<u8>, Vec<u8>)>,
) -> Sorted {
    let mut sorter = Sorter::new(memory, threads, &std::env::temp_dir()).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    runtime.block_on(async {
        for (key, value) in records {
            sorter.push(&key, &value).await.unwrap();
        }
        sorter.finish().await.unwrap()
    })
}

#[test]
fn every_range_matches_a_map_at_any_budget() {
    for seed in 0..36 {
        let mut rng = Rng::with_seed(seed);
        let memory = [4 << 10, 400 << 10, 64 << 20][seed as usize % 3];
        let prefix = [0, 3, 40][rng.usize(..3)];
        let count = [0, 1, 50, 4000][seed as usize / 3 % 4];
        let records: Vec<_> = (0..count as u32)
            .map(|n| {
                let copies = if rng.usize(..500) == 0 {
                    40_000
                } else {
                    rng.usize(..20)
                };
                (random_key(&mut rng, prefix), n.to_be_bytes().repeat(copies))
            })
            .collect();
        let model: Model = records.iter().cloned().collect();
        let sorted = sort(memory, rng.usize(1..6), records.into_iter());

        assert!(
            collect(&sorted, b"", None) == Vec::from_iter(model.clone()),
            "seed {seed}"
        );
        for _ in 0..8 {
            let (start, end) = (random_key(&mut rng, prefix), random_key(&mut rng, prefix));
            let inside = model
                .clone()
                .into_iter()
                .filter(|(key, _)| (&start..&end).contains(&key));
            assert!(
                collect(&sorted, &start, Some(&end)) == Vec::from_iter(inside),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn no_merge_is_wider_than_the_budget_allows() {
    let records = (0..20_000u32).map(|n| (n.reverse_bits().to_be_bytes().to_vec(), vec![0; 500]));
    let (memory, threads) = (1 << 20, 2);
    let sorted = sort(memory, threads, records);
    assert!(sorted.runs.len() * READ_SIZE * threads <= memory);
    assert_eq!(collect(&sorted, b"", None).len(), 20_000);
}

#[test]
fn a_sample_is_evenly_spaced_over_distinct_keys() {
    let keys = (0..1000u16)
        .chain([7; 5000])
        .map(|n| (n.to_be_bytes().to_vec(), Vec::new()));
    let sorted = sort(1 << 20, 1, keys);
    let every = |step| Vec::from_iter((0..1000u16).step_by(step).map(|n| n.to_be_bytes().to_vec()));
    assert_eq!(sorted.sample(100).unwrap(), every(8));
    assert_eq!(sorted.sample(500).unwrap(), every(1));
}
