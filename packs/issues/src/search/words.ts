// Search finds whole words, whatever their case, and takes a plural and its singular for one word.
import type { QuerySearchTerm } from "@firedrill-run/tool-sdk";

// These scripts put no spaces between words, so each character counts as one.
const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{Extended_Pictographic}]`;
const WORD = new RegExp(String.raw`${UNSPACED}|(?:(?!${UNSPACED})[\p{L}\p{N}][\p{M}_]*)+`, "gu");
const SHORTEST_SINGULAR = 2;
const MOST_INDEX_TERMS = 5;
const LONGEST_INDEX_TERM = 12;

const fold = (text: string): string => text.normalize("NFC").toLowerCase();

export function wordsOf(text: string): string[] {
  return fold(text).match(WORD) ?? [];
}

/** Whether a text has the words of `phrase`, one after another. Punctuation counts on neither side. */
export function phraseTest(phrase: string): (text: string) => boolean {
  const wanted = wordsOf(phrase).map(formsOf);
  if (wanted.length === 0) return () => false;
  return (text) => {
    // Splitting into words is the slow part, and most texts can be ruled out without it.
    const folded = fold(text);
    if (!wanted.every((forms) => forms.some((form) => folded.includes(form)))) return false;
    const words = wordsOf(text);
    return words.some((_, start) => wanted.every((forms, offset) => forms.includes(words[start + offset] ?? "")));
  };
}

/**
 * What the word index must have of any text that passes `phraseTest`. A query takes only so many words, and the
 * longest few narrow it well enough.
 */
export function indexTermsOf(phrase: string): QuerySearchTerm[] {
  const longestFirst = wordsOf(phrase).sort((a, b) => b.length - a.length);
  return longestFirst.slice(0, MOST_INDEX_TERMS).map(indexTermOf);
}

function indexTermOf(word: string): QuerySearchTerm {
  const forms = formsOf(word);
  let prefix = [...word].slice(0, LONGEST_INDEX_TERM).join("");
  if (forms.length === 1 && prefix === word) return word;
  while (!forms.every((form) => form.startsWith(prefix))) prefix = prefix.slice(0, -1);
  return { prefix };
}

function formsOf(word: string): string[] {
  const guesses = [word.slice(0, -1), word.slice(0, -2), `${word.slice(0, -3)}y`];
  const singulars = guesses.filter((guess) => pluralsOf(guess).includes(word));
  return [word, ...pluralsOf(word), ...singulars];
}

function pluralsOf(word: string): string[] {
  if (word.length < SHORTEST_SINGULAR || !/[a-z]$/.test(word)) return [];
  if (/[^aeiou]y$/.test(word)) return [`${word.slice(0, -1)}ies`];
  if (/(s|x|z|sh)$/.test(word)) return [`${word}es`];
  return /(o|ch)$/.test(word) ? [`${word}s`, `${word}es`] : [`${word}s`];
}
