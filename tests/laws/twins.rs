//! Each derived layout, read back from serde and parsed from its source, does at run time what the derive does.

use rowkey::Layout;
use rowkey::layout::Kind;

use crate::dynamic::Dynamic;
use crate::harness::dice::Dice;
use crate::harness::generate::{Pools, damaged};
use crate::harness::subject::{AnyScan, Subject};
use crate::layouts;

fn through_serde(layout: &Layout) -> &'static Layout {
    serde_json::from_str(&serde_json::to_string(layout).unwrap()).unwrap()
}

#[test]
fn serde_and_the_parser_give_the_derives_definition() {
    for subject in layouts::all() {
        let derived = subject.layout.definition();
        let mut kinds = derived.fields.iter().map(|field| field.kind);
        let parsed = rowkey_syntax::layout(&syn::parse_str(subject.source).unwrap(), &mut |_| {
            kinds.next()
        })
        .unwrap();
        for layout in [through_serde(subject.layout), parsed] {
            assert_eq!(
                &rowkey::layout::KeyDefinition {
                    name: derived.name,
                    ..*layout.definition()
                },
                derived
            );
            assert_eq!(layout.fingerprint(), subject.layout.fingerprint());
        }
    }
}

fn compare(subject: &Subject, twin: &Dynamic, dice: &mut Dice<'_>) {
    let (name, pools) = (subject.name, Pools::new(&subject.model, dice));
    // A codec refuses bytes that its layout alone cannot tell from good ones.
    let has_codec = (subject.layout.definition().fields.iter())
        .any(|field| matches!(field.kind, Kind::Custom(_)));
    for _ in 0..40 {
        let row = pools.row(dice);
        let (Some(derived), Some(values)) = ((subject.build)(&row), twin.values(&row)) else {
            continue;
        };
        let key = derived.encode();
        assert_eq!(
            twin.key.encode(&values).map(Vec::from),
            key,
            "{name}: {row:?}"
        );
        for bytes in key.iter().flat_map(|key| [key.clone(), damaged(key, dice)]) {
            let (decoded, expected) = (twin.key.decode(&bytes), (subject.decode)(&bytes));
            let context = format!("{name}: {}", bytes.escape_ascii());
            if has_codec {
                assert!(
                    expected.is_err() || decoded.ok() == twin.values(&expected.unwrap()),
                    "{context}"
                );
            } else {
                assert_eq!(
                    decoded.map(|values| twin.row(&values)),
                    expected,
                    "{context}"
                );
                let explained = [twin.key.layout(), subject.layout]
                    .map(|layout| layout.explain(&bytes).to_string());
                assert!(
                    explained[0] == explained[1] || name.starts_with("custom"),
                    "{explained:?}"
                );
            }
        }
        let query = pools.query(Some(&row), dice);
        if let Some(scan) = twin.scan(&query) {
            assert_eq!(
                AnyScan::ranges(&scan.unwrap()),
                (subject.scan)(&query, None).ranges(),
                "{name}: {query:?}"
            );
        }
    }
}

#[test]
fn a_run_time_layout_gives_the_derives_bytes_values_errors_and_ranges() {
    for subject in layouts::all() {
        let twin = Dynamic::new(subject.model.clone(), through_serde(subject.layout));
        for seed in 0..3 {
            compare(&subject, &twin, &mut Dice::seeded(seed));
        }
    }
}
