use firedrill_model::{Diagnostic, Position, Severity, Span, Tool, near_miss};
use rquickjs::Function;

use crate::{Host, Thrown};

impl Host {
    /// Loads a Tool's behavior, and compares what it exports with the manifest.
    pub fn verify(&self, tool: &Tool) -> Vec<Diagnostic> {
        let manifest = &tool.manifest;
        let sections: [(&str, &[&str], Vec<&String>); 4] = [
            (
                "operations",
                &[],
                manifest
                    .operations
                    .iter()
                    .map(|operation| &operation.id)
                    .collect(),
            ),
            (
                "subscriptions",
                &[],
                manifest
                    .subscriptions
                    .iter()
                    .map(|subscription| &subscription.id)
                    .collect(),
            ),
            (
                "http",
                &["decode", "encode"],
                manifest.http.iter().map(|route| &route.id).collect(),
            ),
            (
                "callbacks",
                &["encode"],
                manifest
                    .callbacks
                    .iter()
                    .map(|callback| &callback.id)
                    .collect(),
            ),
        ];
        let mut found = Vec::new();
        for (section, methods, declared) in sections {
            let implemented = self.enter(tool, |_, bridge| {
                bridge.get::<_, Function>("implemented")?.call((
                    tool.id(),
                    section,
                    methods.to_vec(),
                ))
            });
            let implemented: Vec<String> = match implemented {
                Ok(implemented) => implemented,
                Err(thrown) => return vec![load_failure(tool, &thrown)],
            };
            let mut extra: Vec<&String> = implemented
                .iter()
                .filter(|id| !declared.contains(id))
                .collect();
            let needed = if methods.is_empty() {
                "a function".into()
            } else {
                format!("a codec with {}", methods.join(" and "))
            };
            for id in declared.iter().filter(|id| !implemented.contains(id)) {
                let near = near_miss(id, extra.iter().copied());
                extra.retain(|other| Some(*other) != near);
                let fix = near.map_or_else(
                    || format!("Add {needed} as `{section}[\"{id}\"]`."),
                    |near| format!("Rename `{near}` to `{id}`."),
                );
                found.push(mismatch(
                    tool,
                    format!(
                        "The manifest declares `{id}` in `{section}`, but the behavior lacks it."
                    ),
                    fix,
                ));
            }
            found.extend(extra.into_iter().map(|id| {
                let fix = format!("Declare it in {}, or remove it.", tool.declaration);
                mismatch(
                    tool,
                    format!("The behavior has `{id}` in `{section}`, but the manifest does not declare it."),
                    fix,
                )
            }));
        }
        found
    }
}

fn mismatch(tool: &Tool, message: String, fix: String) -> Diagnostic {
    Diagnostic {
        suggestion: Some(fix),
        ..diagnostic(
            "behavior.MANIFEST_MISMATCH",
            message,
            (&tool.behavior.entry, 1),
        )
    }
}

fn load_failure(tool: &Tool, thrown: &Thrown) -> Diagnostic {
    let place = if let Thrown::Crash(crash) = thrown {
        crash.place()
    } else {
        None
    };
    let message = format!("The behavior of `{}` does not load. {thrown}", tool.id());
    diagnostic(
        "behavior.LOAD_FAILED",
        message,
        place.unwrap_or((&tool.behavior.entry, 1)),
    )
}

fn diagnostic(code: &str, message: String, (path, line): (&str, usize)) -> Diagnostic {
    let start = Position { line, column: 1 };
    let span = Span {
        path: path.into(),
        start,
        end: start,
    };
    Diagnostic {
        code: code.into(),
        severity: Severity::Error,
        message,
        span,
        suggestion: None,
        excerpt: None,
    }
}
