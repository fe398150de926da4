//! Collects the diagnostics of one compilation.

use std::{cell::RefCell, ops::Range, rc::Rc};

use firedrill_model::{Diagnostic, Position, Severity, Span, shorten};

use crate::code::DiagnosticCode;

/// Of errors, and of warnings. Beyond this, one more line only says that there are more.
const MAX_SHOWN: usize = 200;
const MAX_EXCERPT: usize = 240;

/// Where a problem is shown when it has no position of its own.
pub(crate) const START_OF_FILE: Range<Position> = Position::START..Position::START;

/// Everything found so far. Clones share one list.
#[derive(Clone, Default)]
pub(crate) struct Problems(Rc<RefCell<Vec<Diagnostic>>>);

/// The diagnostic just reported, to add to. It holds nothing if the diagnostic was not kept.
pub(crate) struct Reported<'a>(Option<&'a Problems>);

impl Problems {
    pub fn is_full(&self) -> bool {
        self.error_count() > MAX_SHOWN
    }

    pub fn error_count(&self) -> usize {
        let diagnostics = self.0.borrow();
        diagnostics.iter().filter(|found| found.is_error()).count()
    }

    pub fn has_enough_warnings(&self) -> bool {
        self.0.borrow().len() - self.error_count() > MAX_SHOWN
    }

    pub fn has_reported(&self, path: &str, message: &str) -> bool {
        let diagnostics = self.0.borrow();
        diagnostics
            .iter()
            .any(|found| found.span.path == path && found.message == message)
    }

    /// Reports an error about a whole file.
    pub fn in_file(
        &self,
        code: DiagnosticCode,
        path: &str,
        message: impl Into<String>,
    ) -> Reported<'_> {
        self.in_text(code, path, "", START_OF_FILE, message)
    }

    /// Reports an error in `text`, which is what the file `path` holds.
    pub fn in_text(
        &self,
        code: DiagnosticCode,
        path: &str,
        text: &str,
        range: Range<Position>,
        message: impl Into<String>,
    ) -> Reported<'_> {
        if self.is_full() {
            return Reported::NOTHING;
        }
        let line = text.lines().nth(range.start.line.saturating_sub(1));
        self.0.borrow_mut().push(Diagnostic {
            code: code.to_string(),
            severity: Severity::Error,
            message: message.into(),
            span: Span {
                path: path.into(),
                start: range.start,
                end: range.end,
            },
            suggestion: None,
            excerpt: line.map(|line| shorten(line, MAX_EXCERPT)),
        });
        Reported(Some(self))
    }

    /// As [`Self::in_text`], for a range of bytes.
    pub fn in_bytes(
        &self,
        code: DiagnosticCode,
        path: &str,
        text: &str,
        bytes: Range<usize>,
        message: impl Into<String>,
    ) -> Reported<'_> {
        if self.is_full() {
            return Reported::NOTHING;
        }
        let range = position_of(text, bytes.start)..position_of(text, bytes.end);
        self.in_text(code, path, text, range, message)
    }

    /// Takes the diagnostics out, in the order of their files and lines.
    pub fn finish(&self) -> Vec<Diagnostic> {
        let (mut errors, mut warnings): (Vec<_>, Vec<_>) =
            self.0.take().into_iter().partition(Diagnostic::is_error);
        let more_warnings = keep_first(&mut warnings, "warnings");
        let more_errors = keep_first(&mut errors, "problems");

        let mut diagnostics = errors;
        diagnostics.append(&mut warnings);
        diagnostics.sort_by(|left, right| {
            let by_path = left.span.path.cmp(&right.span.path);
            by_path.then(left.span.start.cmp(&right.span.start))
        });
        diagnostics.dedup();

        diagnostics.extend(more_warnings);
        diagnostics.extend(more_errors);
        diagnostics
    }
}

fn position_of(text: &str, offset: usize) -> Position {
    let before = &text[..text.floor_char_boundary(offset)];
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    Position {
        line: before.matches('\n').count() + 1,
        column: last_line.chars().count() + 1,
    }
}

/// Cuts a list that is too long, and gives the diagnostic that says so.
fn keep_first(diagnostics: &mut Vec<Diagnostic>, plural_noun: &str) -> Option<Diagnostic> {
    if diagnostics.len() <= MAX_SHOWN {
        return None;
    }
    let last = diagnostics.pop()?;
    diagnostics.truncate(MAX_SHOWN);
    Some(Diagnostic {
        code: DiagnosticCode::TooManyProblems.to_string(),
        message: format!("Only the first {MAX_SHOWN} {plural_noun} are shown."),
        suggestion: None,
        ..last
    })
}

impl Reported<'_> {
    pub const NOTHING: Self = Self(None);

    pub fn help(self, suggestion: impl Into<String>) -> Self {
        self.maybe_help(Some(suggestion.into()))
    }

    pub fn maybe_help(self, suggestion: Option<String>) -> Self {
        if let Some(problems) = self.0
            && let Some(diagnostic) = problems.0.borrow_mut().last_mut()
        {
            diagnostic.suggestion = suggestion;
        }
        self
    }

    /// Turns the error into a warning.
    pub fn only_warn(self) {
        let Some(problems) = self.0 else {
            return;
        };
        let has_enough = problems.has_enough_warnings();
        let mut diagnostics = problems.0.borrow_mut();
        if has_enough {
            diagnostics.pop();
        } else if let Some(diagnostic) = diagnostics.last_mut() {
            diagnostic.severity = Severity::Warning;
        }
    }
}
