//! Looks at a whole tab, across its frames.

use std::time::Duration;

use futures::future::join_all;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use waymark_route::view::{Node, NodeId, Outline};
use waymark_route::{Fingerprint, Locator, LocatorKind};

use crate::{BrowserError, Document, Element, Opener, Point, Result, Window};

/// A frame that is stuck is left out; it must not hold up the page around it.
const FRAME_LIMIT: Duration = Duration::from_secs(3);
const MOST_FRAMES: usize = 40;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Search {
    pub locators: Vec<Locator>,
    /// Every likely element, and not only those that a locator nominates.
    pub whole: bool,
    pub as_value: bool,
    pub field: bool,
    /// The element's own words and identifiers, and the texts around it. They only narrow a large page down.
    pub words: Vec<String>,
    pub context: Vec<String>,
    #[serde(skip)]
    pub in_frames: bool,
    #[serde(skip)]
    pub in_closed_roots: bool,
}

#[derive(Clone)]
pub struct Candidate {
    pub element: Element,
    pub shown: bool,
    /// The places, in the search's locators, of those that nominate it.
    pub nominated_by: Vec<usize>,
    /// How many of the locators were asked. On a large page the first that finds anything is the last.
    pub asked: usize,
    pub fingerprint: Fingerprint,
    pub glance: Glance,
}

/// What a search says in passing of a field that is its only candidate, which saves the next question.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Glance {
    pub checked: Option<bool>,
    /// As `Element::options`.
    pub options: Option<Vec<String>>,
}

/// All that learning keeps of an element.
pub struct Found {
    pub element: Element,
    pub fingerprint: Fingerprint,
    pub locators: Vec<Locator>,
    pub takes_password: bool,
    /// The name of the button that Enter would press in it.
    pub submits: String,
}

