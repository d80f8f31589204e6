//! Many questions in one request. They are planned as a whole, and the reply is made as the client
//! reads it.

use std::{
    io::{self, Write},
    sync::Arc,
    time::Duration,
};

use axum::body::{Body, Bytes, HttpBody};
use flate2::write::GzEncoder;
use futures_util::stream;
use http_body_util::{BodyExt, LengthLimitError, Limited};
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value, value::RawValue};
use tokio::sync::OwnedSemaphorePermit;
use utoipa::ToSchema;

use super::{
    budget::{MAX_BODY_BYTES, MAX_QUESTIONS, REQUEST_TIMEOUT},
    error::{ApiError, Failure},
    responses::compressor,
    service::Service,
    solves::{QueuedWork, StopIfDropped},
};
use crate::{
    Cancel, Limits, Position, SolveError, Want,
    lookup::{Answer, Answers, Batch, Defaults, Form},
};

/// A client that is still sending would miss an early refusal, so this much is read and dropped.
const MAX_DRAINED_BYTES: usize = 16 * MAX_BODY_BYTES;
/// A piece of the reply is made in one turn of the quick queue.
const PIECE_BYTES: usize = 256 << 10;
/// A batch's pieces on their way, and its compressor.
const OVERHEAD_BYTES: usize = 1 << 20;
/// The memory for each question as it was read, and more for its plan and for its answer if it takes
/// solving.
const QUESTION_BYTES: usize = 150;
const SOLVING_BYTES: usize = 300;
const LEAST_WINDOW_BYTES: usize = 256 << 10;

/// An answer, or what is wrong with its question.
#[derive(Serialize, ToSchema)]
#[serde(untagged)]
pub(super) enum BatchItem {
    Answer(Answer),
    Failure(Failure),
}

/// A question's row in the batch and what it wants, or why it cannot be read.
type Item = Result<(usize, Want), String>;

/// What is left of one reply.
struct Reply {
    service: Arc<Service>,
    items: std::vec::IntoIter<Item>,
    batch: Arc<Batch<Arc<Position>>>,
    windows: std::ops::Range<usize>,
    answers: Answers,
    time_left: Duration,
    gzip: Option<GzEncoder<Vec<u8>>>,
    has_begun: bool,
    _memory: OwnedSemaphorePermit,
}

pub(super) async fn reply(
    body: Body,
    defaults: Defaults,
    service: Arc<Service>,
    is_compressed: bool,
) -> Result<Body, ApiError> {
    let read = tokio::time::timeout(REQUEST_TIMEOUT, read(body, &service));
    let (body, memory) = read.await.map_err(|_| ApiError::Timeout)??;
    let stop = StopIfDropped::default();
    let cancel = stop.0.clone();
    let plan = move || Reply::plan(&body, &defaults, service, memory, cancel);
    let mut reply = tokio::task::spawn_blocking(plan).await.map_err(|_| ApiError::Internal)??;
    reply.gzip = is_compressed.then(compressor);
    let pieces = stream::unfold(Some(reply), async |reply| match reply?.next_piece().await {
        Ok((piece, reply)) => Some((Ok(piece), (reply.items.len() > 0).then_some(reply))),
        Err(error) => Some((Err(error), None)),
    });
    Ok(Body::from_stream(pieces))
}

