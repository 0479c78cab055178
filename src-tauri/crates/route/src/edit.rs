//! What an edit does to a route. A step that has been changed forgets what was learned of it, and the rehearsal that
//! follows, or else its next run, learns it as any step is learned.

use crate::check::pattern::text_pattern;
use crate::template::{Inputs, Slot, generalize, slots, with_inputs};
use crate::words::holds_words;
use crate::{Action, Effect, Pace, Route, Sketch, Step, Target};

impl Step {
    /// For a step whose control or text is no longer that of `old`. What its editor has written stays.
    pub fn unlearn(&mut self, old: Option<&Step>) {
        let has_own_title = match old {
            Some(old) => {
                // Its control may have been changed first, and its text afterwards.
                let half_way = Step {
                    action: old.action.clone(),
                    ..self.clone()
                };
                ![old, &half_way]
                    .iter()
                    .any(|step| step.default_intent() == self.intent)
                    && !self.intent.is_empty()
            }
            None => !self.intent.is_empty(),
        };
        if !has_own_title {
            self.intent = self.default_intent();
        }
        self.risky |= self.sounds_risky("");
        if self.can_be_learned() {
            self.check
                .retain(|effect| old.is_none_or(|old| !old.check.contains(effect)));
            (self.tolerated, self.pace, self.contract, self.sketch) =
                (Vec::new(), Pace::default(), None, Some(Sketch::default()));
        }
    }

    /// An input that decided what `old` did, and has no say in this step.
    pub fn lost_input<'a>(&self, old: &'a Step) -> Option<&'a str> {
        old.deciding_inputs()
            .into_iter()
            .find(|name| !self.depends_on(name))
    }

    /// Described anew as it is learned, its control may be only that of this row, and would be served to every other.
    pub fn stay_as_general_as(&mut self, pointed: Step) {
        let Some((was, is)) = pointed.fingerprint().zip(self.fingerprint()) else {
            return;
        };
        if self.lost_input(&pointed).is_some() || was.is_a_rows_link() && !is.is_a_rows_link() {
            self.forget_record(&is.name.clone());
            (self.target, self.intent) = (pointed.target, pointed.intent);
        }
    }

    /// For a step that was learned on the page of the record with this name, and is now done for others too.
    pub(crate) fn forget_record(&mut self, name: &str) {
        // A check has no figures.
        let name = text_pattern(name, &Inputs::new());
        let names_it = |text: &str| name.contains(char::is_alphabetic) && holds_words(text, &name);
        self.check.retain(|effect| !matches!(effect, Effect::Heading { text } | Effect::Message { text } | Effect::Address { pattern: text } if names_it(text)));
        if let Some(print) = self
            .target
            .as_mut()
            .and_then(|target| target.fingerprint.as_mut())
        {
            print.sections.retain(|heading| !names_it(&heading.text));
        }
    }

    /// The name and the type of a value, and the order of locators, change nothing on the page.
    fn does_as(&self, old: &Step) -> bool {
        let control = |target: &Option<Target>| {
            target
                .as_ref()
                .map(|target| (target.query.clone(), target.fingerprint.clone()))
        };
        control(&self.target) == control(&old.target)
            && (&self.held_keys, &self.answer) == (&old.held_keys, &old.answer)
            && (self.action == old.action
                && control(&self.destination) == control(&old.destination)
                || self.action.observes())
    }

    /// Lets `new` stand wherever it knew the text `old` of an earlier step.
    pub(crate) fn follow_text(&mut self, old: &str, new: &str) {
        let writes = self
            .contract
            .iter_mut()
            .flat_map(|contract| &mut contract.writes);
        writes
            .flat_map(|write| &mut write.carries)
            .filter(|carried| carried.value == old)
            .for_each(|carried| carried.value = new.into());
        let Some(input) = input_in_place_of(old, new) else {
            return;
        };
        let (inputs, has_own_title) = (Inputs::from([input]), self.intent != self.default_intent());
        self.follow_inputs(&inputs);
        let without_figures =
            |(name, text): (&String, &String)| (name.clone(), text_pattern(text, &Inputs::new()));
        let as_checked = inputs
            .iter()
            .map(without_figures)
            .filter(|(_, text)| text.contains(char::is_alphabetic))
            .collect();
        for effect in &mut self.check {
            if let Effect::Heading { text } | Effect::Message { text } = effect {
                *text = generalize(text, &as_checked);
            }
        }
        // What another field is given may be the same by chance.
        if !matches!(self.action, Action::Fill { .. }) {
            self.action
                .texts_mut()
                .into_iter()
                .for_each(|text| *text = generalize(text, &inputs));
        }
        self.intent = if has_own_title {
            generalize(&self.intent, &inputs)
        } else {
            self.default_intent()
        };
    }
}

