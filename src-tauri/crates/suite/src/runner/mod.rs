//! Runs a plan: the sign-in first, then the tests side by side, each as often as it may be tried.

mod evidence;
mod update;

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::time::Instant;

use futures::StreamExt;
use waymark_api::{ApiError, Home, Inputs, Result};
use waymark_engine::{Attempt, Test, TestBrowser};
use waymark_route::file::RouteFile;

use crate::{AttemptRecord, Case, Failure, Folder, Outcome, Plan, Results, Verdict};

/// Which attempts leave a full trace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tracing {
    Off,
    FirstRetry,
    /// All are traced, and those that pass leave nothing.
    OnFailure,
    On,
}

pub struct Runner {
    pub home: Home,
    pub folder: Folder,
    /// The origin that replaces each route's own.
    pub base_url: Option<String>,
    /// Each goes to the routes that take it.
    pub inputs: Inputs,
    pub workers: usize,
    pub retries: u32,
    /// No test begins once this many have failed.
    pub bail: Option<usize>,
    pub strict: bool,
    pub update: bool,
    pub tracing: Tracing,
    /// The files that this run has written. Several tests may call one.
    pub updated: RefCell<HashSet<String>>,
}

impl Runner {
    /// What can be told to be wrong before a browser starts.
    pub fn check(&mut self, plan: &Plan) -> Result<()> {
        if let Some(base) = &mut self.base_url {
            let url = url::Url::parse(base)
                .ok()
                .filter(|url| ["http", "https"].contains(&url.scheme()));
            let origin = url.filter(|url| {
                url[url::Position::BeforePath..] == *"/" && url.username().is_empty()
            });
            let wrong = || {
                ApiError::invalid(
                    "--base-url takes a scheme, a host and a port, as in https://staging.example.org.",
                )
            };
            *base = origin.ok_or_else(wrong)?.origin().ascii_serialization();
        }
        let files = plan
            .cases
            .iter()
            .chain(&plan.sign_in)
            .chain(&plan.others)
            .filter_map(|case| case.file.as_ref().ok());
        let taken: Vec<_> = files.flat_map(|file| file.route.inputs()).collect();
        match self.inputs.keys().find(|name| !taken.contains(name)) {
            Some(name) => Err(ApiError::invalid(format!(
                "No test has the input {name}. Check its name."
            ))),
            None => self.folder.clear(),
        }
    }

    /// `tell` hears of each test as it ends.
    pub async fn run(
        &self,
        plan: &Plan,
        browser: &TestBrowser,
        tell: impl Fn(&Outcome),
    ) -> Result<Results> {
        let (began, started_at, failed) = (
            Instant::now(),
            jiff::Timestamp::now().as_millisecond(),
            Cell::new(0),
        );
        let mut tests = Vec::new();
        if let Some(case) = &plan.sign_in {
            tests.push(self.test(plan, case, browser, true).await?);
            tests.iter().for_each(&tell);
        }
        let is_signed_in = tests.iter().all(|test| test.verdict != Verdict::Failed);
        let one = async |case: &Case| {
            if !is_signed_in
                || browser.is_stopped()
                || self.bail.is_some_and(|most| failed.get() >= most)
            {
                return Ok(outcome_of(case));
            }
            // Evidence that cannot be written ends the suite, but not in the middle of another test.
            let outcome = self
                .test(plan, case, browser, false)
                .await
                .inspect_err(|_| browser.stop())?;
            failed.set(failed.get() + usize::from(outcome.verdict.fails(self.strict)));
            tell(&outcome);
            Ok(outcome)
        };
        let ended: Vec<Result<_>> = futures::stream::iter(&plan.cases)
            .map(one)
            .buffer_unordered(self.workers.max(1))
            .collect()
            .await;
        tests.extend(ended.into_iter().collect::<Result<Vec<_>>>()?);
        let (suite, took_ms) = (plan.suite.clone(), began.elapsed().as_millis() as u64);
        let results = Results {
            started_at,
            took_ms,
            strict: self.strict,
            shard: plan.shard,
            suite,
            tests,
            ..Results::default()
        }
        .settled();
        self.folder.keep_results(&results).map(|()| results)
    }

