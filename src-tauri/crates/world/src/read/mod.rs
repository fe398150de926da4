//! Questions about a world's state and journal. Rows are read from memory, and most entries from SQLite.

mod activity;
mod activity_filter;
mod changes;
mod conditions;
mod detailed_entry;
mod pending;
mod saved;
mod state;
mod timeline;
mod view;

pub use activity::{ActivityPage, Paging};
pub use activity_filter::ActivityFilter;
pub use changes::{Changes, ChangesParams, DiffParams, HistoryItem, PointParams, RowParams};
pub use conditions::Conditions;
pub use detailed_entry::Depth;
pub use pending::{Pending, PendingCallback};
pub use state::{Mark, NamespaceSummary, Row, RowQuery, Rows};
pub use timeline::TimelineBucket;
pub(crate) use view::ReadCache;
pub use view::View;
