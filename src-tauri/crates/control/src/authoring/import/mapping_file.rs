//! An imported Tool's mapping on disk.

use std::path::Path;

use firedrill_compiler::{DescriptionFiles, Folder, read_project_file, read_yaml};
use firedrill_model::{Build, Error, Result, json, source::Mapping};
use firedrill_openapi::{
    Description, Plan, bundle, is_skeleton,
    mapping::{Fields, edited, text_of},
    plan,
};
use serde_json::Value;

use crate::{
    authoring::{editor, edits::Edits},
    project_folder::is_project,
};

const HEAD: &str = include_str!("../../../assets/mapping-head.yaml");

pub(super) struct MappingFile {
    pub id: String,
    /// From the project's root.
    pub path: String,
    pub source_root: String,
}

/// What the last import left, as its author has edited it since.
pub(super) struct Earlier {
    pub text: String,
    pub fields: Fields,
    pub mapping: Mapping,
    pub description: Description,
    pub description_path: String,
    pub plan: Plan,
}

impl MappingFile {
    /// Where it is, or will be. `build` is the project's, if that compiles.
    pub fn locate(root: &Path, id: &str, build: Option<&Build>) -> Result<Self> {
        let settings = if is_project(root) {
            read_project_file(root)?
        } else {
            Default::default()
        };
        let source_root = settings.source_root;
        let path = match build.and_then(|build| build.tool(id)) {
            Some(tool) if tool.api.is_some() && root.join(&tool.declaration).is_file() => {
                tool.declaration.clone()
            }
            Some(tool) => return Err(not_imported(id, &tool.declaration)),
            None => format!("{source_root}/tools/{id}/{id}.tool.yaml"),
        };
        Ok(Self {
            id: id.into(),
            path,
            source_root,
        })
    }

    pub fn beside(&self, name: &str) -> String {
        let (folder, _) = self.path.rsplit_once('/').unwrap_or((".", ""));
        format!("{folder}/{}", name.trim_start_matches("./"))
    }

    pub fn read_earlier(&self, root: &Path) -> Result<Option<Earlier>> {
        let project = Folder::on_disk(root, "");
        if !project.has_file(&self.path) {
            return Ok(None);
        }
        let text = project
            .read_text(&self.path)
            .map_err(|why| self.unusable(root, &why))?;
        let value = read_yaml(&text).map_err(|(_, why)| self.unusable(root, &why))?;
        let (Value::Object(fields), None) = (&value, value.get("manifest")) else {
            return Err(not_imported(&self.id, &self.path));
        };
        let mapping = self.typed(root, fields)?;

        let description_path = self.beside(
            mapping
                .openapi
                .as_ref()
                .or(mapping.mcp.as_ref())
                .map_or("", String::as_str),
        );
        let description = bundle(&DescriptionFiles::Folder(project), &description_path, &[])
            .and_then(|bundled| Description::read(&bundled.document))
            .map_err(|why| self.unusable(root, &why))?;
        Ok(Some(Earlier {
            plan: self.plan_leniently(root, &description, &mapping),
            text,
            fields: fields.clone(),
            mapping,
            description,
            description_path,
        }))
    }

    fn typed(&self, root: &Path, fields: &Fields) -> Result<Mapping> {
        serde_json::from_value(fields.clone().into())
            .map_err(|error| self.unusable(root, &error.to_string()))
    }

    /// The compiler says it better, with the line.
    fn unusable(&self, root: &Path, why: &str) -> Error {
        match firedrill_compiler::compile(root) {
            Err(error) if !error.diagnostics.is_empty() => error,
            _ => Error::invalid(format!("{} cannot be used: {why}", self.path)),
        }
    }

    fn plan_leniently(&self, root: &Path, description: &Description, mapping: &Mapping) -> Plan {
        let is_written = |file: &str| {
            std::fs::read_to_string(root.join(self.beside(file)))
                .is_ok_and(|source| !is_skeleton(&source))
        };
        plan(description, mapping, &self.path, &is_written)
    }

    /// A new resource that turns out not to work is left out, since no one asked for it.
    pub fn plan_without_bad_guesses(
        &self,
        root: &Path,
        description: &Description,
        fields: &mut Fields,
        earlier: Option<&Earlier>,
    ) -> Result<Plan> {
        loop {
            let plan = self.plan_leniently(root, description, &self.typed(root, fields)?);
            let mut has_dropped = false;
            for problem in plan.problems.iter().filter(|problem| !problem.is_warning) {
                if let [section, name, ..] = &problem.path[..]
                    && let Some(Value::Object(resources)) = fields
                        .get_mut("resources")
                        .filter(|_| section == "resources")
                    && earlier.is_none_or(|earlier| !earlier.mapping.resources.contains_key(name))
                {
                    tracing::debug!("A guess is left out. {problem}");
                    has_dropped |= resources.shift_remove(name).is_some();
                }
            }
            if !has_dropped {
                return self.without_errors(plan);
            }
        }
    }

    pub fn plan(&self, root: &Path, description: &Description, fields: &Fields) -> Result<Plan> {
        self.without_errors(self.plan_leniently(root, description, &self.typed(root, fields)?))
    }

    fn without_errors(&self, plan: Plan) -> Result<Plan> {
        let errors = Vec::from_iter(
            plan.problems
                .iter()
                .filter(|problem| !problem.is_warning)
                .take(10)
                .map(ToString::to_string),
        );
        if errors.is_empty() {
            return Ok(plan);
        }
        Err(Error::conflict(format!(
            "{} does not suit this description. Nothing was changed.\n{}",
            self.path,
            errors.join("\n")
        )))
    }

    pub fn write(
        &self,
        edits: &mut Edits,
        earlier: Option<&Earlier>,
        mapping: &Fields,
        notes: &mut Vec<String>,
    ) -> Result<()> {
        let head = if mapping.contains_key("openapi") {
            HEAD.replace("__ID__", &self.id)
        } else {
            String::new()
        };
        let whole = || {
            format!(
                "{}{head}{}",
                editor::modeline(&self.path, "mapping"),
                text_of(mapping)
            )
        };
        let Some(earlier) = earlier else {
            return edits.create(&self.path, whole());
        };
        if earlier.fields == *mapping {
            return Ok(());
        }
        if self.path.to_lowercase().ends_with(".json") {
            return edits.write(&self.path, &json::pretty(mapping));
        }

        let wanted = Value::Object(mapping.clone());
        let reads_right =
            |text: &String| read_yaml(text).is_ok_and(|value| json::same(&value, &wanted));
        if let Some(text) = edited(&earlier.text, &earlier.fields, mapping).filter(reads_right) {
            return edits.write(&self.path, &text);
        }
        let kept = self.beside(&format!(
            "mapping-{}.txt",
            &json::sha256(&earlier.text)[7..15]
        ));
        edits.write(&kept, &earlier.text)?;
        notes.push(format!(
            "{} was laid out anew, with all of its settings. Its old text is in {kept}.",
            self.path
        ));
        edits.write(&self.path, &whole())
    }
}

fn not_imported(id: &str, declaration: &str) -> Error {
    Error::conflict(format!(
        "The id `{id}` is that of {declaration}, which is no imported Tool. For an import, choose another with --id. Nothing was changed."
    ))
}
