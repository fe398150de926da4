//! The store against a model that keeps a whole copy of the world for every entry of every branch.

use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::{Arc, LazyLock},
};

use firedrill_model::Build;
use proptest::{prelude::*, sample::Index};
use serde_json::json;

use crate::{
    BuildLoader, MisfitPolicy, Options, RowParams, World,
    test_support::{block_on, build_with, call, seeded, setup_of, values},
};

type Rows = BTreeMap<String, i64>;

const ROW_IDS: [&str; 5] = ["a", "b", "c", "d", "e"];
const BASELINES: [&[(&str, i64)]; 3] = [&[("a", 0), ("b", 0)], &[("a", 1), ("c", 1)], &[]];

static BUILDS: LazyLock<Vec<Arc<Build>>> = LazyLock::new(|| {
    let build = |number| {
        let rows = baseline(number)
            .into_iter()
            .map(|(id, value)| (id, json!({"value": value})));
        build_with(json!({"indexes": [["value"]]}), &rows.collect())
    };
    (0..BASELINES.len()).map(build).collect()
});

fn baseline(build: usize) -> Rows {
    BASELINES[build]
        .iter()
        .map(|(id, value)| (id.to_string(), *value))
        .collect()
}

fn loader() -> BuildLoader {
    Arc::new(|hash| {
        Ok(BUILDS
            .iter()
            .find(|build| build.hash == hash)
            .unwrap()
            .clone())
    })
}

#[derive(Debug, Clone)]
enum Action {
    Write {
        id: &'static str,
        value: Option<i64>,
        key: Option<u8>,
    },
    Crash(&'static str),
    Reset,
    ResetTool,
    Undo,
    Rewind(Index),
    Reload(usize),
    Switch(Index),
    Delete(Index),
    Fork(Index),
    Resume,
    /// Goes on with another of the worlds.
    Visit(Index),
}

fn action() -> impl Strategy<Value = Action> {
    let id = || prop::sample::select(&ROW_IDS[..]);
    let value = prop::option::weighted(0.75, 0..3i64);
    prop_oneof![
        12 => (id(), value, prop::option::of(0..4u8)).prop_map(|(id, value, key)| Action::Write { id, value, key }),
        1 => id().prop_map(Action::Crash),
        2 => Just(Action::Reset),
        1 => Just(Action::ResetTool),
        2 => Just(Action::Undo),
        3 => any::<Index>().prop_map(Action::Rewind),
        3 => (0..BASELINES.len()).prop_map(Action::Reload),
        3 => any::<Index>().prop_map(Action::Switch),
        2 => any::<Index>().prop_map(Action::Delete),
        2 => any::<Index>().prop_map(Action::Fork),
        2 => Just(Action::Resume),
        2 => any::<Index>().prop_map(Action::Visit),
    ]
}

/// The world just after an entry.
#[derive(Clone, PartialEq, Debug)]
struct Snapshot {
    build: usize,
    rows: Rows,
    /// By key: the arguments, and what the call gave.
    receipts: BTreeMap<u8, (String, i64)>,
    draws: usize,
}

impl Snapshot {
    fn start(build: usize) -> Self {
        Self {
            build,
            rows: baseline(build),
            receipts: BTreeMap::new(),
            draws: 0,
        }
    }

    /// A row that differs from its baseline stays, and any other follows the new one.
    fn on_build(&self, build: usize) -> Self {
        let mut rows = Rows::new();
        for id in ROW_IDS {
            let is_changed = self.rows.get(id) != baseline(self.build).get(id);
            let source = if is_changed {
                self.rows.clone()
            } else {
                baseline(build)
            };
            rows.extend(source.get(id).map(|value| (id.to_owned(), *value)));
        }
        Self {
            build,
            rows,
            ..self.clone()
        }
    }
}

/// By seq.
type ModelLine = BTreeMap<u64, Snapshot>;

struct Checked {
    world: World,
    /// Only for the kept world.
    file: Option<PathBuf>,
    line: ModelLine,
    /// By branch id: each line as it was left.
    left: BTreeMap<String, ModelLine>,
    /// Those that hold a change of their own, and so may never go unasked.
    with_work: Vec<String>,
    undo: Option<String>,
}

impl Checked {
    fn now(&self) -> Snapshot {
        self.line.values().last().unwrap().clone()
    }

    fn up_to(&self, pick: Index) -> ModelLine {
        self.line
            .clone()
            .into_iter()
            .take(pick.index(self.line.len()) + 1)
            .collect()
    }

    fn arrive(&mut self, snapshot: Snapshot) {
        self.line
            .insert(self.world.status().revision.last_seq, snapshot);
    }

    fn other_branch(&self, pick: Index) -> Option<String> {
        let others: Vec<_> = self
            .world
            .branches()
            .into_iter()
            .filter(|branch| !branch.current)
            .collect();
        (!others.is_empty()).then(|| pick.get(&others).id.clone())
    }

