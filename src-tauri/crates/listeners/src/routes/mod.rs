//! Vendor-shaped routes: a Tool's codec turns the request into a call, and the outcome into an
//! answer.

mod batch;
mod call;
mod method_override;
mod multipart;
mod request;
mod single;
mod table;

use axum::response::Response;
pub(crate) use table::{Routes, Table, colliding_tools};

use crate::{context::ListenerContext, incoming::Incoming, refusal::Refusal};

pub(crate) async fn answer(
    context: &ListenerContext,
    request: &Incoming,
    table: &Table,
    segments: &[&str],
) -> Result<Response, Refusal> {
    match table.batch_owner(request.path()) {
        Some(tool) => Box::pin(batch::answer(context, request, table, tool)).await,
        None => single::answer_one(context, request, table, segments).await,
    }
}
