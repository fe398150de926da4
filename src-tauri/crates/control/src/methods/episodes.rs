//! Playing, grading, forking and keeping episodes.

use std::sync::Arc;

use firedrill_listeners::{ListenerGroup, ToolCall, outcome_texts};
use firedrill_model::{Error, Outcome, Result, lock};

use crate::{
    api::{
        AnswerParams, Empty, EpisodeAccess, EpisodeCallParams, EpisodeInfo, EpisodeParams,
        EpisodeTools, EpisodeToolsParams, Grade, GradeParams, KeepEpisodeParams, RunResult,
        StartEpisodeParams, ToolResult, Trajectory, TrajectoryParams, WorldInfo,
    },
    control::Control,
    gym::{
        OpenGym,
        open_episode::{InUse, closed},
        trajectory_file,
    },
    open_world::{OpenWorld, Source},
};

const CLIENT: &str = "episode.call";

impl Control {
    pub async fn episode_start(&self, params: StartEpisodeParams) -> Result<EpisodeInfo> {
        let gym = self.opened_gym(&params.gym_id)?;
        let open = gym.start_episode(&params.drill, params.scenario, params.seed);
        Ok(open.await?.episode.info())
    }

    pub async fn episode_describe(&self, params: EpisodeParams) -> Result<EpisodeInfo> {
        let (_, open) = self.find_episode(&params.episode_id, OpenGym::live_or_remembered)?;
        Ok(open.episode.info())
    }

    pub async fn episode_tools(&self, params: EpisodeToolsParams) -> Result<EpisodeTools> {
        let (_, open) = self.find_episode(&params.episode_id, OpenGym::live)?;
        let format = params.format.unwrap_or_default();
        let specs = open.episode.tools().into_iter();
        Ok(EpisodeTools {
            tools: specs.map(|spec| spec.in_format(format)).collect(),
        })
    }

    /// A call that fails is a result for the model, not an error.
    pub async fn episode_call(&self, params: EpisodeCallParams) -> Result<ToolResult> {
        let (_, open) = self.find_episode(&params.episode_id, OpenGym::live)?;
        let call = ToolCall {
            name: &params.name,
            arguments: params.arguments.unwrap_or_default(),
            idempotency_key: params.idempotency_key,
            client: CLIENT,
            other_names: &[],
        };
        let render = |outcome: Outcome| ToolResult {
            is_error: outcome.error.is_some(),
            content: outcome_texts(&outcome).join("\n"),
            value: outcome.value.unwrap_or_default(),
            error: outcome.error,
        };
        open.episode.call(call, render).await
    }

    pub async fn episode_listen(&self, params: EpisodeParams) -> Result<EpisodeAccess> {
        let (gym, open) = self.find_episode(&params.episode_id, OpenGym::live)?;
        let group = ListenerGroup {
            root: gym.workspace.root.clone(),
            ..ListenerGroup::default()
        };
        let binding = open.listen(&self.0.shared_port, &group)?;
        let mcp = binding.endpoints.mcp.clone();
        let mcp = mcp.ok_or_else(|| Error::io("The episode has no MCP listener."))?;
        Ok(EpisodeAccess {
            url: format!("{}?names=portable", mcp.url),
            token: mcp.token,
            binding,
        })
    }

    /// Ends the open turn, and gives the next, if there is one.
    pub async fn episode_answer(&self, params: AnswerParams) -> Result<EpisodeInfo> {
        let (gym, open) = self.find_episode(&params.episode_id, OpenGym::live)?;
        if let Some(weights) = params.weights {
            open.episode.set_weights(weights)?;
        }
        gym.answer(&open, params.answer, params.finish == Some(true))
            .await?;
        Ok(open.episode.info())
    }

    /// An episode that is not done is graded as if its agent finished now, and goes on.
    pub async fn episode_grade(&self, params: GradeParams) -> Result<Grade> {
        let (_, open) = self.find_episode(&params.episode_id, OpenGym::live_or_remembered)?;
        let ending = open.episode.as_ended(params.answer);
        let ended = if open.is_closed() {
            ending.await?
        } else {
            open.unless_closed(ending).await?
        };
        ended.grade(params.weights.unwrap_or_default())
    }

    pub async fn episode_fork(&self, params: EpisodeParams) -> Result<EpisodeInfo> {
        let (gym, open) = self.find_episode(&params.episode_id, OpenGym::live)?;
        Ok(gym.admit(open.episode.fork()).await?.episode.info())
    }

    pub async fn episode_keep(&self, params: KeepEpisodeParams) -> Result<RunResult> {
        let (gym, open) = self.find_episode(&params.episode_id, OpenGym::live_or_remembered)?;
        let ended = open.episode.as_ended(params.answer).await?;
        let labels = params.labels.unwrap_or_default();
        gym.keep(&open, &ended, params.report_dir, &labels).await
    }

    pub async fn episode_trajectory(&self, params: TrajectoryParams) -> Result<Trajectory> {
        let (_, open) = self.find_episode(&params.episode_id, OpenGym::live_or_remembered)?;
        let ended = open.episode.as_ended(params.answer).await?;
        let steps = ended.trajectory(None).await?;
        if let Some(path) = params.path {
            trajectory_file::write(path, &steps, params.replace == Some(true)).await?;
        }
        Ok(Trajectory { steps })
    }

    /// Opens a scratch copy of its world, on which every world method works.
    pub async fn episode_open(&self, params: EpisodeParams) -> Result<WorldInfo> {
        let (gym, open) = self.find_episode(&params.episode_id, OpenGym::live_or_remembered)?;
        let source = Source {
            build_hash: Some(gym.gym.build.hash.clone()),
            warnings: gym.warnings.clone(),
        };
        // The drill's limit on calls, and the callbacks that it counts, are not the operator's.
        let world = open.episode.world().copy_with(Default::default())?;
        let copy = OpenWorld::new(world, gym.workspace.clone(), Default::default(), source);
        Ok(self.adopt(copy, true))
    }

    /// One that is closed already, or has expired, is no error.
    pub async fn episode_close(&self, params: EpisodeParams) -> Result<Empty> {
        if let Ok((gym, open)) = self.find_episode(&params.episode_id, OpenGym::live) {
            gym.close_episode(open.id()).await;
        }
        Ok(Empty {})
    }

    fn find_episode(
        &self,
        id: &str,
        find: impl Fn(&OpenGym, &str) -> Option<InUse>,
    ) -> Result<(Arc<OpenGym>, InUse)> {
        let gyms = lock(&self.0.gyms);
        let found = gyms
            .iter()
            .find_map(|gym| Some((gym.clone(), find(gym, id)?)));
        found.ok_or_else(|| closed(id))
    }
}
