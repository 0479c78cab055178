//! What was seen in place of success.

use std::fmt;

use crate::syntax::quote;
use crate::words::clip;

/// What a site wants of a person.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Need {
    SignIn,
    Code,
    Captcha,
    ProxyLogin,
}

/// A `request` is a method and a path, and an `error` is the network's.
#[derive(Debug, Clone, PartialEq)]
pub enum Symptom {
    NothingHappened,
    Wants(Need),
    Outage {
        text: String,
    },
    QuestionDeclined {
        question: String,
    },
    NoQuestion,
    DownloadBrokeOff,
    OtherFile,
    RequestRefused {
        request: String,
        status: u16,
        words: String,
    },
    AnswerRefuses {
        request: String,
        refusal: crate::wire::Refusal,
    },
    NoAnswer {
        request: String,
    },
    RequestFailed {
        request: String,
        error: String,
    },
    OtherRequest {
        request: String,
    },
    NoRequest,
    InvalidField {
        complaint: String,
    },
    Message {
        text: String,
    },
    NoMessage,
    OtherAddress {
        address: String,
    },
    OtherHeading {
        heading: String,
    },
    /// A learned effect is missing, and nothing stands in its place.
    NoEffect,
    ErrorForValue {
        text: String,
    },
    PlaceholderStays {
        text: String,
    },
    /// The request that brought a value while learning.
    FeedRefused {
        status: u16,
    },
    FeedFailed {
        error: String,
    },
    NotInAnswer {
        text: String,
    },
    /// Another request, while the value has not come.
    DataFailed {
        url: String,
    },
}

impl fmt::Display for Symptom {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let said = |text: &str, most| quote(&clip(text, most));
        f.write_str(&match self {
            Self::NothingHappened => "nothing happened".into(),
            Self::Wants(Need::SignIn) => "the site asks for a sign-in".into(),
            Self::Wants(Need::Code) => "the site asks for a one-time code".into(),
            Self::Wants(Need::Captcha) => "the site shows a captcha".into(),
            Self::Wants(Need::ProxyLogin) => "the proxy asks for a sign-in".into(),
            Self::Outage { text } => format!("the site says {}", said(text, 120)),
            Self::QuestionDeclined { question } => {
                format!("the browser asked {}, and was told no", said(question, 200))
            }
            Self::NoQuestion => "it asked nothing".into(),
            Self::DownloadBrokeOff => "the download broke off".into(),
            Self::OtherFile => "another kind of file came down".into(),
            Self::RequestRefused {
                request,
                status,
                words,
            } if words.is_empty() => format!("{request} was answered with {status}"),
            Self::RequestRefused {
                request,
                status,
                words,
            } => format!("{request} was answered with {status}: {}", said(words, 200)),
            Self::AnswerRefuses { request, refusal } => {
                format!("{request} was answered with {refusal}")
            }
            Self::NoAnswer { request } => format!("{request} got no answer"),
            Self::NotInAnswer { text } => format!(
                "the page shows {}, which the answer does not hold",
                said(text, 80)
            ),
            Self::RequestFailed { request, error } => format!("{request} failed with {error}"),
            Self::OtherRequest { request } => format!("{request} was sent in its place"),
            Self::NoRequest => "that request was never sent".into(),
            Self::InvalidField { complaint } => {
                format!("the form was not sent: {}", said(complaint, 160))
            }
            Self::Message { text } => format!("the page says {}", said(text, 200)),
            Self::NoMessage => "no message appeared".into(),
            Self::OtherAddress { address } => format!("the address is {}", clip(address, 160)),
            Self::OtherHeading { heading } => format!("the page is headed {}", said(heading, 120)),
            Self::NoEffect => "that did not happen".into(),
            Self::ErrorForValue { text } => format!("it says {}", said(text, 80)),
            Self::PlaceholderStays { text } => format!("it still says {}", said(text, 80)),
            Self::FeedRefused { status } => format!("it failed with the status {status}"),
            Self::FeedFailed { error } => format!("it failed with {error}"),
            Self::DataFailed { url } => format!("a request for {} failed", clip(url, 120)),
        })
    }
}
