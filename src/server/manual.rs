//! The OpenAPI document as a page for people.

use std::fmt::Write;

use serde_json::{Value, to_string};

use super::service::Service;
use crate::{Game, Want};

/// A request's path and body, and the reply that it really gets.
struct Sample<'a> {
    route: &'a str,
    path: &'a str,
    body: Option<&'a str>,
    reply: Option<String>,
}

fn sample<'a>(route: &'a str, service: &Service) -> Sample<'a> {
    let answer = |m: u32, t, picked: &[u32]| {
        let position =
            Game::with_rules(m, t, service.defaults.rules.clone()).ok()?.after(picked).ok()?;
        service.solves.oracle.ask(&position, Want::Usual, &service.solves.limits()).ok()
    };
    let (path, body, reply) = match route {
        "/v1/games/{m}/{t}" => ("/v1/games/4/6", None, answer(4, 6, &[]).map(|it| to_string(&it))),
        "/v1/batch" => {
            let answers = answer(2, 3, &[]).zip(answer(4, 6, &[2]));
            let body = r#"[{"m":2,"t":3},{"m":4,"t":6,"picked":[2]}]"#;
            (route, Some(body), answers.map(|it| to_string(&it)))
        }
        "/v1/info" => (route, None, Some(to_string(&service.info))),
        _ => (route, None, None),
    };
    Sample { route, path, body, reply: reply.and_then(Result::ok) }
}

pub(super) fn page(document: &Value, service: &Service) -> String {
    let mut html = String::new();
    let mut paths = Vec::from_iter(entries(&document["paths"]));
    paths.sort_by_key(|(path, _)| {
        (!path.contains("/games/"), !path.starts_with("/v1"), path.contains('.'))
    });
    for (path, operations) in paths {
        for operation in entries(operations) {
            route(&mut html, operation, &sample(path, service), document)
                .expect("a string takes any text");
        }
    }
    html += "<h2>Objects</h2>";
    for (name, schema) in
        entries(&document["components"]["schemas"]).filter(|(_, it)| it["properties"].is_object())
    {
        let fields = entries(&schema["properties"])
            .map(|(name, field)| [code(name), kind(field), describe(field, document)]);
        html += &format!(
            "<section id=\"{0}\"><h3>{0}</h3><p>{1}</p>{2}</section>",
            escape(name),
            describe(schema, document),
            table(["Field", "Type", "Meaning"], fields)
        );
    }
    include_str!("../explorer/page/docs.html").replace("<!-- routes -->", &html)
}

fn route(
    html: &mut String,
    (method, operation): (&String, &Value),
    sample: &Sample,
    document: &Value,
) -> std::fmt::Result {
    let summary = prose(&operation["summary"]);
    write!(
        html,
        "<section><h2><code>{} {}</code></h2><p>{summary}</p>",
        method.to_uppercase(),
        escape(sample.route)
    )?;
    let body = sample.body.map(|body| format!(" -d '{}'", escape(body))).unwrap_or_default();
    let is_file = sample.path.contains('.');
    let save = if is_file { "-O " } else { "" };
    write!(
        html,
        r#"<div class="command"><pre tabindex="0">curl {save}'<span class="base">http://127.0.0.1:8464</span>{}'{body}</pre><button type="button">Copy</button></div>"#,
        escape(sample.path)
    )?;
    if let Some(reply) = &sample.reply {
        write!(html, r#"<pre class="reply" tabindex="0">{}</pre>"#, escape(reply))?;
    }
    if let Some(parameters) = operation["parameters"].as_array() {
        let row = |it: &Value| {
            [
                code(it["name"].as_str().unwrap_or_default()),
                kind(&it["schema"]),
                describe(&it["schema"], document),
            ]
        };
        *html += &table(["Parameter", "Type", "Meaning"], parameters.iter().map(row));
    }
    let statuses = entries(&operation["responses"]).map(|(status, it)| {
        [
            escape(status),
            kind(&it["content"]["application/json"]["schema"]),
            prose(&it["description"]),
        ]
    });
    write!(html, "{}</section>", table(["Status", "Body", "Meaning"], statuses))
}

fn entries(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn table(heads: [&str; 3], rows: impl Iterator<Item = [String; 3]>) -> String {
    let heads = heads.map(|head| format!("<th>{head}</th>")).concat();
    let rows: String = rows
        .map(|row| format!("<tr>{}</tr>", row.map(|cell| format!("<td>{cell}</td>")).concat()))
        .collect();
    format!("<table><thead><tr>{heads}</tr></thead><tbody>{rows}</tbody></table>")
}

/// A schema's type, in a few words.
fn kind(schema: &Value) -> String {
    let either = |choices: &Value, name: &dyn Fn(&Value) -> String| {
        choices
            .as_array()
            .map_or_else(|| name(choices), |all| Vec::from_iter(all.iter().map(name)).join(" or "))
    };
    let word = |word: &Value| word.as_str().unwrap_or_default().to_owned();
    match schema {
        _ if let Some(name) = referred(schema) => escape(name),
        _ if schema["enum"].is_array() => either(&schema["enum"], &|it| code(&word(it))),
        _ if schema["oneOf"].is_array() => either(&schema["oneOf"], &kind),
        _ => either(&schema["type"], &|it| {
            if it == "array" { format!("list of {}", kind(&schema["items"])) } else { word(it) }
        }),
    }
}

fn referred(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.rsplit('/').next()
}

/// A field's own words, or else those of its type, with that type's choices.
fn describe(schema: &Value, document: &Value) -> String {
    let inner = schema["oneOf"]
        .as_array()
        .and_then(|all| all.iter().find(|it| referred(it).is_some()))
        .unwrap_or(schema);
    let target =
        referred(inner).map_or(&Value::Null, |name| &document["components"]["schemas"][name]);
    let words = [schema, inner, target]
        .into_iter()
        .map(|it| prose(&it["description"]))
        .find(|it| !it.is_empty());
    let choices = if target["enum"].is_array() {
        format!(" One of {}.", kind(target))
    } else {
        String::new()
    };
    words.unwrap_or_default() + &choices
}

fn prose(text: &Value) -> String {
    let parts = text.as_str().unwrap_or_default().split('`').enumerate();
    parts.map(|(at, part)| if at % 2 == 1 { code(part) } else { escape(part) }).collect()
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escape(text))
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
