//! The live view, recording, and editing by pointing.
//!
//! Every position and box is in CSS pixels of the current tab's viewport, whichever frame the element is in.
//! An operation on a screen that is gone answers `not_found`.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use waymark_route::{Locator, ProposedInput, Rect};

use crate::{Inputs, StepDetail};

/// The viewport of a screen whose route sets no other.
pub const VIEWPORT: (u32, u32) = waymark_route::USUAL_WINDOW;

/// The tabs of one job, in its profile's browser. Any change to one sends `Event::Screens`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Screen {
    /// Grows with each new screen, and is never given twice by one engine.
    pub id: i64,
    pub job: ScreenJob,
    pub run: Option<i64>,
    /// The route's name. Absent while learning or recording.
    pub route: Option<String>,
    pub task: String,
    pub profile: String,
    pub driver: Driver,
    /// In the order in which they opened. Exactly one is current.
    pub tabs: Vec<ScreenTab>,
    pub can_go_back: bool,
    pub can_go_forward: bool,
    /// What the page is asking. Only a person's own input raises one; a step answers its own.
    pub question: Option<Question>,
    /// A person has worked the page since its run broke, and so may have done the step themselves.
    pub worked_by_hand: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ScreenJob {
    /// Anyone's run. Its screen stays while the run is paused, broken or waiting. After its end it stays
    /// for a short while, and for as long as frames are pulled, until the route's next run begins.
    Run,
    /// An agent or the command line is learning a task.
    Learning,
    /// A page that is open for a person to sign in.
    SignIn,
    /// Stays until it is saved or closed.
    Recording,
    /// A route's site, opened to point at. Stays until it is closed, or nobody has pulled a frame for long.
    Editing,
}

/// Who may act on a screen. `send_input` and `navigate` are a `conflict` unless it is `person`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Driver {
    /// The job has it, whether or not it is doing a step just now.
    Job,
    /// Always so for `recording` and `editing`, and for a run that is done or stopped.
    Person,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct ScreenTab {
    pub id: String,
    pub title: String,
    pub url: String,
    pub current: bool,
}

