//! Trajectories in a JSON Lines file.

use std::{fs::File, io::Write, path::PathBuf};

use firedrill_drills::episode::TrajectoryStep;
use firedrill_model::{At, Result, json};
use firedrill_world::blocking;

/// The steps of one episode stay together, whoever else is adding to the file.
pub(crate) async fn write(path: PathBuf, steps: &[TrajectoryStep], replaces: bool) -> Result<()> {
    let lines: String = steps.iter().map(|step| json::text(step) + "\n").collect();
    blocking(move || {
        let file = File::options().create(true).append(true).open(&path);
        let mut file = file.at("write", &path)?;
        file.lock().at("lock", &path)?;
        if replaces {
            file.set_len(0).at("write", &path)?;
        }
        file.write_all(lines.as_bytes()).at("write", &path)
    })
    .await
}
