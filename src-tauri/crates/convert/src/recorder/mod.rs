//! Reads the JSON of the Recorder in Chrome's DevTools.

mod selectors;
#[cfg(test)]
mod tests;

use serde::Deserialize;
use serde_json::{Map, Value};
use waymark_route::file::RouteFile;
use waymark_route::syntax::{Instruction, Pick, Query};
use waymark_route::words::clip;
use waymark_route::{Action, BrowserSetup, Route, Step, name_for, site_of, task_key};

use self::selectors::{Selector, queries};

const MODIFIERS: [&str; 4] = ["Control", "Alt", "Meta", "Shift"];

#[derive(Deserialize)]
struct Recording {
    #[serde(default)]
    title: String,
    steps: Vec<Recorded>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Recorded {
    r#type: String,
    /// `main`, or the address of another tab.
    target: Option<String>,
    selectors: Vec<Selector>,
    asserted_events: Vec<Navigation>,
    url: String,
    value: Option<String>,
    key: String,
    button: Option<String>,
    operator: Option<String>,
    count: Option<u32>,
    width: f64,
    height: f64,
    visible: Option<bool>,
    properties: Map<String, Value>,
    attributes: Map<String, Value>,
}

#[derive(Deserialize)]
struct Navigation {
    url: Option<String>,
}

#[derive(Default)]
struct Reader {
    route: Route,
    pages: Vec<String>,
    /// Each tab's name in the recording, and its address. The current one is the last.
    tabs: Vec<(String, String)>,
    held: Vec<&'static str>,
    /// Those of them that count only for the next key.
    unreleased: Vec<&'static str>,
}

pub struct Converted {
    pub file: RouteFile,
    pub left_out: Vec<String>,
    /// For each step, the address that was opened last.
    pub pages: Vec<String>,
}

pub fn read(json: &str, task: &str) -> Result<Converted, String> {
    let Recording { title, steps } = serde_json::from_str(json).map_err(|error| {
        format!("it is not a recording ({error}). In the Recorder of Chrome's DevTools, export it as JSON")
    })?;
    let (mut reader, mut left_out) = (Reader::default(), Vec::new());
    for (number, recorded) in (1usize..).zip(&steps) {
        if let Err(why) = reader.take(recorded, &steps[number..]) {
            left_out.push(format!(
                "Step {number} ({}) is left out: {why}.",
                clip(&recorded.r#type, 40)
            ));
        }
        let arrived = recorded
            .asserted_events
            .iter()
            .find_map(|event| event.url.clone());
        if let Some(((_, address), arrived)) = reader
            .tabs
            .last_mut()
            .zip(arrived.filter(|url| is_web(url)))
        {
            *address = arrived;
        }
    }
    let Reader { route, pages, .. } = reader;
    if route.url.is_empty() {
        return Err("the recording opens no http or https address. Record it again, from the site's first page".into());
    }
    if route.steps.is_empty() {
        return Err(format!(
            "the recording has no step that a route can do. {}",
            left_out.join(" ")
        )
        .trim()
        .into());
    }
    let task = if task_key(&title).is_empty() {
        task.into()
    } else {
        clip(title.trim(), 200)
    };
    Ok(Converted {
        file: RouteFile {
            name: name_for(&task),
            task,
            route,
            ..RouteFile::default()
        },
        left_out,
        pages,
    })
}

fn is_web(url: &str) -> bool {
    url.starts_with("http") && site_of(url).is_some()
}

impl Reader {
    /// The error says why the step is left out.
    fn take(&mut self, recorded: &Recorded, later: &[Recorded]) -> Result<(), String> {
        let action = match recorded.r#type.as_str() {
            "navigate" if !is_web(&recorded.url) => {
                return Err("a route opens only http and https".into());
            }
            "navigate" => return self.navigate(recorded),
            "setViewport" => return self.set_window(recorded),
            "scroll" => return Err("a step scrolls to its own control".into()),
            "keyUp" => {
                self.held.retain(|held| !recorded.key.starts_with(held));
                return Ok(());
            }
            "keyDown" => return self.press(recorded, later),
            "waitForElement" => return self.wait(recorded),

            "click" => match recorded.button.as_deref() {
                None | Some("primary") => Action::Click,
                Some("secondary") => Action::RightClick,
                Some(_) => return Err("steps use only the left and right mouse buttons".into()),
            },
            "doubleClick" => Action::DoubleClick,
            "hover" => Action::Hover,
            "change" => match &recorded.value {
                Some(path) if path.starts_with(r"C:\fakepath\") => {
                    return Err("a recording does not have the file. Add an upload step".into());
                }
                Some(text) if !waymark_route::template::slots(text).is_empty() => {
                    return Err(
                        "its text has {{…}}, which a route takes for an input or a secret".into(),
                    );
                }
                Some(text) => Action::Fill { text: text.clone() },
                None => return Err("it has no value".into()),
            },
            "waitForExpression" => {
                return Err("a route runs no script. Add an expect in its place".into());
            }
            "emulateNetworkConditions" => return Err("a route does not slow the network".into()),
            "close" => return Err("no step closes a tab".into()),
            _ => return Err("Waymark has no such step".into()),
        };
        let targets = queries(&recorded.selectors);
        self.add(recorded, action, Some(targets))
    }

    fn navigate(&mut self, recorded: &Recorded) -> Result<(), String> {
        if self.route.url.is_empty() {
            self.route.url.clone_from(&recorded.url);
            self.tabs.push(("main".into(), recorded.url.clone()));
            return Ok(());
        }
        self.add(
            recorded,
            Action::Go {
                url: recorded.url.clone(),
            },
            None,
        )?;
        self.tabs
            .last_mut()
            .into_iter()
            .for_each(|(_, address)| address.clone_from(&recorded.url));
        Ok(())
    }

    /// A narrow window may well have other controls.
    fn set_window(&mut self, recorded: &Recorded) -> Result<(), String> {
        let setup = BrowserSetup {
            window: Some((recorded.width as u32, recorded.height as u32)),
            ..BrowserSetup::default()
        };
        if !self.route.steps.is_empty() {
            return Err("a route keeps one size of window".into());
        }
        setup.validate().map(|()| self.route.browser = setup)
    }

    fn press(&mut self, recorded: &Recorded, later: &[Recorded]) -> Result<(), String> {
        if let Some(modifier) = MODIFIERS
            .into_iter()
            .find(|modifier| recorded.key.starts_with(modifier))
        {
            self.held.retain(|held| *held != modifier);
            // A key that is let go in another window, as after Alt+Tab, is never recorded as released.
            let next = later
                .iter()
                .find(|next| next.key.starts_with(modifier) || next.r#type == "change");
            let is_released = next.is_some_and(|next| next.r#type == "keyUp");
            let is_in_a_chord = later.first().is_some_and(|next| next.r#type == "keyDown");
            self.held
                .extend((is_released || is_in_a_chord).then_some(modifier));
            self.unreleased.extend((!is_released).then_some(modifier));
            return Ok(());
        }
        let held = self.held.clone();
        let unreleased = std::mem::take(&mut self.unreleased);
        self.held.retain(|held| !unreleased.contains(held));
        if recorded.key == "Tab" && held.iter().any(|held| ["Alt", "Meta"].contains(held)) {
            self.held.clear();
            return Err("it changes to another window".into());
        }
        let key = match recorded.key.as_str() {
            "" => return Err("it names no key".into()),
            " " => "Space".into(),
            "\r" | "\n" | "NumpadEnter" => "Enter".into(),
            key => match key.strip_prefix("Key").or(key.strip_prefix("Digit")) {
                Some(letter) => letter.to_lowercase(),
                None => key.into(),
            },
        };
        let chord = held
            .iter()
            .copied()
            .chain([key.as_str()])
            .collect::<Vec<_>>()
            .join("+");
        self.add(recorded, Action::Press { key: chord }, None)
    }

    fn wait(&mut self, recorded: &Recorded) -> Result<(), String> {
        let texts = ["innerText", "textContent", "value"];
        let text = texts
            .iter()
            .find_map(|name| recorded.properties.get(*name)?.as_str());
        if !recorded.attributes.is_empty()
            || recorded.properties.len() > usize::from(text.is_some())
        {
            return Err("an expect checks text, and no other property or attribute".into());
        }
        let count = (
            recorded.operator.as_deref().unwrap_or(">="),
            recorded.count.unwrap_or(1),
        );
        let action = match (count, recorded.visible.unwrap_or(true), text) {
            ((">=" | "==", 1), true, Some(text)) => Action::Expect {
                text: Some(text.into()),
            },
            ((">=", 1), true, None) => Action::Wait,
            // Such a step goes by its one element, and fails where there are several.
            (("==", 1), true, None) => Action::Expect { text: None },
            (("==" | "<=", 0), true, None) | ((">=", 1), false, None) => Action::ExpectGone,
            _ => return Err("an expect does not count elements".into()),
        };
        let mut targets = queries(&recorded.selectors);
        // These steps have one target, and a name may fit more than was meant.
        targets.sort_by_key(|query| !matches!(query.pick, Pick::Css(_)));
        self.add(recorded, action, Some(targets))
    }

    fn add(
        &mut self,
        recorded: &Recorded,
        action: Action,
        targets: Option<Vec<Query>>,
    ) -> Result<(), String> {
        if self.route.url.is_empty() {
            return Err("it comes before the first address".into());
        }
        if targets.as_ref().is_some_and(Vec::is_empty) {
            return Err("none of its selectors can be written as a target".into());
        }
        self.switch_to(recorded.target.as_deref().unwrap_or("main"));
        let targets = targets.unwrap_or_default();
        let is_a_click = matches!(
            action,
            Action::Click | Action::DoubleClick | Action::RightClick
        );
        let held_keys = (is_a_click && !self.held.is_empty()).then(|| self.held.join("+"));
        let mut step = Step::sketched(
            0,
            &Instruction {
                held_keys,
                ..Instruction::new(action, targets.first().cloned())
            },
        );
        if let Some(sketch) = &mut step.sketch {
            sketch.alternatives = targets.iter().skip(1).map(Query::to_string).collect();
        }
        step.validate()?;
        // A fill takes the focus and replaces the text, and a double click is recorded behind its two clicks.
        let is_part_of_it = |earlier: &mut Step| {
            let same_control = (&earlier.target, &earlier.sketch) == (&step.target, &step.sketch);
            same_control
                && matches!(
                    (&earlier.action, &step.action),
                    (Action::Click | Action::Fill { .. }, Action::Fill { .. })
                        | (Action::Click, Action::DoubleClick)
                )
        };
        while self.route.steps.pop_if(is_part_of_it).is_some() {
            self.pages.pop();
        }
        self.push(step);
        Ok(())
    }

    /// A tab that is new has been opened by the step before, and is the current one already.
    fn switch_to(&mut self, name: &str) {
        match self
            .tabs
            .iter()
            .position(|(known, address)| known == name || address == name)
        {
            Some(at) if at + 1 == self.tabs.len() => {}
            Some(at) => {
                let tab = self.tabs.remove(at);
                self.push(Step::sketched(
                    0,
                    &Instruction::new(
                        Action::Tab {
                            words: tab.1.clone(),
                        },
                        None,
                    ),
                ));
                self.tabs.push(tab);
            }
            None => self.tabs.push((name.into(), name.into())),
        }
    }

    fn push(&mut self, step: Step) {
        let page = self
            .tabs
            .iter()
            .map(|(_, address)| address)
            .rfind(|address| is_web(address));
        self.pages.push(page.cloned().unwrap_or_default());
        self.route.steps.push(Step {
            id: self.pages.len() as u32,
            ..step
        });
    }
}
