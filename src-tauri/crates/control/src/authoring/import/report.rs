//! What an import found.

use std::collections::{BTreeMap, BTreeSet};

use firedrill_model::{api::Work, source::Paging};
use firedrill_openapi::{DescriptionKind, Operation};

use super::Draft;
use crate::api::{ImportedEndpoint, ImportedResource, ImportedTool, TagCount};

pub(super) fn describe(
    draft: &Draft,
    tags: BTreeMap<String, usize>,
    include: Vec<String>,
) -> ImportedTool {
    let Draft {
        plan, description, ..
    } = draft;
    let mut endpoints = Vec::new();
    let mut by_resource: BTreeMap<&str, Vec<(&Operation, &Work)>> = BTreeMap::new();
    for operation in &description.operations {
        let endpoint = &plan.api.endpoints[&operation.id];
        let unmodelled = plan.reasons.get(&operation.id).cloned();
        let is_http = !operation.method.is_empty();
        if let Some(work) = &endpoint.work {
            by_resource
                .entry(&work.resource)
                .or_default()
                .push((operation, work));
        }
        endpoints.push(ImportedEndpoint {
            operation_id: operation.id.clone(),
            name: operation.name.clone(),
            method: is_http.then(|| operation.method.clone()),
            path: is_http.then(|| operation.written_path.clone()),
            tags: operation.tags.clone(),
            resource: endpoint.work.as_ref().map(|work| work.resource.clone()),
            verb: endpoint.work.as_ref().map(|work| work.verb),
            has_handler: endpoint.has_handler,
            unmodelled,
        });
    }

    let mut warnings = description.warnings.clone();
    warnings.extend(plan.problems.iter().map(ToString::to_string));
    let count = |is_counted: fn(&ImportedEndpoint) -> bool| {
        endpoints
            .iter()
            .filter(|endpoint| is_counted(endpoint))
            .count()
    };
    ImportedTool {
        tool_id: plan.manifest.id.clone(),
        kind: if description.kind == DescriptionKind::Mcp {
            "mcp"
        } else {
            "openapi"
        }
        .into(),
        title: plan
            .manifest
            .title
            .clone()
            .unwrap_or(plan.manifest.id.clone()),
        operations: endpoints.len(),
        stateful: count(|endpoint| endpoint.verb.is_some()),
        handled: count(|endpoint| endpoint.has_handler && endpoint.unmodelled.is_none()),
        hosts: plan.manifest.hosts.clone().unwrap_or_default(),
        base_path: plan.api.base_path.clone(),
        resources: by_resource
            .iter()
            .map(|(name, members)| describe_resource(draft, name, members))
            .collect(),
        endpoints,
        tags: tags
            .into_iter()
            .map(|(name, operations)| TagCount { name, operations })
            .collect(),
        include,
        is_reimport: draft.earlier.is_some(),
        changes: Vec::new(),
        warnings,
        mapping: draft.file.path.clone(),
        files: Vec::new(),
        notes: Vec::new(),
    }
}

fn describe_resource(
    draft: &Draft,
    name: &str,
    members: &[(&Operation, &Work)],
) -> ImportedResource {
    let resource = &draft.plan.api.resources[name];
    let works = || members.iter().map(|(_, work)| work);
    let mut paths = Vec::from_iter(BTreeSet::from_iter(
        members
            .iter()
            .map(|(operation, _)| operation.written_path.clone()),
    ));
    paths.sort_by_key(|path| path.matches('/').count());
    let envelopes = BTreeSet::from_iter(
        works()
            .map(|work| work.answer_path.as_str())
            .filter(|path| !path.is_empty()),
    );
    ImportedResource {
        name: name.into(),
        paths,
        id: resource.id.clone(),
        parent: resource
            .parent
            .as_ref()
            .map(|parent| parent.resource.clone()),
        envelope: (!envelopes.is_empty()).then(|| Vec::from_iter(envelopes).join(", ")),
        paging: works().find_map(|work| describe_paging(&work.listing.as_ref()?.paging)),
        operations: members.len(),
        unapplied: Vec::from_iter(BTreeSet::from_iter(
            works().flat_map(|work| work.refused.keys()).cloned(),
        )),
    }
}

fn describe_paging(paging: &Paging) -> Option<String> {
    let ways = [
        ("cursor", paging.cursor.is_some() || paging.after.is_some()),
        ("page", paging.page.is_some()),
        ("offset", paging.offset.is_some()),
        ("Link", paging.link),
    ];
    let names = Vec::from_iter(
        ways.into_iter()
            .filter(|(_, is_used)| *is_used)
            .map(|(name, _)| name),
    );
    (!names.is_empty()).then(|| names.join(", "))
}
