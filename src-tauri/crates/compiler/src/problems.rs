use std::{cell::RefCell, rc::Rc};

use firedrill_model::{Diagnostic, Position, Severity, Span};

/// Of errors, and of warnings. Beyond this, one more line only says that there are more.
const MAX_SHOWN: usize = 200;
const MAX_EXCERPT: usize = 240;

/// Everything found so far. Clones share one list.
#[derive(Clone, Default)]
pub(crate) struct Problems(Rc<RefCell<Vec<Diagnostic>>>);

/// The diagnostic just reported, to add to.
pub(crate) struct Reported<'a>(Option<&'a Problems>);

impl Problems {
    pub fn is_full(&self) -> bool {
        self.errors() > MAX_SHOWN
    }

    pub fn errors(&self) -> usize {
        self.0
            .borrow()
            .iter()
            .filter(|found| found.is_error())
            .count()
    }

    pub fn has_enough_warnings(&self) -> bool {
        self.0.borrow().len() - self.errors() > MAX_SHOWN
    }

    pub fn has_said(&self, path: &str, message: &str) -> bool {
        self.0
            .borrow()
            .iter()
            .any(|said| said.span.path == path && said.message == message)
    }

    pub fn in_file(&self, code: &str, path: &str, message: impl Into<String>) -> Reported<'_> {
        self.in_text(code, path, "", [Position::START; 2], message)
    }

    pub fn in_text(
        &self,
        code: &str,
        path: &str,
        text: &str,
        [start, end]: [Position; 2],
        message: impl Into<String>,
    ) -> Reported<'_> {
        if self.is_full() {
            return Reported(None);
        }
        let line = text.lines().nth(start.line.saturating_sub(1));
        self.0.borrow_mut().push(Diagnostic {
            code: code.into(),
            severity: Severity::Error,
            message: message.into(),
            span: Span {
                path: path.into(),
                start,
                end,
            },
            suggestion: None,
            excerpt: line.map(|line| firedrill_model::shorten(line, MAX_EXCERPT)),
        });
        Reported(Some(self))
    }

    /// As [`Self::in_text`], for a range of bytes.
    pub fn in_range(
        &self,
        code: &str,
        path: &str,
        text: &str,
        range: [usize; 2],
        message: impl Into<String>,
    ) -> Reported<'_> {
        if self.is_full() {
            return Reported(None);
        }
        let position = |offset: usize| {
            let before = &text[..text.floor_char_boundary(offset)];
            let column = before
                .rsplit('\n')
                .next()
                .unwrap_or_default()
                .chars()
                .count()
                + 1;
            Position {
                line: before.matches('\n').count() + 1,
                column,
            }
        };
        self.in_text(code, path, text, range.map(position), message)
    }

    pub fn finish(&self) -> Vec<Diagnostic> {
        let (mut errors, mut warnings): (Vec<_>, Vec<_>) =
            self.0.take().into_iter().partition(Diagnostic::is_error);
        let mut endings = Vec::new();
        for (list, what) in [(&mut warnings, "warnings"), (&mut errors, "problems")] {
            let Some(one_too_many) = list.split_off(list.len().min(MAX_SHOWN)).pop() else {
                continue;
            };
            endings.push(Diagnostic {
                code: "source.TOO_MANY_PROBLEMS".into(),
                message: format!("Only the first {MAX_SHOWN} {what} are shown."),
                suggestion: None,
                ..one_too_many
            });
        }
        let mut found = [errors, warnings].concat();
        found.sort_by(|a, b| (&a.span.path, a.span.start).cmp(&(&b.span.path, b.span.start)));
        found.dedup();
        [found, endings].concat()
    }
}

impl Reported<'_> {
    pub const NOTHING: Self = Self(None);

    fn change(self, change: impl FnOnce(&mut Diagnostic)) -> Self {
        if let Some(problems) = self.0 {
            problems.0.borrow_mut().last_mut().map(change);
        }
        self
    }

    pub fn help(self, suggestion: impl Into<String>) -> Self {
        self.maybe_help(Some(suggestion.into()))
    }

    pub fn maybe_help(self, suggestion: Option<String>) -> Self {
        self.change(|diagnostic| diagnostic.suggestion = suggestion)
    }

    pub fn only_warn(self) {
        match self.0 {
            Some(problems) if problems.has_enough_warnings() => _ = problems.0.borrow_mut().pop(),
            _ => _ = self.change(|diagnostic| diagnostic.severity = Severity::Warning),
        }
    }
}
