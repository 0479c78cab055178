//! Hears the browser's events, and writes each into the journal of its window.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use parking_lot::Mutex;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use waymark_route::check::{Asked, Download};

use crate::authentication::Authentication;
use crate::connection::{Listener, Session};
use crate::interception::Patterns;
use crate::journal::{Journal, Owner, Record, Tab, World};
use crate::network_event::NetworkEvent;
use crate::page_load::PageLoad;
use crate::{
    BrowserError, Launch, Result, console, downloads, emulation, held, now, remote, screencast,
    socket_hook, wire_events,
};

const PAGE_SCRIPT: &str = include_str!("../page/bundle.js");
const WORLD: &str = "waymark";
const MOST_DIALOGS_KEPT: usize = 20;

static DOCUMENTS: AtomicU64 = AtomicU64::new(1);

pub type Owners = Arc<Mutex<HashMap<Arc<str>, Owner>>>;

/// The ids of the contexts that this process has made. A remote browser has other people's tabs too.
pub type OwnContexts = Arc<Mutex<HashSet<String>>>;

pub struct Events {
    pub owners: Owners,
    /// Only for a remote browser, where all tabs outside them are left alone.
    pub own_contexts: Option<OwnContexts>,
    /// Where downloads arrive, and where they are kept.
    pub arrivals: PathBuf,
    pub downloads: PathBuf,
    pub downloading: HashMap<String, (Arc<Journal>, String)>,
    pub authentication: Authentication,

    /// The service workers and shared workers, by session.
    pub shared_workers: HashMap<Arc<str>, SharedWorker>,
}

pub struct SharedWorker {
    target: String,
    context: String,
    origin: url::Origin,
}

impl Listener for Events {
    fn hear(&mut self, session: &Session, method: &str, params: &RawValue) {
        let owner = self.owners.lock().get(&session.id).cloned();
        let value = || serde_json::from_str::<Value>(params.get()).unwrap_or_default();
        match (method.split_once('.').unwrap_or_default(), &owner) {
            (("Target", "attachedToTarget"), _) => self.attach(session, owner.as_ref(), &value()),
            (("Target", "detachedFromTarget"), _) => {
                self.detach(&session.to(text(&value()["sessionId"])))
            }
            (("Inspector", "targetCrashed"), _) => self.detach(session),
            (("Fetch", "authRequired"), _) => return self.authentication.answer(session, &value()),
            (("Fetch", "requestPaused"), _) => {
                let event: NetworkEvent = serde_json::from_str(params.get()).unwrap_or_default();
                if owner
                    .as_ref()
                    .is_some_and(|owner| owner.journal.record.lock().pictures.hold(session, &event))
                {
                    return;
                }
                let owners = self.windows_of(&self.sender_of(session, &event));
                wire_events::answer_held(&owners, session, event);
                return owners
                    .iter()
                    .for_each(|owner| owner.journal.news.send_replace(()));
            }
            (("Browser", "downloadWillBegin"), _) => self.begin_download(&value()),
            (("Browser", "downloadProgress"), _) => self.end_download(&value()),
            (("Network", name), _) if wire_events::is_used(name) => {
                let Ok(event) = serde_json::from_str(params.get()) else {
                    return;
                };

                for window in self.windows_of(session) {
                    wire_events::note(&window, session, name, &event, owner.is_none());
                    // A page has many parts, and nobody waits for one.
                    if name != "dataReceived" {
                        window.journal.news.send_replace(());
                    }
                }
                return;
            }
            (("Page", "screencastFrame"), Some(owner)) => {
                return screencast::note_frame(&owner.journal, session, params);
            }
            (("Runtime", "consoleAPICalled" | "exceptionThrown"), _) => {
                let event = value();
                for owner in self.windows_of(session) {
                    let Record {
                        sockets,
                        network,
                        console,
                        ..
                    } = &mut *owner.journal.record.lock();
                    match socket_hook::announced(&event) {
                        Some(frame) => sockets.announce(frame, session, network),
                        None => console
                            .iter_mut()
                            .for_each(|kept| console::note(kept, &event)),
                    }
                }
                return;
            }
            (("Network", _), _) | (_, None) => return,
            (_, Some(owner)) => note(
                &mut owner.journal.record.lock(),
                &owner.tab,
                session,
                method,
                &value(),
            ),
        }
        if let Some(owner) = owner {
            owner.journal.news.send_replace(());
        }
    }

