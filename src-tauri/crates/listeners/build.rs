use std::{env, path::PathBuf};

fn main() {
    println!("cargo::rerun-if-changed=assets/preload");
    println!("cargo::rerun-if-changed=assets/restore.c");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("linux") {
        return;
    }

    let library = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default()).join("restore.so");
    // It calls only the functions that it names, since it links to no library.
    let status = std::process::Command::new(cc::Build::new().get_compiler().path())
        .args(["-shared", "-fPIC", "-O1", "-s", "-nostdlib", "-fno-builtin"])
        .args(["-fno-stack-protector", "-U_FORTIFY_SOURCE"])
        .args(["assets/restore.c", "-o"])
        .arg(library)
        .status();
    assert!(
        status.is_ok_and(|status| status.success()),
        "The C compiler could not build restore.c."
    );
}
