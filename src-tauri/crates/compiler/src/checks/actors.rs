//! The actors that a file may name.

use firedrill_model::source::{Actor, Layer, merged};

use crate::document::Node;

/// It holds `None`, and allows any name, when a file that declares actors cannot be read.
pub(crate) struct KnownActors<'a>(Option<Vec<&'a Actor>>);

impl<'a> KnownActors<'a> {
    pub fn of(layers: Option<&[&'a Layer]>) -> Self {
        Self(layers.map(|layers| merged(layers, |layer| &layer.actors, |actor| &actor.id)))
    }

    pub fn check(&self, node: &Node<'_>, id: &str) {
        if let Some(actors) = &self.0 {
            node.resolve("actor", id, actors, |actor| &actor.id);
        }
    }
}
