//! The parts of a multipart body.

use axum::{body::Bytes, http::HeaderMap};

use crate::{incoming::Incoming, refusal::Refusal};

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
    let boundary = boundary_of(request)?;
    let body = with_crlf_framing(&request.body, &boundary);
    let chunks = futures_util::stream::iter([std::io::Result::Ok(body)]);
    let mut fields = multer::Multipart::new(chunks, boundary);

    let mut parts = Vec::new();
    while let Some(field) = fields.next_field().await.map_err(unreadable)? {
        if parts.len() == max_parts {
            return Err(Refusal::bad_body(format!(
                "The body has more than {max_parts} parts."
            )));
        }
        parts.push(Part {
            name: field.name().map(String::from),
            file_name: field.file_name().map(String::from),
            headers: field.headers().clone(),
            bytes: field.bytes().await.map_err(unreadable)?,
        });
    }
    Ok(parts)
}

fn unreadable(error: multer::Error) -> Refusal {
    Refusal::bad_body(format!("The multipart body cannot be read: {error}."))
}

fn boundary_of(request: &Incoming) -> Result<String, Refusal> {
    let content_type = request.header("content-type").unwrap_or_default();
    let (_, parameters) = content_type.split_once(';').unwrap_or_default();
    // The parser knows only form-data, but every multipart type is framed the same way.
    multer::parse_boundary(format!("multipart/form-data;{parameters}")).map_err(unreadable)
}

/// Python's `email` package frames parts with bare line feeds. Only the framing is changed, never a
/// part's bytes.
fn with_crlf_framing(body: &Bytes, boundary: &str) -> Bytes {
    let delimiter = format!("--{boundary}");
    if !body.starts_with(format!("{delimiter}\n").as_bytes()) {
        return body.clone();
    }
    let is_delimiter = |line: &[u8]| line.starts_with(delimiter.as_bytes());

    let mut framed = Vec::with_capacity(body.len());
    // From a delimiter to the empty line that ends its part's headers.
    let mut is_in_head = false;
    let mut lines = body.split(|byte| *byte == b'\n').peekable();
    while let Some(line) = lines.next() {
        if is_delimiter(line) {
            is_in_head = true;
        }
        let ends_part = lines.peek().is_some_and(|next| is_delimiter(next));
        framed.extend_from_slice(line);
        if is_in_head || ends_part {
            framed.push(b'\r');
        }
        framed.push(b'\n');
        if line.is_empty() {
            is_in_head = false;
        }
    }
    framed.into()
}
