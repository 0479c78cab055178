//! The commands about a write whose answer is lost: what is noted before it, and how the run goes on after it.

use waymark_api::{Inputs, Status, StepState};
use waymark_route::run::{Event, Onward, Passed};
use waymark_route::syntax::quote;
use waymark_route::template::{url_with_inputs, with_inputs};
use waymark_route::words::clip;
use waymark_route::{Action, Effect, ProofResult, Stakes, Step};
use waymark_store::SentWrite;

use super::frame::{ProvedWrite, without_passwords};
use super::proof::prove;
use super::runner::{Runner, innermost};
use crate::failure::{Failure, Outcome};
use crate::jobs::reply::ReplyBuilder;
use crate::progress::Progress;

const MOST_STEPS_TOLD: usize = 8;

impl Runner {
    /// Before a step: what each route's mark is to hold if it writes.
    pub(super) fn note_write(&mut self) {
        let writes: Vec<_> = (0..self.routes.len())
            .map(|depth| self.write_for(depth))
            .collect();
        for (route, write) in self.routes.iter_mut().zip(writes) {
            route.write = write;
        }
    }

    fn write_for(&self, depth: usize) -> Option<SentWrite> {
        let (frames, vault) = (self.machine.frames(), &self.driver.vault);
        let step = self.machine.frame().step();
        let step = step.filter(|step| self.machine.stakes_of(step) > Stakes::Reads)?;
        let inputs_at = |depth: usize| -> Inputs {
            let caller = self
                .routes
                .get(depth + 1)
                .and_then(|inner| inner.caller.as_deref());
            let inputs = &caller.unwrap_or(&self.driver).inputs;
            let mut open = without_passwords(&frames[depth].route, inputs);
            open.retain(|name, value| inputs[name] == *value && !vault.holds_secret(value));
            open
        };
        let route = &self.routes[depth];
        let onward = match Onward::of(&frames[depth..]) {
            // What a called route has read would be missing from its caller's values.
            Onward::NextStep
                if self.routes[depth + 1..]
                    .iter()
                    .any(|inner| !inner.values.is_empty()) =>
            {
                Onward::Nowhere
            }
            // Its caller may be parked, and would do the same steps.
            Onward::NextStep if depth > 0 && !frames[depth].is_at_last_step() => Onward::Nowhere,
            onward => onward,
        };
        let (mut values, downloads) = match onward {
            Onward::NextStep => (route.values.clone(), route.downloads.clone()),
            _ => Default::default(),
        };
        values
            .values_mut()
            .for_each(|value| vault.mask_value(value));
        Some(SentWrite {
            run: route.record.id,
            route_id: self.route().saved.id,
            step_id: step.id,
            inputs: inputs_at(frames.len() - 1),
            address: vault.mask(&self.driver.window.address()),
            call: self.request.digest(),
            own_step_id: frames[depth].step()?.id,
            own_inputs: inputs_at(depth),
            values,
            downloads,
            onward,
        })
    }

    pub(super) async fn prove(&mut self, progress: &Progress) -> Outcome<Event> {
        // A task that is being learned owns the window, and its author is there to look.
        let Some(write) = self
            .route()
            .write
            .clone()
            .filter(|_| !self.request.is_inner)
        else {
            return Ok(Event::Answer(false));
        };
        let Some(proved) = prove(&self.job, &self.request, &write).await? else {
            return Ok(Event::Answer(false));
        };
        if proved.result != ProofResult::Found {
            self.failure = self.failure.take().map(|failure| proved.added_to(failure));
            return Ok(Event::Answer(false));
        }
        for route in &self.routes {
            self.job
                .shared
                .store
                .set_proved(route.record.id, &proved.proof)?;
        }
        if let Some(lost) = self.failure.take() {
            progress.log(lost.sentence());
        }
        self.pass_proved(self.at(), write.address, &proved.proof, progress);
        self.job.windows.browsers.keep_logins().await;
        Ok(Event::Passed(Passed::default()))
    }

    /// Puts a new runner where the write has left an earlier one.
    pub(super) fn take_up(&mut self, write: SentWrite, proof: &str) {
        let steps = &self.machine.frame().route.steps;
        let at = steps.iter().position(|step| step.id == write.own_step_id);
        let route = innermost(&mut self.routes);
        (route.values, route.downloads) = (write.values, write.downloads);
        self.driver.return_to(&write.own_inputs);
        let Some(at) = at else {
            // To begin at the start would send the write again.
            self.failure = Some(Failure::system(
                "the route no longer has the step that was proved",
            ));
            self.machine.on(Event::Cancel);
            return;
        };
        self.pass_proved(at, write.address, proof, &self.job.begin_step());
        self.machine.take_up(at);
    }

