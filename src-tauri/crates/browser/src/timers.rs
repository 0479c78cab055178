//! The timers that a page sets in answer to input. No event of the protocol tells of them.

use serde_json::{Value, json};

use crate::connection::Session;
use crate::document::Document;
use crate::error::Result;

/// It runs in the page's own world, where alone the page's calls can be seen, and reports without judging.
/// A timer counts if input has just arrived, or if one that counts has just fired, up to a few in a row.
const WATCH: &str = "function (longest) {
  const { setTimeout: set, clearTimeout: clear } = window, timers = new Map(), ending = new AbortController();
  let inputAt = -Infinity;
  for (const type of ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'change', 'drop'])
    addEventListener(type, () => { inputAt = performance.now() }, { capture: true, signal: ending.signal });
  const watchedSet = window.setTimeout = new Proxy(set, { apply(_, self, parts) {
    const id = Reflect.apply(set, self, parts), now = performance.now(), delay = Number(parts[1]) || 0;
    const cause = [...timers.values()].find(timer => now >= timer.due - 1 && now - timer.due < 100);
    const depth = now - inputAt < 100 ? 0 : cause && cause.depth + 1;
    if (depth < 4 && delay <= longest && !ending.signal.aborted) timers.set(id, { due: now + delay, depth });
    return id;
  } });
  const watchedClear = window.clearTimeout = new Proxy(clear, { apply(_, self, parts) {
    timers.delete(parts[0]);
    return Reflect.apply(clear, self, parts);
  } });
  return {
    areDue: () => [...timers.values()].some(timer => timer.due + 100 > performance.now()),
    end() {
      ending.abort();
      if (window.setTimeout === watchedSet) window.setTimeout = set;
      if (window.clearTimeout === watchedClear) window.clearTimeout = clear;
    },
  };
}";

/// The watch ends when this is dropped.
pub struct Timers {
    session: Session,
    object: Value,
}

impl Document {
    /// Timers that are set for longer than `longest_ms` do not count.
    pub async fn watch_timers(&self, longest_ms: f64) -> Result<Timers> {
        let session = self.world.session.clone();
        let described: Value = session
            .call(
                "DOM.describeNode",
                json!({"objectId": self.own_object().await?}),
            )
            .await?;
        let own: Value = session
            .call(
                "DOM.resolveNode",
                json!({"backendNodeId": described["node"]["backendNodeId"]}),
            )
            .await?;
        let call = json!({"objectId": own["object"]["objectId"], "functionDeclaration": WATCH, "arguments": [{"value": longest_ms}]});
        let watch: Value = session.call("Runtime.callFunctionOn", call).await?;
        Ok(Timers {
            session,
            object: watch["result"]["objectId"].clone(),
        })
    }
}

impl Timers {
    fn call(&self, method: &str) -> Value {
        json!({"objectId": self.object, "functionDeclaration": format!("function () {{ return this.{method}() }}")})
    }

    /// Whether one has yet to fire. A page that has gone has none.
    pub async fn are_due(&self) -> bool {
        let answer = self
            .session
            .call::<Value, _>("Runtime.callFunctionOn", self.call("areDue"))
            .await;
        answer.is_ok_and(|answer| answer["result"]["value"] == true)
    }
}

impl Drop for Timers {
    fn drop(&mut self) {
        self.session
            .post("Runtime.callFunctionOn", self.call("end"));
    }
}
