//! Dates in a page's words, in a format such as `DD.MM.YYYY`, and relative to today.

use jiff::Span;
use jiff::civil::Date;

pub const ISO: &str = "YYYY-MM-DD";

/// Longest first.
const FIELDS: [(&str, &str); 8] = [
    ("YYYY", "%Y"),
    ("YY", "%y"),
    ("MMMM", "%B"),
    ("MMM", "%b"),
    ("MM", "%m"),
    ("M", "%-m"),
    ("DD", "%d"),
    ("D", "%-d"),
];

/// The starts of each month's names in English, German, French, Spanish, Italian, Dutch and Portuguese.
const MONTHS: [&str; 12] = [
    "jan ene gen",
    "feb fev",
    "mar mrz mrt maart",
    "apr avr abr",
    "may mai mag mei",
    "jun juin giu",
    "jul juil lug",
    "aug aout ago",
    "sep set",
    "oct okt ott out",
    "nov",
    "dec dez dic",
];

fn pattern_of(format: &str) -> String {
    let (mut pattern, mut rest) = (String::new(), format);
    while let Some(next) = rest.chars().next() {
        let field = FIELDS.iter().find(|(name, _)| rest.starts_with(name));
        match field {
            Some((_, directive)) => pattern.push_str(directive),
            None if next == '%' => pattern.push_str("%%"),
            None => pattern.push(next),
        }
        rest = &rest[field.map_or(next.len_utf8(), |(name, _)| name.len())..];
    }
    pattern
}

pub fn check_format(format: &str) -> Result<(), String> {
    let is_known =
        format.contains(['Y', 'M', 'D']) && !format.contains("yy") && !format.contains("dd");
    if is_known {
        Ok(())
    } else {
        Err("a date's format is made of YYYY, YY, MMMM, MMM, MM, M, DD and D".into())
    }
}

pub fn write(date: Date, format: &str) -> String {
    jiff::fmt::strtime::format(pattern_of(format), date).unwrap_or_default()
}

/// What the format leaves out is the first of its kind, in a leap year.
fn in_format(text: &str, format: &str) -> Option<Date> {
    let parts = jiff::fmt::strtime::parse(pattern_of(format), text.trim()).ok()?;
    let year = parts.year().unwrap_or(2000);
    Date::new(year, parts.month().unwrap_or(1), parts.day().unwrap_or(1))
        .ok()
        .filter(|_| year >= 1000)
}

/// The month that a word names.
pub fn month_of(word: &str) -> Option<i8> {
    let names_it = |names: &&str| names.split(' ').any(|name| word.starts_with(name));
    MONTHS.iter().position(names_it).map(|at| at as i8 + 1)
}

/// By the last word that names one, as a weekday in front may start like a month.
pub fn month_in(text: &str) -> Option<i8> {
    crate::words::words(text)
        .iter()
        .rev()
        .find_map(|word| month_of(word))
}

/// A date on a page. The error completes a sentence that starts with the text.
pub fn read(text: &str, format: Option<&str>, language: &str) -> Result<Date, &'static str> {
    const NO_DATE: &str = "is not a date with a day, a month and a year";
    if let Some(format) = format {
        return in_format(text, format).ok_or("does not have the date's format");
    }
    let without_time: Vec<_> = text
        .split_whitespace()
        .filter_map(|word| {
            if word.contains(':') {
                word.split_once('T').map(|(day, _)| day)
            } else {
                Some(word)
            }
        })
        .collect();
    let words = crate::words::words(&without_time.join(" ").replace(['.', ',', '-'], " "));
    let figures: Vec<&str> = words
        .iter()
        .map(|word| word.trim_end_matches(char::is_alphabetic))
        .filter(|word| !word.is_empty() && word.chars().all(|c| c.is_ascii_digit()))
        .collect();
    let named = month_in(text).map(|month| month.to_string());
    let (year, month, day) = match (figures.as_slice(), &named) {
        (&[year, day], Some(month)) | (&[day, year], Some(month)) if year.len() == 4 => {
            (year, month.as_str(), day)
        }
        (&[year, month, day], _) if year.len() == 4 => (year, month, day),
        (&[first, second, year], _) if year.len() == 4 => {
            let is_day = |figure: &str| figure.parse().is_ok_and(|number: u32| number > 12);
            match language.to_lowercase().as_str() {
                _ if is_day(first)
                    || first == second
                    || text.contains(&format!("{first}.{second}")) =>
                {
                    (year, second, first)
                }
                _ if is_day(second) => (year, first, second),
                "en-us" => (year, first, second),
                "" | "en" | "en-ca" => {
                    return Err(
                        r#"may be day or month first. Add its format, as in date "DD/MM/YYYY""#,
                    );
                }
                _ => (year, second, first),
            }
        }
        _ => return Err(NO_DATE),
    };
    let date = || Date::new(year.parse().ok()?, month.parse().ok()?, day.parse().ok()?).ok();
    date().ok_or(NO_DATE)
}

