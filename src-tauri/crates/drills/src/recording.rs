//! What one agent did in a world that an operator also worked in, and where it started from.

use firedrill_model::{
    Result, counted,
    source::{Layer, TargetKind},
};
use firedrill_world::{ActivityFilter, Entry, EntryKind, Setup, Via, View};

pub struct Recording {
    pub setup: std::sync::Arc<Setup>,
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
    entry
        .detail
        .iter()
        .flat_map(|detail| &detail.changes)
        .any(|changes| !changes.is_empty())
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
        EntryKind::Refused | EntryKind::Callback | EntryKind::Reload => false,
    }
}

impl Recording {
    /// Without `actor_id`, the agent is the last one that wrote, or else the last one that called.
    pub fn read(view: &View<'_>, actor_id: Option<&str>) -> Result<Self> {
        let setup = view.setup.clone();
        let entries: Vec<Entry> = view
            .entries(&ActivityFilter::default())?
            .collect::<Result<_>>()?;
        let last_call = entries
            .iter()
            .filter(|entry| is_call(entry))
            .max_by_key(|entry| (wrote(entry), entry.seq));
        let likeliest = last_call.and_then(|entry| entry.actor_id.as_deref());
        let likeliest = likeliest.filter(|id| setup.choose_actor(Some(id)).is_ok());
        let first_actor = setup.actors.first().map(|actor| actor.id.as_str());
        let actor_id = setup
            .choose_actor(actor_id.or(likeliest).or(first_actor))?
            .id
            .clone();
        let is_own =
            |entry: &Entry| is_request(entry) && entry.actor_id.as_ref() == Some(&actor_id);
        let is_preparation = |entry: &&Entry| !is_own(entry) && prepares(entry);

        // An agent may look around while the operator still prepares. Its work has begun by its first write.
        let met_fault = |entry: &Entry| {
            entry
                .detail
                .as_ref()
                .is_some_and(|detail| detail.fault_id.is_some())
        };
        let first_write = entries
            .iter()
            .find(|entry| is_own(entry) && (wrote(entry) || met_fault(entry)));
        let last_read = entries
            .iter()
            .rfind(|entry| is_own(entry) && is_call(entry));
        let work_seq = first_write
            .or(last_read)
            .map_or(u64::MAX, |entry| entry.seq);
        let start_seq = entries
            .iter()
            .filter(is_preparation)
            .rfind(|entry| entry.seq < work_seq)
            .map(|entry| entry.seq);
        let has_own_start = start_seq.is_some() || !setup.origin.layers.is_empty();
        let start = has_own_start
            .then(|| view.as_layer(Some(start_seq.unwrap_or(0))))
            .transpose()?;

        let mut notes = Vec::new();
        if let Some(seq) = start_seq {
            notes.push(format!(
                "The drill starts from the world as it was prepared, just after entry {seq}."
            ));
        }
        let later: Vec<&Entry> = entries
            .iter()
            .filter(is_preparation)
            .filter(|entry| entry.seq > work_seq)
            .collect();
        if let Some(first) = later.first() {
            notes.push(format!(
                "{} by others after the agent began, from entry {} on, will not be in the drill.",
                counted(later.len() as u64, "change"),
                first.seq
            ));
        }
        let requests = entries
            .iter()
            .filter(|entry| is_own(entry) && Some(entry.seq) > start_seq)
            .cloned()
            .collect();
        let mut recording = Self {
            setup,
            actor_id,
            target_id: None,
            start,
            requests,
            notes,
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
        let target = build
            .world
            .sample_agent
            .as_ref()
            .and_then(|sample| build.target(&sample.target_id).ok());
        let is_scripted =
            !self.requests.is_empty() && self.requests.iter().all(|entry| entry.via == Via::Script);
        let Some(target) = target.filter(|_| is_scripted) else {
            return;
        };
        self.target_id = Some(target.id.clone());
        if let TargetKind::Script { steps } = &target.kind
            && self.requests.len() > steps.len()
        {
            self.requests.truncate(steps.len());
            self.notes
                .push("The sample agent played more than once. Only its first play counts.".into());
        }
    }
}
