//! Other tools' formats. Whatever one side cannot say is named, and never dropped in silence.

#[cfg(test)]
mod fuzz;
mod playwright;
mod recorder;
mod source;

pub use playwright::{Script, to_playwright};
pub use source::{Password, Source};
