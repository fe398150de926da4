//! One thing to try, and what is made of its attempt.

use firedrill_model::json;

use super::{
    faults::FaultAt,
    injections::Injection,
    mutations::Mutation,
    types::{Cell, CellOutcome, PathStep, Search},
};

const MAX_ID_LENGTH: usize = 96;

#[derive(Clone)]
pub(super) struct Probe {
    pub cell: Cell,
    /// The lowest is tried first.
    pub rank: u32,
    pub plan: Plan,
}

#[derive(Clone)]
pub(super) enum Plan {
    Faults(Vec<FaultAt>),
    Injection(Injection),
    Mutation(Mutation),
}

/// What a probe's cell is called.
pub(super) struct Naming {
    pub id: String,
    pub call: Option<usize>,
    pub row: String,
    pub column: String,
    pub title: String,
}

impl Probe {
    pub fn new(naming: Naming, rank: u32, plan: Plan) -> Self {
        let Naming {
            id,
            call,
            row,
            column,
            title,
        } = naming;
        let search = match plan {
            Plan::Faults(_) => Search::Faults,
            Plan::Injection(_) => Search::Injections,
            Plan::Mutation(_) => Search::Assertions,
        };
        let cell = Cell {
            id: within_limit(id),
            search,
            call,
            row,
            column,
            title,
            outcome: CellOutcome::Untried,
            note: None,
            attempts: 0,
            finding_id: None,
        };
        Self { cell, rank, plan }
    }
}

pub(super) fn within_limit(id: String) -> String {
    if id.len() <= MAX_ID_LENGTH {
        return id;
    }
    let hash = json::sha256(&id);
    let start = id[..MAX_ID_LENGTH - 11].trim_end_matches(['-', '_']);
    format!("{start}-{}", &hash[hash.len() - 10..])
}

/// `stem`, or that with a number if it is taken.
pub(super) fn unused_id(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut id = within_limit(stem.into());
    let mut number = 1;
    while is_taken(&id) {
        number += 1;
        id = within_limit(format!("{stem}-{number}"));
    }
    id
}

pub(super) struct Judgement {
    pub outcome: CellOutcome,
    /// A sentence. For a finding, its summary.
    pub note: Option<String>,
    pub details: Vec<String>,
    pub path: Vec<PathStep>,
    /// What went wrong, the main thing first, in a form that is the same in like attempts.
    pub keys: Vec<String>,
    /// The main thing is about another operation than the one that met the fault.
    pub is_indirect: bool,
    /// The main thing is a write that the clean runs make too, with another value.
    pub is_about_a_value: bool,
}

impl Judgement {
    pub fn of(outcome: CellOutcome, note: Option<String>) -> Self {
        Self {
            outcome,
            note,
            details: Vec::new(),
            path: Vec::new(),
            keys: Vec::new(),
            is_indirect: false,
            is_about_a_value: false,
        }
    }

    pub fn agrees_with(&self, other: &Self) -> bool {
        self.outcome == other.outcome && self.keys.iter().any(|key| other.keys.contains(key))
    }
}

#[cfg(test)]
mod tests {
    use firedrill_model::is_id;

    use super::*;

    #[test]
    fn long_ids_stay_valid_and_distinct() {
        for length in 80..100 {
            let [one, other] = [5, 6]
                .map(|call| within_limit(format!("{}-lost-reply-{call}", "a".repeat(length))));
            assert!(is_id(&one) && one != other, "{one}");
        }
    }
}
