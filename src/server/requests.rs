//! Questions, as they come in a URL or a body.

use axum::{
    body::{Body, Bytes, HttpBody},
    http::Uri,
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

    /// From `/v1/games/{m}/{t}?picked=3,7`. axum's extractors would take longer than the lookup.
    pub fn from_uri(uri: &Uri) -> Result<Self, ApiError> {
        let bad =
            |name: &'static str| move |problem| ApiError::BadRequest(format!("{name}: {problem}"));
        let mut segments = uri.path().rsplit('/');
        let mut number =
            |name| text::whole_number(segments.next().unwrap_or_default()).map_err(bad(name));
        let (t, m, mut picked) = (number("t")?, number("m")?, None);
        let pairs = axum::extract::Query::<Vec<(String, String)>>::try_from_uri(uri);
        for (name, value) in pairs.map_err(|error| ApiError::BadRequest(error.body_text()))?.0 {
            if name != "picked" || picked.is_some() {
                let name = text::quote(&name);
                return Err(ApiError::BadRequest(format!(
                    "{name} is unknown or repeated; write the picks as ?picked=3,7"
                )));
            }
            picked = Some(text::number_list(&value).map_err(bad("picked"))?);
        }
        Ok(Self { m, t, picked })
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
