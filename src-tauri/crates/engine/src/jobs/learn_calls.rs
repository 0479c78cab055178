//! What a call does to a task that is being learned.

use std::sync::Arc;

use waymark_api::{Event, Origin, Reply, Status};
use waymark_route::Stakes;
use waymark_route::syntax::Line;
use waymark_route::words::count;

use super::checks::missing_input;
use super::context::JobContext;
use super::job::Work;
use super::learning::Learning;
use super::ledger;
use super::reply::{self, ReplyBuilder};
use super::request::Request;

pub async fn relearn(job: &Arc<JobContext>, work: &mut Work, mut request: Request) -> Reply {
    if let Some(problem) = missing_input(&request.lines, request.inputs.keys()) {
        return reply::error(&problem);
    }
    if let Some(saved) = request.saved.take() {
        if let Err(error) = job.shared.store.retire_route(saved.id) {
            return reply::plain(Status::Stopped, &error.to_string());
        }
        job.shared.emit(Event::Routes);
        request.retired = Some(saved);
    }
    begin(job, work, request, "").await
}

/// Turns the job into a lesson if its run has just found that the site was rebuilt.
pub async fn after_rebuild(job: &Arc<JobContext>, work: &mut Work, reply: Reply) -> Reply {
    let Work::Run(run) = work else { return reply };
    let Some((retired, why)) = run
        .take_retired()
        .filter(|_| run.request().origin == Origin::Agent)
    else {
        return reply;
    };
    let request = Request {
        retired: Some(retired),
        saved: None,
        lines: Vec::new(),
        save: false,
        ..run.request().clone()
    };
    begin(job, work, request, &why).await
}

/// Learns from the start, unless the last try was cut off after a risky step. That is said once.
pub async fn begin_whole(job: &Arc<JobContext>, work: &mut Work, request: Request) -> Reply {
    let cut_off = ledger::load(&job.shared, &job.key)
        .and_then(|stored| stored.draft)
        .filter(|_| !matches!(work, Work::Learning(_)));
    let Some(line) = cut_off.and_then(|draft| {
        draft.in_doubt.or(draft
            .steps
            .iter()
            .rfind(|step| step.stakes() == Stakes::Risky)
            .map(|step| step.line()))
    }) else {
        return begin(job, work, request, "").await;
    };
    ledger::forget(&job.shared, &job.key);
    let line = waymark_route::syntax::quote(&line);
    reply::plain(
        Status::Waiting,
        &format!(
            "the last try was cut off, and {line} was sent and may have taken effect. Nothing was done. Check the site, then run this again"
        ),
    )
}

/// Opens the start page with an empty draft. `why` says why, if the task had a route a moment ago.
pub async fn begin(job: &Arc<JobContext>, work: &mut Work, request: Request, why: &str) -> Reply {
    let earlier = match work {
        Work::Learning(old) => Some(old.draft.url.clone()),
        _ => ledger::load(&job.shared, &job.key).and_then(|stored| Some(stored.draft?.url)),
    };
    let Some(url) = request.start_url().or(earlier) else {
        return reply::error(&format!(
            "give {}: the page where the job starts",
            request.dialect.argument("url")
        ));
    };
    if let Some(problem) = missing_input(&request.lines, request.inputs.keys()) {
        return reply::error(&problem);
    }
    // A ref from before must not come to mean an element of the new page.
    let refs = work.driver().map(|driver| driver.viewer.refs.last());
    *work = Work::Nothing;
    ledger::forget(&job.shared, &job.key);
    let mut learning = match Learning::open(job, &request, url).await {
        Ok(learning) => learning,
        Err(failure) => return reply::of(&failure),
    };
    learning.driver.viewer.refs = waymark_route::view::Refs::after(refs.unwrap_or(0));
    *work = Work::Learning(Box::new(learning));
    match work {
        Work::Learning(learning) if request.lines.is_empty() && !request.save => {
            learning.greet(&request, why).await
        }
        _ => go_on(job, work, request).await,
    }
}