/// The input's name and the text that it stands for, if `new` is one input and `old` was none.
fn input_in_place_of(old: &str, new: &str) -> Option<(String, String)> {
    let [Slot::Input(name)] = slots(new)[..] else {
        return None;
    };
    (slots(old).is_empty() && new == format!("{{{{{name}}}}}"))
        .then(|| (name.into(), with_inputs(old, &Inputs::new())))
}

impl Route {
    /// The texts of `old` that have become inputs, by their names.
    pub fn texts_behind_inputs(&self, old: &Route) -> Inputs {
        let behind = |step: &Step| {
            let was = old.steps.iter().find(|old| old.id == step.id)?;
            input_in_place_of(was.action.text()?, step.action.text()?)
        };
        self.steps.iter().filter_map(behind).collect()
    }

    /// For a run's own route, which is `old` with repairs: its first `passed` steps, and then the rest of `new`.
    /// Nothing if the edit has changed what the run has done, or needs an input that it was not given.
    pub fn with_later_edits(&self, passed: usize, old: &Route, new: &Route) -> Option<Route> {
        let past = &self.steps[..passed];
        let is_past = |step: &Step| past.iter().any(|passed| passed.id == step.id);
        let length_of_past =
            |route: &Route| route.steps.iter().take_while(|step| is_past(step)).count();
        let (head, rest) = new.steps.split_at(length_of_past(new));
        let is_as = |steps: &[Step]| {
            let is_same = |(one, other): (&Step, &Step)| {
                one.id == other.id && one.line() == other.line() && one.does_as(other)
            };
            steps.len() == head.len() && head.iter().zip(steps).all(is_same)
        };
        let given = old.inputs();
        let fits = (is_as(past) || is_as(&old.steps[..length_of_past(old)]))
            && old.browser == new.browser
            && !rest.iter().any(is_past)
            && new.inputs().iter().all(|name| given.contains(name));
        fits.then(|| Route {
            steps: [past, rest].concat(),
            ..self.clone()
        })
    }

    /// Works out what follows from the differences between it and `old`.
    pub fn take_edits(&mut self, old: &Route) {
        let was = |step: &Step| old.steps.iter().find(|old| old.id == step.id);
        let changed: Vec<_> = (0..self.steps.len())
            .filter(|at| was(&self.steps[*at]).is_none_or(|old| !self.steps[*at].does_as(old)))
            .collect();
        for at in changed {
            let (earlier, later) = self.steps.split_at_mut(at + 1);
            let step = &mut earlier[at];
            let old = was(step);
            let texts = old
                .and_then(|old| old.action.text())
                .zip(step.action.text());
            // The link to one record may have become that of each row, and later steps are on that record's page.
            let prints = old.and_then(Step::fingerprint).zip(step.fingerprint());
            let names = prints
                .map(|(was, is)| (was.name.as_str(), is.name.as_str()))
                .filter(|(was, is)| input_in_place_of(was, is).is_some());
            for (before, now) in texts
                .into_iter()
                .chain(names)
                .filter(|(before, now)| before != now)
            {
                later
                    .iter_mut()
                    .for_each(|later| later.follow_text(before, now));
            }
            if let Some((was, _)) = prints.filter(|(_, is)| is.is_a_rows_link()) {
                later
                    .iter_mut()
                    .for_each(|later| later.forget_record(&was.name));
            }
            // A list is learned as it is pointed at.
            if step.action.listing().is_none() {
                step.unlearn(old);
            } else if step.intent.is_empty() {
                step.intent = step.default_intent();
            }
        }
    }

