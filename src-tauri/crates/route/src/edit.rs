//! What an edit does to a route. A step that has been changed forgets what was learned of it, and its next run
//! learns it as any step is learned.

use crate::template::{Inputs, Slot, generalize, slots};
use crate::{Action, Pace, Route, Sketch, Step, Target};

impl Step {
    /// For a step whose control or text is no longer that of `old`. What its editor has written stays.
    pub fn unlearn(&mut self, old: Option<&Step>) {
        let has_own_title = match old {
            Some(old) => self.intent != old.intent || old.intent != old.default_intent(),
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
    fn follow_text(&mut self, old: &str, new: &str) {
        let writes = self
            .contract
            .iter_mut()
            .flat_map(|contract| &mut contract.writes);
        writes
            .flat_map(|write| &mut write.carries)
            .filter(|carried| carried.value == old)
            .for_each(|carried| carried.value = new.into());
        let [Slot::Input(name)] = slots(new)[..] else {
            return;
        };
        if !slots(old).is_empty() || new != format!("{{{{{name}}}}}") {
            return;
        }
        let (inputs, has_own_title) = (
            Inputs::from([(name.into(), old.into())]),
            self.intent != self.default_intent(),
        );
        self.follow_inputs(&inputs);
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

impl Route {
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
            if let Some((before, now)) = old
                .and_then(|old| old.action.text())
                .zip(step.action.text())
                .filter(|(before, now)| before != now)
            {
                later
                    .iter_mut()
                    .for_each(|later| later.follow_text(before, now));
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
                text.starts_with("{{") && text.ends_with("}}") && slots(text).is_empty()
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
            if let Action::Read { name, .. } | Action::ReadRows { name, .. } = &step.action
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
    use crate::{Effect, Fingerprint, Stakes};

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
