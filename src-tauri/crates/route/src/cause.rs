//! Why a step or a run did not succeed. Code branches on these values, and never on their sentences.

use crate::ProofResult;
use crate::check::{Fault, Need, Symptom};
use crate::syntax::quote;
use crate::words::clip;

/// The kind of a failure, which decides what happens next.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    /// No control could be trusted.
    Missing,
    /// The page is as it was, but the row, option or text that the step wants is not in it.
    Absent,
    /// The control could not be worked, or the check failed.
    Unmet,
    /// The element left the page, and can be looked for again.
    Gone,
    /// So many steps broke that the route was retired.
    Retired,
    /// The site, the network or the browser failed.
    Site,
    Cancelled,
    /// The site wants a person.
    Person(Need),
    /// The step needs a repair that a person has yet to approve.
    Approval,
    /// A person has to do something away from the page first, such as store a secret.
    Setup,
    /// An earlier write may have taken effect, and a person has to find out.
    Doubt,
    /// The step itself is wrong.
    Usage,
}

impl Trouble {
    /// The route no longer fits the page, and a repair can help.
    pub fn is_drift(self) -> bool {
        matches!(
            self,
            Self::Missing | Self::Absent | Self::Unmet | Self::Gone | Self::Usage
        )
    }

    /// The run can go on once a person has acted.
    pub fn awaits_a_person(self) -> bool {
        matches!(self, Self::Person(_) | Self::Approval | Self::Setup)
    }
}

impl From<Fault> for Trouble {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Drift | Fault::Inert => Self::Unmet,
            Fault::Site => Self::Site,
            Fault::Person(need) => Self::Person(need),
        }
    }
}

/// The route still fits its site, and the run failed for the data that it was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize, ts_rs::TS)]
#[serde(rename_all = "snake_case")]
pub enum BadData {
    /// The row, option or day that an input names is not there.
    Absent,
    /// A field or the site has turned a value down.
    Refused,
}

impl BadData {
    /// `follows_an_input` says whether an input decides what the step looks for.
    pub fn of(trouble: Trouble, cause: &Cause, follows_an_input: bool) -> Option<Self> {
        use Symptom::{AnswerRefuses, InvalidField, Message, RequestRefused};
        match (trouble, cause) {
            (Trouble::Absent, _) => follows_an_input.then_some(Self::Absent),
            (
                Trouble::Unmet,
                Cause::Holds(_)
                | Cause::OtherParts(_)
                | Cause::EmptiedWhenLeft
                | Cause::Objects(_)
                | Cause::Refused(_),
            ) => Some(Self::Refused),
            (
                Trouble::Unmet,
                Cause::Check(
                    InvalidField { .. }
                    | AnswerRefuses { .. }
                    | RequestRefused {
                        status: 400 | 409 | 422,
                        ..
                    },
                ),
            ) => Some(Self::Refused),
            (Trouble::Unmet, Cause::Check(Message { text })) => {
                crate::words::says_failure(text).then_some(Self::Refused)
            }
            _ => None,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Absent => "absent",
            Self::Refused => "refused",
        }
    }
}

