//! Jobs: one task on one site in one profile, being learned, replayed or repaired.

mod accounts;
mod by_person;
mod called;
mod calls;
mod checks;
mod context;
mod dispatch;
mod draft;
mod job;
mod learn_calls;
mod learning;
mod ledger;
mod login;
mod looking;
mod pending;
mod registry;
mod reply;
mod request;
mod run;
mod scope;
mod site;
mod status;
mod unattended;
mod values;
mod waiting;
mod windows;
mod write_lock;

pub use called::{check_calls, routes_within};
pub use job::{Job, Turn};
pub use learning::Learning;
pub use registry::Jobs;
pub use request::with_scheme;
pub use run::HIDDEN;
pub use unattended::{BatchWorker, CheckedRoute};
pub use write_lock::WriteLock;
