//! Keeps a page's data out of what says who a control is.

use crate::syntax::{Pick, Query, parse_query};
use crate::template::{Inputs, generalize, slots};
use crate::words::{is_action, is_figure, wording, words};
use crate::{Action, Effect, Fingerprint, LocatorKind, Stakes, Step, Target};

impl Fingerprint {
    /// "Team" of "Selected Sales. Team".
    pub fn without_choice(&self) -> Self {
        let choice = Inputs::from([("choice".into(), self.choice.clone())]);
        let strip = |text: &str| {
            let marked = generalize(text, &choice);
            let clauses: Vec<_> = marked
                .split_inclusive(['.', ',', ':', ';'])
                .filter(|clause| !clause.contains("{{choice}}"))
                .collect();
            let rests = [clauses.concat(), marked.replace("{{choice}}", "")];
            let rest = rests
                .iter()
                .find(|rest| !words(rest).is_empty())
                .filter(|_| marked != text);
            rest.map_or(text, |rest| rest.trim()).to_owned()
        };
        Self {
            name: strip(&self.name),
            label: strip(&self.label),
            choice: String::new(),
            ..self.clone()
        }
    }

    /// Whether an action means it for where it stands, whatever it says today.
    pub fn shows_data(&self, action: &Action, written: Option<&Query>, inputs: &Inputs) -> bool {
        let follows = |text: &str| generalize(text, inputs) != text;

        let row_follows = self
            .records
            .iter()
            .flat_map(|row| &row.cells)
            .any(|cell| follows(&cell.text));
        let is_edited = matches!(
            action,
            Action::DoubleClick | Action::Fill { .. } | Action::Select { .. }
        );
        // What an edit overwrites in an input's row is that row's, even if it was named by it.
        let is_named = written.and_then(Query::own_words).is_some() && !(is_edited && row_follows)
            || follows(&self.name)
            || is_action(&self.name);
        let is_found_by_its_row =
            row_follows && written.is_some_and(|query| query.near.is_some()) && self.twins == 0;
        action.works_a_control()
            && !is_named
            && !self.records.is_empty()
            && (self.is_cell && !self.column.is_empty() && (is_edited || row_follows)
                || is_found_by_its_row
                    && ["text", "link"].contains(&self.role.as_str())
                    && !self.name.is_empty())
    }

    fn follows_an_input(&self) -> bool {
        let cells = self
            .records
            .iter()
            .flat_map(|row| &row.cells)
            .map(|cell| &cell.text);
        let headings = self
            .sections
            .iter()
            .filter(|_| self.twins > 0)
            .map(|heading| &heading.text);
        let mut identity = [&self.name, &self.label, &self.column]
            .into_iter()
            .chain(cells)
            .chain(&self.lone_row)
            .chain(headings);
        identity.any(|text| text.contains("{{"))
    }
}

impl Target {
    /// Also where its query holds an input and its fingerprint does not, which would find the learned element for any input.
    pub fn goes_by_query(&self) -> bool {
        self.fingerprint.as_ref().is_some_and(|print| {
            print.goes_by_query || self.query.contains("{{") && !print.follows_an_input()
        })
    }
}

impl Step {
    /// Where its row follows an input, a control is that row's, although no other row has its like today. A cell that
    /// was pointed at is known by its column then.
    pub(crate) fn bind_to_input_row(&mut self) {
        let works_it = self.action.works_a_control();
        for Target {
            query,
            fingerprint,
            locators,
        } in self.target.iter_mut().chain(&mut self.destination)
        {
            let follows = |print: &&mut Fingerprint| {
                print
                    .records
                    .iter()
                    .flat_map(|row| &row.cells)
                    .any(|cell| cell.text.contains("{{"))
            };
            let Some(print) = fingerprint
                .as_mut()
                .filter(|print| !print.is_bound_to_record())
                .filter(follows)
            else {
                continue;
            };
            let css = locators
                .iter()
                .find(|locator| locator.kind == LocatorKind::Css);
            if parse_query(query)
                .is_ok_and(|query| query.near.is_some_and(|near| near.contains("{{")))
            {
                print.twins = 1;
            } else if let Some(css) =
                css.filter(|_| works_it && print.is_cell && !print.column.is_empty())
            {
                (*query, print.is_data) =
                    (Query::from(Pick::Css(css.value.clone())).to_string(), true);
                print.name.clear();
            }
        }
    }

    /// A link that an input picks leads to that record's own address, which may be made of words.
    pub(crate) fn forget_slug(&mut self) {
        let is_picked = self
            .fingerprint()
            .is_some_and(|print| print.role == "link" && print.follows_an_input());
        for effect in self.check.iter_mut().filter(|_| is_picked) {
            if let Effect::Address { pattern } | Effect::Tab { pattern } = effect
                && !pattern.contains(['*', '{', '?', '#'])
                && let Some((folder, _)) = pattern.trim_end_matches('/').rsplit_once('/')
            {
                *pattern = format!("{folder}/*");
            }
        }
    }

