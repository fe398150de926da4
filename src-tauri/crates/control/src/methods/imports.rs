//! Methods that make a Tool of an API's description.

use std::{collections::HashMap, path::Path};

use firedrill_compiler::{DescriptionFiles, Folder};
use firedrill_model::{At, Error, Result, json};
use firedrill_world::blocking;

use crate::{
    api::{AddHandlerParams, ImportToolParams, ImportedTool, InstalledTool, Upload},
    authoring::{self, Source},
    control::Control,
    mcp_listing,
    workspace::Workspace,
};

impl Control {
    /// Makes a Tool of an OpenAPI description or an MCP server's tools, and grants it to the first
    /// actor. Importing again keeps the mapping's edits and the handlers.
    pub async fn tools_import(&self, mut params: ImportToolParams) -> Result<ImportedTool> {
        let source = match (
            params.file.take(),
            params.uploads.take(),
            params.command.take(),
        ) {
            (Some(file), None, None) => source_on_disk(&file)?,
            (None, Some(uploads), None) => supplied(uploads)?,
            (None, None, Some(command)) => {
                if params.id.is_none() {
                    return Err(Error::invalid("Give the Tool an id, as in `--id orders`."));
                }
                let text = json::text(&mcp_listing::list_tools(&command).await?);
                supplied(vec![Upload {
                    path: "tools.json".into(),
                    text,
                }])?
            }
            _ => {
                return Err(Error::invalid(
                    "Give one of `file`, `uploads` and `command`.",
                ));
            }
        };
        blocking(move || authoring::import_tool(&source, &params)).await
    }

    /// Writes the skeleton of a typed handler for one operation of an imported Tool.
    pub async fn tools_add_handler(&self, params: AddHandlerParams) -> Result<InstalledTool> {
        let workspace = Workspace::at(&params.root)?;
        blocking(move || authoring::add_handler(&workspace, &params)).await
    }
}

fn source_on_disk(file: &Path) -> Result<Source> {
    if file.to_string_lossy().contains("://") {
        return Err(Error::invalid(
            "Importing uses no network. Save the description as a file first.",
        ));
    }
    let file = dunce::canonicalize(file).at("read", file)?;
    let (Some(folder), Some(name), true) = (file.parent(), file.file_name(), file.is_file()) else {
        return Err(Error::invalid(format!(
            "{} is not a file. Name the description's main file.",
            file.display()
        )));
    };
    Ok(Source {
        files: DescriptionFiles::Folder(Folder::on_disk(folder, "")),
        entry: name.to_string_lossy().into(),
    })
}

fn supplied(uploads: Vec<Upload>) -> Result<Source> {
    let entry = uploads
        .first()
        .ok_or_else(|| Error::invalid("`uploads` is empty."))?
        .path
        .clone();
    let texts = HashMap::from_iter(uploads.into_iter().map(|upload| (upload.path, upload.text)));
    Ok(Source {
        files: DescriptionFiles::Supplied(texts),
        entry,
    })
}
