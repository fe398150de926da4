//! Resolves and loads JavaScript modules.
//!
//! Behavior's are named `TOOL|path`, so that no two Tools share one, the graders' `$graders|path`,
//! and the runtime's own `|file`.

use std::{
    collections::HashMap,
    path::Path,
    sync::{Arc, LazyLock, OnceLock},
};

use firedrill_model::{Build, is_tool_sdk};
use include_dir::{Dir, include_dir};
use rquickjs::{
    Ctx, Error, Module, Object, Result,
    loader::{ImportAttributes, Loader, Resolver},
    module::{Declared, WriteOptions},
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
        if let Some(file) = name.strip_prefix('|') {
            return load_runtime(ctx, name, file);
        }
        match find(&self.0, name) {
            Some(module) => Module::declare(ctx.clone(), name, module.code.as_str()),
            None => Err(Error::new_loading(name)),
        }
    }
}

/// Parsing these took most of a runtime's start, so each is parsed once in a process.
fn load_runtime<'js>(ctx: &Ctx<'js>, name: &str, file: &str) -> Result<Module<'js, Declared>> {
    static BYTECODE: LazyLock<HashMap<&Path, OnceLock<Vec<u8>>>> = LazyLock::new(|| {
        RUNTIME
            .files()
            .map(|file| (file.path(), OnceLock::new()))
            .collect()
    });

    let code = RUNTIME.get_file(file).and_then(|file| file.contents_utf8());
    let Some((code, bytecode)) = code.zip(BYTECODE.get(Path::new(file))) else {
        return Err(Error::new_loading(name));
    };
    if let Some(bytes) = bytecode.get() {
        // SAFETY: this process's QuickJS wrote the bytes, and they are never changed or freed.
        return unsafe { Module::load(ctx.clone(), bytes) };
    }
    let module = Module::declare(ctx.clone(), name, code)?;
    let bytes = module.write(WriteOptions::default())?;
    bytecode.get_or_init(|| bytes);
    Ok(module)
}

/// One of the runtime's own modules, evaluated on first use.
pub(crate) fn evaluate_runtime<'js>(ctx: &Ctx<'js>, name: &str) -> Result<Object<'js>> {
    import(ctx, &format!("|{name}.js"))
}
