//! The functions behind the web globals; `js/host.js` declares them.

use std::rc::Rc;

use base64::{
    Engine,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use firedrill_model::{ConsoleLine, shorten};
use rquickjs::{Ctx, Function, Object, Result, TypedArray, Value as Js, function::Opt};
use url::{Url, quirks};

use crate::{host::Shared, intl, loader, split_mix, unit_float};

const MAX_CONSOLE_LINES: usize = 200;
const MAX_CONSOLE_LINE: usize = 4000;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

pub(crate) fn bytes_of(array: &TypedArray<'_, u8>) -> Vec<u8> {
    // SAFETY: the bytes are copied at once, before any JavaScript can run and detach or resize the buffer.
    unsafe { array.as_bytes() }.unwrap_or_default().to_vec()
}

pub(crate) fn install<'js>(ctx: &Ctx<'js>, shared: &Rc<Shared>) -> Result<()> {
    let host = Object::new(ctx.clone())?;
    macro_rules! define {
        ($name:literal, $function:expr) => {
            host.set($name, Function::new(ctx.clone(), $function)?)?
        };
    }
    let (clock, dice, console) = (shared.clone(), shared.clone(), shared.clone());
    define!("nowMs", move || (clock.now_us.get() / 1000) as f64);
    define!("random", move || unit_float(split_mix(
        &mut dice.random.borrow_mut()
    )));
    define!("log", move |level: String, text: String| {
        let mut lines = console.console.borrow_mut();
        match lines.len() {
            ..MAX_CONSOLE_LINES => lines.push(ConsoleLine {
                level,
                text: shorten(&text, MAX_CONSOLE_LINE),
            }),
            MAX_CONSOLE_LINES => lines.push(ConsoleLine {
                level: "warn".into(),
                text: "Later output was dropped.".into(),
            }),
            _ => {}
        }
    });
    define!("load", |ctx: Ctx<'js>, name: String| {
        loader::evaluate_runtime(&ctx, &name)
    });
    define!(
        "parseUrl",
        |ctx: Ctx<'js>, input: String, base: Opt<Option<String>>| {
            let url = match base.0.flatten() {
                Some(base) => Url::parse(&base).and_then(|base| base.join(&input)),
                None => Url::parse(&input),
            };
            url_parts(ctx, url.ok())
        }
    );
    define!("setUrlPart", |ctx: Ctx<'js>,
                           href: String,
                           part: String,
                           value: String| {
        url_parts(ctx, set_url_part(&href, &part, &value))
    });
    define!("utf8Encode", |ctx: Ctx<'js>, text: String| {
        TypedArray::<u8>::new_copy(ctx, text)
    });
    define!("utf8Decode", |bytes: TypedArray<'js, u8>| {
        String::from_utf8_lossy(&bytes_of(&bytes)).into_owned()
    });
    define!("textDecoder", text_decoder);
    define!("base64Encode", |bytes: TypedArray<'js, u8>| BASE64
        .encode(bytes_of(&bytes)));
    define!(
        "base64Decode",
        |ctx: Ctx<'js>, text: String| match BASE64.decode(text) {
            Ok(bytes) => TypedArray::<u8>::new_copy(ctx, bytes).map(TypedArray::into_value),
            Err(_) => Ok(Js::new_null(ctx)),
        }
    );
    intl::install(ctx, &host)?;
    ctx.globals().set("__host", host)
}

/// Nothing for an unknown label. Its `decode` gives nothing for malformed bytes when `is_fatal`.
fn text_decoder<'js>(
    ctx: Ctx<'js>,
    label: String,
    is_fatal: bool,
    keeps_bom: bool,
) -> Result<Option<Object<'js>>> {
    let Some(encoding) = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes()) else {
        return Ok(None);
    };
    let fresh = move || {
        if keeps_bom {
            encoding.new_decoder_without_bom_handling()
        } else {
            encoding.new_decoder_with_bom_removal()
        }
    };
    let midway = std::cell::Cell::new(None);
    let decode = move |bytes: TypedArray<'js, u8>, is_last: bool| {
        let (bytes, mut decoder) = (bytes_of(&bytes), midway.take().unwrap_or_else(fresh));
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len())?);
        let (_, _, was_malformed) = decoder.decode_to_string(&bytes, &mut text, is_last);
        midway.set((!is_last).then_some(decoder));
        (!(is_fatal && was_malformed)).then_some(text)
    };
    let decoder = Object::new(ctx.clone())?;
    decoder.set("encoding", encoding.name().to_lowercase())?;
    decoder.set("decode", Function::new(ctx, decode)?)?;
    Ok(Some(decoder))
}

fn url_parts(ctx: Ctx<'_>, url: Option<Url>) -> Result<Js<'_>> {
    let Some(url) = url else {
        return Ok(Js::new_null(ctx));
    };
    let parts = Object::new(ctx)?;
    parts.set("origin", quirks::origin(&url))?;
    type Getter = fn(&Url) -> &str;
    let getters: [(&str, Getter); 10] = [
        ("href", quirks::href),
        ("protocol", quirks::protocol),
        ("username", quirks::username),
        ("password", quirks::password),
        ("host", quirks::host),
        ("hostname", quirks::hostname),
        ("port", quirks::port),
        ("pathname", quirks::pathname),
        ("search", quirks::search),
        ("hash", quirks::hash),
    ];
    getters
        .into_iter()
        .try_for_each(|(name, get)| parts.set(name, get(&url)))?;
    Ok(parts.into_value())
}

/// As the URL standard says, a setter ignores a value that it cannot use.
fn set_url_part(href: &str, part: &str, value: &str) -> Option<Url> {
    let mut url = Url::parse(href).ok()?;
    match part {
        "href" => quirks::set_href(&mut url, value).ok()?,
        "protocol" => _ = quirks::set_protocol(&mut url, value),
        "username" => _ = quirks::set_username(&mut url, value),
        "password" => _ = quirks::set_password(&mut url, value),
        "host" => _ = quirks::set_host(&mut url, value),
        "hostname" => _ = quirks::set_hostname(&mut url, value),
        "port" => _ = quirks::set_port(&mut url, value),
        "pathname" => quirks::set_pathname(&mut url, value),
        "search" => quirks::set_search(&mut url, value),
        "hash" => quirks::set_hash(&mut url, value),
        _ => return None,
    }
    Some(url)
}
