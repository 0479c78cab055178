use waymark_api::{ApiError, ErrorCode};

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("{0}")]
    Invalid(String),
    #[error("{0}")]
    NotFound(String),
    #[error("{0}")]
    Conflict(String),
    /// The database or the key cannot be used.
    #[error("{0}")]
    Unusable(String),
    #[error("The database failed: {0}. {advice}", advice = advice(.0))]
    Database(#[from] rusqlite::Error),
}

fn advice(error: &rusqlite::Error) -> &'static str {
    match error.sqlite_error_code() {
        Some(rusqlite::ErrorCode::DatabaseCorrupt | rusqlite::ErrorCode::NotADatabase) => {
            "It is damaged. Run `waymark recover` to put back its newest backup."
        }
        _ => "Make sure that the disk has room, and run `waymark doctor`.",
    }
}

impl From<StoreError> for ApiError {
    fn from(error: StoreError) -> Self {
        let code = match error {
            StoreError::Invalid(_) => ErrorCode::Invalid,
            StoreError::NotFound(_) => ErrorCode::NotFound,
            StoreError::Conflict(_) => ErrorCode::Conflict,
            StoreError::Unusable(_) | StoreError::Database(_) => ErrorCode::Storage,
        };
        Self::new(code, error.to_string())
    }
}

pub type Result<T, E = StoreError> = std::result::Result<T, E>;
