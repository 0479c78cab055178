//! Published routes, as another program runs them over HTTP.

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use waymark_api::{Endpoint, HostApi, SetEndpoint};

use crate::support::{Stage, Waymark};

async fn ask(endpoint: &Endpoint, request: &str, headers: &str, body: &str) -> (u16, Value) {
    let host = endpoint.url.as_deref().unwrap().split('/').nth(2).unwrap();
    let token = endpoint.token.as_deref().unwrap();
    let mut stream = tokio::net::TcpStream::connect(host).await.unwrap();
    let head = format!(
        "{request} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n{headers}"
    );
    stream
        .write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .await
        .unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).await.unwrap();
    (
        answer[9..12].parse().unwrap(),
        serde_json::from_str(answer.split_once("\r\n\r\n").unwrap().1).unwrap_or_default(),
    )
}

#[tokio::test]
async fn a_repeated_key_gets_the_first_answer_and_starts_nothing() {
    let mut waymark = Waymark::start().await;
    let stage = Stage::showing(
        r#"<label>Name <input id=n></label><button onclick="act(n.value, 'Saved')">Save</button>"#,
    )
    .await;
    let mut task = waymark.task(&stage);
    task.call.inputs.insert("name".into(), "Zoe".into());
    task.learn("fill textbox \"Name\" \"{{name}}\"\nclick button \"Save\"")
        .await;
    let on = SetEndpoint {
        on: true,
        port: None,
    };
    let endpoint = waymark.client.set_endpoint(on).await.unwrap();
    let (run, key, ada) = (
        "POST /v1/routes/do-the-job/runs",
        "Idempotency-Key: a\r\n",
        r#"{"inputs": {"name": "Ada"}}"#,
    );
    assert_eq!(ask(&endpoint, run, key, ada).await.0, 404);
    waymark.said(&["publish", "do the job"]).await;

    let (first, twin) = tokio::join!(ask(&endpoint, run, key, ada), ask(&endpoint, run, key, ada));
    assert_eq!(first.1["run"], twin.1["run"]);
    let shown = ask(
        &endpoint,
        &format!("GET /v1/runs/{}", first.1["run"]),
        "",
        "",
    )
    .await;
    assert_eq!((shown.0, &shown.1["status"]), (200, &json!("done")));
    waymark.crash().await;
    let endpoint = waymark.client.set_endpoint(on).await.unwrap();
    assert_eq!(ask(&endpoint, run, key, ada).await, shown);
    for (headers, body, code) in [
        (key, r#"{"inputs": {"name": "Bo"}}"#, 422),
        ("", "{}", 400),
        ("", "[", 400),
        ("Origin: http://a.test\r\n", ada, 403),
        ("", ada, 200),
    ] {
        assert_eq!(
            ask(&endpoint, run, headers, body).await.0,
            code,
            "{headers}{body}"
        );
    }
    assert_eq!(stage.take_effects(), ["Zoe", "Ada", "Ada"]);
    let document = ask(&endpoint, "GET /v1/openapi.json", "", "").await.1;
    assert!(
        document["paths"]["/v1/routes/do-the-job/runs"]["post"]["requestBody"]
            .to_string()
            .contains(r#""required":["name"]"#)
    );
}
