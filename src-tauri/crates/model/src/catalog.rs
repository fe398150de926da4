//! What a listener may know of a build: its Tools. Scenarios and drills, with their assertions,
//! stay out of the reach of anything that an agent talks to.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    compiled::{Build, Tool},
    ids::OperationRef,
    source::Operation,
};

#[derive(Clone)]
pub struct Catalog(Arc<Build>);

impl Catalog {
    pub fn of(build: Arc<Build>) -> Self {
        Self(build)
    }

    pub fn build_hash(&self) -> &str {
        &self.0.hash
    }

    /// By id.
    pub fn tools(&self) -> &[Tool] {
        &self.0.tools
    }

    pub fn tool(&self, id: &str) -> Option<&Tool> {
        self.0.tool(id)
    }

    pub fn operations(&self) -> impl Iterator<Item = (&Tool, &Operation)> {
        self.0.operations()
    }

    pub fn operation(&self, wanted: &OperationRef) -> Option<(&Tool, &Operation)> {
        self.0.operation(wanted)
    }

    /// Those that the Tools stand in for, in lower case and in order.
    pub fn hosts(&self) -> Vec<String> {
        let declared = self.tools().iter().flat_map(|tool| &tool.manifest.hosts);
        let hosts = BTreeSet::from_iter(declared.flatten().map(|host| host.to_ascii_lowercase()));
        Vec::from_iter(hosts)
    }

    /// `host` is in lower case.
    pub fn stand_ins(&self, host: &str) -> impl Iterator<Item = &Tool> {
        let tools = self.tools().iter();
        tools.filter(move |tool| tool.manifest.stands_in_for(host))
    }

    /// A sentence about the first MCP alias that takes a name already in use, if one does.
    pub fn alias_clash(&self) -> Option<String> {
        let clashes = self.0.alias_clashes();
        let clash = clashes.first()?;
        Some(format!(
            "An MCP alias of `{}` takes a name that means `{}`.",
            clash.tool.id(),
            clash.owner
        ))
    }

    /// A file of an app, by its hash.
    pub fn asset(&self, hash: &str) -> Option<&Arc<[u8]>> {
        self.0.blobs.get(hash)
    }
}
