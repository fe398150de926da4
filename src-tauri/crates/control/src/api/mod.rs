//! Every control method with its parameters and result. The TypeScript types are generated from here.

mod params;
mod projects;
mod reports;
mod results;
mod tools;
#[cfg(test)]
mod typescript;

pub use firedrill_drills::{
    AssertionResult, AttemptResult, CaptureRequest, DrillCheck, DrillResult, InteractionResult,
    Invocation, Progress, Proposals, RunOptions, RunResult, RunSetup, RunStatus, Trial, Verdict,
};
pub use firedrill_listeners::{Binding, Ports, Receiver};
use firedrill_model::{Code, Error, Result, json, shorten, suggest};
pub use firedrill_model::{Diagnostic, Environment, Outcome, Seed, Status, source::Protocol};
pub use firedrill_world::{
    ActivityFilter, ActivityPage, Changes, ChangesParams, Entry, MisfitPolicy, Paging, Pending,
    Revision, RowParams, RowQuery, Rows,
};
pub use params::*;
pub use projects::*;
pub use reports::*;
pub use results::*;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;
pub use tools::*;

use crate::Control;

pub const UNKNOWN_METHOD: Code = Code::UnknownMethod;

macro_rules! methods {
    (
        plain { $($plain:literal $plain_fn:ident($plain_params:ty) -> $plain_result:ty;)* }
        on_a_world { $($name:literal $function:ident($params:ty) -> $result:ty;)* }
    ) => {
        impl Control {
            /// Calls a method by name. A method on a world takes `worldInstanceId` among its parameters.
            pub async fn request(&self, method: &str, mut params: Value) -> Result<Value> {
                match method {
                    $($plain => Ok(json::value::<$plain_result>(&self.$plain_fn(read::<$plain_params>(params)?).await?)),)*
                    $($name => {
                        let world = take_world_id(&mut params)?;
                        Ok(json::value::<$result>(&self.$function(&world, read::<$params>(params)?).await?))
                    })*
                    _ => Err(Error { code: UNKNOWN_METHOD, ..Error::unknown("method", method, [$($plain,)* $($name),*]) }),
                }
            }
        }

        #[cfg(test)]
        fn declare_methods(types: &mut typescript::Declarations) {
            $(types.method::<$plain_params, $plain_result>($plain, false);)*
            $(types.method::<$params, $result>($name, true);)*
        }
    };
}

