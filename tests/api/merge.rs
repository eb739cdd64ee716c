use std::cell::Cell;
use std::collections::BTreeMap;

use rowkey::{KeyRange, RowKey};

#[derive(RowKey)]
#[rowkey(salt(buckets = 4))]
struct Key(u32);

fn table() -> BTreeMap<Vec<u8>, u32> {
    (0..1_000)
        .map(|id| (Key(id).to_array().into(), id))
        .collect()
}

#[test]
fn reads_no_further_than_it_must() {
    let (table, read) = (table(), Cell::new(0));
    let open = |range| {
        table
            .range::<[u8], _>(range)
            .inspect(|_| read.set(read.get() + 1))
    };
    assert!(Key::scan().merge(open).take(10).map(|row| *row.1).eq(0..10));
    assert!(read.get() <= 10 + 4, "read {} rows", read.get());
}

#[test]
fn a_failed_read_ends_the_rows() {
    let table = table();
    let open = |range: KeyRange| {
        Ok(table
            .range::<[u8], _>(range)
            .map(|row| if *row.1 == 50 { Err("lost") } else { Ok(row) }))
    };
    let mut rows: Vec<_> = Key::scan().try_merge(open, |row| row.0).collect();
    assert_eq!(rows.pop(), Some(Err("lost")));
    assert!(
        !rows.is_empty()
            && rows
                .iter()
                .zip(0..50)
                .all(|(row, id)| *row.unwrap().1 == id)
            && rows.len() <= 50
    );
}

#[test]
fn a_bucket_that_does_not_open_gives_no_rows_out_of_order() {
    let table = table();
    let open = |range: KeyRange| {
        if range.start() == [3] {
            Err("down")
        } else {
            Ok(table.range::<[u8], _>(range).map(Ok))
        }
    };
    assert_eq!(
        Key::scan().try_merge(open, |row| row.0).collect::<Vec<_>>(),
        [Err("down")]
    );
}

#[test]
fn any_name_can_be_a_field() {
    #[derive(RowKey)]
    struct Odd {
        key: u8,
        ranges: u8,
        r#type: u8,
        merge: u8,
    }
    assert_eq!(
        Odd::scan()
            .key(1)
            .ranges(2)
            .r#type(3)
            .merge(4)
            .key()
            .unwrap(),
        [1, 2, 3, 4]
    );
    assert_eq!(Odd::read_type(&[1, 2, 3, 4]), Ok(3));
}

#[derive(RowKey)]
#[rowkey(salt(buckets = 4))]
struct Ticket(u8);

/// A store whose iterators go one way only.
fn one_way(range: &KeyRange, backwards: bool) -> Box<dyn Iterator<Item = [u8; 2]>> {
    let mut keys = Vec::from_iter(
        (0..40)
            .map(|id| Ticket(id).to_array())
            .filter(|key| range.contains(key)),
    );
    keys.sort_by(|a, b| if backwards { b.cmp(a) } else { a.cmp(b) });
    Box::new(keys.into_iter())
}

#[test]
fn a_directed_merge_takes_iterators_that_cannot_be_turned() {
    let scan = Ticket::scan().field_0_in(10..30);
    let forwards = scan.merge_directed(|range, backwards| one_way(&range, backwards));
    assert!(forwards.map(|key| key[1]).eq(10..30));
    let open = |range, backwards| Ok::<_, ()>(one_way(&range, backwards).map(Ok));
    let backwards = scan.backwards().try_merge_directed(open, |key| key);
    assert!(backwards.map(|key| key.unwrap()[1]).eq((10..30).rev()));
}

#[test]
#[should_panic = "came the wrong way"]
fn rows_that_come_the_wrong_way_are_caught_before_the_first_is_given() {
    let scan = Ticket::scan().backwards();
    scan.merge_directed(|range, _| one_way(&range, false))
        .next();
}

#[test]
fn a_directed_merge_gives_the_row_before_an_error() {
    let open = |_, _| Ok([Ok([0, 1]), Err("broken"), Ok([0, 2])]);
    let rows = Ticket::scan()
        .buckets([0])
        .try_merge_directed(open, |key| key);
    assert!(rows.eq([Ok([0, 1]), Err("broken")]));
}
