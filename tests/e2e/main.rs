//! The real `waymark` and a real browser, on sites that the tests serve themselves.

mod calls;
mod course;
mod ledger;
mod repairs;
mod restart;
mod support;
