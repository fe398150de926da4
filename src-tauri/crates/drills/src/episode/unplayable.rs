//! The drills that cannot be episodes.

use firedrill_model::{
    Build, CallbackPhase, Error, Result,
    source::{Assertion, Check, CommandInput, Drill, TargetKind, Timeline},
};

use crate::results::SkippedDrill;

/// A sentence or two, if there is a reason.
pub(super) fn why_unplayable(
    build: &Build,
    drill: &Drill,
    plan: &Timeline,
) -> Result<Option<String>> {
    if let Some(gate) = drill.all_assertions().find(|one| needs_a_receiver(one)) {
        return Ok(Some(format!(
            "Its gate `{}` needs a callback to be delivered, and an episode has no receiver.",
            gate.id
        )));
    }
    for interaction in &plan.interactions {
        let conversation = interaction.conversation.as_ref();
        if let Some(id) = conversation.and_then(|own| own.target_id.as_ref())
            && keeps_own_memory(&build.target(id)?.kind)
        {
            return Ok(Some(format!(
                "Its other party, `{id}`, keeps its own memory, which an episode cannot fork. \
                 Give it `input: json` and no `stayAlive`."
            )));
        }
    }
    Ok(None)
}

fn needs_a_receiver(assertion: &Assertion) -> bool {
    let Check::CallbackCount {
        phase, comparison, ..
    } = &assertion.check
    else {
        return false;
    };
    assertion.gate
        && matches!(
            phase,
            None | Some(CallbackPhase::Delivered | CallbackPhase::Recovered)
        )
        && comparison.holds(&0.into()) != Ok(true)
}

/// A fork can copy only what an invocation's `history` carries.
fn keeps_own_memory(kind: &TargetKind) -> bool {
    match kind {
        TargetKind::Command {
            input, stay_alive, ..
        } => *stay_alive || *input != CommandInput::Json,
        _ => false,
    }
}

pub(super) fn unplayable(skipped: &SkippedDrill) -> Error {
    let SkippedDrill {
        drill_id, reason, ..
    } = skipped;
    Error::invalid(format!("`{drill_id}` cannot be an episode. {reason}"))
}
