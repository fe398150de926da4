//! What a line of history starts from. It is stored with the world, in place of the starting rows.

use std::sync::Arc;

use firedrill_model::{
    Build, Result, Seed,
    source::{Actor, Drill, Layer, merged},
};

#[derive(Debug, Clone)]
pub struct Origin {
    pub build_hash: String,
    pub scenario: Option<String>,
    pub seed: Seed,
    /// Laid over the scenario, as a drill's are. All branches of a world have the same.
    pub layers: Arc<Vec<Layer>>,
    /// The world's own actors and rows are left out.
    pub stands_alone: bool,
}

impl Origin {
    pub fn new(build: &Build, scenario: Option<String>, seed: Option<Seed>) -> Self {
        Self {
            build_hash: build.hash.clone(),
            scenario,
            seed: seed.unwrap_or(build.world.seed),
            layers: Arc::default(),
            stands_alone: false,
        }
    }

    pub fn of_drill(build: &Build, drill: &Drill, seed: Option<Seed>) -> Self {
        Self {
            layers: Arc::new(drill.layers()),
            stands_alone: drill.stands_alone(),
            ..Self::new(build, drill.scenario_id.clone(), seed.or(drill.seed))
        }
    }

    /// Those that its world will have. It makes no rows.
    pub fn actors<'a>(&'a self, build: &'a Build) -> Result<Vec<&'a Actor>> {
        let layers = self.all_layers(build)?;
        Ok(merged(&layers, |layer| &layer.actors, |actor| &actor.id))
    }

    /// `other` is an origin of the same world.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.build_hash == other.build_hash
            && self.scenario == other.scenario
            && self.seed == other.seed
    }

    /// The lowest first.
    pub(crate) fn all_layers<'a>(&'a self, build: &'a Build) -> Result<Vec<&'a Layer>> {
        let mut layers = Vec::new();
        if !self.stands_alone {
            layers.push(&build.world.layer);
        }
        if let Some(id) = &self.scenario {
            layers.push(&build.scenario(id)?.layer);
        }
        layers.extend(self.layers.iter());
        Ok(layers)
    }
}
