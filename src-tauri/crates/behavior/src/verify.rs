//! Compares what a Tool's behavior exports with what its manifest declares.

use firedrill_model::{Diagnostic, Position, Severity, Span, Tool, near_miss};

use crate::{
    call_state::Ambient,
    host::Host,
    thrown::{SourceLine, Thrown},
};

#[derive(Clone, Copy)]
enum DiagnosticCode {
    LoadFailed,
    ManifestMismatch,
}

impl DiagnosticCode {
    fn as_str(self) -> &'static str {
        match self {
            Self::LoadFailed => "behavior.LOAD_FAILED",
            Self::ManifestMismatch => "behavior.MANIFEST_MISMATCH",
        }
    }
}

/// A part of the manifest that has a counterpart of the same name in behavior.
struct Section<'a> {
    name: &'static str,
    /// What each item must have. With none, an item is a function itself.
    methods: &'static [&'static str],
    declared: Vec<&'a String>,
}

impl Host {
    /// Loads a Tool's behavior, and compares what it exports with the manifest.
    pub fn verify(&self, tool: &Tool, ambient: &mut Ambient) -> Vec<Diagnostic> {
        if tool.api.is_some() {
            // The compiler wrote its export, so it can only fail to load.
            let loaded = self.enter(tool, ambient, |_| Ok(()));
            return Vec::from_iter(loaded.err().map(|thrown| load_failure(tool, &thrown)));
        }
        let mut diagnostics = Vec::new();
        for section in sections_of(tool) {
            match self.implemented_ids(tool, &section, ambient) {
                Ok(implemented) => diagnostics.extend(mismatches(tool, &section, &implemented)),
                Err(thrown) => return vec![load_failure(tool, &thrown)],
            }
        }
        diagnostics
    }

    fn implemented_ids(
        &self,
        tool: &Tool,
        section: &Section<'_>,
        ambient: &mut Ambient,
    ) -> Result<Vec<String>, Thrown> {
        self.enter(tool, ambient, |entered| {
            let arguments = (
                entered.behavior.clone(),
                section.name,
                section.methods.to_vec(),
            );
            entered.function("implemented")?.call(arguments)
        })
    }
}

fn sections_of(tool: &Tool) -> [Section<'_>; 4] {
    let manifest = &tool.manifest;
    [
        Section {
            name: "operations",
            methods: &[],
            declared: manifest.operations.iter().map(|item| &item.id).collect(),
        },
        Section {
            name: "subscriptions",
            methods: &[],
            declared: manifest.subscriptions.iter().map(|item| &item.id).collect(),
        },
        Section {
            name: "http",
            methods: &["decode", "encode"],
            declared: manifest.http.iter().map(|item| &item.id).collect(),
        },
        Section {
            name: "callbacks",
            methods: &["encode"],
            declared: manifest.callbacks.iter().map(|item| &item.id).collect(),
        },
    ]
}

fn mismatches(tool: &Tool, section: &Section<'_>, implemented: &[String]) -> Vec<Diagnostic> {
    let name = section.name;
    let needed = if section.methods.is_empty() {
        "a function".to_owned()
    } else {
        format!("a codec with {}", section.methods.join(" and "))
    };
    let mut undeclared: Vec<&String> = implemented
        .iter()
        .filter(|id| !section.declared.contains(id))
        .collect();

    let mut diagnostics = Vec::new();
    for &id in &section.declared {
        if implemented.contains(id) {
            continue;
        }
        let fix = match near_miss(id, undeclared.clone()) {
            Some(misspelt) => {
                // One mistake gets one diagnostic.
                undeclared.retain(|other| *other != misspelt);
                format!("Rename `{misspelt}` to `{id}`.")
            }
            None => format!("Add {needed} as `{name}[\"{id}\"]`."),
        };
        let message =
            format!("The manifest declares `{id}` in `{name}`, but the behavior lacks it.");
        diagnostics.push(mismatch(tool, message, fix));
    }
    for id in undeclared {
        let message =
            format!("The behavior has `{id}` in `{name}`, but the manifest does not declare it.");
        let fix = format!("Declare it in {}, or remove it.", tool.declaration);
        diagnostics.push(mismatch(tool, message, fix));
    }
    diagnostics
}

fn mismatch(tool: &Tool, message: String, fix: String) -> Diagnostic {
    Diagnostic {
        suggestion: Some(fix),
        ..diagnostic(
            DiagnosticCode::ManifestMismatch,
            message,
            first_line_of(tool),
        )
    }
}

fn load_failure(tool: &Tool, thrown: &Thrown) -> Diagnostic {
    let crashed_at = match thrown {
        Thrown::Crash(crash) => crash.source_line(),
        _ => None,
    };
    let source = crashed_at.unwrap_or(first_line_of(tool));
    let message = format!("The behavior of `{}` does not load. {thrown}", tool.id());
    diagnostic(DiagnosticCode::LoadFailed, message, source)
}

fn first_line_of(tool: &Tool) -> SourceLine<'_> {
    SourceLine {
        path: &tool.behavior.entry,
        line: 1,
    }
}

fn diagnostic(code: DiagnosticCode, message: String, source: SourceLine<'_>) -> Diagnostic {
    let start = Position {
        line: source.line,
        column: 1,
    };
    Diagnostic {
        code: code.as_str().into(),
        severity: Severity::Error,
        message,
        span: Span {
            path: source.path.into(),
            start,
            end: start,
        },
        suggestion: None,
        excerpt: None,
    }
}
