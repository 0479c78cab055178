//! The real `waymark` and a real browser, on sites that the tests serve themselves.

mod bad_input;
mod batches;
mod calls;
mod course;
mod flow;
mod learning;
mod ledger;
mod lists;
mod repairs;
mod restart;
mod schedules;
mod secrets;
mod sign_ins;
mod suite;
mod support;
mod transfer;
