//! Core's modules depend on each other only in the order that `ARCHITECTURE.md` gives, so there is no cycle.

use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries
            .flat_map(|entry| sources(entry.unwrap().path()))
            .collect(),
        Err(_) => vec![path],
    }
}

#[test]
fn each_module_uses_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(root.join("ARCHITECTURE.md")).unwrap();
    let list = page
        .split("\n\n")
        .find(|text| text.starts_with("`error` "))
        .unwrap();
    let order = Vec::from_iter(list.split_whitespace().map(|name| name.trim_matches('`')));
    for entry in fs::read_dir(root.join("rowkey-core/src")).unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        let Some(rank) = order.iter().position(|known| *known == module) else {
            assert_eq!(module, "lib", "add it to the order");
            continue;
        };
        for file in sources(path.clone()) {
            let text = fs::read_to_string(&file).unwrap();
            let code = text
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"));
            for used in code.flat_map(|line| line.split("crate::").skip(1)) {
                let used = used
                    .split(|c: char| !c.is_alphanumeric() && c != '_')
                    .next()
                    .unwrap();
                // `keyspace!` expands in the user's crate.
                let is_allowed = order[..=rank].contains(&used) || file.ends_with("keyspace.rs");
                assert!(is_allowed, "{} uses `{used}`", file.display());
            }
        }
    }
}
