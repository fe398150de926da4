//! Methods that list, add, create, check and share Tools.

use std::path::Path;

use firedrill_compiler::{Compiled, Pack};
use firedrill_model::{Code, Error, Logged, Result, Tool};
use firedrill_world::{blocking, verify_behavior};

use crate::{
    api::{
        AddToolParams, BuiltinPack, ContributeParams, Contribution, CreateToolParams,
        InspectedTool, InstalledTool, ListedTool, RootParams, ToolCatalog, ToolParams,
        ValidatedTool,
    },
    authoring,
    control::Control,
    workspace::Workspace,
};

impl Control {
    /// The project's Tools, and the built-in packs. The folder need not be a project.
    pub async fn tools_list(&self, params: RootParams) -> Result<ToolCatalog> {
        let workspace = Workspace::at(&params.root)?;
        blocking(move || {
            Ok(ToolCatalog {
                tools: project_tools(&workspace.root)?,
                available: builtin_packs(&workspace.root),
            })
        })
        .await
    }

    /// Adds a pack to the project, and grants it to the first actor.
    pub async fn tools_add(&self, params: AddToolParams) -> Result<InstalledTool> {
        let workspace = Workspace::at(&params.root)?;
        blocking(move || authoring::add_tool(&workspace, &params.pack)).await
    }

    /// Writes a small Tool that works at once.
    pub async fn tools_create(&self, params: CreateToolParams) -> Result<InstalledTool> {
        let workspace = Workspace::at(&params.root)?;
        blocking(move || authoring::create_tool(&workspace, &params)).await
    }

    /// A Tool's manifest, assets and source files. Nothing is run.
    pub async fn tools_inspect(&self, params: ToolParams) -> Result<InspectedTool> {
        let build = compile(&params.root).await?.build;
        let tool = build.require_tool(&params.id)?;
        Ok(InspectedTool {
            tool_id: params.id,
            origin: tool.origin.clone(),
            manifest: tool.manifest.clone(),
            app: tool.app.clone(),
            source_files: authoring::source_files(tool),
            ui_source_files: tool.app_sources.clone(),
            aliases_disabled: tool.aliases_disabled,
        })
    }

    /// Loads a Tool's behavior, and checks it against the manifest.
    pub async fn tools_validate(&self, params: ToolParams) -> Result<ValidatedTool> {
        let compiled = compile_and_verify(&params.root, &params.id).await?;
        Ok(ValidatedTool {
            tool_id: params.id,
            build_hash: compiled.build.hash.clone(),
            warnings: compiled.warnings,
        })
    }

    /// Writes a Tool's source as a bundle for review. Nothing is uploaded.
    pub async fn tools_contribute(&self, params: ContributeParams) -> Result<Contribution> {
        if !params.accept_apache_license {
            return Err(Error::invalid(
                "A bundle offers the Tool under the Apache License 2.0. \
                 Confirm that with `acceptApacheLicense`.",
            ));
        }

        let workspace = Workspace::at(&params.root)?;
        let build = compile_and_verify(&params.root, &params.id).await?.build;
        blocking(move || {
            let tool = build.require_tool(&params.id)?;
            authoring::contribute(&workspace, tool, params.directory.as_deref())
        })
        .await
    }
}

async fn compile(root: &Path) -> Result<Compiled> {
    let root = root.to_owned();
    blocking(move || {
        // A folder that cannot be opened is reported as such, and not as a missing project file.
        Workspace::at(&root)?;
        firedrill_compiler::compile(&root)
    })
    .await
}

async fn compile_and_verify(root: &Path, tool_id: &str) -> Result<Compiled> {
    let compiled = compile(root).await?;
    compiled.build.require_tool(tool_id)?;
    verify_behavior(&compiled.build, Some(tool_id)).await?;
    Ok(compiled)
}

fn project_tools(root: &Path) -> Result<Vec<ListedTool>> {
    match firedrill_compiler::compile(root) {
        Ok(compiled) => Ok(compiled.build.tools.iter().map(listed_tool).collect()),
        Err(error) if error.code == Code::ProjectNotFound => Ok(Vec::new()),
        Err(error) => Err(error),
    }
}

fn listed_tool(tool: &Tool) -> ListedTool {
    ListedTool {
        id: tool.id().into(),
        version: tool.manifest.version.clone(),
        origin: tool.origin.clone(),
        operations: tool.manifest.operations.len(),
        has_app: tool.app.is_some(),
    }
}

fn builtin_packs(root: &Path) -> Vec<BuiltinPack> {
    let mut packs = Vec::new();
    for name in firedrill_compiler::builtin_packs() {
        let pack = Pack::resolve(root, &name).map_err(|(problem, _)| problem);
        if let Some(pack) = pack.or_log("read a built-in pack") {
            let description = pack.description;
            packs.push(BuiltinPack { name, description });
        }
    }
    packs
}