    async fn write(
        &mut self,
        id: &str,
        value: Option<i64>,
        key: Option<u8>,
        stream: &mut Vec<i64>,
    ) {
        let arguments = json!({"id": id, "value": value});
        let outcome = call(
            &self.world,
            "write",
            arguments.clone(),
            key.map(|key| key.to_string()),
        )
        .await;
        let result = outcome.value.as_ref().and_then(|value| value.as_i64());
        let mut next = self.now();
        match key.and_then(|key| next.receipts.get(&key)) {
            Some((first, given)) if *first == firedrill_model::json::text(&arguments) => {
                assert_eq!(result, Some(*given))
            }
            Some(_) => assert_eq!(outcome.error_code(), Some("world.IDEMPOTENCY_CONFLICT")),
            None => {
                // The nth draw is the same on every line of every world.
                if next.draws == stream.len() {
                    stream.push(result.unwrap());
                }
                assert_eq!(result, Some(stream[next.draws]));
                next.draws += 1;
                next.receipts
                    .extend(key.map(|key| (key, (arguments.to_string(), result.unwrap()))));
                next.rows.remove(id);
                next.rows.extend(value.map(|value| (id.to_owned(), value)));
            }
        }
        if next.rows != self.now().rows {
            self.with_work.push(self.world.status().branch_id);
        }
        self.arrive(next);
    }

    /// Gives the fork, if the action made one.
    async fn apply(&mut self, action: &Action, stream: &mut Vec<i64>) -> Option<Self> {
        let now = self.now();
        let branch_id = self.world.status().branch_id;
        self.left.insert(branch_id.clone(), self.line.clone());
        match *action {
            Action::Write { id, value, key } => self.write(id, value, key, stream).await,
            Action::Crash(id) => {
                assert!(
                    call(&self.world, "crash", json!({"id": id}), None)
                        .await
                        .error
                        .is_some()
                );
                self.arrive(now);
            }
            Action::Reset => {
                self.world.reset().await.unwrap();
                let is_at_baseline = now.rows == baseline(now.build) && now.receipts.is_empty();
                if !is_at_baseline || (self.undo.is_none() && self.line.len() > 1) {
                    self.undo = Some(branch_id);
                }
                self.line.clear();
                self.arrive(Snapshot::start(now.build));
            }
            Action::ResetTool => {
                self.world.reset_tools(vec!["t".into()]).await.unwrap();
                self.arrive(Snapshot {
                    draws: now.draws,
                    ..Snapshot::start(now.build)
                });
            }
            Action::Undo => {
                assert_eq!(self.world.undo_reset().await.is_ok(), self.undo.is_some());
                self.line = self.left[&self.undo.take()?].clone();
                self.arrive(self.now().on_build(now.build));
            }
            Action::Rewind(pick) => {
                self.line = self.up_to(pick);
                self.world
                    .rewind(*self.line.keys().last().unwrap())
                    .await
                    .unwrap();
                self.arrive(self.now().on_build(now.build));
            }
            Action::Reload(build) => {
                self.world
                    .reload(BUILDS[build].clone(), None, MisfitPolicy::Ask)
                    .await
                    .unwrap();
                self.arrive(now.on_build(build));
            }
            Action::Switch(pick) => {
                let id = self.other_branch(pick)?;
                self.world.switch_branch(id.clone()).await.unwrap();
                self.line = self.left[&id].clone();
                self.undo = None;
            }
            Action::Delete(pick) => {
                let id = self.other_branch(pick)?;
                self.world.delete_branch(id.clone()).await.unwrap();
                self.with_work.retain(|other| *other != id);
                self.undo.take_if(|target| *target == id);
            }
            Action::Fork(pick) => {
                let line = self.up_to(pick);
                let world = self.world.fork(line.keys().last().copied()).await.unwrap();
                let mut fork = Self {
                    world,
                    file: None,
                    line,
                    left: BTreeMap::new(),
                    with_work: Vec::new(),
                    undo: None,
                };
                fork.arrive(fork.now().on_build(now.build));
                return Some(fork);
            }
            Action::Resume => {
                let file = self.file.as_ref()?;
                self.world.close().await.unwrap();
                self.world = World::resume(file, loader(), Options::default()).unwrap();
            }
            Action::Visit(_) => {}
        }
        None
    }

    async fn check_present(&self) {
        let rows = self.now().rows;
        assert_eq!(values(&self.world, None).await, rows);
        assert_eq!(self.world.status().can_undo_reset, self.undo.is_some());
        let listed: Vec<String> = self
            .world
            .branches()
            .into_iter()
            .map(|branch| branch.id)
            .collect();
        assert!(
            self.with_work.iter().all(|id| listed.contains(id)),
            "{listed:?} lacks work"
        );

        // In a fork, so that the question leaves no entry here.
        let fork = self.world.fork(None).await.unwrap();
        let found = call(&fork, "query", json!({"orderBy": "value"}), None)
            .await
            .value
            .unwrap();
        let found: Vec<_> = found["rows"]
            .as_array()
            .unwrap()
            .iter()
            .map(|row| row["rowId"].clone())
            .collect();
        let mut by_value = Vec::from_iter(rows.keys());
        by_value.sort_by_key(|id| rows[*id]);
        assert_eq!(json!(found), json!(by_value));
    }

