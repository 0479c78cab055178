//! What a person says of a site.

use waymark_api::{ApiError, Result, SetFact};
use waymark_store::Store;

use crate::catalogue::site_named;

/// An agent reads every fact of a site whenever it learns a task there.
const LONGEST_FACT: usize = 200;

pub fn set_fact(store: &Store, SetFact { site, was, fact }: SetFact) -> Result<()> {
    let fact = fact.map(|fact| fact.split_whitespace().collect::<Vec<_>>().join(" "));
    if fact
        .as_ref()
        .is_some_and(|fact| !(1..=LONGEST_FACT).contains(&fact.chars().count()))
    {
        return Err(ApiError::invalid(format!(
            "A fact has 1 to {LONGEST_FACT} characters."
        )));
    }
    Ok(store.set_site_fact(&site_named(&site)?, was.as_deref(), fact.as_deref())?)
}
