//! Scans whose answer is not simply that of the bytes.

use std::collections::BTreeMap;
use std::ops::{Bound, RangeBounds};

use rowkey::{Cause, KeyField, RowKey, Scan};

#[test]
fn a_borrowed_field_finds_a_row_that_it_cannot_decode() {
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 16, by(name)))]
    struct Owned {
        name: String,
    }
    #[derive(RowKey, Debug)]
    #[rowkey(salt(buckets = 16, by(name)))]
    struct Borrowed<'a> {
        name: &'a str,
    }
    let key = Owned { name: "a\0".into() }.encode().unwrap();
    assert_eq!(Borrowed::scan().name("a\0").key(), Ok(key.clone()));
    assert!(Borrowed::scan().name_any_of(["b", "a\0"]).contains(&key));
    assert!(Borrowed::scan().name_starts_with("a\0").contains(&key));
    assert_eq!(
        Borrowed::decode(&key).unwrap_err().cause(),
        Cause::NEEDS_ESCAPE
    );
}

const FLOATS: [f64; 8] = [
    -f64::NAN,
    f64::NEG_INFINITY,
    -1.0,
    -0.0,
    0.0,
    1.0,
    f64::INFINITY,
    f64::NAN,
];

/// The places in `FLOATS` of the keys that `scan` holds.
fn found<K: RowKey>(scan: impl Into<Scan<K>>, key: fn(f64) -> K) -> Vec<usize> {
    let scan = scan.into();
    (0..8)
        .filter(|at| scan.contains(&key(FLOATS[*at]).encode().unwrap()))
        .collect()
}

#[test]
fn floats_match_as_rust_compares_them() {
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 7, by(x)))]
    struct Key {
        x: f64,
        id: u8,
    }
    let key = |x| Key { x, id: 1 };
    assert_eq!(found(Key::scan().x(0.0), key), [3, 4]);
    assert_eq!(
        found(Key::scan().x_any_of([-0.0, 1.0]).id(1), key),
        [3, 4, 5]
    );
    assert_eq!(found(Key::scan().x_in(0.0..=1.0), key), [3, 4, 5]);
    assert_eq!(found(Key::scan().x_in(..0.0), key), [1, 2]);
    assert_eq!(found(Key::scan().x_in(100.0..), key), [6]);
    assert!(found(Key::scan().x_in(f64::NAN..), key).is_empty());
    assert_eq!(found(Key::scan().x(f64::NAN), key), [7]);
    assert_eq!(found(Key::scan().x_in(..), key).len(), 8);
    for zero in [0.0, -0.0] {
        assert_eq!(Key::scan().x(zero).id(1).key(), key(zero).encode());
    }
}

#[test]
fn floats_inside_other_types_match_as_their_derived_order_says() {
    #[derive(KeyField, Clone, Copy, PartialEq, PartialOrd, Debug)]
    struct Point(f64, Option<f64>);
    #[derive(RowKey)]
    struct Key(#[rowkey(desc)] Point);

    let seconds = || FLOATS.map(Some).into_iter().chain([None]);
    let points = Vec::from_iter(
        FLOATS
            .into_iter()
            .flat_map(|x| seconds().map(move |y| Point(x, y))),
    );
    for (low, high) in points.iter().zip(points.iter().cycle().step_by(7)) {
        let range = (Bound::Included(*low), Bound::Excluded(*high));
        let (between, from) = (
            Key::scan().field_0_in(range),
            Key::scan().field_0_in(*low..),
        );
        for point in &points {
            let key = Key(*point).encode().unwrap();
            assert_eq!(
                between.contains(&key),
                range.contains(point),
                "{point:?} in {range:?}"
            );
            assert_eq!(from.contains(&key), point >= low, "{point:?} from {low:?}");
        }
    }
}

#[test]
fn an_open_start_is_unbounded() {
    #[derive(RowKey)]
    struct Key(u8);
    let range = Key::scan().field_0_in(..9).ranges().next().unwrap();
    assert_eq!(
        range.bounds(),
        (Bound::Unbounded, Bound::Excluded(&[9][..]))
    );
    assert_eq!(BTreeMap::from([(vec![0], ())]).range(range).count(), 1);
}

#[test]
fn a_base_one_past_the_width_stores_all_but_zero() {
    #[derive(RowKey, Debug, PartialEq)]
    #[rowkey(text)]
    struct Key(#[rowkey(reverse_timestamp(base = 10000), width = 4)] u16);
    assert_eq!(Key(1).encode().unwrap(), "9999");
    assert_eq!(Key::decode(b"0000"), Ok(Key(10_000)));
    assert_eq!(Key(0).encode().unwrap_err().cause(), Cause::TOO_SMALL);
    assert!(Key::scan().field_0_in(0..2).contains(b"9999"));
}
