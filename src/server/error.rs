use axum::{
    Json,
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{game::GameError, limits::SolveError};

/// Every way in which a request fails.
#[derive(Debug, thiserror::Error)]
pub(super) enum ApiError {
    #[error("{0}")]
    BadRequest(String),
    #[error(transparent)]
    Game(#[from] GameError),
    #[error("there is no such route; /openapi.json lists them")]
    NotFound,
    #[error("this route does not take that method; the Allow header lists those that it does")]
    WrongMethod,
    #[error("the request's body came too slowly")]
    Timeout,
    #[error("{0}; split the batch")]
    TooLarge(String),
    #[error(
        "this position is too large to solve for a request: {0}; try `can-i-win query`, or more picks"
    )]
    TooCostly(#[from] SolveError),
    #[error("this batch has used up its time for solving large positions; ask for this one again")]
    BatchTimeUsed,
    #[error("the service is busy solving other requests; try again in a moment")]
    Busy,
    #[error("the service failed on this request")]
    Internal,
}

/// What is wrong.
#[derive(Serialize, ToSchema)]
pub(super) struct Failure {
    error: String,
}

impl ApiError {
    fn status(&self) -> StatusCode {
        match self {
            Self::BadRequest(_) | Self::Game(_) => StatusCode::BAD_REQUEST,
            Self::NotFound => StatusCode::NOT_FOUND,
            Self::WrongMethod => StatusCode::METHOD_NOT_ALLOWED,
            Self::Timeout => StatusCode::REQUEST_TIMEOUT,
            Self::TooLarge(_) => StatusCode::PAYLOAD_TOO_LARGE,
            Self::TooCostly(_) => StatusCode::UNPROCESSABLE_ENTITY,
            Self::BatchTimeUsed | Self::Busy => StatusCode::SERVICE_UNAVAILABLE,
            Self::Internal => StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        Self { error: error.to_string() }
    }
}

impl IntoResponse for ApiError {
    fn into_response(self) -> Response {
        let retry = matches!(self, Self::Busy).then_some([(header::RETRY_AFTER, "1")]);
        (self.status(), retry, [(header::CACHE_CONTROL, "no-store")], Json(Failure::from(self)))
            .into_response()
    }
}
