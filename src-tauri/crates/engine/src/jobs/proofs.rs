//! Which route may be the proof of which write.

use waymark_api::{ApiError, Result, SetProof};
use waymark_route::syntax::quote;
use waymark_route::words::clip;
use waymark_route::{Route, SignInSteps, Stakes, Unfit};
use waymark_store::{SavedRoute, Store};

use super::called::{is_named_sign_in, writes_of};

/// Returns the route's id.
pub fn set_proof(store: &Store, SetProof { route, step, by }: &SetProof) -> Result<i64> {
    let saved = store.find_route(route)?;
    let id_at = |at: usize| saved.route.steps[at].id;
    let Some(by) = by else {
        let at = step
            .map(|_| place_of_write(store, &saved, *step))
            .transpose()?;
        store.remove_proofs(saved.id, at.map(id_at))?;
        return Ok(saved.id);
    };
    let (at, proof) = (place_of_write(store, &saved, *step)?, store.find_route(by)?);
    if proof.retired {
        return Err(ApiError::invalid(format!(
            "{} is retired. Learn it anew.",
            proof.name
        )));
    }
    check_proof(store, &saved.route, at, &proof).map_err(|unfit| {
        ApiError::invalid(format!(
            "{} cannot be the proof of {}, as {unfit}.",
            proof.name, saved.name
        ))
    })?;
    store.set_proof(saved.id, id_at(at), proof.id)?;
    Ok(saved.id)
}

/// For the write at this place of the route.
pub fn check_proof(
    store: &Store,
    route: &Route,
    at: usize,
    proof: &SavedRoute,
) -> Result<(), Unfit> {
    if writes_of(store, proof, &[proof.id]) > 0 {
        return Err(Unfit::Writes);
    }
    route.check_proof(at, &proof.route)
}

/// A proof speaks of one write. Were it to guess which, it would take one change for another.
fn place_of_write(store: &Store, saved: &SavedRoute, number: Option<u32>) -> Result<usize> {
    let (name, steps) = (&saved.name, &saved.route.steps);
    let sign_in = SignInSteps::of(&saved.route, is_named_sign_in(store, saved));
    let writes: Vec<_> = (0..steps.len())
        .filter(|at| {
            sign_in.stakes(*at, &steps[*at]) > Stakes::Reads && !steps[*at].action.steers()
        })
        .collect();
    let in_words = |at: &usize| format!("{} {}", at + 1, quote(&clip(&steps[*at].intent, 60)));
    let listed = writes.iter().map(in_words).collect::<Vec<_>>().join(", ");
    let named = writes.iter().find(|at| number == Some(**at as u32 + 1));
    let problem = match (&writes[..], named, number) {
        (_, Some(at), _) | ([at], _, None) => return Ok(*at),
        ([], ..) => format!(
            "No step of {name} changes data, so there is nothing to prove. A route that it calls takes a proof of its own."
        ),
        (.., Some(number)) => format!("Step {number} of {name} is no write. These are: {listed}."),
        _ => format!(
            "{name} has several writes: {listed}. Say which one the proof shows, with --step N."
        ),
    };
    Err(ApiError::invalid(problem))
}
