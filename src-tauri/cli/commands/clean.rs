//! `firedrill clean`: shows what `.firedrill/` holds, and removes only what is picked.

use std::{
    io::{IsTerminal, stdin, stdout},
    path::PathBuf,
    process::ExitCode,
};

use firedrill_control::{
    Control, Error, Result,
    api::{RemoveParams, RootParams, Storage, StoredBranch, StoredItem},
};
use serde_json::json;

use crate::{
    output::{Output, write_stderr},
    storage_text::{branch_line, item_line, size, world_line},
};

#[derive(Default, clap::Args)]
pub struct Flags {
    /// Remove this stopped world; may be repeated
    #[arg(long, value_name = "ID")]
    world: Vec<String>,
    /// Remove this branch of a stopped world; may be repeated
    #[arg(long, value_name = "WORLD/BRANCH", value_parser = read_branch)]
    branch: Vec<StoredBranch>,
    /// Remove this run's report; may be repeated
    #[arg(long, value_name = "ID")]
    report: Vec<String>,
    /// Remove this build; may be repeated
    #[arg(long, value_name = "HASH")]
    build: Vec<String>,
    /// Remove every stopped world
    #[arg(long)]
    worlds: bool,
    /// Remove every report
    #[arg(long)]
    reports: bool,
    /// Remove every build that no world needs
    #[arg(long)]
    builds: bool,
    /// The same as --worlds --reports --builds
    #[arg(long)]
    all: bool,
}

/// One numbered line of the list.
enum Choice {
    World(String),
    Branch(StoredBranch),
    Report(String),
    Build(String),
}

#[derive(Default)]
struct Listing {
    lines: Vec<String>,
    choices: Vec<Choice>,
}

pub async fn run(root: PathBuf, mut flags: Flags, output: &Output) -> Result<ExitCode> {
    let control = Control::new();
    let storage = control
        .storage_list(RootParams { root: root.clone() })
        .await?;
    if flags.picks_nothing() {
        let listing = Listing::of(&storage);
        let can_ask = !output.is_json() && stdin().is_terminal() && stdout().is_terminal();
        if !can_ask || listing.choices.is_empty() {
            return output.succeed(json!(storage), listing.text_with_advice());
        }
        output.print("success", json!({}), listing.lines.join("\n"));
        flags = ask(&listing.choices)?;
        if flags.picks_nothing() {
            return output.succeed(json!({}), "Nothing was removed.");
        }
    }
    let picks_all_worlds = flags.worlds || flags.all;
    let freed_bytes = remove(&control, root, flags, &storage).await?;
    let mut text = format!("Freed {}.", size(freed_bytes));
    if picks_all_worlds {
        for running in storage.worlds.iter().filter(|world| world.item.in_use) {
            text += &format!("\nThe world {} is running, so it stays.", running.item.id);
        }
    }
    output.succeed(json!({"freedBytes": freed_bytes}), text)
}

async fn remove(
    control: &Control,
    root: PathBuf,
    mut flags: Flags,
    storage: &Storage,
) -> Result<u64> {
    if flags.worlds || flags.all {
        flags
            .world
            .extend(unused_ids(storage.worlds.iter().map(|world| &world.item)));
    }
    if flags.reports || flags.all {
        flags.report.extend(unused_ids(&storage.reports));
    }
    let picked = RemoveParams {
        root: root.clone(),
        worlds: Some(flags.world),
        branches: Some(flags.branch),
        reports: Some(flags.report),
        builds: Some(flags.build),
    };
    let mut freed_bytes = control.storage_remove(picked).await?.freed_bytes;

    // Last, since removing a world may have left its builds unused.
    if flags.builds || flags.all {
        let left = control
            .storage_list(RootParams { root: root.clone() })
            .await?;
        let builds = RemoveParams {
            root,
            builds: Some(unused_ids(&left.builds)),
            ..RemoveParams::default()
        };
        freed_bytes += control.storage_remove(builds).await?.freed_bytes;
    }
    Ok(freed_bytes)
}

fn unused_ids<'a>(items: impl IntoIterator<Item = &'a StoredItem>) -> Vec<String> {
    items
        .into_iter()
        .filter(|item| !item.in_use)
        .map(|item| item.id.clone())
        .collect()
}

