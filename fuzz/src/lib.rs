//! The fuzz targets. They judge by the same model as the law tests.

#[allow(dead_code, reason = "shared with the law tests")]
#[path = "../../tests/laws/harness/mod.rs"]
mod harness;
mod layouts;

use std::sync::LazyLock;

use harness::dice::Dice;
use harness::generate::Pools;
use harness::keys::{check_bytes, check_explain, check_row};
use harness::subject::Subject;
use harness::value::{Row, Value};
use layouts::{digits, mixed, strings};
use rowkey::{Inline, KeyBuf, Splits};

/// Each layout, with one valid key.
type Subjects = LazyLock<Vec<(Subject, Vec<u8>)>>;

static EVERY: Subjects =
    LazyLock::new(|| prepare(&[strings::ALL, digits::ALL, mixed::ALL].concat()));
static STRINGS: Subjects = LazyLock::new(|| prepare(strings::ALL));
static DIGITS: Subjects = LazyLock::new(|| prepare(digits::ALL));

fn prepare(layouts: &[fn() -> Subject]) -> Vec<(Subject, Vec<u8>)> {
    let with_key = |subject: Subject| {
        let mut dice = Dice::seeded(0);
        let pools = Pools::new(&subject.model, &mut dice);
        let key = (0..)
            .find_map(|_| subject.model.key(&pools.row(&mut dice)))
            .unwrap();
        (subject, key)
    };
    layouts.iter().map(|layout| with_key(layout())).collect()
}

/// The first byte picks a layout. The second shortens a valid key, and the rest are XORed into it, so that
/// small inputs reach the last field.
fn with_near_key(subjects: &Subjects, input: &[u8], check: fn(&Subject, &[u8])) {
    let [layout, cut, changes @ ..] = input else {
        return;
    };
    let (subject, key) = &subjects[usize::from(*layout) % subjects.len()];
    let mut bytes = key[..key.len().saturating_sub((*cut).into())].to_vec();
    bytes.resize(bytes.len().max(changes.len()), 0);
    bytes
        .iter_mut()
        .zip(changes)
        .for_each(|(byte, change)| *byte ^= change);
    // With no spare capacity, the sanitizer sees a read past the end.
    check(subject, &bytes.into_boxed_slice());
}

pub fn decode(input: &[u8]) {
    with_near_key(&EVERY, input, check_bytes);
}

pub fn explain(input: &[u8]) {
    with_near_key(&EVERY, input, check_explain);
}

pub fn scan_bounds(input: &[u8]) {
    let mut dice = Dice::Fuzzed(input);
    harness::check_round(&EVERY[dice.below(EVERY.len())].0, &mut dice, 10, 4);
}

/// Takes the input as a key, and then as two values.
pub fn strings(input: &[u8]) {
    let [layout, cut, bytes @ ..] = input else {
        return;
    };
    let subject = &STRINGS[usize::from(*layout) % STRINGS.len()].0;
    check_bytes(subject, bytes);
    let (first, second) = bytes.split_at(bytes.len().min((*cut).into()));
    let value = |(field, bytes): (&harness::schema::Field, &[u8])| {
        let value = Value::Bytes(bytes.into());
        if (field.takes)(&value) {
            value
        } else {
            Value::Bytes(String::from_utf8_lossy(bytes).bytes().collect())
        }
    };
    let values = subject
        .model
        .fields
        .iter()
        .zip([first, second])
        .map(value)
        .collect();
    check_row(subject, &Row { bucket: 0, values });
}

pub fn text_parsers(input: &[u8]) {
    with_near_key(&DIGITS, input, check_bytes);
    let key = KeyBuf::from(input);
    assert_eq!(key.to_string().parse(), Ok(key));

    let text = String::from_utf8_lossy(input);
    let parsed = text.parse::<KeyBuf>().ok();
    if !text.contains('\\') {
        assert_eq!(parsed.as_deref(), Some(text.as_bytes()));
    }
    let short = text.parse::<KeyBuf<Inline<8>>>().ok();
    assert_eq!(
        short.as_deref(),
        parsed.as_deref().filter(|key| key.len() <= 8)
    );

    if let Ok(splits) = Splits::from_file(&text) {
        assert!(splits.points().is_sorted_by(|a, b| a < b));
        assert!(splits.points().all(|point| !point.is_empty()));
        assert_eq!(Splits::from_file(&splits.to_file()), Ok(splits));
    }
}
