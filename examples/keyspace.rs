//! A record, an index into it and a log, as three key types in one table.
//!
//! ```text
//! cargo run --example keyspace
//! ```

use std::collections::BTreeMap;

use rowkey::{KeyField, RowKey};
use serde::{Deserialize, Serialize};

/// A whole record. Only the fields with `order` are in its key, which decodes to `UserKey`.
#[derive(RowKey, Serialize, Deserialize, Debug)]
#[rowkey(prefix = "u", key = UserKey)]
struct User {
    #[rowkey(order = 0)]
    id: u32,
    name: String,
    email: String,
}

/// An index is all key.
#[derive(RowKey)]
#[rowkey(prefix = "e")]
struct ByEmail<'a> {
    email: &'a str,
    id: u32,
}

#[derive(RowKey)]
#[rowkey(prefix = "a")]
struct Activity {
    id: u32,
    #[rowkey(desc)]
    at: i64,
    action: Action,
}

#[derive(KeyField, Debug)]
enum Action {
    SignIn = 1,
    SignOut = 2,
}

// This stops compiling if the prefixes ever let one type's scan reach another's rows.
rowkey::keyspace!(User, ByEmail, Activity);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut table = BTreeMap::<Vec<u8>, Vec<u8>>::new();
    for (id, name, email) in [
        (1, "Sales", "sales@example.com"),
        (2, "Support", "support@example.com"),
    ] {
        let user = User {
            id,
            name: name.into(),
            email: email.into(),
        };
        table.insert(user.encode()?.into(), serde_json::to_vec(&user)?);
        table.insert(ByEmail { email, id }.encode()?.into(), Vec::new());
        for (at, action) in [
            (1_700_000_000, Action::SignIn),
            (1_700_003_600, Action::SignOut),
        ] {
            table.insert(Activity { id, at, action }.encode()?.into(), Vec::new());
        }
    }

    for (key, _) in ByEmail::scan()
        .email("support@example.com")
        .merge(|range| table.range(range))
    {
        let id = ByEmail::read_id(key)?;
        let row = &table[User::scan().id(id).key()?.as_bytes()];
        println!("{:?}", serde_json::from_slice::<User>(row)?);

        for (key, _) in Activity::scan().id(id).merge(|range| table.range(range)) {
            let Activity { at, action, .. } = Activity::decode(key)?;
            println!("  at {at}: {action:?}");
        }
    }

    println!("\nEvery user, and no other row of the {}:", table.len());
    for (key, _) in User::scan().merge(|range| table.range(range)) {
        println!("  {:?}", User::decode(key)?);
    }
    Ok(())
}
