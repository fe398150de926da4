//! Resolves and loads JavaScript modules.
//!
//! Behavior's are named `TOOL|path`, so that no two Tools share one, the graders' `$graders|path`,
//! and the runtime's own `|file`.

use std::sync::Arc;

use firedrill_model::{Build, is_tool_sdk};
use include_dir::{Dir, include_dir};
use rquickjs::{
    Ctx, Error, Module, Object, Result,
    loader::{ImportAttributes, Loader, Resolver},
    module::Declared,
};

static RUNTIME: Dir = include_dir!("$CARGO_MANIFEST_DIR/js");

/// No Tool has this id.
pub(crate) const GRADERS: &str = "$graders";

#[derive(Clone)]
pub(crate) struct Modules(pub Arc<Build>);

pub(crate) fn find<'a>(build: &'a Build, name: &str) -> Option<&'a firedrill_model::Module> {
    let (tool, path) = name.split_once('|')?;
    if tool == GRADERS {
        return build.graders.modules.get(path);
    }
    build.tool(tool)?.behavior.modules.get(path)
}

/// Evaluates a module and gives its exports.
pub(crate) fn import<'js>(ctx: &Ctx<'js>, name: &str) -> Result<Object<'js>> {
    Module::import(ctx, name)?.finish()
}

impl Resolver for Modules {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        base: &str,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        if let Some(importer) = find(&self.0, base)
            && let Some(path) = importer.imports.get(name)
            && let Some((tool_id, _)) = base.split_once('|')
        {
            return Ok(format!("{tool_id}|{path}"));
        }
        if is_tool_sdk(name) {
            return Ok("|tool-sdk.js".into());
        }
        let is_resolved = name.contains('|');
        if is_resolved {
            return Ok(name.into());
        }
        let is_from_runtime = base.starts_with('|');
        if is_from_runtime {
            return Ok(name.replacen("./", "|", 1));
        }
        Err(Error::new_resolving(base, name))
    }
}

impl Loader for Modules {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<Module<'js, Declared>> {
        let code = match name.strip_prefix('|') {
            Some(file) => RUNTIME.get_file(file).and_then(|file| file.contents_utf8()),
            None => find(&self.0, name).map(|module| module.code.as_str()),
        };
        match code {
            Some(code) => Module::declare(ctx.clone(), name, code),
            None => Err(Error::new_loading(name)),
        }
    }
}

/// One of the runtime's own modules, evaluated on first use.
pub(crate) fn evaluate_runtime<'js>(ctx: &Ctx<'js>, name: &str) -> Result<Object<'js>> {
    import(ctx, &format!("|{name}.js"))
}
