//! The real `waymark` and a real browser, on sites that the tests serve themselves.

mod bad_input;
mod calls;
mod course;
mod learning;
mod ledger;
mod repairs;
mod restart;
mod support;
mod transfer;
