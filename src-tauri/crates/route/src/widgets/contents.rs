//! Whether a field holds what was typed.

use jiff::civil::Date;
use serde::Deserialize;

use crate::typed::{date, number};

/// What a control holds.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Contents {
    pub text: String,
    pub checked: Option<bool>,
    /// The chosen options of a native list.
    pub choices: Option<Vec<String>>,
    /// The texts by which a drawn list shows its choices.
    pub shown: Vec<String>,
    /// The texts of the row of one-sign boxes that it begins.
    pub spread: String,
    pub is_editor: bool,
    /// What the page or the browser holds against its value.
    pub complaint: String,
}

impl Contents {
    pub fn holds(&self, typed: &str) -> bool {
        match self.is_editor {
            true => has_same_lines(typed, &self.text),
            false => {
                holds(typed, &self.text)
                    || !self.spread.is_empty()
                        && holds(&typed.replace([' ', '-'], ""), &self.spread)
            }
        }
    }
}

/// An editor dresses nothing up. Rich text has no indentation, and makes paragraphs of lines.
fn has_same_lines(typed: &str, shown: &str) -> bool {
    let lines = |text: &str| -> Vec<(bool, String)> {
        let text = text.replace(['\u{200b}', '\u{feff}'], "");
        let line = |line: &str| {
            (
                line.starts_with(char::is_whitespace),
                line.split_whitespace().collect::<Vec<_>>().join(" "),
            )
        };
        text.lines()
            .map(line)
            .filter(|(_, words)| !words.is_empty())
            .collect()
    };
    let depths = |text: &str| -> Vec<usize> {
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        lines
            .map(|line| line.chars().take_while(|c| c.is_whitespace()).count())
            .collect()
    };
    let (wanted, held) = (lines(typed), lines(shown));
    let is_flush = held.iter().all(|(is_indented, _)| !is_indented);
    wanted
        .iter()
        .map(|line| &line.1)
        .eq(held.iter().map(|line| &line.1))
        && (is_flush || typed.contains('\t') || depths(typed) == depths(shown))
}

pub(super) fn numbers(text: &str) -> Vec<u32> {
    text.split(|c: char| !c.is_ascii_digit())
        .filter_map(|digits| digits.parse().ok())
        .collect()
}

/// The date that a text is, if it is nothing else and can be read in one way only.
pub(super) fn plain_date(text: &str) -> Option<Date> {
    let is_only_a_date = !text.contains(':')
        && text
            .split_whitespace()
            .filter(|word| word.starts_with(char::is_alphabetic))
            .count()
            <= 1;
    date::read(text, None, "").ok().filter(|_| is_only_a_date)
}

/// In any order of its parts, as a field does not say which it uses.
pub fn shows_date(text: &str, day: Date) -> bool {
    if let Ok(shown) = date::read(text, None, "") {
        return shown == day;
    }
    let (year, month, day) = (day.year() as u32, day.month() as u32, day.day() as u32);
    let figures = numbers(text);
    [year, year % 100]
        .into_iter()
        .any(|year| match figures[..] {
            [a, b, c, ..] => {
                [[day, month, year], [month, day, year], [year, month, day]].contains(&[a, b, c])
            }
            [a, b] => date::month_in(text) == Some(month as i8) && [a, b] == [day, year],
            _ => false,
        })
}

/// A date given as `2027-03-14`, for a field whose hint is a format such as `MM/DD/YYYY`.
pub fn in_format_of(hint: &str, typed: &str) -> Option<String> {
    let format = hint.trim().to_uppercase();
    let is_a_format = format.chars().all(|c| "YMD./- ".contains(c))
        && ["YY", "M", "D"].iter().all(|part| format.contains(part));
    Some(date::write(
        typed
            .parse()
            .ok()
            .filter(|_| is_a_format && typed.len() == 10)?,
        &format,
    ))
}

/// Whether a field holds what was typed. It may dress it up, as a mask or a currency field does.
pub fn holds(typed: &str, value: &str) -> bool {
    let spaced = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let figure = |text: &str| {
        let is_plain = !text.contains(char::is_alphabetic);
        number::read(text, "en").ok().filter(|_| is_plain)?.as_f64()
    };
    if spaced(typed) == spaced(value) {
        return true;
    }
    // A mask that regroups a date's digits has made another date of it.
    if let Some(day) = plain_date(typed) {
        return shows_date(value, day);
    }
    if date::read(typed, None, "en-us").is_ok()
        && !typed.contains(char::is_alphabetic)
        && numbers(typed).len() == 3
    {
        return numbers(typed) == numbers(value);
    }
    // "1.50" must not pass for "150", nor "007" for "7".
    if let (Some(wanted), Some(held)) = (figure(typed), figure(value))
        && (typed.contains(['.', ',', '-']) || value.contains(['.', ',', '-']))
        && !typed.starts_with("00")
    {
        return wanted == held;
    }
    let bare = |text: &str| {
        text.chars()
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    // A mask adds marks of its own or swaps them, but a field that drops "@" has lost something.
    let keeps_marks = typed
        .chars()
        .filter(|c| !c.is_alphanumeric() && !" -()/.+".contains(*c))
        .all(|c| value.contains(c));
    let has_prefix = value.starts_with('+')
        && bare(value)
            .strip_suffix(&bare(typed))
            .is_some_and(|code| code.len() <= 3 && typed.len() > 6);
    keeps_marks && (bare(typed) == bare(value) || has_prefix)
}

#[test]
fn a_field_may_dress_a_value_but_not_change_it() {
    for (typed, value) in [
        ("5551234567", "(555) 123-4567"),
        ("1200.5", "$1,200.50"),
        ("12.5", "12,50 €"),
        ("1200,50", "1.200,50 €"),
        ("ab12", "AB12"),
        ("2027-03-04", "03/04/2027"),
        ("2027-03-04", "4 Mar 2027"),
        ("3/4/2027", "03/04/2027"),
        ("", "(___) ___"),
    ] {
        assert!(holds(typed, value), "{typed} / {value}");
    }
    for (typed, value) in [
        ("1.50", "150"),
        ("150", "1.50"),
        ("-5", "5"),
        ("1200,50", "120,050"),
        ("a@b.c", "ab.c"),
        ("Lundby", "Lund"),
        ("007", "7"),
        ("x", ""),
        ("2027-03-14", "20/27/0314"),
        ("1/12/2027", "11/2/2027"),
        ("2031-05-06", "2028-12-31"),
    ] {
        assert!(!holds(typed, value), "{typed} / {value}");
    }
}

#[test]
fn an_editor_holds_its_text_to_the_letter() {
    let editor = |text: &str| Contents {
        text: text.into(),
        is_editor: true,
        ..Contents::default()
    };
    assert!(editor("Dear Ada,\n\nthank\u{a0}you\n").holds("Dear Ada,\nthank you"));
    assert!(
        !editor("f(a))").holds("f(a)")
            && !editor("a b").holds("a\nb")
            && !editor("if a:\n    b").holds("if a:\n  b")
    );
    assert_eq!(
        in_format_of("dd.mm.yyyy", "2027-03-14").as_deref(),
        Some("14.03.2027")
    );
    assert_eq!(in_format_of("Day", "2027-03-14"), None);
}