/// What the browser would draw outside the page, and so is missing from the frames.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Question {
    Alert {
        message: String,
    },
    /// Also the question before leaving a page.
    Confirm {
        message: String,
    },
    Prompt {
        message: String,
        suggestion: String,
    },
    /// A drop-down `<select>` was pressed or opened by key. The browser's own menu is kept shut.
    Select {
        options: Vec<SelectOption>,
    },
    Files {
        multiple: bool,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SelectOption {
    pub label: String,
    pub selected: bool,
    pub disabled: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Answer {
    /// Fits every question.
    Dismiss,
    /// For a dialog. Only a prompt uses `text`.
    Accept { text: String },
    /// The option's place in `options`, from 0.
    Choose { index: u32 },
    /// Absolute paths.
    Files { paths: Vec<String> },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct AnswerQuestion {
    pub screen: i64,
    pub answer: Answer,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct OpenScreen {
    pub route: String,
    pub profile: Option<String>,
    /// A picked target has `{{name}}` wherever it holds one of these values.
    pub inputs: Inputs,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct NextFrame {
    pub screen: i64,
    /// The `sequence` of the frame that the viewer has. With 0 it always gets one, even of a still page.
    pub after: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Frame {
    /// From 1. It grows when the picture, the tab or `control` changes.
    pub sequence: u32,
    /// A JPEG in base64, of any resolution, that shows the whole viewport.
    pub jpeg: String,
    pub width: u32,
    pub height: u32,
    /// The control of the step that is running.
    pub control: Option<Rect>,
}

/// The events are sent in order, and the answer comes when the browser has them or has raised a question.
#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SendInput {
    pub screen: i64,
    pub events: Vec<InputEvent>,
}

// What a person types may be a password.
impl std::fmt::Debug for SendInput {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SendInput")
            .field("screen", &self.screen)
            .finish_non_exhaustive()
    }
}

/// `modifiers` is a sum, as in the DevTools protocol: Alt 1, Control 2, Meta 4, Shift 8.
/// `button` and `buttons` are as in the DOM's `MouseEvent`.
#[derive(Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum InputEvent {
    Move {
        x: f64,
        y: f64,
        buttons: u8,
        modifiers: u8,
    },
    /// `clicks` is 2 for the second press of a double click.
    Button {
        x: f64,
        y: f64,
        down: bool,
        button: u8,
        clicks: u8,
        modifiers: u8,
    },
    Wheel {
        x: f64,
        y: f64,
        delta_x: f64,
        delta_y: f64,
        modifiers: u8,
    },
    /// `key`, `code` and `key_code` are the DOM's. `text` is what the press types in the person's layout:
    /// empty for a release, a shortcut or a key such as Tab, and a carriage return for Enter.
    Key {
        down: bool,
        key: String,
        code: String,
        key_code: u32,
        text: String,
        modifiers: u8,
    },
    /// Pasted text, or what an input method or a dead key has composed. It goes in at the caret.
    Text { text: String },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Navigation {
    /// As typed into an address bar: the scheme may be missing. What `go` refuses is `invalid`.
    Go {
        url: String,
    },
    Back,
    Forward,
    Reload,
    Tab {
        id: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Navigate {
    pub screen: i64,
    pub to: Navigation,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct SetDriver {
    pub screen: i64,
    pub driver: Driver,
}

/// Pointing sends nothing to the page, and works whoever drives.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct Pointing {
    pub screen: i64,
    pub x: f64,
    pub y: f64,
    pub aim: Aim,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// The control that a click there would work: the button, not the icon in it.
    Control,
    /// The cell, field or block of text there. It is known by its label and place, never by its value.
    Value,
    /// The control that brings a list's further rows.
    Pager,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct PickForStep {
    pub at: Pointing,
    pub step: Box<waymark_route::Step>,
    /// The steps before it. In a loop, a control of one row stands for that of each.
    pub after: Vec<waymark_route::Step>,
    /// It is the place to drag to, or the list's pager.
    pub is_destination: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Inspected {
    pub bounds: Rect,
    /// As a page view writes it, without the ref: `button "Save"`.
    pub words: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct FindLocator {
    pub screen: i64,
    /// Its `{{inputs}}` take the screen's values.
    pub locator: Locator,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct StartRecording {
    pub task: String,
    /// As for `Navigation::Go`.
    pub url: String,
    pub profile: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RecordPointing {
    pub at: Pointing,
    /// Reads the value under this name. Absent: expects the text that stands there now.
    pub read_as: Option<String>,
}

/// What a recording holds so far. Any change to it sends `Event::Screens`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Recording {
    pub steps: Vec<StepDetail>,
    /// What its reads have returned.
    #[ts(type = "Record<string, unknown>")]
    pub values: crate::Values,
    pub proposed_inputs: Vec<ProposedInput>,
    /// Why the page may not be where the steps have left it, if the recording was taken up again.
    pub caveat: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct SaveRecording {
    /// Its screen.
    pub id: i64,
    /// Those of the proposed ones that are wanted, with any names and types.
    #[serde(default)]
    pub inputs: Vec<ProposedInput>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
pub struct RedirectRepair {
    pub repair: i64,
    pub at: Pointing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct RepairByPointing {
    #[serde(flatten)]
    pub at: Pointing,
    /// The control may send another write than the broken step did.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub confirm: bool,
    /// The `control` of a caution that the person has accepted.
    #[serde(default)]
    #[ts(optional)]
    pub sure_of: Option<String>,
}

/// Why a control is not worked until the person has said so once more.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS)]
pub struct Caution {
    /// As a page view writes it.
    pub control: String,
    /// The step has been sent, or perhaps done by hand. Otherwise it is only that it cannot be taken back.
    pub may_repeat: bool,
}
