//! Replies, with their cache headers.

use axum::{
    body::{Body, Bytes},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    response::Response,
};
use serde::Serialize;
use utoipa::ToSchema;

use super::error::Failure;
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
    pub status: &'static str,
}

/// A body that a client may keep, tagged with its hash.
#[derive(Clone)]
pub(super) struct Cached {
    content_type: &'static str,
    cache_control: &'static str,
    body: Bytes,
    etag: HeaderValue,
}

impl Cached {
    /// An answer changes only if the service is restarted under other rules.
    pub fn answer(answer: &Answer) -> Self {
        let mut body = Vec::with_capacity(1024);
        answer.write_json(&mut body);
        Self { cache_control: "public, max-age=3600", ..Self::file(JSON, body) }
    }

    /// A file changes with the table or the version, so a client asks each time whether it has.
    pub fn file(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        let etag = format!("\"{:016x}\"", xxhash_rust::xxh3::xxh3_64(&body));
        let etag = HeaderValue::try_from(etag).expect("digits are a valid header");
        Self { content_type, cache_control: "public, no-cache", body, etag }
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
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static(self.cache_control));
        headers.insert(header::ETAG, self.etag);
        response
    }
}