impl Found {
    pub fn css(&self) -> Option<&str> {
        self.locators
            .iter()
            .find(|locator| locator.kind == LocatorKind::Css)
            .map(|locator| locator.value.as_str())
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Described {
    handle: u32,
    shown: bool,
    nominated_by: Vec<usize>,
    fingerprint: Fingerprint,
    glance: Glance,
    locators: Vec<Locator>,
    password: bool,
    submits: String,
}

#[derive(Deserialize)]
struct Searched {
    candidates: Vec<Described>,
    asked: usize,
}

#[derive(Deserialize)]
struct Outlined {
    title: String,
    address: String,
    root: Node,
}

#[derive(Deserialize)]
struct FrameFacts {
    shown: bool,
    title: String,
}

#[derive(Deserialize)]
struct Scrolled {
    moved: bool,
    redrew: bool,
}

impl Window {
    /// The `iframe` element that holds a document.
    pub(crate) async fn holder_of(&self, document: &Document) -> Result<Option<Element>> {
        let Some(parent) = &document.parent else {
            return Ok(None);
        };
        let parent = self.document_in(parent).ok_or(BrowserError::Gone)?;
        let owner: Value = parent
            .world
            .session
            .call("DOM.getFrameOwner", json!({"frameId": document.frame}))
            .await?;
        let handle = parent
            .tell_of_nodes("handleOf", &Vec::from_iter(owner["backendNodeId"].as_i64()))
            .await?;
        Ok(Some(parent.element(handle)))
    }

    /// The names of the frames around a document, outermost first, and whether all of them can be seen.
    async fn frame_names(&self, document: &Document) -> Result<(Vec<String>, bool)> {
        let (mut names, mut shown, mut inner) = (Vec::new(), true, document.clone());
        while let Some(holder) = self.holder_of(&inner).await? {
            let facts: FrameFacts = holder.ask("frameFacts", Value::Null).await?;
            let path = waymark_route::check::pattern::request_pattern(
                &inner.url,
                &inner.url,
                &Default::default(),
            );
            names.insert(
                0,
                if facts.title.is_empty() {
                    path
                } else {
                    facts.title
                },
            );
            (shown, inner) = (shown && facts.shown, holder.document);
        }
        Ok((names, shown))
    }

    pub(crate) async fn in_frames<T, F: Future<Output = Result<T>>>(
        &self,
        ask: impl Fn(Document) -> F,
    ) -> Vec<T> {
        let asked = self
            .frames()
            .into_iter()
            .take(MOST_FRAMES)
            .map(|frame| tokio::time::timeout(FRAME_LIMIT, ask(frame)));
        join_all(asked)
            .await
            .into_iter()
            .filter_map(|answer| answer.ok()?.ok())
            .collect()
    }

    /// The page as it is seen. The nodes that match one of `selectors` say so.
    pub async fn outline(&self, selectors: &[String]) -> Result<Outline> {
        let Outlined {
            title,
            address,
            mut root,
        } = loop {
            if let Some(outlined) =
                BrowserError::unless_gone(self.top().await?.outline(selectors).await)?
            {
                break outlined;
            }
            self.news(Duration::from_millis(20)).await;
        };
        let framed = self.in_frames(|frame| async move {
            Ok((
                self.holder_of(&frame).await?.map(|holder| holder.id()),
                frame.outline(selectors).await?.root,
            ))
        });
        graft(&mut root, &mut framed.await);
        Ok(Outline {
            title,
            address,
            root,
        })
    }

    pub async fn search(&self, search: &Search) -> Result<Vec<Candidate>> {
        let search_in = |document: Document| async move {
            if search.in_closed_roots {
                document.open_closed_roots().await.ok();
            }
            let Searched { candidates, asked } = document.ask("search", json!([search])).await?;
            let (frames, in_sight) = if candidates.is_empty() {
                Default::default()
            } else {
                self.frame_names(&document).await?
            };
            let candidate = |found: Described| Candidate {
                element: document.element(found.handle),
                shown: found.shown && in_sight,
                nominated_by: found.nominated_by,
                asked,
                fingerprint: Fingerprint {
                    frames: frames.clone(),
                    ..found.fingerprint
                },
                glance: found.glance,
            };
            Ok(candidates.into_iter().map(candidate).collect::<Vec<_>>())
        };
        let mut candidates =
            BrowserError::unless_gone(search_in(self.top().await?).await)?.unwrap_or_default();
        if search.in_frames {
            candidates.extend(self.in_frames(search_in).await.into_iter().flatten());
        }
        Ok(candidates)
    }

    pub async fn describe(&self, element: &Element, as_value: bool) -> Result<Found> {
        let found: Described = element.ask("describe", json!([as_value])).await?;
        let (frames, _) = self.frame_names(&element.document).await?;
        Ok(Found {
            element: element.document.element(found.handle),
            fingerprint: Fingerprint {
                frames,
                ..found.fingerprint
            },
            locators: found.locators,
            takes_password: found.password,
            submits: found.submits,
        })
    }

    pub fn element(&self, id: NodeId) -> Result<Element> {
        Ok(self
            .document(id.document)
            .ok_or(BrowserError::Gone)?
            .element(id.handle))
    }

    /// The frame that this element is, if it is one.
    async fn framed_by(&self, element: &Element) -> Result<Option<Document>> {
        for frame in self
            .frames()
            .into_iter()
            .filter(|frame| frame.parent.as_ref() == Some(&element.document.frame))
        {
            if self
                .holder_of(&frame)
                .await?
                .is_some_and(|holder| holder.handle == element.handle)
            {
                return Ok(Some(frame));
            }
        }
        Ok(None)
    }

    /// The element that keys would go to.
    pub async fn focused(&self) -> Result<Option<Element>> {
        let mut document = self.top().await?;
        loop {
            let Some(handle) = document.ask::<Option<u32>>("focused", Value::Null).await? else {
                return Ok(None);
            };
            match self.framed_by(&document.element(handle)).await? {
                Some(frame) => document = frame,
                None => return Ok(Some(document.element(handle))),
            }
        }
    }

    /// The control, or else the element, at a point of the tab.
    pub async fn element_at(&self, mut point: Point) -> Result<Option<Element>> {
        let mut document = self.top().await?;
        document.open_closed_roots().await.ok();
        loop {
            let Some(handle) = document
                .ask::<Option<u32>>("at", json!([point.x, point.y]))
                .await?
            else {
                return Ok(None);
            };
            let element = document.element(handle);
            let Some(frame) = self.framed_by(&element).await? else {
                return Ok(Some(element));
            };
            let origin: Point = element.ask("frameOrigin", Value::Null).await?;
            (point, document) = (
                Point {
                    x: point.x - origin.x,
                    y: point.y - origin.y,
                },
                frame,
            );
        }
    }

    /// The banners and dialogs that are showing.
    pub async fn overlays(&self) -> Result<Vec<Element>> {
        let top = self.top().await?;
        Ok(top
            .ask::<Vec<u32>>("overlays", Value::Null)
            .await?
            .into_iter()
            .map(|handle| top.element(handle))
            .collect())
    }

    /// The document that a frame element shows.
    pub async fn body_framed_by(&self, element: &Element) -> Result<Option<Element>> {
        let Some(frame) = self.framed_by(element).await? else {
            return Ok(None);
        };
        Ok(frame
            .ask::<Option<u32>>("body", Value::Null)
            .await?
            .map(|handle| frame.element(handle)))
    }
}

impl Document {
    async fn outline(&self, selectors: &[String]) -> Result<Outlined> {
        // A view is still worth having without these.
        let _ = self.open_closed_roots().await;
        let _ = self.mark_listeners().await;
        let mut outlined: Outlined = self.ask("outline", json!([selectors])).await?;
        stamp(&mut outlined.root, self.id());
        Ok(outlined)
    }

    /// Menus, disclosures and tabs that are closed.
    pub async fn closed_things(&self) -> Result<Vec<Opener>> {
        let controls: Vec<Opener> = self.ask("closedThings", Value::Null).await?;
        Ok(controls.into_iter().filter(Opener::may_open).collect())
    }

    /// The one element that has this text and is not in sight.
    pub async fn hidden_with(&self, text: &str) -> Result<Option<Element>> {
        let handle: Option<u32> = self.ask("hiddenWith", json!([text])).await?;
        Ok(handle.map(|handle| self.element(handle)))
    }

    /// Scrolls each list on, or back to its top. Returns whether any moved, and whether that drew new rows.
    pub async fn scroll_lists(&self, to_top: bool) -> Result<(bool, bool)> {
        self.ask("scrollLists", json!([to_top]))
            .await
            .map(|Scrolled { moved, redrew }| (moved, redrew))
    }
}

fn stamp(node: &mut Node, document: u64) {
    node.document = document;
    node.children
        .iter_mut()
        .for_each(|child| stamp(child, document));
}

/// Puts each frame's tree under the element that holds it, and drops the frames that show nothing.
fn graft(node: &mut Node, framed: &mut Vec<(Option<NodeId>, Node)>) {
    if let Some(at) = framed
        .iter()
        .position(|(holder, _)| *holder == Some(node.id()))
    {
        node.children = framed.swap_remove(at).1.children;
    }
    node.children
        .iter_mut()
        .for_each(|child| graft(child, framed));
    node.children.retain(|child| {
        child.role != "frame" || !child.children.is_empty() || !child.selectors.is_empty()
    });
}
