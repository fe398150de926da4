//! A conversation's other party, and the answers that an assertion can name.

use firedrill_model::source::{
    CommandInput, Comparison, Conversation, Interaction, Operator, TargetKind,
};

use super::{comparisons::value_mistake, scope::Scope};
use crate::{code::DiagnosticCode, document::Node};

impl Scope<'_> {
    pub(super) fn check_conversation(&self, node: &Node<'_>, conversation: &Conversation) {
        for (reply_node, reply) in node.each("replies", &conversation.replies) {
            check_on_words(&reply_node.at("when"), reply.when.as_ref());
        }
        check_on_words(&node.at("endWhen"), conversation.end_when.as_ref());

        let Some(target_id) = &conversation.target_id else {
            if conversation.replies.is_empty() {
                let message = "A conversation needs `replies` or a `targetId`.";
                node.error(DiagnosticCode::MissingField, message);
            } else if conversation.input.is_some() || conversation.end_when.is_some() {
                node.invalid("`input` and `endWhen` go with a `targetId`, not with `replies`.");
            }
            return;
        };
        if !conversation.replies.is_empty() {
            node.at("replies")
                .invalid("A conversation has `replies` or a `targetId`, not both.");
        }
        let id_node = node.at("targetId");
        let Some(target) = self.resolve_target(&id_node, target_id) else {
            return;
        };
        if matches!(
            target.kind,
            TargetKind::Script { .. } | TargetKind::External
        ) {
            id_node.invalid("The other party is a `command`, `module` or `http` target.");
        } else if !target.bindings.is_empty() {
            id_node
                .invalid("The other party only talks, and has no way into the world.")
                .help(format!(
                    "Remove the `bindings` of the target `{target_id}`."
                ));
        }
        if let TargetKind::Command { input, .. } = target.kind
            && input != CommandInput::Json
            && conversation.input.is_some()
        {
            node.at("input")
                .invalid(format!(
                    "The target `{target_id}` is given only words, so it would never see this."
                ))
                .help("Put it in that target's `arguments`.");
        }
    }
}

fn check_on_words(node: &Node<'_>, comparison: Option<&Comparison>) {
    let Some(comparison) = comparison else { return };
    if comparison.value_from.is_some() {
        node.at("valueFrom")
            .invalid("Only an assertion can take its value from a row.");
    } else if matches!(
        comparison.operator,
        Operator::GreaterThanOrEqual | Operator::LessThanOrEqual
    ) {
        node.at("operator")
            .invalid("Words are text, and this operator compares numbers.");
    } else if let Some(mistake) = value_mistake(comparison) {
        node.at("value").invalid(mistake);
    }
}

/// `plan` is empty if the drill's interactions are themselves wrong.
pub(super) fn check_answer_exists(
    node: &Node<'_>,
    interaction_id: Option<&str>,
    turn: Option<u32>,
    plan: &[Interaction],
) {
    let interaction = match interaction_id {
        Some(id) if !plan.is_empty() => {
            node.at("interactionId")
                .resolve("interaction", id, plan, |known| &known.id)
        }
        _ => plan.last(),
    };
    if let Some(interaction) = interaction
        && let Some(turn) = turn
    {
        let conversation = interaction.conversation.as_ref();
        let most = conversation.map_or(1, |conversation| conversation.max_turns);
        if turn > most {
            let id = &interaction.id;
            node.at("turn")
                .invalid(format!("The interaction `{id}` ends by turn {most}."));
        }
    }
}
