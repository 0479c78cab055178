//! MCP over Streamable HTTP and the REST interface, for clients on this machine that hold the token.

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use subtle::ConstantTimeEq;
use tokio::net::TcpListener;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use waymark_api::Home;

use crate::link::{Link, Transport};
use crate::server::Server;

const PATH: &str = "/mcp";
/// A page that rebinds its own name to loopback sends that name, and is refused.
const HOSTS: [&str; 2] = ["127.0.0.1", "localhost"];
const CLOSING_PATIENCE: Duration = Duration::from_secs(1);

pub struct HttpServer {
    port: u16,
    gate: Arc<Gate>,
    serving: JoinHandle<io::Result<()>>,
}

struct Gate {
    token: String,
    closing: CancellationToken,
}

impl HttpServer {
    /// Serves the engine of this home. The port 0 is any free one.
    pub async fn start(home: Home, port: u16, token: String) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let port = listener.local_addr()?.port();
        let closing = CancellationToken::new();
        let link = Arc::new(Link::new(Transport::Http {
            home,
            closing: closing.clone(),
        }));
        let config = StreamableHttpServerConfig::default()
            .with_allowed_hosts(HOSTS)
            .with_allowed_origins(HOSTS.map(|host| format!("http://{host}:{port}")))
            .with_cancellation_token(closing.child_token());
        let sessions = Arc::new(LocalSessionManager::default());
        let rest = crate::rest::router(link.clone(), port)
            .layer(middleware::from_fn_with_state(port, refuse_pages));
        let service =
            StreamableHttpService::new(move || Ok(Server::new(link.clone())), sessions, config);
        let gate = Arc::new(Gate {
            token,
            closing: closing.clone(),
        });
        let app = Router::new()
            .route_service(PATH, service)
            .merge(rest)
            .layer(middleware::from_fn_with_state(gate.clone(), admit));
        let serving = axum::serve(listener, app).with_graceful_shutdown(closing.cancelled_owned());
        Ok(Self {
            port,
            gate,
            serving: tokio::spawn(serving.into_future()),
        })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}{PATH}", Ipv4Addr::LOCALHOST, self.port)
    }

    pub fn token(&self) -> &str {
        &self.gate.token
    }

    /// Ends every session, and frees the port.
    pub async fn close(self) {
        self.gate.closing.cancel();
        let _ = tokio::time::timeout(CLOSING_PATIENCE, self.serving).await;
    }
}

async fn admit(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    // A connection may outlive its server, and must not keep an old token alive.
    if gate.closing.is_cancelled() {
        return StatusCode::SERVICE_UNAVAILABLE.into_response();
    }
    let credentials = request
        .headers()
        .get(header::AUTHORIZATION)
        .and_then(|value| value.to_str().ok());
    let admitted = credentials
        .and_then(|text| text.split_once(' '))
        .is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("bearer")
                && token.trim().as_bytes().ct_eq(gate.token.as_bytes()).into()
        });
    if admitted {
        return pass_on(request, next).await;
    }
    let help =
        "Send the header `Authorization: Bearer TOKEN`. `waymark endpoint token` prints the token.";
    (
        StatusCode::UNAUTHORIZED,
        [(header::WWW_AUTHENTICATE, "Bearer")],
        help,
    )
        .into_response()
}

/// The checks that the MCP service makes by itself.
async fn refuse_pages(State(port): State<u16>, request: Request, next: Next) -> Response {
    if is_from_a_program(request.headers(), port) {
        return next.run(request).await;
    }
    (
        StatusCode::FORBIDDEN,
        "Call 127.0.0.1 or localhost, and not from a web page.",
    )
        .into_response()
}

fn is_from_a_program(headers: &HeaderMap, port: u16) -> bool {
    let header = |name| {
        headers
            .get(name)
            .map(|value| value.to_str().unwrap_or_default().to_lowercase())
    };
    let is_own_host = header(header::HOST)
        .is_some_and(|host| HOSTS.contains(&host.split(':').next().unwrap_or_default()));
    is_own_host
        && header(header::ORIGIN).is_none_or(|origin| {
            HOSTS
                .iter()
                .any(|host| origin == format!("http://{host}:{port}"))
        })
}

async fn pass_on(request: Request, next: Next) -> Response {
    let ends_session = request.method() == Method::DELETE;
    let mut response = next.run(request).await;
    // The official Python client takes the SDK's 202 for a failure.
    if ends_session && response.status() == StatusCode::ACCEPTED {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    response
}
