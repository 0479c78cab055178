//! The timers that a page sets in answer to input or to data. No event of the protocol tells of them.

use serde_json::{Value, json};

use crate::connection::Session;
use crate::document::Document;
use crate::error::Result;

/// It runs in the page's own world, where alone the page's calls can be seen, and reports without judging.
/// A timer counts if input has just arrived, or if one that counts has just fired. Of quick ones, as an animation
/// sets them, only a few in a row do. A request's stack then names `setByTheAction`. With `all`, every timeout counts.
const WATCH: &str = "function (longest, all) {
  const timers = new Map(), ending = new AbortController(), undoings = [];
  let inputAt = -Infinity, cause = { at: -Infinity }, deferral = 0;
  for (const type of ['pointerdown', 'pointerup', 'click', 'keydown', 'keyup', 'input', 'change', 'drop'])
    addEventListener(type, () => { cause = { at: inputAt = performance.now(), quick: 0 }; deferral = 0 }, { capture: true, signal: ending.signal });
  const watch = (name, apply) => {
    const own = window[name], watched = window[name] = new Proxy(own, { apply });
    undoings.push(() => { if (window[name] === watched) window[name] = own });
  };
  function setByTheAction(run) { return run() }
  for (const name of ['setTimeout', 'setInterval']) watch(name, (set, self, parts) => {
    const [callback, wait, ...rest] = parts, delay = Number(wait) || 0, quick = cause.quick + (delay < 200);
    const counts = (all ? name === 'setTimeout' : performance.now() - cause.at < 100 && quick < 5) && delay <= longest && typeof callback === 'function';
    if (!counts || ending.signal.aborted) return Reflect.apply(set, self, parts);
    const id = Reflect.apply(set, self, [function (...given) {
      const run = () => callback.apply(this, given);
      if (all) timers.delete(id);
      if (all || ending.signal.aborted) return run();
      cause = { at: performance.now(), quick };
      if (name === 'setTimeout') { timers.delete(id); deferral = Math.max(deferral, cause.at - inputAt) }
      return setByTheAction(run);
    }, wait, ...rest]);
    timers.set(id, { delay, repeats: name === 'setInterval' });
    return id;
  });
  for (const name of ['clearTimeout', 'clearInterval']) watch(name, (clear, self, parts) => {
    timers.delete(parts[0]);
    return Reflect.apply(clear, self, parts);
  });
  return {
    // An interval that typing begins is a blinking caret, and no countdown.
    areDue: (withIntervals) => [...timers.values()].some(timer => !timer.repeats || withIntervals) || performance.now() - cause.at < 100,
    deferral: () => deferral,
    end() { ending.abort(); undoings.forEach(undo => undo()) },
  };
}";

/// The watch ends when this is dropped.
pub struct Timers {
    session: Session,
    object: Value,
}

impl Document {
    /// Those that input sets off. Timers that are set for longer than `longest_ms` do not count.
    pub async fn watch_timers(&self, longest_ms: f64) -> Result<Timers> {
        self.watch(longest_ms, false).await
    }

    /// The same, whatever sets them off.
    pub async fn watch_all_timeouts(&self, longest_ms: f64) -> Result<Timers> {
        self.watch(longest_ms, true).await
    }

    async fn watch(&self, longest_ms: f64, all: bool) -> Result<Timers> {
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
        let call = json!({"objectId": own["object"]["objectId"], "functionDeclaration": WATCH, "arguments": [{"value": longest_ms}, {"value": all}]});
        let watch: Value = session.call("Runtime.callFunctionOn", call).await?;
        Ok(Timers {
            session,
            object: watch["result"]["objectId"].clone(),
        })
    }
}

impl Timers {
    fn call(&self, method: &str) -> Value {
        json!({"objectId": self.object, "functionDeclaration": format!("function () {{ return this.{method} }}")})
    }

    /// Whether one has yet to fire. A page that has gone has none.
    pub async fn are_due(&self, with_intervals: bool) -> bool {
        self.ask(&format!("areDue({with_intervals})")).await == true
    }

    /// How long after the last input the last of them has fired.
    pub async fn deferral_ms(&self) -> f64 {
        self.ask("deferral()").await.as_f64().unwrap_or_default()
    }

    async fn ask(&self, method: &str) -> Value {
        let answer = self
            .session
            .call::<Value, _>("Runtime.callFunctionOn", self.call(method))
            .await;
        answer
            .map(|mut answer| answer["result"]["value"].take())
            .unwrap_or_default()
    }
}

impl Drop for Timers {
    fn drop(&mut self) {
        self.session
            .post("Runtime.callFunctionOn", self.call("end()"));
    }
}
