//! The decisions in setting a control and reading it back. The engine's `driver/widgets` acts on them.

mod calendar;
mod contents;
mod options;
mod segments;
mod slider;

pub use calendar::{Arrow, Calendar, Day, dates_meant, months_ahead, turn_towards};
pub use contents::{Contents, holds, in_format_of, shows_date};
pub use options::{Offered, offered_as, option_named, shows_choice};
pub use segments::{Segment, segments_hold, spread_over};
pub use slider::Range;
