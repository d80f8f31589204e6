//! Many questions in one request. The reply is made as the client reads it, so a slow reader holds
//! only its questions and a little of their answers.

use std::{
    convert::Infallible,
    pin::Pin,
    sync::Arc,
    task::{Context, Poll},
    time::{Duration, Instant},
};

use axum::body::{Body, Bytes, HttpBody};
use hyper::body::Frame;
use serde_json::value::RawValue;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};

use super::{
    connections::REQUEST_TIMEOUT, error::ApiError, requests::Question, responses::BatchItem,
    service::Service,
};

pub(super) const MAX_QUESTIONS: usize = 20_000;
pub(super) const MAX_BODY_BYTES: usize = 4 << 20;
/// A client that is still sending would miss an early refusal, so this much is read and dropped.
const MAX_DRAINED_BYTES: usize = 16 * MAX_BODY_BYTES;
const SOLVING_TIME: Duration = Duration::from_secs(5);
/// How long a batch may hold a thread that also serves others.
const TURN: Duration = Duration::from_micros(200);
const PIECE_BYTES: usize = 32 << 10;
/// A batch's list of items, its pieces on their way, and its compressor.
const OVERHEAD_BYTES: usize = 1 << 20;

pub(super) async fn reply(body: Body, service: Arc<Service>) -> Result<Body, ApiError> {
    let (body, room) = tokio::time::timeout(REQUEST_TIMEOUT, read(body, &service.batch_room))
        .await
        .map_err(|_| ApiError::Timeout)??;
    let items = tokio::task::spawn_blocking(move || items(&body)).await;
    let items = items.map_err(|_| ApiError::Internal)??;
    let (sender, pieces) = mpsc::channel(1);
    tokio::spawn(async move {
        tokio::select! {
            () = write(items, &service, &sender) => {}
            () = sender.closed() => {}
        }
    });
    Ok(Body::new(Reply { pieces, _room: room }))
}

/// `room` has a permit for each kibibyte that all batches together may take.
async fn read(
    mut body: Body,
    room: &Arc<Semaphore>,
) -> Result<(Bytes, OwnedSemaphorePermit), ApiError> {
    let too_large = ApiError::TooLarge(format!(
        "the body is larger than the limit of {} MiB",
        MAX_BODY_BYTES >> 20
    ));
    let announced = body.size_hint().exact().map_or(MAX_BODY_BYTES, |size| size as usize);
    if announced > MAX_DRAINED_BYTES {
        return Err(too_large);
    }
    let kibibytes = (announced.min(MAX_BODY_BYTES) + OVERHEAD_BYTES) >> 10;
    let room = room.clone().try_acquire_many_owned(kibibytes as u32).map_err(|_| ApiError::Busy);
    let is_kept = room.is_ok() && announced <= MAX_BODY_BYTES;
    let (mut bytes, mut length) = (Vec::with_capacity(if is_kept { announced } else { 0 }), 0);
    while length <= MAX_DRAINED_BYTES
        && let Some(frame) =
            std::future::poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
    {
        let frame = frame
            .map_err(|error| ApiError::BadRequest(format!("the body cannot be read: {error}")))?;
        let data = frame.into_data().unwrap_or_default();
        length += data.len();
        if is_kept && length <= MAX_BODY_BYTES {
            bytes.extend_from_slice(&data);
        }
    }
    if length > MAX_BODY_BYTES { Err(too_large) } else { Ok((bytes.into(), room?)) }
}

fn items(body: &Bytes) -> Result<Vec<Bytes>, ApiError> {
    let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
    let malformed = |error| {
        ApiError::BadRequest(format!("the body must be a JSON array of questions: {error}"))
    };
    // Counted first, since listing two million tiny items would take more than the body.
    match serde_json::from_slice::<Vec<serde::de::IgnoredAny>>(json).map_err(malformed)?.len() {
        ..=MAX_QUESTIONS => {}
        count => {
            return Err(ApiError::TooLarge(format!(
                "{count} questions are more than the limit of {MAX_QUESTIONS}"
            )));
        }
    }
    let items: Vec<&RawValue> = serde_json::from_slice(json).map_err(malformed)?;
    Ok(items.into_iter().map(|item| body.slice_ref(item.get().as_bytes())).collect())
}

async fn write(items: Vec<Bytes>, service: &Service, sender: &mpsc::Sender<Bytes>) {
    let mut piece = vec![b'['];
    let mut time_left = SOLVING_TIME;
    let mut turn_began = Instant::now();
    for (index, item) in items.iter().enumerate() {
        let started = Instant::now();
        let answer = match Question::from_json(item)
            .and_then(|question| question.position(service.rules()))
        {
            Ok((position, want)) => {
                service.solves.answer(&position, want, !time_left.is_zero()).await
            }
            Err(error) => Err(error),
        };
        time_left = time_left.saturating_sub(started.elapsed());
        piece.extend((index > 0).then_some(b','));
        let item = answer.map_or_else(|error| BatchItem::Failure(error.into()), BatchItem::Answer);
        serde_json::to_writer(&mut piece, &item).expect("an answer is plain data");
        if piece.len() >= PIECE_BYTES
            && sender.send(std::mem::take(&mut piece).into()).await.is_err()
        {
            return;
        }
        // Nothing above need wait, so other requests get their turn here.
        if turn_began.elapsed() > TURN {
            tokio::task::yield_now().await;
            turn_began = Instant::now();
        }
    }
    piece.push(b']');
    let _ = sender.send(piece.into()).await;
}

struct Reply {
    pieces: mpsc::Receiver<Bytes>,
    _room: OwnedSemaphorePermit,
}

impl HttpBody for Reply {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        self.pieces.poll_recv(context).map(|piece| piece.map(|bytes| Ok(Frame::data(bytes))))
    }
}
