//! What a step keeps after a second go at it: only what was the same both times.

use crate::matching::{Grade, Purpose, judge};
use crate::words::overlap;
use crate::{Effect, Fingerprint, Stakes, Step};

impl Step {
    /// `learned` is its fingerprint with this run's inputs in it, and `found` that of the control which its query means now.
    /// A step that writes never gives up its row or its name, and its surroundings only to other inputs.
    pub fn steadied(
        &self,
        learned: &Fingerprint,
        found: &Fingerprint,
        has_other_inputs: bool,
    ) -> Option<Self> {
        let only_reads = self.stakes() == Stakes::Reads;
        let purpose = Purpose::of(&self.action, self.risky, learned);
        // A value under a wholly other label is another value.
        let drops_label = learned.label != found.label
            && (purpose != Purpose::Read || overlap(&learned.label, &found.label) > 0.0);
        let strip = |print: &mut Fingerprint| {
            let mut sections = learned.sections.iter();
            print.sections.retain(|_| {
                sections
                    .next()
                    .is_some_and(|heading| found.sections.contains(heading))
            });
            for (own, differs) in [
                (&mut print.label, drops_label),
                (&mut print.dialog, learned.dialog != found.dialog),
                (&mut print.href, learned.href != found.href),
            ] {
                if differs {
                    own.clear();
                }
            }
        };
        let (mut step, mut stripped) = (self.clone(), learned.clone());
        let print = step
            .target
            .as_mut()?
            .fingerprint
            .as_mut()
            .filter(|_| only_reads || has_other_inputs)?;
        strip(&mut stripped);
        if judge(&stripped, found, purpose).grade == Grade::Same {
            strip(print);
        } else {
            print.goes_by_query = only_reads && has_other_inputs && purpose == Purpose::Act;
        }
        Some(step).filter(|step| step != self)
    }

    /// A step that is left with no effect still has to change the page.
    pub fn without_effects(&self, places: &[usize]) -> Self {
        let kept = self
            .check
            .iter()
            .enumerate()
            .filter(|(at, _)| !places.contains(at));
        let mut check: Vec<_> = kept.map(|(_, effect)| effect.clone()).collect();
        check.extend((check.is_empty() && !self.check.is_empty()).then_some(Effect::Changed));
        Self {
            check,
            ..self.clone()
        }
    }

    /// What `old` went by and this step does not, in words.
    pub fn lost_since(&self, old: &Step) -> Option<String> {
        let mut lost: Vec<_> = old
            .check
            .iter()
            .filter(|effect| !self.check.contains(effect))
            .map(|effect| format!("whether {effect}"))
            .collect();
        if let Some((old, new)) = old.fingerprint().zip(self.fingerprint()) {
            let aspects = [
                (
                    old.goes_by_query != new.goes_by_query,
                    "anything but its written target",
                ),
                (old.sections != new.sections, "its heading"),
                (old.label != new.label, "its label"),
                (old.dialog != new.dialog, "its dialog's words"),
                (old.href != new.href, "where its link leads"),
            ];
            lost.extend(
                aspects
                    .into_iter()
                    .filter(|(differs, _)| *differs)
                    .map(|(_, words)| words.to_owned()),
            );
        }
        Some(lost.join(", or by ")).filter(|lost| !lost.is_empty())
    }
}

#[test]
fn a_write_gives_up_its_heading_to_other_inputs_and_its_row_to_nothing() {
    let pay = |heading: &str, row: &str| Fingerprint {
        role: "button".into(),
        name: "Pay".into(),
        sections: vec![crate::Heading {
            text: heading.into(),
            level: 1,
        }],
        lone_row: Vec::from_iter((!row.is_empty()).then(|| row.into())),
        ..Fingerprint::default()
    };
    let lost = |learned: Fingerprint, found: Fingerprint, has_other_inputs| {
        let mut step = crate::Route::written("click! button \"Pay\"")
            .steps
            .remove(0);
        step.target.as_mut().unwrap().fingerprint = Some(learned.clone());
        step.steadied(&learned, &found, has_other_inputs)?
            .lost_since(&step)
    };
    assert_eq!(
        lost(pay("Tea", ""), pay("Rent", ""), true).as_deref(),
        Some("its heading")
    );
    assert_eq!(lost(pay("Tea", ""), pay("Rent", ""), false), None);
    assert_eq!(
        lost(pay("Bills", "R-204"), pay("Bills", "R-311"), true),
        None
    );
}
