//! Methods that make, check and build a project, and that find its running world.

use firedrill_compiler::{Compiled, source_schemas};
use firedrill_model::{Error, Result};
use firedrill_world::blocking;
use serde_json::Map;

use crate::{
    api::{
        BuildSummary, Empty, Files, FindWorldParams, FoundWorld, InitParams, RootParams,
        SchemasParams, SourceSchemas, Templates, WriteSchemasParams, WrittenSchemas,
    },
    authoring,
    control::Control,
    running::find_running,
    workspace::Workspace,
};

impl Control {
    pub async fn project_templates(&self, _: Empty) -> Result<Templates> {
        let templates = authoring::templates();
        Ok(Templates { templates })
    }

    /// Makes a project. It replaces no file.
    pub async fn project_init(&self, params: InitParams) -> Result<Files> {
        let packs = params.tools.unwrap_or_default();
        blocking(move || authoring::init(&params.root, params.template.as_deref(), &packs)).await
    }

    /// Checks the source, without running or writing anything.
    pub async fn project_validate(&self, params: RootParams) -> Result<BuildSummary> {
        let compiled = blocking(move || firedrill_compiler::compile(&params.root)).await?;
        Ok(summarize(compiled))
    }

    /// Checks the source, stores its build, and refreshes the schemas and types that editors read.
    pub async fn project_build(&self, params: RootParams) -> Result<BuildSummary> {
        let workspace = Workspace::at(&params.root)?;
        blocking(move || {
            let compiled = workspace.build(None)?;
            authoring::refresh_editor_files(&workspace)?;
            workspace.tidy();
            Ok(summarize(compiled))
        })
        .await
    }

    /// The JSON Schemas of the source files.
    pub async fn project_schemas(&self, params: SchemasParams) -> Result<SourceSchemas> {
        let mut schemas = Map::new();
        for (kind, schema) in source_schemas() {
            schemas.insert(kind.to_owned(), schema);
        }

        if let Some(wanted) = &params.kind {
            if !schemas.contains_key(wanted) {
                return Err(Error::unknown("kind of file", wanted, schemas.keys()));
            }
            schemas.retain(|kind, _| kind == wanted);
        }
        Ok(SourceSchemas { schemas })
    }

    /// Writes each schema as `KIND.schema.json`.
    pub async fn project_write_schemas(
        &self,
        params: WriteSchemasParams,
    ) -> Result<WrittenSchemas> {
        let files = blocking(move || authoring::write_schemas(&params.directory)).await?;
        Ok(WrittenSchemas { files })
    }

    /// Finds a world that any process has published. It gives an actor's access, and no more.
    pub async fn world_find(&self, params: FindWorldParams) -> Result<FoundWorld> {
        let workspace = Workspace::at(&params.root)?;
        let wanted = params.world_instance_id;
        let running = blocking(move || find_running(&workspace, wanted.as_deref())).await?;
        Ok(FoundWorld {
            world_instance_id: running.world_instance_id,
            binding: running.binding,
        })
    }
}

fn summarize(compiled: Compiled) -> BuildSummary {
    let build = &compiled.build;
    BuildSummary {
        build_hash: build.hash.clone(),
        world_id: build.world.id.clone(),
        tool_ids: build
            .tools
            .iter()
            .map(|tool| tool.id().to_owned())
            .collect(),
        scenario_ids: build
            .scenarios
            .iter()
            .map(|scenario| scenario.id.clone())
            .collect(),
        drill_ids: build.drills.iter().map(|drill| drill.id.clone()).collect(),
        warnings: compiled.warnings,
    }
}