/// A call for a task that has no route, and no window: it takes up the stored draft, or begins.
pub async fn begin_or_resume(job: &Arc<JobContext>, work: &mut Work, request: Request) -> Reply {
    let Some(stored) = ledger::load(&job.shared, &job.key).filter(|stored| stored.draft.is_some())
    else {
        return begin(job, work, request, "").await;
    };
    match Learning::restore(job, &request, stored).await {
        Ok(learning) => *work = Work::Learning(Box::new(learning)),
        Err(failure) => return reply::of(&failure),
    }
    resumed(job, work, request).await
}

/// The page is not the one that the caller last saw, so its actions are not done blindly.
async fn resumed(job: &Arc<JobContext>, work: &mut Work, request: Request) -> Reply {
    let Work::Learning(learning) = work else {
        return reply::error("nothing is being learned");
    };
    let trouble = learning
        .find_way_back()
        .await
        .err()
        .map(|failure| format!(" The way back to its end failed: {}.", failure.sentence()));
    let acts = request
        .lines
        .iter()
        .any(|(_, line)| matches!(line, Line::Do(_)));
    if !acts && (request.save || !request.lines.is_empty()) {
        return do_call(job, work, request).await;
    }
    let (status, next) = if acts {
        (
            Status::Error,
            "Your lines were not done: send them again to add to it",
        )
    } else {
        (Status::Ok, "Go on")
    };
    let headline = format!(
        "resumed a draft of {}.{}{} {next}, or send restart",
        count(learning.draft.steps.len(), "step"),
        learning.draft.doubt(),
        trouble.unwrap_or_default()
    );
    learning
        .show_standing(ReplyBuilder::new(status, &headline))
        .await
}

pub async fn go_on(job: &Arc<JobContext>, work: &mut Work, request: Request) -> Reply {
    let Work::Learning(learning) = work else {
        return reply::error("nothing is being learned");
    };
    learning.driver.inputs.extend(request.inputs.clone());
    learning.driver.files = request.files.clone();
    if let Err(failure) = learning
        .draft
        .declared
        .clone()
        .iter()
        .try_for_each(|input| learning.declare(input))
    {
        return reply::error(&failure.sentence());
    }
    if !learning.driver.window.is_alive() {
        match job.new_window(&learning.draft.browser).await {
            Ok(window) => learning.driver.window = window,
            Err(failure) => return reply::of(&failure),
        }
        return resumed(job, work, request).await;
    }
    if request.lines.is_empty() && !request.save {
        return learning.greet(&request, "").await;
    }
    do_call(job, work, request).await
}

async fn do_call(job: &Arc<JobContext>, work: &mut Work, request: Request) -> Reply {
    let Work::Learning(learning) = work else {
        return reply::error("nothing is being learned");
    };
    let (mut answer, acted) = learning.do_lines(&request).await;
    let saved = match answer.status {
        Status::Ok if request.save => learning.save(request.origin, &mut answer).await,
        _ => None,
    };
    if let Some(saved) = &saved {
        learning.try_saved(saved, &request, &mut answer).await;
    }
    if acted && saved.is_none() {
        answer.say(learning.reader().changes().await);
    }
    if matches!(answer.status, Status::Broken | Status::Stopped) && request.origin == Origin::Agent
    {
        answer.say(learning.ledger.print());
    }
    let reply = Reply {
        route: saved.as_ref().map(|saved| saved.name.clone()),
        ..answer.finish(Some(&learning.driver))
    };
    if saved.is_some() || request.purpose == waymark_api::Purpose::Learn {
        *work = Work::Nothing;
        ledger::forget(&job.shared, &job.key);
        job.status.lock().is_reusable = saved.is_some();
    } else {
        learning.remember();
    }
    reply
}

/// Opens a page for a person to sign in on.
pub async fn sign_in(job: &Arc<JobContext>, work: &mut Work, request: Request) -> Reply {
    *work = Work::Nothing;
    match Learning::open(job, &request, request.url.clone().unwrap_or_default()).await {
        Ok(learning) => *work = Work::Learning(Box::new(learning)),
        Err(failure) => return reply::of(&failure),
    }
    let place = if job.shared.settings().headless {
        "open the Waymark studio, choose \"Sign in\", take over the live view"
    } else {
        "go to the browser's window"
    };
    let (site, profile) = (&request.key.site, &request.key.profile);
    reply::plain(
        Status::Waiting,
        &format!(
            "{site} is open in the profile {profile}. Ask the person to {place}, and sign in. Then call for your task again"
        ),
    )
}
