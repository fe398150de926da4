//! The files that need no token: the inspector's own, and those of a report that it has opened.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Mutex,
};

use firedrill_listeners::http::{Body, IntoResponse, Response};
use firedrill_model::{lock, random_hex};
use percent_encoding::percent_decode_str;
use tokio_util::io::ReaderStream;

use crate::api::ReportPlace;

/// Gives a file of the built inspector by its path, such as `index.html`.
pub type PageFiles = fn(&str) -> Option<std::borrow::Cow<'static, [u8]>>;

pub(super) const REPORTS_PATH: &str = "/reports/";

const PAGE_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self' \
    'unsafe-inline'; img-src 'self' data:; font-src 'self'; connect-src 'self'; base-uri 'none'; \
    form-action 'none'; frame-ancestors 'none'";
/// A report holds whatever its agent attached. In a sandbox, it is not on the inspector's origin.
const REPORT_POLICY: &str = "sandbox allow-scripts allow-downloads allow-popups; \
    default-src 'none'; img-src data:; media-src data:; style-src 'unsafe-inline'; \
    script-src 'unsafe-inline'; form-action 'none'; frame-ancestors 'none'";

/// Runs' folders, each by a random ticket. A link cannot send a header, and a ticket in it opens
/// only that run.
#[derive(Default)]
pub(super) struct Reports(Mutex<HashMap<String, PathBuf>>);

impl Reports {
    /// The path of the page's URL.
    pub fn link_to(&self, place: &ReportPlace) -> String {
        let mut folders = lock(&self.0);
        let mut known = folders.iter();
        let ticket = match known.find(|(_, folder)| **folder == place.run_directory) {
            Some((ticket, _)) => ticket.clone(),
            None => random_hex(16),
        };
        folders.insert(ticket.clone(), place.run_directory.clone());

        let within = place.page.strip_prefix(&place.run_directory);
        let within = within.unwrap_or(&place.page).to_string_lossy();
        format!("{REPORTS_PATH}{ticket}/{}", within.replace('\\', "/"))
    }

    /// `path` is what follows [`REPORTS_PATH`].
    pub async fn file(&self, path: &str) -> Option<Response> {
        let (ticket, within) = path.split_once('/')?;
        let folder = lock(&self.0).get(ticket)?.canonicalize().ok()?;
        let within = percent_decode_str(within).decode_utf8().ok()?;
        let path = folder.join(&*within).canonicalize().ok()?;
        if !path.starts_with(&folder) || !path.is_file() {
            return None;
        }
        let file = tokio::fs::File::open(&path).await.ok()?;
        let body = Body::from_stream(ReaderStream::new(file));
        Some(file_response(&path, REPORT_POLICY, body))
    }
}

pub(super) fn page_file(page_files: PageFiles, url_path: &str) -> Option<Response> {
    let path = match url_path.strip_prefix('/')? {
        "" => "index.html",
        path => path,
    };
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    let is_name = |name: &str| !name.is_empty() && name != ".." && name.bytes().all(is_plain);
    if !path.split('/').all(is_name) {
        return None;
    }
    Some(file_response(
        Path::new(path),
        PAGE_POLICY,
        page_files(path)?.into(),
    ))
}

fn file_response(path: &Path, policy: &'static str, body: Body) -> Response {
    let media_type = mime_guess::from_path(path).first_raw();
    let headers = [
        (
            "content-type",
            media_type.unwrap_or("application/octet-stream"),
        ),
        ("content-security-policy", policy),
        ("referrer-policy", "no-referrer"),
    ];
    (headers, body).into_response()
}
