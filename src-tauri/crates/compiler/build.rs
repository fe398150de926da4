fn main() {
    // Only a release build embeds the packs; see `folder.rs`.
    let embeds_packs = std::env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none();
    println!(
        "cargo::rerun-if-changed={}",
        if embeds_packs {
            "../../../packs"
        } else {
            "build.rs"
        }
    );
}
