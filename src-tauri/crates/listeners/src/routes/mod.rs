//! Vendor-shaped routes: a Tool's codec turns the request into a call, and the outcome into an
//! answer.

mod batch;
mod call;
pub(crate) mod keys;
mod method_override;
mod multipart;
mod request;
mod single;
mod table;
pub(crate) mod token_endpoint;

use axum::response::Response;
use firedrill_model::WeakCache;
use table::Table;
pub(crate) use table::{Routes, colliding_tools};

use crate::{context::ListenerContext, incoming::Incoming, per_build::PerBuild, refusal::Refusal};

static TABLES: WeakCache<Table> = WeakCache::new();

/// The routes of one listener, in whichever build its world runs.
pub(crate) struct RouteSet {
    routes: Routes,
    table: PerBuild<Table>,
}

impl RouteSet {
    pub fn new(routes: Routes) -> Self {
        Self {
            table: PerBuild::new(&TABLES, format!("{routes:?}")),
            routes,
        }
    }

    pub async fn answer(
        &self,
        context: &ListenerContext,
        request: &Incoming,
        segments: &[&str],
    ) -> Result<Response, Refusal> {
        let table = self.table.get(context.handle.catalog(), |catalog| {
            Table::new(catalog, &self.routes)
        });
        match table.batch_owner(request.path()) {
            Some(tool) => Box::pin(batch::answer(context, request, &table, tool)).await,
            None => single::answer_one(context, request, &table, segments).await,
        }
    }
}
