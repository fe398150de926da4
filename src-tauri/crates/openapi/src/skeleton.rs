//! The file that a handler starts as.

use firedrill_model::field_names::letters;

use crate::plan::Plan;

const BODY: &str =
    "(input, context) => {\n  return context.builtIn(input);\n};\n\nexport default handler;\n";

/// It lies in a folder beside the types. `label` is the operation's.
pub fn handler_skeleton(plan: &Plan, operation_id: &str, label: &str) -> String {
    let work = plan
        .api
        .endpoints
        .get(operation_id)
        .and_then(|endpoint| endpoint.work.as_ref());
    let advice = match work {
        Some(_) => {
            "`context.builtIn` does what the mapping says. Check or change things before and after it."
        }
        None => {
            "Nothing is built in, so `context.builtIn` refuses the call. Return the answer in its place."
        }
    };
    let operation = plan.manifest.operation(operation_id);
    let errors = operation
        .map(|operation| operation.declared_errors.join(", "))
        .unwrap_or_default();
    let label = label
        .replace(char::is_control, " ")
        .replace(['\u{2028}', '\u{2029}'], " ");
    format!(
        "import type {{ Handler }} from \"../types\";\n\n\
         // {label}\n//\n\
         // {advice}\n\
         // `context.state` has the rows, and `context.fail({{ code, message }})` takes these codes:\n\
         // {errors}.\n\
         const handler: Handler<\"{operation_id}\"> = {BODY}"
    )
}

/// Whether a handler's code is still the skeleton's, however it was formatted since.
pub fn is_skeleton(source: &str) -> bool {
    letters(source).ends_with(&letters(BODY))
}
