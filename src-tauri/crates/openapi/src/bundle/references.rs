//! Finds what a `$ref` means, and never outside the description's folder.

use std::rc::Rc;

use firedrill_model::{json, shorten};
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::{Bundler, FileError, MAX_HOPS, Place};

impl Bundler<'_> {
    /// Of the object that `place` is, or refers to.
    pub(super) fn keys_at(&mut self, place: Place) -> Result<Vec<(String, Place)>, String> {
        let Some((file, place)) = self.follow(place)? else {
            return Ok(Vec::new());
        };
        let object = file.pointer(&place.pointer).and_then(Value::as_object);
        let entry = |key: &String| {
            let pointer = format!("{}/{}", place.pointer, json::pointer_step(key));
            (
                key.clone(),
                Place {
                    file: place.file.clone(),
                    pointer,
                },
            )
        };
        Ok(object.into_iter().flat_map(Map::keys).map(entry).collect())
    }

    pub(super) fn follow(
        &mut self,
        mut place: Place,
    ) -> Result<Option<(Rc<Value>, Place)>, String> {
        for _ in 0..MAX_HOPS {
            let Some(file) = self.load(&place.file)? else {
                break;
            };
            let reference = file
                .pointer(&place.pointer)
                .and_then(|value| value["$ref"].as_str());
            let Some(reference) = reference else {
                return Ok(Some((file, place)));
            };
            match self.target_of(reference, &place.file)? {
                Some(target) => place = target,
                None => return Ok(None),
            }
        }
        self.warnings.insert(format!(
            "The references at `#{}` go round in a circle.",
            place.pointer
        ));
        Ok(None)
    }

    pub(super) fn load(&mut self, path: &str) -> Result<Option<Rc<Value>>, String> {
        if !self.loaded.contains_key(path) {
            let file = match self.files.read(path) {
                Ok(value) => Some(Rc::new(value)),
                Err(FileError::Missing) => None,
                Err(FileError::Unreadable(why)) => return Err(why),
            };
            self.loaded.insert(path.into(), file);
        }
        Ok(self.loaded[path].clone())
    }

    /// `None`, with a warning, if it refers to nothing that can be read.
    pub(super) fn target_of(
        &mut self,
        reference: &str,
        from: &str,
    ) -> Result<Option<Place>, String> {
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let (relative, pointer) = reference
            .trim()
            .split_once('#')
            .unwrap_or((reference.trim(), ""));
        let shown = shorten(reference, 200);
        if relative.starts_with("http://") || relative.starts_with("https://") {
            self.warnings.insert(format!(
                "`$ref: {shown}` is not fetched, so it allows anything."
            ));
            return Ok(None);
        }
        let file = match relative {
            "" => Some(from.to_owned()),
            _ => self.files.join(from, &decoded(relative)),
        };
        let Some(file) = file else {
            return Err(format!(
                "In {from}, `$ref: {shown}` leaves the description's folder. Move that file into it."
            ));
        };

        let loaded = self.load(&file)?;
        // The slash after `#` is often forgotten, and so is the `#` before a name.
        let mut pointers = vec![decoded(pointer), format!("/{}", decoded(pointer))];
        let (file, loaded) = match loaded {
            None if pointer.is_empty() => {
                let sections = ["/definitions/", "/components/schemas/", "/"];
                pointers = sections
                    .map(|section| format!("{section}{relative}"))
                    .into();
                (from.to_owned(), self.load(from)?)
            }
            loaded => (file, loaded),
        };
        let exists = |pointer: &String| {
            loaded
                .as_ref()
                .is_some_and(|root| root.pointer(pointer).is_some())
        };
        let pointer = pointers.into_iter().find(exists);
        if pointer.is_none() {
            self.warnings.insert(format!(
                "In {from}, `$ref: {shown}` refers to nothing, so it allows anything."
            ));
        }
        Ok(pointer.map(|pointer| Place { file, pointer }))
    }
}
