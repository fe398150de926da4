//! JavaScript values as JSON. Unlike `JSON.stringify`, it refuses what JSON would silently change.

use firedrill_model::json;
use rquickjs::{Atom, Object, Type, Value as Js};
use serde_json::{Map, Value};

const MAX_DEPTH: usize = 100;
/// In bytes, roughly. Shared references can make a small value stand for an enormous one.
const MAX_SIZE: usize = 128 << 20;
const NODE_SIZE: usize = 64;
const MAX_KNOWN_KEYS: usize = 32;

pub(crate) enum Unfit {
    /// What the value is, and the path to it, innermost first.
    Value(String, Vec<Value>),
    /// A getter threw.
    Js(rquickjs::Error),
}

impl From<rquickjs::Error> for Unfit {
    fn from(error: rquickjs::Error) -> Self {
        Self::Js(error)
    }
}

/// As a clause: "`a.b` is NaN, which is not JSON".
pub(crate) fn describe(what: &str, mut path: Vec<Value>) -> String {
    path.reverse();
    let subject = if path.is_empty() {
        "it".into()
    } else {
        format!(
            "`{}`",
            firedrill_model::shorten(&json::path_text(&path), 120)
        )
    };
    format!("{subject} is {what}")
}

/// Half of a surrogate pair becomes one U+FFFD.
pub(crate) fn to_text(text: &rquickjs::String<'_>) -> rquickjs::Result<String> {
    /// QuickJS writes half a pair as three bytes, of which this is the first.
    const SURROGATE_START: u8 = 0xED;
    let encoded = text.clone().to_cstring()?;
    if let Ok(valid) = str::from_utf8(encoded.as_bytes()) {
        return Ok(valid.to_owned());
    }
    let mut decoded = String::with_capacity(encoded.as_bytes().len());
    for chunk in encoded.as_bytes().utf8_chunks() {
        decoded.push_str(chunk.valid());
        if chunk.invalid().first() == Some(&SURROGATE_START) {
            decoded.push(char::REPLACEMENT_CHARACTER);
        }
    }
    Ok(decoded)
}

pub(crate) fn to_json(value: &Js<'_>) -> Result<Value, Unfit> {
    let plain = Object::new(value.ctx().clone())?.get_prototype();
    Walk {
        plain,
        size_left: MAX_SIZE,
        known_keys: Vec::new(),
    }
    .convert(value, 0)
}

struct Walk<'js> {
    /// `Object.prototype`.
    plain: Option<Object<'js>>,
    size_left: usize,
    /// The items of a list mostly have the same keys, and reading a key's text is slow.
    known_keys: Vec<KnownKey<'js>>,
}

struct KnownKey<'js> {
    atom: Atom<'js>,
    text: String,
}

fn unfit<T>(what: impl Into<String>) -> Result<T, Unfit> {
    Err(Unfit::Value(what.into(), Vec::new()))
}

impl<'js> Walk<'js> {
    fn spend(&mut self, size: usize) -> Result<(), Unfit> {
        self.size_left = self.size_left.saturating_sub(size);
        if self.size_left == 0 {
            unfit("past the limit of 128 MiB")
        } else {
            Ok(())
        }
    }

    fn convert(&mut self, value: &Js<'js>, depth: usize) -> Result<Value, Unfit> {
        self.spend(NODE_SIZE)?;
        if depth >= MAX_DEPTH && value.is_object() {
            return unfit(format!(
                "circular, or nested more than {MAX_DEPTH} levels deep"
            ));
        }
        if let Some(text) = value.as_string() {
            let text = to_text(text)?;
            self.spend(text.len())?;
            return Ok(text.into());
        }
        if let Some(number) = value.as_number() {
            return json::from_f64(number)
                .map_or_else(|| unfit(format!("{number}, which is not JSON")), Ok);
        }
        match (value.type_of(), value.as_object()) {
            (Type::Null, _) => Ok(Value::Null),
            (Type::Bool, _) => Ok(value.as_bool().into()),
            (Type::Array, Some(list)) => {
                let length = list.get::<_, f64>("length")? as u32;
                (0..length)
                    .map(|at| self.child(&list.get(at)?, depth, || at.into()))
                    .collect()
            }
            (Type::Object | Type::Proxy | Type::Exception, Some(object)) => {
                self.object(object, depth)
            }
            (Type::BigInt, _) => unfit("a BigInt, which is not JSON"),
            (Type::Undefined, _) => unfit("undefined, which is not JSON"),
            (other, _) => unfit(format!("a {other}, which is not JSON")),
        }
    }

    fn object(&mut self, object: &Object<'js>, depth: usize) -> Result<Value, Unfit> {
        if let Some(prototype) = object
            .get_prototype()
            .filter(|prototype| Some(prototype) != self.plain.as_ref())
        {
            let class = prototype
                .get::<_, Object>("constructor")
                .and_then(|class| class.get::<_, String>("name"));
            return unfit(format!(
                "an instance of {}, which is not JSON",
                class.unwrap_or_else(|_| "a class".into())
            ));
        }
        let atoms = object.keys::<Atom>();
        let mut fields = Map::with_capacity(atoms.len());
        for atom in atoms {
            let atom = atom?;
            let value: Js = object.get(atom.clone())?;
            if !value.is_undefined() {
                let key = self.key_text(atom, depth)?;
                self.spend(key.len())?;
                let value = self.child(&value, depth, || key.as_str().into())?;
                fields.insert(key, value);
            }
        }
        Ok(fields.into())
    }

    fn key_text(&mut self, atom: Atom<'js>, depth: usize) -> rquickjs::Result<String> {
        if let Some(known) = self.known_keys.iter().find(|known| known.atom == atom) {
            return Ok(known.text.clone());
        }
        let text = to_text(&atom.to_js_string()?)?;
        // The outermost object's keys are met only once.
        if depth > 0 && self.known_keys.len() < MAX_KNOWN_KEYS {
            let text = text.clone();
            self.known_keys.push(KnownKey { atom, text });
        }
        Ok(text)
    }

    fn child(
        &mut self,
        value: &Js<'js>,
        depth: usize,
        step: impl FnOnce() -> Value,
    ) -> Result<Value, Unfit> {
        self.convert(value, depth + 1).map_err(|mut problem| {
            if let Unfit::Value(_, path) = &mut problem {
                path.push(step());
            }
            problem
        })
    }
}
