//! Generates `control.ts`. After changing the API, run `UPDATE_GENERATED=1 cargo test -p firedrill-control`.

use std::collections::BTreeMap;

use ts_rs::{Config, TS, TypeVisitor};

const GENERATED: &str = "sdk/typescript/src/generated/control.ts";

pub(super) struct Declarations {
    config: Config,
    types: BTreeMap<String, String>,
    methods: String,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        let name = T::output_path().map(|_| T::ident(&self.config));
        if let Some(name) = name.filter(|name| !self.types.contains_key(name)) {
            self.types.insert(
                name,
                format!(
                    "{}export {}\n",
                    T::docs().unwrap_or_default(),
                    T::decl(&self.config)
                ),
            );
            T::visit_dependencies(self);
        }
    }
}

impl Declarations {
    pub fn method<P: TS + 'static, R: TS + 'static>(&mut self, name: &str, is_on_a_world: bool) {
        self.visit::<P>();
        self.visit::<R>();
        let params = match P::name(&self.config) {
            own if !is_on_a_world => own,
            own if own == "Empty" => "OnWorld".into(),
            own => format!("OnWorld & {own}"),
        };
        self.methods += &format!(
            "  \"{name}\": {{ params: {params}; result: {} }};\n",
            R::name(&self.config)
        );
    }
}

#[test]
fn the_generated_types_are_current() {
    let mut declarations = Declarations {
        config: Config::new().with_large_int("number"),
        types: BTreeMap::new(),
        methods: String::new(),
    };
    super::declare_methods(&mut declarations);
    declarations.visit::<super::Notification>();
    declarations.visit::<crate::Error>();
    // Flattened into other types, and useful by themselves.
    declarations.visit::<(
        super::ActivityFilter,
        super::RunOptions,
        super::Progress,
        firedrill_model::CallResult,
    )>();
    let types: String = declarations.types.into_values().collect();
    let text = format!(
        "// Generated from the Rust types in src-tauri/crates/control/src/api. Do not edit.\n\
         type OnWorld = {{ worldInstanceId: string }};\n{types}export type Methods = {{\n{}}};\n",
        declarations.methods
    );
    let text: String = text
        .lines()
        .map(|line| format!("{}\n", line.trim_end()))
        .collect();
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../../..")
        .join(GENERATED);
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(&path, &text).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap().replace('\r', "") == text,
        "{GENERATED} is stale. Run the test with UPDATE_GENERATED=1."
    );
}
