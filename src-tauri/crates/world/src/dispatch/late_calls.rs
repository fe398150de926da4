//! Calls that a `late-commit` rule has held back. Each is a row until it runs.

use firedrill_model::{Result, json, redact_json};
use serde::{Deserialize, Serialize};

use super::steps::{Request, run};
use crate::{
    edits::Edits,
    engine::JobContext,
    moment::Moment,
    spaces::{self, RowKey},
    stored_json,
};

#[derive(Serialize, Deserialize)]
struct LateCall {
    seq: u64,
    request: Request,
}

/// Where a call that runs late was held.
pub struct Held {
    pub seq: u64,
    pub key: RowKey,
}

pub(super) fn hold(request: &Request, edits: &mut Edits) {
    let operation = &request.call.operation;
    let key = RowKey::new(
        spaces::LATE_CALLS,
        format!("{:012}/{}", edits.seq, operation.package_id),
    );
    let mut row = json::value(&LateCall {
        seq: edits.seq,
        request: request.clone(),
    });
    redact_json(&mut row);
    edits.set(key, Some(json::text(&row).into()));
}

pub fn has_late_calls(moment: &Moment) -> bool {
    moment
        .rows
        .space(spaces::LATE_CALLS)
        .rows()
        .next()
        .is_some()
}

/// Runs those that were waiting at `moment`: one actor's, or else everyone's.
pub fn land_late_calls(
    context: &JobContext<'_>,
    moment: &Moment,
    actor_id: Option<&str>,
) -> Result<()> {
    for row in moment.rows.space(spaces::LATE_CALLS).rows() {
        let LateCall { seq, request } = stored_json::parse(row.value)?;
        if actor_id.is_none_or(|id| id == request.actor_id) {
            let key = RowKey::new(spaces::LATE_CALLS, row.id.clone());
            run(
                context,
                &context.now()?,
                request,
                Some(Held { seq, key }),
                |_| None,
            )?;
        }
    }
    Ok(())
}
