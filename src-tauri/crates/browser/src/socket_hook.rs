//! Why a page sends a frame, which no event of the protocol tells, and a way to keep it from doing so.
//!
//! Only a page that opens a WebSocket gets the hook. It runs in the page's own world, and reports without judging.

use serde::de::IgnoredAny;
use serde_json::{Value, json};

use crate::Result;
use crate::connection::Session;
use crate::network_event::Stack;

const CONSOLE: &str = "waymark";

/// A trace on a console of its own carries the timers that led to the call.
const HOOK: &str = "{
  const key = Symbol.for('waymark.muted'), own = console.context('waymark');
  if (!(key in WebSocket)) {
    Object.defineProperty(WebSocket, key, { value: false, writable: true });
    const Socket = WebSocket;
    Socket.prototype.send = new Proxy(Socket.prototype.send, { apply(send, socket, parts) {
      if (socket.readyState !== 1) return Reflect.apply(send, socket, parts);
      const isReply = globalThis.event?.type === 'message' && globalThis.event.target === socket;
      own.trace(socket.url, isReply, Socket[key]);
      if (!Socket[key]) return Reflect.apply(send, socket, parts);
    } });
  }
}";

/// A frame that a page is about to send.
pub struct Announced {
    pub url: String,
    /// A timer loop or a frame of the site has led to it, and no action.
    pub is_routine: bool,
    pub is_muted: bool,
}

/// `context` is the page's own world in a frame. Without it, that is the target's main one.
pub fn install(session: &Session, context: Option<i64>) {
    drop(evaluate(session, context, HOOK));
}

pub fn mute(
    session: &Session,
    context: Option<i64>,
    is_muted: bool,
) -> impl Future<Output = Result<IgnoredAny>> + use<> {
    evaluate(
        session,
        context,
        &format!("{HOOK} WebSocket[Symbol.for('waymark.muted')] = {is_muted}"),
    )
}

fn evaluate(
    session: &Session,
    context: Option<i64>,
    expression: &str,
) -> impl Future<Output = Result<IgnoredAny>> + use<> {
    let mut params = json!({"expression": expression, "silent": true});
    if let Some(context) = context {
        params["contextId"] = context.into();
    }
    session.call("Runtime.evaluate", params)
}

/// `None` for any other call of a console.
pub fn announced(event: &Value) -> Option<Announced> {
    event["context"]
        .as_str()
        .filter(|name| name.starts_with(CONSOLE))?;
    let stack: Stack = serde_json::from_value(event["stackTrace"].clone()).unwrap_or_default();
    let part = |at: usize| &event["args"][at]["value"];
    Some(Announced {
        url: part(0).as_str()?.into(),
        is_routine: part(1) == true || stack.is_timer_loop() && !stack.is_set_by_an_action(),
        is_muted: part(2) == true,
    })
}
