//! What word search takes for a word.

use serde_json::Value;
use unicode_normalization::{UnicodeNormalization, char::decompose_compatible};

/// Longer runs, such as base64, are known by their start.
const MAX_WORD_BYTES: usize = 64;

/// [`each_word`] of every text in `value`, at any depth.
pub fn each_word_inside(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => each_word(text, visit),
        Value::Array(items) => {
            for item in items {
                each_word_inside(item, visit);
            }
        }
        Value::Object(fields) => {
            for field in fields.values() {
                each_word_inside(field, visit);
            }
        }
        _ => {}
    }
}

/// Gives `visit` each run of letters and digits, in lower case and without accents.
pub fn each_word(text: &str, visit: impl FnMut(&str)) {
    let mut splitter = Splitter {
        word: String::new(),
        visit,
    };
    if text.is_ascii() {
        for character in text.chars() {
            splitter.take(character);
        }
    } else {
        // Composed first, since Hangul and kana may be stored either way.
        for character in text.nfc() {
            // Decomposed, a Hangul syllable would be several characters, and ™ two letters.
            if !character.is_alphanumeric() || is_written_without_spaces(character) {
                splitter.take(character);
            } else {
                decompose_compatible(character, |part| splitter.take(part));
            }
        }
    }
    splitter.end_word();
}

struct Splitter<F> {
    word: String,
    visit: F,
}

impl<F: FnMut(&str)> Splitter<F> {
    fn take(&mut self, character: char) {
        match character {
            '\u{300}'..='\u{36F}' => {}
            _ if !character.is_alphanumeric() => self.end_word(),
            _ if is_written_without_spaces(character) => {
                self.end_word();
                self.word.push(character);
                self.end_word();
            }
            _ if self.word.len() >= MAX_WORD_BYTES => {}
            _ if character.is_ascii() => self.word.push(character.to_ascii_lowercase()),
            'ß' | 'ẞ' => self.word.push_str("ss"),
            // Unicode does not take these for a letter and an accent, but people who type do.
            'đ' | 'Đ' => self.word.push('d'),
            'ħ' | 'Ħ' => self.word.push('h'),
            'ı' => self.word.push('i'),
            'ł' | 'Ł' => self.word.push('l'),
            'ø' | 'Ø' => self.word.push('o'),
            // Both small sigmas have one capital.
            'ς' => self.word.push('σ'),
            _ => self.word.extend(character.to_lowercase()),
        }
    }

    fn end_word(&mut self) {
        if !self.word.is_empty() {
            (self.visit)(&self.word);
            self.word.clear();
        }
    }
}

/// Thai, Lao, kana, Han characters and Hangul syllables.
fn is_written_without_spaces(character: char) -> bool {
    matches!(
        character,
        '\u{E00}'..='\u{EFF}'
            | '\u{3040}'..='\u{30FF}'
            | '\u{3400}'..='\u{9FFF}'
            | '\u{AC00}'..='\u{D7AF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{20000}'..='\u{3FFFF}'
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_counts_as_an_accent() {
        let mut words = Vec::new();
        each_word("Łódź Søren Đà Ħamrun Işık", |word| {
            words.push(word.to_owned())
        });
        assert_eq!(words, ["lodz", "soren", "da", "hamrun", "isik"]);
    }

    #[test]
    fn words_are_runs_of_letters_and_digits() {
        let mut words = Vec::new();
        let text = "Re™: $12.50 Grüße/gru\u{308}sse ΟΔΟΣ_οδος, a返金b \u{1112}\u{1161}\u{11AB}";
        each_word(text, |word| words.push(word.to_owned()));
        assert_eq!(
            words.join(" "),
            "re 12 50 grusse grusse οδοσ οδοσ a 返 金 b 한"
        );
    }
}
