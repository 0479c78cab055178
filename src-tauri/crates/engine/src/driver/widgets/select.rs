//! Lists to choose from: the browser's own, and those that a page draws.

use waymark_browser::{AimFor, Armed, Contents, Element, Landing, Point, Press};
use waymark_route::syntax::{Pick, Query, quote};
use waymark_route::words::{Wording, compare, holds_words, same_key};
use waymark_route::{Cause, Trouble, timing};

use super::read_back::ReadBack;
use crate::driver::gate::Input;
use crate::driver::state::Driver;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

pub struct Choice {
    element: Element,
    label: String,
    way: Way,
}

enum Way {
    /// By an arrow key, which makes a trusted change. A second try sets the option directly.
    Native { index: usize, by_key: bool },
    /// It is opened at this point, and its option is clicked.
    Drawn(Point),
}

impl Choice {
    /// `seen` are its options, if they have just been seen.
    pub async fn aim(
        driver: &Driver,
        element: &Element,
        label: &str,
        mut seen: Option<Vec<String>>,
        by_key: bool,
        progress: &Progress,
    ) -> Outcome<(Self, Armed)> {
        loop {
            let options = match seen.take() {
                None => element.options().await?,
                seen => seen,
            };
            let Some(mut options) = options else {
                let (point, armed) = driver.ready(element, AimFor::Press, progress).await?;
                return Ok((
                    Self {
                        element: element.clone(),
                        label: label.into(),
                        way: Way::Drawn(point),
                    },
                    armed,
                ));
            };
            if let Some(index) = option_named(&options, label) {
                let (_, armed) = driver.ready(element, AimFor::Choose, progress).await?;
                let (label, way) = (options.swap_remove(index), Way::Native { index, by_key });
                return Ok((
                    Self {
                        element: element.clone(),
                        label,
                        way,
                    },
                    armed,
                ));
            }
            options.retain(|option| !option.is_empty());
            await_option(driver, label, Cause::HasOptions(options), progress).await?;
        }
    }

    pub(in crate::driver) async fn set(
        self,
        driver: &Driver,
        input: &mut Input<'_>,
        progress: &Progress,
    ) -> Outcome<ReadBack> {
        let Self {
            element,
            label,
            way,
        } = &self;
        let not_chosen =
            |cause| Failure::unmet(cause).expecting(format!("{} is chosen", quote(label)));
        match *way {
            Way::Native { index, by_key } => {
                input.choose(element, index, by_key).await?;
                let differs = |contents: &Contents| {
                    let is_chosen = contents
                        .choices
                        .iter()
                        .flatten()
                        .any(|choice| choice == label);
                    (!is_chosen).then(|| not_chosen(Cause::Chosen(contents.text.clone())))
                };
                driver.read_back(element, differs, progress).await
            }
            Way::Drawn(point)
                if input.press(element, point, Press::Left).await? == Landing::Missed =>
            {
                Ok(ReadBack::Nothing)
            }
            Way::Drawn(_) => {
                driver
                    .click_with(input, &self.drawn_option(driver, progress).await?, progress)
                    .await?;
                let differs = |Contents { text, .. }: &Contents| {
                    (!text.is_empty() && !holds_words(text, label))
                        .then(|| not_chosen(Cause::Shows(text.clone())))
                };
                Ok(match driver.read_back(element, differs, progress).await? {
                    // A menu's button does not show what was chosen.
                    ReadBack::Differs(_)
                        if !driver
                            .window
                            .describe(element, false)
                            .await?
                            .fingerprint
                            .is_field() =>
                    {
                        ReadBack::Nothing
                    }
                    read_back => read_back,
                })
            }
        }
    }

    async fn drawn_option(&self, driver: &Driver, progress: &Progress) -> Outcome<Element> {
        loop {
            let outline = driver.window.outline(&[]).await?;
            let with_role = |role: &str| {
                let query = Query::from(Pick::Role {
                    role: role.into(),
                    name: Some(self.label.clone()),
                });
                waymark_route::view::resolve(&outline.root, &query, &driver.viewer.refs, true)
            };
            let mut options = ["option", "treeitem", "menuitemradio", "menuitem"]
                .into_iter()
                .map(with_role);
            if let Some([option]) = options.find(|found| !found.is_empty()).as_deref() {
                return Ok(driver.window.element(*option)?);
            }
            await_option(driver, &self.label, Cause::NoOptions, progress).await?;
        }
    }
}

/// Fails with the cause once the page has been quiet for long enough.
async fn await_option(
    driver: &Driver,
    label: &str,
    cause: Cause,
    progress: &Progress,
) -> Outcome<()> {
    if driver.quiet().await?.for_ms > timing::OPTION_MS || progress.is_nearly_over() {
        return Err(Failure::new(Trouble::Absent, cause)
            .expecting(format!("it has one option {}", quote(label))));
    }
    progress.wait(&driver.window, "the option is there").await;
    Ok(())
}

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
