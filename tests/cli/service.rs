use std::{
    io::{BufRead, BufReader, Lines, Read, Write},
    net::TcpStream,
    process::{Child, ChildStderr, Command, Stdio},
    time::Duration,
};

use serde_json::{Value, json};
use ureq::http::{Request, Response};

use crate::support::{BINARY, Sandbox, in_repository};

struct Server {
    child: Child,
    address: String,
    log: Option<Lines<BufReader<ChildStderr>>>,
}

impl Server {
    fn start(options: &[&str]) -> Self {
        Self::logging("", options)
    }

    fn logging(level: &str, options: &[&str]) -> Self {
        let mut command = Command::new(BINARY);
        command
            .args(["serve", "--listen", "127.0.0.1:0"])
            .args(options)
            .env("RUST_LOG", level)
            .current_dir(in_repository(""));
        let mut server = Self {
            child: command.stderr(Stdio::piped()).spawn().unwrap(),
            address: String::new(),
            log: None,
        };
        let log = server.log.insert(BufReader::new(server.child.stderr.take().unwrap()).lines());
        let line = log.next().unwrap().unwrap();
        server.address = line.strip_prefix("Listening on http://").expect(&line).to_owned();
        server
    }

    fn send(
        &self,
        method: &str,
        path: &str,
        headers: &[(&str, &str)],
        body: &str,
    ) -> Response<Vec<u8>> {
        let request =
            Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request =
            headers.iter().fold(request, |request, &(name, value)| request.header(name, value));
        let agent = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .build()
            .new_agent();
        let response = agent.run(request.body(body).unwrap()).unwrap();
        response.map(|body| body.into_with_config().limit(64 << 20).read_to_vec().unwrap())
    }

    fn json(&self, method: &str, path: &str, body: &str) -> (u16, Value) {
        let response = self.send(method, path, &[], body);
        assert_eq!(response.headers()["content-type"], "application/json");
        (response.status().as_u16(), serde_json::from_slice(response.body()).unwrap())
    }

    fn get(&self, path: &str) -> TcpStream {
        self.connect(&format!("GET {path} HTTP/1.1\r\nhost: x\r\nconnection: close\r\n\r\n"))
    }

    fn metric(&self, name: &str) -> f64 {
        let text = String::from_utf8(self.send("GET", "/metrics", &[], "").into_body()).unwrap();
        let value = text.lines().find_map(|line| line.strip_prefix(&format!("can_i_win_{name} ")));
        value.map_or(0.0, |value| value.parse().unwrap())
    }

    fn wait_for(&self, name: &str, value: f64) {
        let is_there = |_| {
            std::thread::sleep(Duration::from_millis(5));
            self.metric(name) == value
        };
        assert!((0..6000).any(is_there), "{name} is {}", self.metric(name));
    }

