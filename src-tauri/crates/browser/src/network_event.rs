//! The fields that are used of the protocol's events about requests and sockets.

use std::collections::HashMap;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use waymark_route::check::{Exchange, ExchangeKind};
use waymark_route::wire::{LARGEST_BODY, Payload};
use waymark_route::{QUERY, is_write};

/// The name under which the timers that an action has set call the page's code.
pub const ACTIONS_TIMER: &str = "setByTheAction";

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct NetworkEvent {
    pub request_id: String,
    pub frame_id: String,
    pub timestamp: f64,
    pub wall_time: f64,
    #[serde(alias = "resourceType")]
    pub r#type: String,
    pub url: String,
    pub request: Request,
    pub initiator: Initiator,
    pub response: Option<Response>,
    pub redirect_response: Option<Response>,
    pub error_text: String,
    pub canceled: bool,
    /// These are of a request that is held, whose `request_id` is another.
    pub network_id: String,
    pub redirected_request_id: Option<String>,
    pub response_status_code: Option<u16>,
    pub response_error_reason: Option<String>,
    pub response_headers: Vec<Header>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    pub url: String,
    method: String,
    has_post_data: bool,
    post_data_entries: Vec<Part>,
}

#[derive(Deserialize)]
struct Part {
    /// Absent for a file.
    bytes: Option<String>,
}

#[derive(Deserialize)]
pub struct Header {
    pub name: String,
    pub value: String,
}

/// A request's, or a socket's frame.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Response {
    pub status: u16,
    pub headers: HashMap<String, String>,
    pub from_service_worker: bool,
    pub opcode: u8,
    pub payload_data: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Initiator {
    pub stack: Option<Stack>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Stack {
    description: String,
    call_frames: Vec<CallFrame>,
    parent: Option<Box<Stack>>,
}

#[derive(Default, Deserialize, PartialEq)]
#[serde(default, rename_all = "camelCase")]
struct CallFrame {
    function_name: String,
    script_id: String,
    line_number: i64,
    column_number: i64,
}

impl Stack {
    fn causes(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |stack| stack.parent.as_deref())
    }

    /// An interval, or a timeout that keeps setting itself.
    pub fn is_timer_loop(&self) -> bool {
        let timeouts = self
            .causes()
            .filter(|stack| stack.description == "setTimeout");
        let timeouts: Vec<_> = timeouts.map(|stack| &stack.call_frames).collect();
        self.causes()
            .any(|stack| stack.description == "setInterval")
            || timeouts.len() > 2 && timeouts[1..].contains(&timeouts[0])
    }

    /// A countdown that an action has begun is a loop too, and the write at its end is the action's.
    pub fn is_set_by_an_action(&self) -> bool {
        self.causes()
            .flat_map(|stack| &stack.call_frames)
            .any(|frame| frame.function_name == ACTIONS_TIMER)
    }
}

impl Request {
    fn body(&self) -> Option<Vec<u8>> {
        let parts = || {
            self.post_data_entries
                .iter()
                .filter_map(|part| part.bytes.as_deref())
        };
        let size: usize = parts().map(str::len).sum();
        if self.has_post_data && size == 0 || size > 2 * LARGEST_BODY {
            return None;
        }
        Some(
            parts()
                .filter_map(|part| BASE64_STANDARD.decode(part).ok())
                .flatten()
                .collect(),
        )
    }
}

impl NetworkEvent {
    /// `None` for pictures, styles and the like.
    pub fn exchange(&self, tab: &str) -> Option<Exchange> {
        let Request { url, method, .. } = &self.request;
        let kind = match self.r#type.as_str() {
            _ if url.starts_with("data:") || url.starts_with("blob:") => return None,
            "Document" if self.frame_id == tab => ExchangeKind::Page,
            "Document" => ExchangeKind::Frame,
            "XHR" | "Fetch" | "EventSource" => ExchangeKind::Data,
            "Script" => ExchangeKind::Script,
            "Ping" => ExchangeKind::Beacon,
            _ => return None,
        };
        let payload = if is_write(method) {
            Payload::read(url, self.request.body().as_deref())
        } else {
            Payload::default()
        };
        let method = if payload.is_query { QUERY } else { method };
        let is_timed = |stack: &Stack| {
            stack.is_timer_loop() && !(is_write(method) && stack.is_set_by_an_action())
        };
        Some(Exchange {
            method: method.into(),
            url: url.clone(),
            kind,
            from_timer_loop: self.initiator.stack.as_ref().is_some_and(is_timed),
            payload: payload.into(),
            ..Exchange::default()
        })
    }
}

impl Response {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }

    /// A frame's bytes, and whether they are text.
    pub fn frame(&self) -> (Vec<u8>, bool) {
        match self.opcode {
            1 => (self.payload_data.as_bytes().to_vec(), true),
            _ => (
                BASE64_STANDARD
                    .decode(&self.payload_data)
                    .unwrap_or_default(),
                false,
            ),
        }
    }
}
