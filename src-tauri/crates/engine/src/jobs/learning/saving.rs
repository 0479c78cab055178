//! Turns a draft into a route.

use waymark_api::{Author, Event, Inputs, Origin, Status};
use waymark_route::template::generalize;
use waymark_route::{Action, Route};
use waymark_store::SavedRoute;

use super::Learning;
use crate::driver::{Failure, Outcome, Trouble};
use crate::jobs::Desk;
use crate::jobs::reply::Draft;
use crate::jobs::run_call::check_calls;
use crate::jobs::run_loop::key_of;
use crate::pictures::Cut;

impl Learning {
    pub async fn save(
        &mut self,
        desk: &Desk,
        origin: Origin,
        draft: &mut Draft,
    ) -> Option<SavedRoute> {
        match self.store(desk, origin).await {
            Ok(saved) => {
                let inputs = saved.route.inputs();
                let inputs = if inputs.is_empty() {
                    String::new()
                } else {
                    format!("; inputs: {}", inputs.join(", "))
                };
                let count = saved.route.steps.len();
                (draft.status, draft.headline) = (
                    Status::Saved,
                    format!(
                        "{}, {}{inputs}",
                        saved.name,
                        waymark_route::words::count(count, "step")
                    ),
                );
                draft.lines.extend(self.trail.weaknesses());
                Some(saved)
            }
            Err(failure) => {
                (draft.status, draft.headline) = (
                    failure.trouble.into(),
                    format!("not saved: {}", failure.cause),
                );
                None
            }
        }
    }

    async fn store(&mut self, desk: &Desk, origin: Origin) -> Outcome<SavedRoute> {
        if self.trail.steps.is_empty() {
            return Err(Failure::new(
                Trouble::Usage,
                "the draft has no step. Send steps with save",
            ));
        }
        let (store, background) = (&desk.shared.store, self.driver.background.clone());
        let mut steps = self.trail.steps.clone();
        for step in &mut steps {
            step.forget_polls(&background);
            // An early step may hold what only a later one showed to be a secret.
            let vault = &self.driver.vault;
            step.map_seen(&|text| vault.hide(text));
            step.intent = vault.mask(&step.intent);
            if let Action::Fill { text } = &mut step.action
                && vault.values().contains(text)
            {
                *text = vault.hide(text);
            }
        }
        let url = generalize_path(&self.trail.url, &self.driver.followed);
        let mut route = Route {
            url,
            declared: self.trail.declared.clone(),
            steps,
            background,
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
        let misuse = |problem: String| Failure::new(Trouble::Usage, problem);
        route
            .check_blocks()
            .map_err(|(number, problem)| misuse(format!("step {number}: {problem}")))?;
        check_calls(store, &route, own.as_slice()).map_err(misuse)?;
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
            .trail
            .steps
            .iter()
            .filter_map(|step| self.trail.rows.get(&step.id))
        {
            if let Some(scope) = &row.scope {
                store.add_done_row(saved.id, scope, &key_of(&row.key), false)?;
                store.add_done_row(saved.id, scope, &row.version, false)?;
            }
        }
        for fact in saved.route.site_facts() {
            store.add_site_fact(&saved.site, fact)?;
        }
        for (drafted, kept) in self.trail.steps.iter().zip(&saved.route.steps) {
            if let Some(shot) = self.pictures.remove(&drafted.id)
                && let Some(jpeg) = shot.develop(Cut::AroundControl).await
            {
                store.set_step_picture(saved.id, kept.id, &jpeg)?;
            }
        }
        [Event::Routes, Event::Sites, Event::Repairs, Event::Screens]
            .into_iter()
            .for_each(|event| desk.shared.emit(event));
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