/// A date that a person gives: as `2026-11-30`, in `format`, or relative to `today`.
pub fn given(text: &str, format: &str, today: Date) -> Option<Date> {
    let month_alone = || in_format(text, "YYYY-MM").filter(|_| !format.contains('D'));
    let midnight = ["T00:00:00", " 00:00:00"]
        .iter()
        .find_map(|time| text.strip_suffix(time));
    in_format(text, format)
        .or_else(|| in_format(midnight.unwrap_or(text), ISO))
        .or_else(month_alone)
        .or_else(|| {
            relative(
                &text.to_lowercase().split_whitespace().collect::<Vec<_>>(),
                today,
            )
        })
}

fn relative(words: &[&str], today: Date) -> Option<Date> {
    let shift = |count: i64, unit: &str| {
        let span = match unit.trim_end_matches('s') {
            "day" => Span::new().try_days(count),
            "week" => Span::new().try_weeks(count),
            "month" => Span::new().try_months(count),
            "year" => Span::new().try_years(count),
            _ => return None,
        };
        today.checked_add(span.ok()?).ok()
    };
    let period = |which: &str, unit: &str| {
        let within = shift(
            ["last", "this", "next"]
                .iter()
                .position(|word| *word == which)? as i64
                - 1,
            unit,
        )?;
        let days = |count: i8| within.checked_add(Span::new().days(count)).ok();
        let since_monday = within.weekday().to_monday_zero_offset();
        match unit {
            "week" => days(-since_monday).zip(days(6 - since_monday)),
            "month" => Some((within.first_of_month(), within.last_of_month())),
            "year" => Some((within.first_of_year(), within.last_of_year())),
            _ => None,
        }
    };
    match words {
        ["today"] => Some(today),
        ["yesterday"] => shift(-1, "day"),
        ["tomorrow"] => shift(1, "day"),
        [count, unit, "ago"] => shift(-i64::from(count.parse::<u16>().ok()?), unit),
        ["in", count, unit] => shift(count.parse::<u16>().ok()?.into(), unit),
        [which, unit] | ["start", "of", which, unit] => Some(period(which, unit)?.0),
        ["end", "of", which, unit] => Some(period(which, unit)?.1),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pages_date_is_read_or_refused() {
        let read =
            |text, format, language| read(text, format, language).map(|date| date.to_string());
        for (text, language) in [
            ("2026-03-04T10:30:00", ""),
            ("March 4, 2026, 10:30 a.m.", ""),
            ("Due on 4th Mar 2026", ""),
            ("4. März 2026", "de"),
            ("04.03.2026", ""),
            ("03/04/2026", "en-US"),
            ("04/03/2026", "en-GB"),
        ] {
            assert_eq!(
                read(text, None, language).as_deref(),
                Ok("2026-03-04"),
                "{text}"
            );
        }
        assert_eq!(
            read("4/3/26", Some("D/M/YY"), "").as_deref(),
            Ok("2026-03-04")
        );
        for text in [
            "03/04/2026",
            "14 January",
            "2026-02-30",
            "yesterday",
            "1 May 2026 to 3 May 2026",
        ] {
            assert!(read(text, None, "en").is_err(), "{text}");
        }
    }

    #[test]
    fn relative_dates_cross_months_and_years() {
        let today = jiff::civil::date(2024, 3, 31);
        for (text, format, date) in [
            ("Last month", "YYYY-MM", "2024-02"),
            ("end of last month", "DD.MM.YYYY", "29.02.2024"),
            ("3 months ago", "MMMM YYYY", "December 2023"),
            ("this week", ISO, "2024-03-25"),
            ("in 1 day", "M/D/YY", "4/1/24"),
            ("2026-11", "MMM YYYY", "Nov 2026"),
            ("Nov 2026", "MMM YYYY", "Nov 2026"),
        ] {
            assert_eq!(
                given(text, format, today)
                    .map(|date| write(date, format))
                    .as_deref(),
                Some(date),
                "{text}"
            );
        }
        for text in [
            "2026-11",
            "03/04/2026",
            "soon",
            "in 60000 years",
            "2026-02-30",
            "12-11-10",
        ] {
            assert_eq!(given(text, ISO, today), None, "{text}");
        }
    }
}
