//! Trajectories in a JSON Lines file.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::PathBuf,
};

use firedrill_drills::episode::TrajectoryStep;
use firedrill_model::{At, Result, json};
use firedrill_world::blocking;

/// The steps of one episode stay together, whoever else is adding to the file.
pub(crate) async fn write(path: PathBuf, steps: &[TrajectoryStep], replaces: bool) -> Result<()> {
    let lines: String = steps.iter().map(|step| json::text(step) + "\n").collect();
    blocking(move || {
        let file = File::options()
            .create(true)
            .read(true)
            .append(true)
            .open(&path);
        let mut file = file.at("write", &path)?;
        file.lock().at("lock", &path)?;
        if replaces {
            file.set_len(0).at("write", &path)?;
        }
        add_lines(&mut file, &lines).at("write", &path)
    })
    .await
}

/// An editor, or a writer that was killed, may have left the last line without its end.
fn add_lines(file: &mut File, lines: &str) -> io::Result<()> {
    if file.metadata()?.len() > 0 && !lines.is_empty() {
        let mut last = [0];
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
        if last != *b"\n" {
            file.write_all(b"\n")?;
        }
    }
    file.write_all(lines.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_lines_never_run_into_the_last() {
        for (before, after) in [("", "2\n"), ("1", "1\n2\n"), ("1\r\n", "1\r\n2\n")] {
            let mut file = tempfile::NamedTempFile::new().unwrap();
            file.write_all(before.as_bytes()).unwrap();
            add_lines(file.as_file_mut(), "2\n").unwrap();
            assert_eq!(std::fs::read_to_string(file.path()).unwrap(), after);
        }
    }
}
