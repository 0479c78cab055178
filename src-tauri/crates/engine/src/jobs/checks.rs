//! What can be told of step lines without the page.

use waymark_route::syntax::{Instruction, Line, Pick};
use waymark_route::{Action, Step};

use crate::driver::Driver;

impl Driver {
    /// A line as the Ledger keeps it: with names for refs, and without what it would type.
    pub(in crate::jobs) fn in_words(&self, instruction: &Instruction) -> String {
        let mut instruction = instruction.clone();
        if let Some(query) = &mut instruction.target
            && let Pick::Ref(number) = query.pick
            && let Some(pick) = self.viewer.refs.pick(number)
        {
            query.pick = pick.clone();
        }
        if let Action::Fill { text } = &mut instruction.action {
            *text = "…".into();
        }
        Step::unseen(0, &instruction).line()
    }
}

/// What is wrong with a step that can be told without the page.
pub fn check_instruction(driver: &Driver, instruction: &Instruction) -> Option<String> {
    let mut picks = instruction
        .target
        .iter()
        .chain(&instruction.destination)
        .flat_map(|query| query.picks());
    if let Some(Pick::Ref(number)) = picks.find(
        |pick| matches!(pick, Pick::Ref(number) if driver.viewer.refs.element(*number).is_none()),
    ) {
        return Some(format!(
            "there is no e{number} in this job's views. Send look, and use a ref from that view"
        ));
    }
    if let Err(failure) =
        driver.check_saved_path(&Step::unseen(0, instruction).with_inputs(&driver.inputs))
    {
        return Some(failure.cause.to_string());
    }
    let Action::Upload { path } = &instruction.action else {
        return None;
    };
    // Its input may be read by an earlier line.
    if waymark_route::template::with_inputs(path, &driver.inputs).contains("{{") {
        return None;
    }
    driver
        .file_to_upload(&waymark_route::template::with_inputs(path, &driver.inputs))
        .err()
}

pub fn no_value(input: &str) -> String {
    format!(
        "the input {input} has no value. Pass it in inputs, or in a shell as --input {input}=VALUE"
    )
}

/// The first input that one of the lines needs, and that neither `known` nor an earlier line gives a value.
pub fn missing_input<'a>(
    lines: &[(usize, Line)],
    known: impl IntoIterator<Item = &'a String>,
) -> Option<String> {
    let mut known: Vec<String> = known.into_iter().cloned().collect();
    for (number, line) in lines {
        let (Line::Do(instruction) | Line::Insert(instruction)) = line else {
            continue;
        };
        let step = Step::unseen(0, instruction);
        if let Some(name) = step
            .input_names()
            .find(|name| !known.iter().any(|known| known == name))
        {
            return Some(format!("line {number}: {}", no_value(name)));
        }
        // What a route returns shows once it has run.
        if matches!(step.action, Action::Call { .. }) {
            return None;
        }
        known.extend(step.action.binds().into_iter().map(String::from));
    }
    None
}