fn memory_for(body_bytes: usize, questions: usize, takes_solving: bool) -> usize {
    let each = QUESTION_BYTES + if takes_solving { 2 * SOLVING_BYTES } else { 0 };
    // The picks take twice the memory of their text.
    OVERHEAD_BYTES + 2 * body_bytes + each * questions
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
    let most_questions = MAX_QUESTIONS.min(announced / r#"{"m":4,"t":6},"#.len());
    let bytes = memory_for(announced.min(MAX_BODY_BYTES), most_questions, true);
    let refusal = match service.batch_memory(bytes) {
        _ if announced > MAX_DRAINED_BYTES => return Err(too_large()),
        _ if announced > MAX_BODY_BYTES => too_large(),
        Err(busy) => busy,
        Ok(memory) => match Limited::new(&mut body, MAX_BODY_BYTES).collect().await {
            Ok(all) => return Ok((all.to_bytes(), memory)),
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

fn items(body: &[u8]) -> Result<Vec<&RawValue>, ApiError> {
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
    serde_json::from_slice(json).map_err(malformed)
}

fn question(item: &RawValue, defaults: &Defaults) -> Result<(Position, Want), String> {
    const FORM: &str = r#"a question is an object such as {"m":10,"t":40,"picked":[3,7]}"#;
    const MAX_ITEM_BYTES: usize = 1 << 18;
    let object = Some(item.get()).filter(|text| text.len() <= MAX_ITEM_BYTES);
    let object: serde_json::Map<_, _> =
        object.and_then(|it| serde_json::from_str(it).ok()).ok_or(FORM)?;
    let text = |value| match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        other => other.to_string(),
    };
    defaults.question(object.into_iter().map(|(name, value)| (name, text(value))))
}

impl Reply {
    fn plan(
        body: &[u8],
        defaults: &Defaults,
        service: Arc<Service>,
        mut memory: OwnedSemaphorePermit,
        cancel: Cancel,
    ) -> Result<Self, ApiError> {
        let texts = items(body)?;
        let mut asked = Vec::new();
        let items = Vec::from_iter(texts.into_iter().map(|text| {
            let (position, want) = question(text, defaults)?;
            asked.push((Arc::new(position), want));
            Ok((asked.len() - 1, want))
        }));
        let (solves, window) =
            (&service.solves, LEAST_WINDOW_BYTES.max(SOLVING_BYTES * items.len()));
        let limits = solves.limits().cancelled_by(cancel);
        let batch = Batch::plan(&solves.oracle, asked, Form::Whole, &limits, Some(window as u64));
        let batch = Arc::new(batch.map_err(|_| ApiError::Internal)?);
        let needed = memory_for(body.len(), items.len(), batch.has_work(batch.windows()));
        drop(memory.split(memory.num_permits().saturating_sub(needed >> 10)));
        Ok(Self {
            items: items.into_iter(),
            windows: batch.windows(),
            answers: Answers::default(),
            time_left: solves.timeout,
            gzip: None,
            has_begun: false,
            _memory: memory,
            batch,
            service,
        })
    }

    async fn next_piece(mut self) -> Result<(Vec<u8>, Self), ApiError> {
        let solves = self.service.solves.clone();
        if self.items.as_slice().first().is_some_and(|item| !self.is_solved(item))
            && let Some(window) = self.windows.next()
        {
            let (batch, only) = (self.batch.clone(), window..window + 1);
            let (what, cost) = ("a batch".to_owned(), batch.cost(only.clone()));
            let work = batch.has_work(only).then_some(QueuedWork {
                what,
                cost,
                time: self.time_left,
                is_patient: true,
            });
            let job = move |limits: &Limits| {
                let answers = batch.solve(window, true, limits);
                let failure = batch.failures(&answers).next().map(|(_, error)| error.clone());
                (failure, answers)
            };
            // The last window's answers go first, so that the two are never held together.
            self.answers = Answers::default();
            let (answers, time) = match work {
                Some(work) => solves.run(work, job).await?,
                None => (job(&Limits::default()).1, Duration::ZERO),
            };
            (self.answers, self.time_left) = (answers, self.time_left.saturating_sub(time));
        }
        let made =
            solves.queues[0].run(true, move || self.piece().map(|piece| (piece, self))).await?;
        made.map_err(|_| ApiError::Internal)
    }

    fn is_solved(&self, item: &Item) -> bool {
        !item.as_ref().is_ok_and(|(row, _)| !self.answers.rows.contains(row))
    }

    /// The next items, as far as they are solved.
    fn piece(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = 0;
        let fits = |item: &&Item| {
            let position = item.as_ref().map(|&(row, _)| self.batch.position(row));
            let before = bytes;
            bytes += position.map_or_else(String::len, Answer::most_json_bytes);
            before < PIECE_BYTES && self.is_solved(item)
        };
        let count = self.items.as_slice().iter().take_while(fits).count();
        let items = Vec::from_iter(self.items.by_ref().take(count));
        let texts = items.into_par_iter().map(|item| serde_json::to_vec(&self.answer(item)));
        let mut piece = texts.collect::<Result<Vec<_>, _>>()?.join(&b',');
        piece.insert(0, if std::mem::replace(&mut self.has_begun, true) { b',' } else { b'[' });
        let is_last = self.items.len() == 0;
        piece.extend(is_last.then_some(b']'));
        let Some(gzip) = &mut self.gzip else { return Ok(piece) };
        gzip.write_all(&piece)?;
        if is_last { gzip.try_finish() } else { gzip.flush() }?;
        Ok(std::mem::take(gzip.get_mut()))
    }

    fn answer(&self, item: Item) -> BatchItem {
        let answer = item.map_err(ApiError::BadRequest).and_then(|(row, want)| {
            self.batch.answer(&self.answers, row).map_err(|error| match error {
                SolveError::TooSlow { .. } => ApiError::TooSlow(format!(
                    "a batch has {:?} for all its solving; split it, use measures=outcome, or ask after more picks",
                    self.service.solves.timeout
                )),
                _ => ApiError::unsolvable(&error, want),
            })
        });
        answer.map_or_else(
            |error| BatchItem::Failure(error.into()),
            |it| BatchItem::Answer(it.into_owned()),
        )
    }
}
