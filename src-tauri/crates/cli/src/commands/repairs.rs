//! `repairs`, `approve` and `reject`.

use std::process::ExitCode;

use console::style;
use waymark_api::{
    Api, ApiError, ApproveRepairs, Id, ListRepairs, Repair, RepairState, Result, Status,
};
use waymark_route::{RepairKind, Step};

use crate::connection::connect;
use crate::input;
use crate::output::{Output, aside, clean, columns, indent};
use crate::words::{count, word};

pub async fn list(route: Option<String>, all: bool, output: Output) -> Result<()> {
    let repairs = connect()
        .await?
        .list_repairs(ListRepairs { route, all })
        .await?;
    output.show(&repairs, || match repairs.as_slice() {
        [] => "No repairs are pending.".into(),
        repairs => repairs
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join("\n\n"),
    });
    Ok(())
}

pub async fn approve(id: i64, all: bool, yes: bool, output: Output) -> Result<ExitCode> {
    let client = connect().await?;
    let named = client.get_repair(Id { id }).await?;
    let mut repairs = Vec::new();
    for other in named.shared_with.iter().filter(|_| all) {
        repairs.push(client.get_repair(Id { id: other.id }).await?);
    }
    // Its copies may still be pending after it has been approved by itself.
    if named.state != RepairState::Approved || repairs.is_empty() {
        repairs.insert(0, named);
    }
    let show = |repairs: &[Repair], line: fn(&Repair) -> String| {
        let text = || repairs.iter().map(line).collect::<Vec<_>>().join("\n");
        match repairs {
            [only] if !all => output.show(only, text),
            _ => output.show(&repairs, text),
        }
    };
    // For one that is decided already, the engine's refusal says more than a question would.
    if repairs
        .iter()
        .all(|repair| repair.state == RepairState::Pending)
    {
        let described = repairs
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join("\n\n");
        if output.json && !yes {
            aside(described)
        } else {
            output.say(described)
        }
        let no_terminal = || {
            let all = if all { " --all" } else { "" };
            ApiError::invalid(format!(
                "There is no terminal to ask on. Run `waymark approve {id}{all} --yes`."
            ))
        };
        let question = if repairs.len() == 1 {
            "Approve it?"
        } else {
            "Approve them all?"
        };
        if !yes && !input::confirm(question).ok_or_else(no_terminal)? {
            show(&repairs, |repair| {
                format!("Repair {} stays pending.", repair.id)
            });
            return Ok(Status::Stopped.exit_code().into());
        }
    }
    let ids = repairs.iter().map(|repair| repair.id).collect();
    show(
        &client.approve_repairs(ApproveRepairs { ids }).await?,
        |repair| {
            format!(
                "Approved repair {}. It is now part of {}.",
                repair.id, repair.route
            )
        },
    );
    Ok(ExitCode::SUCCESS)
}

pub async fn reject(id: i64, output: Output) -> Result<()> {
    let repair = connect().await?.reject_repair(Id { id }).await?;
    output.show(&repair, || {
        format!(
            "Rejected repair {id}. {} keeps step {} as it was.",
            repair.route, repair.step
        )
    });
    Ok(())
}

pub fn describe(repair: &Repair) -> String {
    let Repair {
        id,
        route,
        step,
        change,
        ..
    } = repair;
    let checks = |step: &Step| {
        step.check
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>()
            .join("; ")
    };
    let (what, before, after) = match change.kind {
        RepairKind::Replace => (
            "replaces",
            Some(repair.before_line.clone()),
            repair.after_line.clone(),
        ),
        RepairKind::Check => (
            "changes the check of",
            Some(checks(&change.before)),
            change.after.as_ref().map(checks),
        ),
        RepairKind::Insert => ("goes in front of", None, repair.after_line.clone()),
        RepairKind::Drop => ("drops", Some(repair.before_line.clone()), None),
    };
    let risky = if change.is_risky() {
        format!("  {}", style("risky").red())
    } else {
        String::new()
    };
    let shared = repair
        .shared_with
        .iter()
        .map(|other| format!("repair {} of {}", other.id, other.route));
    let facts = [
        ("before", style(clean(&before.unwrap_or_default())).red()),
        ("after", style(clean(&after.unwrap_or_default())).green()),
        ("why", style(clean(&repair.reason))),
        ("agrees", style(clean(&repair.agrees.join("; ")))),
        ("differs", style(clean(&repair.differs.join("; ")))),
        (
            "check",
            style(clean(repair.check_result.as_deref().unwrap_or("not tried"))),
        ),
        (
            "shared",
            style(clean(&shared.collect::<Vec<_>>().join(", "))),
        ),
        ("by", style(word(repair.author))),
        (
            "state",
            style(format!(
                "{}, {}",
                word(repair.state),
                count(repair.clean_runs, "clean run")
            )),
        ),
    ];
    let rows = facts.map(|(name, value)| [style(name).dim().to_string(), value.to_string()]);
    let rows: Vec<_> = rows
        .into_iter()
        .filter(|[_, value]| console::measure_text_width(value) > 0)
        .collect();
    format!(
        "{} {what} step {step} of {route}{risky}\n{}",
        style(format!("Repair {id}")).bold(),
        indent(&columns(&rows), 2)
    )
}
