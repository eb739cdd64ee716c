//! Writes through a proxy that delays and cuts.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread::{sleep, spawn};
use std::time::Duration;

use fastrand::Rng;
use rowkey_store::{Family, Schema, Store};

use crate::history::{Run, Slot};

static CUTS: AtomicU32 = AtomicU32::new(0);

fn proxy(seed: u64) -> String {
    let emulator = std::env::var("BIGTABLE_EMULATOR_HOST").unwrap();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = listener.local_addr().unwrap().to_string();
    let mut random = Rng::with_seed(seed);
    spawn(move || {
        for client in listener.incoming().map(Result::unwrap) {
            let server = TcpStream::connect(&emulator).unwrap();
            for (from, to) in [(&client, &server), (&server, &client)] {
                let (from, to, random) = (
                    from.try_clone().unwrap(),
                    to.try_clone().unwrap(),
                    random.fork(),
                );
                spawn(move || relay(from, to, random));
            }
        }
    });
    host
}

fn relay(mut from: TcpStream, mut to: TcpStream, mut random: Rng) {
    let (mut buffer, _) = ([0; 1 << 14], to.set_nodelay(true));
    while let Ok(len @ 1..) = from.read(&mut buffer) {
        let luck = random.u32(..2000);
        if luck < 2 {
            CUTS.fetch_add(1, Relaxed);
            let _ = from.shutdown(Shutdown::Both);
        }
        match luck {
            0 => break,
            // The sender has been cut off, and what it sent arrives all the same.
            1 | 2 => sleep(Duration::from_millis(random.u64(..500))),
            3..40 => sleep(Duration::from_millis(random.u64(..10))),
            _ => {}
        }
        if to.write_all(&buffer[..len]).is_err() {
            break;
        }
    }
    sleep(Duration::from_millis(20));
    let _ = (to.shutdown(Shutdown::Both), from.shutdown(Shutdown::Both));
}

pub async fn processes_are_linearizable_through_delays_and_cuts(url: String) {
    for versions in [1, 3] {
        let schema = Schema::of::<Slot>().family(Family::new("d").versions(versions));
        let run = Run::new(&Store::open(&url).await.unwrap(), "history", &schema).await;
        let processes = run.start_with(&url, &[("BIGTABLE_EMULATOR_HOST", &proxy(run.seed))]);
        run.go_on(15).await;
        run.check(processes).await;
        let cuts = CUTS.swap(0, Relaxed);
        println!("{cuts} connections were cut");
        assert!(cuts > 0);
    }
}
