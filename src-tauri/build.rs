use std::{
    env,
    path::{Path, PathBuf},
    process::Command,
};

const INSPECTOR: &str = "inspector-ui/dist";

fn main() {
    println!("cargo::rerun-if-changed=src-tauri/build.rs");
    println!("cargo::rerun-if-changed={INSPECTOR}");

    // `./dev` keeps the inspector current. Building it here is for `cargo install`, which starts
    // from a bare checkout.
    let has_inspector = Path::new(INSPECTOR).join("index.html").exists() || build_inspector();
    let folder = if has_inspector {
        std::path::absolute(INSPECTOR).expect("the current folder is known")
    } else {
        println!(
            "cargo::warning=Building the inspector needs Node 20.19 or later, so this firedrill \
             has no `serve --web`."
        );
        let empty = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("no-inspector");
        std::fs::create_dir_all(&empty).expect("cargo's own folder can be written");
        empty
    };
    println!("cargo::rustc-env=INSPECTOR_FOLDER={}", folder.display());

    #[cfg(feature = "desktop")]
    {
        assert!(
            has_inspector,
            "The window needs the inspector. For the command line alone, pass --no-default-features."
        );
        tauri_build::try_build(
            tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*"),
        )
        .expect("Tauri's build step succeeds");
    }
}

fn build_inspector() -> bool {
    npm(&["ci", "--no-audit", "--no-fund", "--ignore-scripts"])
        && npm(&["run", "build", "--workspace", "inspector-ui"])
}

fn npm(arguments: &[&str]) -> bool {
    let status = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments)
        .stdout(std::io::stderr())
        .status();
    status.is_ok_and(|status| status.success())
}
