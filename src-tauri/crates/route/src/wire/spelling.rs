//! Finds one of the route's values among a body's fields.

use super::fields::Field;
use crate::Spelling;
use crate::typed::{date, number};
use crate::words::words;

/// A shorter value is found within a text, or stands in a field that nobody typed it into, by chance.
const SHORTEST_TELLING: usize = 3;

/// Something that a run has typed, chosen, read or been given.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RouteValue {
    /// As the route writes it: `tea`, or `{{amount}}`.
    pub template: String,
    pub text: String,
    /// A step has put it into a control.
    pub is_entered: bool,
    /// What its list sends for it.
    pub option_value: Option<String>,
    /// As in `Carried`.
    pub day_first: Option<bool>,
}

impl RouteValue {
    /// The first field that has it, and each spelling that fits there. A whole field is the better evidence.
    pub fn learn<'a>(
        &self,
        fields: impl Iterator<Item = &'a Field> + Clone,
    ) -> Option<(&'a Field, Vec<Spelling>)> {
        use Spelling::*;
        let is_telling = self.text.trim().chars().count() >= SHORTEST_TELLING;
        if !self.is_checkable() || !is_telling && !self.is_entered {
            return None;
        }
        let kinds: [&[Spelling]; 4] = [
            &[Whole],
            &[OptionValue],
            &[YearFirst, DayFirst, MonthFirst, Cents],
            &[Within],
        ];
        kinds.into_iter().find_map(|kind| {
            fields.clone().find_map(|field| {
                // A record's other fields may well mention its name.
                let may_hold_it =
                    kind != [Within] || field.name.is_empty() || self.is_entered && is_telling;
                let fitting = kind
                    .iter()
                    .filter(|spelling| may_hold_it && self.stands_in(field, **spelling));
                Some((field, fitting.copied().collect::<Vec<_>>()))
                    .filter(|(_, spellings)| !spellings.is_empty())
            })
        })
    }

    /// Whether its text is a date that begins with its day or with its month, as far as a field that has it shows that.
    pub fn order_in(&self, field: &Field) -> Option<bool> {
        let sent = date::read(&field.text, None, "")
            .ok()
            .filter(|day| day.day() != day.month())?;
        let first: i8 = self
            .text
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()?;
        [sent.day(), sent.month()]
            .contains(&first)
            .then_some(first == sent.day())
    }

    /// What a write should say for it, as far as that is not plain from its text.
    pub fn as_sent(&self, spellings: &[Spelling]) -> String {
        match numbers_in(self.text.trim()).first() {
            Some(number) if spellings == [Spelling::Cents] => format!("{:.0}", number * 100.0),
            _ => self.text.clone(),
        }
    }

    pub fn is_checkable(&self) -> bool {
        self.text.contains(char::is_alphanumeric)
    }

    pub fn stands_in(&self, field: &Field, spelling: Spelling) -> bool {
        let (text, sent) = (self.text.trim(), field.text.trim());
        let numbers = |factor: f64| {
            let own = numbers_in(text);
            numbers_in(sent)
                .iter()
                .any(|sent| own.iter().any(|own| (own * factor - sent).abs() < 1e-6))
        };
        let is_dated = |format: &str| {
            let figures = |text: &str| -> Vec<u32> {
                text.split(|c: char| !c.is_ascii_digit())
                    .filter_map(|part| part.parse().ok())
                    .take(3)
                    .collect()
            };
            let has_order = |day: &jiff::civil::Date| {
                let first = figures(text).first().copied().unwrap_or_default();
                self.day_first.is_none_or(|day_first| {
                    first == if day_first { day.day() } else { day.month() } as u32
                })
            };
            let days = crate::widgets::dates_meant(text);
            days.iter()
                .filter(|day| days.len() == 1 || has_order(day))
                .any(|day| figures(&date::write(*day, format)) == figures(sent))
        };
        match spelling {
            Spelling::Whole if text == sent => true,
            Spelling::Whole if !numbers_in(text).is_empty() && !numbers_in(sent).is_empty() => {
                numbers(1.0)
            }
            Spelling::Whole => {
                readings(sent).any(|sent| words(&sent).concat() == words(text).concat())
            }
            Spelling::Within => {
                let own = words(text);
                readings(sent).any(|sent| {
                    words(&sent)
                        .windows(own.len().max(1))
                        .any(|part| part == own)
                })
            }
            Spelling::Cents => numbers(100.0),
            Spelling::OptionValue => self
                .option_value
                .as_deref()
                .is_some_and(|value| !value.is_empty() && value == sent),
            Spelling::YearFirst => is_dated("YYYY MM DD"),
            Spelling::DayFirst => is_dated("DD MM YYYY"),
            Spelling::MonthFirst => is_dated("MM DD YYYY"),
        }
    }
}

/// What a text that is only a number, perhaps with its currency's sign, can mean in any language.
pub(super) fn numbers_in(text: &str) -> Vec<f64> {
    let is_plain = text.len() < 40 && !text.contains(char::is_alphabetic);
    let readings = ["en", "de"].into_iter().filter(|_| is_plain);
    readings
        .filter_map(|language| number::read(text, language).ok()?.as_f64())
        .collect()
}

/// The text as it is, and as a rich text editor means it.
fn readings(text: &str) -> impl Iterator<Item = String> {
    let shown = text.contains(['<', '&']).then(|| {
        let mut pieces = text.split('<');
        let first = pieces.next();
        let rest = pieces.map(|piece| piece.split_once('>').map_or(piece, |(_, after)| after));
        html_escape::decode_html_entities(
            &first.into_iter().chain(rest).collect::<Vec<_>>().join(" "),
        )
        .into_owned()
    });
    [text.to_owned()].into_iter().chain(shown)
}

#[test]
fn a_date_keeps_the_order_in_which_it_was_typed() {
    let typed = |text: &str, day_first| RouteValue {
        text: text.into(),
        day_first,
        ..RouteValue::default()
    };
    let order = typed("03/14/2027", None).order_in(&Field::new("a", "2027-03-14"));
    let passes =
        |sent| typed("11/02/2027", order).stands_in(&Field::new("a", sent), Spelling::YearFirst);
    assert!(order == Some(false) && passes("2027-11-02") && !passes("2027-02-11"));
}

#[test]
fn a_value_is_found_in_the_spelling_that_was_learned() {
    use Spelling::*;
    for (typed, sent, spellings, other) in [
        ("125", "125.00", &[Whole][..], "12500"),
        ("1.50", "150", &[Cents], "1.50"),
        ("tea", "TEA", &[Whole], "green tea"),
        (
            "Café & Bar",
            "<p>Caf&eacute; &amp; Bar</p>",
            &[Whole],
            "<p></p>",
        ),
        ("5551234567", "(555) 123-4567", &[Whole], "(555) 123-4568"),
        ("Plan B", "rename:Plan B", &[Within], "rename:Plan BB"),
        ("2026-11-03", "3.11.2026", &[DayFirst], "11.03.2026"),
        ("Large", "2", &[OptionValue], "3"),
        ("5", "5", &[Whole], "-5"),
    ] {
        let value = RouteValue {
            text: typed.into(),
            is_entered: true,
            option_value: Some("2".into()),
            ..RouteValue::default()
        };
        let fields = [Field::new("a", sent)];
        assert_eq!(
            value
                .learn(fields.iter())
                .map(|(_, found)| found)
                .as_deref(),
            Some(spellings),
            "{typed}"
        );
        assert!(
            !value.stands_in(&Field::new("a", other), spellings[0]),
            "{other}"
        );
    }
}
