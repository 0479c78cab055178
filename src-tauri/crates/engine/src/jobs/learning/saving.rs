//! Turns a draft into a route.

use waymark_api::{Author, Event, Inputs, Origin, Status};
use waymark_route::rows::key_of;
use waymark_route::template::generalize;
use waymark_route::{Action, Route};
use waymark_store::{LoopRow, SavedRoute};

use super::state::Learning;
use crate::failure::{Failure, Outcome};
use crate::jobs::called::check_calls;
use crate::jobs::reply::ReplyBuilder;
use crate::pictures::Cut;

impl Learning {
    pub(in crate::jobs) async fn save(
        &mut self,
        origin: Origin,
        answer: &mut ReplyBuilder,
    ) -> Option<SavedRoute> {
        match self.store(origin).await {
            Ok(saved) => {
                let inputs = saved.route.inputs();
                let inputs = if inputs.is_empty() {
                    String::new()
                } else {
                    format!("; inputs: {}", inputs.join(", "))
                };
                let count = saved.route.steps.len();
                (answer.status, answer.headline) = (
                    Status::Saved,
                    format!(
                        "{}, {}{inputs}",
                        saved.name,
                        waymark_route::words::count(count, "step")
                    ),
                );
                answer.lines.extend(self.draft.weaknesses());
                for name in self
                    .driver
                    .given_names()
                    .filter(|name| !saved.route.inputs().contains(name))
                {
                    answer.say(format!("no step follows the input {name}, so the route does not take it. Write {{{{{name}}}}} where it belongs"));
                }
                let signing_in = waymark_route::SignInSteps::of(&saved.route, false).length;
                if signing_in > 0 {
                    answer.say(format!("steps 1-{signing_in} sign in, so a dry run does them too. If they do more, mark them with !"));
                }
                Some(saved)
            }
            Err(failure) => {
                (answer.status, answer.headline) =
                    (failure.status(), format!("not saved: {}", failure.cause));
                None
            }
        }
    }

    pub(in crate::jobs) async fn store(&mut self, origin: Origin) -> Outcome<SavedRoute> {
        if self.draft.steps.is_empty() {
            return Err(Failure::misuse(
                "the draft has no step. Send steps, and save with the last",
            ));
        }
        let shared = self.job.shared.clone();
        let (store, background) = (&shared.store, self.driver.background.clone());
        let mut steps = self.draft.steps.clone();
        for step in &mut steps {
            step.forget_polls(&background);
            // An early step may hold what only a later one showed to be a secret.
            let vault = &self.driver.vault;
            step.map_seen(&|text| vault.hide(text));
            step.forget_carried(|value| vault.holds_secret(value));
            step.intent = vault.mask(&step.intent);
            if let Action::Fill { text } = &mut step.action
                && vault.values().contains(text)
            {
                *text = vault.hide(text);
            }
        }
        let url = generalize_path(&self.draft.url, &self.driver.followed);
        let mut route = Route {
            url,
            declared: self.draft.declared.clone(),
            steps,
            background,
            browser: self.draft.browser.clone(),
        };
        route.forget_unused_returns();
        let used = route.inputs();
        route.declared.retain(|input| used.contains(&input.name));
        let own = store
            .route_for(
                &waymark_route::site_of(&route.url).unwrap_or_default(),
                &self.task,
            )?
            .map(|saved| saved.id);

        route
            .check_blocks()
            .map_err(|(number, problem)| Failure::misuse(format!("step {number}: {problem}")))?;
        check_calls(store, &route, own.as_slice()).map_err(Failure::misuse)?;
        let saved = store.save_learned(
            &self.task,
            route,
            if origin == Origin::Agent {
                Author::Agent
            } else {
                Author::Person
            },
        )?;
        for row in self
            .draft
            .steps
            .iter()
            .filter_map(|step| self.draft.rows.get(&step.id))
        {
            if let Some(scope) = row.scope.clone() {
                let (key, shown, version) =
                    (key_of(&row.key), row.key.clone(), row.version.clone());
                store.finish_row(&LoopRow {
                    route_id: saved.id,
                    scope,
                    key,
                    shown,
                    version,
                })?;
            }
        }
        for fact in saved.route.site_facts() {
            store.add_site_fact(&saved.site, fact)?;
        }
        for (drafted, kept) in self.draft.steps.iter().zip(&saved.route.steps) {
            if let Some(shot) = self.pictures.remove(&drafted.id)
                && let Some(jpeg) = shot.develop(Cut::AroundControl).await
            {
                store.set_step_picture(saved.id, kept.id, &jpeg)?;
            }
        }
        [Event::Routes, Event::Sites, Event::Repairs, Event::Screens]
            .into_iter()
            .for_each(|event| shared.emit(event));
        Ok(saved)
    }
}

/// An input follows into the start address, but never into its host.
fn generalize_path(url: &str, inputs: &Inputs) -> String {
    let host_end = url
        .match_indices('/')
        .nth(2)
        .map_or(url.len(), |(at, _)| at);
    format!(
        "{}{}",
        &url[..host_end],
        generalize(&url[host_end..], inputs)
    )
}
