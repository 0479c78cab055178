//! A column of numbers or dates as people type them. One cell often shows how all are meant.

use jiff::civil::Date;

use super::{date, number};
use crate::syntax::quote;

/// The two ways in which a text may be meant, as languages.
const NUMBER_WAYS: [&str; 2] = ["en", "de"];
const DATE_WAYS: [&str; 2] = ["en-us", "en-gb"];

/// A cell that can be read in two ways, and why the column does not settle it.
#[derive(Debug, PartialEq)]
pub struct Ambiguous {
    /// Its place among the texts.
    pub at: usize,
    pub problem: String,
}

/// Which of two ways the cells that can be read in only one have. `Err` if they disagree.
fn way_of(votes: impl Iterator<Item = Option<usize>>) -> Result<Option<usize>, ()> {
    votes.flatten().try_fold(None, |way, vote| {
        if way.is_none_or(|way| way == vote) {
            Ok(Some(vote))
        } else {
            Err(())
        }
    })
}

fn plain_number(text: &str, language: &str) -> Option<String> {
    let is_bare = !text.contains(char::is_alphabetic) && !text.contains('%');
    let read = number::read(text, language).ok().filter(|_| is_bare)?;
    let places = text
        .rsplit(['.', ','])
        .next()?
        .chars()
        .take_while(char::is_ascii_digit)
        .count();
    Some(
        read.as_f64()
            .filter(|_| read.is_f64())
            .map_or(read.to_string(), |value| format!("{value:.places$}")),
    )
}

/// Each text as `1234.50`. What is no number, or has no separator, stays as it is.
pub fn numbers(texts: &[&str], language: Option<&str>) -> Result<Vec<String>, Ambiguous> {
    let readings = |text: &str| NUMBER_WAYS.map(|way| plain_number(text, way));
    let vote = |text: &&str| {
        let ([Some(read), Some(other)], mark) =
            (readings(text), text.chars().rfind(|c| ".,".contains(*c))?)
        else {
            return None;
        };
        (read == other).then(|| usize::from(read.contains('.') == (mark == ',')))
    };
    let way = way_of(texts.iter().map(vote))
        .ok()
        .flatten()
        .map(|way| NUMBER_WAYS[way]);
    let plain = |(at, text): (usize, &&str)| match (readings(text), language.or(way)) {
        _ if text.chars().all(|c| c.is_ascii_digit()) => Ok((*text).to_owned()),
        ([Some(one), Some(other)], None) if one != other => Err(Ambiguous {
            at,
            problem: format!("{} may be {one} or {other}", quote(text)),
        }),
        (_, language) => {
            Ok(plain_number(text, language.unwrap_or_default()).unwrap_or_else(|| (*text).into()))
        }
    };
    texts.iter().enumerate().map(plain).collect()
}

/// Between dots or slashes, a year of two digits comes last and is of this century.
fn day_of(text: &str, language: &str) -> Option<Date> {
    if text.find(['.', '/']) == Some(4)
        && let Ok(day) = Date::strptime("%Y-%m-%d", text.replace(['.', '/'], "-"))
    {
        return Some(day);
    }
    let short = text
        .rsplit_once(['.', '/'])
        .filter(|(_, year)| year.len() == 2);
    let text = short.map_or(text.to_owned(), |(rest, year)| {
        format!("{}20{year}", &text[..=rest.len()])
    });
    date::read(&text, None, language)
        .ok()
        .filter(|_| !text.contains(':') && text.split_whitespace().count() <= 4)
}

/// Each date as `2026-11-30`. What is none, or is settled only by the input's own `format`, stays as it is.
pub fn dates(
    texts: &[&str],
    format: &str,
    language: Option<&str>,
) -> Result<Vec<String>, Ambiguous> {
    let readings = |text: &str| DATE_WAYS.map(|way| day_of(text, way));
    let vote = |text: &&str| {
        let ([Some(read), Some(other)], first) = (
            readings(text),
            text.split(['/', '-']).next()?.parse::<i8>().ok()?,
        ) else {
            return None;
        };
        (read == other && read.day() != read.month()).then(|| usize::from(first == read.day()))
    };
    let way = way_of(texts.iter().map(vote));
    let language = language
        .filter(|language| *language != "en")
        .or(way.ok().flatten().map(|way| DATE_WAYS[way]));
    let plain = |(at, text): (usize, &&str)| {
        let has_the_format = date::given(text, format, Date::default()).is_some();
        match (readings(text), language) {
            ([Some(one), Some(other)], Some(language)) if one != other => {
                Ok(day_of(text, language).unwrap_or(one).to_string())
            }
            ([Some(one), Some(other)], None)
                if one != other && (!has_the_format || way.is_err()) =>
            {
                Err(Ambiguous {
                    at,
                    problem: format!("{} may be {one} or {other}", quote(text)),
                })
            }
            ([Some(day), _], _) if !has_the_format => Ok(day.to_string()),
            _ => Ok((*text).to_owned()),
        }
    };
    texts.iter().enumerate().map(plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn joined(read: Result<Vec<String>, Ambiguous>) -> String {
        read.map_or_else(|doubt| doubt.problem, |texts| texts.join(" "))
    }

    #[test]
    fn a_year_of_four_digits_may_come_first() {
        assert_eq!(
            joined(dates(&["2026/03/04", "2026.3.22"], "DD.MM.YYYY", None)),
            "2026-03-04 2026-03-22"
        );
    }

    #[test]
    fn one_number_shows_how_its_column_is_meant() {
        for (texts, language, read) in [
            (
                &["12,5", "1.234", "1.234,50", "007"][..],
                None,
                "12.5 1234 1234.50 007",
            ),
            (
                &["1,234", "24.90", "-€5", "soon"],
                None,
                "1234 24.90 -5 soon",
            ),
            (&["1.234", "5"], None, "\"1.234\" may be 1.234 or 1234"),
            (
                &["1.234", "1,5", "2.5"],
                None,
                "\"1.234\" may be 1.234 or 1234",
            ),
            (&["1.234"], Some("de"), "1234"),
        ] {
            assert_eq!(joined(numbers(texts, language)), read);
        }
    }

    #[test]
    fn one_date_shows_how_its_column_is_meant() {
        for (texts, format, language, read) in [
            (
                &["30.11.2026", "14.03.26", "30 Nov 2026", "yesterday"][..],
                date::ISO,
                None,
                "2026-11-30 2026-03-14 2026-11-30 yesterday",
            ),
            (
                &["03/04/2026", "03/14/2026"],
                "DD/MM/YYYY",
                None,
                "2026-03-04 2026-03-14",
            ),
            (&["03/04/2026"], "DD/MM/YYYY", None, "03/04/2026"),
            (
                &["03/04/2026"],
                date::ISO,
                None,
                "\"03/04/2026\" may be 2026-03-04 or 2026-04-03",
            ),
            (&["03/04/2026"], date::ISO, Some("en-GB"), "2026-04-03"),
        ] {
            assert_eq!(joined(dates(texts, format, language)), read);
        }
    }
}
