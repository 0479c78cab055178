use console::style;
use waymark_api::{Api, GetRoute, RankedLocator, Result, RouteDetail, StepDetail};
use waymark_route::LocatorState;

use crate::connection::connect;
use crate::output::{Output, clean, columns, indent};
use crate::words::word;

pub async fn show(route: String, version: Option<u32>, output: Output) -> Result<()> {
    let route = connect()
        .await?
        .get_route(GetRoute { route, version })
        .await?;
    output.show(&route, || {
        let steps = route
            .details
            .iter()
            .zip(1..)
            .map(|(detail, number)| step(detail, number));
        std::iter::once(heading(&route))
            .chain(steps)
            .collect::<Vec<_>>()
            .join("\n\n")
    });
    Ok(())
}

fn heading(
    RouteDetail {
        summary,
        shown_version,
        url,
        browser,
        typed_inputs,
        proofs,
        ..
    }: &RouteDetail,
) -> String {
    let retired = if summary.retired { ", retired" } else { "" };
    let mut facts = vec![
        fact("name", &summary.name),
        fact("starts at", url),
        fact(
            "version",
            &format!("{shown_version} of {}{retired}", summary.version),
        ),
        fact("policy", &word(summary.policy)),
    ];
    facts.extend(
        browser
            .line()
            .map(|line| fact("browser", line.trim_start_matches("browser "))),
    );
    facts.extend(
        typed_inputs
            .iter()
            .map(|input| fact("input", input.line().trim_start_matches("input "))),
    );
    facts.extend(summary.aliases.iter().map(|alias| fact("alias", alias)));
    facts.extend(
        proofs
            .iter()
            .map(|proof| fact("proof", &format!("{}, of step {}", proof.by, proof.step))),
    );
    if summary.published {
        facts.push(fact("published", "as a tool of its own"));
    }
    format!(
        "{}\n{}",
        style(clean(&summary.task)).bold(),
        columns(&facts)
    )
}

fn step(detail: &StepDetail, number: u32) -> String {
    let risky = if detail.step.risky {
        format!("  {}", style("risky").red())
    } else {
        String::new()
    };
    let mut facts = vec![fact("step", &detail.line)];
    facts.extend(detail.checks.iter().map(|check| fact("check", check)));
    facts.extend(detail.sends.iter().map(|write| fact("sends", write)));
    facts.extend(
        detail
            .weakness
            .iter()
            .map(|weakness| fact("weak", weakness)),
    );
    facts.extend(
        detail
            .pending_repair
            .map(|id| fact("repair", &format!("{id} is pending"))),
    );
    let locators = columns(&detail.locators.iter().map(locator).collect::<Vec<_>>());
    facts.extend(
        locators
            .lines()
            .zip(1..)
            .map(|(line, rank)| [style(format!("find {rank}")).dim().to_string(), line.into()]),
    );
    format!(
        "{number:>2}. {}{risky}\n{}",
        style(clean(&detail.step.intent)).bold(),
        indent(&columns(&facts), 4)
    )
}

fn locator(
    RankedLocator {
        locator,
        hits,
        misses,
        ..
    }: &RankedLocator,
) -> [String; 3] {
    let state = if locator.state == LocatorState::Ranked {
        String::new()
    } else {
        format!(", {}", word(locator.state))
    };
    let record = style(format!("{hits} hit, {misses} missed{state}"))
        .dim()
        .to_string();
    [locator.kind.word().into(), clean(&locator.value), record]
}

fn fact(name: &str, value: &str) -> [String; 2] {
    [style(name).dim().to_string(), clean(value)]
}
