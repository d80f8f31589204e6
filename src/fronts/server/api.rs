//! The routes that programs use, and the OpenAPI document that describes them.

use std::sync::Arc;

use axum::{
    Json,
    extract::{Path, Request, State, rejection::PathRejection},
    http::{HeaderValue, header, request::Parts},
    response::{IntoResponse, Response},
};
use serde::Serialize;
use serde_json::{Value, json};
use strum::VariantArray;
use utoipa::{OpenApi, ToSchema};

use super::{
    batch::{self, BatchItem},
    error::{ApiError, Failure},
    info::Info,
    responses::{CSV, Cached, JSON, PARQUET, wants_gzip},
    service::Service,
};
use crate::{
    game::{EndRule, Measure},
    lookup::{Answer, copies_schema},
    table::{BuiltIn, file::Format},
};

pub(super) type Shared = State<Arc<Service>>;

#[derive(OpenApi)]
#[openapi(
    info(title = "can-i-win", description = "Exact answers for the game Can I Win."),
    servers((url = ".", description = "Where this document is, behind any prefix")),
    paths(game, batch, info, prometheus, health)
)]
struct Api;

/// A position. Unknown fields are refused, since a misspelt `picked` would change the answer.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only documents what `Defaults::question` reads")]
struct Question {
    /// The pool's size.
    #[schema(minimum = 1, maximum = 1000, example = 10)]
    m: u32,
    /// The target.
    #[schema(example = 40)]
    t: i64,
    /// The picks made so far, in order.
    #[schema(nullable = false, example = json!([3, 7]))]
    picked: Option<Vec<u32>>,
    /// How the game ends: `reach` or `exact`. By default, as in `/v1/info`.
    #[schema(nullable = false)]
    rule: Option<EndRule>,
    #[schema(schema_with = copies_schema, required = false)]
    copies: Option<u32>,
    /// The pool is the first M of these, in place of 1 to M.
    #[schema(nullable = false)]
    numbers: Option<Vec<u32>>,
    /// `outcome` may leave out the plies, `plies` insists on them, and `grundy` adds the Grundy value. By default the plies are given if they take about a second to find.
    #[schema(nullable = false)]
    measures: Option<Measure>,
}

/// The service is up.
#[derive(Serialize, ToSchema)]
pub(super) struct Health {
    /// Always `ok`.
    status: &'static str,
}

