//! Several requests to one Tool in a `multipart/mixed` body. Each is answered and journalled as if it came alone.

use axum::{
    body::Bytes,
    http::{HeaderName, HeaderValue, StatusCode, Uri, header},
    response::{IntoResponse, Response},
};
use firedrill_model::{Code, Tool, random_hex};
use url::form_urlencoded;

use super::{Table, answer_one, multipart};
use crate::{
    guard::Incoming,
    refusal::{Refusal, bytes_of},
    server::ListenerContext,
};

const MAX_REQUESTS: usize = 100;
const MAX_HEADERS: usize = 100;

pub(super) async fn answer(
    context: &ListenerContext,
    batch: &Incoming,
    table: &Table,
    tool: &Tool,
) -> Result<Response, Refusal> {
    batch.require_method("POST")?;
    if batch.media_type() != "multipart/mixed" {
        return Err(Refusal::wrong_media_type(batch, "multipart/mixed"));
    }
    // Every part is read before any runs, so that a batch that is refused has done nothing.
    let mut requests = Vec::new();
    for (part, number) in multipart::read(batch, MAX_REQUESTS).await?.iter().zip(1..) {
        let request = read_request(batch, &part.bytes).map_err(|why| {
            Refusal::bad_body(format!(
                "Part {number} of the batch is not an HTTP request: {why}."
            ))
        })?;
        requests.push((part.header("content-id").map(String::from), request));
    }
    if requests.is_empty() {
        return Err(Refusal::bad_body("The batch holds no request."));
    }
    let boundary = format!("batch_{}", random_hex(16));
    let mut body = Vec::new();
    for (content_id, request) in requests {
        let response = match answer_part(context, &request, table, tool).await {
            Ok(response) => response,
            Err(refusal) => refusal.record(context, &request).await,
        };
        body.extend(format!("--{boundary}\r\nContent-Type: application/http\r\n").bytes());
        if let Some(id) = content_id {
            body.extend(format!("Content-ID: {}\r\n", response_id(&id)).bytes());
        }
        body.extend(b"\r\n");
        write_response(response, &mut body).await;
    }
    body.extend(format!("--{boundary}--\r\n").bytes());
    Ok((
        [(
            header::CONTENT_TYPE,
            format!("multipart/mixed; boundary={boundary}"),
        )],
        body,
    )
        .into_response())
}

async fn answer_part(
    context: &ListenerContext,
    request: &Incoming,
    table: &Table,
    tool: &Tool,
) -> Result<Response, Refusal> {
    let segments = request.segments()?;
    let segments: Vec<&str> = segments.iter().map(String::as_str).collect();
    let nearest = table.nearest(&segments);
    if nearest
        .first()
        .is_some_and(|at| at.tool().id() != tool.id())
    {
        let message = format!("This batch takes only requests to `{}`.", tool.id());
        return Err(Refusal::new(
            StatusCode::BAD_REQUEST,
            Code::HttpBatchMixed,
            message,
        ));
    }
    answer_one(context, request, table, &segments).await
}

/// The batch's own headers and query apply to each part that does not have them. The error is a clause.
fn read_request(batch: &Incoming, part: &[u8]) -> Result<Incoming, String> {
    // A request with no headers may end with its first line.
    let padded = [part.trim_ascii_start(), b"\r\n\r\n"].concat();
    let line_end = padded
        .iter()
        .position(|byte| *byte == b'\n')
        .unwrap_or_default();
    let (line, rest) = (
        String::from_utf8_lossy(&padded[..line_end]),
        &padded[line_end + 1..],
    );
    let mut words = line.split_whitespace();
    let (method, target) = words
        .next()
        .zip(words.next())
        .ok_or("it does not start with a method and a path")?;
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let Ok(httparse::Status::Complete((body_start, headers))) =
        httparse::parse_headers(rest, &mut headers)
    else {
        return Err("its headers cannot be read".into());
    };

    let mut head = batch.head.clone();
    head.method = method.parse().map_err(|_| "its method cannot be read")?;
    head.uri = with_query_of(batch, target).ok_or("its path cannot be read")?;
    head.headers.remove(header::CONTENT_TYPE);
    head.headers.remove(header::CONTENT_LENGTH);
    for httparse::Header { name, value } in headers {
        let pair = HeaderName::try_from(*name)
            .ok()
            .zip(HeaderValue::from_bytes(value).ok());
        let (name, value) = pair.ok_or("its headers cannot be read")?;
        head.headers.insert(name, value);
    }
    let mut request = Incoming {
        head,
        body: Bytes::new(),
    };
    let body = &rest[body_start..];
    let length = request
        .header("content-length")
        .and_then(|length| length.parse().ok());
    let body = length
        .and_then(|length| body.get(..length))
        .unwrap_or(body.trim_ascii_end());
    request.body = Bytes::copy_from_slice(body);
    Ok(request)
}

