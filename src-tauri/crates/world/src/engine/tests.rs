//! Every job is answered exactly once, and its answer says truly whether its work is in the world.

use std::{
    collections::BTreeMap,
    pin::Pin,
    sync::{Arc, Mutex, mpsc},
    task::{Context, Waker},
};

use firedrill_model::{Code, Result};
use serde_json::json;

use super::{JobContext, Options, TimeoutEntry, WorldCore};
use crate::{
    World,
    draft::Draft,
    entry::EntryKind,
    journal::Storage,
    spaces::RowKey,
    test_support::{build_with, call, setup_of},
};

type Pending = Pin<Box<dyn Future<Output = Result<u64>>>>;

/// These tests hold workers, and there may be only two.
static ONE_AT_A_TIME: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());

fn kept_world(folder: &tempfile::TempDir) -> World {
    let build = build_with(json!({}), &BTreeMap::new());
    World::create(
        &folder.path().join("world.sqlite"),
        "w".into(),
        setup_of(&build),
        Arc::new(move |_| Ok(build.clone())),
        Options::default(),
    )
    .unwrap()
}

fn core_of(world: &World) -> Arc<WorldCore> {
    world.outbox().0
}

fn draft() -> Draft {
    Draft::action(EntryKind::Edit, None, "test", String::new())
}

fn write(context: &JobContext<'_>, row_id: &str) -> Result<u64> {
    let mut edits = context.edits()?;
    edits.set(RowKey::new("t/rows", row_id), Some("{}".into()));
    context.record(draft(), edits)
}

