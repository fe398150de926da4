//! Makes a Tool's manifest, and what its operations do, from a description and its mapping.

mod contracts;
mod joins;
mod listing;
mod lookup;
mod manifest;
mod mistakes;
mod namespace;
mod refusals;
mod resource;
mod routes;
mod webhooks;
mod work;
mod writes;

use std::{
    collections::{BTreeMap, HashMap},
    fmt,
};

use firedrill_model::{
    api::{Api, Link, Verb},
    is_id,
    source::{Manifest, Mapping},
};

pub(crate) use self::lookup::Lookup;
use self::{resource::PlannedResource, work::PlannedWork};
use crate::{description::Description, infer::Member};

pub struct Plan {
    pub manifest: Manifest,
    pub api: Api,
    pub handlers: Vec<PlannedHandler>,
    /// By operation id, why it is not modelled, as a sentence.
    pub reasons: BTreeMap<String, String>,
    pub problems: Vec<MappingProblem>,
}

pub struct PlannedHandler {
    pub operation_id: String,
    /// Its key in the mapping's `handlers`.
    pub key: String,
    pub file: String,
}

pub struct MappingProblem {
    /// The keys that lead to it in the mapping.
    pub path: Vec<String>,
    pub message: String,
    pub help: Option<String>,
    pub is_warning: bool,
}

impl fmt::Display for MappingProblem {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "At {}: {}", self.path.join("."), self.message)?;
        self.help.iter().try_for_each(|help| write!(out, " {help}"))
    }
}

#[derive(Default)]
struct Problems(Vec<MappingProblem>);

impl Problems {
    fn error(&mut self, path: &[&str], message: String, help: Option<String>) {
        self.0.push(MappingProblem {
            path: path.iter().map(|key| key.to_string()).collect(),
            message,
            help,
            is_warning: false,
        });
    }

    fn warning(&mut self, path: &[&str], message: String, help: Option<String>) {
        self.error(path, message, help);
        if let Some(problem) = self.0.last_mut() {
            problem.is_warning = true;
        }
    }
}

/// What all parts of a plan are made from.
struct Planner<'a> {
    description: &'a Description,
    mapping: &'a Mapping,
    /// The mapping's file, as the project names it.
    declaration: &'a str,
    is_written: &'a dyn Fn(&str) -> bool,
    resources: BTreeMap<&'a str, PlannedResource<'a>>,
    /// By the key of each path that ends in an item's id, its resource and an operation there.
    item_paths: HashMap<String, (&'a str, Member<'a>)>,
    /// See [`joins::resources_by_item`].
    by_item: HashMap<String, String>,
}

/// It always gives a plan, which is only good for more checks if one of its problems is an error.
/// `is_written` says whether a handler's file is more than its skeleton.
pub fn plan(
    description: &Description,
    mapping: &Mapping,
    declaration: &str,
    is_written: &dyn Fn(&str) -> bool,
) -> Plan {
    let mut problems = Problems::default();
    let lookup = Lookup::new(description);
    let mut planner = Planner {
        description,
        mapping,
        declaration,
        is_written,
        resources: BTreeMap::new(),
        item_paths: HashMap::new(),
        by_item: HashMap::new(),
    };
    let mut owners = HashMap::new();
    for (name, declared) in &mapping.resources {
        if !is_id(name) {
            let help = "Use lower-case letters and digits, with - or _ between words.";
            problems.error(
                &["resources", name],
                format!("`{name}` cannot name a namespace."),
                Some(help.into()),
            );
        }
        let members = lookup.members(name, declared, &mut owners, &mut problems);
        let resource = PlannedResource::new(description, name, declared, members, &lookup);
        for member in resource
            .members
            .iter()
            .filter(|member| member.verb != Verb::Action && resource.ends_in_id(member))
        {
            planner
                .item_paths
                .entry(member.operation.path.key())
                .or_insert((name, *member));
        }
        planner.resources.insert(name, resource);
    }

    planner.by_item = joins::resources_by_item(planner.resources.values());

    let mut api = Api::default();
    let mut namespaces = BTreeMap::new();
    let mut works: HashMap<&str, PlannedWork> = HashMap::new();
    for resource in planner.resources.values() {
        let planned = Vec::from_iter(
            resource
                .members
                .iter()
                .map(|member| planner.work(resource, member, &mut problems)),
        );
        let (declared, namespace) = planner.describe(resource, &planned, &mut problems);
        let fields = resource.fields();
        let names = namespace.schema.view().property_names().into_iter();
        let unshown = names.filter(|name| fields.is_described() && fields.view(name).is_none());
        api.unshown
            .extend(unshown.map(String::from).chain(declared.hidden.clone()));
        api.resources.insert(resource.name.into(), declared);
        namespaces.insert(resource.name, namespace);
        works.extend(
            resource
                .members
                .iter()
                .map(|member| member.operation.id.as_str())
                .zip(planned),
        );
    }

    for join in api.resources.values().flat_map(|resource| &resource.joins) {
        if let (Link::Back(field), Some(namespace)) =
            (&join.link, namespaces.get_mut(join.resource.as_str()))
        {
            namespace::add_index(namespace, [field], &api.resources[&join.resource]);
        }
    }

    let mut plan = planner.assemble(
        api,
        namespaces.into_values().collect(),
        works,
        &lookup,
        &mut problems,
    );
    webhooks::add(&mut plan, mapping, &mut problems);
    plan.manifest.share_definitions();
    plan.problems = problems.0;
    plan
}
