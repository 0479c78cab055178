//! The live view, recording and pointing.

mod editing;
mod frame_cache;
mod frames;
mod input;
mod pointing;
mod recording;
mod recordings;
mod relay;
mod repairing;
mod screen;
mod screens;
mod steering;

pub use screens::Live;
