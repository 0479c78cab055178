//! The OpenAPI document of the published routes.

use serde_json::{Map, Value, json};
use waymark_api::{PublishedRoute, VERSION};

use crate::tools::published::property;

const STATUSES: [&str; 5] = ["done", "broken", "stopped", "waiting", "error"];

pub fn document(routes: &[PublishedRoute], port: u16) -> Value {
    let mut paths: Map<_, _> = routes
        .iter()
        .map(|route| {
            (
                format!("/v1/routes/{}/runs", route.route.name),
                json!({ "post": operation(route) }),
            )
        })
        .collect();
    let any = json!({ "$ref": "#/components/schemas/Reply" });
    let show = json!({
        "operationId": "get_run",
        "summary": "How a run stands. Its status is waiting for as long as it is going.",
        "parameters": [{ "name": "id", "in": "path", "required": true, "schema": { "type": "integer" } }],
        "responses": { "200": answer("Its state or result.", &any), "404": answer("No published route has that run.", &any) },
    });
    paths.insert("/v1/runs/{id}".into(), json!({ "get": show }));
    json!({
        "openapi": "3.1.0",
        "info": { "title": "Waymark", "version": VERSION },
        "servers": [{ "url": format!("http://127.0.0.1:{port}") }],
        "security": [{ "token": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": { "token": { "type": "http", "scheme": "bearer" } },
            "schemas": { "Reply": reply_with(Map::new()) },
        },
    })
}

fn operation(
    PublishedRoute {
        tool,
        route,
        typed_inputs,
        reads,
        types,
        ..
    }: &PublishedRoute,
) -> Value {
    let inputs: Map<_, _> = typed_inputs
        .iter()
        .map(|input| (input.name.clone(), property(Some(input))))
        .collect();
    let required: Vec<_> = typed_inputs
        .iter()
        .filter(|input| input.default.is_none())
        .map(|input| &input.name)
        .collect();
    let value = |name: &String| match types.get(name).map(String::as_str) {
        Some("array") => json!({ "type": "array", "items": { "type": "object" } }),
        Some(kind) => json!({ "type": kind }),
        None => json!({}),
    };
    let (own, any) = (
        reply_with(
            reads
                .iter()
                .map(|name| (name.clone(), value(name)))
                .collect(),
        ),
        json!({ "$ref": "#/components/schemas/Reply" }),
    );
    let body = json!({
        "type": "object",
        "required": if required.is_empty() { vec![] } else { vec!["inputs"] },
        "properties": { "inputs": { "type": "object", "properties": inputs, "required": required }, "profile": { "type": "string" } },
    });
    json!({
        "operationId": format!("run_{tool}"),
        "summary": route.task,
        "parameters": [{
            "name": "Idempotency-Key",
            "in": "header",
            "description": "A request that repeats a key gets the first one's run, and starts nothing.",
            "schema": { "type": "string" },
        }],
        "requestBody": { "required": true, "content": { "application/json": { "schema": body } } },
        "responses": {
            "200": answer("The run has ended. Only the status done means that it worked.", &own),
            "202": answer("It is still going, or waits for a person. Location names where to ask.", &any),
            "400": answer("The request is wrong, and nothing was done.", &any),
            "422": answer("The key came with other inputs before.", &any),
        },
    })
}

fn reply_with(values: Map<String, Value>) -> Value {
    json!({
        "type": "object",
        "required": ["status", "text", "values"],
        "properties": {
            "status": { "type": "string", "enum": STATUSES },
            "text": { "type": "string" },
            "values": { "type": "object", "properties": values },
            "route": { "type": ["string", "null"] },
            "run": { "type": ["integer", "null"] },
            "bad_data": { "type": "string", "enum": ["absent", "refused"] },
        },
    })
}

fn answer(description: &str, schema: &Value) -> Value {
    json!({ "description": description, "content": { "application/json": { "schema": schema } } })
}
