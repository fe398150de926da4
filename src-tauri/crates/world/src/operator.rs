use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use firedrill_model::{
    Build, Code, Error, FaultRef, Issue, MAX_TIME_US, Result, find, json, lock, redact, redact_json,
};
use serde_json::Value;
use tokio::sync::watch;

use crate::{
    ActorHandle, CommittedStatus, EntryKind, MisfitPolicy, Origin, Outbox, Reader, Receivers,
    Reloaded, Setup, Step, Via, clock,
    engine::Mailbox,
    entry::Draft,
    reload,
    store::{self, Store, Writes, spaces},
};

/// The operator's handle to a world. It has no TCP port.
#[derive(Clone)]
pub struct World {
    mailbox: Arc<Mailbox>,
    reader: Arc<Reader>,
}

#[derive(Default)]
pub struct Options {
    /// Whether the file must survive a power cut.
    pub is_durable: bool,
    pub max_calls: Option<u64>,
    /// Those whose callbacks will be sent. Any other's queue has a limit.
    pub receivers: Receivers,
}

/// The operator's change to one row.
pub struct RowEdit {
    pub package_id: String,
    pub namespace: String,
    pub row_id: String,
    /// `None` deletes the row.
    pub value: Option<Value>,
    /// The row as it was last seen, or null for none. If it is no longer so, nothing is written.
    pub expected: Option<Value>,
}

impl World {
    /// Continues the world in `path`, whose origin is `setup`'s, or starts one there. It blocks.
    pub fn open(path: &Path, setup: Arc<Setup>, options: &Options) -> Result<Self> {
        let mailbox = Mailbox::start(Store::open(path, setup, options.is_durable)?, options)?;
        Ok(Self {
            reader: Arc::new(Reader::new(path, mailbox.office.snapshot.subscribe())),
            mailbox,
        })
    }

    pub fn snapshot(&self) -> CommittedStatus {
        self.mailbox.office.snapshot.borrow().clone()
    }

    pub fn setup(&self) -> Arc<Setup> {
        self.mailbox.setup()
    }

    /// Why a call could not be run or stored, if one could not. The journal is then not the whole story.
    pub fn breakdown(&self) -> Option<Error> {
        self.mailbox.breakdown.get().cloned()
    }

    pub fn watch(&self) -> watch::Receiver<CommittedStatus> {
        self.mailbox.office.snapshot.subscribe()
    }

    /// Reads on a connection of its own, so that it neither waits for behavior nor slows a call.
    pub async fn read<T: Send + 'static>(
        &self,
        read: impl FnOnce(&crate::View<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let reader = self.reader.clone();
        blocking(move || reader.view(read)).await
    }

    pub fn actor(&self, id: Option<&str>, via: Via) -> Result<ActorHandle> {
        let actor_id = Arc::new(Mutex::new(self.setup().choose_actor(id)?.id.clone()));
        Ok(ActorHandle {
            mailbox: self.mailbox.clone(),
            actor_id,
            via,
            only_tool: None,
        })
    }

    /// Makes `handle`, and every handle made from it, act as another actor.
    pub fn rebind(&self, handle: &ActorHandle, actor_id: &str) -> Result<()> {
        *lock(&handle.actor_id) = self.setup().choose_actor(Some(actor_id))?.id.clone();
        Ok(())
    }

    pub fn outbox(&self) -> Outbox {
        Outbox(self.mailbox.clone())
    }

    async fn change<T: Send + 'static>(
        &self,
        change: impl FnOnce(&mut Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.mailbox.ask(|engine| engine.lease.store(change)).await
    }

    async fn journal(&self, draft: Draft, writes: Writes) -> Result<()> {
        self.change(move |store| store.record(&draft, &writes, store.vitals).map(drop))
            .await
    }

    pub async fn reset(&self) -> Result<()> {
        self.change(Store::reset).await
    }

    pub async fn reset_tools(&self, packages: Vec<String>) -> Result<()> {
        self.change(move |store| {
            packages
                .iter()
                .try_for_each(|id| store.setup.build.require_tool(id).map(drop))?;
            let only = if let [only] = &packages[..] {
                Some(only.as_str())
            } else {
                None
            };
            let draft = Draft::action(
                EntryKind::Reset,
                only,
                "reset",
                format!("Reset {}.", packages.join(", ")),
            );
            store
                .record(&draft, &store.restoring(&packages)?, store.vitals)
                .map(drop)
        })
        .await
    }

    pub async fn undo_reset(&self) -> Result<()> {
        self.mailbox.ask(reload::undo_reset).await
    }

    pub async fn rewind(&self, seq: u64) -> Result<()> {
        self.change(move |store| store.rewind(seq)).await
    }

    pub async fn switch_scenario(&self, scenario: Option<String>) -> Result<()> {
        self.change(|store| {
            store.restart(Setup::new(
                store.setup.build.clone(),
                Origin {
                    scenario,
                    ..store.setup.origin.clone()
                },
            )?)
        })
        .await
    }

    pub async fn reload(
        &self,
        build: Arc<Build>,
        scenario: Option<String>,
        policy: MisfitPolicy,
    ) -> Result<Reloaded> {
        self.mailbox
            .ask(move |engine| reload::reload(engine, build, scenario, policy))
            .await
    }

