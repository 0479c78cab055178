//! A failure in the studio's words. A reply names the command or the line that helps, where the studio has a button.

use waymark_api::{ApiError, Remedy, Setback};
use waymark_route::check::Symptom;
use waymark_route::syntax::quote;
use waymark_route::{Cause, Trouble, network_advice};

use crate::failure::{Failure, as_sentence};

impl Failure {
    pub fn for_a_person(&self) -> String {
        let seen = plainly(&self.cause);
        as_sentence(&match &self.expected {
            Some(expected) if self.trouble.is_drift() => {
                format!("expected that {expected}, but {seen}")
            }
            _ => seen,
        })
    }

    pub fn into_studios_error(self) -> ApiError {
        ApiError {
            message: self.for_a_person(),
            ..self.into()
        }
    }

    /// With what the failure alone says, and nothing of the run.
    pub fn setback(&self) -> Setback {
        Setback {
            step: None,
            sentence: self.for_a_person(),
            was_sent: false,
            remedy: self.remedy(),
            refusal: None,
            bad_data: None,
        }
    }

    fn remedy(&self) -> Option<Remedy> {
        let store = |site: String, name: &str| {
            Some(Remedy::StoreSecret {
                site,
                name: name.into(),
            })
        };
        match (&*self.cause, self.trouble) {
            (Cause::NeedsApproval(repair), _) => Some(Remedy::Approve { repair: *repair }),
            (Cause::NoSecret { site, name }, _) => store(site.clone(), name),
            (Cause::NotEncrypted { site, name }, _) => store(format!("http://{site}"), name),
            (_, Trouble::Person(_)) => Some(Remedy::TakeOver),
            (_, trouble) => trouble.is_drift().then_some(Remedy::Point),
        }
    }
}

fn plainly(cause: &Cause) -> String {
    match cause {
        Cause::NoSecret { site, name } => {
            format!("the step types the secret {name}, and {site} has none of that name")
        }
        Cause::NotEncrypted { site, name } => format!(
            "the secret {name} is for https, and the field is on http://{site}, where anyone on the way can read it"
        ),
        Cause::NeedsApproval(_) => "the step needs a repair that you have yet to approve".into(),
        Cause::UnknownRows { keys, .. } => format!(
            "a write for the row {} was sent and may have taken effect. Look at the site, then mark it as done or to do",
            keys.iter()
                .map(|key| quote(key))
                .collect::<Vec<_>>()
                .join(", ")
        ),
        Cause::Unsettled {
            doubt,
            proof,
            result,
        } => Cause::Unsettled {
            doubt: Cause::System(plainly(doubt)).into(),
            proof: proof.clone(),
            result: result.clone(),
        }
        .to_string(),
        Cause::Unreachable { site, error } => {
            format!("{site} could not be reached: {}", network_advice(error))
        }
        Cause::Check(Symptom::RequestFailed { request, .. }) => format!("{request} got no answer"),
        Cause::Check(Symptom::FeedFailed { .. }) => "it got no answer".into(),
        Cause::PageBrokeOff(_) => "the page broke off while it was loading".into(),
        Cause::SentByHand => {
            "its write left while you had the page, so Waymark has not sent it again".into()
        }
        Cause::NotRepaired { why, .. } => plainly(why),
        Cause::LacksEffect(lack) => (*lack).into(),
        Cause::NotAField => "it is not a field that takes text".into(),
        Cause::NotAToggle => "it is no checkbox, radio button or switch".into(),
        Cause::GoesOn(text) => format!(
            "the list says {}, but no way to its further rows was found. Open the step, and point at its pager",
            quote(text)
        ),
        Cause::NoKey { key, column } if key.is_empty() => {
            format!(
                "a row has nothing under {}. Open the loop, and give it another key",
                quote(column)
            )
        }
        Cause::NoKey { key, column } => format!(
            "two rows have {} under {}. Open the loop, and give it another key",
            quote(key),
            quote(column)
        ),
        Cause::Rebuilt {
            broken,
            steps,
            written_to,
            ..
        } => format!(
            "{broken} of {steps} steps broke, so the route was retired{}",
            written_to
                .map(|at| format!(". Steps 1 to {at} ran, and changed data"))
                .unwrap_or_default()
        ),
        cause => cause.to_string(),
    }
}
