//! A problem in a source file, and how a terminal shows it.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

use crate::text::wire_name;

/// One problem in a source file.
#[skip_serializing_none]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct Diagnostic {
    pub code: String,
    pub severity: Severity,
    pub message: String,
    pub span: Span,
    pub suggestion: Option<String>,
    /// The source line.
    pub excerpt: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Span {
    pub path: String,
    pub start: Position,
    pub end: Position,
}

/// Lines and columns count from 1, columns in characters.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };
}

impl Diagnostic {
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.span.start;
        let gutter = " ".repeat(line.to_string().len());
        let severity = wire_name(self.severity);
        writeln!(out, "{severity}[{}]: {}", self.code, self.message)?;
        writeln!(out, "{gutter}--> {}:{line}:{column}", self.span.path)?;

        if let Some(excerpt) = &self.excerpt {
            let printable = excerpt.replace(char::is_control, " ");
            writeln!(out, "{gutter} |\n{line} | {printable}")?;
            if let Some(underline) = underline(&self.span, &printable) {
                writeln!(out, "{gutter} | {underline}")?;
            }
        }
        if let Some(help) = &self.suggestion {
            writeln!(out, "{gutter} = help: {help}")?;
        }
        Ok(())
    }
}

/// The carets under `excerpt`, unless it was cut before the span starts.
fn underline(span: &Span, excerpt: &str) -> Option<String> {
    let Span { start, end, .. } = span;
    let end_of_excerpt = excerpt.chars().count() + 1;
    if start.column > end_of_excerpt {
        return None;
    }
    let end_column = if end.line == start.line {
        end.column.min(end_of_excerpt)
    } else {
        end_of_excerpt
    };
    let indent = " ".repeat(start.column.saturating_sub(1));
    let carets = "^".repeat(end_column.saturating_sub(start.column).max(1));
    Some(format!("{indent}{carets}"))
}
