//! The built inspector. A release build embeds it, and a debug build reads it in place.

use std::borrow::Cow;

pub const MISSING: &str = "This firedrill was built without the inspector, which needs Node 20.19 \
    or later to build. Install Node and build it again, or use a package.";

pub fn exist() -> bool {
    read("index.html").is_some()
}

#[cfg(debug_assertions)]
pub fn read(path: &str) -> Option<Cow<'static, [u8]>> {
    let path = std::path::Path::new(env!("INSPECTOR_FOLDER")).join(path);
    std::fs::read(path).ok().map(Cow::Owned)
}

#[cfg(not(debug_assertions))]
pub fn read(path: &str) -> Option<Cow<'static, [u8]>> {
    static FILES: include_dir::Dir<'_> = include_dir::include_dir!("$INSPECTOR_FOLDER");
    Some(FILES.get_file(path)?.contents().into())
}
