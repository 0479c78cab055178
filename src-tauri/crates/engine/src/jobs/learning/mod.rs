//! A task while it is learned: what a call does to it, from the first page to the saved route.

mod flow;
mod lines;
mod saving;
mod way_back;

use std::collections::HashMap;
use std::sync::Arc;

pub use flow::missing_input;
pub use lines::check_instruction;
use waymark_api::{Event, Origin, Reply, Status};
use waymark_route::ledger::Ledger;
use waymark_route::syntax::Line;
use waymark_route::template::{Slot, slots, url_with_inputs};
use waymark_route::words::count;

use super::job::{Job, Work};
use super::looking::Reader;
use super::reply::{self, Draft};
use super::request::Request;
use super::trail::Trail;
use super::{Desk, notes, site};
use crate::driver::{Driver, Outcome};
use crate::pictures::Shot;

/// Quiet that a first page is given before it is shown.
const FIRST_VIEW_MS: f64 = 250.0;

pub struct Learning {
    pub driver: Driver,
    pub task: String,
    pub trail: Trail,
    ledger: Ledger,
    /// Each step's control, by step id.
    pictures: HashMap<u32, Shot>,
}

pub async fn relearn(
    desk: &Arc<Desk>,
    job: &Arc<Job>,
    work: &mut Work,
    mut request: Request,
) -> Reply {
    if let Some(problem) = missing_input(&request.lines, request.inputs.keys()) {
        return reply::error(&problem);
    }
    if let Some(saved) = request.saved.take() {
        if let Err(error) = desk.shared.store.retire_route(saved.id) {
            return reply::plain(Status::Stopped, &error.to_string());
        }
        desk.shared.emit(Event::Routes);
        request.retired = Some(saved);
    }
    begin(desk, job, work, request, "").await
}

/// Turns the job into a lesson if its run has just found that the site was rebuilt.
pub async fn after_rebuild(
    desk: &Arc<Desk>,
    job: &Arc<Job>,
    work: &mut Work,
    reply: Reply,
) -> Reply {
    let Work::Run(run) = work else { return reply };
    match run.take_rebuild() {
        Some((request, why)) if request.origin == Origin::Agent => {
            begin(desk, job, work, request, &why).await
        }
        _ => reply,
    }
}

/// Learns from the start, unless the last try was cut off after a risky step. That is said once.
pub async fn begin_whole(
    desk: &Arc<Desk>,
    job: &Arc<Job>,
    work: &mut Work,
    request: Request,
) -> Reply {
    let cut_off = notes::load(&desk.shared, &job.key)
        .and_then(|stored| stored.trail)
        .filter(|_| !matches!(work, Work::Learning(_)));
    let Some(line) = cut_off.and_then(|trail| {
        trail.in_doubt.or(trail
            .steps
            .iter()
            .rfind(|step| step.risky)
            .map(|step| step.line()))
    }) else {
        return begin(desk, job, work, request, "").await;
    };
    notes::forget(&desk.shared, &job.key);
    let line = waymark_route::syntax::quote(&line);
    reply::plain(
        Status::Waiting,
        &format!(
            "the last try was cut off, and {line} was sent and may have taken effect. Nothing was done. Check the site, then run this again"
        ),
    )
}

/// Opens the start page with an empty draft. `why` says why, if the task had a route a moment ago.
pub async fn begin(
    desk: &Arc<Desk>,
    job: &Arc<Job>,
    work: &mut Work,
    request: Request,
    why: &str,
) -> Reply {
    let earlier = match work {
        Work::Learning(old) => Some(old.trail.url.clone()),
        _ => notes::load(&desk.shared, &job.key).and_then(|stored| Some(stored.trail?.url)),
    };
    let Some(url) = request.start_url().or(earlier) else {
        return reply::error("give url: the page where the job starts");
    };
    if let Some(problem) = missing_input(&request.lines, request.inputs.keys()) {
        return reply::error(&problem);
    }
    // A ref from before must not come to mean an element of the new page.
    let refs = work.driver().map(|driver| driver.viewer.refs.last());
    *work = Work::Nothing;
    notes::forget(&desk.shared, &job.key);
    let mut learning = match Learning::open(desk, job, &request, url).await {
        Ok(learning) => learning,
        Err(failure) => return reply::plain(failure.trouble.into(), &failure.sentence()),
    };
    learning.driver.viewer.refs = waymark_route::view::Refs::after(refs.unwrap_or(0));
    *work = Work::Learning(Box::new(learning));
    match work {
        Work::Learning(learning) if request.lines.is_empty() && !request.save => {
            learning.greet(desk, &request, why).await
        }
        _ => go_on(desk, job, work, request).await,
    }
}

