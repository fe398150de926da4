//! One file of behavior, as JavaScript.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use firedrill_model::{Module, is_variable_name, json};
use oxc::{
    allocator::Allocator,
    ast::ast::Program,
    codegen::{Codegen, CodegenOptions},
    diagnostics::{OxcDiagnostic, Severity},
    parser::Parser,
    semantic::{Scoping, SemanticBuilder},
    span::SourceType,
    syntax::module_record::ModuleRecord,
    transformer::{TransformOptions, Transformer},
};

use crate::{
    code::DiagnosticCode,
    imports::{Import, ImportList, Mention},
    problems::{Problems, Reported},
    syntax::read_json,
};

const MAX_BRACKET_DEPTH: usize = 2000;
const MAX_JSON_EXPORTS: usize = 1000;

/// A file of behavior, as its author wrote it.
pub(crate) struct SourceFile<'a> {
    pub label: String,
    pub text: String,
    pub problems: &'a Problems,
}

pub(crate) struct Transpiled {
    pub module: Module,
    pub imports: Vec<Import>,
    /// `None` when they cannot be known without running it, or following an `export *`.
    pub exports: Option<Vec<String>>,
    /// What the top level declares with `let` or `var`.
    pub variables: Vec<Mention>,
}

impl<'a> SourceFile<'a> {
    pub fn error(
        &self,
        code: DiagnosticCode,
        bytes: Range<usize>,
        message: String,
    ) -> Reported<'a> {
        self.problems
            .in_bytes(code, &self.label, &self.text, bytes, message)
    }

    /// Reports the errors among `diagnostics`, and gives `None` if there are any.
    fn require_no_errors(&self, diagnostics: &[OxcDiagnostic]) -> Option<()> {
        let mut has_errors = false;
        for diagnostic in diagnostics {
            if diagnostic.severity != Severity::Error {
                continue;
            }
            has_errors = true;
            let primary = diagnostic.labels.iter().find(|label| label.primary());
            let bytes = match primary.or(diagnostic.labels.first()) {
                Some(label) => (label.offset() as usize)..((label.offset() + label.len()) as usize),
                None => 0..0,
            };
            let message = diagnostic.message.to_string();
            let help = diagnostic.help.as_ref().map(|help| help.to_string());
            self.error(DiagnosticCode::BehaviorSyntax, bytes, message)
                .maybe_help(help);
        }
        if has_errors { None } else { Some(()) }
    }
}

pub(crate) fn transpile(file: &SourceFile<'_>) -> Option<Transpiled> {
    let extension = file.label.rsplit('.').next().unwrap_or_default();
    let extension = extension.to_lowercase();
    if extension == "json" {
        return json_module(file);
    }
    if let Some(offset) = first_too_deep_bracket(&file.text) {
        let message = format!("Brackets are nested more than {MAX_BRACKET_DEPTH} levels deep.");
        file.error(DiagnosticCode::TooLarge, offset..offset + 1, message);
        return None;
    }
    script_module(file, &extension)
}

/// As a bundler does, this exports an object's fields too.
fn json_module(file: &SourceFile<'_>) -> Option<Transpiled> {
    let value = match read_json(&file.text) {
        Ok(value) => value,
        Err((position, message)) => {
            let range = position..position;
            file.problems.in_text(
                DiagnosticCode::Syntax,
                &file.label,
                &file.text,
                range,
                message,
            );
            return None;
        }
    };

    let literal = json::text(&file.text);
    let mut code = format!("const value = JSON.parse({literal}); export default value;");
    let mut exports = Vec::new();
    if let Some(fields) = value.as_object() {
        let names = fields
            .keys()
            .filter(|name| is_variable_name(name) && *name != "default");
        for name in names.take(MAX_JSON_EXPORTS) {
            code += &format!(" const _{name} = value.{name}; export {{ _{name} as {name} }};");
            exports.push(name.clone());
        }
    }
    exports.push("default".into());

    Some(Transpiled {
        module: plain_module(code),
        imports: Vec::new(),
        exports: Some(exports),
        variables: Vec::new(),
    })
}

