//! When a delivery is tried again.

use waymark_api::DeliveryState;
use waymark_store::Attempt;

/// The pause after each try that failed. Together they outlast a night.
const PAUSES_S: [i64; 9] = [2, 5, 15, 60, 300, 1800, 7200, 14_400, 28_800];
const LOOK_AGAIN_S: i64 = 5;

pub enum Hindrance {
    /// A person has the file open, for however long.
    InUse(String),
    Failed(String),
}

/// `tries` is how many had failed before this one.
pub fn after(outcome: Result<(), Hindrance>, tries: u32, now: i64) -> Attempt {
    let (tries, problem, pause) = match outcome {
        Ok(()) => (tries + 1, None, None),
        Err(Hindrance::InUse(problem)) => (tries, Some(problem), Some(LOOK_AGAIN_S)),
        Err(Hindrance::Failed(problem)) => (
            tries + 1,
            Some(problem),
            PAUSES_S.get(tries as usize).copied(),
        ),
    };
    let state = match (&problem, pause) {
        (None, _) => DeliveryState::Delivered,
        (_, Some(_)) => DeliveryState::Waiting,
        _ => DeliveryState::Failed,
    };
    Attempt {
        state,
        tries,
        problem,
        next_at: pause.map(|pause| now + pause * 1000),
    }
}

#[test]
fn only_a_file_that_is_in_use_is_never_given_up() {
    let after = |hindrance: fn(String) -> Hindrance, tries| {
        let attempt = after(Err(hindrance(String::new())), tries, 0);
        (attempt.state, attempt.next_at)
    };
    assert_eq!(
        after(Hindrance::Failed, 0),
        (DeliveryState::Waiting, Some(2000))
    );
    assert_eq!(after(Hindrance::Failed, 9), (DeliveryState::Failed, None));
    assert_eq!(
        after(Hindrance::InUse, 9),
        (DeliveryState::Waiting, Some(5000))
    );
}