    fn pass_proved(&mut self, at: usize, address: String, proof: &str, progress: &Progress) {
        let step = self.machine.frame().route.steps[at].clone();
        let in_words = format!(
            "{}{} of run {} took effect, as the proof {proof} found, and is not sent again",
            self.numbered(at, &step),
            self.route().loops.in_words(),
            self.route().record.id,
        );
        progress.log(format!("the proof {proof} found the change"));
        let record = &mut innermost(&mut self.routes).record;
        record.report((at, &step), StepState::Passed, None, &self.driver, progress);
        record.remarks.push(in_words.clone());
        self.proved = Some(ProvedWrite {
            step,
            address,
            in_words,
        });
    }

    fn numbered(&self, at: usize, step: &Step) -> String {
        let intent = with_inputs(&step.intent, &self.driver.inputs);
        format!("step {} {}", at + 1, quote(&clip(&intent, 80)))
    }

    pub(super) async fn reopen(&mut self, progress: &Progress) -> Outcome<Event> {
        let ProvedWrite { step, address, .. } = self
            .proved
            .clone()
            .ok_or_else(|| Failure::misuse("no write has been proved"))?;
        if let Some(landing) = landing_page(&step, &address, &self.driver.inputs)
            && self.driver.open_page(&landing, progress).await.is_ok()
            && self.driver.arrives(&step, progress).await?
        {
            return Ok(Event::Answer(true));
        }
        self.driver.open_page(&address, progress).await?;
        Ok(Event::Answer(false))
    }

    /// For a run that cannot go on after a proved write.
    pub(super) fn what_is_left(&mut self) -> ReplyBuilder {
        let (frames, mut left) = (self.machine.frames(), Vec::new());
        for (depth, (frame, route)) in frames.iter().zip(&self.routes).enumerate().rev() {
            let within = if depth > 0 {
                format!(" in {}", route.saved.name)
            } else {
                String::new()
            };
            let first = frame.at() + usize::from(depth + 1 < frames.len());
            let steps = frame.route.steps.iter().enumerate().skip(first);
            left.extend(
                steps
                    .filter(|(_, step)| step.action != Action::End)
                    .map(|(at, step)| format!("{}{within}", self.numbered(at, step))),
            );
            left.extend(
                (!route.loops.is_empty()).then(|| format!("the loop's further rows{within}")),
            );
        }
        if left.len() > MOST_STEPS_TOLD {
            let more = left.split_off(MOST_STEPS_TOLD).len();
            left.push(format!("{more} more"));
        }
        let proved = self
            .proved
            .take()
            .map(|proved| proved.in_words)
            .unwrap_or_default();
        innermost(&mut self.routes)
            .record
            .remarks
            .retain(|remark| *remark != proved);
        let why = self.failure.as_ref().map_or_else(
            || "the next step needs the page that the lost answer would have brought".into(),
            Failure::sentence,
        );
        let left = if left.is_empty() {
            "nothing".into()
        } else {
            left.join(", ")
        };
        let cause = format!("{proved}. The run cannot go on: {why}. Left to do: {left}");
        let mut reply = ReplyBuilder::new(Status::Stopped, &cause);
        reply.say("Do that by hand. The step restart would send the write again");
        reply
    }
}

/// The page that the site answered the step with while learning, if its address can be known. A page that a
/// script drew may have had its contents from the lost answer.
fn landing_page(step: &Step, from: &str, inputs: &Inputs) -> Option<String> {
    let mut effects = step.check.iter();
    effects
        .clone()
        .find(|effect| matches!(effect, Effect::Request { page: true, .. }))?;
    let path = effects.find_map(|effect| match effect {
        Effect::Address { pattern } if pattern.starts_with('/') && !pattern.contains('*') => {
            Some(pattern)
        }
        _ => None,
    })?;
    // Asked for with GET, the address that a form was posted to is another page.
    let was_posted_to = |effect: &Effect| matches!(effect, Effect::Request { method, pattern, .. } if method != "GET" && pattern == path);
    let landing = url::Url::parse(from)
        .ok()?
        .join(&url_with_inputs(path, inputs))
        .ok()?;
    (!step.check.iter().any(was_posted_to)).then(|| landing.into())
}
