use rowkey_core::{Keyspace, Layout, RowKey, Splits};
use serde::{Deserialize, Serialize};

use crate::raw::Definition;
use crate::{Error, Family, Numbers, Result};

const DEFAULT_FAMILY: &str = "d";

/// What a table holds and how it is laid out. The same schema creates a table and opens it.
#[derive(Clone, Debug)]
pub struct Schema {
    layouts: Vec<&'static Layout>,
    families: Vec<Family>,
    numbers: Numbers,
    regions: Regions,
    pub(crate) write_once: bool,
}

#[derive(Clone, Debug)]
enum Regions {
    FromLayout(usize),
    At(Splits),
}

impl Schema {
    /// A table of keys `K`, with one region, one family `d` and binary numbers.
    pub fn of<K: RowKey>() -> Self {
        Self::of_layout(K::LAYOUT)
    }

    /// A table that the key types of a `keyspace!` share. It does not build if their keys could collide.
    pub fn of_keyspace<S: Keyspace>() -> Self {
        Self::new(S::LAYOUTS.to_vec())
    }

    /// A table of keys whose type is known only by its layout.
    pub fn of_layout(layout: &'static Layout) -> Self {
        Self::new(vec![layout])
    }

    fn new(layouts: Vec<&'static Layout>) -> Self {
        Self {
            layouts,
            families: Vec::new(),
            numbers: Numbers::default(),
            regions: Regions::FromLayout(1),
            write_once: false,
        }
    }

    /// Adds a column family, in place of `d`. The first one holds the fields that name no family.
    pub fn family(mut self, family: Family) -> Self {
        self.families.push(family);
        self
    }

    /// Sets how numbers are stored.
    pub fn numbers(self, numbers: Numbers) -> Self {
        Self { numbers, ..self }
    }

    /// Promises that no two processes, or a put and a load, write the same new row at once. A put on HBase then
    /// looks at its row first, and stores no `None` where there is nothing to clear. The table does not record this.
    pub fn write_once(self) -> Self {
        Self {
            write_once: true,
            ..self
        }
    }

    /// Pre-splits the table as `K::splits(regions)` does. In a keyspace, each key type gets that many regions.
    pub fn regions(self, regions: usize) -> Self {
        Self {
            regions: Regions::FromLayout(regions),
            ..self
        }
    }

    /// Pre-splits the table at these points.
    pub fn splits(self, splits: Splits) -> Self {
        Self {
            regions: Regions::At(splits),
            ..self
        }
    }

    /// Lets a layout's buckets share regions if there are too many. A list of points is never thinned.
    pub(crate) fn split_points_within(&self, most: usize) -> Result<Vec<Vec<u8>>> {
        let points = self.split_points()?;
        if points.len() <= most || matches!(self.regions, Regions::At(_)) {
            return Ok(points);
        }
        let point = |region: usize| points[region * (points.len() + 1) / (most + 1) - 1].clone();
        Ok((1..=most).map(point).collect())
    }

    pub(crate) fn split_points(&self) -> Result<Vec<Vec<u8>>> {
        let mut points = Vec::new();
        match &self.regions {
            Regions::At(splits) => points.extend(splits.points().map(<[u8]>::to_vec)),
            Regions::FromLayout(1) => {}
            Regions::FromLayout(regions) => {
                for layout in &self.layouts {
                    let splits = layout
                        .splits(*regions)
                        .map_err(|e| Error::Invalid(e.to_string()))?;
                    points.extend(splits.points().map(<[u8]>::to_vec));
                }
                // Or the last region of one key type would also be the first of the next.
                let mut prefixes: Vec<_> = self
                    .layouts
                    .iter()
                    .map(|layout| layout.prefix().to_vec())
                    .collect();
                prefixes.sort();
                points.extend(prefixes.into_iter().skip(1));
                points.sort();
            }
        }
        Ok(points)
    }

    pub(crate) fn definition(&self) -> Result<Definition> {
        let families = if self.families.is_empty() {
            vec![Family::new(DEFAULT_FAMILY)]
        } else {
            self.families.clone()
        };
        for (index, family) in families.iter().enumerate() {
            family.check()?;
            if families[..index]
                .iter()
                .any(|earlier| earlier.name == family.name)
            {
                return Err(Error::Invalid(format!(
                    "column family `{}` is given twice",
                    family.name
                )));
            }
        }
        let encoding =
            serde_json::to_string(&self.encoding(&families[0].name)).map_err(Error::store)?;
        Ok(Definition {
            families,
            encoding: Some(encoding),
        })
    }

    fn encoding(&self, default_family: &str) -> Encoding {
        let key = |layout: &&Layout| KeyType {
            fingerprint: format!("{:016x}", layout.fingerprint()),
            layout: layout.to_string(),
        };
        Encoding {
            format: FORMAT,
            numbers: self.numbers,
            default_family: self
                .families
                .first()
                .map_or(default_family, |family| &family.name)
                .to_owned(),
            keys: self.layouts.iter().map(key).collect(),
        }
    }

    pub(crate) fn check_key_type(&self, layout: &Layout) -> Result<()> {
        if self
            .layouts
            .iter()
            .any(|own| own.fingerprint() == layout.fingerprint())
        {
            return Ok(());
        }
        Err(Error::Mismatch(format!(
            "the schema is not one for this key type:\n{layout}"
        )))
    }

    /// The encoding of a table that records one, if it is this schema's.
    pub(crate) fn check_against(&self, table: &str, recorded: &str) -> Result<Encoding> {
        let stored = serde_json::from_str::<Encoding>(recorded)
            .ok()
            .filter(|stored| stored.format == FORMAT);
        let stored = stored.ok_or_else(|| {
            Error::Mismatch(format!(
                "table `{table}` has an encoding that this release does not know: {recorded}"
            ))
        })?;
        let given = self.encoding(&stored.default_family);
        let has_key = |key: &KeyType| {
            stored
                .keys
                .iter()
                .any(|stored| stored.fingerprint == key.fingerprint)
        };
        if given.keys.iter().all(has_key)
            && (given.numbers, &given.default_family) == (stored.numbers, &stored.default_family)
        {
            return Ok(stored);
        }
        Err(Error::Mismatch(
            format!("table `{table}` was created with\n{stored}but is opened with\n{given}")
                .trim_end()
                .to_owned(),
        ))
    }

    /// The encoding to assume for a table that records none.
    pub(crate) fn assume_for(&self, definition: &Definition) -> Encoding {
        match &definition.families[..] {
            [only] => self.encoding(&only.name),
            _ => self.encoding(DEFAULT_FAMILY),
        }
    }
}

const FORMAT: u32 = 1;

/// What a table records about itself, as JSON.
#[derive(Serialize, Deserialize)]
pub(crate) struct Encoding {
    format: u32,
    pub numbers: Numbers,
    pub default_family: String,
    keys: Vec<KeyType>,
}

#[derive(Serialize, Deserialize)]
struct KeyType {
    fingerprint: String,
    /// Only for people to read.
    layout: String,
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(
            f,
            "  values with Numbers::{:?}, by default in family `{}`",
            self.numbers, self.default_family
        )?;
        for key in &self.keys {
            writeln!(f, "  keys with fingerprint {}:", key.fingerprint)?;
            key.layout
                .lines()
                .try_for_each(|line| writeln!(f, "    {line}"))?;
        }
        Ok(())
    }
}
