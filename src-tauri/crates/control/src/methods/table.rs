//! Every control method with its parameters and result. The TypeScript types are generated from
//! here.

use firedrill_model::{Code, Error, Result, json, shorten, suggest};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{api::*, control::Control};

/// The form in which a caller by name wants a result.
trait ResultForm {
    fn of(result: &impl Serialize) -> Self;
}

impl ResultForm for Value {
    fn of(result: &impl Serialize) -> Self {
        json::value(result)
    }
}

impl ResultForm for String {
    fn of(result: &impl Serialize) -> Self {
        json::text(result)
    }
}

impl Control {
    /// Calls a method by name. A method on a world takes `worldInstanceId` among its parameters.
    pub async fn request(&self, method: &str, params: Value) -> Result<Value> {
        self.call_by_name(method, params).await
    }

    /// Like [`Self::request`], but the result is JSON on one line.
    pub async fn request_text(&self, method: &str, params: Value) -> Result<String> {
        self.call_by_name(method, params).await
    }
}

macro_rules! methods {
    (
        plain { $($plain:literal $plain_fn:ident($plain_params:ty) -> $plain_result:ty;)* }
        on_a_world { $($name:literal $function:ident($params:ty) -> $result:ty;)* }
    ) => {
        impl Control {
            /// Each method's future is boxed, or every request's would be as large as the largest.
            async fn call_by_name<T: ResultForm>(&self, method: &str, mut params: Value) -> Result<T> {
                match method {
                    $($plain => {
                        let params = read::<$plain_params>(params)?;
                        let result: $plain_result = Box::pin(self.$plain_fn(params)).await?;
                        Ok(T::of(&result))
                    })*
                    $($name => {
                        let world = take_world_id(&mut params)?;
                        let params = read::<$params>(params)?;
                        let result: $result = Box::pin(self.$function(&world, params)).await?;
                        Ok(T::of(&result))
                    })*
                    _ => {
                        let unknown = Error::unknown("method", method, [$($plain,)* $($name),*]);
                        Err(Error { code: Code::UnknownMethod, ..unknown })
                    }
                }
            }
        }

        #[test]
        fn the_generated_types_are_current() {
            let mut types = super::typescript::Declarations::new();
            $(types.method::<$plain_params, $plain_result>($plain, false);)*
            $(types.method::<$params, $result>($name, true);)*
            types.assert_current();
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
        "tools.import" tools_import(ImportToolParams) -> ImportedTool;
        "tools.addHandler" tools_add_handler(AddHandlerParams) -> InstalledTool;
        "tools.inspect" tools_inspect(ToolParams) -> InspectedTool;
        "tools.validate" tools_validate(ToolParams) -> ValidatedTool;
        "tools.test" tools_test(TestToolParams) -> TestedTool;
        "tools.contribute" tools_contribute(ContributeParams) -> Contribution;
        "world.find" world_find(FindWorldParams) -> FoundWorld;
        "world.open" world_open(OpenParams) -> WorldInfo;
        "world.resumable" world_resumable(RootParams) -> Resumable;
        "storage.list" storage_list(RootParams) -> Storage;
        "storage.remove" storage_remove(RemoveParams) -> Removed;
        "environment.format" environment_format(FormatParams) -> Formatted;
        "drills.list" drills_list(RootParams) -> DrillCatalog;
        "drills.run" drills_run(RunParams) -> RunResult;
        "drills.plan" drills_plan(RunParams) -> RunPlan;
        "drills.explore" drills_explore(ExploreParams) -> RunResult;
        "drills.exploring" drills_exploring(RootParams) -> Exploring;
        "findings.add" findings_add(AddFindingParams) -> Saved;
        "drills.cancel" drills_cancel(CancelParams) -> Empty;
        "agent.finish" agent_finish(FinishParams) -> Empty;
        "agent.capture" agent_capture(CaptureParams) -> Kept;
        "gym.open" gym_open(OpenGymParams) -> GymInfo;
        "gym.list" gym_list(RootParams) -> Gyms;
        "gym.serve" gym_serve(ServeGymParams) -> GymInfo;
        "gym.episodes" gym_episodes(GymEpisodesParams) -> GymEpisodes;
        "gym.close" gym_close(GymParams) -> Empty;
        "episode.start" episode_start(StartEpisodeParams) -> EpisodeInfo;
        "episode.describe" episode_describe(EpisodeParams) -> EpisodeInfo;
        "episode.tools" episode_tools(EpisodeToolsParams) -> EpisodeTools;
        "episode.call" episode_call(EpisodeCallParams) -> ToolResult;
        "episode.listen" episode_listen(EpisodeParams) -> EpisodeAccess;
        "episode.answer" episode_answer(AnswerParams) -> EpisodeInfo;
        "episode.grade" episode_grade(GradeParams) -> Grade;
        "episode.fork" episode_fork(EpisodeParams) -> EpisodeInfo;
        "episode.keep" episode_keep(KeepEpisodeParams) -> RunResult;
        "episode.trajectory" episode_trajectory(TrajectoryParams) -> Trajectory;
        "episode.open" episode_open(EpisodeParams) -> WorldInfo;
        "episode.close" episode_close(EpisodeParams) -> Empty;
        "runs.list" runs_list(RunsParams) -> Runs;
        "runs.get" runs_get(ReportParams) -> RunResult;
        "runs.locate" runs_locate(LocateParams) -> ReportPlace;
        "runs.openAttempt" runs_open_attempt(AttemptParams) -> WorldInfo;
        "runs.compare" runs_compare(CompareParams) -> RunComparison;
        "runs.compareAttempts" runs_compare_attempts(CompareAttemptsParams) -> AttemptComparison;
        "reports.verify" reports_verify(ReportParams) -> VerifiedReport;
        "reports.merge" reports_merge(MergeReportsParams) -> RunResult;
    }
    on_a_world {
        "world.describe" world_describe(Empty) -> WorldInfo;
        "world.status" world_status(AsOfParams) -> WorldStatus;
        "world.waitForChange" world_wait_for_change(WaitParams) -> WorldStatus;
        "world.close" world_close(Empty) -> Empty;
        "world.fork" world_fork(ForkParams) -> WorldInfo;
        "world.listen" world_listen(ListenParams) -> Binding;
        "world.unlisten" world_unlisten(UnlistenParams) -> Empty;
        "world.rebind" world_rebind(RebindParams) -> Binding;
        "world.bindings" world_bindings(Empty) -> Bindings;
        "world.intercept" world_intercept(InterceptParams) -> Interception;
        "world.call" world_call(CallParams) -> Called;
        "world.reset" world_reset(ResetParams) -> WorldStatus;
        "world.undoReset" world_undo_reset(Empty) -> WorldStatus;
        "world.rewind" world_rewind(SeqParams) -> WorldStatus;
        "world.reload" world_reload(ReloadParams) -> Reloaded;
        "world.switchScenario" world_switch_scenario(ScenarioParams) -> WorldInfo;
        "history.list" history_list(Empty) -> Branches;
        "history.switch" history_switch(BranchParams) -> WorldStatus;
        "history.rename" history_rename(RenameBranchParams) -> Branches;
        "history.delete" history_delete(BranchParams) -> Branches;
        "history.diff" history_diff(DiffParams) -> Changes;
        "clock.advance" clock_advance(AdvanceParams) -> WorldStatus;
        "clock.pending" clock_pending(Empty) -> Pending;
        "fault.set" fault_set(FaultParams) -> WorldStatus;
        "rule.add" rule_add(AddRuleParams) -> WorldStatus;
        "rule.remove" rule_remove(RemoveRuleParams) -> WorldStatus;
        "state.namespaces" state_namespaces(AsOfParams) -> Namespaces;
        "state.list" state_list(RowQuery) -> Rows;
        "state.changes" state_changes(ChangesParams) -> Changes;
        "state.history" state_history(RowParams) -> RowHistory;
        "state.put" state_put(PutParams) -> WorldStatus;
        "scenario.save" scenario_save(SaveScenarioParams) -> Saved;
        "activity.list" activity_list(ActivityParams) -> ActivityPage;
        "activity.get" activity_get(SeqParams) -> Entry;
        "activity.modelCall" activity_model_call(SeqParams) -> WholeModelRequest;
        "activity.timeline" activity_timeline(TimelineParams) -> Buckets;
        "activity.export" activity_export(ExportParams) -> Exported;
        "sample.play" sample_play(SampleParams) -> Empty;
        "drills.propose" drills_propose(ProposeParams) -> Proposals;
        "drills.check" drills_check(CheckParams) -> DrillCheck;
        "drills.save" drills_save(SaveDrillParams) -> SavedDrill;
    }
}

fn take_world_id(params: &mut Value) -> Result<String> {
    let id = params
        .as_object_mut()
        .and_then(|params| params.shift_remove("worldInstanceId"));
    match id {
        Some(Value::String(id)) => Ok(id),
        _ => Err(Error::invalid(
            "This method needs `worldInstanceId`, from `world.open`.",
        )),
    }
}

/// Serde cannot refuse unknown fields beside flattened ones, so the names are compared with those
/// that it writes back.
pub(crate) fn read<T: Serialize + DeserializeOwned>(params: Value) -> Result<T> {
    let given = match params {
        Value::Null => serde_json::Map::new(),
        Value::Object(given) => given,
        _ => return Err(Error::invalid("The parameters must be an object.")),
    };
    let names: Vec<String> = given.keys().cloned().collect();
    let typed: T = serde_path_to_error::deserialize(Value::Object(given)).map_err(|error| {
        Error::invalid(format!(
            "The parameters cannot be read: {}.",
            shorten(&error.to_string(), 400)
        ))
    })?;

    let known = json::value(&typed);
    let Some(unknown) = names.iter().find(|name| known.get(name).is_none()) else {
        return Ok(typed);
    };
    let known_names = known.as_object().into_iter().flat_map(|known| known.keys());
    let hint = suggest(unknown, known_names).unwrap_or_default();
    Err(Error::invalid(format!(
        "There is no parameter `{}`. {hint}",
        shorten(unknown, 80)
    )))
}
