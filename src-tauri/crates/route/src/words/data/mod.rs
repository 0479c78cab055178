//! The word lists, and no logic.

pub mod answers;
pub mod controls;
pub mod meanings;
pub mod messages;
pub mod overlays;
pub mod pages;
