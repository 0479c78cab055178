//! `proof`.

use serde_json::json;
use waymark_api::{Api, GetRoute, Result, SetProof};

use crate::arguments::Proof;
use crate::connection::connect;
use crate::output::{Output, clean};

pub async fn run(
    Proof {
        route,
        by,
        remove,
        step,
    }: Proof,
    output: Output,
) -> Result<()> {
    let client = connect().await?;
    let route = if by.is_some() || remove {
        client.set_proof(SetProof { route, step, by }).await?
    } else {
        client
            .get_route(GetRoute {
                route,
                version: None,
            })
            .await?
    };
    let name = &route.summary.name;
    output.show(&json!({ "route": name, "proofs": route.proofs }), || {
        if route.proofs.is_empty() {
            return format!(
                "{name} has no proof. Name one with `waymark proof {name} --by ROUTE`."
            );
        }
        let lines = route.proofs.iter().map(|proof| {
            clean(&format!(
                "{} shows whether step {} of {name} took effect.",
                proof.by, proof.step
            ))
        });
        lines.collect::<Vec<_>>().join("\n")
    });
    Ok(())
}