/// A call for a task that has no route, and no window: it takes up the stored draft, or begins.
pub async fn begin_or_resume(
    desk: &Arc<Desk>,
    job: &Arc<Job>,
    work: &mut Work,
    request: Request,
) -> Reply {
    let Some(stored) = notes::load(&desk.shared, &job.key).filter(|stored| stored.trail.is_some())
    else {
        return begin(desk, job, work, request, "").await;
    };
    match Learning::restore(desk, job, &request, stored).await {
        Ok(learning) => *work = Work::Learning(Box::new(learning)),
        Err(failure) => return reply::plain(failure.trouble.into(), &failure.sentence()),
    }
    resumed(desk, job, work, request).await
}

/// The page is not the one that the caller last saw, so its actions are not done blindly.
async fn resumed(desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, request: Request) -> Reply {
    let Work::Learning(learning) = work else {
        return reply::error("nothing is being learned");
    };
    let trouble = learning
        .find_way_back(desk, job)
        .await
        .err()
        .map(|failure| format!(" The way back to its end failed: {}.", failure.sentence()));
    let acts = request
        .lines
        .iter()
        .any(|(_, line)| matches!(line, Line::Do(_)));
    if !acts && (request.save || !request.lines.is_empty()) {
        return do_call(desk, job, work, request).await;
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
        count(learning.trail.steps.len(), "step"),
        learning.trail.doubt(),
        trouble.unwrap_or_default()
    );
    learning
        .show_standing(desk, Draft::new(status, &headline))
        .await
}

pub async fn go_on(desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, request: Request) -> Reply {
    let Work::Learning(learning) = work else {
        return reply::error("nothing is being learned");
    };
    learning.driver.inputs.extend(request.inputs.clone());
    learning.driver.uploads = request.uploads.clone();
    if let Err(failure) = learning
        .trail
        .declared
        .clone()
        .iter()
        .try_for_each(|input| learning.declare(input))
    {
        return reply::error(&failure.cause);
    }
    if !learning.driver.window.is_alive() {
        match desk.window_for(job).await {
            Ok(window) => learning.driver.window = window,
            Err(failure) => return reply::plain(failure.trouble.into(), &failure.sentence()),
        }
        return resumed(desk, job, work, request).await;
    }
    if request.lines.is_empty() && !request.save {
        return learning.greet(desk, &request, "").await;
    }
    do_call(desk, job, work, request).await
}

async fn do_call(desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, request: Request) -> Reply {
    let Work::Learning(learning) = work else {
        return reply::error("nothing is being learned");
    };
    let (mut draft, acted) = learning.do_lines(desk, job, &request).await;
    let saved = match draft.status {
        Status::Ok if request.save => learning.save(desk, request.origin, &mut draft).await,
        _ => None,
    };
    if acted && saved.is_none() {
        draft.say(learning.reader(desk).changes().await);
    }
    if matches!(draft.status, Status::Broken | Status::Stopped) && request.origin == Origin::Agent {
        draft.say(learning.ledger.print());
    }
    let reply = Reply {
        route: saved.as_ref().map(|saved| saved.name.clone()),
        ..draft.finish(Some(&learning.driver))
    };
    if saved.is_some() || request.purpose == waymark_api::Purpose::Learn {
        *work = Work::Nothing;
        notes::forget(&desk.shared, &job.key);
        job.face.lock().is_reusable = saved.is_some();
    } else {
        learning.remember(desk, job);
    }
    reply
}

