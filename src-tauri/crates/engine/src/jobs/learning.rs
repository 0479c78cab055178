//! A task while it is learned: its draft, and the lines that add to it.

use std::collections::HashMap;
use std::sync::Arc;

use waymark_api::{Author, Event, Origin, Reply, Status, StepOutcome, StepState};
use waymark_route::syntax::{Instruction, Line, Pick, quote};
use waymark_route::template::{generalize, slots, url_with_inputs};
use waymark_route::words::clip;
use waymark_route::{Action, Route, Step};
use waymark_store::SavedRoute;

use super::job::{Job, Work};
use super::reply::{self, Draft, add_download, offers};
use super::request::{Request, missing_input};
use super::{Desk, looking};
use crate::driver::{Driver, Failure, Learned, Lesson, Outcome, Trouble};
use crate::pictures::{Cut, Shot};

const MOST_STEPS: usize = 1000;
/// Quiet that a first page is given before it is shown.
const FIRST_VIEW_MS: f64 = 250.0;

pub struct Learning {
    pub driver: Driver,
    pub task: String,
    pub url: String,
    pub steps: Vec<Step>,
    last_id: u32,
    /// By step id.
    doubts: HashMap<u32, String>,
    pictures: HashMap<u32, Shot>,
}

pub async fn relearn(desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, mut request: Request) -> Reply {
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
pub async fn after_rebuild(desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, reply: Reply) -> Reply {
    let Work::Run(run) = work else { return reply };
    match run.take_rebuild() {
        Some((request, why)) if request.origin == Origin::Agent => begin(desk, job, work, request, &why).await,
        _ => reply,
    }
}

/// Opens the start page with an empty draft. `why` says why, if the task had a route a moment ago.
pub async fn begin(desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, request: Request, why: &str) -> Reply {
    let Some(url) =
        request.start_url().or_else(|| if let Work::Learning(old) = work { Some(old.url.clone()) } else { None })
    else {
        return reply::error("give url: the page where the job starts");
    };
    if let Some(problem) = missing_input(&request.lines, &request.inputs) {
        return reply::error(&problem);
    }
    *work = Work::Nothing;
    let learning = match Learning::open(desk, job, &request, url).await {
        Ok(learning) => learning,
        Err(failure) => return reply::plain(failure.trouble.into(), &failure.sentence()),
    };
    *work = Work::Learning(Box::new(learning));
    match work {
        Work::Learning(learning) if request.lines.is_empty() && !request.save => {
            learning.greet(desk, &request, why).await
        }
        _ => go_on(desk, job, work, request).await,
    }
}

pub async fn go_on(desk: &Arc<Desk>, job: &Arc<Job>, work: &mut Work, request: Request) -> Reply {
    let Work::Learning(learning) = work else { return reply::error("nothing is being learned") };
    learning.driver.inputs.extend(request.inputs.clone());
    learning.driver.uploads = request.uploads.clone();
    if !learning.driver.window.is_alive()
        && let Err(failure) = learning.reopen(desk, job).await
    {
        return reply::plain(failure.trouble.into(), &failure.sentence());
    }
    if request.lines.is_empty() && !request.save {
        return learning.greet(desk, &request, "").await;
    }
    let (mut draft, acted) = learning.do_lines(desk, job, &request).await;
    let saved = match draft.status {
        Status::Ok if request.save => learning.save(desk, request.origin, &mut draft).await,
        _ => None,
    };
    if acted && saved.is_none() {
        draft.say(looking::changes(&mut learning.driver).await);
    }
    let reply = Reply { route: saved.as_ref().map(|saved| saved.name.clone()), ..draft.finish(Some(&learning.driver)) };
    if saved.is_some() {
        *work = Work::Nothing;
        job.face.lock().is_reusable = true;
    }
    reply
}

impl Learning {
    pub async fn open(desk: &Desk, job: &Arc<Job>, request: &Request, url: String) -> Outcome<Self> {
        {
            let mut face = job.face.lock();
            (face.run, face.route, face.task) = (None, None, request.task.clone());
        }
        let window = desk.window_for(job).await?;
        let mut driver = Driver::new(desk.shared.clone(), window, request.inputs.clone(), request.uploads.clone());
        let in_url = |name: &String| slots(&url).contains(&waymark_route::template::Slot::Input(name));
        driver.followed = request
            .inputs
            .iter()
            .filter(|(name, _)| in_url(name))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect();
        let mut learning = Self {
            driver,
            task: request.task.clone(),
            url,
            steps: Vec::new(),
            last_id: 0,
            doubts: HashMap::new(),
            pictures: HashMap::new(),
        };
        learning.visit(desk, job, &url_with_inputs(&learning.url, &request.inputs)).await?;
        Ok(learning)
    }

    async fn visit(&mut self, desk: &Desk, job: &Job, url: &str) -> Outcome<()> {
        let (progress, driver) = (job.begin_step(desk.shared.settings.step_timeout()), &mut self.driver);
        progress
            .bound(async {
                let armed = driver.open_page(url, &progress).await?;
                driver.settle(&armed, FIRST_VIEW_MS, &progress).await.map(drop)
            })
            .await
    }

    /// The draft outlives its browser.
    async fn reopen(&mut self, desk: &Desk, job: &Arc<Job>) -> Outcome<()> {
        self.driver.window = desk.window_for(job).await?;
        self.visit(desk, job, &url_with_inputs(&self.url, &self.driver.inputs)).await?;
        let cause = format!(
            "the browser was lost, and is at the start page again. The draft has its {} steps; send restart to begin anew",
            self.steps.len()
        );
        if self.steps.is_empty() { Ok(()) } else { Err(Failure::new(Trouble::Site, cause)) }
    }

    /// The reply to a call without steps.
    async fn greet(&mut self, desk: &Desk, request: &Request, why: &str) -> Reply {
        let mut draft = match (self.steps.len(), why) {
            (0, "") => Draft::new(Status::New, "send steps, and save=true with the last"),
            (0, why) => Draft::new(Status::New, why),
            (count, _) => Draft::new(Status::Ok, &format!("the draft has {count} steps. Send more, or save=true")),
        };
        if self.steps.is_empty() {
            let facts = desk.shared.store.site_facts(&request.key.site).unwrap_or_default();
            draft.say(if facts.is_empty() { String::new() } else { format!("site: {}", clip(&facts.join("; "), 500)) });
            match &request.retired {
                Some(old) => draft.say(format!("plan, from the old route: {}", plan_of(&old.route))),
                None => draft.say(offers(&desk.shared, &request.task, Some(&request.key.site)).trim_start()),
            }
        }
        draft.say(looking::nearest(&mut self.driver, &[]).await);
        draft.finish(Some(&self.driver))
    }

    /// What can be told to be wrong before anything is done.
    fn check_lines(&self, lines: &[(usize, Line)]) -> Option<String> {
        let mut room = MOST_STEPS.saturating_sub(self.steps.len());
        let problem = lines.iter().find_map(|(number, line)| {
            let problem = match line {
                Line::Insert(_) | Line::Drop => {
                    Some("insert and drop repair a broken run. While learning, use undo".into())
                }
                Line::Do(_) if room == 0 => Some(format!("a route takes at most {MOST_STEPS} steps. Split the job")),
                Line::Do(instruction) => {
                    room -= 1;
                    check_instruction(&self.driver, instruction)
                }
                _ => None,
            };
            problem.map(|problem| format!("line {number}: {problem}"))
        });
        problem.or_else(|| missing_input(lines, &self.driver.inputs))
    }

    /// Returns the reply so far, and whether the page may have changed since it was last shown.
    async fn do_lines(&mut self, desk: &Desk, job: &Job, request: &Request) -> (Draft, bool) {
        if let Some(problem) = self.check_lines(&request.lines) {
            return (Draft::new(Status::Error, &problem), false);
        }
        let (mut draft, mut acted, mut done) = (Draft::new(Status::Ok, ""), false, 0);
        for (at, (number, line)) in request.lines.iter().enumerate() {
            let progress = job.begin_step(desk.shared.settings.step_timeout());
            let outcome = match line {
                Line::Look(look) => {
                    acted &= *look != waymark_route::syntax::Look::Page;
                    progress.bound(looking::look(&mut self.driver, look)).await.map(|view| draft.say(view))
                }
                Line::Do(instruction) => {
                    let next = request.lines.get(at + 1).map(|(_, line)| line);
                    let may_fail = matches!(next, Some(Line::Do(next)) if next.action.asserts());
                    let lesson = Lesson {
                        id: self.last_id + 1,
                        element: None,
                        is_last: next.is_none() && request.save,
                        may_fail,
                    };
                    let learned = progress.bound(self.driver.learn(instruction, lesson, &|_| Ok(()), &progress)).await;
                    acted |= !instruction.action.observes() && progress.was_sent();
                    learned.map(|learned| {
                        done += 1;
                        self.keep(desk, learned, &progress, *number, &mut draft);
                    })
                }
                _ => self.undo().map(|said| draft.say(said)),
            };
            if let Err(failure) = outcome {
                self.explain(&mut draft, failure, *number, done > 0 || progress.was_sent(), at > 0).await;
                break;
            }
        }
        (draft, acted)
    }

    async fn explain(&mut self, draft: &mut Draft, failure: Failure, number: usize, moved: bool, follows_others: bool) {
        // `error` promises that nothing was done.
        draft.status = if failure.trouble == Trouble::Usage && moved { Status::Broken } else { failure.trouble.into() };
        let earlier = if follows_others { " The lines before it were done." } else { "" };
        draft.headline =
            format!("line {number}: {}.{earlier} The draft keeps its {} steps", failure.sentence(), self.steps.len());
        if !failure.nearest.is_empty() || failure.trouble == Trouble::Missing && !moved {
            draft.say(looking::nearest(&mut self.driver, &failure.nearest).await);
        }
    }

    fn keep(
        &mut self,
        desk: &Desk,
        learned: Learned,
        progress: &crate::driver::Progress,
        number: usize,
        draft: &mut Draft,
    ) {
        learned.remarks.iter().for_each(|remark| draft.say(format!("line {number}: {remark}")));
        match (&learned.step.action, learned.value.clone()) {
            (Action::Read { name }, Some(value)) => drop(draft.values.insert(name.clone(), value.into())),
            (_, Some(path)) => drop(add_download(&mut draft.values, path)),
            _ => {}
        }
        let outcome = StepOutcome {
            step_id: learned.step.id,
            number: self.steps.len() as u32 + 1,
            intent: learned.step.intent.clone(),
            state: StepState::Passed,
            took_ms: progress.elapsed().as_millis() as u64,
            log: Vec::new(),
            expected: None,
            seen: None,
            picture: None,
        };
        desk.shared.emit(Event::Step { run: None, task: self.task.clone(), of: 0, outcome });
        self.add(learned);
    }

    pub fn add(&mut self, learned: Learned) {
        let id = learned.step.id;
        self.steps
            .iter_mut()
            .filter(|step| learned.changed_fields_of.contains(&step.id))
            .for_each(|step| step.pace.transient = true);
        self.doubts.extend(learned.doubt.map(|doubt| (id, doubt)));
        self.pictures.extend(learned.picture.map(|picture| (id, picture)));
        self.steps.push(learned.step);
        self.last_id = self.last_id.max(id);
    }

    pub fn undo(&mut self) -> Outcome<String> {
        let step = self.steps.pop().ok_or_else(|| Failure::new(Trouble::Usage, "there is no step to undo"))?;
        self.driver.forget_typed(step.id);
        Ok(format!("undone: {}. The page stays as it is", quote(&step.intent)))
    }

    pub async fn save(&mut self, desk: &Desk, origin: Origin, draft: &mut Draft) -> Option<SavedRoute> {
        let weak = self.steps.iter().zip(1..).filter_map(|(step, number)| {
            let doubt = self.doubts.get(&step.id).map(|doubt| format!("it may not be found again: {doubt}"));
            Some(format!(
                "weak: step {number} {}: {}",
                quote(&clip(&step.intent, 60)),
                doubt.or_else(|| step.weakness())?
            ))
        });
        let weak: Vec<_> = weak.take(10).collect();
        match self.store(desk, origin).await {
            Ok(saved) => {
                let inputs = saved.route.inputs();
                let inputs = if inputs.is_empty() { String::new() } else { format!("; inputs: {}", inputs.join(", ")) };
                (draft.status, draft.headline) =
                    (Status::Saved, format!("{}, {} steps{inputs}", saved.name, saved.route.steps.len()));
                draft.lines.extend(weak);
                Some(saved)
            }
            Err(failure) => {
                (draft.status, draft.headline) = (failure.trouble.into(), format!("not saved: {}", failure.cause));
                None
            }
        }
    }

    async fn store(&mut self, desk: &Desk, origin: Origin) -> Outcome<SavedRoute> {
        if self.steps.is_empty() {
            return Err(Failure::new(Trouble::Usage, "the draft has no step. Send steps with save"));
        }
        let (store, background) = (&desk.shared.store, self.driver.background.clone());
        let mut steps = self.steps.clone();
        steps.iter_mut().for_each(|step| step.forget_polls(&background));
        let route = Route { url: generalize_query(&self.url, &self.driver.followed), steps, background };
        let saved = store.save_learned(
            &self.task,
            route,
            if origin == Origin::Agent { Author::Agent } else { Author::Person },
        )?;
        for fact in saved.route.site_facts() {
            store.add_site_fact(&saved.site, fact)?;
        }
        let shots: Vec<_> = self
            .steps
            .iter()
            .zip(&saved.route.steps)
            .filter_map(|(drafted, kept)| Some((kept.id, self.pictures.remove(&drafted.id)?)))
            .collect();
        for (step_id, shot) in shots {
            if let Some(jpeg) = shot.develop(Cut::AroundControl).await {
                store.set_step_picture(saved.id, step_id, &jpeg)?;
            }
        }
        [Event::Routes, Event::Sites, Event::Repairs, Event::Screens]
            .into_iter()
            .for_each(|event| desk.shared.emit(event));
        Ok(saved)
    }
}

/// What is wrong with a step that can be told without the page.
pub fn check_instruction(driver: &Driver, instruction: &Instruction) -> Option<String> {
    let mut picks = instruction.target.iter().chain(&instruction.destination).flat_map(|query| query.picks());
    if let Some(Pick::Ref(number)) =
        picks.find(|pick| matches!(pick, Pick::Ref(number) if driver.viewer.refs.element(*number).is_none()))
    {
        return Some(format!("there is no e{number} in this job's views. Send look, and use a ref from that view"));
    }
    let Action::Upload { path } = &instruction.action else { return None };
    driver
        .file_to_upload(&waymark_route::template::with_inputs(path, &driver.inputs))
        .err()
        .map(|failure| failure.cause)
}

/// An input follows into the start address, but never into its host.
fn generalize_query(url: &str, inputs: &waymark_api::Inputs) -> String {
    let host_end = url.match_indices('/').nth(2).map_or(url.len(), |(at, _)| at);
    format!("{}{}", &url[..host_end], generalize(&url[host_end..], inputs))
}

fn plan_of(route: &Route) -> String {
    clip(
        &route
            .steps
            .iter()
            .zip(1..)
            .map(|(step, number)| format!("{number} {}", step.intent))
            .collect::<Vec<_>>()
            .join("; "),
        1200,
    )
}