/// What was seen. It is shown as a phrase that can follow "expected that …, but".
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Cause {
    /// A line or a call is wrong, as the parser or the validator says.
    #[error("{0}")]
    Misuse(String),
    /// The browser, the database or the disk failed, as it says.
    #[error("{0}")]
    System(String),
    #[error("{0}")]
    Check(Symptom),

    // Finding a control
    #[error("its {what} was not found; {doubt}")]
    NotFound { what: &'static str, doubt: String },
    #[error("nothing on the page fits {0}")]
    NothingFits(String),
    #[error("its control was not found; the nearest, {}, was rejected as a repair", quote(.0))]
    RejectedControl(String),
    #[error("its control has changed")]
    ControlChanged,
    #[error("its control left the page while it was worked")]
    ControlLeft,
    #[error("the page changed just then, so that was left out. Do it again")]
    PageChanged,
    #[error("it is not there")]
    NotThere,

    // Aiming and sending
    #[error("it is hidden")]
    Hidden,
    #[error("it stays disabled")]
    Disabled,
    #[error("it keeps moving")]
    Moving,
    #[error("{} covers it", if .0.is_empty() { "an overlay".into() } else { short(.0, 100) })]
    Covered(String),
    #[error("{} is in the way, and to press it would send something to the site, so that was held back. Deal with it, or insert a step that does", short(.0, 100))]
    DismissalWrites(String),
    #[error("it is not a field that takes text. Use click, select or check")]
    NotAField,
    #[error("the field is read-only. Click it, and pick from what opens")]
    ReadOnly,
    #[error("it is no checkbox, radio button or switch. Use click")]
    NotAToggle,
    #[error("it has {}{}", listed(.0, 40), .0.len().checked_sub(MOST_LISTED).filter(|more| *more > 0).map(|more| format!(" and {more} more")).unwrap_or_default())]
    HasOptions(Vec<String>),
    #[error("that option cannot be chosen")]
    OptionDisabled,
    #[error("the calendar does not offer that day")]
    NoSuchDay,
    #[error("the page objects: {}", clip(.0, 120))]
    Objects(String),
    #[error("the text does not have its {0} parts")]
    OtherParts(usize),
    #[error("the page raised none")]
    NoPrompt,
    #[error("it is not there after the drop")]
    NotDropped,
    #[error("that took the selection from others")]
    OthersUnselected,
    #[error("the control moved from under the pointer, so there was no click")]
    Slipped,
    #[error("none appeared when it was clicked")]
    NoOptions,
    #[error("none did, and it takes no dropped file")]
    NoFileChooser,
    #[error("there is no page to go back to")]
    NoHistory,
    #[error("{fitting} tabs have those words. Open are: {}", .open.iter().map(|(title, url)| format!("{} {}", short(title, 50), clip(url, 80))).collect::<Vec<_>>().join(", "))]
    Tabs {
        fitting: usize,
        open: Vec<(String, String)>,
    },

    // Judging
    #[error("it holds {}", .0.as_deref().map_or("another text".into(), |text| short(text, 80)))]
    Holds(Option<String>),
    #[error("{} is", quote(.0))]
    Chosen(String),
    #[error("it shows {}", short(.0, 80))]
    Shows(String),
    #[error("it says {}", short(.0, 200))]
    Says(String),
    #[error("it is {}", clip(.0, 200))]
    AddressIs(String),
    #[error("it is still there")]
    StillThere,
    #[error("the page has not come to rest")]
    Restless,
    #[error("the click did not change it")]
    NotToggled,
    #[error("it is in that state already, and should have reset itself")]
    NotReset,
    #[error("the page empties the field when it is left")]
    EmptiedWhenLeft,
    #[error("the page keeps undoing it")]
    KeepsUndoing,
    #[error("it has no attribute {}", quote(.0))]
    NoAttribute(String),
    #[error("{}{problem}", .row.map(|row| format!("in row {row}, ")).unwrap_or_default())]
    NotOfItsType { row: Option<usize>, problem: String },
    #[error("the page says {}", short(.0, 200))]
    Refused(String),
    #[error("the site answers in a way that was rejected as a repair. {0}")]
    RejectedCheck(String),
    #[error("{fault}. It is kept as {path}")]
    WrongFile { fault: String, path: String },
    #[error("no file came down")]
    NoDownload,
    #[error("{path} says {}", short(.text, 120))]
    FileSays { path: String, text: String },
    #[error("{path} could not be written: {error}")]
    NotSaved { path: String, error: String },

    // The site and the network
    #[error("{site} could not be reached ({error}): {}", network_advice(.error))]
    Unreachable { site: String, error: String },
    #[error("{} {}", clip(.request, 130), .status.map_or("failed".into(), |status| format!("was answered with {status}")))]
    RequestFailed {
        request: String,
        status: Option<u16>,
    },
    #[error("{url} was answered with {status}. {}", if *.status < 500 && *.status != 429 { "Check the address" } else { "Try again later" })]
    StartFailed { url: String, status: u16 },
    #[error("the page broke off with {0}")]
    PageBrokeOff(String),
    #[error("the download broke off")]
    DownloadBrokeOff,
    #[error("that had not happened after {0} s")]
    TimedOut(u64),
    #[error("it was cancelled")]
    Cancelled,
    #[error("it gave way, as the site had failed for another row")]
    GaveWay,

    // The wire
    #[error("{breach}. {}", if *.is_alone { "That write was held back, and nothing was sent" } else { "That write was held back, but another of the step's had left" })]
    WriteHeld {
        breach: crate::check::Breach,
        is_alone: bool,
    },
    /// Found only when the write had left.
    #[error("{0}")]
    WriteDiffers(crate::check::Breach),
    #[error("the form now {}, which the route never chose. Nothing was sent. Insert a step that sets it as the job wants", preset_in_words(.now, .was.as_ref()))]
    Unchosen {
        now: Box<crate::Preset>,
        was: Option<String>,
    },
    #[error(
        "the step writes through a socket, so a repair of it cannot be proved. Nothing was sent"
    )]
    Unprovable,
    #[error("{} sounds like another deed, and the write has no value by which to prove that it is the same. Nothing was sent", short(.0, 80))]
    OtherDeed(String),

    // Lists and loops
    #[error("its list was not found, and the page does not say that it is empty")]
    NoList,
    #[error("the list has further rows, but {0} is not there")]
    NoPager(String),
    /// The pager that the step names cannot be told from other controls.
    #[error("{0}")]
    DoubtfulPager(String),
    #[error("the list says {}, but no way to its further rows was found. Name the control, with more T", quote(.0))]
    GoesOn(String),
    #[error(
        "its control for further rows brought none, and nothing shows that the list ends there"
    )]
    DeadPager,
    #[error("the list has more than {0} pages. Filter it on the site, or set a lower limit")]
    TooManyPages(usize),
    #[error(
        "an earlier step has left the list on its last page. Insert a step that opens its first page again"
    )]
    OnLastPage,
    #[error("the list has lost its filter: it was at {}, and is at {}", clip(.was, 120), clip(.is, 120))]
    LostFilter { was: String, is: String },
    #[error("{} under {}. Give the loop another key, with by \"Column\"", if .key.is_empty() { "a row has nothing".into() } else { format!("two rows have {}", short(.key, 60)) }, quote(.column))]
    NoKey { key: String, column: String },
    #[error("it needs {{{{{0}}}}}, and the step that reads that was skipped")]
    Unread(String),

    // Secrets and accounts
    #[error(
        "the field is on {site}, which has no secret {name}. If it should, a person runs: waymark secret set {name} --site {site}"
    )]
    NoSecret { site: String, name: String },
    #[error(
        "the command for the secret {name} {problem}. Unlock the password manager, or correct the command"
    )]
    SecretCommand { name: String, problem: String },
    #[error(
        "the field is on http://{site}, where anyone on the way can read it, and the secret {name} is for https. If the site has no https, a person runs: waymark secret set {name} --site http://{site}"
    )]
    NotEncrypted { site: String, name: String },
    #[error("the secret {name} {problem}")]
    BadSeed { name: String, problem: &'static str },
    #[error(
        "the field holds a secret, so it takes only Enter, Tab and Escape. To change it, use fill"
    )]
    EditsSecret,
    #[error("the profile is signed in already, {} someone other than the route says. Use one profile for each account", if *.is_known { "as" } else { "perhaps as" })]
    OtherAccount { is_known: bool },

    // Runs and repairs
    #[error("Run {run} did not finish, and its step {number} {} was sent and may have taken effect.", quote(.intent))]
    InDoubt {
        run: i64,
        number: u32,
        intent: String,
    },
    #[error("A write for the row {} was sent and may have taken effect, so that row is not run again. Look at the site, then say which it is: waymark mark {route} done|todo KEY.", listed(.keys, 60))]
    UnknownRows { route: String, keys: Vec<String> },
    #[error("Its write was sent and may have taken effect.")]
    UnknownRow,
    #[error("{}. The proof {proof} {}.", .doubt.to_string().trim_end_matches('.'), proved(.result))]
    Unsettled {
        doubt: Box<Cause>,
        proof: String,
        result: ProofResult,
    },
    #[error(
        "Run {run} did not finish. Its write took effect, as the proof {proof} found, and is not sent again, but the steps after it have not run."
    )]
    TookEffect { run: i64, proof: String },
    #[error("a dry run sends nothing that may change data. Run the route itself to repair it")]
    DryRun,
    #[error("it needs repair {0}, which a person has to approve: waymark approve {0}")]
    NeedsApproval(i64),
    #[error("line {line} did not repair it: {}{why}", .expected.as_ref().map(|what| format!("expected that {what}, but ")).unwrap_or_default())]
    NotRepaired {
        line: usize,
        expected: Option<String>,
        why: Box<Cause>,
    },
    #[error("a person has sent the step's write by hand, so it was not sent again")]
    SentByHand,
    #[error("nothing happened")]
    NothingHappened,
    #[error("{0}. If it only opens the way to the step, send it as insert STEP")]
    LacksEffect(&'static str),
    #[error("{route} ended {status}: {why}. Run it by itself to deal with that")]
    CalledRouteFailed {
        route: String,
        status: &'static str,
        why: String,
    },
    #[error("the site was rebuilt: {broken} of {steps} steps broke, so {route} is retired.{} Learn it anew", .written_to.map(|at| format!(" Steps 1-{at} ran just now and changed data; do not repeat them blindly.")).unwrap_or_default())]
    Rebuilt {
        route: String,
        broken: usize,
        steps: usize,
        written_to: Option<usize>,
    },
}