/// The job is in the queue when this returns.
fn enqueue(
    core: &Arc<WorldCore>,
    work: impl FnOnce(&JobContext<'_>) -> Result<u64> + Send + 'static,
) -> Pending {
    let core = core.clone();
    let mut pending: Pending = Box::pin(async move { core.ask(work).await });
    match pending
        .as_mut()
        .poll(&mut Context::from_waker(Waker::noop()))
    {
        std::task::Poll::Ready(answer) => Box::pin(std::future::ready(answer)),
        std::task::Poll::Pending => pending,
    }
}

/// Starts a job that writes `row_id` once it is let go, so that others can queue up behind it.
fn hold(core: &Arc<WorldCore>, row_id: &'static str) -> (Pending, mpsc::Sender<()>) {
    let (started, has_started) = mpsc::channel();
    let (release, is_released) = mpsc::channel();
    let pending = enqueue(core, move |context| {
        started.send(()).unwrap();
        is_released.recv().unwrap();
        write(context, row_id)
    });
    has_started.recv().unwrap();
    (pending, release)
}

fn row_ids(core: &WorldCore) -> Vec<String> {
    core.state()
        .now
        .rows
        .space("t/rows")
        .rows()
        .map(|row| row.id.to_string())
        .collect()
}

#[tokio::test]
async fn a_panic_undoes_its_job_and_the_world_goes_on() {
    let _alone = ONE_AT_A_TIME.lock().await;
    let folder = tempfile::tempdir().unwrap();
    let core = core_of(&kept_world(&folder));
    let (before, release) = hold(&core, "before");
    let panicking = enqueue(&core, |context| {
        write(context, "half")?;
        panic!("on purpose");
    });
    let later = enqueue(&core, |context| write(context, "later"));
    release.send(()).unwrap();

    // The job before it may have shared its commit. Either way its answer is true.
    let expected = if before.await.is_ok() {
        &["before", "later"][..]
    } else {
        &["later"]
    };
    assert_eq!(panicking.await.unwrap_err().code, Code::Internal);
    assert_eq!(later.await.unwrap(), expected.len() as u64);
    assert_eq!(row_ids(&core), expected);
}

#[tokio::test]
async fn closing_answers_the_running_job_and_the_waiting_ones() {
    let _alone = ONE_AT_A_TIME.lock().await;
    let folder = tempfile::tempdir().unwrap();
    let core = core_of(&kept_world(&folder));
    enqueue(&core, |context| write(context, "done"))
        .await
        .unwrap();
    let (running, release) = hold(&core, "late");
    let waiting: Vec<Pending> = (0..1024)
        .map(|_| enqueue(&core, |context| write(context, "waiting")))
        .collect();
    let one_too_many = enqueue(&core, |context| write(context, "refused"));
    assert_eq!(one_too_many.await.unwrap_err().code, Code::Busy);

    core.close().unwrap();
    for job in waiting
        .into_iter()
        .chain([running, enqueue(&core, |_| Ok(0))])
    {
        assert_eq!(job.await.unwrap_err().code, Code::Closed);
    }
    release.send(()).unwrap();
    let build = core.setup().build.clone();
    let resumed = World::resume(
        &folder.path().join("world.sqlite"),
        Arc::new(move |_| Ok(build.clone())),
        Options::default(),
    );
    assert_eq!(row_ids(&core_of(&resumed.unwrap())), ["done"]);
}

#[tokio::test]
async fn a_failed_commit_fails_its_jobs_and_leaves_nothing() {
    let _alone = ONE_AT_A_TIME.lock().await;
    let folder = tempfile::tempdir().unwrap();
    let world = kept_world(&folder);
    let core = core_of(&world);
    let execute = |sql: &str| {
        let state = core.state();
        let Storage::Kept { file, .. } = &state.line().segment.storage else {
            unreachable!()
        };
        file.commit(|transaction| transaction.0.execute_batch(sql))
            .unwrap();
    };
    enqueue(&core, |context| write(context, "kept"))
        .await
        .unwrap();
    execute(
        "CREATE TRIGGER no_entry BEFORE INSERT ON entries BEGIN SELECT raise(ABORT, 'full'); END;
        CREATE TRIGGER no_move BEFORE UPDATE ON world BEGIN SELECT raise(ABORT, 'full'); END;",
    );
    let revision = world.status().revision;
    let (first, release) = hold(&core, "first");
    let second = enqueue(&core, |context| write(context, "second"));
    release.send(()).unwrap();
    for answer in [first.await, second.await, world.reset().await.map(|()| 0)] {
        assert_eq!(answer.unwrap_err().code, Code::Io);
    }
    assert_eq!(
        (world.status().revision, world.branches().len()),
        (revision, 1)
    );

    execute("DROP TRIGGER no_entry; DROP TRIGGER no_move;");
    assert_eq!(
        enqueue(&core, |context| write(context, "next"))
            .await
            .unwrap(),
        2
    );
    assert_eq!(row_ids(&core), ["kept", "next"]);
}

#[tokio::test]
async fn a_job_that_cannot_be_stopped_times_out_and_can_no_longer_write() {
    let _alone = ONE_AT_A_TIME.lock().await;
    let folder = tempfile::tempdir().unwrap();
    let core = core_of(&kept_world(&folder));
    let is_stuck = Arc::new(Mutex::new(true));
    let (tried, late_write) = mpsc::channel();
    let still_stuck = is_stuck.clone();
    let stuck = enqueue(&core, move |context| {
        context.start_time_limit(TimeoutEntry {
            draft: draft(),
            edits: context.edits()?,
        })?;
        // Stands for a slow built-in, in which QuickJS never asks whether to stop.
        while *still_stuck.lock().unwrap() {}
        tried.send(write(context, "late")).unwrap();
        Ok(0)
    });
    let next = enqueue(&core, |context| write(context, "next"));

    assert_eq!(stuck.await.unwrap_err().code, Code::ToolHandlerTimeout);
    assert_eq!(next.await.unwrap(), 2, "the timeout is entry 1");
    *is_stuck.lock().unwrap() = false;
    assert_eq!(late_write.recv().unwrap().unwrap_err().code, Code::Closed);
    assert_eq!(row_ids(&core), ["next"]);
}

#[tokio::test]
async fn a_handler_that_loops_is_stopped_while_other_worlds_go_on() {
    let _alone = ONE_AT_A_TIME.lock().await;
    let folder = tempfile::tempdir().unwrap();
    let world = kept_world(&folder);
    let other = world.fork(None).await.unwrap();
    let mut looping = std::pin::pin!(call(&world, "loop", json!({}), None));
    tokio::select! {
        biased;
        _ = &mut looping => panic!("the other world waited for the loop"),
        outcome = call(&other, "count", json!({}), None) => assert_eq!(outcome.value, Some(json!(1))),
    }
    assert_eq!(
        looping.await.error_code(),
        Some("world.TOOL_HANDLER_TIMEOUT")
    );
    assert_eq!(
        call(&world, "count", json!({}), None).await.value,
        Some(json!(1))
    );
}
