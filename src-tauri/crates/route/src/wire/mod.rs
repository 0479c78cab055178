//! What a page sends and is answered, as a second witness beside the screen. Bodies stay in memory.

mod answer;
mod fields;
mod frames;
mod payload;
mod presets;
mod spelling;

pub use answer::{AnswerBody, Refusal};
pub use fields::{Field, LARGEST_BODY};
pub use frames::{Conversation, shape_of};
pub use payload::Payload;
pub use presets::unchosen;
pub use spelling::RouteValue;