    async fn check_past(&self) {
        // From both ends in turn, so that it travels both ways.
        let seqs = self
            .line
            .keys()
            .zip(self.line.keys().rev())
            .flat_map(|(early, late)| [early, late]);
        for seq in seqs {
            assert_eq!(
                values(&self.world, Some(*seq)).await,
                self.line[seq].rows,
                "as of {seq}"
            );
        }
        for id in ROW_IDS {
            let snapshots = Vec::from_iter(&self.line);
            let changes = snapshots
                .windows(2)
                .filter(|pair| pair[0].1.rows.get(id) != pair[1].1.rows.get(id));
            let expected: Vec<u64> = changes.rev().map(|pair| *pair[1].0).collect();
            let row = RowParams {
                package_id: "t".into(),
                namespace: "rows".into(),
                row_id: id.into(),
            };
            let history = self
                .world
                .read(move |view| view.history(&row))
                .await
                .unwrap();
            assert_eq!(
                history
                    .iter()
                    .map(|item| item.entry.seq)
                    .collect::<Vec<_>>(),
                expected,
                "history of {id}"
            );
        }
    }
}

async fn play(actions: Vec<Action>) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.sqlite");
    let world = World::create(
        &file,
        "w".into(),
        setup_of(&BUILDS[0]),
        loader(),
        Options::default(),
    )
    .unwrap();
    let line = ModelLine::from([(0, Snapshot::start(0))]);
    let mut worlds = vec![Checked {
        world,
        file: Some(file),
        line,
        left: BTreeMap::new(),
        with_work: Vec::new(),
        undo: None,
    }];
    let mut active = 0;
    let mut stream = Vec::new();
    for action in &actions {
        if let Action::Visit(pick) = action {
            active = pick.index(worlds.len());
        }
        let fork = worlds[active].apply(action, &mut stream).await;
        worlds.extend(fork);
        worlds[active].check_present().await;
    }

    // The kept world goes first, and its file with it, so that each fork outlives its parent.
    for mut checked in worlds {
        checked.check_past().await;
        checked
            .left
            .insert(checked.world.status().branch_id, checked.line.clone());
        for branch in checked.world.branches() {
            checked
                .world
                .switch_branch(branch.id.clone())
                .await
                .unwrap();
            checked.line = checked.left[&branch.id].clone();
            checked.check_past().await;
        }
        checked.world.close().await.unwrap();
        if let Some(file) = checked.file {
            std::fs::remove_file(file).unwrap();
        }
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn every_branch_and_fork_is_as_the_model_says(actions in prop::collection::vec(action(), 5..50)) {
        block_on(play(actions));
    }
}

fn scratch_world() -> World {
    World::start(setup_of(&BUILDS[0]), Options::default()).unwrap()
}

#[tokio::test]
async fn a_module_variable_crosses_no_fork_and_both_go_on_alike() {
    let count = async |world: &World| call(world, "count", json!({}), None).await.value.unwrap();
    let parent = scratch_world();
    count(&parent).await;
    let fork = parent.fork(None).await.unwrap();
    let in_fork = [count(&fork).await, count(&fork).await];
    assert_eq!(in_fork, [1, 2]);
    assert_eq!([count(&parent).await, count(&parent).await], in_fork);
}

#[tokio::test]
async fn only_branches_that_changed_nothing_are_pruned() {
    let world = scratch_world();
    for round in 0..60 {
        let operation = if round % 2 == 0 { "write" } else { "count" };
        call(&world, operation, json!({"id": "e", "value": round}), None).await;
        world.reset().await.unwrap();
    }
    let branches = world.branches();
    assert_eq!(
        branches.iter().filter(|branch| branch.changes == 1).count(),
        30
    );
    assert_eq!(
        branches
            .iter()
            .filter(|branch| branch.changes == 0 && !branch.current)
            .count(),
        20
    );
}

#[tokio::test]
async fn a_long_chain_of_forks_is_read_and_let_go() {
    let mut world = scratch_world();
    for step in 0..3000 {
        let edit = crate::RowEdit {
            package_id: "t".into(),
            namespace: "rows".into(),
            row_id: "e".into(),
            value: Some(json!({"value": step})),
            expected: None,
        };
        world.put_row(edit).await.unwrap();
        world = world.fork(None).await.unwrap();
    }
    assert_eq!(values(&world, Some(2000)).await["e"], 1999);
    // A recursive drop would not fit in so small a stack.
    std::thread::Builder::new()
        .stack_size(64 << 10)
        .spawn(move || drop(world))
        .unwrap()
        .join()
        .unwrap();
}
