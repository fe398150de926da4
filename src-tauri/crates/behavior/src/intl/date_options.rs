//! The options of `Intl.DateTimeFormat`.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DateOptions {
    pub time_zone: Option<String>,
    pub weekday: Option<Width>,
    pub year: Option<Width>,
    pub month: Option<Width>,
    pub day: Option<Width>,
    pub hour: Option<Width>,
    pub minute: Option<Width>,
    pub second: Option<Width>,
    pub hour12: Option<bool>,
    pub time_zone_name: Option<String>,
    pub date_style: Option<Style>,
    pub time_style: Option<Style>,
    pub calendar: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Width {
    Numeric,
    #[serde(rename = "2-digit")]
    TwoDigit,
    Short,
    Long,
    Narrow,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Style {
    Full,
    Long,
    Medium,
    Short,
}

impl Width {
    /// How often a pattern repeats the field's letter.
    pub fn letters(self) -> usize {
        match self {
            Self::Numeric => 1,
            Self::TwoDigit => 2,
            Self::Short => 3,
            Self::Long => 4,
            Self::Narrow => 5,
        }
    }
}
