//! The routes, and the OpenAPI document that is generated from them.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Json, Router,
    body::Body,
    extract::{FromRequestParts, MatchedPath, Path, Query, Request, State},
    http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode, Uri, header, request::Parts},
    middleware::{self, Next},
    response::{IntoResponse, Redirect, Response},
    routing::{MethodRouter, get, post},
};
use serde_json::json;
use tower_http::{
    CompressionLevel,
    compression::{
        CompressionLayer, Predicate,
        predicate::{NotForContentType, SizeAbove},
    },
    cors::{Any, CorsLayer},
};
use utoipa::OpenApi;

use super::{
    batch,
    error::{ApiError, Failure},
    info::Info,
    manual::{self, Sample},
    metrics,
    requests::{Parameters, Question},
    responses::{BatchItem, CSV, Cached, Health, JSON, LEAST_COMPRESSED_BYTES, PARQUET},
    service::Service,
};
use crate::{
    explorer::is_playable,
    game::{Game, Position},
    lookup::{Answer, Want},
    table::Table,
};

type Shared = State<Arc<Service>>;

/// Tells a page that is already open when the service has restarted with another table.
const EDITION: HeaderName = HeaderName::from_static("can-i-win-edition");
const HTML: &str = "text/html; charset=utf-8";
/// The hash is that of the one inline script in `index.html`.
const POLICY: &str =
    "default-src 'self'; script-src 'self' 'sha256-X+w4V/9DI0r8hVwtgDVuEJ4Dvqhi13wK4Fp3WfcbkOo='";

macro_rules! page_files {
    ($($type:literal: $($name:literal)*;)*) => {
        [$($((concat!("/explorer/", $name), $type, include_str!(concat!("../explorer/page/", $name))),)*)*]
    };
}

#[derive(OpenApi)]
#[openapi(
    info(title = "can-i-win", description = "Exact answers for the game Can I Win."),
    servers((url = ".", description = "Where this document is, behind any prefix")),
    paths(game, batch, grid_csv, grid_parquet, frontier_csv, frontier_parquet, info, prometheus, health)
)]
struct Api;

pub(super) fn router(service: Arc<Service>) -> Router {
    let document = serde_json::to_value(Api::openapi()).expect("the document is plain data");
    let mut routes: Vec<(&'static str, MethodRouter<Arc<Service>>)> = vec![
        ("/v1/games/{m}/{t}", get(game)),
        ("/v1/batch", post(batch)),
        ("/v1/grid.csv", get(grid_csv)),
        ("/v1/grid.parquet", get(grid_parquet)),
        ("/v1/frontier.csv", get(frontier_csv)),
        ("/v1/frontier.parquet", get(frontier_parquet)),
        ("/v1/info", get(info)),
        ("/metrics", get(prometheus)),
        ("/healthz", get(health)),
        ("/openapi.json", fixed(Cached::file(JSON, document.to_string()))),
        ("/docs", fixed(Cached::file(HTML, manual::page(&document, &samples(&service))))),
        ("/", fixed(Cached::file(HTML, include_str!("../explorer/page/index.html")))),
        // Relative, so that they hold behind any prefix.
        ("/docs/", get(async || Redirect::permanent("../docs"))),
        (
            "/index.html",
            get(async |uri: Uri| {
                Redirect::permanent(&format!("./?{}", uri.query().unwrap_or_default()))
            }),
        ),
        ("/explorer/cells", get(cells)),
        ("/explorer/views/{value}", get(view)),
        ("/explorer/playable/{m}/{t}", get(playable)),
    ];
    let files = page_files! {
        "image/svg+xml": "icon.svg";
        "text/css; charset=utf-8": "style.css";
        "text/javascript; charset=utf-8":
            "api.js" "board.js" "camera.js" "docs.js" "dom.js" "engine.js" "game.js" "gestures.js" "grid.js"
            "heatmap.js" "legend.js" "link.js" "main.js" "message.js" "painter.js" "picture.js" "service.js";
    };
    routes.extend(
        files.map(|(path, content_type, text)| (path, fixed(Cached::file(content_type, text)))),
    );

    let cors = CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD, Method::POST])
        // The wildcard covers every header but this one.
        .allow_headers(tower_http::cors::AllowHeaders::list([
            HeaderName::from_static("*"),
            header::AUTHORIZATION,
        ]))
        .expose_headers([
            header::ETAG,
            header::RETRY_AFTER,
            header::CONTENT_RANGE,
            header::ACCEPT_RANGES,
        ])
        .max_age(Duration::from_secs(3600));
    let is_worth_it =
        SizeAbove::new(LEAST_COMPRESSED_BYTES.into()).and(NotForContentType::const_new(PARQUET));
    let labels: Arc<[&'static str]> = routes.iter().map(|route| route.0).collect();
    (routes.into_iter().fold(Router::new(), |router, (path, route)| router.route(path, route)))
        .fallback(async || ApiError::NotFound)
        .method_not_allowed_fallback(async || ApiError::WrongMethod)
        .layer(
            CompressionLayer::new()
                .quality(CompressionLevel::Precise(2))
                .compress_when(is_worth_it),
        )
        .layer(middleware::map_response(explain_refused_encoding))
        .layer((middleware::from_fn_with_state((service.clone(), labels), observe), cors))
        .with_state(service)
}

