//! `Intl.Collator` and `localeCompare`.

use std::{cell::RefCell, cmp::Ordering, collections::HashMap};

use icu_collator::{
    Collator, CollatorBorrowed, CollatorPreferences,
    options::{AlternateHandling, CaseLevel, CollatorOptions, Strength},
    preferences::{CollationCaseFirst, CollationNumericOrdering},
};
use icu_locale_core::Locale;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct CollationOptions {
    pub locale: String,
    pub sensitivity: String,
    pub is_numeric: bool,
    pub case_first: String,
    pub ignores_punctuation: bool,
}

/// Each collator is kept, since a sort asks for the same one at every comparison.
#[derive(Default)]
pub(super) struct Collators {
    by_options: RefCell<HashMap<CollationOptions, Option<CollatorBorrowed<'static>>>>,
}

impl Collators {
    /// `None` if the locale is not valid.
    pub fn compare(&self, options: CollationOptions, left: &str, right: &str) -> Option<Ordering> {
        let mut by_options = self.by_options.borrow_mut();
        let collator = by_options.entry(options).or_insert_with_key(new_collator);
        Some(collator.as_ref()?.compare(left, right))
    }
}

fn new_collator(wanted: &CollationOptions) -> Option<CollatorBorrowed<'static>> {
    let locale: Locale = wanted.locale.parse().ok()?;
    let mut preferences = CollatorPreferences::from(locale);
    if wanted.is_numeric {
        preferences.numeric_ordering = Some(CollationNumericOrdering::True);
    }
    match wanted.case_first.as_str() {
        "upper" => preferences.case_first = Some(CollationCaseFirst::Upper),
        "lower" => preferences.case_first = Some(CollationCaseFirst::Lower),
        _ => {}
    }

    let mut options = CollatorOptions::default();
    options.strength = Some(match wanted.sensitivity.as_str() {
        "base" | "case" => Strength::Primary,
        "accent" => Strength::Secondary,
        _ => Strength::Tertiary,
    });
    if wanted.sensitivity == "case" {
        options.case_level = Some(CaseLevel::On);
    }
    if wanted.ignores_punctuation {
        options.alternate_handling = Some(AlternateHandling::Shifted);
    }
    Collator::try_new(preferences, options).ok()
}
