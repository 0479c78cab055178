//! What the words on a page say. The word lists are in `data`.
//!
//! Words may stop a run, or nominate. They never let a run go on by themselves.

mod answers;
mod compare;
mod controls;
mod data;
mod figures;
mod lexicon;
mod overlays;
mod pages;
mod phrases;
mod text;
mod tone;

pub use answers::*;
pub use compare::{Wording, compare, overlap};
pub use controls::*;
pub use figures::*;
pub use lexicon::{is_action, is_deed, is_risky, is_understood, looks_english};
pub use overlays::*;
pub use pages::*;
pub use text::*;
pub use tone::*;
