//! One file of behavior, as JavaScript.

use std::path::{Path, PathBuf};

use firedrill_model::{Module, json};
use oxc::{
    allocator::Allocator,
    ast::ast::{
        CallExpression, ExportAllDeclaration, ExportFromDeclaration, Expression, ImportDeclaration,
        ImportDeclarationSpecifier, ImportExpression, StringLiteral,
    },
    ast_visit::{Visit, walk},
    codegen::{Codegen, CodegenOptions},
    diagnostics::{OxcDiagnostic, Severity},
    parser::Parser,
    semantic::SemanticBuilder,
    span::{SourceType, Span},
    transformer::{TransformOptions, Transformer},
};

use crate::problems::Problems;

const MAX_BRACKET_DEPTH: usize = 2000;

pub(crate) struct Transpiled {
    pub module: Module,
    pub imports: Vec<Import>,
    /// `None` when they cannot be known without running it, or following an `export *`.
    pub exports: Option<Vec<String>>,
}

pub(crate) struct Import {
    pub specifier: Mention,
    pub names: Vec<Mention>,
}

/// Some text, and the bytes at which it is written.
pub(crate) type Mention = (String, [usize; 2]);

/// As a bundler does, this exports an object's fields too.
fn json_module(label: &str, text: &str, problems: &Problems) -> Option<Transpiled> {
    let value = crate::syntax::read_json(text)
        .map_err(|(at, why)| problems.in_text("source.SYNTAX", label, text, [at; 2], why))
        .ok()?;
    let is_name = |key: &&String| firedrill_model::is_variable_name(key) && *key != "default";
    let mut exports: Vec<String> = value
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.keys())
        .filter(is_name)
        .take(1000)
        .cloned()
        .collect();
    let mut code = format!(
        "const value = JSON.parse({}); export default value;",
        json::text(&text)
    );
    exports.iter().for_each(|name| {
        code += &format!(" const _{name} = value.{name}; export {{ _{name} as {name} }};")
    });
    exports.push("default".into());
    Some(Transpiled {
        module: Module {
            code,
            ..Module::default()
        },
        imports: Vec::new(),
        exports: Some(exports),
    })
}

