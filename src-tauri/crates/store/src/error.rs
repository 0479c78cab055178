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
    #[error("The database failed: {0}. Make sure that the disk has room, and run `waymark doctor`.")]
    Database(#[from] rusqlite::Error),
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