fn script_module(file: &SourceFile<'_>, extension: &str) -> Option<Transpiled> {
    let is_typescript = matches!(extension, "ts" | "mts" | "cts" | "tsx");
    let is_common_js = extension == "cjs";
    let source_type = if is_typescript {
        SourceType::ts().with_module(true)
    } else {
        SourceType::mjs()
    };

    let allocator = Allocator::default();
    let mut parsed = Parser::new(&allocator, &file.text, source_type).parse();
    file.require_no_errors(&parsed.diagnostics)?;
    let analysis = SemanticBuilder::new()
        .with_check_syntax_error(true)
        .with_enum_eval(true)
        .build(&parsed.program);
    file.require_no_errors(&analysis.diagnostics)?;

    let scoping = analysis.semantic.into_scoping();
    let variables = top_level_variables(&scoping);
    let uses_global_require = scoping
        .root_unresolved_references()
        .keys()
        .any(|name| name.as_str() == "require");
    let exports = if is_common_js {
        Some(vec!["default".into()])
    } else {
        exported_names(&parsed.module_record)
    };

    let module = if is_typescript {
        let options = TransformOptions::default();
        let transformer = Transformer::new(&allocator, Path::new(&file.label), &options);
        let transformed = transformer.build_with_scoping(scoping, &mut parsed.program);
        file.require_no_errors(&transformed.diagnostics)?;
        generate_module(&file.label, &parsed.program)
    } else if is_common_js {
        plain_module(format!(
            "var module = {{ exports: {{}} }}, exports = module.exports; {}\n\
             ;export default module.exports;",
            file.text
        ))
    } else {
        plain_module(file.text.clone())
    };

    // Read after the transform, which drops imports of types.
    let ImportList { imports, required } = ImportList::of(&parsed.program);
    if uses_global_require {
        for call in required {
            let message = format!("`require(\"{}\")` does not exist in behavior.", call.text);
            file.error(DiagnosticCode::UnresolvedImport, call.bytes, message)
                .help("Use `import`, with a relative path.");
        }
    }
    Some(Transpiled {
        module,
        imports,
        exports,
        variables,
    })
}

/// A module whose lines are those of its source.
fn plain_module(code: String) -> Module {
    Module {
        code,
        ..Module::default()
    }
}

/// Prints a transformed program, with the source line of each part.
fn generate_module(label: &str, program: &Program<'_>) -> Module {
    let options = CodegenOptions {
        source_map_path: Some(PathBuf::from(label)),
        ..CodegenOptions::default()
    };
    let generated = Codegen::new().with_options(options).build(program);

    let mut lines: Vec<[u32; 3]> = Vec::new();
    for token in generated.map.iter().flat_map(|map| map.get_tokens()) {
        let line = token.get_dst_line();
        let source_line = token.get_src_line();
        match lines.last().copied() {
            Some([last_line, _, last_source_line]) if last_line == line => {
                if last_source_line != source_line {
                    lines.push([line, token.get_dst_col(), source_line]);
                }
            }
            // Indentation belongs to the line's first token.
            _ => lines.push([line, 0, source_line]),
        }
    }
    Module {
        code: generated.code,
        lines,
        ..Module::default()
    }
}

fn exported_names(record: &ModuleRecord<'_>) -> Option<Vec<String>> {
    if !record.star_export_entries.is_empty() {
        return None;
    }
    let mut names: Vec<String> = record
        .exported_bindings
        .keys()
        .map(ToString::to_string)
        .collect();
    let has_default = record
        .local_export_entries
        .iter()
        .any(|entry| entry.export_name.is_default());
    if has_default {
        names.push("default".into());
    }
    Some(names)
}

/// A `var` inside a top-level block is among them, since it belongs to the module too.
fn top_level_variables(scoping: &Scoping) -> Vec<Mention> {
    let mut variables = Vec::new();
    for symbol in scoping.symbol_ids() {
        let flags = scoping.symbol_flags(symbol);
        // TypeScript's `declare let` is ambient, and makes no variable.
        let is_let_or_var =
            flags.is_variable() && !flags.is_const_variable() && !flags.is_ambient();
        if is_let_or_var && scoping.symbol_scope_id(symbol) == scoping.root_scope_id() {
            let name = scoping.symbol_name(symbol);
            variables.push(Mention::new(name, scoping.symbol_span(symbol)));
        }
    }
    variables
}

fn first_too_deep_bracket(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    for (offset, byte) in text.bytes().enumerate() {
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_BRACKET_DEPTH {
            return Some(offset);
        }
    }
    None
}
