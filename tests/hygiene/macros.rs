//! Structs that `macro_rules!` makes reach the derive in invisible groups, and with other hygiene.

use rowkey::{KeyField, RowKey};

macro_rules! key {
    ($vis:vis $name:ident, $field:ident: $ty:ty, $attr:meta, $width:expr, $prefix:literal, $hash:path, $codec:ty) => {
        #[derive(RowKey)]
        #[rowkey(prefix = $prefix, salt(buckets = $width, hash = custom($hash), by($field, own)))]
        $vis struct $name {
            #[rowkey($attr, width = $width)]
            $field: $ty,
            #[rowkey(with = $codec)]
            own: $ty,
        }
    };
}

macro_rules! record {
    ($name:ident<$life:lifetime>, $key:ident, $options:meta, $ty:ty) => {
        #[derive(RowKey)]
        #[rowkey(key = $key, $options)]
        struct $name<$life> {
            #[rowkey(order = 0)]
            name: $ty,
        }
    };
}

macro_rules! tags {
    ($($variant:ident = $tag:expr),*) => {
        #[derive(KeyField)]
        enum Tag { $($variant = $tag),* }
    };
}

#[allow(
    clippy::trivially_copy_pass_by_ref,
    reason = "a field with a codec comes by reference"
)]
const fn sum(first: u32, second: &u32) -> u32 {
    first + *second
}

key!(Made, id: u32, desc, 2, "m", sum, rowkey::Displayed);
record!(Record<'a>, RecordKey, salt(buckets = 1, by(name)), &'a str);
tags!(Only = 7);

#[test]
fn a_macro_can_supply_every_part() {
    #[derive(RowKey)]
    struct Tagged(Tag);

    let key = Made { id: 1, own: 2 }.encode().unwrap();
    assert_eq!(key, b"m\x01\xFF\xFE2\x00");
    assert_eq!(Made::scan().id(1).own(2).key().unwrap(), key);
    assert_eq!(Record::decode(b"\0a\0"), Ok(RecordKey { name: "a" }));
    assert_eq!(Tagged(Tag::Only).to_array(), [7]);
}
