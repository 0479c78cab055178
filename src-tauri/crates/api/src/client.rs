//! A client's end of the socket.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc, oneshot};

use crate::wire::{self, FromEngine, Greeting, Question};
use crate::{ApiError, Event, Home, Nothing, Result};

const GREETING_PATIENCE: Duration = Duration::from_secs(10);
const EVENT_BACKLOG: usize = 1024;

/// One connection, shared by its clones. It never reconnects and never sends a request twice, as the engine may
/// have acted on the first; once [`Client::is_closed`], make a new one.
#[derive(Clone)]
pub struct Client(Arc<Connection>);

struct Connection {
    greeting: Greeting,
    next_id: AtomicU64,
    lines: mpsc::UnboundedSender<Vec<u8>>,
    inbox: SharedInbox,
}

/// Empty once the connection has ended.
type SharedInbox = Arc<Mutex<Option<Inbox>>>;

struct Inbox {
    askers: HashMap<u64, oneshot::Sender<Result<Value>>>,
    events: broadcast::Sender<Event>,
}

impl Client {
    /// Connects to the home's engine, whatever its version. Starts none.
    pub async fn connect(home: &Home) -> Result<Self> {
        let address = home.socket()?;
        let greeted = async {
            let (reader, writer) = tokio::io::split(waymark_system::connect(&address).await.ok()?);
            let mut reader = BufReader::new(reader);
            let line = wire::read_line(&mut reader, wire::LONGEST_ANSWER)
                .await
                .ok()??;
            let FromEngine::Greeting(greeting) = serde_json::from_slice(&line).ok()? else {
                return None;
            };
            Some((reader, writer, greeting))
        };
        let Ok(Some((reader, writer, greeting))) =
            tokio::time::timeout(GREETING_PATIENCE, greeted).await
        else {
            return Err(ApiError::disconnected(format!(
                "No engine answers for {}.",
                home.root().display()
            )));
        };

        let events = broadcast::Sender::new(EVENT_BACKLOG);
        let inbox = Arc::new(Mutex::new(Some(Inbox {
            askers: HashMap::new(),
            events,
        })));
        let (lines, unsent) = mpsc::unbounded_channel();
        let connection = Connection {
            greeting,
            next_id: AtomicU64::new(1),
            lines,
            inbox: inbox.clone(),
        };
        tokio::spawn(async move {
            tokio::select! {
                () = receive(reader, &inbox) => {}
                () = send(writer, unsent) => {}
            }
            inbox.lock().take();
        });
        Ok(Self(Arc::new(connection)))
    }

    pub fn engine_version(&self) -> &str {
        &self.0.greeting.version
    }

    pub fn engine_pid(&self) -> u32 {
        self.0.greeting.pid
    }

    pub fn is_closed(&self) -> bool {
        self.0.inbox.lock().is_none()
    }

    /// Resolves when the connection has ended.
    pub async fn closed(&self) {
        self.0.lines.closed().await;
        self.0.inbox.lock().take();
    }

    /// The events from now on.
    pub async fn subscribe(&self) -> Result<Events> {
        let receiver = self
            .0
            .inbox
            .lock()
            .as_ref()
            .ok_or_else(not_sent)?
            .events
            .subscribe();
        self.ask::<()>(wire::SUBSCRIBE, Nothing {}).await?;
        Ok(Events {
            receiver,
            _connection: self.clone(),
        })
    }

    /// Asks for an operation by its name. The methods of [`crate::Api`] are the typed way.
    pub async fn ask<A: DeserializeOwned>(
        &self,
        method: &str,
        params: impl Serialize,
    ) -> Result<A> {
        let id = self.0.next_id.fetch_add(1, Ordering::Relaxed);
        let params =
            serde_json::to_value(params).map_err(|error| ApiError::internal(error.to_string()))?;
        let line = wire::encode(
            &Question {
                id,
                method: method.into(),
                params,
            },
            wire::LONGEST_REQUEST,
        )?;
        let (asker, answer) = oneshot::channel();
        self.0
            .inbox
            .lock()
            .as_mut()
            .ok_or_else(not_sent)?
            .askers
            .insert(id, asker);
        self.0.lines.send(line).map_err(|_| not_sent())?;
        let answer = answer.await.map_err(|_| {
            ApiError::disconnected(
                "The engine ended before it answered, and may have done part of the work. \
                 See `waymark history` before you try again.",
            )
        })?;
        serde_json::from_value(answer?).map_err(|error| {
            ApiError::internal(format!(
                "The engine's answer makes no sense: {error}. Run `waymark stop` and try again."
            ))
        })
    }
}

fn not_sent() -> ApiError {
    ApiError::disconnected("The engine has ended, and nothing was sent to it. Try again.")
}

async fn send(mut writer: impl AsyncWrite + Unpin, mut lines: mpsc::UnboundedReceiver<Vec<u8>>) {
    while let Some(line) = lines.recv().await {
        if writer.write_all(&line).await.is_err() {
            return;
        }
    }
}

async fn receive(mut reader: impl AsyncBufRead + Unpin, inbox: &SharedInbox) {
    while let Ok(Some(line)) = wire::read_line(&mut reader, wire::LONGEST_ANSWER).await {
        let message = serde_json::from_slice(&line);
        let mut inbox = inbox.lock();
        let Some(inbox) = inbox.as_mut() else { return };
        match message {
            Ok(FromEngine::Answer { id, result }) => {
                if let Some(asker) = inbox.askers.remove(&id) {
                    let _ = asker.send(result);
                }
            }
            Ok(FromEngine::Event(event)) => drop(inbox.events.send(*event)),
            // It may have been an answer, whose asker would wait for ever.
            Ok(FromEngine::Greeting(_)) | Err(_) => return,
        }
    }
}

/// A subscription. It keeps its connection open.
pub struct Events {
    receiver: broadcast::Receiver<Event>,
    _connection: Client,
}

impl Events {
    /// The next event, or nothing once the engine has gone. Safe to cancel.
    pub async fn next(&mut self) -> Option<Event> {
        match self.receiver.recv().await {
            Ok(event) => Some(event),
            Err(RecvError::Lagged(_)) => Some(Event::Missed),
            Err(RecvError::Closed) => None,
        }
    }
}
