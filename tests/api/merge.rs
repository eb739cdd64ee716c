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
