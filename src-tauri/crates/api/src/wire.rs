//! What travels on the socket: one JSON object a line.
//!
//! The greeting, `stop` and `step_aside` are how different versions sort it out, so their shape never changes.

use std::io;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt};

use crate::{ApiError, Event, Result};

pub const LONGEST_REQUEST: usize = 8 << 20;
pub const LONGEST_ANSWER: usize = 64 << 20;

/// Asks for events on this connection.
pub const SUBSCRIBE: &str = "subscribe";
/// Asks the engine to end if it is idle. The answer says whether it will.
pub const STEP_ASIDE: &str = "step_aside";

#[derive(Serialize, Deserialize)]
pub struct Question {
    pub id: u64,
    pub method: String,
    #[serde(default)]
    pub params: Value,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Greeting {
    pub version: String,
    pub pid: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromEngine {
    Greeting(Greeting),
    Answer { id: u64, result: Result<Value> },
    Event(Box<Event>),
}

pub fn encode(message: &impl Serialize, limit: usize) -> Result<Vec<u8>> {
    let mut line =
        serde_json::to_vec(message).map_err(|error| ApiError::internal(error.to_string()))?;
    line.push(b'\n');
    if line.len() > limit {
        return Err(ApiError::invalid(format!(
            "The message is over {} MB. Split it into parts.",
            limit >> 20
        )));
    }
    Ok(line)
}

/// The next whole line, or nothing at the end of the stream.
pub async fn read_line(
    reader: &mut (impl AsyncBufRead + Unpin),
    limit: usize,
) -> io::Result<Option<Vec<u8>>> {
    let mut line = Vec::new();
    reader
        .take(limit as u64)
        .read_until(b'\n', &mut line)
        .await?;
    match line.last() {
        Some(b'\n') => Ok(Some(line)),
        _ if line.len() == limit => Err(io::Error::other(format!(
            "a line is over {} MB",
            limit >> 20
        ))),
        _ => Ok(None),
    }
}
