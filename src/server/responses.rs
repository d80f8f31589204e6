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
        let (body, is_current) =
            (self.body.clone(), request.get(header::IF_RANGE).is_none_or(|tag| tag == self.etag));
        let mut whole = self.reply_to(request);
        whole.headers_mut().insert(header::ACCEPT_RANGES, HeaderValue::from_static("bytes"));
        let asked =
            request.get(header::RANGE).filter(|_| is_current && whole.status() == StatusCode::OK);
        let ranges = asked
            .and_then(|range| http_range_header::parse_range_header(range.to_str().ok()?).ok());
        let content_range =
            |range: String| [(header::CONTENT_RANGE, format!("bytes {range}/{}", body.len()))];
        match ranges.filter(|it| it.len() == 1).map(|it| it.validate(body.len() as u64)) {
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
        let known =
            request.get_all(header::IF_NONE_MATCH).iter().filter_map(|tags| tags.to_str().ok());
        let mut known =
            known.flat_map(|tags| tags.split(',')).map(|tag| tag.trim().trim_start_matches("W/"));
        let unchanged = known.any(|tag| tag == "*" || tag == self.etag);
        let mut response = Response::new(if unchanged { Body::empty() } else { self.body.into() });
        *response.status_mut() = if unchanged { StatusCode::NOT_MODIFIED } else { StatusCode::OK };
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(self.content_type));
        headers.insert(
            header::CACHE_CONTROL,
            HeaderValue::from_static("public, max-age=0, must-revalidate"),
        );
        headers.insert(header::ETAG, self.etag);
        response
    }
}
