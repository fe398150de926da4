//! Builds on disk: `HASH/build.json`, and each asset under its own hash.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use firedrill_model::{At, BUILD_FORMAT, Build, Code, Error, Logged, Result, json, random_hex};

pub const BUILD_FILE: &str = "build.json";

/// `sha256:HEX` or `HEX`, as a folder's name.
pub fn folder_name(hash: &str) -> Result<&str> {
    let digits = hash.strip_prefix("sha256:").unwrap_or(hash);
    let is_hash = digits.len() == 64 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    if !is_hash {
        let message = format!("`{hash}` is not a build hash: sha256: and 64 hex digits.");
        return Err(Error::invalid(message));
    }
    Ok(digits)
}

/// Writes `build` under `builds`, unless it is there already and whole.
pub fn save(build: &Build, builds: &Path) -> Result<PathBuf> {
    let folder = builds.join(folder_name(&build.hash)?);
    let assets = folder.join("assets");
    fs::create_dir_all(&assets).at("create", &assets)?;
    for (hash, bytes) in &build.blobs {
        write_once(&assets.join(folder_name(hash)?), bytes)?;
    }
    write_once(&folder.join(BUILD_FILE), json::text(build).as_bytes())?;
    Ok(folder)
}

/// Another process may be writing the same build, so a file appears whole or not at all.
fn write_once(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|stored| stored == bytes) {
        return Ok(());
    }
    let partial = path.with_extension(random_hex(8));
    let written = fs::write(&partial, bytes).and_then(|()| fs::rename(&partial, path));
    if written.is_err() {
        fs::remove_file(&partial).or_log("remove a partly written build file");
    }
    written.at("write", path)
}

/// Reads the build `hash` from `builds`, if it is there, and verifies every byte.
pub fn load(hash: &str, builds: &Path) -> Result<Option<Arc<Build>>> {
    let folder = builds.join(folder_name(hash)?);
    let path = folder.join(BUILD_FILE);
    if !path.exists() {
        return Ok(None);
    }

    let hash = format!("sha256:{}", folder_name(hash)?.to_lowercase());
    let bytes = read_verified(&path, &hash)?;
    let mut build = parse_build(&bytes, &path)?;
    build.hash = hash;
    for tool in &mut build.tools {
        tool.manifest.share_definitions();
    }

    let apps = build.tools.iter().filter_map(|tool| tool.app.as_ref());
    for asset in apps.flat_map(|app| &app.assets) {
        let path = folder.join("assets").join(folder_name(&asset.hash)?);
        let bytes = read_verified(&path, &asset.hash)?;
        build.blobs.insert(asset.hash.clone(), bytes.into());
    }
    Ok(Some(Arc::new(build)))
}

fn parse_build(bytes: &[u8], path: &Path) -> Result<Build> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format: u32,
    }

    let damaged = |reason: &str| {
        let message = format!("The build {} {reason}.", path.display());
        Error::new(Code::BuildDamaged, message)
    };
    if let Ok(versioned) = serde_json::from_slice::<Versioned>(bytes)
        && versioned.format > BUILD_FORMAT
    {
        return Err(damaged("was made by a newer release of Firedrill"));
    }
    serde_json::from_slice(bytes).map_err(|error| damaged(&format!("cannot be read: {error}")))
}

fn read_verified(path: &Path, hash: &str) -> Result<Vec<u8>> {
    let bytes = fs::read(path).at("read", path)?;
    if json::sha256(&bytes) == hash {
        return Ok(bytes);
    }
    let message = format!(
        "{} has changed since it was built: its hash does not match. \
         Run `firedrill build` to write it again.",
        path.display()
    );
    Err(Error::new(Code::BuildDamaged, message))
}
