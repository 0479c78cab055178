use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Front ends branch on this, never on a message.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ErrorCode {
    /// The request is wrong.
    Invalid,
    NotFound,
    /// What it would change has changed since it was read.
    Conflict,
    /// The home or its database cannot be used.
    Storage,
    /// The browser is missing or has died.
    Browser,
    /// The engine cannot be reached.
    Disconnected,
    Internal,
}

/// `message` names the cause and the fix.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
pub struct ApiError {
    pub code: ErrorCode,
    pub message: String,
}

impl ApiError {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
        }
    }

    /// `error` promises that nothing was done, which a lost engine cannot.
    pub fn status(&self) -> crate::Status {
        match self.code {
            ErrorCode::Invalid | ErrorCode::NotFound | ErrorCode::Conflict => crate::Status::Error,
            _ => crate::Status::Stopped,
        }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Invalid, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::NotFound, message)
    }

    pub fn conflict(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Conflict, message)
    }

    pub fn storage(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Storage, message)
    }

    pub fn disconnected(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Disconnected, message)
    }

    pub fn internal(message: impl Into<String>) -> Self {
        Self::new(ErrorCode::Internal, message)
    }
}

pub type Result<T, E = ApiError> = std::result::Result<T, E>;
