use rowkey::RowKey;

#[derive(RowKey)]
struct User {
    tenant: u32,
    name: String,
}

fn wrong_types(name: String) {
    let _ = User::scan().tenant("7");
    let _ = User::scan().tenant(7).name(name);
    let _ = User::scan().tenant_any_of([1_u64, 2]);
}

fn rows_with_no_key(rows: Vec<u64>) {
    let _ = User::scan().merge(|_| rows.clone());
}

fn array_of_varying_width(user: User) {
    let _ = user.to_array();
}

fn main() {}
