//! `_any_of` on several fields, whose ranges are far too many to hold.

use std::collections::BTreeSet;

use rowkey::{KeyRange, RowKey, Scan};

#[derive(RowKey)]
struct Plain(u16, u16, u16);

#[derive(RowKey)]
#[rowkey(salt(buckets = 16))]
struct Salted(u16, u16, u16);

#[test]
fn a_billion_ranges_are_made_as_they_are_asked_for() {
    let values = || (0..1_000).map(|value| 2 * value);
    let scan = Plain::scan()
        .field_0_any_of(values())
        .field_1_any_of(values())
        .field_2_any_of(values());
    assert_eq!(
        scan.ranges().nth(1_001).unwrap().start(),
        Plain(0, 2, 2).to_array()
    );
    assert!(
        scan.contains(&Plain(1_998, 4, 600).to_array())
            && !scan.contains(&Plain(1_998, 5, 600).to_array())
    );
    let rest = scan.resume_after(&Plain(1_998, 1_998, 1_994).to_array());
    assert_eq!(rest.ranges().count(), 2);

    let scan = Salted::scan()
        .field_0_any_of(values())
        .field_1_any_of(values())
        .field_2_any_of(values());
    assert!(scan.ranges().take(100).all(|range| range.start()[0] == 0));
    let starts =
        |scan: &Scan<Salted>| Vec::from_iter(scan.merge(|range| [range.start().to_vec()]).take(2));
    assert_eq!(
        starts(&scan),
        [Salted(0, 0, 0).to_array(), Salted(0, 0, 2).to_array()]
    );
    assert_eq!(
        starts(&scan.backwards())[1],
        Salted(1_998, 1_998, 1_996).to_array()
    );
}

/// So wide a salt gives each range an entry of its own, and these are more than one walk can note.
#[test]
fn ranges_ascend_across_several_walks() {
    #[derive(RowKey)]
    #[rowkey(salt(md5_prefix = 4))]
    struct Key(u16, u16);
    let scan = Key::scan().field_0_any_of(0..300).field_1_any_of(0..300);
    let keys = BTreeSet::from_iter(
        (0..90_000).map(|at| Key((at / 300) as u16, (at % 300) as u16).to_array()),
    );
    assert!(scan.ranges().map(|range| range.start().to_vec()).eq(keys));
}

#[test]
fn rows_keep_their_order_across_several_merges() {
    #[derive(RowKey)]
    #[rowkey(salt(buckets = 5))]
    struct Key(u8, u8, u8);
    let ids = || (0..50).flat_map(|a| (0..50).flat_map(move |b| (0..2).map(move |c| [a, b, c])));
    let table = BTreeSet::from_iter(ids().map(|[a, b, c]| Key(a, b, c).to_array().to_vec()));
    let open = |range: KeyRange| table.range(range);
    let scan = Key::scan().field_0_any_of(0..50).field_1_any_of(0..50);
    assert!(scan.mergers::<()>().count() > 2);
    assert!(scan.merge(open).map(|key| &key[1..]).eq(ids()));
    assert!(
        scan.backwards()
            .merge(open)
            .map(|key| &key[1..])
            .eq(ids().rev())
    );
}

#[test]
fn the_rows_of_strings_that_nothing_ends_interleave_in_order() {
    #[derive(RowKey)]
    #[rowkey(java_bytes)]
    struct Key<'a>(&'a str, u8);
    let (names, ids) = (["al", "alb", "alc", "a", "b"], [0, b'c', 0xFF]);
    let keys = BTreeSet::from_iter(
        names
            .iter()
            .flat_map(|name| ids.map(|id| Key(name, id).encode().unwrap().to_vec())),
    );
    let scan = Key::scan().field_0_any_of(names).field_1_any_of(ids);
    assert!(
        scan.ranges()
            .map(|range| range.start().to_vec())
            .eq(keys.iter().cloned())
    );
    assert!(
        scan.backwards()
            .merge(|range| keys.range(range))
            .eq(keys.iter().rev())
    );
}
