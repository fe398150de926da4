//! Sorts a description's operations into resources, by their paths and the shapes of their answers.

use std::collections::{BTreeMap, HashMap};

use firedrill_model::{
    Kind,
    api::Verb,
    field_names::{is_id_name, words},
};

use super::{
    group::{Group, Member},
    paging::infer_paging,
    parameters::query_values,
    shapes::is_envelope_name,
};
use crate::description::{Description, Operation, Step};

/// Of the resources with one name that a path is compared with.
pub(super) const MAX_NAMESAKES: usize = 20;
/// `/pets/findByStatus` and `/pets/search` list pets.
const LISTING_WORDS: [&str; 6] = ["find", "list", "all", "search", "filter", "by"];

/// A server works these out from what else happens.
const REPORT_WORDS: [&str; 14] = [
    "search",
    "stats",
    "metrics",
    "usage",
    "reports",
    "costs",
    "events",
    "logs",
    "history",
    "timeline",
    "activity",
    "activities",
    "recent",
    "recommendations",
];

/// The operations of one path.
#[derive(Clone)]
struct AtPath<'a>(Vec<&'a Operation>);

impl<'a> AtPath<'a> {
    fn method(&self, method: &str) -> Option<&'a Operation> {
        self.0
            .iter()
            .copied()
            .find(|operation| operation.method == method)
    }

    fn any(&self) -> &'a Operation {
        self.0[0]
    }
}

struct Grouper<'a> {
    description: &'a Description,
    /// By key, those that no group has looked at yet.
    paths: BTreeMap<String, AtPath<'a>>,
    groups: Vec<Group<'a>>,
    by_noun: HashMap<String, Vec<usize>>,
    by_collection: HashMap<String, usize>,
}

pub(super) fn group(description: &Description) -> Vec<Group<'_>> {
    let mut paths: BTreeMap<String, AtPath<'_>> = BTreeMap::new();
    for operation in &description.operations {
        if operation.unroutable.is_none() && operation.path.is_plain() && operation.answers_json() {
            paths
                .entry(operation.path.key())
                .or_insert(AtPath(Vec::new()))
                .0
                .push(operation);
        }
    }
    // The nearer to the root, the likelier a path is to be a resource's own.
    let mut keys = Vec::from_iter(paths.keys().cloned());
    keys.sort_by_key(|key| (key.matches("{}").count(), key.matches('/').count()));

    let mut grouper = Grouper {
        description,
        paths,
        groups: Vec::new(),
        by_noun: HashMap::new(),
        by_collection: HashMap::new(),
    };
    for key in &keys {
        grouper.take_item_path(key);
    }
    for key in &keys {
        if let Some(at) = grouper
            .paths
            .remove(key)
            .filter(|at| at.any().path.last_argument().is_none())
        {
            grouper.take_other_path(key, &at);
        }
    }
    grouper.groups
}

