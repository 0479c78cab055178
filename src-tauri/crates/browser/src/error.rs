pub type Result<T, E = BrowserError> = std::result::Result<T, E>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum BrowserError {
    /// The text names the cause and the fix.
    #[error("{0}")]
    Launch(String),
    #[error("the browser has ended. The next call starts it again")]
    Ended,
    #[error("the tab was closed or has crashed")]
    TabLost,
    /// The element or its document has left the page. Looking again may find another.
    #[error("the element has left the page")]
    Gone,
    #[error("that is not a valid CSS selector")]
    BadSelector,
    #[error("the page has more than 500000 elements. Open a filtered or paged form of it")]
    TooLarge,
    #[error("the page's script failed: {0}")]
    Script(String),
    #[error("the browser refused {method}: {message}")]
    Refused { method: String, message: String },
}

impl BrowserError {
    /// Turns what only means "the page has moved on" into `None`.
    pub fn unless_gone<T>(result: Result<T>) -> Result<Option<T>> {
        match result {
            Err(Self::Gone) => Ok(None),
            result => result.map(Some),
        }
    }
}
