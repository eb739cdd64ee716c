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

fn loops_over_a_stage() {
    for _ in Call::scan().caller(1) {}
}

fn loops_over_a_scan() {
    for _ in Call::scan().caller_in(1..2) {}
}

fn pins_in_one_branch(caller: Option<u64>) {
    let mut scan = Call::scan();
    if let Some(caller) = caller {
        scan = scan.caller(caller);
    }
}

fn matches_an_end_that_is_not_reversed() {
    let _ = Call::scan().caller_ends_with("160");
}

fn main() {}
