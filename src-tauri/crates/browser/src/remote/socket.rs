//! Makes a WebSocket look like the pipe of a local browser.

use std::error::Error;
use std::sync::Arc;
use std::time::Duration;

use async_tungstenite::tungstenite::Message;
use async_tungstenite::tungstenite::client::IntoClientRequest;
use async_tungstenite::tungstenite::protocol::WebSocketConfig;
use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use futures::StreamExt;
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio_rustls::{TlsConnector, rustls};
use url::Url;
use waymark_system::Pipes;

use crate::{BrowserError, Result};

/// A hosted browser may have to be started first.
const LIMIT: Duration = Duration::from_secs(60);
const LARGEST_MESSAGE: usize = 256 << 20;
const FIX: &str = "Give the ws:// or wss:// address of its DevTools protocol, or the http:// address of its debugging port";

type Attempt<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// An error names only the host, as the rest of such an address is often a key.
pub async fn connect(address: &str) -> Result<Pipes> {
    let url = Url::parse(address)
        .ok()
        .filter(|url| ["ws", "wss", "http"].contains(&url.scheme()));
    let url =
        url.ok_or_else(|| BrowserError::Launch(format!("that is no address of a browser. {FIX}")))?;
    let site = waymark_route::site_of(address).unwrap_or_default();
    let attempts = async {
        match open(url.clone(), None).await {
            // Chromium answers so to any name but its own, such as that of its container.
            Err(error) if error.to_string().contains("500") => open(url, Some("localhost")).await,
            opened => opened,
        }
    };
    let opened = tokio::time::timeout(LIMIT, attempts)
        .await
        .unwrap_or_else(|_| Err("it did not answer".into()));
    opened.map_err(|error| {
        BrowserError::Launch(format!(
            "no browser could be reached at {site}: {error}. {FIX}"
        ))
    })
}

/// `named` replaces the host in the requests, and not in where they go.
async fn open(mut url: Url, named: Option<&str>) -> Attempt<Pipes> {
    if url.scheme() == "http" {
        url = socket_of(&url, named).await?;
    }
    let host = url
        .host_str()
        .unwrap_or_default()
        .trim_matches(['[', ']'])
        .to_owned();
    let stream =
        TcpStream::connect((host.as_str(), url.port_or_known_default().unwrap_or(80))).await?;
    stream.set_nodelay(true)?;
    if url.scheme() != "wss" {
        return bridge(&url, named, stream).await;
    }
    let mut roots = rustls::RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but the other provider is a far larger C build"
    )]
    let provider = rustls::crypto::ring::default_provider();
    let config = rustls::ClientConfig::builder_with_provider(Arc::new(provider));
    let config = config
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    bridge(
        &url,
        named,
        TlsConnector::from(Arc::new(config))
            .connect(host.try_into()?, stream)
            .await?,
    )
    .await
}

/// The browser names itself as it sees itself, which behind a forwarded port is not how it is reached.
async fn socket_of(port: &Url, named: Option<&str>) -> Attempt<Url> {
    let mut asked = port.clone();
    asked.set_path(&format!(
        "{}/json/version",
        port.path().trim_end_matches('/')
    ));
    let answer = async {
        let request = reqwest::Client::builder().no_proxy().build()?.get(asked);
        named
            .into_iter()
            .fold(request, |request, host| request.header("Host", host))
            .send()
            .await?
            .error_for_status()?
            .bytes()
            .await
    };
    let answer = answer.await.map_err(|error| {
        if error.is_connect() {
            "nothing is listening there".into()
        } else {
            error.without_url().to_string()
        }
    })?;
    let version: serde_json::Value = serde_json::from_slice(&answer).unwrap_or_default();
    let own = Url::parse(
        version["webSocketDebuggerUrl"]
            .as_str()
            .ok_or("what answers there is no browser")?,
    )?;
    let mut socket = Url::parse(&port.as_str().replacen("http", "ws", 1))?;
    socket.set_path(own.path());
    socket.set_query(own.query().or(port.query()));
    Ok(socket)
}

async fn bridge(
    url: &Url,
    named: Option<&str>,
    stream: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
) -> Attempt<Pipes> {
    let mut request = url.as_str().into_client_request()?;
    if let Some(host) = named {
        request.headers_mut().insert("Host", host.parse()?);
    }
    if !url.username().is_empty() {
        let login: Vec<u8> = percent_decode_str(&format!(
            "{}:{}",
            url.username(),
            url.password().unwrap_or_default()
        ))
        .collect();
        request.headers_mut().insert(
            "Authorization",
            format!("Basic {}", BASE64_STANDARD.encode(login)).parse()?,
        );
    }
    let config = WebSocketConfig::default()
        .max_message_size(Some(LARGEST_MESSAGE))
        .max_frame_size(Some(LARGEST_MESSAGE));
    let (socket, _) =
        async_tungstenite::tokio::client_async_with_config(request, stream, Some(config)).await?;
    let (mut sender, mut receiver) = socket.split();
    let ((our_input, mut arrived), (leaving, our_output)) =
        (tokio::io::duplex(1 << 16), tokio::io::duplex(1 << 16));
    tokio::spawn(async move {
        let mut commands = BufReader::new(leaving).split(0);
        while let Ok(Some(command)) = commands.next_segment().await
            && sender
                .send(Message::text(
                    String::from_utf8_lossy(&command).into_owned(),
                ))
                .await
                .is_ok()
        {}
    });
    tokio::spawn(async move {
        while let Some(Ok(message)) = receiver.next().await {
            if message.is_text()
                && arrived
                    .write_all(&[&message.into_data()[..], &[0]].concat())
                    .await
                    .is_err()
            {
                break;
            }
        }
    });
    Ok((Box::new(our_input), Box::new(our_output)))
}
