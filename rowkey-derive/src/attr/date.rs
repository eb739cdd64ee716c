//! The text of `date` and `utc_offset`.

/// Each part, with its digits and its name in core's `Period`.
const PARTS: [(&str, usize, &str); 7] = [
    ("%Y", 4, "Year"),
    ("%m", 2, "Month"),
    ("%d", 2, "Day"),
    ("%H", 2, "Hour"),
    ("%M", 2, "Minute"),
    ("%S", 2, "Second"),
    ("%3f", 3, "Millisecond"),
];

const RULE: &str = "a date is literals and `%Y %m %d %H %M %S %3f`, in that order from `%Y` on without gaps, so that it sorts";

pub struct DatePattern {
    pub pattern: String,
    /// The pattern with a `0` in the place of each digit.
    pub template: String,
    pub offsets: Vec<usize>,
    pub precision: &'static str,
}

impl DatePattern {
    pub fn parse(pattern: &str) -> Result<Self, String> {
        let (mut template, mut offsets, mut rest) = (String::new(), Vec::new(), pattern);
        while let Some(at) = rest.find('%') {
            template.push_str(&rest[..at]);
            let Some((part, digits, _)) = PARTS.get(offsets.len()) else {
                return Err(format!("no part can follow `%3f`: {RULE}"));
            };
            rest = rest[at..].strip_prefix(part).ok_or_else(|| {
                format!(
                    "write `{part}` as part {} of the pattern: {RULE}",
                    offsets.len() + 1
                )
            })?;
            offsets.push(template.len());
            template.push_str(&"0".repeat(*digits));
        }
        let last = offsets
            .len()
            .checked_sub(1)
            .ok_or_else(|| format!("write a pattern such as \"%Y%m%d\": {RULE}"))?;
        Ok(Self {
            pattern: pattern.into(),
            template: template + rest,
            offsets,
            precision: PARTS[last].2,
        })
    }
}

/// In seconds.
pub fn parse_utc_offset(text: &str) -> Result<i32, String> {
    let pair = |tens: u8, ones: u8| i32::from(tens - b'0') * 10 + i32::from(ones - b'0');
    match *text.as_bytes() {
        [sign @ (b'+' | b'-'), a @ b'0'..=b'2', b @ b'0'..=b'9', b':', c @ b'0'..=b'5', d @ b'0'..=b'9'] if pair(a, b) < 24 => {
            Ok((pair(a, b) * 60 + pair(c, d)) * if sign == b'+' { 60 } else { -60 })
        }
        _ => Err("write the offset as \"+08:00\" or \"-03:30\"; a named zone has no fixed offset, so its keys would not sort".into()),
    }
}
