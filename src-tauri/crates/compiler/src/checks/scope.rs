//! What a reference can refer to. Each `resolve_` method reports a reference to nothing.

use firedrill_model::{
    Build, EventRef, OperationRef, Tool,
    source::{
        Drill, Event, Layer, Namespace, Operation, Scenario, Target, TargetFile, WorldSource,
    },
};

use crate::{
    document::{Node, Parsed},
    resources::ResourceFiles,
};

pub(crate) struct Scope<'a> {
    /// Only its Tools are filled in.
    pub build: &'a Build,
    /// If a Tool cannot be read, an unknown id may be its own, and is not reported.
    pub has_all_tools: bool,
    pub world: Option<&'a Parsed<WorldSource>>,
    pub scenarios: &'a ResourceFiles<Scenario>,
    pub targets: &'a ResourceFiles<TargetFile>,
    pub drills: &'a ResourceFiles<Drill>,
}

impl<'a> Scope<'a> {
    pub fn resolve_tool(&self, node: &Node<'_>, id: &str) -> Option<&'a Tool> {
        let tool = self.build.tool(id);
        if tool.is_some() || !self.has_all_tools {
            return tool;
        }
        node.resolve("Tool", id, &self.build.tools, Tool::id)
    }

    pub fn resolve_operation(
        &self,
        node: &Node<'_>,
        reference: &OperationRef,
    ) -> Option<&'a Operation> {
        let tool = self.resolve_tool(&node.at("packageId"), &reference.package_id)?;
        let id_node = node.at("operationId");
        let operations = &tool.manifest.operations;
        id_node.resolve("operation", &reference.operation_id, operations, |known| {
            &known.id
        })
    }

    pub fn resolve_event(&self, node: &Node<'_>, reference: &EventRef) -> Option<&'a Event> {
        let tool = self.resolve_tool(&node.at("packageId"), &reference.package_id)?;
        let id_node = node.at("eventId");
        let events = &tool.manifest.events;
        id_node.resolve("event", &reference.event_id, events, |known| &known.id)
    }

    pub fn resolve_namespace(
        &self,
        node: &Node<'_>,
        package_id: &str,
        name: &str,
    ) -> Option<&'a Namespace> {
        let tool = self.resolve_tool(&node.at("packageId"), package_id)?;
        let name_node = node.at("namespace");
        let namespaces = &tool.manifest.state;
        name_node.resolve("namespace", name, namespaces, |known| &known.namespace)
    }

    pub fn resolve_target(&self, node: &Node<'_>, id: &str) -> Option<&'a Target> {
        let targets = self.targets;
        let file = targets.resolve(node, "target", id, |file| &file.target.id)?;
        Some(&file.target)
    }

    /// What lies under a scenario; `None` if the world's file could not be read whole.
    pub fn world_layers(&self) -> Option<Vec<&'a Layer>> {
        let world = self.world?;
        if world.document.is_misshapen {
            return None;
        }
        Some(vec![&world.value.layer])
    }
}
