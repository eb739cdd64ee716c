use rowkey::RowKey;

#[derive(RowKey)]
struct Call {
    caller: u64,
    at: i64,
    callee: u64,
}

fn skips_the_first() {
    let _ = Call::scan().at_in(1..2);
}

fn skips_the_middle() {
    let _ = Call::scan().caller(1).callee(2);
}

fn repeats() {
    let _ = Call::scan().caller(1).caller(2);
}

fn goes_on_after_a_range() {
    let _ = Call::scan().caller(1).at_in(1..2).callee(2);
}

fn wants_a_key_too_early() {
    let _ = Call::scan().caller(1).key();
}

fn main() {}
