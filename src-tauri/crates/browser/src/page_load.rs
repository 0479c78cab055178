//! Whether a page that can be seen has yet to set itself up.

use serde_json::{Value, json};
use waymark_route::timing::LOADING_CHANNEL_MS;

use crate::connection::Session;
use crate::{Window, now};

#[derive(Clone, Copy)]
pub struct PageLoad {
    pub began_at: f64,
    /// Its deferred scripts too, and what listens for `DOMContentLoaded`.
    pub has_run_scripts: bool,
}

impl Window {
    /// Its scripts have not all run, or one of them waits for its pictures. Only so long counts, as a page may never load.
    pub async fn is_setting_up(&self) -> bool {
        let loading = self
            .journal
            .record
            .lock()
            .tabs
            .last()
            .and_then(|tab| Some((tab.load?, tab.session.clone())));
        let Some((load, session)) =
            loading.filter(|(load, _)| now() - load.began_at < LOADING_CHANNEL_MS)
        else {
            return false;
        };
        if !load.has_run_scripts {
            return true;
        }
        let listens = listens_for_load(&session).await == Some(true);
        if listens {
            self.journal.record.lock().pictures.release();
        }
        listens
    }
}

async fn listens_for_load(session: &Session) -> Option<bool> {
    let unloaded = json!({"expression": "document.readyState == 'complete' || window"});
    let window: Value = session.call("Runtime.evaluate", unloaded).await.ok()?;
    let object = json!({"objectId": window["result"]["objectId"].as_str()?});
    let found: Value = session
        .call("DOMDebugger.getEventListeners", object)
        .await
        .ok()?;
    Some(
        found["listeners"]
            .as_array()?
            .iter()
            .any(|listener| listener["type"] == "load" || listener["type"] == "pageshow"),
    )
}
