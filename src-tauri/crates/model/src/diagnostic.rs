use std::fmt;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;
use ts_rs::TS;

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
        let Span { path, start, end } = &self.span;
        let gutter = " ".repeat(start.line.to_string().len());
        writeln!(
            out,
            "{}[{}]: {}",
            crate::wire_name(self.severity),
            self.code,
            self.message
        )?;
        writeln!(out, "{gutter}--> {path}:{}:{}", start.line, start.column)?;
        if let Some(excerpt) = &self.excerpt {
            let printable: String = excerpt
                .chars()
                .map(|c| if c.is_control() { ' ' } else { c })
                .collect();
            writeln!(out, "{gutter} |\n{} | {printable}", start.line)?;
            let length = printable.chars().count();
            if start.column <= length + 1 {
                let last = if end.line == start.line {
                    end.column.min(length + 1)
                } else {
                    length + 1
                };
                let carets = "^".repeat(last.saturating_sub(start.column).max(1));
                writeln!(
                    out,
                    "{gutter} | {}{carets}",
                    " ".repeat(start.column.saturating_sub(1))
                )?;
            }
        }
        self.suggestion
            .iter()
            .try_for_each(|help| writeln!(out, "{gutter} = help: {help}"))
    }
}