impl<'a> Grouper<'a> {
    fn lists(&self, at: &AtPath<'a>) -> Option<&'a Operation> {
        at.method("GET")
            .filter(|get| self.description.answered(get, Verb::List).is_some())
    }

    /// Where nothing else says that a path is a collection's, its answer must be only a page.
    fn is_page(&self, get: &Operation) -> bool {
        let (Some(list), Some(schema)) = (
            self.description.answered(get, Verb::List),
            &get.success.schema,
        ) else {
            return false;
        };
        let paging = infer_paging(self.description, get, &list.path);
        let is_known = |name: &str| {
            let mut paths = paging.answer.keys().chain([&list.path]);
            is_envelope_name(name) || paths.any(|path| path.split('.').next() == Some(name))
        };
        list.path.is_empty()
            || paging.can_go_on()
            || self
                .description
                .view(schema)
                .property_names()
                .into_iter()
                .all(is_known)
    }

    fn is_item_path(&self, at: &AtPath<'a>) -> bool {
        at.any().path.last_argument().is_some()
            && !at.method("GET").is_some_and(|get| self.is_page(get))
    }

    fn take_item_path(&mut self, key: &str) {
        let Some(item) = self
            .paths
            .get(key)
            .filter(|at| self.is_item_path(at))
            .cloned()
        else {
            return;
        };
        self.paths.remove(key);
        let mut members = Vec::new();
        for (method, verb) in [
            ("GET", Verb::Read),
            ("PATCH", Verb::Update),
            ("PUT", Verb::Replace),
            ("DELETE", Verb::Delete),
        ] {
            members.extend(
                item.method(method)
                    .map(|operation| Member { verb, operation }),
            );
        }

        let collection_key = self.collection_of(&item);
        if let Some(collection) = collection_key
            .as_ref()
            .and_then(|key| self.paths.remove(key))
        {
            let undescribed = collection.method("GET").filter(|get| {
                let schema = get.success.schema.as_ref();
                schema.is_none_or(|schema| self.description.view(schema).kind().is_none())
            });
            members.extend(
                self.lists(&collection)
                    .or(undescribed)
                    .map(Member::of(Verb::List)),
            );
            members.extend(collection.method("POST").map(Member::of(Verb::Create)));
            members.extend(collection.method("PUT").map(Member::of(Verb::Replace)));
            members.extend(collection.method("PATCH").map(Member::of(Verb::Update)));
        }
        if let Some(post) = item
            .method("POST")
            .filter(|_| item.method("PUT").or(item.method("PATCH")).is_none())
        {
            let is_made_elsewhere = members.iter().any(|member| member.verb == Verb::Create);
            let says_made = post.success.statuses.contains(&201)
                || post.body.is_none()
                || post.says(&["create", "add "]);
            let verb = if !is_made_elsewhere && says_made {
                Verb::Create
            } else {
                Verb::Update
            };
            // Alone, it is as likely to be a command.
            members.extend((!members.is_empty()).then_some(Member {
                verb,
                operation: post,
            }));
        }

        let group = Group::of_items(self.description, item.any(), members);
        if let Some(position) = self.add(group) {
            self.by_collection
                .extend(collection_key.map(|key| (key, position)));
        }
    }

    /// The key of the path that an item's is below. An item may take several parameters to name.
    fn collection_of(&self, item: &AtPath<'a>) -> Option<String> {
        let path = &item.any().path;
        let trailing = path
            .steps
            .iter()
            .rev()
            .take_while(|step| matches!(step, Step::Parameter(_)))
            .count();
        let mut keys = (1..=trailing).map(|count| path.key_of_first(path.steps.len() - count));
        keys.find(|key| self.paths.get(key).is_some_and(|at| !self.is_item_path(at)))
    }

    /// Gives the position of the group that has its operations now, if one does.
    fn add(&mut self, group: Group<'a>) -> Option<usize> {
        if group.members.is_empty() {
            return None;
        }
        let namesakes = self.namesakes(&group);
        if let Some(&position) = namesakes
            .iter()
            .find(|&&position| self.groups[position].can_take(&group))
        {
            self.groups[position].members.extend(group.members);
            return Some(position);
        }
        self.by_noun
            .entry(group.noun())
            .or_default()
            .push(self.groups.len());
        self.groups.push(group);
        Some(self.groups.len() - 1)
    }

    /// The groups whose items are called and shaped as this one's are, the nearest first.
    fn namesakes(&self, group: &Group<'a>) -> Vec<usize> {
        let path = &group.anchor.path;
        let mut positions = self
            .by_noun
            .get(&group.noun())
            .into_iter()
            .flatten()
            .copied()
            .take(MAX_NAMESAKES)
            .collect::<Vec<_>>();
        let is_listing = words(path.last_word())
            .iter()
            .any(|word| LISTING_WORDS.contains(&word.as_str()));
        if is_listing
            && let Some(at) = path
                .steps
                .iter()
                .rposition(|step| matches!(step, Step::Word(_)))
        {
            positions.extend(self.by_collection.get(&path.key_of_first(at)));
        }

        positions.retain(|&position| self.groups[position].is_alike(group));
        let shared_steps = |position: &usize| {
            let other = &self.groups[*position].anchor.path;
            let same = |count: &usize| path.key_of_first(*count) == other.key_of_first(*count);
            (0..=path.steps.len().min(other.steps.len()))
                .take_while(same)
                .count()
        };
        positions.sort_by_key(|position| std::cmp::Reverse(shared_steps(position)));
        positions
    }

    fn take_other_path(&mut self, key: &str, at: &AtPath<'a>) {
        // A cart has items and a total, as a page does.
        let is_one_thing =
            !at.any().path.is_plural() && at.method("PUT").or(at.method("PATCH")).is_some();
        let list = at
            .method("GET")
            .filter(|get| self.is_page(get) && !is_one_thing);
        let post = at.method("POST");
        if at.method("GET").is_some() && list.is_none() {
            return self.take_singleton(at);
        }
        let mut members = Vec::from_iter(list.map(Member::of(Verb::List)));
        members.extend(post.map(Member::of(Verb::Create)));
        let group = Group::of_collection(self.description, at.any(), members);
        let namesakes = self.namesakes(&group);
        let is_of_known_items = namesakes
            .iter()
            .any(|&position| self.groups[position].can_take(&group));
        if (is_of_known_items || self.stands_alone(&group, at))
            && let Some(position) = self.add(group)
        {
            self.by_collection.insert(key.into(), position);
        }
    }

    /// Whether a path with no items below it is a collection, and not a report or a command.
    fn stands_alone(&self, group: &Group<'a>, at: &AtPath<'a>) -> bool {
        let fields = group.fields();
        let path = &at.any().path;
        let is_report = path
            .words()
            .flat_map(words)
            .any(|word| REPORT_WORDS.contains(&word.as_str()));
        let is_made_and_listed = group.has(Verb::List) && group.makes_items();
        if !path.is_plural() && !is_made_and_listed
            || fields.id(&group.noun(), None).is_none() && !group.makes_items()
        {
            return false;
        }
        if group.has(Verb::List) {
            // Whatever else writes here would not be seen in the list.
            return group.makes_items() || !is_report && at.0.len() == 1;
        }
        let has_id = fields.names().any(is_id_name);
        has_id
            && group
                .members
                .iter()
                .any(|member| member.operation.success.statuses.contains(&201))
    }

    fn take_singleton(&mut self, at: &AtPath<'a>) {
        let is_object = |get: &&Operation| match &get.success.schema {
            Some(schema) => self
                .description
                .view(schema)
                .kind()
                .is_none_or(|kind| kind == Kind::Object),
            // One that only says whether it exists is a switch, which a DELETE turns off.
            None => !get.success.statuses.contains(&204) || at.method("DELETE").is_some(),
        };
        let needs_no_query = |get: &&Operation| {
            !query_values(self.description, get)
                .iter()
                .any(|value| value.is_required && !value.is_ignored())
        };
        let Some(get) = at.method("GET").filter(is_object).filter(needs_no_query) else {
            return;
        };
        let mut members = vec![Member {
            verb: Verb::Read,
            operation: get,
        }];
        for (method, verb) in [
            ("PATCH", Verb::Update),
            ("PUT", Verb::Replace),
            ("DELETE", Verb::Delete),
        ] {
            members.extend(at.method(method).map(Member::of(verb)));
        }
        if let Some(post) = at.method("POST") {
            let is_changed_otherwise = at.method("PUT").or(at.method("PATCH")).is_some();
            let verb = if is_changed_otherwise || post.errors.contains_key(&409) {
                Verb::Create
            } else {
                Verb::Update
            };
            members.push(Member {
                verb,
                operation: post,
            });
        }

        let group = Group::of_singleton(self.description, get, members);
        if [Verb::Create, Verb::Update, Verb::Replace]
            .into_iter()
            .any(|verb| group.has(verb))
        {
            self.groups.push(group);
        }
    }
}
