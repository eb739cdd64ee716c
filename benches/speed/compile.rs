//! What the derive costs to compile, beside serde's.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::{Contender, Table, Target};

const CLEAN_BUILD: &str = "compile: clean debug build, one struct";
const CHECK: &str = "compile: cargo check, 200 structs";

struct Project {
    name: &'static str,
    folder: tempfile::TempDir,
    source: String,
}

impl Project {
    fn new(name: &'static str, dependency: &str, source: String) -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("src")).unwrap();
        let manifest = format!(
            "[package]\nname = \"timed\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n{dependency}\n"
        );
        fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
        let project = Self {
            name,
            folder,
            source,
        };
        project.touch();
        project.cargo("fetch");
        project
    }

    fn touch(&self) {
        fs::write(self.folder.path().join("src/lib.rs"), &self.source).unwrap();
    }

    /// Without incremental state, so that a repeated check does all its work again.
    fn cargo(&self, command: &str) {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args([command, "--quiet"])
            .current_dir(&self.folder)
            .env("CARGO_INCREMENTAL", "0")
            .env("CARGO_TARGET_DIR", "target");
        assert!(
            cargo.status().unwrap().success(),
            "cargo {command} failed for {}",
            self.name
        );
    }

    fn timing(&self, command: &'static str) -> Contender<'_> {
        Contender::new(self.name, 1, 0, move || {
            self.cargo(command);
            0
        })
    }
}

fn projects(structs: usize) -> [Project; 2] {
    let source = |derives: &str, on_time: &str| -> String {
        let fields =
            format!("pub tenant: u32, pub user: String, {on_time} pub at: i64, pub id: [u8; 16]");
        (0..structs)
            .map(|number| format!("{derives} pub struct Key{number} {{ {fields} }}\n"))
            .collect()
    };
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let salted = "#[derive(rowkey::RowKey)] #[rowkey(salt(buckets = 16, by(user)))]";
    [
        Project::new(
            "rowkey",
            &format!("rowkey = {{ path = {root:?} }}"),
            source(salted, "#[rowkey(desc)]"),
        ),
        Project::new(
            "serde",
            "serde = { version = \"1\", features = [\"derive\"] }",
            source("#[derive(serde::Serialize, serde::Deserialize)]", ""),
        ),
    ]
}

pub fn run(table: &mut Table) {
    if table.wants(CLEAN_BUILD) {
        let projects = projects(1);
        table.row(
            CLEAN_BUILD,
            Target::Faster(1.0),
            projects
                .iter()
                .map(|project| project.timing("build").after(|| project.cargo("clean"))),
        );
    }
    if table.wants(CHECK) {
        let projects = projects(200);
        projects.iter().for_each(|project| project.cargo("check"));
        table.row(
            CHECK,
            Target::Faster(1.0),
            projects
                .iter()
                .map(|project| project.timing("check").after(|| project.touch())),
        );
    }
}
