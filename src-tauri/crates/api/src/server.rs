//! The engine's end of the socket.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::sync::broadcast::error::RecvError;
use tokio::sync::{broadcast, mpsc, watch};

use crate::home::unwritable;
use crate::wire::{self, FromEngine, Greeting, Question};
use crate::{ApiError, Event, Home, Request, Result, VERSION};

/// Answers that may wait for a slow client before their handlers have to wait too.
const OUTBOX: usize = 64;

/// An engine's process, as its socket sees it.
pub trait Responder: Send + Sync + 'static {
    fn respond(&self, request: Request) -> impl Future<Output = Result<Value>> + Send;

    /// Begins to end if nothing is going on, so that another version can take over. False if it is busy.
    fn step_aside(&self) -> bool;
}

pub struct Listener {
    socket: waymark_system::Socket,
    presence: Presence,
    pub(crate) version: String,
}

impl Listener {
    /// The caller has to hold the home's lock.
    pub fn bind(home: &Home) -> Result<Self> {
        let socket = waymark_system::Socket::bind(home.socket()?)
            .map_err(|error| unwritable(home.root(), &error))?;
        Ok(Self {
            socket,
            presence: Presence(watch::Sender::new(0)),
            version: VERSION.into(),
        })
    }

    pub fn presence(&self) -> Presence {
        self.presence.clone()
    }
}

/// Counts the connected clients.
#[derive(Clone)]
pub struct Presence(watch::Sender<usize>);

impl Presence {
    /// Resolves once no client has been connected for this long.
    pub async fn no_clients_for(&self, time: Duration) {
        let mut clients = self.0.subscribe();
        loop {
            let _ = clients.wait_for(|&count| count == 0).await;
            if tokio::time::timeout(time, clients.changed()).await.is_err() {
                return;
            }
        }
    }
}

/// Answers clients until this future is dropped. Those that are connected by then are still served.
pub async fn serve(
    mut listener: Listener,
    responder: Arc<impl Responder>,
    events: broadcast::Sender<Event>,
) {
    let greeting = Greeting {
        version: listener.version.clone(),
        pid: std::process::id(),
    };
    loop {
        match listener.socket.accept().await {
            Ok(stream) => {
                let Presence(clients) = listener.presence();
                let conversation =
                    converse(stream, greeting.clone(), responder.clone(), events.clone());
                clients.send_modify(|count| *count += 1);
                tokio::spawn(async move {
                    conversation.await;
                    clients.send_modify(|count| *count -= 1);
                });
            }
            Err(error) => {
                tracing::warn!(%error, "could not accept a client");
                // Most likely there are no file handles left, and trying at once would spin.
                tokio::time::sleep(Duration::from_millis(100)).await;
            }
        }
    }
}

enum Outgoing {
    Message(FromEngine),
    Subscription(broadcast::Receiver<Event>),
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite,
    greeting: Greeting,
    responder: Arc<impl Responder>,
    events: broadcast::Sender<Event>,
) {
    let (reader, writer) = tokio::io::split(stream);
    let (outbox, outgoing) = mpsc::channel(OUTBOX);
    let _ = outbox
        .send(Outgoing::Message(FromEngine::Greeting(greeting)))
        .await;
    tokio::select! {
        () = listen(reader, responder, events, outbox) => {}
        () = speak(writer, outgoing) => {}
    }
}

async fn listen(
    reader: impl AsyncRead + Unpin,
    responder: Arc<impl Responder>,
    events: broadcast::Sender<Event>,
    outbox: mpsc::Sender<Outgoing>,
) {
    let mut reader = BufReader::new(reader);
    while let Ok(Some(line)) = wire::read_line(&mut reader, wire::LONGEST_REQUEST).await {
        let Ok(question) = serde_json::from_slice::<Question>(&line) else {
            tracing::warn!("a client sent a line that is no request");
            return;
        };
        let id = question.id;
        if question.method == wire::SUBSCRIBE {
            let _ = outbox
                .send(Outgoing::Subscription(events.subscribe()))
                .await;
            let _ = outbox
                .send(Outgoing::Message(FromEngine::Answer {
                    id,
                    result: Ok(Value::Null),
                }))
                .await;
            continue;
        }
        // A task of its own outlives the connection, so a client that goes away leaves nothing half done.
        let (responder, outbox) = (responder.clone(), outbox.clone());
        let client = outbox.clone();
        let handler = tokio::spawn(async move {
            // A call's work goes on by itself. Ceasing to wait for it keeps its result for the next caller.
            let is_call = matches!(question.method.as_str(), "call" | "await_batch");
            tokio::select! {
                biased;
                answer = answer(question, responder) => answer,
                () = client.closed(), if is_call => Ok(Value::Null),
            }
        });
        tokio::spawn(async move {
            let result = handler.await.unwrap_or_else(|_| {
                Err(ApiError::internal(
                    "The engine failed on this request. Its log, engine.log, says where.",
                ))
            });
            let _ = outbox
                .send(Outgoing::Message(FromEngine::Answer { id, result }))
                .await;
        });
    }
}

async fn answer(
    Question { method, params, .. }: Question,
    responder: Arc<impl Responder>,
) -> Result<Value> {
    if method == wire::STEP_ASIDE {
        return Ok(responder.step_aside().into());
    }
    let request: Request = serde_json::from_value(json!({ "method": method, "params": params }))
        .map_err(|error| {
            ApiError::invalid(format!(
                "The engine cannot read the request {method:?}: {error}."
            ))
        })?;
    responder.respond(request).await
}

async fn speak(mut writer: impl AsyncWrite + Unpin, mut outgoing: mpsc::Receiver<Outgoing>) {
    let mut subscription = None;
    loop {
        // Events go first, so that a client has seen a run's steps by the time it gets the reply.
        let message = tokio::select! {
            biased;
            Some(event) = next_event(&mut subscription) => FromEngine::Event(Box::new(event)),
            next = outgoing.recv() => match next {
                Some(Outgoing::Message(message)) => message,
                Some(Outgoing::Subscription(events)) => {
                    subscription.get_or_insert(events);
                    continue;
                }
                None => return,
            },
        };
        let line = wire::encode(&message, wire::LONGEST_ANSWER).or_else(|error| match message {
            FromEngine::Answer { id, .. } => wire::encode(
                &FromEngine::Answer {
                    id,
                    result: Err(error),
                },
                usize::MAX,
            ),
            _ => wire::encode(&FromEngine::Event(Box::new(Event::Missed)), usize::MAX),
        });
        let Ok(line) = line else { return };
        if writer.write_all(&line).await.is_err() {
            return;
        }
    }
}

async fn next_event(subscription: &mut Option<broadcast::Receiver<Event>>) -> Option<Event> {
    match subscription.as_mut()?.recv().await {
        Ok(event) => Some(event),
        Err(RecvError::Lagged(_)) => Some(Event::Missed),
        Err(RecvError::Closed) => None,
    }
}
