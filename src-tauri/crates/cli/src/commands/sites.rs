//! `login`, `sign-in-route` and `sites`.

use serde_json::json;
use waymark_api::{
    Api, GetRoute, Login, Nothing, Result, SetSignInRoute, SignInState, SiteSummary,
};

use crate::connection::connect;
use crate::output::{Output, clean, table};
use crate::words::moment;

pub async fn login(url: String, profile: Option<String>, output: Output) -> Result<()> {
    let login = Login::on_this_screen(url, profile);
    let client = connect().await?;
    if login.has_a_screen() {
        output.say("Sign in in the browser that opens, then quit it.");
    }
    client.login(login).await?;
    output.show(&json!({ "status": "done" }), || {
        "The browser is closed, and the profile keeps its logins.".into()
    });
    Ok(())
}

pub async fn set_sign_in(
    route: Option<String>,
    site: Option<String>,
    output: Output,
) -> Result<()> {
    let client = connect().await?;
    let own = match route.clone() {
        Some(route) => Some(
            client
                .get_route(GetRoute {
                    route,
                    version: None,
                })
                .await?
                .summary,
        ),
        None => None,
    };
    let site = site
        .or(own.as_ref().map(|route| route.site.clone()))
        .unwrap_or_default();
    let choice = SetSignInRoute {
        site,
        route: own.map(|route| route.name),
    };
    client.set_sign_in_route(choice.clone()).await?;
    output.show(&choice, || match &choice.route {
        Some(route) => format!(
            "{route} now runs whenever a run on {} meets its sign-in page.",
            clean(&choice.site)
        ),
        None => format!("{} has no sign-in route.", clean(&choice.site)),
    });
    Ok(())
}

pub async fn list(output: Output) -> Result<()> {
    let sites = connect().await?.list_sites(Nothing {}).await?;
    let state = |seen: &SignInState| {
        format!(
            "{} {} ({})",
            seen.profile,
            if seen.signed_in {
                "signed in"
            } else {
                "signed out"
            },
            moment(seen.seen_at)
        )
    };
    let row = |site: &SiteSummary| {
        let states: Vec<_> = site.sign_ins.iter().map(state).collect();
        [
            clean(&site.site),
            site.routes.to_string(),
            site.sign_in_route.clone().unwrap_or_default(),
            states.join(", "),
        ]
    };
    output.show(&sites, || match sites.as_slice() {
        [] => "No sites yet. One appears with its first route or secret.".into(),
        _ => table(
            ["Site", "Routes", "Sign-in route", "Profiles, as last seen"],
            sites.iter().map(row),
        ),
    });
    Ok(())
}
