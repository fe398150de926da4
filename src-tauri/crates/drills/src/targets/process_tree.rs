//! A target's process and all that it started. Dropping the tree ends them, as does our death.

use std::{fs, io, path::Path};

use firedrill_listeners::health::project_tag;
use firedrill_model::random_hex;
use tokio::process::{Child, Command};

/// Its value is the tree's marker, which ends with the project's tag. `firedrill world` knows a
/// drill's agent by it.
pub const MARKER_VARIABLE: &str = "FIREDRILL_PROCESS_MARK";

pub(super) struct ProcessTree {
    leader: Option<u32>,
    /// A value that only the tree's processes have in their environment.
    marker: String,
    /// Those that left the process group, as a browser does.
    strays: Vec<u32>,
    watchdog: Option<Child>,
}

#[derive(Clone, Copy, PartialEq)]
enum Ending {
    /// The processes may clean up first.
    Asked,
    Forced,
}

/// A shell that waits for its stdin to end, which happens when the runner dies, and then kills the
/// tree. It is in a group of its own, so that a signal meant for the runner's group spares it.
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
        self.signal(Ending::Asked);
    }

    #[cfg(unix)]
    fn signal(&mut self, ending: Ending) {
        use rustix::process::{Pid, Signal, kill_process, kill_process_group};
        let signal = match ending {
            Ending::Asked => Signal::TERM,
            Ending::Forced => Signal::KILL,
        };
        self.find_strays();
        // Most have ended by themselves, so it is no error if a signal finds no one.
        if let Some(leader) = self.leader
            && let Some(group) = Pid::from_raw(leader as i32)
        {
            _ = kill_process_group(group, signal);
        }
        if ending == Ending::Forced {
            for stray in self
                .strays
                .iter()
                .filter_map(|id| Pid::from_raw(*id as i32))
            {
                _ = kill_process(stray, signal);
            }
        }
    }

    #[cfg(windows)]
    fn signal(&mut self, _: Ending) {
        use firedrill_model::Logged;
        self.find_strays();
        for id in self.leader.iter().chain(&self.strays) {
            std::process::Command::new("taskkill")
                .args(["/T", "/F", "/PID", &id.to_string()])
                .output()
                .or_log("run taskkill");
        }
    }

    /// Where there is `/proc`: descendants by parent, and orphans by the marker.
    fn find_strays(&mut self) {
        let Some(leader) = self.leader else { return };
        for id in processes_younger_than(leader).unwrap_or_default() {
            let is_descendant = parent_of(id)
                .is_some_and(|parent| parent == leader || self.strays.contains(&parent));
            if is_descendant || read_process_file(id, "environ").contains(&self.marker) {
                self.strays.push(id);
            }
        }
    }
}

/// Only these can be its descendants. The oldest is first. `None` where there is no `/proc`.
fn processes_younger_than(leader: u32) -> Option<Vec<u32>> {
    let load = fs::read_to_string("/proc/loadavg").ok()?;
    let newest: u32 = load.split_whitespace().last()?.parse().ok()?;
    // Ids wrap around.
    let ids_after_leader = |id: u32| id.wrapping_sub(leader);

    let mut younger = Vec::new();
    for entry in fs::read_dir("/proc").ok()?.flatten() {
        if let Ok(id) = entry.file_name().to_string_lossy().parse::<u32>()
            && (1..=ids_after_leader(newest)).contains(&ids_after_leader(id))
        {
            younger.push(id);
        }
    }
    younger.sort_by_key(|id| ids_after_leader(*id));
    Some(younger)
}

fn parent_of(id: u32) -> Option<u32> {
    // It reads `ID (NAME) STATE PARENT …`, and a name can hold anything.
    let stat = read_process_file(id, "stat");
    let (_, fields) = stat.rsplit_once(") ")?;
    fields.split(' ').nth(1)?.parse().ok()
}

/// Empty if the process has ended, or is another user's.
fn read_process_file(id: u32, name: &str) -> String {
    let bytes = fs::read(format!("/proc/{id}/{name}")).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        self.signal(Ending::Forced);
    }
}
