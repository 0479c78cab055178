//! The DevTools protocol over a pipe: numbered commands, their answers, and events by session.

use std::collections::HashMap;
use std::sync::Arc;

use chromiumoxide::Command;
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::sync::{mpsc, oneshot};

use waymark_system::Pipes;

use crate::{BrowserError, Result};

/// How the browser says that a document went away under a command.
const MOVED_ON: &[&str] = &[
    "context",
    "Context",
    "navigated",
    "Could not find",
    "No node",
    "not belong",
    "Frame with",
    "Not attached to an active page",
    "Promise was collected",
];

type Answer = Result<Box<RawValue>>;

struct Waiter {
    session: Arc<str>,
    method: String,
    answer: oneshot::Sender<Answer>,
}

#[derive(Default)]
struct Waiting {
    last_id: u64,
    waiters: HashMap<u64, Waiter>,
    ended: bool,
    is_remote: bool,
}

/// A way to one target, or with an empty id to the browser itself.
#[derive(Clone)]
pub struct Session {
    pub id: Arc<str>,
    outgoing: mpsc::UnboundedSender<Vec<u8>>,
    waiting: Arc<Mutex<Waiting>>,
}

/// Only the envelope is decoded here, so that an event of an unknown shape harms nothing.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u64>,
    method: Option<&'a str>,
    session_id: Option<&'a str>,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing<'a, P> {
    id: u64,
    method: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    session_id: &'a str,
    params: P,
}

pub trait Listener: Send + 'static {
    /// Events come in order with answers: once a command has returned, the events before it have been heard.
    fn hear(&mut self, session: &Session, method: &str, params: &RawValue);
    fn ended(&mut self);
}

impl Session {
    pub fn open((reader, mut writer): Pipes, mut listener: impl Listener) -> Self {
        let (outgoing, mut queue) = mpsc::unbounded_channel::<Vec<u8>>();
        let root = Self {
            id: "".into(),
            outgoing,
            waiting: Arc::default(),
        };
        tokio::spawn(async move {
            let mut batch = Vec::new();
            while queue.recv_many(&mut batch, 256).await > 0
                && writer.write_all(&batch.concat()).await.is_ok()
            {
                batch.clear();
            }
        });
        let router = root.clone();
        tokio::spawn(async move {
            let (mut reader, mut message) = (BufReader::with_capacity(1 << 16, reader), Vec::new());
            while reader
                .read_until(0, &mut message)
                .await
                .is_ok_and(|length| length > 0)
            {
                router.route(
                    message.strip_suffix(&[0]).unwrap_or(&message),
                    &mut listener,
                );
                message.clear();
                message.shrink_to(1 << 16);
            }
            *router.waiting.lock() = Waiting {
                ended: true,
                ..Waiting::default()
            };
            listener.ended();
        });
        root
    }

    fn route(&self, message: &[u8], listener: &mut impl Listener) {
        let Ok(incoming) = serde_json::from_slice::<Incoming>(message) else {
            return;
        };
        if let (Some(method), Some(params)) = (incoming.method, incoming.params) {
            listener.hear(
                &self.to(incoming.session_id.unwrap_or_default()),
                method,
                params,
            );
        }
        let Some(Waiter { method, answer, .. }) = incoming
            .id
            .and_then(|id| self.waiting.lock().waiters.remove(&id))
        else {
            return;
        };
        let _ = answer.send(
            match (
                incoming.result,
                incoming
                    .error
                    .map(|error| error.message)
                    .unwrap_or_default(),
            ) {
                (Some(result), _) => Ok(result.to_owned()),
                (_, message) if message.contains("crashed") => Err(BrowserError::TabLost),
                (_, message)
                    if message.starts_with("Session with")
                        || MOVED_ON.iter().any(|words| message.contains(words)) =>
                {
                    Err(BrowserError::Gone)
                }
                (_, message) => Err(BrowserError::Refused { method, message }),
            },
        );
    }

    pub fn to(&self, id: &str) -> Self {
        Self {
            id: id.into(),
            outgoing: self.outgoing.clone(),
            waiting: self.waiting.clone(),
        }
    }

    pub fn set_remote(&self) {
        self.waiting.lock().is_remote = true;
    }

    /// The browser does not see this machine's files.
    pub fn is_remote(&self) -> bool {
        self.waiting.lock().is_remote
    }

    pub fn has_ended(&self) -> bool {
        self.waiting.lock().ended
    }

    /// The browser never answers what a closed or crashed target was asked.
    pub fn abandon(&self) {
        for (_, waiter) in self
            .waiting
            .lock()
            .waiters
            .extract_if(|_, waiter| waiter.session == self.id)
        {
            let _ = waiter.answer.send(Err(BrowserError::Gone));
        }
    }

    fn write(&self, method: &str, params: impl Serialize, answer: Option<oneshot::Sender<Answer>>) {
        let mut waiting = self.waiting.lock();
        waiting.last_id += 1;
        let id = waiting.last_id;
        let Ok(mut bytes) = serde_json::to_vec(&Outgoing {
            id,
            method,
            session_id: &self.id,
            params,
        }) else {
            return;
        };
        if let Some(answer) = answer.filter(|_| !waiting.ended) {
            waiting.waiters.insert(
                id,
                Waiter {
                    session: self.id.clone(),
                    method: method.into(),
                    answer,
                },
            );
        }
        bytes.push(0);
        let _ = self.outgoing.send(bytes);
    }

    /// Sends a command whose answer does not matter.
    pub fn post(&self, method: &str, params: impl Serialize) {
        self.write(method, params, None);
    }

    /// The command leaves at once, not when the future is awaited, so several can be in flight in order.
    pub fn call<T: DeserializeOwned, P: Serialize>(
        &self,
        method: &str,
        params: P,
    ) -> impl Future<Output = Result<T>> + use<T, P> {
        let (answer, answered) = oneshot::channel();
        self.write(method, params, Some(answer));
        async move {
            let raw = answered.await.map_err(|_| BrowserError::Ended)??;
            serde_json::from_str(raw.get()).map_err(|error| BrowserError::Script(error.to_string()))
        }
    }

    pub fn send<C: Command>(
        &self,
        command: C,
    ) -> impl Future<Output = Result<C::Response>> + use<C> {
        let method = command.identifier();
        self.call(&method, command)
    }
}
