//! The `load` command, on redb. The loads themselves are tested in `rowkey-store`.

#[allow(dead_code)]
mod common;

use common::{Sandbox, flights};
use rowkey::RowKey;
use rowkey_store::blocking::Store;
use rowkey_store::{Schema, Whole};
use rowkey_tools::Cli;
use serde::{Deserialize, Serialize};

#[derive(RowKey, Serialize, Deserialize, Debug, PartialEq)]
#[rowkey(key = UserKey, text)]
struct User {
    #[rowkey(order = 0, width = 3)]
    id: u32,
    name: Option<String>,
}

#[test]
fn loads_into_a_new_table_and_refuses_to_do_so_twice() {
    let sandbox = Sandbox::new(flights::cli());
    let line = "load redb:@db @flights.csv -k by_flight";
    let run = sandbox.run(line);
    assert_eq!(
        (run.code, &*run.out),
        (0, "Loaded into `by_flight`: 6000 rows.\n"),
        "{}",
        run.errors
    );
    let regions = sandbox.json("regions redb:@db by_flight");
    assert_eq!(regions.as_array().unwrap().len(), 16);

    let again = sandbox.run(line);
    assert!(
        again.code == 2 && again.errors.contains("already has rows"),
        "{}",
        again.errors
    );
    assert_eq!(sandbox.json(&format!("{line} --overwrite"))["rows"], 6000);
    let no_value = sandbox.run("load redb:@db @flights.csv -k by_time");
    assert!(
        no_value.errors.contains("register it with `table`"),
        "{}",
        no_value.errors
    );
}

#[test]
fn a_bad_row_gives_its_line_and_a_repeated_key_its_count() {
    let folder = tempfile::tempdir().unwrap();
    let url = format!("redb:{}/db", folder.path().display());
    let pair = |user: User| (UserKey { id: user.id }, ());
    let sandbox = Sandbox::new(Cli::new().record::<User>("users").table_from("ids", pair));
    let load = |key| sandbox.run_words(["load", &url, "@users.csv", "-k", key, "-r", "2"]);

    sandbox.write("users.csv", "id,name\n2,Bo\n\n1000,Cy\n");
    let run = load("users");
    assert!(
        run.code == 2 && run.errors.contains("line 4, column 1 (id)"),
        "{}",
        run.errors
    );
    assert!(Store::open(&url).unwrap().regions("users").is_err());

    sandbox.write("users.csv", "Name;ID\nBo;2\nAl;1\n;2\n");
    for key in ["users", "ids"] {
        let run = load(key);
        assert!(
            run.code == 1 && run.out.contains("2 rows; 1 row gave way"),
            "{}",
            run.out
        );
    }
    let store = Store::open(&url).unwrap();
    let users = store
        .open_table::<User, Whole>("users", &Schema::of::<User>())
        .unwrap();
    let users: Vec<User> = users.scan(&User::scan()).map(Result::unwrap).collect();
    assert_eq!(
        users,
        [
            User {
                id: 1,
                name: Some("Al".into())
            },
            User { id: 2, name: None }
        ]
    );
    let counts = store.count_rows("users").unwrap();
    assert_eq!(Vec::from_iter(counts.iter().map(|region| region.1)), [1, 1]);
}
