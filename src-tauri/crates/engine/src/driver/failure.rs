use waymark_api::ApiError;
use waymark_browser::BrowserError;
use waymark_route::check::{Fault, Need};
use waymark_route::view::NodeId;

pub type Outcome<T> = Result<T, Failure>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trouble {
    /// No control could be trusted.
    Missing,
    /// The page is as it was, but the row, option or text that the step wants is not in it.
    Absent,
    /// The control could not be worked, or the check failed.
    Unmet,
    /// The element left the page before anything was sent, so it can be looked for again.
    Gone,
    /// The site, the network or the browser failed.
    Site,
    Cancelled,
    /// The site wants a person.
    Person(Need),
    /// The step needs a repair that a person has yet to approve.
    Approval,
    /// A person has to do something away from the page first, such as store a secret.
    Setup,
    /// The step itself is wrong.
    Usage,
}

#[derive(Debug, Clone)]
pub struct Failure {
    pub trouble: Trouble,
    /// What was seen, as a phrase.
    pub cause: String,
    pub expected: Option<String>,
    /// The elements that came closest.
    pub nearest: Vec<NodeId>,
}

impl Failure {
    pub fn new(trouble: Trouble, cause: impl Into<String>) -> Self {
        Self {
            trouble,
            cause: cause.into(),
            expected: None,
            nearest: Vec::new(),
        }
    }

    pub fn of_check(fault: Fault, expected: String, seen: waymark_route::check::Finding) -> Self {
        Self {
            expected: Some(expected),
            ..Self::new(fault.into(), seen.to_string())
        }
    }

    pub fn expecting(self, expected: impl Into<String>) -> Self {
        Self {
            expected: Some(expected.into()),
            ..self
        }
    }

    pub fn wants_a_person(&self) -> bool {
        matches!(self.trouble, Trouble::Person(_))
    }

    pub fn sentence(&self) -> String {
        match &self.expected {
            Some(expected) => format!("expected that {expected}, but {}", self.cause),
            None => self.cause.clone(),
        }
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

impl From<BrowserError> for Failure {
    fn from(error: BrowserError) -> Self {
        match error {
            BrowserError::Gone => Self::new(Trouble::Gone, error.to_string()),
            BrowserError::BadSelector => Self::new(Trouble::Usage, error.to_string()),
            _ => Self::new(Trouble::Site, error.to_string()),
        }
    }
}

impl From<ApiError> for Failure {
    fn from(error: ApiError) -> Self {
        // A cause is set into a longer sentence.
        Self::new(Trouble::Site, error.message.trim_end_matches('.'))
    }
}

impl From<waymark_store::StoreError> for Failure {
    fn from(error: waymark_store::StoreError) -> Self {
        ApiError::from(error).into()
    }
}

/// The network's error, with what to do about it.
pub fn unreachable(url: &str, error: &str) -> Failure {
    let site = waymark_route::site_of(url).unwrap_or_default();
    let advice = match error.trim_start_matches("net::ERR_") {
        code if code.starts_with("CERT") => {
            "its certificate is not trusted. Mend the certificate, or for a site of your own set \"ignore_certificate_errors\": true in settings.json"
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
    };
    Failure::new(
        Trouble::Site,
        format!("{site} could not be reached ({error}): {advice}"),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cause_is_a_bare_clause() {
        assert_eq!(
            Failure::from(ApiError::conflict("It is taken. Wait.")).sentence(),
            "It is taken. Wait"
        );
    }
}
