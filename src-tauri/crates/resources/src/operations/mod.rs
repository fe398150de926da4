//! What an imported operation does by itself.

mod action;
mod answer;
mod call;
mod changes;
mod family;
mod filters;
mod items;
mod joins;
mod list;
mod new_item;
mod page;
mod preconditions;
mod update;

use firedrill_behavior::{Effects, Thrown};
use firedrill_model::{Tool, api::Verb};
use serde_json::{Map, Value};

use self::call::Call;
pub(crate) use self::{answer::shown, family::fit_embedded};
use crate::{problem::Problem, table::ImportedTool};

/// A handler reaches this as `context.builtIn`.
pub fn run_built_in(
    tool: &Tool,
    operation_id: &str,
    arguments: &Value,
    own_fields: &Map<String, Value>,
    effects: &dyn Effects,
) -> Result<Value, Thrown> {
    let imported = ImportedTool::of(tool);
    let call = imported
        .and_then(|imported| Call::new(imported, operation_id, arguments, own_fields, effects));
    let Some(mut call) = call else {
        let operation = tool.manifest.operation(operation_id);
        let reason = operation.and_then(|operation| operation.unmodelled.clone());
        let nothing = || format!("`{operation_id}` has no built-in behavior.");
        return Err(Problem::not_modelled(reason.unwrap_or_else(nothing)).into());
    };

    call.begin()?;
    let value = match call.work.verb {
        Verb::List => list::run(&mut call),
        Verb::Create => items::create(&mut call),
        Verb::Read => items::read(&mut call),
        Verb::Update | Verb::Replace => update::run(&mut call),
        Verb::Delete => items::delete(&mut call),
        Verb::Action => action::run(&mut call),
    }?;
    effects.note_answer(call.meta);
    Ok(value)
}
