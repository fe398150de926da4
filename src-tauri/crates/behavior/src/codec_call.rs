//! A codec, as a call of a function in a Tool's export.

use firedrill_model::json;

use crate::runtime::{Codec, RouteRequest};

pub(crate) struct CodecCall<'a> {
    pub section: &'static str,
    pub id: &'a str,
    pub method: &'static str,
    /// A JSON list. It is joined from pieces, so that a request is written out only once.
    pub arguments: String,
    pub blobs: &'a [&'a [u8]],
}

impl<'a> CodecCall<'a> {
    pub fn of(codec: &Codec<'a>) -> Self {
        match *codec {
            Codec::Decode(request) => {
                let arguments = format!("[{},{{{}}}]", request.json, environment(request));
                Self::of_route(request, "decode", arguments)
            }
            Codec::Encode {
                request,
                call_fields,
                result,
                is_replay,
            } => {
                let ids = format!(
                    r#""callId":"{}","correlationId":"{}","replayed":{is_replay}"#,
                    result.call_id, result.correlation_id
                );
                let arguments = format!(
                    r#"[{{"invocation":{{{call_fields},{ids}}},"outcome":{},"request":{},{}}}]"#,
                    json::text(&result.outcome),
                    request.json,
                    environment(request)
                );
                Self::of_route(request, "encode", arguments)
            }
            Codec::Callback {
                callback_id,
                delivery,
            } => Self {
                section: "callbacks",
                id: callback_id,
                method: "encode",
                arguments: json::text(&[delivery]),
                blobs: &[],
            },
            Codec::Refuse(refusal) => Self {
                section: "",
                id: "",
                method: "refuse",
                arguments: json::text(&[refusal]),
                blobs: &[],
            },
        }
    }

    fn of_route(request: &RouteRequest<'a>, method: &'static str, arguments: String) -> Self {
        Self {
            section: "http",
            id: &request.route.id,
            method,
            arguments,
            blobs: request.blobs,
        }
    }
}

fn environment(request: &RouteRequest<'_>) -> String {
    format!(
        r#""baseUrl":{},"nowUs":{}"#,
        json::text(&request.base_url),
        request.now_us
    )
}