async fn observe(
    State((service, labels)): State<(Arc<Service>, Arc<[&'static str]>)>,
    request: Request,
    next: Next,
) -> Response {
    let matched = request.extensions().get::<MatchedPath>().map(MatchedPath::as_str);
    let route = labels.iter().copied().find(|&label| Some(label) == matched).unwrap_or("other");
    let asked = metrics::logs_access().then(|| (request.method().clone(), request.uri().clone()));
    let started = Instant::now();
    let mut response = next.run(request).await;
    response.headers_mut().insert(EDITION, service.edition.clone());
    let (status, time) = (response.status(), started.elapsed());
    service.metrics.record(route, status, response.extensions().get().copied(), time);
    if let Some((method, uri)) = asked {
        metrics::log_access(&method, &uri, status, time);
    }
    response
}

/// The compression layer sets this status, but leaves the usual reply under it.
async fn explain_refused_encoding(response: Response) -> Response {
    match response.status() {
        StatusCode::NOT_ACCEPTABLE => ApiError::NoEncoding.into_response(),
        _ => response,
    }
}

fn fixed(file: Cached) -> MethodRouter<Arc<Service>> {
    get(async move |headers: HeaderMap| {
        (
            [(header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY))],
            file.reply_to(&headers),
        )
    })
}

/// The examples of `/docs`, with the replies that they really get.
fn samples(service: &Service) -> Vec<Sample> {
    let rules = service.rules();
    let answer = |m, t| {
        Game::with_rules(m, t, rules.clone()).ok().and_then(|game| {
            service.solves.oracle.ask(&game.start(), Want::Usual, &service.solves.limits()).ok()
        })
    };
    let sample = |route, path, reply: Option<String>| Sample { route, path, body: None, reply };
    let plain = |route| sample(route, route, None);
    vec![
        sample(
            "/v1/games/{m}/{t}",
            "/v1/games/4/6",
            answer(4, 6).and_then(|it| serde_json::to_string(&it).ok()),
        ),
        Sample {
            body: Some(r#"[{"m":2,"t":3},{"m":3,"t":4}]"#),
            ..sample(
                "/v1/batch",
                "/v1/batch",
                answer(2, 3).zip(answer(3, 4)).and_then(|it| serde_json::to_string(&it).ok()),
            )
        },
        plain("/v1/grid.csv"),
        plain("/v1/grid.parquet"),
        plain("/v1/frontier.csv"),
        plain("/v1/frontier.parquet"),
        sample("/v1/info", "/v1/info", serde_json::to_string(&service.info).ok()),
        plain("/metrics"),
        sample("/healthz", "/healthz", serde_json::to_string(&Health::OK).ok()),
    ]
}

/// The position that a URL names.
struct Asked(Position, Want);

impl FromRequestParts<Arc<Service>> for Asked {
    type Rejection = ApiError;

    async fn from_request_parts(
        parts: &mut Parts,
        service: &Arc<Service>,
    ) -> Result<Self, ApiError> {
        let Path((m, t)) = Path::from_request_parts(parts, service)
            .await
            .map_err(|it| ApiError::BadRequest(it.body_text()))?;
        let Query(parameters) =
            Query::try_from_uri(&parts.uri).map_err(|it| ApiError::BadRequest(it.body_text()))?;
        let (position, want) = Question::from_url([m, t], parameters)?.position(service.rules())?;
        Ok(Self(position, want))
    }
}

/// The answer for one position.
#[utoipa::path(
    get,
    path = "/v1/games/{m}/{t}",
    params(
        ("m" = u32, Path, description = "The pool's size", minimum = 1, maximum = 1000, example = 10),
        ("t" = i64, Path, description = "The target", example = 40),
        Parameters,
    ),
    responses(
        (status = 200, description = "The answer", body = Answer),
        (status = 304, description = "The answer still has the ETag given in If-None-Match"),
        (status = 400, description = "A bad number, pick or parameter", body = Failure),
        (status = 422, description = "The position is too large or too slow for this service", body = Failure),
        (status = 503, description = "Too many positions are waiting to be solved", body = Failure),
    )
)]
async fn game(
    State(service): Shared,
    Asked(position, want): Asked,
    request: Request,
) -> Result<Response, ApiError> {
    let answer = service.solves.answer(&position, want, true).await?;
    let mut response = Cached::answer(&answer).reply_to(request.headers());
    response.extensions_mut().insert(answer.source);
    Ok(response)
}

