//! A step in plain words, and what is wrong or weak about it.

use crate::rows::HIGHEST_LIMIT;
use crate::syntax::{Instruction, Pick, Query, parse_query, quote};
use crate::template::{is_name, slots};
use crate::words::{clip, is_risky};
use crate::{Action, Effect, Fingerprint, LocatorKind, Pace, Step, Target};

impl Fingerprint {
    /// The words that a person would call it by.
    pub fn words(&self) -> &str {
        let names = [
            &self.name,
            &self.text,
            &self.label,
            &self.placeholder,
            &self.title,
            &self.hint,
            &self.icon,
        ];
        names
            .into_iter()
            .find(|name| !name.is_empty())
            .map_or("", String::as_str)
    }

    /// The key of the row, card or section that tells it from its twins.
    pub fn owner(&self) -> Option<&str> {
        let key = self
            .records
            .first()
            .and_then(|record| record.keys().first().copied())
            .map(|cell| cell.text.as_str());
        key.or(self
            .sections
            .first()
            .filter(|_| self.twins > 0)
            .map(|heading| heading.text.as_str()))
    }

    /// A target that names it. A value is named by its place, as its text will change.
    pub fn query(&self, css: Option<&str>, is_value: bool) -> Query {
        let pick = match (self.role.as_str(), css) {
            ("text", Some(css)) if is_value || self.text.is_empty() || self.text.len() > 80 => {
                Pick::Css(css.into())
            }
            ("text", _) if !self.text.is_empty() => Pick::Text(self.text.clone()),
            (role, _) => Pick::Role {
                role: role.into(),
                name: [&self.name, &self.hint]
                    .into_iter()
                    .find(|name| !name.is_empty() && !is_value)
                    .cloned(),
            },
        };
        let needs_owner =
            !matches!(pick, Pick::Css(_)) && (self.twins > 0 || self.name.is_empty() || is_value);
        let label = Some(self.label.as_str()).filter(|label| !label.is_empty());
        let query = Query {
            pick,
            within: None,
            near: self
                .owner()
                .or(label)
                .filter(|_| needs_owner)
                .map(str::to_owned),
        };
        // A page can make up a role that the step language does not have.
        match (parse_query(&query.to_string()), css) {
            (Err(_), Some(css)) => Pick::Css(css.into()).into(),
            _ => query,
        }
    }

    fn in_words(&self) -> String {
        let kind = if self.role == "text" || self.role == "clickable" {
            "element"
        } else {
            &self.role
        };
        let words = clip(self.words().trim_end_matches([':', '*', ' ']), 50);
        let name = if words.is_empty() {
            format!("the {kind}")
        } else {
            quote(&words)
        };
        match self
            .owner()
            .filter(|owner| (self.twins > 0 || self.name.is_empty()) && *owner != self.words())
        {
            Some(owner) => format!("{name} of {}", quote(&clip(owner, 40))),
            None => name,
        }
    }
}

impl Target {
    fn in_words(&self) -> String {
        self.fingerprint
            .as_ref()
            .map_or_else(|| self.query.clone(), Fingerprint::in_words)
    }
}

impl Step {
    /// The step as its author wrote it, before anything has been seen of the page.
    pub fn unseen(id: u32, instruction: &Instruction) -> Self {
        let target = |query: &Query| Target {
            query: query.to_string(),
            locators: Vec::new(),
            fingerprint: None,
        };
        Self {
            id,
            intent: instruction.intent.clone().unwrap_or_default(),
            action: instruction.action.clone(),
            target: instruction.target.as_ref().map(target),
            destination: instruction.destination.as_ref().map(target),
            held_keys: instruction.held_keys.clone(),
            answer: instruction.answer.clone(),
            save_as: instruction.save_as.clone(),
            check: Vec::new(),
            tolerated: Vec::new(),
            risky: instruction.risky,
            optional: instruction.optional,
            pace: Pace::default(),
            contract: None,
            sketch: None,
        }
    }

    pub fn fingerprint(&self) -> Option<&Fingerprint> {
        self.target.as_ref()?.fingerprint.as_ref()
    }

    /// The intent that a step gets when its author gave none.
    pub fn default_intent(&self) -> String {
        let it = self
            .target
            .as_ref()
            .map(Target::in_words)
            .unwrap_or_default();
        let short = |text: &str| quote(&clip(text, 40));
        match &self.action {
            Action::Go { url } => format!("Open {url}"),
            Action::Back => "Go back".into(),
            Action::Reload => "Reload the page".into(),
            Action::Tab { words } => format!("Switch to the tab {}", short(words)),
            Action::Click if self.fingerprint().is_some_and(|print| print.role == "link") => {
                format!("Open {it}")
            }
            Action::Click => format!("Click {it}"),
            Action::DoubleClick => format!("Double-click {it}"),
            Action::RightClick => format!("Right-click {it}"),
            Action::Hover => format!("Point at {it}"),
            Action::Scroll => format!("Scroll to the end of {it}"),
            Action::Drag => {
                format!(
                    "Drag {it} to {}",
                    self.destination
                        .as_ref()
                        .map(Target::in_words)
                        .unwrap_or_default()
                )
            }
            Action::Press { key } if it.is_empty() => format!("Press {key}"),
            Action::Press { key } => format!("Press {key} in {it}"),
            Action::Fill { text } if text.is_empty() => format!("Clear {it}"),
            Action::Fill { .. } => format!("Fill in {it}"),
            Action::Select { label } => format!("Choose {} in {it}", short(label)),
            Action::Check => format!("Tick {it}"),
            Action::Uncheck => format!("Untick {it}"),
            Action::Upload { .. } => format!("Upload a file to {it}"),
            Action::Read { name, .. } | Action::ReadRows { name, .. } => {
                format!("Read the {}", name.replace('_', " "))
            }
            Action::Each { name, only_new, .. } => {
                format!(
                    "For each {}{}",
                    if *only_new { "new " } else { "" },
                    name.replace('_', " ")
                )
            }
            Action::If { gone } => format!("If {it} is {}there", if *gone { "not " } else { "" }),
            Action::End => "End".into(),
            Action::Call { route, .. } => format!("Run {route}"),
            Action::Expect { text: Some(text) } => format!("Expect {}", short(text)),
            Action::Expect { text: None } => format!("Expect {it}"),
            Action::ExpectGone => format!("Expect {it} to be gone"),
            Action::ExpectUrl { part } => format!("Expect {} in the address", short(part)),
            Action::Print { .. } => "Save the page as a PDF".into(),
            Action::ReadDownload { name } => {
                format!("Read the download as {}", name.replace('_', " "))
            }
            Action::ExpectDownload { text } => format!("Expect {} in the download", short(text)),
            Action::Wait => format!("Wait for {it}"),
        }
    }

