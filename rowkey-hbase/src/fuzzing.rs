//! The way in for the fuzz target, and for the seeded test that runs without a fuzzer.

use bytes::Bytes;

use crate::frame::Reply;
use crate::multi::Outcomes;
use crate::scan::Page;
use crate::steps::Answer;
use crate::{Region, Row, TableName, proto};

/// Reads a frame as the reply to every kind of call, and returns how many cells it found.
pub fn parse_reply(frame: &[u8]) -> usize {
    let reply = || Reply::parse(Bytes::copy_from_slice(frame)).ok()?.1.ok();
    let Some(first) = reply() else { return 0 };
    let _ = first.decode::<proto::GetMetaRegionLocationsResponse>();
    let _ = first.decode::<proto::GetActiveMasterResponse>();
    let _ = first.decode::<proto::GetProcedureResultResponse>();
    let _ = first.decode::<proto::GetTableDescriptorsResponse>();

    let mut rows: Vec<Row> = Vec::new();
    if let Ok(outcomes) = Outcomes::parse(first, 4) {
        rows.extend(outcomes.succeeded.into_iter().filter_map(|(_, row)| row));
    }
    for answer in reply()
        .and_then(|reply| Answer::parse(reply).ok())
        .into_iter()
        .flatten()
    {
        rows.extend(answer.ok().and_then(|answer| answer.row));
    }
    // Twice, so that a partial row is joined across replies.
    let mut parts = Vec::new();
    for reply in [reply(), reply()].into_iter().flatten() {
        rows.extend(
            Page::parse(reply, &mut parts)
                .into_iter()
                .flat_map(|page| page.rows),
        );
    }
    let table: TableName = "t".parse().expect("a valid name");
    for row in &rows {
        assert!(
            row.cells().chain(row.markers()).next().is_some(),
            "row {:?} has no cell",
            row.key()
        );
        let _ = Region::from_meta_row(row, &table);
    }
    rows.iter().map(|row| row.cells().count()).sum()
}
