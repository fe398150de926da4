//! Finds what a misspelt name was meant to be.

/// The candidate that `name` was most likely meant to be.
pub fn near_miss<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    // Edit distance is quadratic, and no real name is this long.
    if name.len() > 300 {
        return None;
    }
    let wanted = name.to_lowercase();
    let max_distance = (wanted.chars().count() / 3).clamp(2, 6);

    let mut nearest = None;
    let mut nearest_distance = usize::MAX;
    for candidate in candidates {
        let text = candidate.as_ref();
        let distance = strsim::osa_distance(&wanted, &text.to_lowercase());
        // A short name is only a few edits away from anything.
        let is_near = distance <= max_distance && distance < text.len();
        if is_near && distance < nearest_distance {
            nearest = Some(candidate);
            nearest_distance = distance;
        }
    }
    nearest
}

/// A sentence that names the near miss, or else the choices.
pub fn suggest<S: AsRef<str>>(
    name: &str,
    candidates: impl IntoIterator<Item = S>,
) -> Option<String> {
    const SHOWN: usize = 16;
    let candidates: Vec<S> = candidates.into_iter().collect();
    if let Some(near) = near_miss(name, candidates.iter().map(AsRef::as_ref)) {
        return Some(format!("Did you mean `{near}`?"));
    }
    if candidates.is_empty() {
        return None;
    }

    let shown: Vec<String> = candidates
        .iter()
        .take(SHOWN)
        .map(|name| format!("`{}`", name.as_ref()))
        .collect();
    let more = if candidates.len() > SHOWN {
        format!(" and {} more", candidates.len() - SHOWN)
    } else {
        String::new()
    };
    Some(format!("Choose from {}{more}.", shown.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_the_near_miss_or_the_choices() {
        assert_eq!(
            suggest("Prob", ["list", "probe"]).unwrap(),
            "Did you mean `probe`?"
        );
        assert_eq!(
            suggest("elephant", ["list", "probe"]).unwrap(),
            "Choose from `list`, `probe`."
        );
        assert_eq!(suggest("x", [""; 0]), None);
    }
}
