//! Opening, serving and closing gyms.

use std::sync::Arc;

use firedrill_drills::episode::Gym;
use firedrill_model::{Error, Result, lock, shorten};
use firedrill_world::{blocking, check_behavior_may_start, verify_behavior};

use crate::{
    api::{
        Empty, GymEpisodes, GymEpisodesParams, GymInfo, GymParams, Gyms, OpenGymParams, RootParams,
        RunOptions, ServeGymParams,
    },
    control::Control,
    gym::{OpenGym, Settings, openenv::OpenEnvServer},
    workspace::Workspace,
};

impl Control {
    /// Compiles a project once, for any number of episodes. It writes nothing.
    pub async fn gym_open(&self, params: OpenGymParams) -> Result<GymInfo> {
        check_behavior_may_start()?;
        let settings = Settings::of(&params)?;
        let workspace = Workspace::at(&params.root)?;
        let own_workspace = workspace.clone();
        let hash = params.build_hash;
        let compiled = blocking(move || own_workspace.unstored_build(hash.as_deref())).await?;
        verify_behavior(&compiled.build, None).await?;

        let options = RunOptions {
            root: workspace.root.clone(),
            suite: params.suite,
            tags: params.tags,
            filter: params.filter,
            ..RunOptions::default()
        };
        let closing = self.0.closing.child_token();
        let gym = Gym::new(
            compiled.build,
            options,
            self.0.interceptor.clone(),
            closing.clone(),
        )?;
        let open = OpenGym::start(
            self.clone(),
            gym,
            workspace,
            compiled.warnings,
            settings,
            closing,
        );
        lock(&self.0.gyms).push(open.clone());
        Ok(open.info())
    }

    pub async fn gym_list(&self, params: RootParams) -> Result<Gyms> {
        let root = Workspace::at(&params.root)?.root;
        let all = lock(&self.0.gyms).clone();
        let own = all.iter().filter(|open| open.workspace.root == root);
        Ok(Gyms {
            gyms: own.map(|open| open.info()).collect(),
        })
    }

    /// Serves its drills by the OpenEnv protocol, until it is closed.
    pub async fn gym_serve(&self, params: ServeGymParams) -> Result<GymInfo> {
        let open = self.opened_gym(&params.gym_id)?;
        let server = OpenEnvServer::start(open.clone(), params).await?;
        {
            // Closing takes this lock after it has said so, and so finds the server.
            let mut slot = lock(&open.server);
            if open.closing.is_cancelled() {
                return Err(no_gym(&open.id));
            }
            if let Some(earlier) = &*slot {
                let message = format!("The gym is served already, at {}.", earlier.url);
                return Err(Error::conflict(message));
            }
            *slot = Some(server);
        }
        Ok(open.info())
    }

    pub async fn gym_episodes(&self, params: GymEpisodesParams) -> Result<GymEpisodes> {
        self.opened_gym(&params.gym_id)?.list(&params)
    }

    pub async fn gym_close(&self, params: GymParams) -> Result<Empty> {
        let open = self.opened_gym(&params.gym_id)?;
        lock(&self.0.gyms).retain(|other| other.id != open.id);
        open.close().await;
        Ok(Empty {})
    }

    pub(super) fn opened_gym(&self, id: &str) -> Result<Arc<OpenGym>> {
        let gyms = lock(&self.0.gyms);
        let open = gyms.iter().find(|open| open.id == id);
        open.cloned().ok_or_else(|| no_gym(id))
    }
}

fn no_gym(id: &str) -> Error {
    Error::not_found(format!("No gym `{}` is open.", shorten(id, 80)))
}
