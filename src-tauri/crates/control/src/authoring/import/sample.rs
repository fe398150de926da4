//! The file of sample rows beside a mapping.

use std::collections::HashMap;

use firedrill_compiler::Folder;
use firedrill_model::{Build, Error, Result, json};
use firedrill_openapi::Plan;
use firedrill_resources::sample_rows;
use serde_json::json;

use super::Draft;
use crate::authoring::{edits::Edits, init::NEW_WORLD_TIME_US};

const FILE_NAME: &str = "sample.json";
const MAX_COUNT: u32 = 10_000;
const MAX_ROWS: usize = 200_000;

/// What a sample was made from.
struct Recipe {
    count: usize,
    now_us: u64,
}

pub(super) fn check_count(count: Option<u32>) -> Result<()> {
    match count {
        Some(count) if !(1..=MAX_COUNT).contains(&count) => Err(Error::invalid(
            "A sample has 1 to 10,000 rows for each resource.",
        )),
        _ => Ok(()),
    }
}

/// A sample that no one has edited follows the description. Gives whether the Tool had none before.
pub(super) fn write(
    edits: &mut Edits,
    draft: &mut Draft,
    count: Option<u32>,
    build: Option<&Build>,
    notes: &mut Vec<String>,
) -> Result<bool> {
    let earlier_name = draft
        .earlier
        .as_ref()
        .and_then(|earlier| earlier.mapping.starter.as_deref());
    let path = draft.file.beside(earlier_name.unwrap_or(FILE_NAME));
    let stored = Folder::on_disk(&edits.root, "").read_text(&path).ok();
    let unedited = stored
        .as_deref()
        .zip(draft.earlier.as_ref())
        .and_then(|(text, earlier)| {
            recipe_of(text).filter(|recipe| text_of(&earlier.plan, recipe) == text)
        });
    let recipe = match (count, unedited) {
        (None, None) => return Ok(false),
        (None, Some(recipe)) => recipe,
        (Some(_), None) if stored.is_some() => {
            return Err(Error::conflict(format!(
                "{path} has edits. Delete it to get a new sample, or import without --sample. Nothing was changed."
            )));
        }
        (Some(count), _) => Recipe {
            count: count as usize,
            now_us: build
                .and_then(|build| build.world.layer.virtual_time_us)
                .unwrap_or(NEW_WORLD_TIME_US),
        },
    };
    let resources = draft.plan.api.resources.len();
    if resources == 0 {
        notes.push("There is no resource to write sample rows for.".into());
        return Ok(false);
    }
    if recipe.count * resources > MAX_ROWS {
        return Err(Error::invalid(format!(
            "A sample has at most 200,000 rows, and there are {resources} resources. Ask for fewer, or use --include."
        )));
    }
    let is_new = earlier_name.is_none();
    edits.write(&path, &text_of(&draft.plan, &recipe))?;
    draft.mapping.entry("starter").or_insert(FILE_NAME.into());
    Ok(is_new)
}

fn recipe_of(text: &str) -> Option<Recipe> {
    let sample = json::parse(text.as_bytes()).ok()?;
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for row in sample["state"].as_array()? {
        *counts.entry(row["namespace"].as_str()?).or_default() += 1;
    }
    Some(Recipe {
        count: counts
            .into_values()
            .max()
            .filter(|count| *count <= MAX_COUNT as usize)?,
        now_us: sample["virtualTimeUs"].as_u64()?,
    })
}

/// With a row on each line.
fn text_of(plan: &Plan, recipe: &Recipe) -> String {
    let rows = sample_rows(&plan.manifest, &plan.api, recipe.count, recipe.now_us);
    let lines = rows.into_iter().map(|row| {
        let change = json!({
            "action": "upsert",
            "packageId": plan.manifest.id,
            "namespace": row.namespace,
            "rowId": row.row_id,
            "value": row.value,
        });
        format!("    {change}")
    });
    format!(
        "{{\n  \"schemaVersion\": 1,\n  \"virtualTimeUs\": {},\n  \"state\": [\n{}\n  ]\n}}\n",
        recipe.now_us,
        Vec::from_iter(lines).join(",\n")
    )
}
