//! Blocks: `each` and `if` open one, and `end` closes it. A route's steps stay one flat list.

use crate::template::expand;
use crate::words::is_action;
use crate::{Action, Route, Step, Target};

const DEEPEST: usize = 8;

impl Action {
    pub fn opens_block(&self) -> bool {
        matches!(self, Self::Each { .. } | Self::If { .. })
    }

    /// It decides which steps run, and the run itself does it.
    pub fn steers(&self) -> bool {
        self.opens_block() || matches!(self, Self::End | Self::Call { .. })
    }

    /// The names under which later steps can use what it has found.
    pub fn binds(&self) -> Vec<&str> {
        match self {
            Self::Read { name, .. } | Self::ReadDownload { name } | Self::Each { name, .. } => {
                vec![name]
            }
            Self::Call { returns, .. } => returns.iter().map(String::as_str).collect(),
            _ => Vec::new(),
        }
    }
}

/// The places of the steps whose blocks are open after these steps, outermost first.
pub fn open_blocks(steps: &[Step]) -> Vec<usize> {
    let mut open = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        match &step.action {
            Action::End => drop(open.pop()),
            action if action.opens_block() => open.push(at),
            _ => {}
        }
    }
    open
}

/// The place of the `end` of the block that opens at `start`, or else that of the last step.
pub fn end_of(steps: &[Step], start: usize) -> usize {
    let mut depth = 0;
    let closes = |step: &Step| {
        depth += i32::from(step.action.opens_block()) - i32::from(step.action == Action::End);
        depth == 0
    };
    steps[start..]
        .iter()
        .position(closes)
        .map_or(steps.len() - 1, |length| start + length)
}

/// A loop whose steps do not follow its row would do the same thing again for each.
pub fn check_loop(name: &str, body: &[Step]) -> Result<(), String> {
    if body.iter().any(|step| step.depends_on(name)) {
        return Ok(());
    }
    Err(format!(
        "no step of the loop follows its row. Use a control of that row, or write {{{{{name}}}}}"
    ))
}

impl Step {
    /// A control in a loop's row has twins on other days, even if its row was the only one while learning.
    pub fn bind_to_row(&mut self, name: &str) {
        let slot = format!("{{{{{name}}}}}");
        let has_own_title = self.intent != self.default_intent();
        let Some(Target {
            query,
            locators,
            fingerprint: Some(print),
        }) = &mut self.target
        else {
            return;
        };
        if print
            .records
            .iter()
            .flat_map(|record| &record.cells)
            .any(|cell| cell.text.contains(&slot))
        {
            let is_listed = (!print.column.is_empty() || !print.classes.is_empty())
                && print.records.first().is_some_and(|row| row.siblings > 0);
            // An input's name is none of its words, and may well be a verb.
            let own_words = expand(&print.name, |_| Some(String::new()));
            let says_its_rows_data =
                is_listed && print.is_plain_link() && print.twins == 0 && !is_action(&own_words);
            print.twins = print.twins.max(1);
            if says_its_rows_data {
                // The next row's link has other words, and leads to a page that shows those.
                let words = std::mem::take(&mut print.name);
                (print.text, print.title, print.href, print.peers) = Default::default();
                *query = print.query(None, false).to_string();
                locators.clear();
                self.forget_record(&words);
                if !has_own_title {
                    self.intent = self.default_intent();
                }
            }
        } else if print.name.is_empty() && print.text.contains(&slot) && !print.records.is_empty() {
            // The value is the key itself. The rest of its row would lead back to the row that it was learned on.
            *query = crate::syntax::quote(&print.text);
        }
    }
}

impl Route {
    /// Forgets the values of calls that no later step uses, so that the routes called are free to drop them.
    pub fn forget_unused_returns(&mut self) {
        for at in 0..self.steps.len() {
            let used: Vec<_> = self.steps[at + 1..]
                .iter()
                .flat_map(Step::input_names)
                .map(String::from)
                .collect();
            if let Action::Call { returns, .. } = &mut self.steps[at].action {
                returns.retain(|name| used.contains(name));
            }
        }
    }
    /// The error has the number of the step.
    pub fn check_blocks(&self) -> Result<(), (usize, String)> {
        let mut open = Vec::new();
        for (at, step) in self.steps.iter().enumerate() {
            if step.action.opens_block() {
                open.push(at);
            }
            if open.len() > DEEPEST {
                return Err((
                    at + 1,
                    format!(
                        "blocks lie at most {DEEPEST} deep. Move some into a route, and call it"
                    ),
                ));
            }
            if step.action == Action::End {
                let start = open.pop().ok_or((
                    at + 1,
                    "this end closes no each or if. Remove it".to_owned(),
                ))?;
                if let Action::Each { name, .. } = &self.steps[start].action {
                    check_loop(name, &self.steps[start + 1..at])
                        .map_err(|problem| (start + 1, problem))?;
                }
            }
        }
        open.last().map_or(Ok(()), |start| {
            Err((start + 1, "its block is not closed. Add end".into()))
        })
    }

    /// The routes that it calls, as it names them.
    pub fn calls(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| {
            if let Action::Call { route, .. } = &step.action {
                Some(route.as_str())
            } else {
                None
            }
        })
    }

    /// The names of the values that a run returns, downloads aside.
    pub fn returns(&self) -> Vec<&str> {
        let (mut names, mut at) = (Vec::new(), 0);
        while let Some(step) = self.steps.get(at) {
            names.extend(step.action.binds());
            match &step.action {
                Action::ReadRows { name, .. } => names.push(name),
                Action::Each { .. } => at = end_of(&self.steps, at),
                _ => {}
            }
            at += 1;
        }
        names
    }
}

#[test]
fn blocks_are_closed_and_loops_follow_their_row() {
    let check = |lines: &str| {
        Route::written(lines)
            .check_blocks()
            .map_err(|(number, _)| number)
    };
    let nested = "each row in table as a\nif \"x\"\nread \"{{a}}\" as b\nend\nend\nread \"y\" as c";
    assert_eq!(check(nested), Ok(()));
    assert_eq!(end_of(&Route::written(nested).steps, 0), 4);
    assert_eq!(Route::written(nested).returns(), ["a", "c"]);
    assert_eq!(check("reload\nend"), Err(2));
    assert_eq!(check("reload\nif \"x\"\nreload"), Err(2));
    assert_eq!(check("each row in table as a\nclick \"Pay\"\nend"), Err(1));
}
