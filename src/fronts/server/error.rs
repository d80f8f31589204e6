use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{SolveError, Want};

/// Every way in which a request fails.
#[derive(Debug, Clone, thiserror::Error)]
pub(super) enum ApiError {
    #[error("{0}")]
    BadRequest(String),
    #[error("there is no such route; /docs lists them")]
    NotFound,
    #[error("this route does not take that method; the Allow header lists those that it does")]
    WrongMethod,
    #[error("the request's body came too slowly")]
    Timeout,
    #[error("{0}; split the batch")]
    TooLarge(String),
    #[error("that range lies outside the file")]
    BadRange,
    #[error("the reply no longer has the ETag given in If-Match")]
    Changed,
    #[error("replies come plain or as gzip, and Accept-Encoding refuses both")]
    NoEncoding,
    #[error("this position is too large for this service: {0}")]
    TooCostly(String),
    #[error("this position is too slow for this service: {0}")]
    TooSlow(String),
    #[error("the service is busy solving other requests; try again in a moment")]
    Busy,
    #[error("the service failed on this request")]
    Internal,
}

/// What is wrong.
#[derive(Serialize, ToSchema)]
pub(super) struct Failure {
    /// The cause and the remedy, in words.
    error: String,
    /// `bad_input`, `not_found`, `too_large`, `too_slow`, `busy` or `internal`.
    kind: &'static str,
}

impl ApiError {
    pub fn unsolvable(error: &SolveError, want: Want) -> Self {
        let remedy = match want.needs_plies() || want.needs_grundy() {
            true => "use measures=outcome, or ask after more picks",
            false => "ask after more picks",
        };
        match error {
            SolveError::TooSlow { .. } => Self::TooSlow(format!("{error}; {remedy}")),
            _ if error.is_too_costly() => Self::TooCostly(format!("{error}; {remedy}")),
            _ => {
                tracing::error!(%error, "a solve failed");
                Self::Internal
            }
        }
    }

    fn status_and_kind(&self) -> (StatusCode, &'static str) {
        match self {
            Self::BadRequest(_) => (StatusCode::BAD_REQUEST, "bad_input"),
            Self::NotFound => (StatusCode::NOT_FOUND, "not_found"),
            Self::WrongMethod => (StatusCode::METHOD_NOT_ALLOWED, "bad_input"),
            Self::Timeout => (StatusCode::REQUEST_TIMEOUT, "too_slow"),
            Self::TooLarge(_) => (StatusCode::PAYLOAD_TOO_LARGE, "too_large"),
            Self::Changed => (StatusCode::PRECONDITION_FAILED, "bad_input"),
            Self::NoEncoding => (StatusCode::NOT_ACCEPTABLE, "bad_input"),
            Self::BadRange => (StatusCode::RANGE_NOT_SATISFIABLE, "bad_input"),
            Self::TooCostly(_) => (StatusCode::UNPROCESSABLE_ENTITY, "too_large"),
            Self::TooSlow(_) => (StatusCode::UNPROCESSABLE_ENTITY, "too_slow"),
            Self::Busy => (StatusCode::SERVICE_UNAVAILABLE, "busy"),
            Self::Internal => (StatusCode::INTERNAL_SERVER_ERROR, "internal"),
        }
    }
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        Self { kind: error.status_and_kind().1, error: error.to_string() }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let retry = matches!(self, Self::Busy).then_some([(header::RETRY_AFTER, "1")]);
        let close = matches!(self, Self::Timeout).then_some([(header::CONNECTION, "close")]);
        match self {
            Self::Internal => tracing::error!("a request failed"),
            Self::Busy => tracing::warn!("a request was turned away, as the service is busy"),
            _ => {}
        }
        let ((status, _), never_kept) =
            (self.status_and_kind(), [(header::CACHE_CONTROL, "no-store")]);
        (status, retry, close, never_kept, Json(Failure::from(self))).into_response()
    }
}
