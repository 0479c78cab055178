//! `repairs`, `approve` and `reject`.

use std::process::ExitCode;

use console::style;
use waymark_api::{Api, ApiError, Id, ListRepairs, Repair, RepairState, Result, Status};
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

pub async fn approve(id: i64, yes: bool, output: Output) -> Result<ExitCode> {
    let client = connect().await?;
    let mut repair = client.get_repair(Id { id }).await?;
    // For one that is decided already, the engine's refusal says more than a question would.
    if repair.state == RepairState::Pending {
        if output.json && !yes {
            aside(describe(&repair))
        } else {
            output.say(describe(&repair))
        }
        let no_terminal = || {
            ApiError::invalid(format!(
                "There is no terminal to ask on. Run `waymark approve {id} --yes`."
            ))
        };
        if !yes && !input::confirm("Approve it?").ok_or_else(no_terminal)? {
            output.show(&repair, || format!("Repair {id} stays pending."));
            return Ok(Status::Stopped.exit_code().into());
        }
    }
    repair = client.approve_repair(Id { id }).await?;
    output.show(&repair, || {
        format!("Approved repair {id}. It is now part of {}.", repair.route)
    });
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
