//! The checks of `indexes`, `search`, `bulk` and `keepsModuleState`.

use std::fs;

use firedrill_model::Diagnostic;

const DECLARATION: &str = r##"schemaVersion: 1
module: ./behavior.ts
manifest:
  schemaVersion: 1
  id: mail
  version: 1.0.0
  engine: ">=0.1.0 <0.2.0"
  capabilities: [state.read, state.write]
  # manifest
  state:
    - namespace: messages
      # namespace
      schema:
        type: object
        additionalProperties: false
        definitions:
          people: { type: array, items: { type: object } }
        properties:
          subject: { type: string }
          created: { type: integer }
          labels: { type: [array, "null"] }
          to: { $ref: "#/definitions/people" }
          anything: {}
  operations:
    - id: messages.purge
      # operation
      inputSchema: { type: object }
      outputSchema: { type: object }
      idempotency: none
      fidelity: stateful
"##;

/// The declaration, with `line` in place of the comment `marker`.
fn declaration_with(marker: &str, line: &str) -> String {
    assert!(DECLARATION.contains(marker));
    DECLARATION.replace(marker, line)
}

/// Compiles a project whose one Tool imports `helper.ts`.
fn diagnostics(declaration: &str, helper: &str) -> Vec<Diagnostic> {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join("firedrill")).unwrap();
    for (path, text) in [
        ("firedrill.json", r#"{"schemaVersion": 1}"#),
        ("firedrill/world.yaml", "schemaVersion: 1\nid: office\n"),
        ("firedrill/mail.tool.yaml", declaration),
        (
            "firedrill/behavior.ts",
            "import './helper.ts';\nexport default {};",
        ),
        ("firedrill/helper.ts", helper),
    ] {
        fs::write(root.path().join(path), text).unwrap();
    }
    match firedrill_compiler::compile(root.path()) {
        Ok(compiled) => compiled.warnings,
        Err(error) => error.diagnostics,
    }
}

/// Asserts that `found` is one error, and that its line goes on as `rest` from where it points.
#[track_caller]
fn assert_one_error(found: &[Diagnostic], code: &str, rest: &str, words: &str) {
    let [diagnostic] = found else {
        panic!("expected one diagnostic about {words:?}, got {found:#?}");
    };
    assert!(diagnostic.is_error());
    assert_eq!(diagnostic.code, code);
    let line = diagnostic.excerpt.as_deref().unwrap();
    assert_eq!(&line[diagnostic.span.start.column - 1..], rest);
    assert!(diagnostic.to_string().contains(words), "{diagnostic}");
}

#[test]
fn sound_indexes_are_accepted() {
    for line in [
        "indexes: [[created], [subject, created], [created, subject]]",
        "indexes: [['labels[]', created], ['lower(to[].email)'], [subject, 'lower(subject)']]",
        "indexes: [[anything], ['anything[]'], [anything.deeper]]",
        "search: [subject, 'to[].name', 'labels[]']",
    ] {
        let declaration = declaration_with("# namespace", line);
        assert_eq!(diagnostics(&declaration, ""), [], "{line}");
    }
}

#[test]
fn a_wrong_index_is_reported_where_it_is() {
    for (line, rest, words) in [
        ("indexes: [[a..b]]", "a..b]]", "is not a field"),
        ("search: [upper(a)]", "upper(a)]", "is not a field"),
        ("indexes: [[creatd]]", "creatd]]", "mean `created`?"),
        ("search: [subject, subjet]", "subjet]", "mean `subject`?"),
        ("indexes: [[labels]]", "labels]]", "Write `labels[]`"),
        ("search: [to.name]", "to.name]", "Write `to[]`"),
        (
            "indexes: [[created], [created]]",
            "[created]]",
            "is listed twice",
        ),
        (
            "indexes: [[created, created]]",
            "created]]",
            "names `created` twice",
        ),
        (
            "indexes: [['labels[]', 'to[].name']]",
            "'to[].name']]",
            "at most one field with `[]`",
        ),
    ] {
        let found = diagnostics(&declaration_with("# namespace", line), "");
        assert_one_error(&found, "tool.INVALID_INDEX", rest, words);
    }
}

#[test]
fn an_open_schema_allows_any_property() {
    let declaration = declaration_with("# namespace", "indexes: [[undeclared]]")
        .replace("additionalProperties: false", "additionalProperties: true");
    assert_eq!(diagnostics(&declaration, ""), []);
}

#[test]
fn a_bulk_operation_is_not_read_only() {
    let bulk = declaration_with("# operation", "readOnly: false\n      bulk: true");
    assert_eq!(diagnostics(&bulk, ""), []);

    let both = bulk.replace("readOnly: false", "readOnly: true");
    let found = diagnostics(&both, "");
    assert_one_error(&found, "source.INVALID_VALUE", "true", "both `bulk` and");
    assert_eq!(found[0].excerpt.as_deref(), Some("      bulk: true"));
}

#[test]
fn a_tool_without_module_state_has_no_top_level_variable() {
    let stateless = declaration_with("# manifest", "keepsModuleState: false");
    for (helper, rest) in [
        ("let count = 0;", "count = 0;"),
        ("var count;", "count;"),
        ("export let count = 0;", "count = 0;"),
        (
            "export var { count } = { count: 0 };",
            "count } = { count: 0 };",
        ),
        ("if (true) { var count = 0; }", "count = 0; }"),
    ] {
        let found = diagnostics(&stateless, helper);
        assert_one_error(&found, "behavior.MODULE_STATE", rest, "`count` is a top");
        assert_eq!(found[0].span.path, "firedrill/helper.ts");
        assert_eq!(diagnostics(DECLARATION, helper), [], "{helper}");
    }
}

#[test]
fn constants_and_local_variables_are_not_module_state() {
    let stateless = declaration_with("# manifest", "keepsModuleState: false");
    let helper = "
        export const LIMIT = 10;
        declare let provided: number;
        export function twice(start: number) { let sum = start; var more = 1; return sum + more; }
        export class Cursor {}
        export enum Kind { Plain }
        for (let round = 0; round < LIMIT; round++) {}
    ";
    assert_eq!(diagnostics(&stateless, helper), []);
}
