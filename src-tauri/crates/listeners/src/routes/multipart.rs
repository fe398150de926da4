//! The parts of a multipart body.

use axum::{body::Bytes, http::HeaderMap};

use crate::{guard::Incoming, refusal::Refusal};

pub(super) struct Part {
    pub name: Option<String>,
    pub file_name: Option<String>,
    headers: HeaderMap,
    pub bytes: Bytes,
}

impl Part {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

pub(super) async fn read(request: &Incoming, max_parts: usize) -> Result<Vec<Part>, Refusal> {
    let broken = |error: multer::Error| {
        Refusal::bad_body(format!("The multipart body cannot be read: {error}."))
    };
    // The parser knows only form-data, but every multipart type is framed the same way.
    let (_, parameters) = request
        .header("content-type")
        .and_then(|value| value.split_once(';'))
        .unwrap_or_default();
    let boundary =
        multer::parse_boundary(format!("multipart/form-data;{parameters}")).map_err(broken)?;
    let body = with_crlf_framing(&request.body, &boundary);
    let mut fields = multer::Multipart::new(
        futures_util::stream::iter([std::io::Result::Ok(body)]),
        boundary,
    );
    let mut parts = Vec::new();
    while let Some(field) = fields.next_field().await.map_err(broken)? {
        if parts.len() == max_parts {
            return Err(Refusal::bad_body(format!(
                "The body has more than {max_parts} parts."
            )));
        }
        parts.push(Part {
            name: field.name().map(String::from),
            file_name: field.file_name().map(String::from),
            headers: field.headers().clone(),
            bytes: field.bytes().await.map_err(broken)?,
        });
    }
    Ok(parts)
}

/// Python's `email` package frames parts with bare line feeds. Only the framing is changed, never a part's bytes.
fn with_crlf_framing(body: &Bytes, boundary: &str) -> Bytes {
    let delimiter = format!("--{boundary}");
    if !body.starts_with(format!("{delimiter}\n").as_bytes()) {
        return body.clone();
    }
    let (mut framed, mut is_head) = (Vec::with_capacity(body.len()), false);
    let mut lines = body.split(|byte| *byte == b'\n').peekable();
    while let Some(line) = lines.next() {
        is_head |= line.starts_with(delimiter.as_bytes());
        let is_framing = is_head
            || lines
                .peek()
                .is_some_and(|next| next.starts_with(delimiter.as_bytes()));
        framed.extend_from_slice(line);
        framed.extend_from_slice(if is_framing { b"\r\n" } else { b"\n" });
        is_head &= !line.is_empty();
    }
    framed.into()
}
