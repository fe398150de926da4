//! Questions about state and activity.

use std::io::{BufWriter, Write};

use firedrill_listeners::{messages_of, whole_body};
use firedrill_model::{At, Result, json};
use firedrill_world::View;

use crate::{api::*, control::Control};

impl Control {
    pub(super) async fn read<T: Send + 'static>(
        &self,
        world: &str,
        read: impl FnOnce(&View<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.opened(world)?.world.read(read).await
    }

    pub async fn clock_pending(&self, world: &str, _: Empty) -> Result<Pending> {
        let receivers = self.opened(world)?.callback_sender.served.clone();
        self.read(world, move |view| view.pending(&receivers)).await
    }

    pub async fn state_namespaces(&self, world: &str, params: AsOfParams) -> Result<Namespaces> {
        self.read(world, move |view| {
            Ok(Namespaces {
                namespaces: view.namespaces(params.as_of)?,
            })
        })
        .await
    }

    pub async fn state_list(&self, world: &str, params: RowQuery) -> Result<Rows> {
        self.read(world, move |view| view.rows(&params)).await
    }

    pub async fn state_changes(&self, world: &str, params: ChangesParams) -> Result<Changes> {
        self.read(world, move |view| view.changes(&params)).await
    }

    pub async fn state_history(&self, world: &str, params: RowParams) -> Result<RowHistory> {
        self.read(world, move |view| {
            Ok(RowHistory {
                history: view.history(&params)?,
            })
        })
        .await
    }

    pub async fn activity_list(&self, world: &str, params: ActivityParams) -> Result<ActivityPage> {
        self.read(world, move |view| {
            view.activity(params.branch_id.as_deref(), &params.filter, &params.paging)
        })
        .await
    }

    /// The journal holds only what was new in a request. This gives all of it.
    pub async fn activity_model_call(
        &self,
        world: &str,
        params: SeqParams,
    ) -> Result<WholeModelRequest> {
        self.read(world, move |view| {
            let (call, request) = view.model_call(params.seq)?;
            Ok(WholeModelRequest {
                request: whole_body(call.api, &request),
                messages: messages_of(&request, &call.request.parts),
            })
        })
        .await
    }

    pub async fn activity_get(&self, world: &str, params: SeqParams) -> Result<Entry> {
        self.read(world, move |view| view.entry(params.seq, true))
            .await
    }

    pub async fn activity_timeline(&self, world: &str, params: TimelineParams) -> Result<Buckets> {
        self.read(world, move |view| {
            Ok(Buckets {
                buckets: view.timeline(params.buckets.unwrap_or(120))?,
            })
        })
        .await
    }

    /// Writes the matching entries, with their details, as JSON Lines.
    pub async fn activity_export(&self, world: &str, params: ExportParams) -> Result<Exported> {
        self.read(world, move |view| export(view, &params)).await
    }
}

fn export(view: &View<'_>, ExportParams { filter, path }: &ExportParams) -> Result<Exported> {
    let mut file = BufWriter::new(std::fs::File::create(path).at("write", path)?);
    let mut entries = 0;
    for entry in view.entries(filter)? {
        writeln!(file, "{}", json::text(&entry?)).at("write", path)?;
        entries += 1;
    }
    file.flush().at("write", path)?;
    Ok(Exported { entries })
}
