//! JSON as behavior sees it: sorted keys, and one kind of number.

mod difference;
mod integers;
mod json_text;
mod paths;
mod read;
mod values;
mod write;

pub use difference::{Parting, parting};
pub use integers::{inexact_integer, inexact_message};
pub use json_text::JsonText;
pub use paths::{
    along, at, at_mut, items, one_or_many, plain_text, pointer_step, remove_at, set_at,
};
pub use read::{Outline, mend_surrogates, outline, parse, request_id};
pub use values::{canonicalize, depth, from_f64, path_text, same, type_of};
pub use write::{canonical_text, pretty, push_string, sha256, text, value};

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn equal_values_have_equal_text() {
        assert_eq!(
            canonical_text(json!({"b": [1.0, -0.0, 0.5], "a": {"z": 1, "y": 2}})),
            r#"{"a":{"y":2,"z":1},"b":[1,0,0.5]}"#
        );
    }

    #[test]
    fn half_an_emoji_becomes_one_replacement_character() {
        let parsed = parse(br#"["a\ud83d", "\ude00b", "\ud83d\ud83d\ude00", "\\ud83d"]"#).unwrap();
        assert_eq!(
            parsed,
            json!(["a\u{fffd}", "\u{fffd}b", "\u{fffd}😀", "\\ud83d"])
        );
    }

    #[test]
    fn the_limit_on_nesting_is_exact() {
        let nested =
            |levels: usize| format!("{}\"[[\\\"[\"{}", "[".repeat(levels), "]".repeat(levels));
        assert_eq!(depth(&parse(nested(128).as_bytes()).unwrap()), 128);
        assert!(
            parse(nested(129).as_bytes())
                .unwrap_err()
                .contains("more than 128 levels")
        );
        assert_eq!(outline(br#"{"a,": [1, 2], "b": null}"#).values, 5);
    }

    #[test]
    fn integers_that_would_be_rounded_are_found() {
        assert_eq!(
            inexact_integer(&json!({"a": [1, 9007199254740993u64]})),
            Some(vec![json!("a"), json!(1)])
        );
        assert_eq!(
            inexact_integer(&json!([9007199254740992u64, 1e21, 10000000000000000000u64])),
            None
        );
        assert!(
            parse(br#"{"id": 123456789012345678901234567890}"#)
                .unwrap_err()
                .contains("`id`")
        );
        assert!(
            parse(br#"[1e21, 1000000000000000000000, "123456789012345678901234567890"]"#).is_ok()
        );
    }
}