    fn connect(&self, opening: &str) -> TcpStream {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        stream.write_all(opening.as_bytes()).unwrap();
        stream
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn rest_of(mut stream: TcpStream) -> String {
    let mut text = String::new();
    stream.read_to_string(&mut text).unwrap();
    text
}

#[test]
fn answers_are_those_of_query_and_can_be_cached_from_anywhere() {
    let (server, sandbox) = (Server::start(&[]), Sandbox::new());
    for (m, t, picked) in [(4, 6, ""), (20, 152, "3,7"), (24, 150, "24,1"), (100, 101, "")] {
        let expected = sandbox.run(&format!("query {m} {t} --json --picked={picked}")).json();
        assert_eq!(
            server.json("GET", &format!("/v1/games/{m}/{t}?picked={picked}"), ""),
            (200, expected)
        );
    }
    for measures in ["outcome", "plies", "grundy"] {
        for (m, t, picked) in [(22, 100, "22,21"), (24, 150, ""), (9, 30, "")] {
            let query = sandbox
                .run(&format!("query {m} {t} --json --picked={picked} --measures {measures}"));
            let row = format!("m;t;picked\n{m};{t};{picked}");
            let batch = sandbox.pipe(&row, &format!("batch - --json --measures {measures}")).json();
            let served = server.json(
                "GET",
                &format!("/v1/games/{m}/{t}?picked={picked}&measures={measures}"),
                "",
            );
            assert_eq!((&query.json(), &served.1), (&batch, &batch));
        }
    }
    assert_eq!(server.json("GET", "/v1/info", "").1["limits"]["playable_m"], 40);
    let first = server.send("GET", "/v1/games/4/6", &[("origin", "https://example.org")], "");
    assert_eq!(first.headers()["access-control-allow-origin"], "*");
    assert!(first.headers()["cache-control"].to_str().unwrap().contains("max-age"));
    let private = server.send("GET", "/metrics", &[("origin", "https://example.org")], "");
    assert_eq!(private.headers().get("access-control-allow-origin"), None);
    let known = [("if-none-match", first.headers()["etag"].to_str().unwrap())];
    assert_eq!(server.send("GET", "/v1/games/4/6", &known, "").status(), 304);
    assert_eq!(server.send("GET", "/v1/games/4/7", &known, "").status(), 200);
    let committed = std::fs::read(in_repository("output/grid.csv")).unwrap();
    assert!(*server.send("GET", "/v1/grid.csv", &[], "").body() == committed);
}

/// The usual memoised solution for M = 20. Bit `i` of `used` is set once `i` has been picked.
fn wins(memo: &mut [Option<bool>], used: usize, gap: i64) -> bool {
    if memo[used].is_none() {
        let mut left = (1..=20).rev().filter(|pick| used >> pick & 1 == 0);
        memo[used] = Some(gap > 0 && left.any(|pick| !wins(memo, used | 1 << pick, gap - pick)));
    }
    memo[used] == Some(true)
}

#[test]
fn a_batch_keeps_its_order_and_puts_errors_in_place() {
    let mut questions = Vec::from_iter(
        (0..10_000).map(|at| json!({"m": 20, "t": 30 + at % 150, "picked": [1 + at % 20]})),
    );
    questions[1] = json!({"m": 4, "t": 6, "picked": [9]});
    questions[2] = json!({"m": 4, "t": 6, "picks": [1]});
    questions[3] = json!([4, 6, []]);
    let (status, answers) =
        Server::start(&[]).json("POST", "/v1/batch", &json!(questions).to_string());
    assert_eq!((status, answers.as_array().unwrap().len()), (200, 10_000));
    let mut solved = std::collections::HashMap::new();
    for (at, (question, answer)) in questions.iter().zip(answers.as_array().unwrap()).enumerate() {
        match at {
            1..=3 => assert!(answer["error"].is_string(), "{answer}"),
            _ => {
                let (t, pick) =
                    (question["t"].as_i64().unwrap(), question["picked"][0].as_u64().unwrap());
                let memo = solved.entry(t).or_insert_with(|| vec![None; 1 << 21]);
                let wins = wins(memo, 1 << pick, t - pick as i64);
                assert_eq!(
                    [&answer["t"], &answer["picked"], &answer["can_win"]],
                    [&question["t"], &question["picked"], &json!(wins)]
                );
            }
        }
    }
}

#[test]
fn every_reply_has_the_right_status_and_fits_the_openapi_document() {
    let server = Server::start(&["--table", "tests/fixtures/format-1/other-rules.parquet"]);
    let standard = Server::start(&["--table", "output/frontier/grid.parquet"]);
    let document = server.json("GET", "/openapi.json", "").1;
    let validator = |route: &str, method: &str, status: u16| {
        let mut schema = document["paths"][route][method]["responses"][status.to_string()]["content"]["application/json"]["schema"].clone();
        assert!(schema.is_object(), "{route} does not list {status}");
        schema["components"] = document["components"].clone();
        jsonschema::draft202012::new(&schema).unwrap()
    };
    let (game, batch) = ("/v1/games/{m}/{t}", "/v1/batch");
    let (too_many, too_long) = (json!(vec![0; 20_001]).to_string(), " ".repeat(5 << 20));
    for (server, route, path, body, status) in [
        (&server, game, "/v1/games/3/9?picked=2,2", "", 200),
        (&standard, game, "/v1/games/10/40?picked=3", "", 200),
        (&standard, game, "/v1/games/3/7", "", 200),
        (&standard, game, "/v1/games/36/400", "", 200),
        (&standard, game, "/v1/games/45/400?picked=1", "", 422),
        (&standard, game, "/v1/games/36/400?measures=plies", "", 422),
        (
            &standard,
            game,
            "/v1/games/10/100?copies=unlimited&rule=exact&numbers=&measures=",
            "",
            200,
        ),
        (&standard, game, "/v1/games/10/40?picked=3&picked=7", "", 200),
        (&standard, game, "/v1/games/4/6?copies=0", "", 400),
        (&standard, "/v1/info", "/v1/info", "", 200),
        (&standard, game, "/v1/games/0/5", "", 400),
        (&standard, game, "/v1/games/four/5", "", 400),
        (&standard, game, "/v1/games/%ff/5", "", 400),
        (&standard, game, "/v1/games/4/99999999999999999999", "", 400),
        (&standard, game, "/v1/games/4/6?picked=1,1", "", 400),
        (&standard, game, "/v1/games/4/6?pick=1", "", 400),
        (&standard, batch, batch, r#"[{"m":4,"t":6},{"m":4}]"#, 200),
        (&standard, "/v1/frontier.csv", "/v1/frontier.csv?rule=exact", "", 400),
        (&standard, "/v1/info", "/v1/info?x", "", 400),
        (&standard, batch, "/v1/batch?rule=exact", "[]", 200),
        (&standard, batch, "/v1/batch?picked=1", "[]", 400),
        (&standard, batch, "/v1/batch?measures=all", "[]", 400),
        (&standard, batch, batch, "[{", 400),
        (&standard, batch, batch, too_many.as_str(), 413),
        (&standard, batch, batch, too_long.as_str(), 413),
        (&standard, "/healthz", "/healthz", "", 200),
    ] {
        let method = if route == batch { "POST" } else { "GET" };
        let (found, reply) = server.json(method, path, body);
        assert_eq!(found, status, "{path}: {reply}");
        assert!(
            validator(route, &method.to_lowercase(), status).is_valid(&reply),
            "{path}: {reply}"
        );
    }
    let file = &document["paths"]["/v1/frontier.parquet"]["get"]["responses"]["200"]["content"];
    assert_eq!(file["application/vnd.apache.parquet"]["schema"]["format"], "binary");
    assert!(!validator(game, "get", 200).is_valid(&json!({"m": 4, "t": 6})));
    for (method, path, status) in
        [("GET", "/nowhere", 404), ("POST", "/v1/games/4/6", 405), ("GET", batch, 405)]
    {
        let (found, reply) = server.json(method, path, "");
        assert!(found == status && reply["error"].is_string(), "{method} {path}: {found} {reply}");
    }
}

#[test]
fn the_openapi_document_admits_every_field_of_a_question() {
    let document = Server::start(&[]).json("GET", "/openapi.json", "").1;
    let schema =
        json!({"$ref": "#/components/schemas/Question", "components": document["components"]});
    let validator = jsonschema::draft202012::new(&schema).unwrap();
    assert!(validator.is_valid(&json!({
        "m": 3, "t": 9, "picked": [2], "rule": "exact", "copies": "unlimited", "numbers": [2, 3, 5],
        "measures": "plies",
    })));
    assert!(!validator.is_valid(&json!({"m": 3, "t": 9, "rule": "misere"})));
    let parameters = &document["paths"]["/v1/games/{m}/{t}"]["get"]["parameters"];
    assert!(parameters.as_array().unwrap().iter().all(|it| it["description"].is_string()));
}

#[test]
fn the_page_about_the_api_names_every_route_and_every_field_of_an_answer() {
    let server = Server::start(&[]);
    let page = String::from_utf8(server.send("GET", "/docs", &[], "").into_body()).unwrap();
    let document = server.json("GET", "/openapi.json", "").1;
    let fields = |name: &str| &document["components"]["schemas"][name]["properties"];
    for names in [&document["paths"], fields("Question"), fields("Answer")] {
        for name in names.as_object().unwrap().keys() {
            assert!(page.contains(&format!("{name}</code>")), "{name}");
        }
    }
}

#[test]
fn slow_clients_are_dropped_and_starve_nobody() {
    let server = Server::start(&["--idle-timeout", "2"]);
    let idle = Vec::from_iter((0..100).map(|at| server.connect(["", "GET /healthz HT"][at % 2])));
    let slow_body =
        server.connect("POST /v1/batch HTTP/1.1\r\nhost: x\r\ncontent-length: 99\r\n\r\n[");
    assert_eq!(server.json("POST", "/v1/batch", "[]"), (200, json!([])));
    let refusal = rest_of(slow_body);
    assert!(refusal.starts_with("HTTP/1.1 408") && refusal.contains("connection: close"));
    assert!(idle.into_iter().all(|stream| !rest_of(stream).contains("200 OK")));
}

#[cfg(unix)]
#[test]
fn sigterm_finishes_the_request_in_flight() {
    let mut server = Server::start(&[]);
    let body = r#"[{"m":4,"t":6}]"#;
    let head = format!(
        "POST /v1/batch HTTP/1.1\r\nhost: x\r\nexpect: 100-continue\r\ncontent-length: {}\r\n\r\n",
        body.len()
    );
    let mut stream = server.connect(&head);
    stream.read_exact(&mut [0; "HTTP/1.1 100 Continue\r\n\r\n".len()]).unwrap();
    Sandbox::new().shell(&format!("kill -TERM {}", server.child.id())).ok();
    while TcpStream::connect(&server.address).is_ok() {
        std::thread::sleep(Duration::from_millis(5));
    }
    stream.write_all(body.as_bytes()).unwrap();
    assert!(rest_of(stream).contains(r#""winning_moves":[1]"#));
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_port_in_use_gets_a_clear_message() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let run = Sandbox::new().run(&format!("serve --listen {}", taken.local_addr().unwrap()));
    run.refused_with(&["already in use", "--listen"]);
}

#[test]
fn rules_come_with_each_request_and_numbers_may_have_a_point() {
    let server = Server::start(&[]);
    let asked = server.json("GET", "/v1/games/6/31?rule=exact&copies=4", "").1;
    assert_eq!(asked["winning_moves"], json!([1, 2, 5]));
    let batch = r#"[{"m":6.0,"t":31,"rule":"exact","copies":4.0,"picked":[]}]"#;
    assert_eq!(server.json("POST", "/v1/batch", batch).1, json!([asked]));
}

#[test]
fn files_come_in_ranges_or_compressed_and_with_the_right_headers() {
    let server = Server::start(&[]);
    let send = |method, headers: &[(&str, &str)]| server.send(method, "/v1/grid.csv", headers, "");
    let (whole, tail) = (send("GET", &[]), send("GET", &[("range", "bytes=-8")]));
    let size = whole.body().len();
    assert_eq!((tail.status().as_u16(), &tail.body()[..]), (206, &whole.body()[size - 8..]));
    assert_eq!(tail.headers()["content-range"], format!("bytes {}-{}/{size}", size - 8, size - 1));
    assert_eq!(send("HEAD", &[("range", "bytes=-8")]).status(), 200);
    assert_eq!(send("GET", &[("range", "bytes=9999999-")]).status(), 416);
    assert_eq!(send("GET", &[("range", "bytes=0-1"), ("if-range", "\"old\"")]).status(), 200);
    assert!(send("GET", &[("accept-encoding", "gzip")]).body().len() < size / 4);
    let unchanged = send("HEAD", &[("if-none-match", whole.headers()["etag"].to_str().unwrap())]);
    assert_eq!(
        (unchanged.status().as_u16(), unchanged.headers().get("content-length")),
        (304, None)
    );
    let preflight = send(
        "OPTIONS",
        &[("origin", "https://example.org"), ("access-control-request-method", "GET")],
    );
    assert!(
        preflight.headers()["access-control-allow-headers"]
            .to_str()
            .unwrap()
            .contains("authorization")
    );
}

#[test]
fn costly_solves_are_shared_queued_refused_and_stopped_while_cheap_ones_go_on() {
    let server = Server::start(&["--threads", "1", "--solve-timeout", "600"]);
    let costly = |t: u32| {
        server.get(&format!(
            "/v1/games/36/{t}?picked=1&numbers={}",
            Vec::from_iter((1..=36).map(|it| it.to_string())).join(",")
        ))
    };
    let mut clients = vec![costly(500), costly(500)];
    server.wait_for("solves_shared_total", 1.0);
    clients.extend((420..490).map(costly));
    server.wait_for("queue_heavy_waiting", 64.0);
    let busy = server.send("GET", "/v1/games/36/400?picked=1", &[], "");
    assert_eq!(
        (busy.status().as_u16(), busy.headers()["retry-after"].to_str().unwrap()),
        (503, "1")
    );
    for _ in 0..2 {
        assert_eq!(server.json("GET", "/v1/games/21/30", "").1["plies"], 3);
    }
    assert_eq!(server.json("GET", "/v1/games/100/260?picked=50", "").1["source"], "search");
    assert!(
        server.metric("cache_hits_total") == 1.0 && server.metric("queue_heavy_waiting") > 50.0
    );
    drop(clients);
    server.wait_for("queue_heavy_waiting", 0.0);
    server.wait_for("queue_heavy_running", 0.0);
    assert!(server.metric("solves_abandoned_total") > 50.0);
}

#[cfg(target_os = "linux")]
#[test]
fn slow_readers_of_large_batches_share_one_bound() {
    let server = Server::start(&["--memory", "300M"]);
    let body = json!(vec![json!({"m": 45, "t": 5}); 20_000]).to_string();
    let post = format!(
        "POST /v1/batch HTTP/1.1\r\nhost: x\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut readers = Vec::from_iter((0..40).map(|_| BufReader::new(server.connect(&post))));
    let statuses = Vec::from_iter(readers.iter_mut().map(|it| it.lines().next().unwrap().unwrap()));
    let some_have = |status| statuses.iter().any(|line| line.contains(status));
    assert!(some_have("200") && some_have("503"), "{statuses:?}");
    assert!(crate::support::peak_bytes(server.child.id()).unwrap() < 300_000_000);
}

#[cfg(target_os = "linux")]
#[test]
fn clients_that_ask_for_gzip_and_do_not_read_stay_within_the_memory() {
    let server = Server::start(&["--memory", "160MiB"]);
    for table in ["frontier", "wide"] {
        let files = ["csv", "parquet"].map(|format| format!("/v1/{table}.{format}"));
        let views = ["outcome", "laws"].map(|value| format!("/explorer/views/{table}/{value}"));
        for path in files.iter().chain(&views).chain([&format!("/explorer/cells/{table}")]) {
            assert_eq!(server.send("GET", path, &[], "").status(), 200);
        }
    }
    let get = "GET /v1/frontier.csv HTTP/1.1\r\nhost: x\r\naccept-encoding: gzip\r\n\r\n";
    let mut clients = Vec::from_iter((0..500).map(|_| server.connect(get)));
    clients.iter_mut().for_each(|client| client.read_exact(&mut [0]).unwrap());
    assert!(crate::support::peak_bytes(server.child.id()).unwrap() < 160 << 20);
}

#[test]
fn a_compressed_batch_is_the_plain_one() {
    let (server, body) =
        (Server::start(&[]), json!(vec![json!({"m": 20, "t": 99}); 300]).to_string());
    let packed =
        server.send("POST", "/v1/batch", &[("accept-encoding", "gzip")], &body).into_body();
    let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(&packed[..])).unwrap();
    assert!(unpacked.as_bytes() == server.send("POST", "/v1/batch", &[], &body).body());
}

#[test]
fn a_client_that_closes_its_sending_side_still_gets_its_answer() {
    let server = Server::start(&[]);
    let stream = server.get("/v1/games/21/30");
    stream.shutdown(std::net::Shutdown::Write).unwrap();
    assert!(rest_of(stream).contains(r#""plies":3"#));
}

#[test]
fn requests_are_counted_and_logged_and_cannot_forge_a_line() {
    let mut server = Server::logging("access=debug", &[]);
    server.json("GET", "/v1/games/4/6", "");
    server.json("GET", "/x%0Aforged", "");
    assert_eq!(
        server.metric(r#"requests_total{route="/v1/games/{m}/{t}",status="200",source="table"}"#),
        1.0
    );
    assert_eq!(server.metric(r#"requests_total{route="other",status="404",source="none"}"#), 1.0);
    let metrics = String::from_utf8(server.send("GET", "/metrics", &[], "").into_body()).unwrap();
    assert!(metrics.contains("# TYPE can_i_win_requests_total counter\n"), "{metrics}");
    let log = Vec::from_iter(server.log.take().unwrap().take(3).map(Result::unwrap));
    assert!(
        log[0].contains("started") && log[1].contains(r#"uri="/v1/games/4/6" status=200"#),
        "{log:?}"
    );
    assert!(log[2].contains(r#"uri="/x%0Aforged" status=404"#), "{log:?}");
}

#[test]
fn a_batch_whose_client_has_left_stops_and_no_cheap_one_waits_for_it() {
    let server = Server::start(&["--threads", "1", "--solve-timeout", "6000"]);
    let body = json!(Vec::from_iter((400..600).map(|t| json!({"m": 36, "t": t, "picked": [1]}))))
        .to_string();
    let post = format!(
        "POST /v1/batch HTTP/1.1\r\nhost: x\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    let client = server.connect(&post);
    server.wait_for("queue_heavy_running", 1.0);
    let cheap = server.json("POST", "/v1/batch", r#"[{"m":22,"t":100,"picked":[1]}]"#).1;
    assert!(cheap[0]["plies"].is_number() && server.metric("queue_heavy_running") == 1.0);
    drop(client);
    server.wait_for("queue_heavy_running", 0.0);
    assert_eq!(server.metric("solves_abandoned_total"), 1.0);
}

#[test]
fn a_batch_refuses_its_dearest_items_to_keep_the_time_and_answers_the_rest() {
    let server = Server::start(&["--threads", "1", "--solve-timeout", "2"]);
    let item = |m, t| json!({"m": m, "t": t, "picked": [1]});
    let mut items = Vec::from_iter((380..400).map(|t| item(34, t)));
    items.extend([item(45, 500), item(24, 150), item(21, 100), item(4, 6)]);
    let answers = server.json("POST", "/v1/batch", &json!(items).to_string()).1;
    let kinds = Vec::from_iter(answers.as_array().unwrap().iter().map(|it| it["kind"].as_str()));
    assert!(kinds[..20].contains(&Some("too_slow")) && kinds[..20].contains(&None), "{kinds:?}");
    assert_eq!(kinds[20..], [Some("too_large"), None, None, None]);
    assert!(answers.to_string().contains("split it"));
}

#[test]
fn the_parameters_of_a_batch_are_the_defaults_of_its_items() {
    let (server, body) =
        (Server::start(&[]), r#"[{"m":6,"t":31},{"m":6,"t":31,"copies":2,"measures":"outcome"}]"#);
    let alone = ["copies=4&measures=grundy", "copies=2&measures=outcome"]
        .map(|own| server.json("GET", &format!("/v1/games/6/31?rule=exact&{own}"), "").1);
    assert_eq!(
        server.json("POST", "/v1/batch?rule=exact&copies=4&measures=grundy", body).1,
        json!(alone)
    );
}

/// Positions of a few games, so that many can share a walk, and of every kind of source.
fn seeded_questions() -> Vec<(u32, i64, Vec<u32>)> {
    use proptest::{
        prelude::*,
        test_runner::{RngAlgorithm, TestRng},
    };

    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let games = [(12, 40), (25, 170), (26, 196), (31, 230), (39, 150), (70, 200), (150, 1510)];
    let question = |&(m, t): &(u32, i64)| {
        let mut position = can_i_win::Game::new(m, t).unwrap().start();
        for _ in 0..random.random_range(0..7) {
            let _ = position.play(random.random_range(1..=m));
        }
        (m, t, position.picked().to_vec())
    };
    games.iter().cycle().take(175).map(question).collect()
}

#[test]
fn an_answer_depends_on_no_front_no_count_of_threads_and_no_other_question() {
    let (server, sandbox, questions) = (Server::start(&[]), Sandbox::new(), seeded_questions());
    let limits = can_i_win::Limits::default();
    let items = json!(Vec::from_iter(
        questions.iter().map(|(m, t, picked)| json!({"m": m, "t": t, "picked": picked}))
    ));
    sandbox.write("questions.json", items.to_string());
    let outcome = can_i_win::Measure::Outcome.into();
    for (measures, flag, want) in
        [("", "", can_i_win::Want::Usual), ("outcome", "--measures outcome", outcome)]
    {
        let alone = Vec::from_iter(questions.iter().map(|(m, t, picked)| {
            let position = can_i_win::Game::new(*m, *t).unwrap().after(picked).unwrap();
            can_i_win::ask(&position, want, &limits).ok().map(|answer| json!(answer))
        }));
        let answered = |answer: Value| answer["error"].is_null().then_some(answer);
        let batch = |options: &str| {
            let run =
                sandbox.run(&format!("batch questions.json --json --keep-going {flag} {options}"));
            Vec::from_iter(
                run.out.lines().map(|line| answered(serde_json::from_str(line).unwrap())),
            )
        };
        let get = |(m, t, picked): &(_, _, Vec<u32>)| {
            let path = format!("/v1/games/{m}/{t}?picked={}&measures={measures}", json!(picked));
            answered(server.json("GET", &path, "").1)
        };
        let posted =
            server.json("POST", &format!("/v1/batch?measures={measures}"), &items.to_string()).1;
        for (front, answers) in [
            ("batch", batch("")),
            ("batch on one thread", batch("--threads 1 --memory 250MiB")),
            ("GET", questions.iter().map(get).collect()),
            ("POST", posted.as_array().unwrap().iter().cloned().map(answered).collect()),
        ] {
            assert_eq!(answers.len(), alone.len());
            for ((answer, alone), question) in answers.iter().zip(&alone).zip(&questions) {
                assert_eq!(answer, alone, "{front}: {question:?} {flag}");
            }
        }
        assert!(alone.iter().flatten().count() > 140);
    }
}

#[test]
fn each_failure_has_its_kind() {
    let server = Server::start(&["--solve-timeout", "1", "--threads", "1"]);
    for (path, kind) in [
        ("/v1/games/0/5", "bad_input"),
        ("/nowhere", "not_found"),
        ("/v1/games/60/900", "too_large"),
        ("/v1/games/37/560?picked=1", "too_slow"),
    ] {
        assert_eq!(server.json("GET", path, "").1["kind"], kind, "{path}");
    }
}

#[test]
fn a_strong_etag_stands_for_one_encoding_and_every_condition_is_heeded() {
    let server = Server::start(&[]);
    let send = |headers: &[(&str, &str)]| server.send("GET", "/v1/grid.csv", headers, "");
    let tag = |response: &Response<_>| response.headers()["etag"].to_str().unwrap().to_owned();
    let (gzip, first_bytes) = (("accept-encoding", "gzip"), ("range", "bytes=0-9"));
    let (plain, packed) = (tag(&send(&[])), tag(&send(&[gzip])));
    assert_eq!(packed, format!("W/{plain}"));
    for (headers, status) in [
        (vec![first_bytes, ("if-range", &packed)], 200),
        (vec![first_bytes, ("if-range", &plain), gzip], 206),
        (vec![("if-none-match", &packed), gzip], 304),
        (vec![("if-match", &plain)], 200),
    ] {
        let response = send(&headers);
        let varies = response
            .headers()
            .get_all("vary")
            .iter()
            .any(|it| it.to_str().unwrap().contains("accept-encoding"));
        assert_eq!((response.status().as_u16(), varies), (status, true), "{headers:?}");
    }
    for (header, status) in
        [(("if-match", &*packed), 412), (("accept-encoding", "identity;q=0"), 406)]
    {
        let response = send(&[header]);
        assert!(response.status() == status && response.body().starts_with(b"{\"error\""));
    }
}

#[test]
fn the_built_in_table_and_the_usual_spellings_of_pages_are_served() {
    let (server, sandbox) = (Server::start(&[]), Sandbox::new());
    for (table, format) in [("frontier", "csv"), ("frontier", "parquet"), ("wide", "csv")] {
        let name = &format!("{table}.{format}");
        sandbox.run(&format!("export @{table} --out {name}")).ok();
        let served = server.send("GET", &format!("/v1/{name}"), &[], "").into_body();
        assert!(served == std::fs::read(sandbox.path(name)).unwrap());
    }
    for (spelling, page) in [("/docs/", "/docs"), ("/index.html?m=4&t=6", "/")] {
        assert!(
            server.send("GET", spelling, &[], "").body()
                == server.send("GET", page, &[], "").body()
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_largest_kinds_of_question_at_once_stay_within_the_least_memory() {
    let server = Server::start(&["--memory", "160MiB"]);
    let numbers = Vec::from_iter((937..=1000).map(|it: u32| it.to_string())).join(",");
    let questions = (0..4).flat_map(|at| {
        [
            format!("64/{}?numbers={numbers}", 61_984 - at),
            format!("{}/100000?copies=unlimited", 2 + 100 * at),
            format!("1000/100100?picked={}", 5 + at),
        ]
    });
    std::thread::scope(|scope| {
        for question in questions {
            let server = &server;
            scope.spawn(move || {
                assert_eq!(server.json("GET", &format!("/v1/games/{question}"), "").0, 200);
            });
        }
    });
    assert!(crate::support::peak_bytes(server.child.id()).unwrap() <= 160 << 20);
}