/// The answers for up to 20,000 positions, in order.
#[utoipa::path(
    post,
    path = "/v1/batch",
    request_body = Vec<Question>,
    responses(
        (status = 200, description = "An `Answer` for each `Question`, or a `Failure` in its place", body = Vec<BatchItem>),
        (status = 400, description = "The body is not a JSON array", body = Failure),
        (status = 408, description = "The body came too slowly", body = Failure),
        (status = 413, description = "More than 20,000 questions or 4 MiB", body = Failure),
        (status = 503, description = "Too many batches are in flight", body = Failure),
    )
)]
async fn batch(State(service): Shared, body: Body) -> Result<Response, ApiError> {
    let reply = batch::reply(body, service).await?;
    Ok(([(header::CONTENT_TYPE, JSON)], reply).into_response())
}

/// The table given with `--table`, or else every game up to M = 20, as CSV.
#[utoipa::path(
    get,
    path = "/v1/grid.csv",
    responses(
        (status = 200, description = "The table", content_type = "text/csv"),
        (status = 206, description = "The part of it that Range asks for", content_type = "text/csv"),
        (status = 304, description = "It still has the ETag given in If-None-Match"),
        (status = 416, description = "The range lies outside it", body = Failure),
    )
)]
async fn grid_csv(State(service): Shared, headers: HeaderMap) -> Response {
    service.csv.clone().reply_in_parts(&headers)
}

/// The same table, as Parquet.
#[utoipa::path(
    get,
    path = "/v1/grid.parquet",
    responses(
        (status = 200, description = "The table", content_type = "application/vnd.apache.parquet"),
        (status = 206, description = "The part of it that Range asks for", content_type = "application/vnd.apache.parquet"),
        (status = 304, description = "It still has the ETag given in If-None-Match"),
        (status = 416, description = "The range lies outside it", body = Failure),
    )
)]
async fn grid_parquet(State(service): Shared, headers: HeaderMap) -> Response {
    service.parquet.clone().reply_in_parts(&headers)
}

/// The built-in table of the standard game, as CSV. It takes ranges and ETags as the grid does.
#[utoipa::path(get, path = "/v1/frontier.csv", responses((status = 200, description = "The table", content_type = "text/csv")))]
async fn frontier_csv(State(service): Shared, headers: HeaderMap) -> Result<Response, ApiError> {
    let make = |_: &Service| Ok(Cached::file(CSV, Table::frontier().to_csv()));
    Ok(service.made_once("frontier.csv".to_owned(), make).await?.reply_in_parts(&headers))
}

/// The same table, as Parquet.
#[utoipa::path(get, path = "/v1/frontier.parquet", responses((status = 200, description = "The table", content_type = "application/vnd.apache.parquet")))]
async fn frontier_parquet(
    State(service): Shared,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    let make = |_: &Service| {
        Ok(Cached::file(PARQUET, Table::frontier().to_parquet().map_err(|_| ApiError::Internal)?))
    };
    Ok(service.made_once("frontier.parquet".to_owned(), make).await?.reply_in_parts(&headers))
}

/// The version, the rules, the tables loaded and the limits in force.
#[utoipa::path(get, path = "/v1/info", responses((status = 200, description = "All of those", body = Info)))]
async fn info(State(service): Shared) -> Response {
    Json(&service.info).into_response()
}

/// Requests, latency, queues, cache and memory, for Prometheus.
#[utoipa::path(get, path = "/metrics", responses((status = 200, description = "The metrics", content_type = "text/plain")))]
async fn prometheus(State(service): Shared) -> impl IntoResponse {
    (
        [(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")],
        service.metrics.text(&service.solves),
    )
}

/// Whether the service is up.
#[utoipa::path(get, path = "/healthz", responses((status = 200, description = "It is", body = Health)))]
async fn health() -> Json<Health> {
    Json(Health::OK)
}

async fn cells(State(service): Shared, headers: HeaderMap) -> Result<Response, ApiError> {
    let make = |service: &Service| Ok(Cached::file(JSON, service.atlas.cells()));
    Ok(service.made_once("cells".to_owned(), make).await?.reply_to(&headers))
}

async fn view(
    State(service): Shared,
    Path(name): Path<String>,
    headers: HeaderMap,
) -> Result<Response, ApiError> {
    let view =
        service.atlas.views().find(|view| view.to_string() == name).ok_or(ApiError::NotFound)?;
    let make = move |service: &Service| Ok(Cached::file(JSON, service.atlas.view(view)));
    Ok(service.made_once(name, make).await?.reply_to(&headers))
}

async fn playable(State(service): Shared, Asked(position, _): Asked) -> Result<Response, ApiError> {
    let playable = is_playable(&service.solves.oracle, &position, &service.solves.limits());
    Ok(Json(json!({"playable": playable, "playable_m": service.info.limits.playable_m}))
        .into_response())
}
