//! Carries out the commands of a run's state machine, `waymark_route::run`, in the browser and the database.

mod after_proof;
mod drive;
mod edited;
mod ending;
mod frame;
mod handed;
mod handover;
mod handwork;
mod looks;
mod loops;
mod marks;
mod pointed;
mod proof;
mod proposing;
mod proving;
mod record;
mod rehearsing;
mod repair;
mod runner;
mod showing;
mod sign_in;
mod start;
mod steps;
mod trial;
mod untried;

pub use frame::{HIDDEN, prepare, without_passwords};
pub use marks::check_doubt;
pub use pointed::{Meaning, Pointed};
pub use proof::{Proved, prove};
pub use runner::Runner;
pub use start::NewRunner;