pub(crate) fn transpile(label: &str, text: &str, problems: &Problems) -> Option<Transpiled> {
    let extension = label.rsplit('.').next().unwrap_or_default().to_lowercase();
    if extension == "json" {
        return json_module(label, text, problems);
    }
    if let Some(at) = too_deep(text) {
        let message = format!("Brackets are nested more than {MAX_BRACKET_DEPTH} levels deep.");
        problems.in_range("source.TOO_LARGE", label, text, [at, at + 1], message);
        return None;
    }
    let is_clean = |diagnostics: &[OxcDiagnostic]| {
        let errors: Vec<_> = diagnostics
            .iter()
            .filter(|found| found.severity == Severity::Error)
            .collect();
        for error in &errors {
            let at = error
                .labels
                .iter()
                .find(|label| label.primary())
                .or(error.labels.first());
            let range = at.map_or([0, 0], |at| {
                [at.offset() as usize, (at.offset() + at.len()) as usize]
            });
            let help = error.help.as_ref().map(|help| help.to_string());
            problems
                .in_range(
                    "behavior.SYNTAX",
                    label,
                    text,
                    range,
                    error.message.to_string(),
                )
                .maybe_help(help);
        }
        errors.is_empty()
    };
    let is_typescript = matches!(extension.as_str(), "ts" | "mts" | "cts" | "tsx");
    let source_type = if is_typescript {
        SourceType::ts().with_module(true)
    } else {
        SourceType::mjs()
    };
    let allocator = Allocator::default();
    let mut parsed = Parser::new(&allocator, text, source_type).parse();
    is_clean(&parsed.diagnostics).then_some(())?;
    let semantic = SemanticBuilder::new()
        .with_check_syntax_error(true)
        .with_enum_eval(true)
        .build(&parsed.program);
    is_clean(&semantic.diagnostics).then_some(())?;
    let scoping = semantic.semantic.into_scoping();
    let has_own_require = !scoping
        .root_unresolved_references()
        .keys()
        .any(|name| name.as_str() == "require");
    let record = &parsed.module_record;
    let has_default = record
        .local_export_entries
        .iter()
        .any(|entry| entry.export_name.is_default());
    let exports = record
        .exported_bindings
        .keys()
        .map(ToString::to_string)
        .chain(has_default.then(|| "default".into()));
    let exports = match extension.as_str() {
        "cjs" => Some(vec!["default".into()]),
        _ => record
            .star_export_entries
            .is_empty()
            .then(|| exports.collect()),
    };
    let mut module = Module::default();
    if is_typescript {
        let transformer =
            Transformer::new(&allocator, Path::new(label), &TransformOptions::default());
        is_clean(
            &transformer
                .build_with_scoping(scoping, &mut parsed.program)
                .diagnostics,
        )
        .then_some(())?;
        let options = CodegenOptions {
            source_map_path: Some(PathBuf::from(label)),
            ..CodegenOptions::default()
        };
        let generated = Codegen::new().with_options(options).build(&parsed.program);
        let tokens = generated.map.iter().flat_map(|map| map.get_tokens());
        module.lines = tokens
            .map(|token| {
                [
                    token.get_dst_line(),
                    token.get_dst_col(),
                    token.get_src_line(),
                ]
            })
            .collect();
        module
            .lines
            .dedup_by(|later, earlier| later[0] == earlier[0] && later[2] == earlier[2]);
        // Indentation belongs to the line's first token.
        module
            .lines
            .chunk_by_mut(|a, b| a[0] == b[0])
            .for_each(|line| line[0][1] = 0);
        module.code = generated.code;
    } else if extension == "cjs" {
        module.code = format!(
            "var module = {{ exports: {{}} }}, exports = module.exports; {text}\n;export default module.exports;"
        );
    } else {
        module.code = text.to_owned();
    }
    // Read after the transform, which drops imports of types.
    let mut found = ImportList::default();
    found.visit_program(&parsed.program);
    for (specifier, range) in found.required.iter().filter(|_| !has_own_require) {
        let message = format!("`require(\"{specifier}\")` does not exist in behavior.");
        problems
            .in_range("behavior.UNRESOLVED_IMPORT", label, text, *range, message)
            .help("Use `import`, with a relative path.");
    }
    Some(Transpiled {
        module,
        imports: found.imports,
        exports,
    })
}

fn too_deep(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    text.bytes().position(|byte| {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_BRACKET_DEPTH
    })
}

#[derive(Default)]
struct ImportList {
    imports: Vec<Import>,
    required: Vec<Mention>,
}

fn mention(text: impl ToString, span: Span) -> Mention {
    (text.to_string(), [span.start as usize, span.end as usize])
}

impl ImportList {
    fn add(&mut self, source: &StringLiteral<'_>, names: Vec<Mention>) {
        self.imports.push(Import {
            specifier: mention(source.value, source.span),
            names,
        });
    }
}

impl<'a> Visit<'a> for ImportList {
    fn visit_import_declaration(&mut self, declaration: &ImportDeclaration<'a>) {
        let names =
            declaration
                .specifiers
                .iter()
                .flatten()
                .filter_map(|specifier| match specifier {
                    ImportDeclarationSpecifier::ImportSpecifier(named) => {
                        Some(mention(named.imported.name(), named.span))
                    }
                    ImportDeclarationSpecifier::ImportDefaultSpecifier(default) => {
                        Some(mention("default", default.span))
                    }
                    ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
                });
        self.add(&declaration.source, names.collect());
    }

    fn visit_export_all_declaration(&mut self, declaration: &ExportAllDeclaration<'a>) {
        self.add(&declaration.source, Vec::new());
    }

    fn visit_export_from_declaration(&mut self, declaration: &ExportFromDeclaration<'a>) {
        self.add(
            &declaration.source,
            declaration
                .specifiers
                .iter()
                .map(|named| mention(named.local.name(), named.span))
                .collect(),
        );
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        if let Expression::StringLiteral(source) = &import.source {
            self.add(source, Vec::new());
        }
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.required.extend(
            call.common_js_require()
                .map(|source| mention(source.value, call.span)),
        );
        walk::walk_call_expression(self, call);
    }
}
