//! Fetches one file through the browser, with the tab's cookies, and hands it to the page.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use crate::connection::Session;
use crate::now;

const LARGEST_FILE: usize = waymark_route::wire::LARGEST_BODY;
/// The browser has acted on these already.
const SPENT_HEADERS: [&str; 4] = [
    "content-encoding",
    "content-length",
    "transfer-encoding",
    "set-cookie",
];

pub struct Fetched {
    pub sent_at: f64,
    pub cookies: Vec<(String, String)>,
    pub body: String,
    headers: Vec<Value>,
}

pub fn digest_of(body: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(body)
}

/// The names and values that a request to this address would carry.
pub fn cookies_for(
    session: &Session,
    url: &str,
) -> impl Future<Output = Option<Vec<(String, String)>>> + use<> {
    let asked = session.call::<Value, _>("Network.getCookies", json!({"urls": [url]}));
    async {
        let pair = |cookie: &Value| (cookie["name"].to_string(), cookie["value"].to_string());
        let mut pairs: Vec<_> = asked.await.ok()?["cookies"]
            .as_array()?
            .iter()
            .map(pair)
            .collect();
        pairs.sort();
        Some(pairs)
    }
}

/// Nothing unless it comes whole, as text and with the status 200.
pub async fn fetch(session: &Session, tab: &str, url: &str) -> Option<Fetched> {
    let (cookies, sent_at) = (cookies_for(session, url), now());
    let options = json!({"frameId": tab, "url": url, "options": {"disableCache": false, "includeCredentials": true}});
    let loaded: Value = session
        .call("Network.loadNetworkResource", options)
        .await
        .ok()?;
    let (resource, stream) = (&loaded["resource"], loaded["resource"]["stream"].as_str()?);
    let read =
        || session.call::<Value, _>("IO.read", json!({"handle": stream, "size": LARGEST_FILE}));
    let (first, rest) = tokio::join!(read(), read());
    session.post("IO.close", json!({"handle": stream}));
    let (first, rest) = (first.ok()?, rest.ok()?);
    let is_whole = resource["httpStatusCode"] == 200
        && first["base64Encoded"] != true
        && rest["data"] == ""
        && rest["eof"] == true;
    let headers = resource["headers"]
        .as_object()?
        .iter()
        .filter(|(name, _)| !SPENT_HEADERS.contains(&name.to_lowercase().as_str()));
    Some(Fetched {
        sent_at,
        cookies: cookies.await?,
        body: first["data"].as_str().filter(|_| is_whole)?.into(),
        headers: headers
            .map(|(name, value)| json!({"name": name, "value": value}))
            .collect(),
    })
}

impl Fetched {
    pub fn answer(
        self,
        session: &Session,
        request: &str,
    ) -> impl Future<Output = crate::Result<Value>> + use<> {
        let answer = json!({"requestId": request, "responseCode": 200, "responseHeaders": self.headers, "body": BASE64_STANDARD.encode(self.body)});
        session.call("Fetch.fulfillRequest", answer)
    }
}
