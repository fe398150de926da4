//! However a source file is mangled, the compiler gives a build or diagnostics, and never panics.

use std::{fs, ops::Range, path::Path};

use firedrill_compiler::{Folder, compile};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

const FIXTURE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/fixtures/bank");
const SPLINTERS: &[&str] = &[
    "{",
    "}",
    "[",
    "]",
    ":",
    ",",
    "\"",
    "'",
    "\n",
    "\r",
    "\t",
    "- ",
    "&a ",
    "*a",
    "<<: ",
    "!!binary ",
    "---\n",
    "null",
    "0",
    "-1",
    "1e999",
    "18446744073709551616",
    "é",
    "😀",
    "\u{feff}",
    "\0",
    "../",
    "/",
    "`",
    "${",
    "<T>",
    "import ",
    "$ref: \"#\"",
    "{}",
    "[]",
];

#[derive(Debug, Clone)]
enum Mutation {
    Insert(&'static str),
    ReplaceWord(&'static str),
    Delete(usize),
    DropLine,
    RepeatLine,
    Truncate,
    Byte(u8),
}

fn mutation() -> impl Strategy<Value = Mutation> {
    prop_oneof![
        3 => select(SPLINTERS).prop_map(Mutation::Insert),
        6 => select(SPLINTERS).prop_map(Mutation::ReplaceWord),
        2 => (1..40usize).prop_map(Mutation::Delete),
        3 => Just(Mutation::DropLine),
        2 => Just(Mutation::RepeatLine),
        1 => Just(Mutation::Truncate),
        1 => any::<u8>().prop_map(Mutation::Byte),
    ]
}

/// The run of bytes around `offset` that holds no edge.
fn run_around(bytes: &[u8], offset: usize, is_edge: fn(&u8) -> bool) -> Range<usize> {
    let edge_before = bytes[..offset].iter().rposition(is_edge);
    let edge_after = bytes[offset..].iter().position(is_edge);
    let start = edge_before.map_or(0, |edge| edge + 1);
    let end = edge_after.map_or(bytes.len(), |edge| offset + edge);
    start..end
}

fn mutate(bytes: &mut Vec<u8>, offset: usize, mutation: &Mutation) {
    let line = run_around(bytes, offset, |byte| *byte == b'\n');
    let word = run_around(bytes, offset, |byte| !byte.is_ascii_alphanumeric());
    let (range, new) = match mutation {
        Mutation::Insert(text) => (offset..offset, text.as_bytes().to_vec()),
        Mutation::ReplaceWord(text) => (word, text.as_bytes().to_vec()),
        Mutation::Delete(count) => (offset..bytes.len().min(offset + count), Vec::new()),
        Mutation::DropLine => (line, Vec::new()),
        Mutation::RepeatLine => (line.start..line.start, [&bytes[line], b"\n"].concat()),
        Mutation::Truncate => (offset..bytes.len(), Vec::new()),
        Mutation::Byte(byte) => (offset..offset, vec![*byte]),
    };
    bytes.splice(range, new);
}

/// Larger files have more to get wrong, so each byte is equally likely to be hit.
fn choose_file(files: &mut [(String, Vec<u8>)], choice: Index) -> &mut Vec<u8> {
    let total = files.iter().map(|(_, bytes)| bytes.len()).sum();
    let mut offset = choice.index(total);
    for (_, bytes) in files {
        if offset < bytes.len() {
            return bytes;
        }
        offset -= bytes.len();
    }
    unreachable!("the offset is less than the total")
}

proptest! {
    #![proptest_config(Config {
        cases: 300,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_mangled_file_never_panics_the_compiler(
        file: Index,
        edits in prop::collection::vec((any::<Index>(), mutation()), 1..4)
    ) {
        let mut files = Folder::on_disk(Path::new(FIXTURE), "").files().unwrap();
        let chosen = choose_file(&mut files, file);
        for (position, mutation) in &edits {
            let offset = position.index(chosen.len() + 1);
            mutate(chosen, offset, mutation);
        }

        let root = tempfile::tempdir().unwrap();
        for (path, bytes) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }

        if let Err(error) = compile(root.path()) {
            prop_assert!(error.diagnostics.iter().any(|found| found.is_error()), "{error}");
            for found in &error.diagnostics {
                prop_assert!(!found.message.is_empty() && found.span.start.line >= 1, "{error}");
            }
            prop_assert!(error.to_string().contains("-->"));
        }
    }
}
