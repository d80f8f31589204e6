//! Every route, and what is done with each request on its way.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Router,
    extract::{MatchedPath, Request, State},
    http::{HeaderName, Method, Uri, header, request::Parts},
    middleware::{self, Next},
    response::{Redirect, Response},
    routing::{MethodRouter, get, post},
};
use pulldown_cmark::{Options, Parser, html};
use tower_http::cors::{AllowHeaders, Any, CorsLayer};

use super::{
    api::{self, Download, Shared},
    error::ApiError,
    metrics,
    responses::{Cached, JSON},
    service::Service,
};

/// Tells a page that is already open when the service has restarted with another table.
const EDITION: HeaderName = HeaderName::from_static("can-i-win-edition");
const HTML: &str = "text/html; charset=utf-8";
/// The pages' content security policy. Its hash is that of the one inline script in `index.html`.
const POLICY: &str =
    "default-src 'self'; script-src 'self' 'sha256-X+w4V/9DI0r8hVwtgDVuEJ4Dvqhi13wK4Fp3WfcbkOo='";

macro_rules! page_files {
    ($($type:literal: $($name:literal)*;)*) => {
        [$($((concat!("/explorer/", $name), $type, include_str!(concat!("../explorer/page/", $name))),)*)*]
    };
}

pub(super) fn router(service: Arc<Service>) -> Router {
    let mut public = Router::new()
        .route("/v1/games/{m}/{t}", get(api::game))
        .route("/v1/batch", post(api::batch))
        .route("/v1/info", get(api::info))
        .route("/explorer/{*route}", get(explorer))
        .route("/openapi.json", fixed(JSON, api::document().to_string()));
    for download in Download::all() {
        public = public.route(
            &download.path(),
            get(move |service, request| download.reply_to(service, request)),
        );
    }

    let to_the_page =
        async |uri: Uri| Redirect::permanent(&format!("./?{}", uri.query().unwrap_or_default()));
    let private = Router::new()
        .route("/metrics", get(api::prometheus))
        .route("/healthz", get(api::health))
        .route("/docs", fixed(HTML, api_page()))
        .route("/", fixed(HTML, include_str!("../explorer/page/index.html").to_owned()))
        // Relative, so that they hold behind any prefix.
        .route("/docs/", get(async || Redirect::permanent("../docs")))
        .route("/index.html", get(to_the_page));
    let files = page_files! {
        "image/svg+xml": "icon.svg";
        "text/css; charset=utf-8": "style.css";
        "text/javascript; charset=utf-8":
            "api.js" "board.js" "camera.js" "docs.js" "dom.js" "engine.js" "game.js" "gestures.js" "grid.js"
            "heatmap.js" "legend.js" "link.js" "main.js" "painter.js" "pool.js" "service.js";
    };
    for (path, content_type, text) in files {
        public = public.route(path, fixed(content_type, text.to_owned()));
    }

    let [public, private] =
        [public, private].map(|it| it.method_not_allowed_fallback(async || ApiError::WrongMethod));
    (public.layer(any_origin()).merge(private))
        .fallback(async || ApiError::NotFound)
        .layer(middleware::from_fn_with_state(service.clone(), observe))
        .with_state(service)
}

/// The manual's page about the routes, as HTML.
fn api_page() -> String {
    let (mut body, markdown) = (String::new(), include_str!("../../../docs/api.md"));
    html::push_html(&mut body, Parser::new_ext(markdown, Options::ENABLE_TABLES));
    include_str!("../explorer/page/docs.html").replace("<!-- manual -->", &body)
}

/// Lets any web page call the API and load the page's files, which a sandboxed frame needs. The
/// metrics are left out: any web page could otherwise read those of a visitor's own service.
fn any_origin() -> CorsLayer {
    CorsLayer::new()
        .allow_origin(Any)
        .allow_methods([Method::GET, Method::HEAD, Method::POST])
        // The wildcard covers every header but this one.
        .allow_headers(AllowHeaders::list([HeaderName::from_static("*"), header::AUTHORIZATION]))
        .expose_headers([
            EDITION,
            header::ETAG,
            header::RETRY_AFTER,
            header::CONTENT_RANGE,
            header::ACCEPT_RANGES,
        ])
        .max_age(Duration::from_secs(3600))
}

async fn observe(State(service): Shared, request: Request, next: Next) -> Response {
    let route = request.extensions().get::<MatchedPath>().cloned();
    let asked = metrics::logs_access().then(|| (request.method().clone(), request.uri().clone()));
    let started = Instant::now();
    let mut response = next.run(request).await;
    response.headers_mut().insert(EDITION, service.edition.clone());
    let (status, time) = (response.status(), started.elapsed());
    let route = route.as_ref().map_or("other", MatchedPath::as_str);
    service.metrics.record(route, status, response.extensions().get().copied(), time);
    if let Some((method, uri)) = asked {
        metrics::log_access(&method, &uri, status, time);
    }
    response
}

fn fixed(content_type: &'static str, text: String) -> MethodRouter<Arc<Service>> {
    let file = Cached::file(content_type, text);
    get(async move |request: Parts| {
        ([(header::CONTENT_SECURITY_POLICY, POLICY)], file.reply_to(&request))
    })
}

async fn explorer(State(service): Shared, request: Parts) -> Result<Response, ApiError> {
    let route = request.uri.path().trim_start_matches("/explorer/").to_owned();
    // Those about one game are small and without number. The others are a few large files.
    let is_small = route.starts_with("games/") || route.starts_with("play/");
    let path = route.clone();
    let make = move |service: &Service| {
        let reply = service.explorer.reply(&route, &service.solves.limits());
        Ok(Cached::file(JSON, reply.ok_or(ApiError::NotFound)?))
    };
    if is_small { make(&service) } else { service.file(&path, make).await }?.reply_to(&request)
}