fn read_branch(text: &str) -> Result<StoredBranch, &'static str> {
    let (world, branch) = text
        .split_once('/')
        .ok_or("write the world's id, then /, then the branch's, such as b2")?;
    Ok(StoredBranch {
        world_instance_id: world.into(),
        branch_id: branch.into(),
    })
}

impl Flags {
    fn picks_nothing(&self) -> bool {
        let picks_a_kind = self.worlds || self.reports || self.builds || self.all;
        !picks_a_kind
            && self.world.is_empty()
            && self.branch.is_empty()
            && self.report.is_empty()
            && self.build.is_empty()
    }
}

impl Listing {
    fn of(storage: &Storage) -> Self {
        let mut listing = Self::default();
        listing.add_heading("Worlds", storage.worlds.iter().map(|world| &world.item));
        for world in &storage.worlds {
            let id = &world.item.id;
            listing.add(
                (!world.item.in_use).then(|| Choice::World(id.clone())),
                &world_line(world),
            );
            for branch in world.branches.iter().filter(|branch| !branch.current) {
                let choice = Choice::Branch(StoredBranch {
                    world_instance_id: id.clone(),
                    branch_id: branch.id.clone(),
                });
                listing.add(Some(choice), &format!("  {}", branch_line(branch)));
            }
        }
        listing.add_heading("Reports", &storage.reports);
        for report in &storage.reports {
            listing.add_item(report, Choice::Report, "under way");
        }
        listing.add_heading("Builds", &storage.builds);
        for build in &storage.builds {
            listing.add_item(build, Choice::Build, "a world needs it");
        }
        listing
    }

    fn add_heading<'a>(&mut self, title: &str, items: impl IntoIterator<Item = &'a StoredItem>) {
        self.lines.push(
            match items
                .into_iter()
                .map(|item| item.bytes)
                .reduce(|sum, bytes| sum + bytes)
            {
                Some(bytes) => format!("{title}: {}", size(bytes)),
                None => format!("{title}: none"),
            },
        );
    }

    fn add_item(&mut self, item: &StoredItem, choice: fn(String) -> Choice, why_in_use: &str) {
        if item.in_use {
            self.add(None, &format!("{}  {why_in_use}", item_line(item)));
        } else {
            self.add(Some(choice(item.id.clone())), &item_line(item));
        }
    }

    /// Only what can be removed gets a number.
    fn add(&mut self, choice: Option<Choice>, text: &str) {
        let mut number = String::new();
        if let Some(choice) = choice {
            self.choices.push(choice);
            number = self.choices.len().to_string();
        }
        self.lines.push(format!("{number:>4}  {text}"));
    }

    fn text_with_advice(&self) -> String {
        let advice = if self.choices.is_empty() {
            "There is nothing to remove."
        } else {
            "Nothing was removed. Pick with --world ID, --branch WORLD/BRANCH, --report ID or \
             --build HASH, or with --worlds, --reports, --builds or --all."
        };
        format!("{}\n\n{advice}", self.lines.join("\n"))
    }
}

fn ask(choices: &[Choice]) -> Result<Flags> {
    write_stderr("\nRemove which, for good? Give numbers, such as 1 3-5, or none: ");
    let mut answer = String::new();
    stdin()
        .read_line(&mut answer)
        .map_err(|error| Error::io(format!("Cannot read the answer: {error}.")))?;

    let mut flags = Flags::default();
    for word in answer
        .split([',', ' '])
        .map(str::trim)
        .filter(|word| !matches!(*word, "" | "none"))
    {
        let Some(picked) = pick(choices, word) else {
            return Err(Error::invalid(format!(
                "`{word}` is not a number from 1 to {}, or a range of them. Nothing was removed.",
                choices.len()
            )));
        };
        for choice in picked {
            match choice {
                Choice::World(id) => flags.world.push(id.clone()),
                Choice::Branch(branch) => flags.branch.push(branch.clone()),
                Choice::Report(id) => flags.report.push(id.clone()),
                Choice::Build(id) => flags.build.push(id.clone()),
            }
        }
    }
    Ok(flags)
}

/// `word` is a number or a range, counted from 1.
fn pick<'a>(choices: &'a [Choice], word: &str) -> Option<&'a [Choice]> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    let start = first.parse::<usize>().ok()?.checked_sub(1)?;
    choices
        .get(start..last.parse().ok()?)
        .filter(|picked| !picked.is_empty())
}
