//! Web requests under a readable key that starts with the reversed host, so that a domain's rows lie together.
//!
//! ```text
//! cargo run --example web_requests
//! ```

use std::borrow::Cow;
use std::collections::BTreeMap;

use rowkey::{RowKey, Scan};

#[derive(RowKey)]
#[rowkey(text, separator = "#")]
struct Request<'a> {
    #[rowkey(reverse_domain)]
    host: Cow<'a, str>,
    #[rowkey(unit = seconds, date = "%Y%m%d-%H%M%S")]
    at: i64,
    /// A host can send several requests in one second.
    #[rowkey(width = 6)]
    serial: u32,
}

const NOON: i64 = 1_700_049_600;

const LOG: [(&str, i64, &str); 7] = [
    ("www.example.com", NOON, "/"),
    ("www.example.com", NOON, "/logo.png"),
    ("example.org", NOON + 5, "/"),
    ("mail.example.com", NOON + 20, "/inbox"),
    ("example-shop.com", NOON + 45, "/cart"),
    ("example.com", NOON + 50, "/about"),
    ("www.example.com", NOON + 90, "/news"),
];

fn main() -> Result<(), rowkey::EncodeError> {
    let mut table = BTreeMap::<Vec<u8>, &str>::new();
    for ((host, at, path), serial) in LOG.into_iter().zip(0..) {
        table.insert(
            Request {
                host: host.into(),
                at,
                serial,
            }
            .encode()?
            .into(),
            path,
        );
    }

    let show = |title: &str, scan: Scan<Request>| {
        println!("\n{title}");
        for (key, path) in scan.merge(|range| table.range(range)) {
            println!("  {}  {path}", rowkey::Printable(key));
        }
    };
    println!("{}", Request::LAYOUT);
    show("The whole table", Request::scan().into());
    show(
        "example.com and its subdomains, but not example-shop.com",
        Request::scan().host_under("example.com"),
    );
    show(
        "One host in one minute",
        Request::scan()
            .host("www.example.com")
            .at_in(NOON..NOON + 60),
    );
    Ok(())
}
