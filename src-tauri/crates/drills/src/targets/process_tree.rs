//! A target's process and all that it started. Dropping the tree ends them, and so does the runner's death.

use std::{io, path::Path};

use firedrill_listeners::health::project_tag;
use firedrill_model::random_hex;
use tokio::process::{Child, Command};

/// Its value is the tree's marker, which ends with the project's tag. `firedrill world` knows a drill's agent by it.
pub const MARKER_VARIABLE: &str = "FIREDRILL_PROCESS_MARK";

pub(super) struct ProcessTree {
    leader: Option<u32>,
    /// A value that only the tree's processes have in their environment.
    marker: String,
    /// Those that left the process group, as a browser does.
    strays: Vec<u32>,
    watchdog: Option<Child>,
}

/// A shell that waits for its stdin to end, which happens when the runner dies, and then kills the tree.
/// It is in a group of its own, so that a signal meant for the runner's group leaves it to do so.
#[cfg(unix)]
fn start_watchdog(leader: u32, marker: &str) -> io::Result<Option<Child>> {
    use std::process::Stdio;
    const SCRIPT: &str = r#"
        read -r nothing
        kill -s KILL -- "-$1"
        for file in $(grep -lsF -e "$2" /proc/[0-9]*/environ); do
            id=${file#/proc/}
            kill -s KILL "${id%/environ}"
        done"#;
    let mut shell = Command::new("/bin/sh");
    shell
        .args([
            "-c",
            SCRIPT,
            "firedrill-watchdog",
            &leader.to_string(),
            marker,
        ])
        .env_clear()
        .process_group(0);
    shell
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .kill_on_drop(true);
    match shell.spawn() {
        // An image with no shell can still run drills.
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        started => started.map(Some),
    }
}

impl ProcessTree {
    pub fn spawn(command: &mut Command, root: &Path) -> io::Result<(Child, Self)> {
        let marker = format!("{}.{}", random_hex(16), project_tag(root));
        #[cfg(unix)]
        command.process_group(0);
        let child = command.env(MARKER_VARIABLE, &marker).spawn()?;
        let mut tree = Self {
            leader: child.id(),
            marker,
            strays: Vec::new(),
            watchdog: None,
        };
        #[cfg(unix)]
        if let Some(leader) = tree.leader {
            tree.watchdog = start_watchdog(leader, &tree.marker)?;
        }
        Ok((child, tree))
    }

    pub fn ask_to_end(&mut self) {
        self.signal(false);
    }

    #[cfg(unix)]
    fn signal(&mut self, is_final: bool) {
        use rustix::process::{Pid, Signal, kill_process, kill_process_group};
        let pid = |id: u32| Pid::from_raw(id as i32);
        let signal = if is_final { Signal::KILL } else { Signal::TERM };
        self.find_strays();
        self.leader
            .and_then(pid)
            .into_iter()
            .for_each(|leader| _ = kill_process_group(leader, signal));
        self.strays
            .iter()
            .copied()
            .filter_map(pid)
            .filter(|_| is_final)
            .for_each(|stray| _ = kill_process(stray, signal));
    }

    #[cfg(windows)]
    fn signal(&mut self, _is_final: bool) {
        self.find_strays();
        for id in self.leader.iter().chain(&self.strays) {
            _ = std::process::Command::new("taskkill")
                .args(["/T", "/F", "/PID", &id.to_string()])
                .output();
        }
    }

    /// Where there is `/proc`: descendants by parent, and orphans by the marker.
    fn find_strays(&mut self) -> Option<()> {
        let leader = self.leader?;
        let newest: u32 = std::fs::read_to_string("/proc/loadavg")
            .ok()?
            .split_whitespace()
            .last()?
            .parse()
            .ok()?;
        let names = std::fs::read_dir("/proc")
            .ok()?
            .flatten()
            .map(|entry| entry.file_name());
        // Ids wrap around, and only a process that is younger than the leader can be its descendant.
        let age = |id: u32| id.wrapping_sub(leader);
        let mut younger: Vec<u32> = names
            .filter_map(|name| name.to_str()?.parse().ok())
            .filter(|id| (1..=age(newest)).contains(&age(*id)))
            .collect();
        younger.sort_by_key(|id| age(*id));
        for id in younger {
            let read = |file: &str| {
                String::from_utf8_lossy(
                    &std::fs::read(format!("/proc/{id}/{file}")).unwrap_or_default(),
                )
                .into_owned()
            };
            let parent: Option<u32> = read("stat")
                .rsplit_once(") ")
                .and_then(|(_, fields)| fields.split(' ').nth(1)?.parse().ok());
            let is_descendant =
                parent.is_some_and(|parent| parent == leader || self.strays.contains(&parent));
            if is_descendant || read("environ").contains(&self.marker) {
                self.strays.push(id);
            }
        }
        Some(())
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.signal(true);
    }
}
