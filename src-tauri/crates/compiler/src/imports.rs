//! Lists what one module of behavior imports.

use std::ops::Range;

use oxc::{
    ast::ast::{
        CallExpression, ExportAllDeclaration, ExportFromDeclaration, Expression, ImportDeclaration,
        ImportDeclarationSpecifier, ImportExpression, Program, StringLiteral,
    },
    ast_visit::{Visit, walk},
    span::Span,
};

/// A name or a path, and where in its module it is written.
pub(crate) struct Mention {
    pub text: String,
    pub bytes: Range<usize>,
}

impl Mention {
    pub fn new(text: impl ToString, span: Span) -> Self {
        Self {
            text: text.to_string(),
            bytes: (span.start as usize)..(span.end as usize),
        }
    }
}

pub(crate) struct Import {
    pub specifier: Mention,
    /// What the other module must export.
    pub names: Vec<Mention>,
}

#[derive(Default)]
pub(crate) struct ImportList {
    pub imports: Vec<Import>,
    /// The argument of each call of `require`.
    pub required: Vec<Mention>,
}

impl ImportList {
    pub fn of(program: &Program<'_>) -> Self {
        let mut list = Self::default();
        list.visit_program(program);
        list
    }

    fn add(&mut self, source: &StringLiteral<'_>, names: Vec<Mention>) {
        self.imports.push(Import {
            specifier: Mention::new(source.value, source.span),
            names,
        });
    }
}

impl<'a> Visit<'a> for ImportList {
    fn visit_import_declaration(&mut self, declaration: &ImportDeclaration<'a>) {
        let mut names = Vec::new();
        for specifier in declaration.specifiers.iter().flatten() {
            match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    names.push(Mention::new(named.imported.name(), named.span));
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(default) => {
                    names.push(Mention::new("default", default.span));
                }
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => {}
            }
        }
        self.add(&declaration.source, names);
    }

    fn visit_export_all_declaration(&mut self, declaration: &ExportAllDeclaration<'a>) {
        self.add(&declaration.source, Vec::new());
    }

    fn visit_export_from_declaration(&mut self, declaration: &ExportFromDeclaration<'a>) {
        let names = declaration
            .specifiers
            .iter()
            .map(|named| Mention::new(named.local.name(), named.span))
            .collect();
        self.add(&declaration.source, names);
    }

    fn visit_import_expression(&mut self, import: &ImportExpression<'a>) {
        if let Expression::StringLiteral(source) = &import.source {
            self.add(source, Vec::new());
        }
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if let Some(source) = call.common_js_require() {
            self.required.push(Mention::new(source.value, call.span));
        }
        walk::walk_call_expression(self, call);
    }
}
