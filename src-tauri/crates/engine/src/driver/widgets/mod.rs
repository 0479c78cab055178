//! Controls that a step puts into a state. Each kind is aimed at, set and read back.

mod read_back;
mod select;
mod text;
mod toggle;
mod upload;

pub use read_back::{ReadBack, shows};
pub use select::Choice;
pub use text::Typing;
pub use toggle::Toggle;
pub use upload::Upload;