fn with_query_of(batch: &Incoming, target: &str) -> Option<Uri> {
    let own: Uri = target.parse().ok()?;
    let own_query = own.query().unwrap_or_default();
    let is_own =
        |name: &str| form_urlencoded::parse(own_query.as_bytes()).any(|(own, _)| own == name);
    let inherited = batch.query().filter(|(name, _)| !is_own(name));
    let query = form_urlencoded::Serializer::for_suffix(own_query.to_owned(), 0)
        .extend_pairs(inherited)
        .finish();
    if query.is_empty() {
        own.path().parse().ok()
    } else {
        format!("{}?{query}", own.path()).parse().ok()
    }
}

fn response_id(content_id: &str) -> String {
    match content_id.strip_prefix('<') {
        Some(rest) => format!("<response-{rest}"),
        None => format!("response-{content_id}"),
    }
}

async fn write_response(response: Response, out: &mut Vec<u8>) {
    let (head, body) = response.into_parts();
    let body = bytes_of(body).await;
    out.extend(format!("HTTP/1.1 {}\r\n", head.status).bytes());
    for (name, value) in &head.headers {
        out.extend([name.as_str().as_bytes(), b": ", value.as_bytes(), b"\r\n"].concat());
    }
    out.extend(format!("content-length: {}\r\n\r\n", body.len()).bytes());
    out.extend(body);
    out.extend(b"\r\n");
}

#[cfg(test)]
mod tests {
    use axum::http::Request;
    use proptest::{prelude::*, sample::select, test_runner::RngSeed};

    use super::*;

    fn batch() -> Incoming {
        let request =
            Request::post("/batch?fields=id&alt=json").header("authorization", "Bearer outer");
        let (head, ()) = request
            .header("content-type", "multipart/mixed")
            .body(())
            .unwrap()
            .into_parts();
        Incoming {
            head,
            body: Bytes::new(),
        }
    }

    #[test]
    fn a_part_inherits_what_it_does_not_say() {
        let bare = read_request(&batch(), b"GET /v1/things?fields=name").unwrap();
        assert_eq!(bare.head.uri, "/v1/things?fields=name&alt=json");
        assert_eq!(
            (bare.header("authorization"), bare.header("content-type")),
            (Some("Bearer outer"), None)
        );

        let part = b"PUT http://example.test/v1/a HTTP/1.1\nAuthorization: Bearer own\ncontent-length: 3\n\n{} \n";
        let full = read_request(&batch(), part).unwrap();
        assert_eq!(
            (full.method(), full.path(), &full.body[..]),
            ("PUT", "/v1/a", &b"{} "[..])
        );
        assert_eq!(full.header("authorization"), Some("Bearer own"));
    }

    const PIECES: &[&str] = &[
        "GET",
        " ",
        "/a",
        "?b=%",
        "\n",
        "\r\n",
        "content-length",
        ":",
        "99",
        "é",
        "http://",
        "\0",
    ];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn any_part_is_a_request_or_says_why_not(pieces in prop::collection::vec(select(PIECES), 0..12)) {
            let part = format!("GET {}", pieces.concat());
            match read_request(&batch(), part.as_bytes()) {
                Ok(request) => prop_assert!(request.body.len() <= part.len() + 4),
                Err(why) => prop_assert!(why.starts_with("it")),
            }
        }
    }
}
