//! Records a program's calls to its model, and answers them from a recording.
//!
//! The proxy hands a request to a `Recorder`. One to a known API becomes a `call`, whose answer
//! comes from the model (`live`) or from a `replay`, and is read by `formats` as it is passed on.

mod call;
mod formats;
mod live;
mod recorder;
mod recording;
mod replay;
mod servers;

pub use formats::{ModelMessage, messages_of, whole_body};
pub(crate) use recorder::Recorder;
pub use recording::ModelRecording;
pub use replay::{Replay, ReplayOutcome};
pub(crate) use servers::BASE_PATH;
pub use servers::{BASE_URL_VARIABLES, STAND_IN_KEY};
