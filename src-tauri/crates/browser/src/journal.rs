//! What is known of one window: its tabs and their frames, and what has happened in them.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::watch;
use waymark_route::check::{Asked, Download, same_question};

use crate::connection::Session;
use crate::held_pictures::HeldPictures;
use crate::interception::{Interception, Patterns};
use crate::network::Network;
use crate::socket_hook;
use crate::sockets::Sockets;

/// Which of a page's questions are answered with yes. Alerts are always dismissed and noted.
#[derive(Debug, Clone, Default)]
pub enum Questions {
    #[default]
    RefuseAll,
    AcceptAll,
    AcceptOnly(Vec<String>),
    /// A person answers them, and alerts and file choosers too.
    Hold,
}

impl Questions {
    pub fn accepts(&self, text: &str) -> bool {
        match self {
            Self::RefuseAll | Self::Hold => false,
            Self::AcceptAll => true,
            Self::AcceptOnly(known) => known.iter().any(|question| same_question(question, text)),
        }
    }
}

/// What a page has asked of a person.
#[derive(Debug, Clone, PartialEq)]
pub enum Held {
    Alert { message: String },
    Confirm { message: String },
    Prompt { message: String, suggestion: String },
    Leave,
    Files { multiple: bool, node: i64 },
}

/// The page script's world in one document.
#[derive(Clone)]
pub struct World {
    /// Never given to another document.
    pub document: u64,
    pub session: Session,
    pub context: i64,
    pub unique_context: Arc<str>,
    pub created_at: f64,
    /// The nodes that the page script has been told have a listener.
    pub listening: Arc<Mutex<HashSet<i64>>>,
}

#[derive(Default)]
pub struct Frame {
    pub parent: Option<String>,
    pub url: String,
    pub world: Option<World>,
    /// The page's own world, with the id of its session.
    pub own_world: Option<(Arc<str>, i64)>,
}

pub struct Tab {
    /// Also the id of its top frame.
    pub id: String,
    pub session: Session,
    pub frames: HashMap<String, Frame>,
    pub patterns: Patterns,
    /// Absent once its page has loaded.
    pub load: Option<crate::page_load::PageLoad>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct TabInfo {
    pub id: String,
    pub title: String,
    pub url: String,
    pub is_current: bool,
}

#[derive(Default)]
pub struct Record {
    /// The current one is the last.
    pub tabs: Vec<Tab>,
    pub network: Network,
    pub sockets: Sockets,
    pub interception: Interception,
    pub pictures: HeldPictures,

    pub setup: waymark_route::BrowserSetup,
    /// The id of its browser context.
    pub context: String,
    /// Absent unless it is to be kept.
    pub console: Option<Vec<crate::Logged>>,
    pub questions: Questions,
    /// What a prompt is given in place of its own suggestion.
    pub answer: Option<String>,
    pub held: Option<(Session, Held)>,
    /// The tab that is sending pictures.
    pub casting: Option<Session>,
    /// When a tab last asked for another page, which is some time before its request leaves.
    pub asked_to_leave_at: f64,
    /// These four are of the last action only.
    pub asked: Vec<Asked>,
    pub download: Option<(String, Download)>,
    pub file_chooser: Option<(Session, i64)>,
    pub dragged: Option<serde_json::Value>,
}

impl Record {
    /// A session does not say which of its frames has opened a socket. A worker has none.
    fn own_worlds(&self, session: &Session) -> Vec<Option<i64>> {
        let worlds = self
            .tabs
            .iter()
            .flat_map(|tab| tab.frames.values())
            .filter_map(|frame| frame.own_world.as_ref());
        worlds
            .filter(|(id, _)| *id == session.id)
            .map(|(_, context)| Some(*context))
            .chain([None])
            .collect()
    }

    pub fn hook_sockets(&self, session: &Session) {
        self.own_worlds(session)
            .into_iter()
            .for_each(|context| socket_hook::install(session, context));
    }

    /// The commands leave whether or not their answers are awaited.
    pub fn mute_sockets(
        &self,
        is_muted: bool,
    ) -> Vec<impl Future<Output = crate::Result<serde::de::IgnoredAny>> + use<>> {
        let worlds = self.sockets.sessions().flat_map(|session| {
            self.own_worlds(session)
                .into_iter()
                .map(move |context| (session, context))
        });
        worlds
            .map(|(session, context)| socket_hook::mute(session, context, is_muted))
            .collect()
    }

    /// Whether one of its frames is of this origin.
    pub fn shows(&self, origin: &url::Origin) -> bool {
        let mut frames = self.tabs.iter().flat_map(|tab| tab.frames.values());
        frames.any(|frame| url::Url::parse(&frame.url).is_ok_and(|url| url.origin() == *origin))
    }

    pub fn tab_mut(&mut self, id: &str) -> Option<&mut Tab> {
        self.tabs.iter_mut().find(|tab| tab.id == id)
    }
}

pub struct Journal {
    pub record: Mutex<Record>,
    /// Changes with each event, to wake whoever waits.
    pub news: watch::Sender<()>,
    pub still: watch::Sender<Option<crate::Still>>,
}

impl Journal {
    pub fn new(context: &str) -> Self {
        Self {
            record: Mutex::new(Record {
                context: context.into(),
                ..Record::default()
            }),
            news: watch::Sender::new(()),
            still: watch::Sender::new(None),
        }
    }
}

/// The tab that each session belongs to, a cross-site frame's too.
#[derive(Clone)]
pub struct Owner {
    pub tab: String,
    pub journal: Arc<Journal>,
}
