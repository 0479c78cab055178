//! The lines that declare inputs, set the browser up, read lists and steer a run.

use super::parse::Parser;
use super::tokens::Token;
use super::{Instruction, quote};
use crate::rows::{Condition, HIGHEST_LIMIT, Listing, PickedColumn, TypedColumn};
use crate::template::Inputs;
use crate::typed::{Form, date};
use crate::{Action, BrowserSetup, Input, InputKind, Target};

const CLAUSES: [&str; 8] = [
    "by", "where", "more", "limit", "number", "date", "columns", "without",
];

impl Parser {
    pub(super) fn input(&mut self) -> Result<Input, String> {
        let name = self.word_or_text("the input's name")?;
        let word = ["text", "number", "date", "choice", "file"]
            .into_iter()
            .find(|word| self.keyword(word));
        let kind = match word {
            Some("number") => InputKind::Number,
            Some("date") => InputKind::Date {
                format: self.quoted().unwrap_or_else(|| date::ISO.into()),
            },
            Some("choice") => InputKind::Choice {
                options: std::iter::from_fn(|| self.quoted()).collect(),
            },
            Some("file") => InputKind::File,
            _ => InputKind::Text,
        };
        let default = self
            .keyword("default")
            .then(|| self.word_or_quoted("the default"))
            .transpose()?;
        let input = Input {
            name,
            kind,
            default,
        };
        input.validate().map(|()| input)
    }

    pub(super) fn browser(&mut self) -> Result<BrowserSetup, String> {
        let mut setup = BrowserSetup::default();
        while let Some(part) = ["window", "locale", "zone", "visible"]
            .into_iter()
            .find(|word| self.keyword(word))
        {
            match part {
                "window" => {
                    let size = self.word_or_text("the window's size")?;
                    let sides = size.split_once(['x', 'X', '×']);
                    let sides = sides
                        .and_then(|(width, height)| width.parse().ok().zip(height.parse().ok()));
                    setup.window =
                        Some(sides.ok_or("the window's size is its width, x and its height")?);
                }
                "locale" => setup.locale = Some(self.word_or_text("the locale")?.replace('_', "-")),
                "zone" => setup.zone = Some(self.word_or_text("the time zone")?),
                _ => setup.visible = true,
            }
        }
        setup.validate().map(|()| setup)
    }

    fn word_or_quoted(&mut self, what: &str) -> Result<String, String> {
        self.quoted().map_or_else(|| self.word_or_text(what), Ok)
    }

    fn date_form(&mut self) -> Result<Form, String> {
        let format = self.quoted();
        format
            .as_deref()
            .map_or(Ok(()), date::check_format)
            .map(|()| Form::Date { format })
    }

    /// What may follow a value's name.
    pub(super) fn form(&mut self) -> Result<Option<Form>, String> {
        match ["number", "date", "attribute"]
            .into_iter()
            .find(|word| self.keyword(word))
        {
            Some("number") => Ok(Some(Form::Number)),
            Some("date") => self.date_form().map(Some),
            Some(_) => Ok(Some(Form::Attribute {
                name: self.word_or_text("the attribute's name")?,
            })),
            None => Ok(None),
        }
    }

    pub(super) fn each(&mut self) -> Result<Instruction, String> {
        let only_new = self.keyword("new");
        if !(self.keyword("row") && self.keyword("in")) {
            return Err("`row in` and the list are missing".into());
        }
        let each = self.list(|name, listing| Action::Each {
            name,
            listing,
            only_new,
        })?;
        match each
            .action
            .listing()
            .is_some_and(|listing| listing.picked.len() + listing.dropped.len() > 0)
        {
            true => Err("`columns` and `without` are for read rows".into()),
            false => Ok(each),
        }
    }

    pub(super) fn list(
        &mut self,
        action: impl FnOnce(String, Box<Listing>) -> Action,
    ) -> Result<Instruction, String> {
        let (target, name) = (self.query(0)?, self.value_name()?);
        let (mut listing, mut destination) = (Listing::default(), None);
        while let Some(clause) = CLAUSES.into_iter().find(|word| self.keyword(word)) {
            match clause {
                "by" => listing.key = Some(self.text("the key's column")?),
                "where" => listing.conditions.push(self.condition()?),
                "limit" => listing.limit = Some(self.limit()?),
                "columns" => listing.picked = self.picked_columns()?,
                "without" => {
                    listing
                        .dropped
                        .push(self.text("the column after `without`")?);
                    listing.dropped.extend(std::iter::from_fn(|| self.quoted()));
                }
                "more" => {
                    let is_clause = |token: &Token| matches!(token, Token::Word(word) if CLAUSES.contains(&word.to_lowercase().as_str()));
                    let names_its_control = self.0.peek().is_some_and(|token| !is_clause(token));
                    (listing.more, destination) =
                        (true, names_its_control.then(|| self.query(0)).transpose()?);
                }
                _ => {
                    let column = self.text("the column")?;
                    let form = if clause == "number" {
                        Form::Number
                    } else {
                        self.date_form()?
                    };
                    listing.typed.push(TypedColumn { column, form });
                }
            }
        }
        Ok(Instruction {
            destination,
            ..Instruction::new(action(name, Box::new(listing)), Some(target))
        })
    }

