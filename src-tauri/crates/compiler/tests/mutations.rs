//! However a source file is mangled, the compiler gives a build or diagnostics, and never panics.

use std::{fs, path::Path};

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

fn mutate(bytes: &mut Vec<u8>, at: usize, mutation: &Mutation) {
    let around = |is_edge: fn(&u8) -> bool| {
        bytes[..at]
            .iter()
            .rposition(is_edge)
            .map_or(0, |edge| edge + 1)
            ..bytes[at..]
                .iter()
                .position(is_edge)
                .map_or(bytes.len(), |edge| at + edge)
    };
    let (line, word) = (
        around(|byte| *byte == b'\n'),
        around(|byte| !byte.is_ascii_alphanumeric()),
    );
    let (range, new) = match mutation {
        Mutation::Insert(text) => (at..at, text.as_bytes().to_vec()),
        Mutation::ReplaceWord(text) => (word, text.as_bytes().to_vec()),
        Mutation::Delete(count) => (at..bytes.len().min(at + count), Vec::new()),
        Mutation::DropLine => (line, Vec::new()),
        Mutation::RepeatLine => (line.start..line.start, [&bytes[line], b"\n"].concat()),
        Mutation::Truncate => (at..bytes.len(), Vec::new()),
        Mutation::Byte(byte) => (at..at, vec![*byte]),
    };
    bytes.splice(range, new);
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_mangled_file_never_panics_the_compiler(file: Index, edits in prop::collection::vec((any::<Index>(), mutation()), 1..4)) {
        let root = tempfile::tempdir().unwrap();
        let mut files = firedrill_compiler::Folder::on_disk(Path::new(FIXTURE), "").files().unwrap();
        // Larger files have more to get wrong, so each byte is equally likely to be hit.
        let mut skipped = file.index(files.iter().map(|(_, bytes)| bytes.len()).sum());
        let chosen = files.iter().position(|(_, bytes)| skipped.checked_sub(bytes.len()).map(|rest| skipped = rest).is_none()).unwrap();
        for (at, mutation) in &edits {
            let at = at.index(files[chosen].1.len() + 1);
            mutate(&mut files[chosen].1, at, mutation);
        }
        for (path, bytes) in files {
            let path = root.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        if let Err(error) = firedrill_compiler::compile(root.path()) {
            prop_assert!(error.diagnostics.iter().any(|found| found.is_error()), "{error}");
            prop_assert!(error.diagnostics.iter().all(|found| !found.message.is_empty() && found.span.start.line >= 1), "{error}");
            prop_assert!(error.to_string().contains("-->"));
        }
    }
}
