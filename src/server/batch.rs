//! Many questions in one request. The reply is made as the client reads it, so a slow reader holds
//! only its questions and a little of their answers.

use std::{
    io::{self, Write},
    sync::Arc,
    time::{Duration, Instant},
};

use axum::body::{Body, Bytes, HttpBody};
use flate2::write::GzEncoder;
use futures_util::stream;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::Serialize;
use serde_json::{Value, value::RawValue};
use tokio::sync::OwnedSemaphorePermit;
use utoipa::ToSchema;

use super::{
    budget::{MAX_BODY_BYTES, MAX_QUESTIONS, REQUEST_TIMEOUT},
    error::{ApiError, Failure},
    responses::compressor,
    service::Service,
};
use crate::lookup::{Answer, question};

/// A client that is still sending would miss an early refusal, so this much is read and dropped.
const MAX_DRAINED_BYTES: usize = 16 * MAX_BODY_BYTES;
/// How long a batch may hold a thread that also serves others.
const TURN: Duration = Duration::from_micros(200);
const PIECE_BYTES: usize = 32 << 10;
/// A batch's list of items, its pieces on their way, and its compressor.
const OVERHEAD_BYTES: usize = 1 << 20;

/// An answer, or what is wrong with its question.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub(super) enum BatchItem {
    Answer(Answer),
    Failure(Failure),
}

/// What is left of one reply.
struct Reply {
    service: Arc<Service>,
    items: std::vec::IntoIter<Bytes>,
    gzip: Option<GzEncoder<Vec<u8>>>,
    /// The bracket or the comma that comes before the next item.
    mark: u8,
    _room: OwnedSemaphorePermit,
}

pub(super) async fn reply(
    body: Body,
    service: Arc<Service>,
    is_compressed: bool,
) -> Result<Body, ApiError> {
    let read = tokio::time::timeout(REQUEST_TIMEOUT, read(body, &service));
    let (body, _room) = read.await.map_err(|_| ApiError::Timeout)??;
    let items = tokio::task::spawn_blocking(move || items(&body)).await;
    let items = items.map_err(|_| ApiError::Internal)??.into_iter();
    let gzip = is_compressed.then(compressor);
    let reply = Reply { service, items, gzip, mark: b'[', _room };
    let pieces = stream::unfold(Some(reply), async |reply| {
        let mut reply = reply?;
        let piece = reply.next_piece().await;
        Some((piece, (reply.items.len() > 0).then_some(reply)))
    });
    Ok(Body::from_stream(pieces))
}

async fn read(
    mut body: Body,
    service: &Service,
) -> Result<(Bytes, OwnedSemaphorePermit), ApiError> {
    let too_large = || {
        ApiError::TooLarge(format!(
            "the body is larger than the limit of {} MiB",
            MAX_BODY_BYTES >> 20
        ))
    };
    let announced = body.size_hint().exact().map_or(MAX_BODY_BYTES, |size| size as usize);
    let kibibytes = (announced.min(MAX_BODY_BYTES) + OVERHEAD_BYTES) >> 10;
    let refusal = match service.batch_room.clone().try_acquire_many_owned(kibibytes as u32) {
        _ if announced > MAX_DRAINED_BYTES => return Err(too_large()),
        _ if announced > MAX_BODY_BYTES => too_large(),
        Err(_) => ApiError::Busy,
        Ok(room) => match Limited::new(&mut body, MAX_BODY_BYTES).collect().await {
            Ok(all) => return Ok((all.to_bytes(), room)),
            Err(error) if error.is::<LengthLimitError>() => too_large(),
            Err(error) => {
                return Err(ApiError::BadRequest(format!("the body cannot be read: {error}")));
            }
        },
    };
    let mut rest = Limited::new(body, MAX_DRAINED_BYTES);
    while let Some(Ok(_)) = rest.frame().await {}
    Err(refusal)
}

fn items(body: &Bytes) -> Result<Vec<Bytes>, ApiError> {
    let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let malformed = |error| {
        ApiError::BadRequest(format!("the body must be a JSON array of questions: {error}"))
    };
    // Counted first, since listing two million tiny items would take more than the body.
    let count =
        serde_json::from_slice::<Vec<serde::de::IgnoredAny>>(json).map_err(malformed)?.len();
    if count > MAX_QUESTIONS {
        return Err(ApiError::TooLarge(format!(
            "{count} questions are more than the limit of {MAX_QUESTIONS}"
        )));
    }
    let items: Vec<&RawValue> = serde_json::from_slice(json).map_err(malformed)?;
    Ok(items.into_iter().map(|item| body.slice_ref(item.get().as_bytes())).collect())
}

impl Reply {
    async fn next_piece(&mut self) -> io::Result<Vec<u8>> {
        let (mut piece, mut turn_began) = (Vec::new(), Instant::now());
        while piece.len() < PIECE_BYTES
            && let Some(item) = self.items.next()
        {
            let answer = self.answer(&item).await;
            piece.push(std::mem::replace(&mut self.mark, b','));
            let item =
                answer.map_or_else(|error| BatchItem::Failure(error.into()), BatchItem::Answer);
            serde_json::to_writer(&mut piece, &item)?;
            // Nothing above need wait, so other requests get their turn here.
            if turn_began.elapsed() > TURN || piece.len() >= PIECE_BYTES {
                tokio::task::yield_now().await;
                turn_began = Instant::now();
            }
        }
        let is_last = self.items.len() == 0;
        piece
            .extend((self.mark == b'[').then_some(b'[').into_iter().chain(is_last.then_some(b']')));
        let Some(gzip) = &mut self.gzip else { return Ok(piece) };
        gzip.write_all(&piece)?;
        if is_last { gzip.try_finish() } else { gzip.flush() }?;
        Ok(std::mem::take(gzip.get_mut()))
    }

    async fn answer(&self, item: &[u8]) -> Result<Answer, ApiError> {
        const FORM: &str = r#"a question is an object such as {"m":10,"t":40,"picked":[3,7]}"#;
        const MAX_ITEM_BYTES: usize = 1 << 18;
        let object = (item.len() <= MAX_ITEM_BYTES).then(|| serde_json::from_slice(item).ok());
        let object: serde_json::Map<_, _> =
            object.flatten().ok_or(ApiError::BadRequest(FORM.to_owned()))?;
        let text = |value| match value {
            Value::Null => String::new(),
            Value::String(text) => text,
            other => other.to_string(),
        };
        let asked = question(
            object.into_iter().map(|(name, value)| (name, text(value))),
            &self.service.rules,
        );
        let (position, want) = asked.map_err(ApiError::BadRequest)?;
        self.service.solves.answer(&position, want).await
    }
}
