//! The journal: a tree of segments, each a run of entries that never change once written.
//!
//! A kept world's segments are in its own SQLite file. All other worlds share one scratch database.

mod changes;
mod kept_file;
mod line;
mod migration;
mod scratch;
mod sql;
mod stored_entry;

pub use changes::{ChangesWriter, StoredChange};
pub use kept_file::{
    BuildLoader, KeptFile, Transaction, check_format, create_export, no_builds, open_reading,
};
pub use line::{Line, Segment, Storage};
pub use migration::inspect_version_1;
pub use sql::{Sql, entry_id, json_column, name_column, search_pattern, storage_error};
pub use stored_entry::{IS_WORK, StoredEntry};
