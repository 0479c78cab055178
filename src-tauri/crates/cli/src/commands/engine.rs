//! `doctor` and `stop`.

use std::process::ExitCode;

use console::style;
use serde_json::json;
use waymark_api::{Api, ApiError, Client, Finding, Home, Nothing, Result};

use crate::output::{Output, clean, columns};

pub async fn stop(output: Output) -> Result<()> {
    let stopped = Client::stop_engine(&Home::locate()?).await?;
    let text = if stopped {
        "The engine has ended."
    } else {
        "No engine was running."
    };
    output.show(&json!({ "stopped": stopped }), || text.into());
    Ok(())
}

pub async fn doctor(output: Output) -> ExitCode {
    let findings = examine().await;
    let ok = findings.iter().all(|finding| finding.ok);
    let row = |finding: &Finding| {
        let mark = if finding.ok {
            style("✓").green()
        } else {
            style("✗").red()
        };
        [format!("{mark} {}", finding.subject), clean(&finding.text)]
    };
    output.show(&json!({ "ok": ok, "findings": findings }), || {
        columns(&findings.iter().map(row).collect::<Vec<_>>())
    });
    if ok {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    }
}

async fn examine() -> Vec<Finding> {
    let home = Home::locate();
    let mut findings = vec![Finding::new(
        "home",
        home.as_ref().map(|home| home.root().display().to_string()),
    )];
    if let Ok(home) = home {
        match ask_engine(&home).await {
            Ok(found) => return [findings, found].concat(),
            Err(problem) => findings.push(Finding::new("engine", Err(problem))),
        }
    }
    findings.push(waymark_engine::browser_finding());
    findings
}

async fn ask_engine(home: &Home) -> Result<Vec<Finding>> {
    let client = Client::connect_or_start(home).await?;
    let text = format!(
        "version {}, process {}, log in {}",
        client.engine_version(),
        client.engine_pid(),
        home.log().display()
    );
    let engine = Finding {
        subject: "engine".into(),
        ok: true,
        text,
    };
    Ok([vec![engine], client.diagnose(Nothing {}).await?].concat())
}

pub async fn recover(output: Output) -> Result<()> {
    let home = Home::locate()?;
    Client::stop_engine(&home).await?;
    let _lock = home.try_lock()?.ok_or_else(|| {
        ApiError::conflict(
            "An engine has started again. Close the studio and your agents, then try again.",
        )
    })?;
    let waymark_engine::Recovery {
        backup,
        taken_at,
        set_aside,
    } = waymark_engine::recover(&home)?;
    let [backup, set_aside] =
        [Some(backup), set_aside].map(|path| path.map(|path| path.display().to_string()));
    output.show(&json!({ "backup": backup, "taken_at": taken_at, "set_aside": set_aside }), || {
        let kept = set_aside.as_ref().map(|path| format!(" The damaged file is kept as {path}.")).unwrap_or_default();
        format!(
            "The backup of {} is in place.{kept}\nIt does not know which rows and runs were done since, so its schedules are paused.",
            crate::words::moment(taken_at)
        )
    });
    Ok(())
}
