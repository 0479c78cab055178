//! Controls that a step puts into a state. Each kind is aimed at, set and read back.

mod calendar;
mod cell;
mod drag;
mod drawn_list;
mod editor;
mod fill;
mod read_back;
mod segments;
mod select;
mod setter;
mod slider;
mod toggle;
mod upload;

pub use drag::Drag;
pub use fill::Typing;
pub use read_back::{ReadBack, shows};
pub use select::Choice;
pub(super) use setter::Setter;
pub use toggle::Toggle;
pub use upload::Upload;