    fn ended(&mut self) {
        for (_, owner) in self.owners.lock().drain() {
            owner.journal.record.lock().tabs.clear();
            owner.journal.news.send_replace(());
        }
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Events {
    pub fn new(launch: &Launch) -> Result<Self> {
        let (arrivals, downloads) = (launch.arrivals(), launch.downloads.clone());
        std::fs::create_dir_all(&arrivals).map_err(|error| {
            BrowserError::Launch(format!(
                "{} cannot be made: {error}. Make its folder writable",
                arrivals.display()
            ))
        })?;
        Ok(Self {
            owners: Owners::default(),
            own_contexts: None,
            arrivals,
            downloads,
            downloading: HashMap::new(),

            shared_workers: HashMap::new(),
            authentication: Authentication::new(launch.logins.clone()),
        })
    }

    /// The browser's own session holds everybody's requests, and names a worker in place of a frame.
    fn sender_of(&self, session: &Session, event: &NetworkEvent) -> Session {
        let mut workers = self.shared_workers.iter();
        workers
            .find(|(_, worker)| session.id.is_empty() && worker.target == event.frame_id)
            .map_or_else(|| session.clone(), |(id, _)| session.to(id))
    }

    /// A worker that is no one page's concerns every window that shows its origin.
    fn windows_of(&self, session: &Session) -> Vec<Owner> {
        let owners = self.owners.lock();
        let Some(SharedWorker {
            context, origin, ..
        }) = self.shared_workers.get(&session.id)
        else {
            return Vec::from_iter(owners.get(&session.id).cloned());
        };
        let mut windows: Vec<Owner> = Vec::new();
        for owner in owners.values() {
            let record = owner.journal.record.lock();
            if record.context == *context
                && record.shows(origin)
                && !windows
                    .iter()
                    .any(|known| Arc::ptr_eq(&known.journal, &owner.journal))
            {
                windows.push(owner.clone());
            }
        }
        windows
    }

    /// A new target waits until it has been set up, so none of its first moves is missed.
    fn attach(&mut self, parent: &Session, parents_owner: Option<&Owner>, event: &Value) {
        let (session, info) = (parent.to(text(&event["sessionId"])), &event["targetInfo"]);
        let is_anothers = |own: &OwnContexts| !own.lock().contains(text(&info["browserContextId"]));
        if parent.id.is_empty() && self.own_contexts.as_ref().is_some_and(is_anothers) {
            session.post("Runtime.runIfWaitingForDebugger", json!({}));
            return parent.post("Target.detachFromTarget", json!({"sessionId": session.id}));
        }
        let id = text(&info["targetId"]).to_owned();
        let patterns = Patterns {
            logins: self.authentication.patterns(),
            ..Patterns::default()
        };
        let owner = match (text(&info["type"]), parents_owner) {
            ("page", None) => {
                let opener = self
                    .owners
                    .lock()
                    .values()
                    .find(|owner| owner.tab == text(&info["openerId"]))
                    .cloned();
                let journal = opener.map_or_else(
                    || Arc::new(Journal::new(text(&info["browserContextId"]))),
                    |opener| opener.journal,
                );
                journal.record.lock().tabs.push(Tab {
                    id: id.clone(),
                    session: session.clone(),
                    frames: HashMap::new(),
                    patterns: patterns.clone(),
                    load: None,
                });
                emulation::set_size(&session, &journal.record.lock().setup);
                session.post(
                    "Emulation.setFocusEmulationEnabled",
                    json!({"enabled": true}),
                );
                Some(Owner { tab: id, journal })
            }
            ("iframe" | "worker", Some(owner)) => Some(owner.clone()),
            ("service_worker" | "shared_worker", None) if parent.id.is_empty() => {
                let origin = url::Url::parse(text(&info["url"]))
                    .map_or_else(|_| url::Origin::new_opaque(), |url| url.origin());
                self.shared_workers.insert(
                    session.id.clone(),
                    SharedWorker {
                        target: id,
                        context: text(&info["browserContextId"]).into(),
                        origin,
                    },
                );
                None
            }
            _ => None,
        };
        if owner.is_some() || self.shared_workers.contains_key(&session.id) {
            wire_events::enable(&session);
            // The page that owns a worker holds that worker's requests.
            if info["type"] != "worker" {
                patterns.enable(&session);
            }
        }
        if let Some(owner) = owner.as_ref().filter(|_| info["type"] != "worker") {
            emulation::set_place(
                &session,
                &owner.journal.record.lock().setup,
                &Default::default(),
            );
            session.post("Page.enable", json!({}));
            session.post(
                "Page.addScriptToEvaluateOnNewDocument",
                json!({"source": PAGE_SCRIPT, "worldName": WORLD, "runImmediately": true}),
            );
            session.post(
                "Page.addScriptToEvaluateOnNewDocument",
                json!({"source": downloads::SAVE_PICKER, "runImmediately": true}),
            );
            session.post(
                "Page.setInterceptFileChooserDialog",
                json!({"enabled": true}),
            );
        }
        if owner.is_some() {
            session.post(
                "Target.setAutoAttach",
                json!({"autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true}),
            );
        }
        session.post("Runtime.runIfWaitingForDebugger", json!({}));
        if let Some(owner) = owner {
            owner.journal.news.send_replace(());
            self.owners.lock().insert(session.id, owner);
        }
    }

    fn detach(&mut self, session: &Session) {
        session.abandon();
        self.shared_workers.remove(&session.id);
        let Some(owner) = self.owners.lock().remove(&session.id) else {
            return;
        };
        let mut record = owner.journal.record.lock();
        record.network.abandon(&session.id, true);
        record.held.take_if(|(asker, _)| asker.id == session.id);
        if let Some(at) = record
            .tabs
            .iter()
            .position(|tab| tab.session.id == session.id)
        {
            for frame in record.tabs.remove(at).frames.keys().chain([&owner.tab]) {
                record.network.abandon(frame, true);
            }
            // A tab that has crashed is still open.
            session
                .to("")
                .post("Target.closeTarget", json!({"targetId": owner.tab}));
        }
        forget_worlds(&mut record, &owner.tab, |world| {
            world.session.id == session.id
        });
        owner.journal.news.send_replace(());
    }

    fn begin_download(&mut self, event: &Value) {
        let (frame, id) = (text(&event["frameId"]), text(&event["guid"]));
        let has_frame = |owner: &&Owner| {
            owner.tab == frame
                || owner
                    .journal
                    .record
                    .lock()
                    .tabs
                    .iter()
                    .any(|tab| tab.frames.contains_key(frame))
        };
        let Some(journal) = self
            .owners
            .lock()
            .values()
            .find(has_frame)
            .map(|owner| owner.journal.clone())
        else {
            return;
        };
        journal.record.lock().download = Some((id.into(), Download::Running));
        self.downloading.insert(
            id.into(),
            (journal, text(&event["suggestedFilename"]).into()),
        );
    }

    fn end_download(&mut self, event: &Value) {
        let (id, state) = (text(&event["guid"]), text(&event["state"]));
        let Some((journal, name)) = (state != "inProgress")
            .then(|| self.downloading.remove(id))
            .flatten()
        else {
            return;
        };
        let (id, is_whole, folder) = (id.to_owned(), state == "completed", self.downloads.clone());
        let mut arrived = self.arrivals.join(&id);
        let world = journal
            .record
            .lock()
            .tabs
            .first()
            .and_then(|tab| tab.frames.get(&tab.id)?.world.clone());
        let keep = move |arrived: Option<PathBuf>| {
            let kept = arrived.and_then(|arrived| downloads::keep(&arrived, &folder, &name).ok());
            if let Some((_, download)) = journal
                .record
                .lock()
                .download
                .as_mut()
                .filter(|(current, _)| *current == id)
            {
                *download = kept.map_or(Download::Failed, |path| Download::Saved {
                    path: path.display().to_string(),
                });
            }
            journal.news.send_replace(());
        };
        let Some(world) = world.filter(|world| is_whole && world.session.is_remote()) else {
            return keep(is_whole.then_some(arrived));
        };
        let theirs = event["filePath"]
            .as_str()
            .map_or(arrived.display().to_string(), String::from);
        arrived.set_extension("fetched");
        tokio::spawn(async move {
            let bytes = remote::files::fetch(&world, &theirs).await.ok();
            keep(
                bytes
                    .and_then(|bytes| std::fs::write(&arrived, bytes).ok())
                    .map(|()| arrived),
            );
        });
    }
}

fn forget_worlds(record: &mut Record, tab: &str, is_gone: impl Fn(&World) -> bool) {
    for frame in record
        .tab_mut(tab)
        .into_iter()
        .flat_map(|tab| tab.frames.values_mut())
    {
        frame.world.take_if(|world| is_gone(world));
    }
}

fn note(record: &mut Record, tab_id: &str, session: &Session, method: &str, event: &Value) {
    let Some(tab) = record.tab_mut(tab_id) else {
        return;
    };
    let frame_id = text(&event["frameId"]);
    match method {
        "Page.frameAttached" => {
            tab.frames.entry(frame_id.into()).or_default().parent =
                Some(text(&event["parentFrameId"]).into())
        }
        "Page.navigatedWithinDocument" => {
            tab.frames.entry(frame_id.into()).or_default().url = text(&event["url"]).into()
        }
        "Page.frameRequestedNavigation" if frame_id == tab_id => record.asked_to_leave_at = now(),
        "Page.domContentEventFired" if session.id == tab.session.id => tab
            .load
            .iter_mut()
            .for_each(|load| load.has_run_scripts = true),
        "Page.loadEventFired" if session.id == tab.session.id => tab.load = None,
        "Page.frameStoppedLoading" if frame_id == tab_id => tab.load = None,
        "Page.frameNavigated" => {
            let (id, info) = (text(&event["frame"]["id"]), &event["frame"]);
            if id == tab_id {
                tab.load = Some(PageLoad {
                    began_at: now(),
                    has_run_scripts: false,
                });
            }
            let frame = tab.frames.entry(id.into()).or_default();
            frame.url = info["unreachableUrl"].as_str().map_or_else(
                || [text(&info["url"]), text(&info["urlFragment"])].concat(),
                String::from,
            );
            frame.parent = info["parentId"]
                .as_str()
                .map(String::from)
                .or(frame.parent.take());
            let left: Vec<_> = tab
                .frames
                .extract_if(|other, _| id == tab_id && other != id)
                .map(|(other, _)| other)
                .collect();
            left.iter()
                .for_each(|frame| record.network.abandon(frame, true));
            record.network.abandon(id, false);
            if id == tab_id {
                record.network.abandon(&session.id, false);
                record.network.note_page(text(&info["url"]));
                record.interception.note_page();
                record.pictures.note_page();
            }
        }
        // A frame that only moves to another process is still there.
        "Page.frameDetached" if event["reason"] != "swap" => {
            tab.frames.remove(frame_id);
            record.network.abandon(frame_id, true);
        }
        "Runtime.executionContextCreated" if event["context"]["name"] == WORLD => {
            let context = &event["context"];
            tab.frames
                .entry(text(&context["auxData"]["frameId"]).into())
                .or_default()
                .world = Some(World {
                document: DOCUMENTS.fetch_add(1, Ordering::Relaxed),
                session: session.clone(),
                context: context["id"].as_i64().unwrap_or_default(),
                unique_context: text(&context["uniqueId"]).into(),
                created_at: now(),
                listening: Arc::default(),
            });
        }
        "Runtime.executionContextCreated" if event["context"]["auxData"]["isDefault"] == true => {
            let context = &event["context"];
            let frame = tab
                .frames
                .entry(text(&context["auxData"]["frameId"]).into())
                .or_default();
            frame.own_world = context["id"].as_i64().map(|id| (session.id.clone(), id));
        }
        "Runtime.executionContextDestroyed" => forget_worlds(record, tab_id, |world| {
            *world.unique_context == *text(&event["executionContextUniqueId"])
        }),
        "Runtime.executionContextsCleared" => {
            forget_worlds(record, tab_id, |world| world.session.id == session.id)
        }
        "Page.fileChooserOpened" | "Page.javascriptDialogOpening"
            if matches!(record.questions, crate::Questions::Hold) =>
        {
            held::hold(record, session, event)
        }
        "Page.fileChooserOpened" => {
            record.file_chooser = event["backendNodeId"]
                .as_i64()
                .map(|node| (session.clone(), node))
        }
        "Input.dragIntercepted" => record.dragged = Some(event["data"].clone()),
        "Page.javascriptDialogOpening" => answer_dialog(record, session, event),
        _ => {}
    }
}

fn answer_dialog(record: &mut Record, session: &Session, event: &Value) {
    let (kind, message) = (text(&event["type"]), text(&event["message"]));
    let is_question = matches!(kind, "confirm" | "prompt");
    let accepted = !is_question || record.questions.accepts(message);
    let answer = record.answer.take_if(|_| kind == "prompt");
    session.post(
        "Page.handleJavaScriptDialog",
        json!({"accept": accepted, "promptText": answer.as_deref().unwrap_or(text(&event["defaultPrompt"]))}),
    );
    if kind != "beforeunload" && record.asked.len() < MOST_DIALOGS_KEPT {
        record.asked.push(Asked {
            answer: None,
            text: message.split_whitespace().collect::<Vec<_>>().join(" "),
            is_question,
            accepted,
        });
    }
}
