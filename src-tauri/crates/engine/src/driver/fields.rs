//! Puts fields into a state.

use std::time::Duration;

use waymark_browser::{
    AimFor, Armed, BrowserError, Chord, Contents, Element, Glance, Press, Readiness,
};
use waymark_route::Action;
use waymark_route::check::holds;
use waymark_route::syntax::{Pick, Query, quote};
use waymark_route::words::{Wording, clip, compare, same_key};

use super::act::BeforeSending;
use super::{Driver, Failure, Outcome, Progress, Trouble};

/// A second try types as slowly as a quick person does, for masks that work on a timer.
const KEY_PAUSE: Duration = Duration::from_millis(25);
/// A field that a script controls may show its new state only after its next redraw.
const REDRAW: Duration = Duration::from_millis(250);
/// What was seen of a field stands for about as long as asking again would take.
const FRESH: Duration = Duration::from_millis(3);
const MOST_LISTED: usize = 12;

/// The one option that has this label. A label that merely starts so is another option.
fn option_named(options: &[String], label: &str) -> Option<usize> {
    let tests: [&dyn Fn(&str) -> bool; 3] = [
        &|option| option == label,
        &|option| same_key(option, label) && !option.is_empty(),
        &|option| {
            compare(option, label, true) == Wording::Same
                || counted(option)
                    .is_some_and(|name| same_key(name, counted(label).unwrap_or(label)))
        },
    ];
    let fitting = tests
        .iter()
        .map(|test| {
            (0..options.len())
                .filter(|at| test(&options[*at]))
                .collect::<Vec<_>>()
        })
        .find(|found| !found.is_empty())?;
    (fitting.len() == 1).then(|| fitting[0])
}

/// "Open" of "Open (12)". Four digits are more likely a year or the end of an account number.
fn counted(label: &str) -> Option<&str> {
    let (name, count) = label.strip_suffix(')')?.rsplit_once(" (")?;
    (count.len() < 4 && count.parse::<u32>().is_ok()).then_some(name)
}

impl Driver {
    pub(super) fn site_of(&self, element: &Element) -> String {
        let url = Some(element.document.url.clone())
            .filter(|url| url.starts_with("http"))
            .unwrap_or_else(|| self.window.address());
        waymark_route::site_of(&url).unwrap_or_default()
    }

