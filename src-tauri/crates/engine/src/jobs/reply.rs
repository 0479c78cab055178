//! The texts that agents read. Only values stand on lines of the form `name = …`, and whatever a page
//! says is in quotes, behind a ref or behind words of ours.

use waymark_api::{Dialect, Reply, Status, Values};
use waymark_route::Cause;
use waymark_route::syntax::{json_line, quote};
use waymark_route::typed::text_of;
use waymark_route::words::clip;

use super::status::JobStatus;
use crate::driver::Driver;
use crate::failure::Failure;
use crate::shared::Shared;

/// A longer value goes to a file, and the reply gives the path.
const LONGEST_VALUE: usize = 4000;

pub fn plain(status: Status, text: &str) -> Reply {
    ReplyBuilder::new(status, text).finish(None)
}

pub fn error(problem: &str) -> Reply {
    plain(Status::Error, problem)
}

/// For a failure that has kept anything from being done.
pub fn of(failure: &Failure) -> Reply {
    match advice(failure) {
        "" => plain(failure.status(), &failure.sentence()),
        advice => plain(
            failure.status(),
            &format!("{} Nothing was done. {advice}", failure.sentence()),
        ),
    }
}

pub fn advice(failure: &Failure) -> &'static str {
    let cause = match &*failure.cause {
        Cause::Unsettled { doubt, .. } => doubt,
        cause => cause,
    };
    match cause {
        Cause::TookEffect { .. } => "Do those by hand. The step restart would send the write again",
        Cause::InDoubt { .. } => "Check the site, then send the step restart to run it again",
        Cause::UnknownRows { .. } => "Until then, the step restart does only the other rows",
        Cause::Refused(_) => {
            "If that is what the route is to check, send the step again with an expect after it"
        }
        _ => "",
    }
}

/// The step would send something else than it did, which only its author can allow.
pub fn needs_confirming(failure: &Failure) -> bool {
    let cause = if let Cause::NotRepaired { why, .. } = &*failure.cause {
        why
    } else {
        &*failure.cause
    };
    matches!(
        cause,
        Cause::WriteHeld { is_alone: true, .. } | Cause::Unprovable | Cause::OtherDeed(_)
    )
}

pub fn still_going(status: &JobStatus, dialect: Dialect) -> Reply {
    let text = match status.run {
        Some(run) => format!("run {run} is still going. Call again in the same way, or with {}, for its result", dialect.argument_with("run", run)),
        None => {
            "the steps are still going. Call again in the same way for their result; they are not done twice".into()
        }
    };
    Reply {
        route: status.route.clone(),
        run: status.run,
        ..plain(Status::Waiting, &text)
    }
}

/// The saved routes that a task may have meant, on lines of their own.
pub fn offers(shared: &Shared, task: &str, site: Option<&str>, dialect: Dialect) -> String {
    nearest_routes(
        shared,
        task,
        site,
        &format!(
            "If one of these is the job, call with {}",
            dialect.argument_with("route", "NAME")
        ),
    )
}

pub fn nearest_routes(shared: &Shared, task: &str, site: Option<&str>, heading: &str) -> String {
    let nearest = shared
        .store
        .nearest_routes(task, site, 3)
        .unwrap_or_default();
    let listed = nearest.iter().map(|route| {
        let inputs = if route.inputs.is_empty() {
            String::new()
        } else {
            format!(" (inputs: {})", route.inputs.join(", "))
        };
        format!(
            "\n- {}{inputs}: {} on {}",
            route.name,
            quote(&clip(&route.task, 80)),
            route.site
        )
    });
    if nearest.is_empty() {
        String::new()
    } else {
        format!("\n{heading}:{}", listed.collect::<String>())
    }
}

/// A reply while it is put together.
pub struct ReplyBuilder {
    pub status: Status,
    pub headline: String,
    pub values: Values,
    pub lines: Vec<String>,
}

impl ReplyBuilder {
    pub fn new(status: Status, headline: &str) -> Self {
        Self {
            status,
            headline: headline.into(),
            values: Values::new(),
            lines: Vec::new(),
        }
    }

    pub fn say(&mut self, line: impl Into<String>) {
        self.lines
            .extend(Some(line.into()).filter(|line| !line.is_empty()));
    }

    pub fn finish(mut self, driver: Option<&Driver>) -> Reply {
        let mask =
            |text: &str| driver.map_or_else(|| text.to_owned(), |driver| driver.vault.mask(text));
        let headline = if self.headline.is_empty() {
            String::new()
        } else {
            format!(": {}", mask(&self.headline))
        };
        let mut lines = vec![format!("{}{headline}", self.status.word())];
        for (name, value) in &mut self.values {
            driver.inspect(|driver| driver.vault.mask_value(value));
            let (text, rows) = (text_of(value), value.as_array().map(Vec::len));
            let in_a_file = driver
                .filter(|_| text.chars().count() > LONGEST_VALUE)
                .and_then(|driver| {
                    driver
                        .write_file(
                            name,
                            if rows.is_some() { "json" } else { "txt" },
                            text.as_bytes(),
                        )
                        .ok()
                });
            lines.push(match (in_a_file, rows) {
                (Some(path), Some(rows)) => format!("{name} has {rows} rows, and is in {path}"),
                (Some(path), None) => format!(
                    "{name} has {} characters, and is in {path}",
                    text.chars().count()
                ),
                (None, _) => format!("{name} = {}", json_line(value)),
            });
        }
        lines.extend(self.lines.iter().map(|line| mask(line)));
        Reply {
            status: self.status,
            text: lines.join("\n"),
            values: self.values,
            route: None,
            run: None,
            held: Vec::new(),
            bad_data: None,
        }
    }
}
