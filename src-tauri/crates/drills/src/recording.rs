//! What one agent did in a world that an operator also worked in, and where it started from.

use std::sync::Arc;

use firedrill_model::{
    Result, counted,
    source::{Layer, TargetKind},
};
use firedrill_world::{ActivityFilter, Entry, EntryKind, Setup, Via, View};

pub struct Recording {
    pub setup: Arc<Setup>,
    pub actor_id: String,
    /// Only where it is certain.
    pub target_id: Option<String>,
    /// The world after what the operator did first, unless the scenario alone gives that.
    pub start: Option<Layer>,
    /// The agent's calls and refused requests.
    pub(crate) requests: Vec<Entry>,
    pub(crate) notes: Vec<String>,
}

fn is_request(entry: &Entry) -> bool {
    matches!(entry.kind, EntryKind::Operation | EntryKind::Refused) && entry.via != Via::Operator
}

fn is_call(entry: &Entry) -> bool {
    is_request(entry) && entry.kind == EntryKind::Operation
}

fn wrote(entry: &Entry) -> bool {
    let changes = entry
        .detail
        .as_ref()
        .and_then(|detail| detail.changes.as_ref());
    changes.is_some_and(|changes| !changes.is_empty())
}

fn met_fault(entry: &Entry) -> bool {
    let detail = entry.detail.as_ref();
    detail.is_some_and(|detail| detail.fault_id.is_some() || detail.rule_id.is_some())
}

/// Whether a world that starts after the entry differs from one that starts before it.
fn prepares(entry: &Entry) -> bool {
    match entry.kind {
        EntryKind::Operation => wrote(entry),
        EntryKind::Edit
        | EntryKind::Fault
        | EntryKind::Clock
        | EntryKind::Event
        | EntryKind::Reset => true,
        EntryKind::Refused
        | EntryKind::Egress
        | EntryKind::Model
        | EntryKind::Message
        | EntryKind::Callback
        | EntryKind::Reload => false,
    }
}

/// The last actor that wrote, or else the last that called, or else the world's first.
fn likeliest_agent<'a>(setup: &'a Setup, entries: &'a [Entry]) -> Option<&'a str> {
    let last_call = entries
        .iter()
        .filter(|entry| is_call(entry))
        .max_by_key(|entry| (wrote(entry), entry.seq));
    if let Some(call) = last_call
        && let Some(actor_id) = call.actor_id.as_deref()
        && setup.choose_actor(Some(actor_id)).is_ok()
    {
        return Some(actor_id);
    }
    setup.actors().first().map(|actor| actor.id.as_str())
}

/// A journal, divided at the point where an agent's work begins.
struct DividedJournal {
    /// The last entry that prepared the world for the agent.
    start_seq: Option<u64>,
    /// The agent's, after that.
    requests: Vec<Entry>,
    /// The `seq` of each change by others after the agent began.
    late_changes: Vec<u64>,
}

impl DividedJournal {
    fn new(entries: Vec<Entry>, actor_id: &str) -> Self {
        let mut requests = Vec::new();
        let mut changes_by_others = Vec::new();
        for entry in entries {
            if is_request(&entry) && entry.actor_id.as_deref() == Some(actor_id) {
                requests.push(entry);
            } else if prepares(&entry) {
                changes_by_others.push(entry.seq);
            }
        }

        // An agent may look around while the operator still prepares. Its work has begun by its
        // first write.
        let first_write = requests
            .iter()
            .find(|entry| wrote(entry) || met_fault(entry));
        let last_call = requests.iter().rfind(|entry| is_call(entry));
        let work_seq = first_write
            .or(last_call)
            .map_or(u64::MAX, |entry| entry.seq);

        let (preparations, late_changes): (Vec<u64>, Vec<u64>) = changes_by_others
            .into_iter()
            .partition(|seq| *seq < work_seq);
        let start_seq = preparations.last().copied();
        if let Some(start_seq) = start_seq {
            requests.retain(|entry| entry.seq > start_seq);
        }
        Self {
            start_seq,
            requests,
            late_changes,
        }
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(seq) = self.start_seq {
            notes.push(format!(
                "The drill starts from the world as it was prepared, just after entry {seq}."
            ));
        }
        if let Some(first_seq) = self.late_changes.first() {
            notes.push(format!(
                "{} by others after the agent began, from entry {first_seq} on, will not be in \
                 the drill.",
                counted(self.late_changes.len() as u64, "change")
            ));
        }
        notes
    }
}

impl Recording {
    /// Without `actor_id`, the agent is the last one that wrote, or else the last one that called.
    pub fn read(view: &View<'_>, actor_id: Option<&str>) -> Result<Self> {
        let setup = view.setup.clone();
        let entries: Vec<Entry> = view
            .entries(&ActivityFilter::default())?
            .collect::<Result<_>>()?;
        let actor_id = actor_id.or(likeliest_agent(&setup, &entries));
        let actor_id = setup.choose_actor(actor_id)?.id.clone();

        let journal = DividedJournal::new(entries, &actor_id);
        let start = if journal.start_seq.is_some() || !setup.origin.layers.is_empty() {
            let as_of = journal.start_seq.unwrap_or(0);
            Some(view.as_layer(Some(as_of))?)
        } else {
            None
        };

        let mut recording = Self {
            setup,
            actor_id,
            target_id: None,
            start,
            notes: journal.notes(),
            requests: journal.requests,
        };
        recording.recognise_sample();
        if recording.calls() == 0 {
            recording.notes.push(
                "No agent has called yet. Your own calls and edits only prepare the world.".into(),
            );
        }
        Ok(recording)
    }

    pub fn calls(&self) -> usize {
        self.requests.iter().filter(|entry| is_call(entry)).count()
    }

    /// Only the sample agent comes in as a script, and a drill plays it once.
    fn recognise_sample(&mut self) {
        let build = &self.setup.build;
        let Some(sample) = &build.world.sample_agent else {
            return;
        };
        let Ok(target) = build.target(&sample.target_id) else {
            return;
        };
        let is_scripted = self.requests.iter().all(|entry| entry.via == Via::Script);
        if self.requests.is_empty() || !is_scripted {
            return;
        }

        self.target_id = Some(target.id.clone());
        if let TargetKind::Script { steps, .. } = &target.kind
            && self.requests.len() > steps.len()
        {
            self.requests.truncate(steps.len());
            self.notes
                .push("The sample agent played more than once. Only its first play counts.".into());
        }
    }
}
