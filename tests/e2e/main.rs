//! The real `waymark` and a real browser, on sites that the tests serve themselves.

mod bad_input;
mod batches;
mod calls;
mod course;
mod learning;
mod ledger;
mod repairs;
mod restart;
mod schedules;
mod support;
mod transfer;
