//! The routes, and the OpenAPI document that is generated from them.

use std::{sync::Arc, time::Duration};

use axum::{
    Json, Router,
    body::Body,
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, Method, header},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get, post},
};
use tower_http::cors::{Any, CorsLayer};
use utoipa::OpenApi;

use super::{
    Service,
    error::{ApiError, Failure},
    requests::{self, Question},
    responses::{BatchItem, Cached, Health, JSON},
};
use crate::lookup::Answer;

type Shared = State<Arc<Service>>;

const SCRIPT: &str = "text/javascript; charset=utf-8";
const EXPLORER: [(&str, &str, &str); 9] = [
    ("/", "text/html; charset=utf-8", include_str!("explorer/index.html")),
    ("/explorer/icon.svg", "image/svg+xml", include_str!("explorer/icon.svg")),
    ("/explorer/style.css", "text/css; charset=utf-8", include_str!("explorer/style.css")),
    ("/explorer/main.js", SCRIPT, include_str!("explorer/main.js")),
    ("/explorer/api.js", SCRIPT, include_str!("explorer/api.js")),
    ("/explorer/board.js", SCRIPT, include_str!("explorer/board.js")),
    ("/explorer/dom.js", SCRIPT, include_str!("explorer/dom.js")),
    ("/explorer/heatmap.js", SCRIPT, include_str!("explorer/heatmap.js")),
    ("/explorer/palette.js", SCRIPT, include_str!("explorer/palette.js")),
];

#[derive(OpenApi)]
#[openapi(
    info(title = "can-i-win", description = "Exact answers for the game Can I Win."),
    paths(game, batch, grid_csv, grid_parquet, health)
)]
struct Api;

pub(super) fn router(service: Arc<Service>) -> Router {
    let openapi = serde_json::to_vec(&Api::openapi()).expect("the document is plain data");
    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD, Method::POST])
        .allow_headers(Any)
        .expose_headers([header::ETAG])
        .max_age(Duration::from_secs(3600));
    let api = Router::new()
        .route("/v1/games/{m}/{t}", get(game))
        .route("/v1/batch", post(batch))
        .route("/v1/grid.csv", get(grid_csv))
        .route("/v1/grid.parquet", get(grid_parquet))
        .route("/healthz", get(health))
        .route("/openapi.json", fixed(Cached::file(JSON, openapi)));
    let add = |router: Router<_>, (path, content_type, text)| {
        router.route(path, fixed(Cached::file(content_type, text)))
    };
    EXPLORER
        .into_iter()
        .fold(api, add)
        .fallback(async || ApiError::NotFound)
        .method_not_allowed_fallback(async || ApiError::WrongMethod)
        .layer(cors)
        .with_state(service)
}

fn fixed(file: Cached) -> MethodRouter<Arc<Service>> {
    get(async move |headers: HeaderMap| {
        let mut response = file.reply_to(&headers);
        response.headers_mut().insert(
            header::CONTENT_SECURITY_POLICY,
            HeaderValue::from_static("default-src 'self'"),
        );
        response
    })
}

/// The answer for one position.
#[utoipa::path(
    get,
    path = "/v1/games/{m}/{t}",
    params(
        ("m" = u32, Path, description = "The pool's size", minimum = 1, maximum = 1000, example = 10),
        ("t" = i64, Path, description = "The target", example = 40),
        ("picked" = Option<String>, Query, description = "The picks made so far, in order", example = "3,7"),
    ),
    responses(
        (status = 200, description = "The answer", body = Answer),
        (status = 304, description = "The answer still has the ETag given in If-None-Match"),
        (status = 400, description = "A bad number, pick or parameter", body = Failure),
        (status = 422, description = "The position is too large to solve for a request", body = Failure),
        (status = 503, description = "Too many large positions are waiting to be solved", body = Failure),
    )
)]
async fn game(State(service): Shared, request: Request) -> Result<Response, ApiError> {
    let position = Question::from_uri(request.uri())?.position(service.rules())?;
    let answer = match service.look_up(&position) {
        Some(answer) => answer,
        None => service.clone().solves.run(move || service.solve(&position)).await?,
    };
    Ok(Cached::answer(&answer).reply_to(request.headers()))
}

/// The answers for up to 20,000 positions, in order.
#[utoipa::path(
    post,
    path = "/v1/batch",
    request_body = Vec<Question>,
    responses(
        (status = 200, description = "An answer for each question, or an error in its place", body = Vec<BatchItem>),
        (status = 400, description = "The body is not a JSON array", body = Failure),
        (status = 408, description = "The body came too slowly", body = Failure),
        (status = 413, description = "More than 20,000 questions or 4 MiB, or 48 MiB of answers", body = Failure),
        (status = 503, description = "Too many batches are waiting", body = Failure),
    )
)]
async fn batch(State(service): Shared, body: Body) -> Result<Response, ApiError> {
    let body = requests::read_body(body).await?;
    let reply = service.clone().batches.run(move || service.answer_batch(&body)).await?;
    Ok(([(header::CONTENT_TYPE, JSON)], reply).into_response())
}

/// The table being served, as CSV.
#[utoipa::path(get, path = "/v1/grid.csv", responses((status = 200, description = "The table", content_type = "text/csv")))]
async fn grid_csv(State(service): Shared, headers: HeaderMap) -> Response {
    service.csv.clone().reply_to(&headers)
}

/// The table being served, as Parquet.
#[utoipa::path(
    get,
    path = "/v1/grid.parquet",
    responses((status = 200, description = "The table", content_type = "application/vnd.apache.parquet"))
)]
async fn grid_parquet(State(service): Shared, headers: HeaderMap) -> Response {
    service.parquet.clone().reply_to(&headers)
}

/// Whether the service is up.
#[utoipa::path(get, path = "/healthz", responses((status = 200, description = "It is", body = Health)))]
async fn health() -> Json<Health> {
    Json(Health { status: "ok" })
}
