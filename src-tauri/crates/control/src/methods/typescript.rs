//! Generates `control.ts`. After changing the API, run `UPDATE_GENERATED=1 cargo test`.

use std::{collections::BTreeMap, fs, path::Path};

use firedrill_model::{CallResult, Error, source::Rule};
use ts_rs::{Config, TS, TypeVisitor};

use crate::api::{ActivityFilter, Notification, Progress, RunOptions};

const GENERATED: &str = "sdk/typescript/src/generated/control.ts";
const HEADER: &str = "\
// Generated from the Rust types in src-tauri/crates/control/src/api. Do not edit.
type OnWorld = { worldInstanceId: string };
";

pub(super) struct Declarations {
    config: Config,
    types: BTreeMap<String, String>,
    methods: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // Only a type with a declaration of its own has a path.
        if T::output_path().is_none() || self.types.contains_key(&T::ident(&self.config)) {
            return;
        }
        let declaration = format!(
            "{}export {}\n",
            T::docs().unwrap_or_default(),
            T::decl(&self.config)
        );
        self.types.insert(T::ident(&self.config), declaration);
        T::visit_dependencies(self);
    }
}

impl Declarations {
    pub fn new() -> Self {
        let config = Config::new().with_large_int("number");
        let mut declarations = Self {
            config,
            types: BTreeMap::new(),
            methods: String::new(),
        };
        declarations.visit::<(Notification, Error)>();
        // Flattened into other types, and useful by themselves.
        declarations.visit::<(ActivityFilter, RunOptions, Progress, CallResult, Rule)>();
        declarations
    }

    pub fn method<P: TS + 'static, R: TS + 'static>(&mut self, name: &str, is_on_a_world: bool) {
        self.visit::<(P, R)>();
        let params = match P::name(&self.config) {
            own if !is_on_a_world => own,
            own if own == "Empty" => "OnWorld".into(),
            own => format!("OnWorld & {own}"),
        };
        let result = R::name(&self.config);
        self.methods += &format!("  \"{name}\": {{ params: {params}; result: {result} }};\n");
    }

    pub fn assert_current(self) {
        let types: String = self.types.into_values().collect();
        let text = format!(
            "{HEADER}{types}export type Methods = {{\n{}}};\n",
            self.methods
        );
        let text: String = text
            .lines()
            .map(|line| format!("{}\n", line.trim_end()))
            .collect();

        let path = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("../../..")
            .join(GENERATED);
        if std::env::var_os("UPDATE_GENERATED").is_some() {
            fs::write(&path, &text).unwrap();
        }
        let stored = fs::read_to_string(&path).unwrap().replace('\r', "");
        assert!(
            stored == text,
            "{GENERATED} is stale. Run the test with UPDATE_GENERATED=1."
        );
    }
}