    pub(super) async fn set(
        &mut self,
        action: &Action,
        element: &Element,
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<Armed> {
        match action {
            Action::Fill { text } => {
                let site = self.site_of(element);
                let text = self
                    .vault
                    .fill_in(text, &self.inputs, &site, progress)
                    .await?;
                self.fill(element, &text, before, progress).await
            }
            Action::Select { label } => self.select(element, label, before, progress).await,
            Action::Upload { path } => self.upload(element, path, before, progress).await,
            _ => {
                self.tick(element, *action == Action::Check, before, progress)
                    .await
            }
        }
    }

    fn take_glance(&mut self, element: &Element) -> Glance {
        let fresh = self
            .just_found
            .take()
            .filter(|(id, at, _)| *id == element.id() && at.elapsed() < FRESH);
        fresh.map(|(.., glance)| glance).unwrap_or_default()
    }

    /// What the field holds once `is_right` says so, or has had time to. `None` if setting it took it off the page.
    async fn await_contents(
        &mut self,
        element: &Element,
        is_right: impl Fn(&Contents) -> bool,
        progress: &Progress,
    ) -> Outcome<Option<Contents>> {
        let until = progress.elapsed() + REDRAW;
        loop {
            match BrowserError::unless_gone(element.contents().await)? {
                Some(contents) if is_right(&contents) => {
                    self.just_set = Some((element.id(), contents));
                    return Ok(None);
                }
                Some(_) if progress.elapsed() < until => {
                    progress
                        .wait(&self.window, "the field holds the value")
                        .await
                }
                wrong => return Ok(wrong),
            }
        }
    }

    async fn fill(
        &mut self,
        element: &Element,
        text: &str,
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<Armed> {
        let (_, armed) = self.ready(element, AimFor::Type, progress).await?;
        before()?;
        let mut seen = String::new();
        for pause in [None, Some(KEY_PAUSE)] {
            let mut field = element.clone();
            let mut readiness = match armed.ready_field().filter(|_| pause.is_none()) {
                Some(readiness) => readiness,
                None => field.ready_to_type(text, false).await?,
            };
            if matches!(readiness, Readiness::NotAField | Readiness::ReadOnly) {
                // Editors and drop-downs give the focus to a field of their own when they are clicked.
                self.click(element, Press::Left, &|| Ok(()), progress)
                    .await?;
                field = self
                    .window
                    .focused()
                    .await?
                    .filter(|focused| focused.document.id() == element.document.id())
                    .unwrap_or(field);
                readiness = field.ready_to_type(text, true).await?;
            }
            self.sending(&armed, progress);
            match readiness {
                Readiness::NotAField => {
                    return Err(Failure::new(
                        Trouble::Unmet,
                        "it is not a field that takes text. Use click, select or check",
                    ));
                }
                Readiness::ReadOnly => {
                    return Err(Failure::new(
                        Trouble::Unmet,
                        "the field is read-only. Click it, and pick from what opens",
                    ));
                }
                Readiness::Picker { keys: Some(keys) } if pause.is_none() => {
                    self.window.type_text(&keys, None).await?
                }
                Readiness::Picker { .. } => field.set_value(text).await?,
                Readiness::Ready { empty } => {
                    if !empty && (text.is_empty() || pause.is_some()) {
                        self.press_key("Backspace").await?;
                    }
                    self.window.type_text(text, pause).await?;
                }
            }
            let shown_in = if field.handle == element.handle
                || field
                    .contents()
                    .await
                    .is_ok_and(|inner| !inner.text.is_empty())
            {
                &field
            } else {
                element
            };
            match self
                .await_contents(shown_in, |contents| holds(text, &contents.text), progress)
                .await?
            {
                None => return Ok(armed),
                Some(contents) => seen = contents.text,
            }
            progress.log("the field did not hold the text, so it was typed again, slowly");
        }
        let is_secret = self.vault.mask(text) != text;
        let seen = if is_secret {
            "it holds another text".into()
        } else {
            format!("it holds {}", quote(&clip(&seen, 80)))
        };
        Err(Failure::new(Trouble::Unmet, seen).expecting(format!(
            "the field holds {}",
            quote(&clip(&self.vault.mask(text), 80))
        )))
    }

    async fn press_key(&self, name: &str) -> Outcome<()> {
        Ok(self
            .window
            .press_key(
                &Chord::parse(name).map_err(|problem| Failure::new(Trouble::Usage, problem))?,
            )
            .await?)
    }

    async fn select(
        &mut self,
        element: &Element,
        label: &str,
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<Armed> {
        let (index, name) = loop {
            let options = match self.take_glance(element).options {
                None => element.options().await?,
                seen => seen,
            };
            let Some(options) = options else {
                return self.select_in_menu(element, label, before, progress).await;
            };
            if let Some(index) = option_named(&options, label) {
                break (index, options[index].clone());
            }
            if self.calm().await?.for_ms > 1000.0 || progress.is_nearly_over() {
                let listed: Vec<_> = options
                    .iter()
                    .filter(|option| !option.is_empty())
                    .take(MOST_LISTED)
                    .map(|option| quote(&clip(option, 40)))
                    .collect();
                return Err(
                    Failure::new(Trouble::Absent, format!("it has {}", listed.join(", ")))
                        .expecting(format!("it has one option {}", quote(label))),
                );
            }
            progress.wait(&self.window, "the option is there").await;
        };
        let (_, armed) = self.ready(element, AimFor::Choose, progress).await?;
        before()?;
        self.sending(&armed, progress);
        let mut seen = String::new();
        for by_key in [true, false] {
            if let Some(key) = element.ready_to_choose(index, by_key).await? {
                self.press_key(&key).await?;
            }
            match self
                .await_contents(
                    element,
                    |contents| {
                        contents
                            .choices
                            .iter()
                            .flatten()
                            .any(|choice| *choice == name)
                    },
                    progress,
                )
                .await?
            {
                None => return Ok(armed),
                Some(contents) => seen = contents.text,
            }
        }
        Err(Failure::new(Trouble::Unmet, format!("{} is", quote(&seen)))
            .expecting(format!("{} is chosen", quote(label))))
    }

    /// A drop-down that the page draws itself is opened, and its option is clicked.
    async fn select_in_menu(
        &mut self,
        element: &Element,
        label: &str,
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<Armed> {
        let armed = self.click(element, Press::Left, before, progress).await?;
        loop {
            let calm = self.calm().await?;
            let outline = self.window.outline(&[]).await?;
            let with_role = |role: &str| {
                let query = Query::from(Pick::Role {
                    role: role.into(),
                    name: Some(label.into()),
                });
                waymark_route::view::resolve(&outline.root, &query, &self.viewer.refs, true)
            };
            let options = ["option", "treeitem", "menuitemradio", "menuitem"]
                .into_iter()
                .map(with_role)
                .find(|found| !found.is_empty());
            if let Some([option]) = options.as_deref() {
                self.click(
                    &self.window.element(*option)?,
                    Press::Left,
                    &|| Ok(()),
                    progress,
                )
                .await?;
                let shows_another = |contents: &Contents| {
                    !contents.text.is_empty()
                        && !waymark_route::words::holds_words(&contents.text, label)
                };
                return match self
                    .await_contents(element, |contents| !shows_another(contents), progress)
                    .await?
                {
                    Some(contents)
                        if self
                            .window
                            .describe(element, false)
                            .await?
                            .fingerprint
                            .is_field() =>
                    {
                        Err(Failure::new(
                            Trouble::Unmet,
                            format!("it shows {}", quote(&clip(&contents.text, 80))),
                        )
                        .expecting(format!("{} is chosen", quote(label))))
                    }
                    _ => Ok(armed),
                };
            }
            if calm.for_ms > 1000.0 || progress.is_nearly_over() {
                return Err(
                    Failure::new(Trouble::Absent, "none appeared when it was clicked")
                        .expecting(format!("it has one option {}", quote(label))),
                );
            }
            progress.wait(&self.window, "the option is there").await;
        }
    }

    async fn tick(
        &mut self,
        element: &Element,
        on: bool,
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<Armed> {
        let expected = if on {
            "it is ticked"
        } else {
            "it is not ticked"
        };
        let state = match self.take_glance(element).checked {
            None => element.contents().await?.checked,
            seen => seen,
        };
        match state {
            None => Err(Failure::new(
                Trouble::Unmet,
                "it is no checkbox, radio button or switch. Use click",
            )),
            Some(state) if state == on => {
                progress.log(format!("{expected} already"));
                Ok(self.window.arm(Some(element)).await?)
            }
            Some(_) => {
                let armed = self.click(element, Press::Left, before, progress).await?;
                // A switch may wait for its server before it moves.
                while self
                    .await_contents(element, |contents| contents.checked == Some(on), progress)
                    .await?
                    .is_some()
                {
                    if self.calm().await?.for_ms > 500.0 {
                        return Err(Failure::new(Trouble::Unmet, "the click did not change it")
                            .expecting(expected));
                    }
                }
                Ok(armed)
            }
        }
    }

    /// The file that a path means, if it may be uploaded.
    pub fn file_to_upload(&self, path: &str) -> Outcome<String> {
        self.uploads
            .file(&self.shared.settings, path)
            .map_err(|problem| Failure::new(Trouble::Usage, problem))
    }

    async fn upload(
        &mut self,
        element: &Element,
        path: &str,
        before: BeforeSending<'_>,
        progress: &Progress,
    ) -> Outcome<Armed> {
        let path = self.file_to_upload(path)?;
        if let Some(input) = element.file_input().await? {
            let armed = self.window.arm(Some(element)).await?;
            before()?;
            self.sending(&armed, progress);
            return Ok(input.set_file(&path).await.map(|()| armed)?);
        }
        let armed = self.click(element, Press::Left, before, progress).await?;
        while !self.window.choose_file(&path).await? {
            if self.calm().await?.for_ms > 1500.0 {
                return Err(
                    Failure::new(Trouble::Unmet, "none did").expecting("a file chooser opens")
                );
            }
            progress.wait(&self.window, "a file chooser opens").await;
        }
        Ok(armed)
    }
}

#[test]
fn an_option_is_chosen_by_its_whole_label() {
    let options = [
        "Lundby",
        "Lund",
        "Open (12)",
        "Savings (4411)",
        "Twin",
        "Twin",
    ]
    .map(String::from);
    let labels = ["lund", "Lun", "Open (9)", "Savings (4412)", "Twin"];
    assert_eq!(
        labels.map(|label| option_named(&options, label)),
        [Some(1), None, Some(2), None, None]
    );
}