    /// The mistakes that only a form lets one make. The error has the number of the step.
    pub fn check_names(&self) -> Result<(), (usize, String)> {
        let mut read = Vec::new();
        for (step, number) in self.steps.iter().zip(1..) {
            let is_no_input = |text: &&str| {
                text.starts_with("{{")
                    && text.ends_with("}}")
                    && slots(text).is_empty()
                    && with_inputs(text, &Inputs::new()) == *text
            };
            if let Some(text) = step.action.texts().into_iter().find(is_no_input) {
                return Err((
                    number,
                    format!(
                        "{text} is no input, as a name takes letters, digits and _ only. Rename it"
                    ),
                ));
            }
            // Two blocks may each read one value, of which a run gets one.
            let scope = crate::flow::open_blocks(&self.steps[..number - 1]).pop();
            if let Action::Read { name, .. }
            | Action::ReadDownload { name }
            | Action::ReadRows { name, .. } = &step.action
                && !step.optional
            {
                if read.contains(&(scope, name)) {
                    return Err((
                        number,
                        format!(
                            "an earlier step reads {name} too, and its value would be lost. Choose another name"
                        ),
                    ));
                }
                read.push((scope, name));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Fingerprint, Stakes};

    fn learned(lines: &str) -> Route {
        let mut route = Route::written(lines);
        for step in &mut route.steps {
            let target = step.target.as_mut().unwrap();
            let name = target.query.split('"').nth(1).unwrap().into();
            target.fingerprint = Some(Fingerprint {
                role: "button".into(),
                name,
                ..Fingerprint::default()
            });
            (step.intent, step.check) = (
                step.default_intent(),
                vec![Effect::Address {
                    pattern: "/?q=Ann Leeson".into(),
                }],
            );
        }
        route
    }

    #[test]
    fn a_step_with_another_control_loses_its_title_and_check_and_may_be_risky() {
        let old = learned("click \"Help\"\nclick \"Next\"");
        let mut route = old.clone();
        route.steps[0].target = learned("click \"Delete account\"").steps.remove(0).target;
        route.take_edits(&old);
        let step = &route.steps[0];
        assert_eq!(
            (step.intent.as_str(), step.stakes(), step.check.len()),
            ("Click \"Delete account\"", Stakes::Risky, 0)
        );
        assert!(step.sketch.is_some() && route.steps[1] == old.steps[1]);
    }

    #[test]
    fn a_new_input_reaches_the_later_steps() {
        let old = learned("fill \"Search\" \"Ann Leeson\"\nclick \"Ann Leeson\"");
        let mut route = old.clone();
        route.steps[0].action = Action::Fill {
            text: "{{who}}".into(),
        };
        route.take_edits(&old);
        let later = &route.steps[1];
        assert_eq!(
            (later.line().as_str(), later.intent.as_str()),
            ("click \"{{who}}\"", "Click \"{{who}}\"")
        );
        assert_eq!(
            later.check,
            [Effect::Address {
                pattern: "/?q={{who}}".into()
            }]
        );
    }

    #[test]
    fn the_record_that_a_link_named_gives_way_to_the_row_in_later_steps() {
        let old = learned("click \"Ann Leeson\"\nclick \"Save\"");
        let mut route = old.clone();
        route.steps[0].target = learned("click \"{{row}}\"").steps.remove(0).target;
        route.take_edits(&old);
        assert_eq!(
            route.steps[1].check,
            [Effect::Address {
                pattern: "/?q={{row}}".into()
            }]
        );
    }

    #[test]
    fn a_paused_run_takes_the_edits_of_steps_that_it_has_not_come_to() {
        let old = learned("click \"A\"\nclick \"B\"\nclick \"C\"");
        let lines_after = |edit: fn(&mut Vec<Step>)| {
            let mut new = old.clone();
            edit(&mut new.steps);
            let route = old.with_later_edits(2, &old, &new)?;
            Some(
                route
                    .steps
                    .iter()
                    .map(|step| step.fingerprint().unwrap().name.clone())
                    .collect::<String>(),
            )
        };
        assert_eq!(lines_after(|steps| drop(steps.pop())).unwrap(), "AB");
        assert_eq!(
            lines_after(|steps| steps.insert(
                2,
                Step {
                    id: 9,
                    ..steps[0].clone()
                }
            ))
            .unwrap(),
            "ABAC"
        );
        assert_eq!(lines_after(|steps| steps[1].action = Action::Hover), None);
        assert_eq!(lines_after(|steps| steps.swap(1, 2)), None);
        assert_eq!(lines_after(|steps| drop(steps.remove(0))), None);
        assert_eq!(
            lines_after(|steps| steps[2].action = Action::Fill {
                text: "{{new}}".into()
            }),
            None
        );
    }

    #[test]
    fn a_name_is_well_formed_and_read_once() {
        let fault = |lines| {
            Route::written(lines)
                .check_names()
                .map_err(|(number, _)| number)
        };
        assert_eq!(fault("fill \"A\" \"{{payment note}}\""), Err(1));
        assert_eq!(fault("read \"A\" as a\nread \"B\" as a"), Err(2));
        assert_eq!(
            fault("if \"A\"\nread \"A\" as a\nend\nif \"B\"\nread \"B\" as a\nend"),
            Ok(())
        );
    }
}
