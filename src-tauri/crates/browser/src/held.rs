//! Dialogs and file choosers that wait for a person's answer.

use serde::de::IgnoredAny;
use serde_json::{Value, json};
use waymark_route::check::Asked;

use crate::connection::Session;
use crate::journal::{Held, Record};
use crate::{BrowserError, Questions, Result, Window};

pub(crate) fn hold(record: &mut Record, session: &Session, event: &Value) {
    let text = |name: &str| event[name].as_str().unwrap_or_default().to_owned();
    let held = match (text("type").as_str(), event["backendNodeId"].as_i64()) {
        (_, Some(node)) => Held::Files {
            multiple: event["mode"] == "selectMultiple",
            node,
        },
        ("alert", _) => Held::Alert {
            message: text("message"),
        },
        ("confirm", _) => Held::Confirm {
            message: text("message"),
        },
        ("prompt", _) => Held::Prompt {
            message: text("message"),
            suggestion: text("defaultPrompt"),
        },
        ("beforeunload", _) => Held::Leave,
        _ => return,
    };
    record.held = Some((session.clone(), held));
}

impl Window {
    pub fn held(&self) -> Option<Held> {
        let record = self.journal.record.lock();
        record.held.as_ref().map(|(_, held)| held.clone())
    }

    /// Returns once the page has asked something. A dialog stops the page, and with it every answer from it.
    pub async fn until_held(&self) {
        let mut news = self.journal.news.subscribe();
        while self.held().is_none() && news.changed().await.is_ok() {}
    }

    /// `None` says no, and closes a file chooser too.
    pub fn answer_held(&self, answer: Option<&str>) {
        let mut record = self.journal.record.lock();
        let Some((session, held)) = record.held.take() else {
            return;
        };
        if !matches!(held, Held::Files { .. }) {
            let answer =
                json!({"accept": answer.is_some(), "promptText": answer.unwrap_or_default()});
            session.post("Page.handleJavaScriptDialog", answer);
        }
        let typed = answer
            .filter(|_| matches!(held, Held::Prompt { .. }))
            .map(String::from);
        let is_question = !matches!(held, Held::Alert { .. });
        if let Held::Alert { message } | Held::Confirm { message } | Held::Prompt { message, .. } =
            held
        {
            let text = message.split_whitespace().collect::<Vec<_>>().join(" ");
            record.asked.push(Asked {
                answer: typed,
                text,
                is_question,
                accepted: answer.is_some() || !is_question,
            });
        }
    }

    pub async fn give_files(&self, paths: &[String]) -> Result<()> {
        let Some((session, Held::Files { node, .. })) = self.journal.record.lock().held.take()
        else {
            return Err(BrowserError::Gone);
        };
        let files = json!({"files": paths, "backendNodeId": node});
        self.unless_held(session.call::<IgnoredAny, _>("DOM.setFileInputFiles", files))
            .await
    }

    /// The person has left. How a step wants its questions answered is not touched.
    pub fn stop_holding(&self) {
        self.answer_held(None);
        let questions = &mut self.journal.record.lock().questions;
        if matches!(questions, Questions::Hold) {
            *questions = Questions::RefuseAll;
        }
    }

    /// Waits for work that may raise a question or close its tab, and would then never be answered.
    pub async fn unless_held<T>(&self, work: impl Future<Output = Result<T>>) -> Result<()> {
        tokio::select! {
            biased;
            done = work => BrowserError::unless_gone(done).map(drop),
            () = self.until_held() => Ok(()),
        }
    }
}
