//! What a real cluster does too rarely to test there, or should never do.

mod mock;

use std::sync::Arc;

use mock::{Answer, cluster, page, reply};
use parking_lot::Mutex;
use prost::Message;
use tokio::io::AsyncWriteExt;

use crate::*;

/// The error of connecting to a server that sends these bytes and then nothing.
async fn connect_to_sender_of(bytes: Vec<u8>) -> Error {
    let url = mock::listen(move |mut socket| {
        let bytes = bytes.clone();
        async move {
            socket.write_all(&bytes).await?;
            tokio::io::copy(&mut socket, &mut tokio::io::sink()).await
        }
    });
    Client::connect(&url.await).await.unwrap_err()
}

#[tokio::test]
async fn a_cluster_that_demands_kerberos_is_named_as_such() {
    let refusal =
        "org.apache.hadoop.hbase.security.AccessDeniedException: Authentication is required";
    let frame = mock::frame(u32::MAX, Answer::Exception(refusal)).unwrap();
    assert!(matches!(
        connect_to_sender_of(mock::with_length(&frame)).await,
        Error::Kerberos
    ));
}

#[tokio::test]
async fn an_oversized_malformed_or_missing_reply_is_an_error() {
    let error = connect_to_sender_of(b"HTTP/1.1 400 Bad Request\r\n".to_vec()).await;
    assert!(error.to_string().contains("over the limit"), "{error}");
    let error = connect_to_sender_of(mock::with_length(b"\x7fshort")).await;
    assert!(matches!(error, Error::Malformed(_)), "{error}");
    let error = connect_to_sender_of(Vec::new()).await;
    assert!(error.to_string().contains("no reply within"), "{error}");
}

fn deletes(keys: &[&str]) -> Mutations {
    let mut mutations = Mutations::default();
    keys.iter()
        .for_each(|key| mutations.delete(key.as_bytes(), 5).unwrap());
    mutations
}

fn multi_reply(answers: Vec<proto::ResultOrException>) -> Answer {
    let region = proto::RegionActionResult {
        result_or_exception: answers,
        ..Default::default()
    };
    reply(
        proto::MultiResponse {
            region_action_result: vec![region],
            processed: None,
        },
        Vec::new(),
    )
}

#[tokio::test]
async fn a_batch_is_matched_by_index_and_only_its_failures_are_retried() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    let table = cluster(move |request| {
        let actions = proto::MultiRequest::decode_length_delimited(request)
            .unwrap()
            .region_action
            .remove(0)
            .action;
        let answer = |action: &proto::Action| {
            let key = action.mutation.clone().unwrap().row.unwrap();
            let busy = key == "a" && !log.lock().contains(&key);
            log.lock().push(key);
            let exception = busy.then(|| proto::Exception {
                name: "x.RegionTooBusyException".into(),
                value: "".into(),
            });
            proto::ResultOrException {
                index: Some(action.index),
                result: Some(Default::default()),
                exception,
            }
        };
        multi_reply(actions.iter().rev().map(answer).collect())
    });
    table.await.write(&deletes(&["a", "b", "c"])).await.unwrap();
    assert_eq!(*seen.lock(), ["c", "b", "a", "a"]);
}

#[tokio::test]
async fn an_action_without_an_answer_is_not_taken_for_done() {
    let table = cluster(|_| multi_reply(Vec::new())).await;
    assert!(matches!(
        table.write(&deletes(&["a"])).await,
        Err(Error::Malformed(_))
    ));
}

#[tokio::test]
async fn retries_end_at_the_deadline_with_the_last_cause() {
    let table =
        cluster(|_| Answer::Exception("x.NotServingRegionException: t is not online")).await;
    let error = table.write(&deletes(&["a"])).await.unwrap_err();
    assert!(
        matches!(error, Error::Deadline { .. }) && error.to_string().ends_with("t is not online"),
        "{error}"
    );
}

