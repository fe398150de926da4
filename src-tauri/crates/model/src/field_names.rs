//! What the name of a field or a parameter says, however an API spells it.

use crate::schema_view::{Kind, SchemaView};

/// In the order of preference.
pub const ID_NAMES: [&str; 6] = ["id", "uuid", "gid", "sid", "uid", "guid"];
/// Fields by which people know an item, in the order of preference.
pub const KEY_NAMES: [&str; 7] = ["login", "username", "slug", "key", "name", "code", "email"];

/// Where JSON:API has the fields of an item.
pub const ATTRIBUTES: &str = "attributes";

/// `FriendlyName` and `friendly_name` have the same letters.
pub fn letters(name: &str) -> String {
    let kept = name.chars().filter(|letter| letter.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

/// In lower case. `getHTTPStatus_v2` has get, http, status and v2.
pub fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|letter: char| !letter.is_ascii_alphanumeric()) {
        let bytes = run.as_bytes();
        let mut start = 0;
        for at in 1..bytes.len() {
            let after = &bytes[at + 1..];
            let is_plural_acronym = after == b"s";
            let ends_acronym = after.first().is_some_and(u8::is_ascii_lowercase);
            let follows_word = !bytes[at - 1].is_ascii_uppercase();
            if bytes[at].is_ascii_uppercase()
                && (follows_word || ends_acronym && !is_plural_acronym)
            {
                words.push(run[start..at].to_lowercase());
                start = at;
            }
        }
        if !run.is_empty() {
            words.push(run[start..].to_lowercase());
        }
    }
    words
}

pub fn is_id_name(name: &str) -> bool {
    ID_NAMES.contains(&letters(name).as_str())
}

/// The first of `wanted`, which are letters, that the object has as a plain value.
pub fn first_scalar<'a>(object: &SchemaView<'a>, wanted: &[&str]) -> Option<&'a str> {
    let names = Vec::from_iter(
        object
            .property_names()
            .into_iter()
            .map(|name| (letters(name), name)),
    );
    let is_scalar = |name: &&str| {
        let kind = object.property(name).and_then(|field| field.kind());
        kind.is_none_or(Kind::is_scalar)
    };
    wanted.iter().find_map(|wanted| {
        let same = names.iter().filter(|(letters, _)| letters == wanted);
        same.map(|(_, name)| *name).find(is_scalar)
    })
}

/// A time that the server notes by itself.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stamp {
    Created,
    Updated,
}

pub fn stamp_of(name: &str) -> Option<Stamp> {
    const FILLERS: [&str; 10] = [
        "at",
        "on",
        "date",
        "time",
        "datetime",
        "timestamp",
        "ts",
        "last",
        "utc",
        "ms",
    ];
    let mut words = words(name);
    if words == ["timestamp"] {
        return Some(Stamp::Created);
    }
    let has_filler = words.len() > 1;
    words.retain(|word| !FILLERS.contains(&word.as_str()));
    let [word] = &words[..] else { return None };
    match (word.as_str(), has_filler) {
        ("created", _) | ("create" | "creation" | "inserted" | "added", true) => {
            Some(Stamp::Created)
        }
        ("updated" | "modified", _) | ("update" | "modification", true) => Some(Stamp::Updated),
        _ => None,
    }
}

pub fn singular(noun: &str) -> String {
    if let Some(stem) = noun.strip_suffix("ies") {
        return format!("{stem}y");
    }
    if let Some(stem) = noun
        .strip_suffix("lves")
        .filter(|stem| !stem.ends_with("va"))
    {
        return format!("{stem}lf");
    }
    let has_es = ["sses", "xes", "ches", "shes", "tuses", "iases"];
    if has_es.iter().any(|ending| noun.ends_with(ending)) && !noun.ends_with("caches") {
        return noun[..noun.len() - 2].into();
    }
    let only_ends_in_s = ["ss", "tus", "sis", "alias"];
    if only_ends_in_s.iter().any(|ending| noun.ends_with(ending)) {
        return noun.into();
    }
    noun.strip_suffix('s').unwrap_or(noun).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_in_any_spelling() {
        assert_eq!(words("getHTTPStatus_v2"), ["get", "http", "status", "v2"]);
        assert_eq!(words("userIDs"), ["user", "ids"]);
        for name in ["created_at", "DateCreated", "createTime", "created"] {
            assert_eq!(stamp_of(name), Some(Stamp::Created), "{name}");
        }
        assert_eq!(stamp_of("lastModified"), Some(Stamp::Updated));
        for name in ["created_by", "create", "shipped_at", "date"] {
            assert_eq!(stamp_of(name), None, "{name}");
        }
        let nouns = ["orders", "companies", "addresses", "statuses", "status"];
        assert_eq!(
            nouns.map(singular),
            ["order", "company", "address", "status", "status"]
        );
    }
}
