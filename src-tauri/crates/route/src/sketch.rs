//! Steps that are written down and have never been done. Their first run learns them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::syntax::{Instruction, parse_query};
use crate::{Action, Contract, Step, Target};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Sketch {
    /// Other ways to name its control, best first, for when its own target fits none or several.
    pub alternatives: Vec<String>,
    /// What a rehearsal has kept it from sending. More may follow once that is answered, so it is not yet its contract.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub held: Option<Contract>,
}

impl Step {
    /// The step of a written line, to be learned if there is anything to learn about it.
    pub fn sketched(id: u32, instruction: &Instruction) -> Self {
        let mut step = Self::unseen(id, instruction);
        step.sketch = step.can_be_learned().then(Sketch::default);
        if instruction.intent.is_none() {
            step.intent = step.default_intent();
        }
        step
    }

    /// The others go by their words on every run.
    pub fn can_be_learned(&self) -> bool {
        match self.action {
            Action::Expect { text: None }
            | Action::ExpectGone
            | Action::ExpectUrl { .. }
            | Action::Wait
            | Action::If { .. } => false,
            Action::Go { .. } | Action::Back | Action::Reload | Action::Press { .. } => true,
            _ => self.target.is_some(),
        }
    }

    /// A person has pointed at its control or changed its text, so a rehearsal may work it to see what it sends.
    pub fn awaits_a_lesson(&self) -> bool {
        self.sketch.is_some() && self.contract.is_none() && self.fingerprint().is_some()
    }

    pub fn held_contract(&self) -> Option<&Contract> {
        self.sketch.as_ref()?.held.as_ref()
    }

    /// What its author asked for. An intent that Waymark wrote is left for it to write again.
    pub fn instruction(&self) -> Result<Instruction, String> {
        let query = |target: &Option<Target>| {
            target
                .as_ref()
                .map(|target| parse_query(&target.query))
                .transpose()
        };
        Ok(Instruction {
            destination: query(&self.destination)?,
            held_keys: self.held_keys.clone(),
            answer: self.answer.clone(),
            save_as: self.save_as.clone(),
            risky: self.risky,
            optional: self.optional,
            intent: Some(self.intent.clone()).filter(|intent| *intent != self.default_intent()),
            ..Instruction::new(self.action.clone(), query(&self.target)?)
        })
    }
}
