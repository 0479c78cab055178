//! Asks the page script in one document.

use futures::future::join_all;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::journal::{Tab, World};
use crate::{BrowserError, Result};

/// The exceptions, of the page script and of Chromium, that have an error of their own.
const EXCEPTIONS: [(&str, BrowserError); 4] = [
    ("waymark:gone", BrowserError::Gone),
    ("waymarkPage is not defined", BrowserError::Gone),
    ("not a valid selector", BrowserError::BadSelector),
    ("the page has more than", BrowserError::TooLarge),
];
const OBJECTS: &str = "waymark";
const MOST_LISTENERS: usize = 400;

#[derive(Clone)]
pub struct Document {
    pub(crate) world: World,
    pub(crate) frame: String,
    pub(crate) parent: Option<String>,
    pub url: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Evaluated {
    #[serde(alias = "object")]
    result: Remote,
    exception_details: Option<IgnoredAny>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Remote {
    value: Option<String>,
    object_id: Option<String>,
    deep_serialized_value: Value,
    description: String,
}

impl Evaluated {
    fn checked(self) -> Result<Remote> {
        if self.exception_details.is_none() {
            return Ok(self.result);
        }
        let thrown = self.result.description.lines().next().unwrap_or_default();
        let known = EXCEPTIONS.iter().find(|(words, _)| thrown.contains(words));
        Err(known.map_or_else(
            || BrowserError::Script(thrown.into()),
            |(_, error)| error.clone(),
        ))
    }
}

impl Document {
    pub(crate) fn of(tab: &Tab, id: &str) -> Option<Self> {
        let frame = tab.frames.get(id)?;
        Some(Self {
            world: frame.world.clone()?,
            frame: id.into(),
            parent: frame.parent.clone(),
            url: frame.url.clone(),
        })
    }

    pub fn id(&self) -> u64 {
        self.world.document
    }

    pub fn created_at(&self) -> f64 {
        self.world.created_at
    }

    fn call_of(&self, entry: &str, question: &str, arguments: Vec<Value>) -> Value {
        json!({
            "functionDeclaration": format!("(...parts) => waymarkPage.{entry}('{question}', ...parts)"),
            "arguments": arguments,
            "uniqueContextId": self.world.unique_context,
            "awaitPromise": true,
        })
    }

    fn run(
        &self,
        entry: &str,
        question: &str,
        arguments: Vec<Value>,
    ) -> impl Future<Output = Result<Evaluated>> + use<> {
        self.world.session.call(
            "Runtime.callFunctionOn",
            self.call_of(entry, question, arguments),
        )
    }

    async fn ask_with<T: DeserializeOwned>(
        &self,
        question: &str,
        arguments: Vec<Value>,
    ) -> Result<T> {
        let answer = self
            .run("answer", question, arguments)
            .await?
            .checked()?
            .value
            .unwrap_or_default();
        serde_json::from_str(&answer)
            .map_err(|error| BrowserError::Script(format!("{question}: {error}")))
    }

    /// `arguments` is a JSON array.
    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        question: &str,
        arguments: Value,
    ) -> Result<T> {
        self.ask_with(
            question,
            arguments
                .as_array()
                .into_iter()
                .flatten()
                .map(|value| json!({"value": value}))
                .collect(),
        )
        .await
    }

    /// The answer as an object that other commands can be given.
    pub(crate) async fn object(&self, question: &str, handle: u32) -> Result<String> {
        self.run("ask", question, vec![json!({"value": handle})])
            .await?
            .checked()?
            .object_id
            .ok_or(BrowserError::Gone)
    }

    /// Hands nodes that only the protocol can reach to the page script.
    pub(crate) async fn tell_of_nodes<T: DeserializeOwned>(
        &self,
        question: &str,
        nodes: &[i64],
    ) -> Result<T> {
        let resolve = |node| {
            self.world.session.call::<Evaluated, _>(
                "DOM.resolveNode",
                json!({"backendNodeId": node, "executionContextId": self.world.context, "objectGroup": OBJECTS}),
            )
        };
        let objects = join_all(nodes.iter().map(resolve))
            .await
            .into_iter()
            .filter_map(|resolved| resolved.ok()?.result.object_id);
        let answer = self
            .ask_with(
                question,
                objects.map(|id| json!({"objectId": id})).collect(),
            )
            .await;
        self.world.session.post(
            "Runtime.releaseObjectGroup",
            json!({"objectGroup": OBJECTS}),
        );
        answer
    }

    pub(crate) async fn own_object(&self) -> Result<String> {
        let params =
            json!({"expression": "document", "uniqueContextId": self.world.unique_context});
        self.world
            .session
            .call::<Evaluated, _>("Runtime.evaluate", params)
            .await?
            .checked()?
            .object_id
            .ok_or(BrowserError::Gone)
    }

    /// Shows the page script the closed shadow roots, which it cannot find by itself.
    pub(crate) async fn open_closed_roots(&self) -> Result<()> {
        let (session, object) = (&self.world.session, self.own_object().await?);
        // The markup is far cheaper to get than the tree, and nearly always says that there is none.
        let markup: Box<RawValue> = session
            .call(
                "DOM.getOuterHTML",
                json!({"objectId": object, "includeShadowDOM": true}),
            )
            .await?;
        if !markup.get().contains(r#"shadowrootmode=\"closed"#) {
            return Ok(());
        }
        let tree: Box<RawValue> = session
            .call(
                "DOM.describeNode",
                json!({"objectId": object, "depth": -1, "pierce": true}),
            )
            .await?;
        self.tell_of_nodes("addRoots", &closed_roots(&tree)).await
    }

    /// The page's listeners on each of the nodes that a question lists, and `depth` levels below them.
    ///
    /// Each node is first looked up in the page's own world. Asking across worlds, with `pierce`, crashes the tab.
    pub(crate) async fn listeners(
        &self,
        question: &str,
        handle: u32,
        depth: i32,
    ) -> Result<Vec<Vec<EventListener>>> {
        let (session, mut call) = (
            &self.world.session,
            self.call_of("ask", question, vec![json!({"value": handle})]),
        );
        call["serializationOptions"] = json!({"serialization": "deep", "maxDepth": 1});
        let listed = session
            .call::<Evaluated, _>("Runtime.callFunctionOn", call)
            .await?
            .checked()?
            .deep_serialized_value;
        let of_node = |item: &Value| {
            // A node that is listed again is only referred to.
            let node = item["value"]["backendNodeId"].as_i64();
            async move {
                let Some(node) = node else {
                    return Ok(Vec::new());
                };
                let own: Evaluated = session
                    .call("DOM.resolveNode", json!({"backendNodeId": node}))
                    .await?;
                let found: Listeners = session
                    .call(
                        "DOMDebugger.getEventListeners",
                        json!({"objectId": own.result.object_id, "depth": depth}),
                    )
                    .await?;
                Ok(found.listeners)
            }
        };
        let asked: Vec<_> = listed["value"]
            .as_array()
            .into_iter()
            .flatten()
            .map(of_node)
            .collect();
        join_all(asked).await.into_iter().collect()
    }

    /// Shows the page script the elements that only a listener makes clickable.
    pub(crate) async fn mark_listeners(&self) -> Result<()> {
        let listeners = self.listeners("roots", 0, -1).await?.into_iter().flatten();
        let clicks = listeners.filter(|listener| {
            ["click", "mousedown", "pointerdown", "dblclick"].contains(&listener.r#type.as_str())
        });
        let mut nodes: Vec<_> = clicks
            .filter_map(|listener| listener.backend_node_id)
            .collect();
        nodes.dedup();
        nodes.truncate(MOST_LISTENERS);
        nodes.retain(|node| self.world.listening.lock().insert(*node));
        if nodes.is_empty() {
            Ok(())
        } else {
            self.tell_of_nodes("addListening", &nodes).await
        }
    }
}

#[derive(Deserialize)]
struct Listeners {
    listeners: Vec<EventListener>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct EventListener {
    pub r#type: String,
    backend_node_id: Option<i64>,
}

/// One level of the tree. Pages nest deeper than a JSON reader will follow at once.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct DomNode<'a> {
    backend_node_id: i64,
    shadow_root_type: String,
    #[serde(borrow)]
    node: Option<&'a RawValue>,
    children: Vec<&'a RawValue>,
    shadow_roots: Vec<&'a RawValue>,
}

fn closed_roots(tree: &RawValue) -> Vec<i64> {
    let (mut unread, mut closed) = (vec![tree], Vec::new());
    while let Some(raw) = unread.pop() {
        let node: DomNode = serde_json::from_str(raw.get()).unwrap_or_default();
        closed.extend((node.shadow_root_type == "closed").then_some(node.backend_node_id));
        let inner = node
            .node
            .into_iter()
            .chain(node.children)
            .chain(node.shadow_roots);
        unread.extend(inner.filter(|raw| raw.get().contains(r#""closed""#)));
    }
    closed
}
