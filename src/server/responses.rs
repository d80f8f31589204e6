//! Replies, with their cache headers.

use axum::{
    body::{Body, Bytes},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use super::error::{ApiError, Failure};
use crate::lookup::Answer;

pub(super) const JSON: &str = "application/json";
pub(super) const CSV: &str = "text/csv; charset=utf-8";
pub(super) const PARQUET: &str = "application/vnd.apache.parquet";
/// A smaller reply fits one packet anyway.
pub(super) const LEAST_COMPRESSED_BYTES: u16 = 1400;

/// An answer, or what is wrong with its question.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub(super) enum BatchItem {
    Answer(Answer),
    Failure(Failure),
}

/// The service is up.
#[derive(Serialize, ToSchema)]
pub(super) struct Health {
    #[schema(example = "ok")]
    status: &'static str,
}

impl Health {
    pub const OK: Self = Self { status: "ok" };
}

/// A body tagged with its hash. It changes with the rules, the table and the version, so a client
/// may keep it, but asks each time whether it has.
#[derive(Clone)]
pub(super) struct Cached {
    content_type: &'static str,
    body: Bytes,
    etag: HeaderValue,
}

impl Cached {
    pub fn answer(answer: &Answer) -> Self {
        let mut body = Vec::with_capacity(1024);
        serde_json::to_writer(&mut body, answer).expect("an answer is plain data");
        Self::file(JSON, body)
    }

    pub fn file(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        let etag = format!("\"{:016x}\"", xxhash_rust::xxh3::xxh3_64(&body));
        let etag = HeaderValue::try_from(etag).expect("digits are a valid header");
        Self { content_type, body, etag }
    }

    /// Like [`Cached::reply_to`], and gives one range of bytes if asked.
    pub fn reply_in_parts(self, request: &HeaderMap) -> Response {
        let body = self.body.clone();
        let is_current = request.get(header::IF_RANGE).is_none_or(|tag| tag == self.etag);
        let ranges = request.get(header::RANGE).filter(|_| is_current);
        let ranges = ranges
            .and_then(|range| http_range_header::parse_range_header(range.to_str().ok()?).ok());
        let ranges = ranges.filter(|it| it.len() == 1).map(|it| it.validate(body.len() as u64));
        let mut whole = self.reply(request, ranges.is_some());
        whole.headers_mut().insert(header::ACCEPT_RANGES, HeaderValue::from_static("bytes"));
        let content_range =
            |range: String| [(header::CONTENT_RANGE, format!("bytes {range}/{}", body.len()))];
        match ranges.filter(|_| whole.status() == StatusCode::OK) {
            None => whole,
            Some(Err(_)) => (content_range("*".to_owned()), ApiError::BadRange).into_response(),
            Some(Ok(ranges)) => {
                let (first, last) = (*ranges[0].start() as usize, *ranges[0].end() as usize);
                let part = whole.map(|_| Body::from(body.slice(first..=last)));
                (StatusCode::PARTIAL_CONTENT, content_range(format!("{first}-{last}")), part)
                    .into_response()
            }
        }
    }

    pub fn reply_to(self, request: &HeaderMap) -> Response {
        self.reply(request, false)
    }

    fn reply(self, request: &HeaderMap, is_for_a_range: bool) -> Response {
        let lists = |name, tag: &dyn Fn(&str) -> bool| {
            let lines = request.get_all(name).into_iter().filter_map(|line| line.to_str().ok());
            lines
                .flat_map(|line| line.split(','))
                .any(|it| it.trim().starts_with('*') || tag(it.trim()))
        };
        if request.contains_key(header::IF_MATCH)
            && !lists(header::IF_MATCH, &|tag| tag == self.etag)
        {
            return ApiError::Changed.into_response();
        }
        let unchanged =
            lists(header::IF_NONE_MATCH, &|tag| tag.trim_start_matches("W/") == self.etag);
        // A strong tag stands for exact bytes, so a body that may yet be compressed gets a weak one.
        let may_be_compressed = self.body.len() >= LEAST_COMPRESSED_BYTES.into()
            && self.content_type != PARQUET
            && !is_for_a_range
            && lists(header::ACCEPT_ENCODING, &|coding| coding.to_lowercase().contains("gzip"));
        let etag = match may_be_compressed {
            true => HeaderValue::from_bytes(&[b"W/", self.etag.as_bytes()].concat())
                .expect("it was valid"),
            false => self.etag,
        };
        let mut response = Response::new(if unchanged { Body::empty() } else { self.body.into() });
        *response.status_mut() = if unchanged { StatusCode::NOT_MODIFIED } else { StatusCode::OK };
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(self.content_type));
        headers.insert(
            header::CACHE_CONTROL,
            HeaderValue::from_static("public, max-age=0, must-revalidate"),
        );
        headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
        headers.insert(header::ETAG, etag);
        response
    }
}