    /// In a loop, the page of a row is headed with that row's title. A single word may stand there by chance.
    pub fn follow_cells(&mut self, cells: &Inputs) {
        // The heading of a group of cards is one of each card's cells.
        let prints = self
            .target
            .iter_mut()
            .filter_map(|target| target.fingerprint.as_mut());
        for heading in prints
            .flat_map(|print| &mut print.sections)
            .filter(|heading| heading.level > 1)
        {
            if let Some((name, _)) = cells.iter().find(|(_, text)| **text == heading.text) {
                heading.text = format!("{{{{{name}}}}}");
            }
        }
        let mut titles = cells.clone();
        titles.retain(|_, text| wording(text).len() > 1);
        let of_check = self.check.iter_mut().filter_map(|effect| match effect {
            Effect::Heading { text } | Effect::Message { text } | Effect::Confirmation { text } => {
                Some(text)
            }
            _ => None,
        });
        let prints = self
            .target
            .iter_mut()
            .filter_map(|target| target.fingerprint.as_mut());
        let around = prints.flat_map(|print| {
            print
                .sections
                .iter_mut()
                .map(|heading| &mut heading.text)
                .chain([&mut print.dialog])
        });
        of_check
            .chain(around)
            .for_each(|text| *text = generalize(text, &titles));
    }

    /// For a step that has just been learned, and follows its inputs. `written` is its target as its author gave it.
    /// `varying` are the names of earlier steps' controls whose figures vary, and gains this step's.
    pub fn forget_data(&mut self, written: Option<&Query>, varying: &mut Vec<String>) {
        let is_harmless = self.stakes() == Stakes::Reads && self.action.works_a_control();
        let entered = self
            .action
            .text()
            .filter(|_| self.action.sets_state())
            .unwrap_or_default()
            .to_owned();
        let Some(Target {
            query,
            fingerprint: Some(print),
            ..
        }) = &mut self.target
        else {
            return;
        };
        // The text that asks for a value is no label of the field that takes it.
        let repeats_the_value = slots(&print.label)
            .iter()
            .any(|slot| slots(&entered).contains(slot));
        if repeats_the_value && print.name.is_empty() && !query.contains("{{") {
            print.label.clear();
        }
        let has_figure = |text: &str| words(text).iter().any(|word| is_figure(word));
        let leaves_figures_out = |written: &Query| {
            let mut texts = written
                .own_words()
                .into_iter()
                .chain(written.near.as_deref());
            !written.has_ref() && texts.clone().next().is_some() && !texts.any(has_figure)
        };
        print.figures_vary = is_harmless
            && has_figure(&print.name)
            && !print.numbered
            && written.is_some_and(leaves_figures_out);
        print
            .sections
            .retain(|heading| !varying.contains(&heading.text));
        varying.extend(print.figures_vary.then(|| print.name.clone()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, Record};

    fn cell(text: &str) -> Fingerprint {
        Fingerprint {
            role: "text".into(),
            name: text.into(),
            is_cell: true,
            column: "Credit".into(),
            records: vec![Record {
                cells: vec![Cell {
                    text: "Ada".into(),
                    ..Cell::default()
                }],
                siblings: 3,
            }],
            ..Fingerprint::default()
        }
    }

    #[test]
    fn a_list_is_named_without_its_choice() {
        let name = |name: &str, choice: &str| {
            Fingerprint {
                name: name.into(),
                choice: choice.into(),
                ..Fingerprint::default()
            }
            .without_choice()
            .name
        };
        assert_eq!(name("Selected Sales. Team", "Sales"), "Team");
        assert_eq!(name("Team Sales", "Sales"), "Team");
        assert_eq!(name("Salesperson", "Sales"), "Salesperson");
        assert_eq!(name("Sales", "Sales"), "Sales");
    }

    #[test]
    fn a_pointed_cell_follows_the_input_that_its_row_gains() {
        let mut step = crate::Route::written("dblclick \"1014\"").steps.remove(0);
        let target = step.target.as_mut().unwrap();
        (target.fingerprint, target.locators) = (
            Some(cell("1014")),
            vec![crate::Locator::new(LocatorKind::Css, "td")],
        );
        step.follow_inputs(&Inputs::from([("who".into(), "Ada".into())]));
        assert!(step.fingerprint().unwrap().is_data && step.depends_on("who"));
    }

    #[test]
    fn a_cell_is_data_unless_it_is_named_by_its_text() {
        let inputs = Inputs::from([("who".into(), "Ada".into())]);
        let is_data = |text, query| {
            cell(text).shows_data(&Action::Click, parse_query(query).ok().as_ref(), &inputs)
        };
        assert!(is_data("1014", "css=td near \"{{who}}\"") && is_data("1014", "e7"));
        assert!(!is_data("1014", "\"1014\"") && !is_data("Delete", "e7") && !is_data("Ada", "e7"));
    }
}
