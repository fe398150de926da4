fn main() {
    println!("cargo::rerun-if-changed=src-tauri/build.rs");
    #[cfg(feature = "desktop")]
    {
        // `./dev` keeps the inspector current. This is for `cargo install`, which starts from a
        // bare checkout.
        if !std::path::Path::new("inspector-ui/dist/index.html").exists() {
            npm(&["ci", "--no-audit", "--no-fund"]);
            npm(&["run", "build", "--workspace", "inspector-ui"]);
        }
        println!("cargo::rerun-if-changed=inspector-ui/dist");
        tauri_build::try_build(
            tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*"),
        )
        .expect("Tauri's build step succeeds");
    }
}

#[cfg(feature = "desktop")]
fn npm(arguments: &[&str]) {
    let status = std::process::Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" })
        .args(arguments)
        .stdout(std::io::stderr())
        .status();
    assert!(
        status.is_ok_and(|status| status.success()),
        "`npm {}` failed. Building the inspector needs Node 20.19 or later; for the command line alone, pass --no-default-features.",
        arguments.join(" ")
    );
}
