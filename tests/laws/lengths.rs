//! Every length of key up to past the inline limit, which random lengths could step over.

use crate::harness::dice::Dice;
use crate::harness::keys::check_row;
use crate::harness::query::Condition;
use crate::harness::scans::Table;
use crate::harness::value::{Row, Value};
use crate::layouts::{binary, jvm, salts, text};

#[test]
fn every_length_keeps_the_laws() {
    let subjects = [
        binary::only_raw::subject(),
        binary::byte_strings::subject(),
        binary::budget_at_inline_limit::subject(),
        text::only_string::subject(),
        jvm::phoenix_salted::subject(),
    ];
    let mut dice = Dice::seeded(0);
    for subject in &subjects {
        let row = |len| {
            let mut values = vec![Value::Bytes(b"a".into()); subject.model.fields.len()];
            values[0] = Value::Bytes(vec![b'k'; len]);
            Row { bucket: 0, values }
        };
        for len in 1..140 {
            check_row(subject, &row(len));
            let table = Table::new(subject, (len - 1..=len + 1).map(row));
            let pins: Vec<_> = row(len).values.into_iter().map(Condition::Equals).collect();
            table.check_scan(&pins, &mut dice);
            table.check_scan(&[Condition::StartsWith(vec![b'k'; len])], &mut dice);
        }
    }
}

/// The custom hash reads its second input back from the key, past a string too long for the stack.
#[test]
fn stepping_over_a_long_string_takes_no_heap() {
    let values = vec![Value::Bytes(vec![1; 700]), Value::Int(3_601), Value::Int(0)];
    assert!(check_row(&salts::custom_fields::subject(), &Row { bucket: 0, values }).is_some());
}
