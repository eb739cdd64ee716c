//! Runs the `flights` example's command line on made-up rows.

#[allow(dead_code)]
#[path = "../../examples/flights.rs"]
pub mod flights;

use std::fmt::Write;

use rowkey_tools::Cli;
use serde_json::Value;
use tempfile::TempDir;

pub struct Sandbox {
    cli: Cli,
    folder: TempDir,
}

pub struct Run {
    pub code: u8,
    pub out: String,
    pub errors: String,
}

impl Sandbox {
    /// A folder that holds `flights.csv`: 6,000 flights from three airports, in time order.
    pub fn new(cli: Cli) -> Self {
        let mut rng = fastrand::Rng::with_seed(7);
        let mut rows = String::from("time,carrier,flight,origin\n");
        for row in 0..6000 {
            let carrier = ["UA", "AA", "B6", "9E"][rng.usize(..4)];
            let origin = ["EWR", "JFK", "LGA"][rng.usize(..3)];
            writeln!(
                rows,
                "{},{carrier},{},{origin}",
                1_357_000_000 + 60 * row,
                rng.u16(..2000)
            )
            .unwrap();
        }
        let sandbox = Self {
            cli,
            folder: TempDir::new().unwrap(),
        };
        sandbox.write("flights.csv", &rows);
        sandbox
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.folder.path().join(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.folder.path().join(name)).unwrap()
    }

    /// Splits `line` at spaces, and takes `@name` for that file in the folder.
    pub fn run(&self, line: &str) -> Run {
        self.run_words(line.split(' '))
    }

    pub fn run_words<'w>(&self, words: impl IntoIterator<Item = &'w str>) -> Run {
        let folder = format!("{}/", self.folder.path().display());
        let words = ["flights"]
            .into_iter()
            .chain(words)
            .map(|word| word.replace('@', &folder));
        let (mut out, mut errors) = (Vec::new(), Vec::new());
        let code = self.cli.run(words, &mut out, &mut errors);
        let text = |bytes| String::from_utf8(bytes).unwrap().replace(&folder, "@");
        Run {
            code,
            out: text(out),
            errors: text(errors),
        }
    }

    pub fn json(&self, line: &str) -> Value {
        let run = self.run(&format!("{line} --json"));
        serde_json::from_str(&run.out).expect(&run.errors)
    }
}