/// A table as a file. `None` is the service's own grid.
#[derive(Clone, Copy)]
pub(super) struct Download(Option<BuiltIn>, &'static str);

impl Download {
    pub fn all() -> impl Iterator<Item = Self> {
        let tables = [None].into_iter().chain(BuiltIn::VARIANTS.iter().copied().map(Some));
        tables.flat_map(|table| [CSV, PARQUET].map(|content_type| Self(table, content_type)))
    }

    pub fn path(self) -> String {
        format!(
            "/v1/{}.{}",
            self.0.map_or("grid", Into::into),
            if self.1 == CSV { "csv" } else { "parquet" }
        )
    }

    pub async fn reply_to(
        self,
        State(service): Shared,
        request: Parts,
    ) -> Result<Response, ApiError> {
        refuse_parameters(&request)?;
        let make = move |service: &Service| {
            let table = self.0.map_or(&*service.grid, |it| it.table());
            let bytes = table.encode(if self.1 == CSV { Format::Csv } else { Format::Parquet });
            Ok(Cached::file(self.1, bytes))
        };
        let mut response = service.file(&self.path(), make).await?.reply_to(&request)?;
        response.headers_mut().insert(header::ACCEPT_RANGES, HeaderValue::from_static("bytes"));
        Ok(response)
    }

    fn operation(self) -> Value {
        let what = match self.0 {
            None => "The table given with `--table`, or else every game up to M = 20",
            Some(table) => table.description(),
        };
        let media_type = self.1.split(';').next().unwrap_or(self.1);
        let schema = if self.1 == CSV {
            json!({"type": "string"})
        } else {
            json!({"type": "string", "format": "binary"})
        };
        let file = json!({media_type: {"schema": schema}});
        let failure = json!({JSON: {"schema": {"$ref": "#/components/schemas/Failure"}}});
        json!({
            "operationId": self.path().trim_start_matches("/v1/").replace('.', "_"),
            "summary": format!("{what}, as {}.", if self.1 == CSV { "CSV" } else { "Parquet" }),
            "responses": {
                "200": {"description": "The table", "content": file},
                "206": {"description": "The part of it that Range asks for", "content": file},
                "304": {"description": "It still has the ETag given in If-None-Match"},
                "400": {"description": "This route takes no parameter", "content": failure},
                "416": {"description": "The range lies outside it", "content": failure},
            },
        })
    }
}

pub(super) fn document() -> Value {
    let mut document = serde_json::to_value(Api::openapi()).expect("the document is plain data");
    let question = &mut document["components"]["schemas"]["Question"];
    question["additionalProperties"] = false.into();
    // A URL has the fields of a question as its parameters.
    let parameter = |name: &str| {
        let (schema, is_in_path) = (&question["properties"][name], matches!(name, "m" | "t"));
        let place = if is_in_path { "path" } else { "query" };
        json!({"name": name, "in": place, "required": is_in_path, "explode": false, "schema": schema, "description": schema["description"]})
    };
    let parameters = ["m", "t", "picked", "rule", "copies", "numbers", "measures"].map(parameter);
    document["paths"]["/v1/batch"]["post"]["parameters"] = json!(parameters[3..]);
    document["paths"]["/v1/games/{m}/{t}"]["get"]["parameters"] = json!(parameters);
    Download::all().for_each(|it| document["paths"][it.path()]["get"] = it.operation());
    document
}

/// Refuses any parameter, since ignoring one would give another reply than the one that was meant.
fn refuse_parameters(request: &Parts) -> Result<(), ApiError> {
    match request.uri.query() {
        None | Some("") => Ok(()),
        Some(_) => Err(ApiError::BadRequest(
            "this route takes no parameter; /docs describes it".to_owned(),
        )),
    }
}

/// The answer for one position.
#[utoipa::path(
    get,
    path = "/v1/games/{m}/{t}",
    responses(
        (status = 200, description = "The answer", body = Answer),
        (status = 304, description = "The answer still has the ETag given in If-None-Match"),
        (status = 400, description = "A bad number, pick or parameter", body = Failure),
        (status = 422, description = "The position is too large or too slow for this service", body = Failure),
        (status = 503, description = "Too many positions are waiting to be solved", body = Failure),
    )
)]
pub(super) async fn game(
    State(service): Shared,
    game: Result<Path<(String, String)>, PathRejection>,
    request: Request,
) -> Result<Response, ApiError> {
    let Path((m, t)) = game.map_err(|it| ApiError::BadRequest(it.body_text()))?;
    let (request, _) = request.into_parts();
    let parameters = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
    let pairs = [("m".into(), m.into()), ("t".into(), t.into())].into_iter().chain(parameters);
    let (position, want) = service.defaults.question(pairs).map_err(ApiError::BadRequest)?;
    let answer = service.solves.answer(&position, want).await?;
    let mut body = Vec::with_capacity(1024);
    serde_json::to_writer(&mut body, &answer).expect("an answer is plain data");
    let mut response = Cached::new(JSON, body).reply_to(&request)?;
    response.extensions_mut().insert(answer.source);
    Ok(response)
}

/// The answers for up to 20,000 positions, in order. A parameter is the default for every item.
#[utoipa::path(
    post,
    path = "/v1/batch",
    request_body = Vec<Question>,
    responses(
        (status = 200, description = "An `Answer` for each `Question`, or a `Failure` in its place", body = Vec<BatchItem>),
        (status = 400, description = "A bad parameter, or a body that is not a JSON array", body = Failure),
        (status = 408, description = "The body came too slowly", body = Failure),
        (status = 413, description = "More than 20,000 questions or 4 MiB", body = Failure),
        (status = 503, description = "Too many batches are in flight", body = Failure),
    )
)]
pub(super) async fn batch(State(service): Shared, request: Request) -> Result<Response, ApiError> {
    let (request, body) = request.into_parts();
    let parameters = form_urlencoded::parse(request.uri.query().unwrap_or_default().as_bytes());
    let defaults = service.defaults.changed_by(parameters).map_err(ApiError::BadRequest)?;
    let is_compressed = wants_gzip(&request)?;
    let encoding = is_compressed.then_some([(header::CONTENT_ENCODING, "gzip")]);
    let reply = batch::reply(body, defaults, service, is_compressed).await?;
    Ok(([(header::CONTENT_TYPE, JSON)], encoding, reply).into_response())
}

/// The version, the rules, the tables loaded and the limits in force.
#[utoipa::path(get, path = "/v1/info", responses(
    (status = 200, description = "The service's settings", body = Info),
    (status = 400, description = "This route takes no parameter", body = Failure),
))]
pub(super) async fn info(State(service): Shared, request: Parts) -> Result<Response, ApiError> {
    refuse_parameters(&request).map(|()| Json(&service.info).into_response())
}

/// Requests, latency, queues, cache and memory, for Prometheus.
#[utoipa::path(get, path = "/metrics", responses((status = 200, description = "The metrics", body = String, content_type = "text/plain")))]
pub(super) async fn prometheus(State(service): Shared) -> impl IntoResponse {
    let text = service.metrics.text(&service.solves, service.settings.memory);
    ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}

/// Whether the service is up.
#[utoipa::path(get, path = "/healthz", responses((status = 200, description = "The service is up", body = Health)))]
pub(super) async fn health() -> Json<Health> {
    Json(Health { status: "ok" })
}
