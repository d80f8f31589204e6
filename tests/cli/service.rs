use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
    time::Duration,
};

use serde_json::{Value, json};
use ureq::http::{Request, Response};

use crate::support::{BINARY, Sandbox, in_repository};

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(options: &[&str]) -> Self {
        let mut command = Command::new(BINARY);
        command
            .args(["serve", "--listen", "127.0.0.1:0"])
            .args(options)
            .current_dir(in_repository(""));
        let mut server =
            Self { child: command.stderr(Stdio::piped()).spawn().unwrap(), address: String::new() };
        let line =
            BufReader::new(server.child.stderr.take().unwrap()).lines().next().unwrap().unwrap();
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
    for (m, t, picked) in [(4, 6, ""), (20, 152, "3,7"), (24, 150, "24,1")] {
        let expected = sandbox.run(&format!("query {m} {t} --json --picked={picked}")).json();
        assert_eq!(
            server.json("GET", &format!("/v1/games/{m}/{t}?picked={picked}"), ""),
            (200, expected)
        );
    }
    let first = server.send("GET", "/v1/games/4/6", &[("origin", "https://example.org")], "");
    assert_eq!(first.headers()["access-control-allow-origin"], "*");
    assert!(first.headers()["cache-control"].to_str().unwrap().contains("max-age"));
    let known = [("if-none-match", first.headers()["etag"].to_str().unwrap())];
    assert_eq!(server.send("GET", "/v1/games/4/6", &known, "").status(), 304);
    assert_eq!(server.send("GET", "/v1/games/4/7", &known, "").status(), 200);
    let committed = std::fs::read(in_repository("output/grid.csv")).unwrap();
    assert!(*server.send("GET", "/v1/grid.csv", &[], "").body() == committed);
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
    for (at, (question, answer)) in questions.iter().zip(answers.as_array().unwrap()).enumerate() {
        match at {
            1..=3 => assert!(answer["error"].is_string(), "{answer}"),
            _ => {
                assert_eq!((&answer["t"], &answer["picked"]), (&question["t"], &question["picked"]))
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
        (&standard, game, "/v1/games/36/400?picked=1", "", 422),
        (&standard, game, "/v1/games/0/5", "", 400),
        (&standard, game, "/v1/games/four/5", "", 400),
        (&standard, game, "/v1/games/%ff/5", "", 400),
        (&standard, game, "/v1/games/4/99999999999999999999", "", 400),
        (&standard, game, "/v1/games/4/6?picked=1,1", "", 400),
        (&standard, game, "/v1/games/4/6?pick=1", "", 400),
        (&standard, batch, batch, r#"[{"m":4,"t":6},{"m":4}]"#, 200),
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
    assert!(!validator(game, "get", 200).is_valid(&json!({"m": 4, "t": 6})));
    for (method, path, status) in
        [("GET", "/nowhere", 404), ("POST", "/v1/games/4/6", 405), ("GET", batch, 405)]
    {
        let (found, reply) = server.json(method, path, "");
        assert!(found == status && reply["error"].is_string(), "{method} {path}: {found} {reply}");
    }
}

#[test]
fn slow_clients_are_dropped_and_starve_nobody() {
    let server = Server::start(&[]);
    let idle = Vec::from_iter((0..100).map(|at| server.connect(["", "GET /healthz HT"][at % 2])));
    let slow_body =
        server.connect("POST /v1/batch HTTP/1.1\r\nhost: x\r\ncontent-length: 99\r\n\r\n[");
    assert_eq!(server.json("POST", "/v1/batch", "[]"), (200, json!([])));
    assert!(rest_of(slow_body).starts_with("HTTP/1.1 408"));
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
