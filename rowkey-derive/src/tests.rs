//! A panic in a derive shows no cause, so no input may lead to one.

use proc_macro2::TokenStream;

const WORDS: &[&str] = &[
    "text",
    "phoenix",
    "java_bytes",
    "separator = \"\"",
    "prefix = b\"\\xFF\"",
    "key = Key",
    "key = r#type",
    "key",
    "max_len = 1",
    "crate = ::a::b",
    "crate",
    "salt(buckets = 1)",
    "salt(md5_prefix = 32)",
    "salt()",
    "salt(buckets = 9, hash = modulo, by(a, 0))",
    "salt(buckets = 9, hash = custom(Self::f), by(day(r#type)))",
    "salt(buckets = 9, hash = custom())",
    "salt(by(99999999999))",
    "salt(by(0u8, é))",
    "salt[by]",
    "order = 0",
    "order = 1",
    "order = -1",
    "desc",
    "reverse",
    "reverse_domain",
    "reverse_timestamp()",
    "width = 2147483647",
    "width = 1e9",
    "pad = 0x0",
    "hex",
    "unpadded",
    "raw",
    "unit = r#seconds",
    "floor = day",
    "date = \"é%\"",
    "date = \"%Yé\"",
    "utc_offset = \"+é:00\"",
    "before = \"\"",
    "with = Self",
    "with = fn(&'a u8)",
    "bucket",
    "tag = 1",
    "name = \"a\"",
    "a::b",
    "::é",
    "r#fn",
    "'a",
    "1",
    "=",
    "",
    "{}",
];

const NAMES: &[&str] = &[
    "a", "a_in", "r#type", "r#gen", "gen", "union", "r#try", "key", "é", "_0", "__", "Z", "field_0",
];

const TYPES: &[&str] = &[
    "u8",
    "i128",
    "&'a str",
    "&'static [u8]",
    "Bucket<0>",
    "Bucket<{ N }>",
    "[u8; 18446744073709551615]",
    "Option<Option<é>>",
    "()",
    "!",
    "u0",
    "Self",
    "m!(a | b)",
    "<A as B>::C",
    "dyn Tr + 'a",
    "for<'b> fn(&'b u8)",
];

fn pick(random: &mut fastrand::Rng, words: &[&'static str]) -> &'static str {
    words[random.usize(..words.len())]
}

fn attributes(random: &mut fastrand::Rng) -> String {
    let words: Vec<_> = (0..random.usize(..3))
        .map(|_| pick(random, WORDS))
        .collect();
    format!("#[rowkey({})]", words.join(","))
}

fn fields(random: &mut fastrand::Rng, are_named: bool) -> String {
    let field = |_| {
        let name = if are_named {
            format!("{}:", pick(random, NAMES))
        } else {
            String::new()
        };
        format!("{} {name} {},", attributes(random), pick(random, TYPES))
    };
    (0..3).map(field).collect()
}

#[test]
fn any_input_expands() {
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (name, generics) = (
            pick(random, NAMES),
            pick(random, &["", "", "<'a>", "<'a, 'b: 'a>", "<T = u8>"]),
        );
        let item = match random.u8(..4) {
            0 => format!("struct {name}{generics}({});", fields(random, false)),
            1 => format!(
                "enum {name}{generics} {{ {} A = b'a', r#B({}) }}",
                attributes(random),
                fields(random, false)
            ),
            _ => format!("pub struct {name}{generics} {{ {} }}", fields(random, true)),
        };
        let input: TokenStream = (attributes(random) + &item).parse().unwrap();
        for expand in [crate::row_key, crate::key_field] {
            let output = crate::derive(input.clone(), expand).to_string();
            assert!(output.contains("impl"), "no impl for {input}: {output}");
        }
    }
}