/// Opens a page for a person to sign in on.
pub async fn sign_in(desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, request: Request) -> Reply {
    *work = Work::Nothing;
    match Learning::open(desk, job, &request, request.url.clone().unwrap_or_default()).await {
        Ok(learning) => *work = Work::Learning(Box::new(learning)),
        Err(failure) => return reply::plain(failure.trouble.into(), &failure.sentence()),
    }
    let place = if desk.shared.settings.headless {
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

impl Learning {
    async fn new(desk: &Desk, job: &Arc<Job>, request: &Request, trail: Trail) -> Outcome<Self> {
        {
            let mut face = job.face.lock();
            (face.run, face.route, face.task) = (None, None, request.task.clone());
        }
        let window = desk.window_for(job).await?;
        let mut driver = Driver::new(
            desk.shared.clone(),
            window,
            request.inputs.clone(),
            request.uploads.clone(),
        );
        driver.vault.set_environment(&request.environment);
        Ok(Self {
            driver,
            task: request.task.clone(),
            trail,
            ledger: Ledger::new(&request.task),
            pictures: HashMap::new(),
        })
    }

    pub async fn open(
        desk: &Desk,
        job: &Arc<Job>,
        request: &Request,
        url: String,
    ) -> Outcome<Self> {
        let in_url = request
            .inputs
            .iter()
            .filter(|(name, _)| slots(&url).contains(&Slot::Input(name)));
        let followed = in_url
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        let start = url_with_inputs(&url, &request.inputs);
        let mut learning = Self::new(
            desk,
            job,
            request,
            Trail {
                url,
                ..Trail::default()
            },
        )
        .await?;
        learning.driver.followed = followed;
        learning.visit(desk, job, &start).await?;
        if learning.sign_in_first(desk, job, request, &start).await? {
            learning.visit(desk, job, &start).await?;
        }
        Ok(learning)
    }

    async fn visit(&mut self, desk: &Desk, job: &Job, url: &str) -> Outcome<()> {
        let (progress, driver) = (
            job.begin_step(desk.shared.settings.step_timeout()),
            &mut self.driver,
        );
        let opening = async {
            let armed = driver.open_page(url, &progress).await?;
            driver
                .settle(&armed, FIRST_VIEW_MS, &progress)
                .await
                .map(drop)
        };
        progress.bound(opening).await?;
        notes::arrive(&mut self.ledger, &self.driver);
        Ok(())
    }

    fn reader<'a>(&'a mut self, desk: &'a Desk) -> Reader<'a> {
        Reader {
            driver: &mut self.driver,
            ledger: &mut self.ledger,
            shared: &desk.shared,
        }
    }

    /// It has only looked, as a question about one page does.
    pub fn has_only_looked(&self) -> bool {
        self.trail.steps.iter().all(|step| step.action.observes())
            && !self.ledger.has_notes()
            && self.trail.in_doubt.is_none()
    }

    /// The same question again wants today's answer, and not the page from when it was first asked.
    pub fn is_asked_again(&self, request: &Request) -> bool {
        let repeats = |(_, line): &(usize, Line)| {
            let Line::Do(new) = line else { return false };
            let is_lasting = |query: &waymark_route::syntax::Query| !query.has_ref();
            new.target.as_ref().is_some_and(is_lasting)
                && self
                    .trail
                    .steps
                    .iter()
                    .any(|step| step.action == new.action)
        };
        self.has_only_looked() && request.lines.iter().any(repeats)
    }

    fn remember(&self, desk: &Desk, job: &Job) {
        if self.has_only_looked() {
            notes::forget(&desk.shared, &job.key);
        } else {
            notes::store(
                &desk.shared,
                &job.key,
                &self.ledger,
                Some(&self.trail),
                &self.driver,
            );
        }
    }

    /// The reply to a call without steps.
    async fn greet(&mut self, desk: &Desk, request: &Request, why: &str) -> Reply {
        if !self.trail.steps.is_empty() || self.ledger.has_notes() {
            let headline = format!(
                "the draft has {}. Send more, or save=true",
                count(self.trail.steps.len(), "step")
            );
            return self
                .show_standing(desk, Draft::new(Status::Ok, &headline))
                .await;
        }
        let mut draft = Draft::new(
            Status::New,
            if why.is_empty() {
                "send steps, and save=true with the last"
            } else {
                why
            },
        );
        site::briefing(&desk.shared, request, &self.driver.window.address())
            .into_iter()
            .for_each(|line| draft.say(line));
        draft.say(self.reader(desk).nearest(&[]).await);
        draft.finish(Some(&self.driver))
    }

    /// All that someone who has not followed the job needs: its Ledger and its page.
    async fn show_standing(&mut self, desk: &Desk, mut draft: Draft) -> Reply {
        notes::arrive(&mut self.ledger, &self.driver);
        draft.say(self.ledger.show());
        draft.say(self.reader(desk).nearest(&[]).await);
        draft.finish(Some(&self.driver))
    }
}
