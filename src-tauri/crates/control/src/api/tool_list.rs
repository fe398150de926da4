//! A world's Tools as its description gives them.

use std::{
    ops::Deref,
    sync::{Arc, OnceLock},
};

use firedrill_model::{
    App, Build, WeakCache,
    source::{Manifest, Recipe},
};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use ts_rs::TS;

static LISTS: WeakCache<Listed> = WeakCache::new();

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ToolInfo {
    pub package_id: String,
    pub title: String,
    /// `project`, or the `toolPackages` entry.
    pub origin: String,
    pub manifest: Manifest,
    pub connections: Vec<Recipe>,
    pub readme: Option<String>,
    pub app: Option<App>,
    pub aliases_disabled: bool,
}

/// Used as a `Vec<ToolInfo>`. Manifests are large, so a build's list is shared, and is written as
/// JSON only once.
#[derive(Clone)]
pub struct ToolList(Arc<Listed>);

struct Listed {
    build: Option<Arc<Build>>,
    tools: OnceLock<Vec<ToolInfo>>,
    json: OnceLock<Box<RawValue>>,
}

impl ToolList {
    pub(crate) fn of(build: &Arc<Build>) -> Self {
        Self(LISTS.get_or_make(&build.hash, || Listed::new(Some(build.clone()))))
    }

    pub(crate) fn empty() -> Self {
        Self(Listed::new(None))
    }
}

impl Listed {
    fn new(build: Option<Arc<Build>>) -> Arc<Self> {
        Arc::new(Self {
            build,
            tools: OnceLock::new(),
            json: OnceLock::new(),
        })
    }

    fn describe(&self) -> Vec<ToolInfo> {
        let tools = self.build.iter().flat_map(|build| &build.tools);
        tools
            .map(|tool| ToolInfo {
                package_id: tool.id().into(),
                title: tool.title().into(),
                origin: tool.origin.clone(),
                manifest: tool.manifest.clone(),
                connections: tool.manifest.connections.clone(),
                readme: tool.readme.clone(),
                app: tool.app.clone(),
                aliases_disabled: tool.aliases_disabled,
            })
            .collect()
    }
}

impl Deref for ToolList {
    type Target = Vec<ToolInfo>;

    fn deref(&self) -> &Vec<ToolInfo> {
        self.0.tools.get_or_init(|| self.0.describe())
    }
}

impl<'a> IntoIterator for &'a ToolList {
    type Item = &'a ToolInfo;
    type IntoIter = std::slice::Iter<'a, ToolInfo>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl Serialize for ToolList {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let write = || {
            serde_json::value::to_raw_value(&self.0.describe()).expect("a manifest has string keys")
        };
        self.0.json.get_or_init(write).serialize(serializer)
    }
}
