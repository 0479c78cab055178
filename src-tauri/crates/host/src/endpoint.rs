//! Turns the HTTP endpoint on and off, and remembers that, its port and its token.

use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use tokio::sync::Mutex;
use waymark_api::{
    Access, ApiError, ClientSetup, Endpoint, Event, Result, SetEndpoint, replace_file,
};
use waymark_engine::Shared;
use waymark_mcp::HttpServer;
use waymark_mcp::setup::{Connection, McpClient};

const ON_NOTE: &str = "endpoint";
const PORT_NOTE: &str = "endpoint port";
const TOKEN_BYTES: usize = 32;
const ANY_PORT: u16 = 0;

enum State {
    Off,
    Listening(HttpServer),
    /// It is meant to be on.
    Failed(ApiError),
}

pub struct HttpEndpoint {
    shared: Arc<Shared>,
    state: Mutex<State>,
}

impl HttpEndpoint {
    pub fn new(shared: Arc<Shared>) -> Self {
        Self {
            shared,
            state: Mutex::new(State::Off),
        }
    }

    /// Listens again if it was on when the last engine ended.
    pub async fn resume(&self) -> Result<()> {
        if self.shared.store.note(ON_NOTE)?.as_deref() == Some("on") {
            self.restart(&mut *self.state.lock().await).await;
        }
        Ok(())
    }

    pub async fn listens(&self) -> bool {
        matches!(*self.state.lock().await, State::Listening(_))
    }

    pub async fn describe(&self) -> Endpoint {
        let token_file = self.shared.home.token_file().display().to_string();
        let on = Endpoint {
            on: true,
            url: None,
            token: None,
            token_file,
            problem: None,
        };
        match &*self.state.lock().await {
            State::Off => Endpoint { on: false, ..on },
            State::Listening(server) => Endpoint {
                url: Some(server.url()),
                token: Some(server.token().into()),
                ..on
            },
            State::Failed(error) => Endpoint {
                problem: Some(error.message.clone()),
                ..on
            },
        }
    }

    /// If it cannot listen as asked, it stays as it was.
    pub async fn set(&self, SetEndpoint { on, port }: SetEndpoint) -> Result<Endpoint> {
        let mut state = self.state.lock().await;
        match &*state {
            _ if !on => change(&mut state, State::Off).await,
            State::Listening(server) if port.is_none_or(|port| port == server.port()) => {}
            _ => change(&mut state, State::Listening(self.listen(port).await?)).await,
        }
        self.shared
            .store
            .set_note(ON_NOTE, if on { "on" } else { "off" })?;
        drop(state);
        self.changed().await
    }

    /// Ends every session that the old token opened.
    pub async fn renew_token(&self) -> Result<Endpoint> {
        let mut state = self.state.lock().await;
        self.new_token()?;
        if !matches!(*state, State::Off) {
            self.restart(&mut state).await;
        }
        drop(state);
        self.changed().await
    }

    /// It stays on for the next engine.
    pub async fn shutdown(&self) {
        change(&mut *self.state.lock().await, State::Off).await;
    }

    pub async fn setups(&self) -> Result<Vec<ClientSetup>> {
        let (stdio, http) = (
            Connection::stdio(&self.shared.home),
            Connection::http(&self.describe().await),
        );
        let setup = |client: McpClient| {
            Ok(ClientSetup {
                client: client.word().into(),
                title: client.title().into(),
                file: client.file()?.display().to_string(),
                stdio: client.text(&stdio)?,
                http: http.as_ref().map(|http| client.text(http)).transpose()?,
            })
        };
        McpClient::ALL.into_iter().map(setup).collect()
    }

    async fn changed(&self) -> Result<Endpoint> {
        self.shared.emit(Event::Agents);
        Ok(self.describe().await)
    }

    async fn restart(&self, state: &mut State) {
        change(state, State::Off).await;
        let listening = self
            .listen(None)
            .await
            .inspect_err(|error| tracing::warn!("{error}"));
        *state = listening.map_or_else(State::Failed, State::Listening);
    }

    /// It never moves to another port by itself, as the clients' files name this one.
    async fn listen(&self, port: Option<u16>) -> Result<HttpServer> {
        let remembered = self
            .shared
            .store
            .note(PORT_NOTE)?
            .and_then(|port| port.parse().ok());
        let port = port.or(remembered).unwrap_or(ANY_PORT);
        let server = HttpServer::start(self.shared.home.clone(), port, self.token()?).await.map_err(|error| {
            ApiError::conflict(format!(
                "The endpoint cannot listen on port {port}: {error}. Free the port, or choose another with \
                 `waymark endpoint on --port N`."
            ))
        })?;
        if let Err(error) = self
            .shared
            .store
            .set_note(PORT_NOTE, &server.port().to_string())
        {
            server.close().await;
            return Err(error.into());
        }
        Ok(server)
    }

    /// A file that was emptied or damaged must not become a token that is easy to guess.
    fn token(&self) -> Result<String> {
        let kept = std::fs::read_to_string(self.shared.home.token_file()).unwrap_or_default();
        match BASE64_URL_SAFE_NO_PAD.decode(kept.trim()) {
            Ok(bytes) if bytes.len() == TOKEN_BYTES => Ok(kept.trim().into()),
            _ => self.new_token(),
        }
    }

    fn new_token(&self) -> Result<String> {
        let mut bytes = [0; TOKEN_BYTES];
        getrandom::fill(&mut bytes).map_err(|error| {
            ApiError::internal(format!("The system gives no random numbers: {error}."))
        })?;
        let (token, file) = (
            BASE64_URL_SAFE_NO_PAD.encode(bytes),
            self.shared.home.token_file(),
        );
        replace_file(&file, &token, Access::Owner).map_err(|error| {
            ApiError::storage(format!(
                "{} cannot be written: {error}. Delete it and try again.",
                file.display()
            ))
        })?;
        Ok(token)
    }
}

async fn change(state: &mut State, new: State) {
    if let State::Listening(server) = std::mem::replace(state, new) {
        server.close().await;
    }
}
