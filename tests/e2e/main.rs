//! The real `waymark` and a real browser, on sites that the tests serve themselves.

mod restart;
mod support;
