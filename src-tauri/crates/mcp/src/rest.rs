//! Published routes for programs: run one, ask how a run stands, and describe them all.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::json;
use waymark_api::{Api, ApiError, ErrorCode, Id, Nothing, Reply, Result, RunPublished, Status};

use crate::link::Link;
use crate::openapi;
use crate::tools::arguments::Arguments;

/// Many clients give a request 30 s.
const PATIENCE_MS: u64 = 25_000;
const LONGEST_KEY: usize = 255;
const EXAMPLE: &str = r#"Send JSON such as {"inputs": {"month": "2026-11"}}."#;

pub fn router(link: Arc<Link>, port: u16) -> Router {
    let describe = async move |State(link): State<Arc<Link>>| {
        let offer = async { link.client().await?.get_offer(Nothing {}).await };
        offer.await.map_or_else(refusal, |offer| {
            Json(openapi::document(&offer.published, port)).into_response()
        })
    };
    Router::new()
        .route("/v1/routes/{route}/runs", post(start))
        .route("/v1/runs/{id}", get(show))
        .route("/v1/openapi.json", get(describe))
        .with_state(link)
}

async fn start(
    State(link): State<Arc<Link>>,
    Path(route): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let run = async {
        link.client()
            .await?
            .run_published(read(route, &headers, &body).map_err(ApiError::invalid)?)
            .await
    };
    match run.await {
        Ok(
            reply @ Reply {
                status: Status::Waiting,
                run: Some(run),
                ..
            },
        ) => (
            StatusCode::ACCEPTED,
            [(header::LOCATION, format!("/v1/runs/{run}"))],
            Json(reply),
        )
            .into_response(),
        Ok(
            reply @ Reply {
                status: Status::Error,
                ..
            },
        ) => (StatusCode::BAD_REQUEST, Json(reply)).into_response(),
        Ok(reply) => Json(reply).into_response(),
        Err(error) => refusal(error),
    }
}

async fn show(State(link): State<Arc<Link>>, Path(id): Path<i64>) -> Response {
    let run = async { link.client().await?.get_published_run(Id { id }).await };
    run.await
        .map_or_else(refusal, |reply| Json(reply).into_response())
}

fn read(route: String, headers: &HeaderMap, body: &[u8]) -> Result<RunPublished, String> {
    let body = serde_json::from_slice(if body.is_empty() { b"{}" } else { body })
        .map_err(|error| format!("The body is no JSON object: {error}. {EXAMPLE}"))?;
    let mut given = Arguments::new(body, &["inputs", "profile"])
        .map_err(|problem| format!("{problem} {EXAMPLE}"))?;
    let key = headers.get("idempotency-key").map(|key| {
        let key = key
            .to_str()
            .ok()
            .filter(|key| (1..=LONGEST_KEY).contains(&key.len()));
        key.map(String::from).ok_or(format!(
            "An Idempotency-Key has from 1 to {LONGEST_KEY} ASCII characters."
        ))
    });
    Ok(RunPublished {
        route,
        inputs: given.inputs("inputs")?.unwrap_or_default(),
        profile: given.text("profile")?,
        key: key.transpose()?,
        patience_ms: PATIENCE_MS,
    })
}

fn refusal(error: ApiError) -> Response {
    let status = error.status();
    let code = match error.code {
        ErrorCode::Invalid => StatusCode::BAD_REQUEST,
        ErrorCode::NotFound => StatusCode::NOT_FOUND,
        ErrorCode::Conflict => StatusCode::UNPROCESSABLE_ENTITY,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    };
    (code, Json(json!({ "status": status, "text": format!("{}: {error}", status.word()), "values": {} }))).into_response()
}
