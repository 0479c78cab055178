//! A step's or a run's failure, and how each front end is told of it.

use waymark_api::{ApiError, ErrorCode, Status};
use waymark_browser::BrowserError;
use waymark_route::check::{Fault, Observation, Symptom};
use waymark_route::view::NodeId;
use waymark_route::{Cause, Trouble};

pub type Outcome<T> = Result<T, Failure>;

#[derive(Debug, Clone)]
pub struct Failure {
    pub trouble: Trouble,
    pub cause: Box<Cause>,
    pub expected: Option<String>,
    /// The elements that came closest.
    pub nearest: Vec<NodeId>,
    /// What followed the action, if its check failed.
    pub seen: Option<Box<Observation>>,
}

impl Failure {
    pub fn new(trouble: Trouble, cause: Cause) -> Self {
        Self {
            trouble,
            cause: cause.into(),
            expected: None,
            nearest: Vec::new(),
            seen: None,
        }
    }

    pub fn unmet(cause: Cause) -> Self {
        Self::new(Trouble::Unmet, cause)
    }

    pub fn misuse(problem: impl Into<String>) -> Self {
        Self::new(Trouble::Usage, Cause::Misuse(problem.into()))
    }

    pub fn system(problem: impl Into<String>) -> Self {
        Self::new(Trouble::Site, Cause::System(problem.into()))
    }

    pub fn cancelled() -> Self {
        Self::new(Trouble::Cancelled, Cause::Cancelled)
    }

    pub fn found((fault, symptom): (Fault, Symptom)) -> Self {
        Self::new(fault.into(), Cause::Check(symptom))
    }

    pub fn request_failed(request: impl Into<String>, status: Option<u16>) -> Self {
        Self::new(
            Trouble::Site,
            Cause::RequestFailed {
                request: request.into(),
                status,
            },
        )
    }

    pub fn unreachable(url: &str, error: &str) -> Self {
        let site = waymark_route::site_of(url).unwrap_or_default();
        Self::new(
            Trouble::Site,
            Cause::Unreachable {
                site,
                error: error.into(),
            },
        )
    }

    pub fn expecting(self, expected: impl Into<String>) -> Self {
        Self {
            expected: Some(expected.into()),
            ..self
        }
    }

    /// The same, where a mistake in a line would now be a change in the page.
    pub fn misuse_as(self, trouble: Trouble) -> Self {
        if self.trouble == Trouble::Usage {
            Self { trouble, ..self }
        } else {
            self
        }
    }

    pub fn wants_a_person(&self) -> bool {
        matches!(self.trouble, Trouble::Person(_))
    }

    pub fn status(&self) -> Status {
        use Trouble::*;
        match self.trouble {
            Missing | Absent | Unmet | Gone | Retired => Status::Broken,
            Site | Cancelled => Status::Stopped,
            Person(_) | Approval | Setup | Doubt => Status::Waiting,
            Usage => Status::Error,
        }
    }

    pub fn sentence(&self) -> String {
        match &self.expected {
            Some(expected) => format!("expected that {expected}, but {}", self.cause),
            None => self.cause.to_string(),
        }
    }
}

impl From<BrowserError> for Failure {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::Gone => Self::new(Trouble::Gone, Cause::System(error.to_string())),
            BrowserError::BadSelector => Self::misuse(error.to_string()),
            _ => Self::system(error.to_string()),
        }
    }
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        // A cause is set into a longer sentence.
        Self::system(error.message.trim_end_matches('.'))
    }
}

impl From<waymark_store::StoreError> for Failure {
    fn from(error: waymark_store::StoreError) -> Self {
        ApiError::from(error).into()
    }
}

/// A whole sentence, for a person.
impl From<Failure> for ApiError {
    fn from(failure: Failure) -> Self {
        let code = match failure.trouble {
            Trouble::Site => ErrorCode::Browser,
            Trouble::Gone | Trouble::Cancelled | Trouble::Doubt => ErrorCode::Conflict,
            _ => ErrorCode::Invalid,
        };
        Self::new(code, as_sentence(&failure.sentence()))
    }
}

/// One that starts with a host or a name keeps its small letter.
pub fn as_sentence(sentence: &str) -> String {
    let (first, rest) = sentence.split_at(sentence.chars().next().map_or(0, char::len_utf8));
    let is_word = sentence
        .split(' ')
        .next()
        .is_some_and(|word| word.chars().all(char::is_alphabetic));
    let first = if is_word {
        first.to_uppercase()
    } else {
        first.into()
    };
    format!("{first}{}.", rest.trim_end_matches('.'))
}

#[test]
fn a_cause_is_a_bare_clause_and_an_error_a_sentence() {
    let failure = Failure::from(ApiError::conflict("it is taken. Wait."));
    assert_eq!(failure.sentence(), "it is taken. Wait");
    assert_eq!(ApiError::from(failure).message, "It is taken. Wait.");
}