    /// Whether its control says that it cannot be taken back. `submits` names the button that Enter would press.
    pub fn sounds_risky(&self, submits: &str) -> bool {
        match (&self.action, self.fingerprint()) {
            (Action::Click | Action::DoubleClick, Some(print)) => {
                !print.is_field() && is_risky(print.words(), print.is_plain_link())
            }
            (Action::Press { key }, Some(print)) if key.ends_with("Enter") || key == "Space" => {
                is_risky(
                    if print.is_field() {
                        submits
                    } else {
                        print.words()
                    },
                    print.is_plain_link(),
                )
            }
            _ => false,
        }
    }

    /// Why it may fail, or go wrong unnoticed, on a later day.
    pub fn weakness(&self) -> Option<String> {
        if self.held_contract().is_some() {
            return Some("its write was rehearsed and held back; the first run that reaches the end learns its check".into());
        }
        if self.sketch.is_some() {
            return Some(
                "it has not been tried yet, and counts as a write; the first run that reaches the end learns its check"
                    .into(),
            );
        }
        let acts = matches!(
            self.action,
            Action::Click | Action::DoubleClick | Action::RightClick | Action::Drag
        );
        if acts && self.check.is_empty() {
            return Some(
                "nothing was seen to follow from it, so it has no check; add an expect after it"
                    .into(),
            );
        }
        if acts && self.risky && self.check == [Effect::Changed] {
            return Some("only a redraw shows that it worked; add an expect after it".into());
        }
        let (target, print) = (self.target.as_ref()?, self.fingerprint()?);
        let anchored = print.has_anchor() || print.owner().is_some();
        match self.action {
            Action::Press { .. } => None,
            Action::Read { .. } => (!anchored
                && print.label.is_empty()
                && print.column.is_empty()
                && !print.has_own_wording())
            .then(|| "the value has no label, so only its place on the page identifies it".into()),
            _ if print.twins > 0 && !anchored => {
                Some("only its place tells its control from others of the same name".into())
            }
            _ if !anchored
                && print.words().is_empty()
                && target.locators.iter().all(|l| l.kind == LocatorKind::Css) =>
            {
                Some("its control has no name, so only its place on the page identifies it".into())
            }
            _ => None,
        }
    }

    /// What would keep it from running, with the fix.
    pub fn validate(&self) -> Result<(), String> {
        use Action::*;
        let needs_target = !self.action.is_about_a_file()
            && !matches!(
                self.action,
                Go { .. }
                    | Back
                    | Reload
                    | Tab { .. }
                    | Press { .. }
                    | ExpectUrl { .. }
                    | End
                    | Call { .. }
            );
        for target in self
            .target
            .iter()
            .chain(&self.destination)
            .filter(|target| target.fingerprint.is_none())
        {
            if parse_query(&target.query)?.has_ref() {
                return Err(
                    "a ref means nothing on a later run. Name the control, or point at it".into(),
                );
            }
        }
        let has_secret = |text: &str| slots(text).iter().any(|slot| slot.secret().is_some());
        let problem = match &self.action {
            _ if needs_target && self.target.is_none() => "it has no control. Point at one",
            Drag if self.destination.is_none() => "it has no place to drag to. Point at one",
            Read { name, .. }
            | ReadDownload { name }
            | ReadRows { name, .. }
            | Each { name, .. }
                if !is_name(name) =>
            {
                "a value's name takes letters, digits and _ only"
            }
            Press { key } if key.is_empty() => "it has no key. Name one, such as Enter",
            Call { route, .. } if route.trim().is_empty() => "it names no route. Choose one",
            action if action.steers() && self.optional => {
                "each, if, end and call cannot be optional. Put an if around them"
            }
            action
                if action.listing().is_some_and(|listing| {
                    listing
                        .limit
                        .is_some_and(|limit| limit == 0 || limit > HIGHEST_LIMIT)
                }) =>
            {
                "a limit is a number from 1 to 100000"
            }
            _ if self
                .save_as
                .as_ref()
                .is_some_and(|path| path.trim().is_empty()) =>
            {
                "the path to save it as is empty. Fill it in"
            }
            _ if self
                .answer
                .iter()
                .chain(&self.save_as)
                .any(|text| has_secret(text)) =>
            {
                "a secret can only be typed, with fill"
            }
            Fill { .. } => return Ok(()),
            action if action.texts().into_iter().any(has_secret) => {
                "a secret can only be typed, with fill"
            }
            action if action.text().is_some_and(|text| text.trim().is_empty()) => {
                "its text is empty. Fill it in"
            }
            _ => return Ok(()),
        };
        Err(problem.into())
    }
}
