//! `test` and `merge`. They need no engine in the background.

mod github;
mod reporters;
mod terminal;

use std::process::ExitCode;

use serde_json::json;
use waymark_api::{ApiError, Home, Result, stop_signal};
use waymark_engine::TestBrowser;
use waymark_suite::{Choice, Folder, Plan, Runner};

use self::reporters::Reporters;
use crate::file_arguments::{Merge, Test};
use crate::output::{Output, clean, columns};

pub async fn test(test: Test, output: Output) -> Result<ExitCode> {
    let Test {
        paths,
        sign_in,
        grep: words,
        tags,
        skipped_tags,
        shard,
        reporting,
        ..
    } = test;
    let plan = Plan::make(&Choice {
        paths,
        sign_in,
        words,
        tags,
        skipped_tags,
        shard,
    })?;
    if test.list {
        let listed: Vec<_> = plan
            .cases
            .iter()
            .map(|case| json!({ "file": case.name, "task": case.task() }))
            .collect();
        output.show(&listed, || {
            columns(
                &plan
                    .cases
                    .iter()
                    .map(|case| [clean(&case.name), clean(case.task())])
                    .collect::<Vec<_>>(),
            )
        });
        return Ok(ExitCode::SUCCESS);
    }
    let reporters = Reporters::new(&reporting, output)?;
    // A test mostly waits, so even one core has room for two.
    let usual = std::thread::available_parallelism().map_or(2, |cores| cores.get().clamp(2, 8));
    let mut runner = Runner {
        home: Home::locate()?,
        folder: Folder::at(&reporting.output),
        base_url: test.base_url,
        inputs: test.inputs.into_iter().collect(),
        workers: test.workers.map_or(usual, usize::from),
        retries: test.retries,
        bail: test.bail.map(usize::from),
        strict: reporting.strict,
        update: test.update,
        tracing: test.trace.into(),
        updated: Default::default(),
    };
    runner.check(&plan)?;
    let signal = stop_signal().map_err(|error| ApiError::internal(error.to_string()))?;
    let browser = TestBrowser::open(runner.home.clone(), test.cdp).await?;
    let interrupted = async {
        signal.await;
        browser.stop();
        std::future::pending().await
    };
    let results = tokio::select! {
        results = runner.run(&plan, &browser, |outcome| reporters.tell(outcome)) => results,
        never = interrupted => never,
    };
    browser.close().await;
    reporters.finish(&results?, &runner.folder)
}

pub fn merge(Merge { folders, reporting }: Merge, output: Output) -> Result<ExitCode> {
    let (reporters, folder) = (
        Reporters::new(&reporting, output)?,
        Folder::at(&reporting.output),
    );
    let results = waymark_suite::merge(&folders, &folder, reporting.strict)?;
    results
        .tests
        .iter()
        .for_each(|outcome| reporters.tell(outcome));
    reporters.finish(&results, &folder)
}
