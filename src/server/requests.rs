//! Questions, as they come in a URL or a body.

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{FromRequestParts, Path, Query},
    http::request::Parts,
};
use serde::Deserialize;
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::{connections::CLIENT_TIMEOUT, error::ApiError};
use crate::{
    game::{Game, Position, Rules},
    text,
};

const MAX_BATCH_QUESTIONS: usize = 20_000;
const MAX_BODY_BYTES: usize = 4 << 20;

/// A position. Unknown fields are refused, since a misspelt `picked` would change the answer.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Question {
    /// The pool's size.
    #[schema(minimum = 1, maximum = 1000, example = 10)]
    m: i64,
    /// The target.
    #[schema(example = 40)]
    t: i64,
    /// The picks made so far, in order.
    #[schema(example = json!([3, 7]))]
    picked: Option<Vec<u32>>,
}

impl Question {
    pub fn from_json(item: &RawValue) -> Result<Self, ApiError> {
        const FORM: &str = r#"a question is an object such as {"m":10,"t":40,"picked":[3,7]}"#;
        // serde would also take a list for the fields in order.
        if !item.get().starts_with('{') {
            return Err(ApiError::BadRequest(FORM.to_owned()));
        }
        serde_json::from_str(item.get()).map_err(|error| {
            let error = error.to_string();
            ApiError::BadRequest(format!(
                "{}; {FORM}",
                error.rsplit_once(" at line").map_or(&*error, |(cause, _)| cause)
            ))
        })
    }

    pub fn position(&self, rules: &Rules) -> Result<Position, ApiError> {
        Ok(Game::from_input(self.m, self.t, rules.clone())?
            .after(self.picked.as_deref().unwrap_or_default())?)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parameters {
    picked: Option<String>,
}

impl<S: Send + Sync> FromRequestParts<S> for Question {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, ApiError> {
        let path = Path::<(String, String)>::from_request_parts(parts, state).await;
        let Path((m, t)) = path.map_err(|rejection| ApiError::BadRequest(rejection.body_text()))?;
        let query = Query::<Parameters>::try_from_uri(&parts.uri);
        let Query(parameters) =
            query.map_err(|rejection| ApiError::BadRequest(rejection.body_text()))?;
        let bad =
            |name: &'static str| move |problem| ApiError::BadRequest(format!("{name}: {problem}"));
        Ok(Self {
            m: text::whole_number(&m).map_err(bad("m"))?,
            t: text::whole_number(&t).map_err(bad("t"))?,
            picked: parameters
                .picked
                .as_deref()
                .map(text::number_list)
                .transpose()
                .map_err(bad("picked"))?,
        })
    }
}

pub(super) async fn read_body(body: Body) -> Result<Bytes, ApiError> {
    let too_large = || {
        ApiError::TooLarge(format!(
            "the body is larger than the limit of {} MiB",
            MAX_BODY_BYTES >> 20
        ))
    };
    // A client that is still sending would miss an early refusal, so a body a little too large is read.
    if body.size_hint().lower() > 16 * MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    let read = async {
        let (mut body, mut bytes, mut length) = (std::pin::pin!(body), Vec::new(), 0);
        while let Some(frame) =
            std::future::poll_fn(|context| body.as_mut().poll_frame(context)).await
        {
            let frame = frame.map_err(|error| {
                ApiError::BadRequest(format!("the body cannot be read: {error}"))
            })?;
            let data = frame.into_data().unwrap_or_default();
            length += data.len();
            match length {
                ..=MAX_BODY_BYTES => bytes.extend_from_slice(&data),
                _ if length > 16 * MAX_BODY_BYTES => break,
                _ => {}
            }
        }
        if length > MAX_BODY_BYTES { Err(too_large()) } else { Ok(bytes.into()) }
    };
    tokio::time::timeout(CLIENT_TIMEOUT, read).await.map_err(|_| ApiError::Timeout)?
}

pub(super) fn batch_items(body: &[u8]) -> Result<Vec<&RawValue>, ApiError> {
    let items: Vec<&RawValue> = serde_json::from_slice(
        body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body),
    )
    .map_err(|error| {
        ApiError::BadRequest(format!("the body must be a JSON array of questions: {error}"))
    })?;
    match items.len() {
        ..=MAX_BATCH_QUESTIONS => Ok(items),
        count => Err(ApiError::TooLarge(format!(
            "{count} questions are more than the limit of {MAX_BATCH_QUESTIONS}"
        ))),
    }
}
