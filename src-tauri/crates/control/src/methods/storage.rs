//! What a project keeps on disk.

use firedrill_model::Result;
use firedrill_world::blocking;

use crate::{
    api::{RemoveParams, Removed, RootParams, Storage},
    control::Control,
    workspace::Workspace,
};

impl Control {
    pub async fn storage_list(&self, params: RootParams) -> Result<Storage> {
        let workspace = Workspace::at(&params.root)?;
        blocking(move || Ok(workspace.list_storage())).await
    }

    /// If any of it is unknown or in use, nothing is removed.
    pub async fn storage_remove(&self, params: RemoveParams) -> Result<Removed> {
        let workspace = Workspace::at(&params.root)?;
        let freed_bytes = blocking(move || workspace.remove_from_storage(params)).await?;
        Ok(Removed { freed_bytes })
    }
}