const MOST_LISTED: usize = 12;

fn short(text: &str, most: usize) -> String {
    quote(&clip(text, most))
}

fn preset_in_words(now: &crate::Preset, was: Option<&String>) -> String {
    let label = short(&now.label, 80);
    match (now.is_box, was) {
        (true, _) if now.chosen.is_empty() => format!("has {label} unticked"),
        (true, _) => format!("has {label} ticked"),
        (false, None) => format!("has {label} at {}", short(&now.chosen, 80)),
        (false, Some(was)) => format!(
            "has {label} at {} in place of {}",
            short(&now.chosen, 80),
            short(was, 80)
        ),
    }
}

fn listed(texts: &[String], most: usize) -> String {
    texts
        .iter()
        .take(MOST_LISTED)
        .map(|text| short(text, most))
        .collect::<Vec<_>>()
        .join(", ")
}

fn proved(result: &ProofResult) -> String {
    match result {
        ProofResult::Found => "found the change, but the steps after it have not run".into(),
        ProofResult::NotFound => "did not find the change".into(),
        ProofResult::Unclear(why) => format!("could not tell: {}", why.trim_end_matches('.')),
    }
}

/// What an error of the network means, and what to do about it.
pub fn network_advice(network_error: &str) -> &'static str {
    match network_error.trim_start_matches("net::ERR_") {
        code if code.starts_with("CERT") => {
            "its certificate is not trusted. Fix the certificate, or for a site of your own set \"ignore_certificate_errors\": true in settings.json"
        }
        code if code.starts_with("SSL") => {
            "no secure connection could be made. Check whether the address should start with http://"
        }
        "NAME_NOT_RESOLVED" => "no such host was found. Check the address and the network",
        "CONNECTION_REFUSED" => {
            "nothing is listening there. Check the address, and that the site is running"
        }
        "UNSAFE_PORT" => "browsers refuse that port. Serve the site on another",
        "TOO_MANY_REDIRECTS" => "it redirects in a circle. Try another profile",
        _ => "it did not answer. Check the address and the network, then try again",
    }
}