    pub async fn set_fault(&self, fault: FaultRef, is_active: bool) -> Result<()> {
        find(
            "fault",
            &fault.fault_id,
            &self
                .setup()
                .build
                .require_tool(&fault.package_id)?
                .manifest
                .faults,
            |known| &known.id,
        )?;
        let message = format!("Switched {}.", if is_active { "on" } else { "off" });
        let draft = Draft::action(
            EntryKind::Fault,
            Some(&fault.package_id),
            &fault.fault_id,
            message,
        );
        self.journal(
            draft,
            Writes::from([(
                (spaces::FAULTS.into(), spaces::fault_key(&fault)),
                is_active.then(|| "true".into()),
            )]),
        )
        .await
    }

    /// An edit that changes nothing is not journalled.
    pub async fn put_row(&self, mut edit: RowEdit) -> Result<()> {
        edit.value.iter_mut().for_each(redact_json);
        edit.row_id = redact(&edit.row_id).into_owned();
        self.mailbox
            .ask(move |engine| {
                // Before the store is locked, since a schema may be slow.
                check_edit(&engine.present()?.0.build, &edit)?;
                engine.lease.store(|store| apply_edit(store, edit))
            })
            .await
    }

    /// When the next event, or callback for one of `receivers`, is due.
    pub async fn next_due(&self, receivers: Receivers) -> Result<Option<u64>> {
        self.change(move |store| clock::next_due(store, &receivers))
            .await
    }

    /// Goes to the next thing due by `to_us`. When nothing is, the clock goes to `to_us`.
    /// `generation` is the one in which the advance began: it must not go on in a world that was reset since.
    pub async fn step(&self, to_us: u64, receivers: Receivers, generation: u64) -> Result<Step> {
        if to_us > MAX_TIME_US {
            return Err(Error::invalid(format!(
                "The latest virtual time is {MAX_TIME_US}."
            )));
        }
        self.mailbox
            .ask(move |engine| {
                if engine.lease.store(|store| Ok(store.meta.generation))? != generation {
                    return Err(Error::conflict(
                        "The advance stopped, because the world was reset, rewound or reloaded.",
                    ));
                }
                let step = clock::step(engine, to_us, &receivers)?;
                if matches!(step, Step::Idle) {
                    engine.lease.store(|store| clock::move_to(store, to_us))?;
                }
                Ok(step)
            })
            .await
    }

    pub async fn close(&self) -> Result<()> {
        let Self { mailbox, reader } = self.clone();
        blocking(move || {
            reader.close();
            mailbox.close()
        })
        .await
    }
}

fn check_edit(build: &Build, edit: &RowEdit) -> Result<()> {
    let namespaces = &build.require_tool(&edit.package_id)?.manifest.state;
    let declared = find("namespace", &edit.namespace, namespaces, |state| {
        &state.namespace
    })?;
    if !(1..=512).contains(&edit.row_id.encode_utf16().count()) {
        return Err(Error::invalid("A row id has 1 to 512 characters."));
    }
    edit.value
        .as_ref()
        .map_or(Ok(()), |value| check_row(&declared.schema, value))
}

fn apply_edit(store: &mut Store, edit: RowEdit) -> Result<()> {
    let RowEdit {
        package_id,
        namespace,
        row_id,
        value,
        expected,
    } = edit;
    let space = spaces::of(&package_id, &namespace);
    let current = store.get(&space, &row_id)?;
    if let Some(expected) = expected
        && !json::same(
            &expected,
            &store::parse(current.as_deref().unwrap_or("null"))?,
        )
    {
        let message =
            format!("The row `{row_id}` has changed since it was read. Nothing was written.");
        return Err(Error::new(Code::RowChanged, message));
    }
    let value = value.map(json::canonical_text);
    if value == current {
        return Ok(());
    }
    if current.is_none() && row_id.trim().is_empty() {
        return Err(Error::invalid("A row id cannot be only spaces."));
    }
    let message = format!(
        "{} `{row_id}`.",
        if value.is_some() { "Edited" } else { "Deleted" }
    );
    let draft = Draft::action(EntryKind::Edit, Some(&package_id), &namespace, message);
    store
        .record(
            &draft,
            &Writes::from([((space, row_id), value)]),
            store.vitals,
        )
        .map(drop)
}

fn check_row(schema: &firedrill_model::Schema, value: &Value) -> Result<()> {
    let issues = schema.issues(value);
    match json::inexact_integer(value) {
        _ if !value.is_object() => Err(Error::invalid("A row must be an object.")),
        _ if json::depth(value) > 100 => {
            Err(Error::invalid("A row is nested at most 100 levels deep."))
        }
        _ if !issues.is_empty() => Err(Error::invalid(format!(
            "The row does not fit its schema: {}",
            Issue::summary(&issues)
        ))),
        Some(path) => Err(Error::invalid(json::inexact_message(&path))),
        None => Ok(()),
    }
}

/// Runs `work` where it may block.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|error| {
            Err(Error::new(
                Code::Internal,
                format!("Firedrill itself failed: {error}."),
            ))
        })
}
