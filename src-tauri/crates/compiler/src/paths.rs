//! Paths inside a project or a pack. They are relative, with forward slashes.

pub(crate) fn is_not_source(name: &str) -> bool {
    name.starts_with('.') || name == "node_modules"
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(parent, _)| parent)
}

/// `relative` as seen from the folder `from`, unless it is absolute or climbs out of the tree.
pub(crate) fn join(from: &str, relative: &str) -> Option<String> {
    if relative.starts_with(['/', '\\']) || relative.contains([':', '\0']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in from.split('/').chain(relative.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => {
                parts.pop()?;
            }
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

/// `path` without `.` and `..`, unless it is absolute or climbs out of the tree.
pub(crate) fn normalize(path: &str) -> Option<String> {
    join("", path)
}