/// Scans a table whose server gives these answers in turn. Returns the keys, and where each scanner was opened.
async fn scan_through(answers: Vec<Answer>) -> Result<(String, Vec<String>)> {
    let answers = Mutex::new(answers.into_iter());
    let opened = Arc::new(Mutex::new(Vec::new()));
    let log = opened.clone();
    let table = cluster(move |request| {
        let request = proto::ScanRequest::decode_length_delimited(request).unwrap();
        let place = |scan: proto::Scan| {
            format!(
                "{} {}",
                scan.start_row.escape_ascii(),
                scan.include_start_row
            )
        };
        log.lock().extend(request.scan.map(place));
        if request.close_scanner {
            page(&[], false)
        } else {
            answers.lock().next().unwrap()
        }
    });
    let mut scanner = table.await.scan(Scan::new(b"a", Some(b"x")));
    let mut keys = String::new();
    while !scanner.is_done() {
        keys.extend(
            scanner
                .next(Fetch::rows(10))
                .await?
                .iter()
                .map(|row| row.key()[0] as char),
        );
    }
    Ok((keys, opened.lock().clone()))
}

#[tokio::test]
async fn a_scan_resumes_just_after_its_last_row() {
    let answers = vec![
        page(&["a", "b"], true),
        page(&[], true),
        Answer::Exception("x.OutOfOrderScannerNextException: expected 3"),
        page(&["c"], true),
        Answer::HangUp,
        page(&["d"], true),
        Answer::Exception("x.UnknownScannerException: expired"),
        page(&["e"], false),
    ];
    let (keys, opened) = scan_through(answers).await.unwrap();
    assert_eq!(keys, "abcde");
    assert_eq!(opened, ["a true", "b false", "c false", "d false"]);
}

#[tokio::test]
async fn a_scan_that_ends_at_its_limit_has_not_passed_its_region() {
    let at_limit = proto::ScanResponse {
        cells_per_result: vec![1],
        partial_flag_per_result: vec![true],
        more_results: Some(false),
        more_results_in_region: Some(false),
        ..Default::default()
    };
    let answers = vec![
        reply(at_limit, mock::cell(b"b", b"q", b"v")),
        page(&["c"], false),
    ];
    assert_eq!(scan_through(answers).await.unwrap().0, "bc");
}

#[tokio::test]
async fn a_write_with_the_servers_time_is_sent_again_only_if_it_was_turned_away() {
    let turned_away = Answer::Exception("x.NotServingRegionException: t is not online");
    let answers = Mutex::new(vec![Answer::HangUp, turned_away]);
    let table = cluster(move |_| answers.lock().pop().unwrap()).await;
    let mut delete = Mutations::default();
    delete.delete(b"a", crate::SERVER_TIME).unwrap();
    assert!(matches!(table.write(&delete).await, Err(Error::Invalid(_))));
    let (progress, outcome) = table.write_once(&delete).await;
    assert!(progress == [crate::Progress::Lost] && matches!(outcome, Err(Error::Lost(_))));
}

#[tokio::test]
async fn a_scan_refuses_rows_that_repeat_or_leave_its_range() {
    for answers in [
        vec![page(&["b"], true), page(&["b"], false)],
        vec![page(&["c", "b"], false)],
        vec![page(&["x"], false)],
    ] {
        assert!(matches!(
            scan_through(answers).await,
            Err(Error::Malformed(_))
        ));
    }
}

#[tokio::test]
async fn an_empty_range_sends_nothing() {
    let table = cluster(|_| Answer::HangUp).await;
    for (start, end) in [("a", "a"), ("b", "a"), ("", "")] {
        let mut scanner = table.scan(Scan::new(start.as_bytes(), Some(end.as_bytes())));
        assert_eq!(scanner.next(Fetch::rows(1)).await.unwrap(), []);
    }
}

#[test]
fn damaged_replies_never_panic() {
    let frames =
        [page(&["a", "b"], true), mock::meta_row(1)].map(|answer| mock::frame(0, answer).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    for frame in frames {
        assert_eq!(fuzzing::parse_reply(&frame), 4);
        assert!((0..frame.len()).all(|len| fuzzing::parse_reply(&frame[..len]) == 0));
        for _ in 0..5000 {
            let mut damaged = frame.clone();
            damaged[random.usize(..frame.len())] = random.u8(..);
            assert!(fuzzing::parse_reply(&damaged) <= 6);
        }
    }
}