methods! {
    plain {
        "project.templates" project_templates(Empty) -> Templates;
        "project.init" project_init(InitParams) -> Files;
        "project.validate" project_validate(RootParams) -> BuildSummary;
        "project.build" project_build(RootParams) -> BuildSummary;
        "project.schemas" project_schemas(SchemasParams) -> SourceSchemas;
        "project.writeSchemas" project_write_schemas(WriteSchemasParams) -> WrittenSchemas;
        "tools.list" tools_list(RootParams) -> ToolCatalog;
        "tools.add" tools_add(AddToolParams) -> InstalledTool;
        "tools.create" tools_create(CreateToolParams) -> InstalledTool;
        "tools.inspect" tools_inspect(ToolParams) -> InspectedTool;
        "tools.validate" tools_validate(ToolParams) -> ValidatedTool;
        "tools.test" tools_test(TestToolParams) -> TestedTool;
        "tools.contribute" tools_contribute(ContributeParams) -> Contribution;
        "world.find" world_find(FindWorldParams) -> FoundWorld;
        "world.open" world_open(OpenParams) -> WorldInfo;
        "world.resumable" world_resumable(RootParams) -> Resumable;
        "environment.format" environment_format(FormatParams) -> Formatted;
        "drills.list" drills_list(RootParams) -> DrillCatalog;
        "drills.run" drills_run(RunParams) -> RunResult;
        "drills.cancel" drills_cancel(CancelParams) -> Empty;
        "agent.finish" agent_finish(FinishParams) -> Empty;
        "agent.capture" agent_capture(CaptureParams) -> Kept;
        "runs.list" runs_list(RunsParams) -> Runs;
        "runs.get" runs_get(ReportParams) -> RunResult;
        "runs.openAttempt" runs_open_attempt(AttemptParams) -> WorldInfo;
        "reports.verify" reports_verify(ReportParams) -> VerifiedReport;
        "reports.merge" reports_merge(MergeReportsParams) -> RunResult;
    }
    on_a_world {
        "world.describe" world_describe(Empty) -> WorldInfo;
        "world.status" world_status(AsOfParams) -> WorldStatus;
        "world.close" world_close(Empty) -> Empty;
        "world.listen" world_listen(ListenParams) -> Binding;
        "world.unlisten" world_unlisten(UnlistenParams) -> Empty;
        "world.rebind" world_rebind(RebindParams) -> Binding;
        "world.bindings" world_bindings(Empty) -> Bindings;
        "world.call" world_call(CallParams) -> Called;
        "world.reset" world_reset(ResetParams) -> WorldStatus;
        "world.undoReset" world_undo_reset(Empty) -> WorldStatus;
        "world.rewind" world_rewind(SeqParams) -> WorldStatus;
        "world.reload" world_reload(ReloadParams) -> Reloaded;
        "world.switchScenario" world_switch_scenario(ScenarioParams) -> WorldInfo;
        "clock.advance" clock_advance(AdvanceParams) -> WorldStatus;
        "clock.pending" clock_pending(Empty) -> Pending;
        "fault.set" fault_set(FaultParams) -> WorldStatus;
        "state.namespaces" state_namespaces(AsOfParams) -> Namespaces;
        "state.list" state_list(RowQuery) -> Rows;
        "state.changes" state_changes(ChangesParams) -> Changes;
        "state.history" state_history(RowParams) -> RowHistory;
        "state.put" state_put(PutParams) -> WorldStatus;
        "scenario.save" scenario_save(SaveScenarioParams) -> Saved;
        "activity.list" activity_list(ActivityParams) -> ActivityPage;
        "activity.get" activity_get(SeqParams) -> Entry;
        "activity.timeline" activity_timeline(TimelineParams) -> Buckets;
        "activity.export" activity_export(ExportParams) -> Exported;
        "sample.play" sample_play(SampleParams) -> Empty;
        "drills.propose" drills_propose(ProposeParams) -> Proposals;
        "drills.check" drills_check(CheckParams) -> DrillCheck;
        "drills.save" drills_save(SaveDrillParams) -> SavedDrill;
    }
}

fn take_world_id(params: &mut Value) -> Result<String> {
    match params
        .as_object_mut()
        .and_then(|params| params.shift_remove("worldInstanceId"))
    {
        Some(Value::String(id)) => Ok(id),
        _ => Err(Error::invalid(
            "This method needs `worldInstanceId`, from `world.open`.",
        )),
    }
}

/// Serde cannot refuse unknown fields beside flattened ones, so the names are compared with those that it writes back.
fn read<T: Serialize + DeserializeOwned>(params: Value) -> Result<T> {
    let params = if params.is_null() {
        serde_json::json!({})
    } else {
        params
    };
    let given: Vec<String> = params
        .as_object()
        .ok_or_else(|| Error::invalid("The parameters must be an object."))?
        .keys()
        .cloned()
        .collect();
    let typed: T = serde_path_to_error::deserialize(params).map_err(|error| {
        Error::invalid(format!(
            "The parameters cannot be read: {}.",
            shorten(&error.to_string(), 400)
        ))
    })?;
    let known = json::value(&typed);
    match given.iter().find(|name| known.get(name).is_none()) {
        None => Ok(typed),
        Some(name) => {
            let hint = suggest(
                name,
                known.as_object().into_iter().flat_map(|known| known.keys()),
            )
            .unwrap_or_default();
            Err(Error::invalid(format!(
                "There is no parameter `{}`. {hint}",
                shorten(name, 80)
            )))
        }
    }
}