    async fn test(
        &self,
        plan: &Plan,
        case: &Case,
        browser: &TestBrowser,
        signs_in: bool,
    ) -> Result<Outcome> {
        let mut outcome = outcome_of(case);
        let read = plan
            .with_callees(case)
            .map_err(|problem| Box::new(cannot_run(&problem)));
        let (files, cases) = match read.and_then(|cases| Ok((self.aimed(&cases)?, cases))) {
            Ok(both) => both,
            Err(failure) => {
                return Ok(Outcome {
                    verdict: Verdict::Failed,
                    failure: Some(*failure),
                    ..outcome
                });
            }
        };
        let file = &files[0];
        let given = self
            .inputs
            .clone()
            .into_iter()
            .filter(|(name, _)| file.route.inputs().contains(name));
        let inputs: Inputs = file.with.clone().into_iter().chain(given).collect();
        for retry in 0..=self.retries {
            let traces = matches!(
                (self.tracing, retry),
                (Tracing::FirstRetry, 1) | (Tracing::OnFailure | Tracing::On, _)
            );
            let test = Test {
                files: &files,
                inputs: inputs.clone(),
                folder: case.folder(),
                traces,
                signs_in,
            };
            let attempt = browser.attempt(&test).await;
            let has_passed = attempt
                .as_ref()
                .is_ok_and(|attempt| attempt.trace.cause.is_none());
            if browser.is_stopped() && !has_passed {
                break;
            }
            let record = match &attempt {
                Ok(attempt) => self.keep_evidence(case, file, retry + 1, attempt, traces)?,
                Err(error) => AttemptRecord {
                    failure: Some(cannot_run(&error.message)),
                    ..AttemptRecord::default()
                },
            };
            outcome.failure = record.failure.clone().or(outcome.failure);
            outcome.attempts.push(record);
            outcome.verdict = verdict(attempt.as_ref().ok(), retry);
            if let Some(attempt) = attempt.ok().filter(|_| has_passed || retry == self.retries) {
                self.propose(&cases, &attempt, &mut outcome).await?;
                outcome.values = attempt.values;
                break;
            }
        }
        Ok(outcome)
    }

    /// A called route of another site stays there.
    fn aimed(&self, cases: &[Case]) -> Result<Vec<RouteFile>, Box<Failure>> {
        let aim = |case: &Case| {
            let file = case.file.clone()?;
            match self.base_for(&file, cases) {
                Some(base) => Ok(RouteFile {
                    route: file.route.moved(file.route.origin(), base),
                    ..file
                }),
                None if file.route.url.starts_with('/') => {
                    Err(cannot_run("its address is only a path. Give --base-url").into())
                }
                None => Ok(file),
            }
        };
        cases.iter().map(aim).collect()
    }

    fn base_for(&self, file: &RouteFile, cases: &[Case]) -> Option<&str> {
        let own = cases.first()?.file.as_ref().ok()?.route.origin();
        self.base_url
            .as_deref()
            .filter(|_| [own, ""].contains(&file.route.origin()))
    }
}

fn outcome_of(case: &Case) -> Outcome {
    let unlearned = case
        .file
        .as_ref()
        .map_or(0, |file| file.route.reach().unlearned);
    Outcome {
        file: case.name.clone(),
        task: case.task().into(),
        unlearned,
        ..Outcome::default()
    }
}

fn cannot_run(cause: &str) -> Failure {
    Failure {
        expected: "the route starts".into(),
        seen: cause.into(),
        ..Failure::default()
    }
}

fn verdict(attempt: Option<&Attempt>, retry: u32) -> Verdict {
    match attempt.filter(|attempt| attempt.trace.cause.is_none()) {
        None => Verdict::Failed,
        Some(_) if retry > 0 => Verdict::Flaky,
        Some(attempt) if attempt.healed => Verdict::Healed,
        Some(_) => Verdict::Passed,
    }
}
