//! The OpenAPI document as a page for people: what each route and field means, and a line to copy.

use serde_json::Value;

/// What follows the service's address in the line to copy.
fn example(route: &str) -> String {
    match route {
        "/v1/games/{m}/{t}" => "/v1/games/10/40?picked=3,7'".to_owned(),
        "/v1/batch" => {
            r#"/v1/batch' -d '[{"m":4,"t":6},{"m":10,"t":40,"picked":[3,7]}]'"#.to_owned()
        }
        file if file.contains('.') => format!("{file}' -O"),
        _ => format!("{route}'"),
    }
}

pub(super) fn page(document: &Value) -> String {
    let schemas = &document["components"]["schemas"];
    // A field with no words of its own has those of its type.
    let meaning = |field: &Value| {
        let name = field["$ref"].as_str().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
        prose(field.get("description").unwrap_or(&schemas[name]["description"]))
    };
    let mut routes = Vec::from_iter(entries(&document["paths"]));
    routes.sort_by_key(|(path, _)| {
        (!path.contains("/games/"), !path.starts_with("/v1"), path.contains('.'))
    });
    let mut html = String::new();
    for (route, operations) in routes {
        for (method, operation) in entries(operations) {
            let parameters = operation["parameters"].as_array().into_iter().flatten();
            let parameters = parameters
                .map(|it| (it["name"].as_str().unwrap_or_default(), meaning(&it["schema"])));
            let statuses =
                entries(&operation["responses"]).map(|(status, it)| (status, meaning(it)));
            html += &format!(
                r#"<section><h2><code>{} {route}</code></h2><p>{}</p><div class="command"><pre tabindex="0">curl '<span class="base">http://127.0.0.1:8464</span>{}</pre><button type="button">Copy</button></div>{}{}</section>"#,
                method.to_uppercase(),
                prose(&operation["summary"]),
                example(route),
                table("Parameter", parameters),
                table("Status", statuses)
            );
        }
    }
    html += "<h2>Objects</h2>";
    for (name, schema) in entries(schemas).filter(|(_, it)| it["properties"].is_object()) {
        let fields =
            table("Field", entries(&schema["properties"]).map(|(name, it)| (name, meaning(it))));
        html += &format!(
            "<section id=\"{name}\"><h3>{name}</h3><p>{}</p>{fields}</section>",
            meaning(schema)
        );
    }
    include_str!("../explorer/page/docs.html").replace("<!-- routes -->", &html)
}

fn entries(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn table<'a>(head: &str, rows: impl Iterator<Item = (&'a str, String)>) -> String {
    match String::from_iter(
        rows.map(|(name, words)| format!("<tr><td><code>{name}</code></td><td>{words}</td></tr>")),
    ) {
        rows if rows.is_empty() => rows,
        rows => format!(
            "<table><thead><tr><th>{head}</th><th>Meaning</th></tr></thead><tbody>{rows}</tbody></table>"
        ),
    }
}

/// A description as HTML. All come from this crate's own comments.
fn prose(text: &Value) -> String {
    let text = text.as_str().unwrap_or_default().replace('&', "&amp;").replace('<', "&lt;");
    let parts = text.split('`').enumerate();
    parts
        .map(
            |(at, part)| if at % 2 == 1 { format!("<code>{part}</code>") } else { part.to_owned() },
        )
        .collect()
}
