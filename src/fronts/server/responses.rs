//! Replies, with their cache headers, ranges and compression.

use std::{io::Write, ops::Bound};

use axum::{
    body::{Body, Bytes},
    http::{HeaderValue, Method, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use flate2::{Compression, write::GzEncoder};
use headers::{ETag, HeaderMapExt, IfMatch, IfNoneMatch, IfRange, Range};

use super::error::ApiError;

pub(super) const JSON: &str = "application/json";
pub(super) const CSV: &str = "text/csv; charset=utf-8";
pub(super) const PARQUET: &str = "application/vnd.apache.parquet";
/// A reply below this size is not compressed, since it fits one packet anyway.
const LEAST_COMPRESSED_BYTES: usize = 1400;

/// A body tagged with its hash. It changes with the rules, the table and the version, so a client
/// may keep it, but asks each time whether it has.
#[derive(Clone)]
pub(super) struct Cached {
    content_type: &'static str,
    body: Bytes,
    /// A file's compressed body. It is made beforehand, so that no client's download holds a
    /// compressor.
    gzip: Option<Bytes>,
    etag: HeaderValue,
}

impl Cached {
    /// A body that is sent once, and is compressed only if its request asks for that.
    pub fn new(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        let body = body.into();
        let etag = format!("\"{:016x}\"", xxhash_rust::xxh3::xxh3_64(&body));
        let etag = HeaderValue::try_from(etag).expect("digits are a valid header");
        Self { content_type, body, gzip: None, etag }
    }

    /// A body that is sent many times, and so is compressed once, now.
    pub fn file(content_type: &'static str, body: impl Into<Bytes>) -> Self {
        let file = Self::new(content_type, body);
        Self { gzip: file.compressed(), ..file }
    }

    pub fn reply_to(mut self, request: &Parts) -> Result<Response, ApiError> {
        let asked = &request.headers;
        let etag = || {
            self.etag.to_str().ok().and_then(|tag| tag.parse::<ETag>().ok()).expect("it is a tag")
        };
        if asked.typed_get::<IfMatch>().is_some_and(|it| !it.precondition_passes(&etag())) {
            return Err(ApiError::Changed);
        }
        let is_unchanged =
            asked.typed_get::<IfNoneMatch>().is_some_and(|it| !it.precondition_passes(&etag()));
        let is_current =
            || asked.typed_get::<IfRange>().is_none_or(|it| !it.is_modified(Some(&etag()), None));
        let range =
            asked.typed_get::<Range>().filter(|_| request.method == Method::GET && is_current());
        let range = range.and_then(|range| only_range(&range, self.body.len()));

        let mut response = Response::default();
        if let Some(range) = range.filter(|_| !is_unchanged) {
            let size = self.body.len();
            if range.is_empty() {
                let whole = [(header::CONTENT_RANGE, format!("bytes */{size}"))];
                return Ok((whole, ApiError::BadRange).into_response());
            }
            let part = [(
                header::CONTENT_RANGE,
                format!("bytes {}-{}/{size}", range.start, range.end - 1),
            )];
            response = (StatusCode::PARTIAL_CONTENT, part).into_response();
            self.body = self.body.slice(range);
        } else if wants_gzip(request)?
            && let Some(gzip) = self.gzip.take().or_else(|| self.compressed())
        {
            // A strong tag stands for exact bytes, and those are the plain ones.
            self.etag = HeaderValue::from_bytes(&[b"W/", self.etag.as_bytes()].concat())
                .expect("it was valid");
            self.body = gzip;
            response
                .headers_mut()
                .insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        }
        let headers = response.headers_mut();
        headers.insert(header::ETAG, self.etag);
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(self.content_type));
        headers.insert(
            header::CACHE_CONTROL,
            HeaderValue::from_static("public, max-age=0, must-revalidate"),
        );
        headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
        match is_unchanged {
            true => *response.status_mut() = StatusCode::NOT_MODIFIED,
            false => *response.body_mut() = Body::from(self.body),
        }
        Ok(response)
    }

    fn compressed(&self) -> Option<Bytes> {
        let is_worth_it = self.body.len() >= LEAST_COMPRESSED_BYTES && self.content_type != PARQUET;
        let mut encoder = is_worth_it.then(compressor)?;
        encoder.write_all(&self.body).and_then(|()| encoder.finish()).ok().map(Bytes::from)
    }
}

pub(super) fn compressor() -> GzEncoder<Vec<u8>> {
    GzEncoder::new(Vec::new(), Compression::new(2))
}

/// The bytes that a request asks for, which are none if its range lies outside the file. A request
/// for several ranges gets the whole file.
fn only_range(range: &Range, size: usize) -> Option<std::ops::Range<usize>> {
    match *Vec::from_iter(range.satisfiable_ranges(size as u64)) {
        [(Bound::Included(first), Bound::Included(last))] => {
            Some(first as usize..size.min((last as usize).saturating_add(1)))
        }
        [(Bound::Included(first), Bound::Unbounded)] => Some(first as usize..size),
        // The crate drops a suffix that is longer than the file, but that asks for all of it.
        [] if range.satisfiable_ranges(u64::MAX).count() == 1 => Some(0..size),
        _ => None,
    }
}

pub(super) fn wants_gzip(request: &Parts) -> Result<bool, ApiError> {
    let Some(Ok(list)) = request.headers.get(header::ACCEPT_ENCODING).map(HeaderValue::to_str)
    else {
        return Ok(false);
    };
    let accepts = |coding: &str| {
        let mut entries = list.split(',').map(|entry| entry.split_once(';').unwrap_or((entry, "")));
        let (_, weight) = entries.find(|(name, _)| name.trim().eq_ignore_ascii_case(coding))?;
        Some(weight.split_once('=').is_none_or(|(_, weight)| weight.trim().parse() != Ok(0.0)))
    };
    match (accepts("gzip").or(accepts("*")), accepts("identity").or(accepts("*"))) {
        (Some(true), _) => Ok(true),
        (_, Some(false)) => Err(ApiError::NoEncoding),
        _ => Ok(false),
    }
}
