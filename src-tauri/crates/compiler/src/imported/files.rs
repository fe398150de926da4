//! The files of an API's description, on disk or as a caller supplied them.

use std::collections::HashMap;

use firedrill_model::json;
use firedrill_openapi::{FileError, Files};
use serde_json::Value;

use crate::{
    folder::Folder,
    paths,
    syntax::{read_foreign_yaml, read_json_leniently},
};

pub enum DescriptionFiles {
    Folder(Folder),
    /// Texts by path.
    Supplied(HashMap<String, String>),
}

impl Files for DescriptionFiles {
    fn join(&self, from: &str, relative: &str) -> Option<String> {
        paths::join(paths::parent(from), relative)
    }

    fn read(&self, path: &str) -> Result<Value, FileError> {
        let parsed = match self {
            Self::Folder(folder) if folder.has_file(path) => {
                let text = folder.read_text(path);
                parse(&text.map_err(|why| FileError::Unreadable(format!("{path}: {why}")))?)
            }
            Self::Folder(_) => return Err(FileError::Missing),
            Self::Supplied(texts) => parse(texts.get(path).ok_or(FileError::Missing)?),
        };
        parsed.map_err(|why| FileError::Unreadable(format!("{path}:{why}")))
    }
}

/// It goes by the text, since descriptions are saved under any name. JSON with a stray comma is
/// still YAML.
fn parse(text: &str) -> Result<Value, String> {
    let text = text.trim_start_matches('\u{feff}');
    let parsed = if text.trim_start().starts_with(['{', '[']) {
        read_json_leniently(text).or_else(|error| read_foreign_yaml(text).map_err(|_| error))
    } else {
        read_foreign_yaml(text)
    };
    let value = parsed
        .map_err(|(position, why)| format!("{}:{}: {why}", position.line, position.column))?;
    // Its copy, which is a few levels deeper, must be readable too.
    if json::depth(&value) > crate::syntax::MAX_DEPTH {
        return Err(format!(
            " The file is nested more than {} levels deep.",
            crate::syntax::MAX_DEPTH
        ));
    }
    Ok(value)
}
