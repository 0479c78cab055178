//! What a route is, and every decision about one. Nothing here does IO or reads a clock.

mod browser_setup;
mod cause;
pub mod check;
mod contract;
mod describe;
mod edit;
mod effect;
pub mod file;
mod fingerprint;
pub mod flow;
mod identity;
mod input;
pub mod ledger;
mod locator;
pub mod matching;
mod passing;
mod proof;
mod proposed_inputs;
mod reach;
mod repair;
mod roles;
mod route;
pub mod rows;
pub mod run;
mod saved_path;
mod shared_repair;
mod sign_in;
mod sketch;
mod stable;
mod stakes;
mod step;
pub mod syntax;
pub mod template;
pub mod timing;
mod trial;
pub mod typed;
pub mod view;
pub mod widgets;
pub mod wire;
pub mod words;

pub use browser_setup::{BrowserSetup, USUAL_WINDOW};
pub use cause::{BadData, Cause, Trouble, network_advice};
pub use contract::*;
pub use effect::*;
pub use fingerprint::*;
pub use identity::Family;
pub use input::*;
pub use locator::*;
pub use proof::{ProofResult, Unfit};
pub use proposed_inputs::ProposedInput;
pub use reach::Reach;
pub use repair::*;
pub use route::*;
pub use saved_path::path_with_inputs;
pub use sign_in::{SignInSteps, account_of};
pub use sketch::Sketch;
pub use stakes::{Aftermath, Stakes, proves_no_effect};
pub use step::*;

/// Runs property tests the same way every time.
#[cfg(test)]
fn seeded() -> proptest::test_runner::TestRunner {
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
    let config = Config {
        cases: 500,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

#[cfg(test)]
impl Route {
    /// The route that these lines make before anything is seen of its pages.
    fn written(lines: &str) -> Self {
        let mut route = Self::default();
        for (number, line) in syntax::parse_lines(lines).unwrap() {
            match line {
                syntax::Line::Input(input) => route.declared.push(input),
                syntax::Line::Do(instruction) => {
                    route.steps.push(Step::unseen(number as u32, &instruction))
                }
                other => panic!("{other:?} is not saved"),
            }
        }
        route
    }
}