    fn picked_columns(&mut self) -> Result<Vec<PickedColumn>, String> {
        let mut picked: Vec<PickedColumn> = Vec::new();
        let mut next = Some(self.text("the column after `columns`")?);
        while let Some(column) = next {
            let name = self
                .keyword("as")
                .then(|| self.word_or_text("the column's new name"))
                .transpose()?;
            let own = PickedColumn { column, name };
            if picked.iter().any(|other| other.key() == own.key()) {
                return Err(format!("two columns would be called {}", quote(own.key())));
            }
            picked.push(own);
            next = self.quoted();
        }
        Ok(picked)
    }

    fn condition(&mut self) -> Result<Condition, String> {
        let column = self.text("the column after `where`")?;
        if !self.keyword("is") {
            return Err("`is` or `is not` is missing after the column".into());
        }
        Ok(Condition {
            column,
            negated: self.keyword("not"),
            text: self.text("the text after `is`")?,
        })
    }

    fn limit(&mut self) -> Result<u32, String> {
        let limit = self
            .word_or_text("the limit")?
            .parse()
            .ok()
            .filter(|limit| (1..=HIGHEST_LIMIT).contains(limit));
        limit.ok_or_else(|| format!("a limit is a number from 1 to {HIGHEST_LIMIT}"))
    }

    pub(super) fn given_inputs(&mut self) -> Result<Inputs, String> {
        let mut inputs = Inputs::new();
        while self.keyword("with") {
            inputs.insert(
                self.word_or_text("the input's name")?,
                self.text("the input's value")?,
            );
        }
        Ok(inputs)
    }

    pub(super) fn call(&mut self) -> Result<Action, String> {
        let (route, inputs) = (self.word_or_text("the route's name")?, self.given_inputs()?);
        let mut returns = Vec::new();
        while self.keyword("using") {
            returns.push(self.word_or_text("the value's name")?);
        }
        Ok(Action::Call {
            route,
            inputs,
            returns,
        })
    }
}

impl Input {
    pub fn line(&self) -> String {
        let kind = match &self.kind {
            InputKind::Text => "text".into(),
            InputKind::Number => "number".into(),
            InputKind::Date { format } if format == date::ISO => "date".into(),
            InputKind::Date { format } => format!("date {}", quote(format)),
            InputKind::Choice { options } => {
                options.iter().fold("choice".to_owned(), |line, option| {
                    format!("{line} {}", quote(option))
                })
            }
            InputKind::File => "file".into(),
        };
        let default = self
            .default
            .as_ref()
            .map(|text| format!(" default {}", quote(text)));
        format!("input {} {kind}{}", self.name, default.unwrap_or_default())
    }
}

impl Form {
    /// With a space in front. A column's name goes behind the first word.
    pub(super) fn clause(&self, column: Option<&str>) -> String {
        let (word, text) = match self {
            Self::Number => ("number", None),
            Self::Date { format } => ("date", format.as_deref()),
            Self::Attribute { name } => ("attribute", Some(name.as_str())),
        };
        column
            .into_iter()
            .chain(text)
            .fold(format!(" {word}"), |clause, text| {
                format!("{clause} {}", quote(text))
            })
    }
}

impl Listing {
    /// With a space in front.
    pub(super) fn clauses(&self, more: Option<&Target>) -> String {
        let key = self.key.iter().map(|key| format!(" by {}", quote(key)));
        let conditions = self.conditions.iter().map(
            |Condition {
                 column,
                 text,
                 negated,
             }| {
                format!(
                    " where {} is {}{}",
                    quote(column),
                    if *negated { "not " } else { "" },
                    quote(text)
                )
            },
        );
        let typed = self
            .typed
            .iter()
            .map(|typed| typed.form.clause(Some(&typed.column)));
        let more = self
            .more
            .then(|| more.map_or(" more".into(), |control| format!(" more {}", control.query)));
        let limit = self.limit.map(|limit| format!(" limit {limit}"));
        let picked = self
            .picked
            .iter()
            .enumerate()
            .map(|(at, PickedColumn { column, name })| {
                let name = name
                    .as_ref()
                    .map(|name| format!(" as {}", quote(name)))
                    .unwrap_or_default();
                format!(
                    "{} {}{name}",
                    if at == 0 { " columns" } else { "" },
                    quote(column)
                )
            });
        let dropped = self
            .dropped
            .iter()
            .map(|column| format!(" without {}", quote(column)));
        key.chain(conditions)
            .chain(picked)
            .chain(dropped)
            .chain(typed)
            .chain(more)
            .chain(limit)
            .collect()
    }
}

#[test]
fn the_lines_of_a_chore_are_printed_as_they_are_written() {
    let lines = r#"input day date "DD.MM.YYYY" default "end of last month"
input plan choice "Pro" "Team"
read rows table "Bills" as bills where "Status" is not "{{plan}}" columns "Sum" as "sum" "Due" without "Tax" number "Sum" date "Due" "D/M/YY" more limit 20
each new row in css=#bills as bill by "Number" more link "Next"
click button "Rename" with Control+Shift answer "{{bill}}"
scroll "Terms"
if gone "Paid" near "{{bill}}"
read link "PDF" as file attribute "href"
call! pay with bill "{{bill}}" using receipt
end
end"#;
    let route = crate::Route::written(lines);
    let printed: Vec<_> = route
        .declared
        .iter()
        .map(Input::line)
        .chain(route.steps.iter().map(crate::Step::line))
        .collect();
    assert_eq!(printed.join("\n"), lines);
}
