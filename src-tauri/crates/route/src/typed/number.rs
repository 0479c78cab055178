//! The one number in a text such as `€1.234,50` or `157 open`.

use serde_json::Number;

const COMMA_LANGUAGES: &str =
    "bg ca cs da de el es et fi fr hr hu id it lt lv nb nl nn no pl pt ro ru sk sl sr sv tr uk vi";
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

fn writes_decimal_comma(language: &str) -> bool {
    let language = language.to_lowercase();
    let is_exception = ["de-ch", "es-mx", "es-us"].contains(&language.as_str());
    !is_exception
        && COMMA_LANGUAGES
            .split(' ')
            .any(|code| language.split('-').next() == Some(code))
}

/// The error completes a sentence that starts with the text.
pub fn read(text: &str, language: &str) -> Result<Number, &'static str> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (Some(start), Some(end)) = (text.find(is_digit), text.rfind(is_digit)) else {
        return Err("holds no number");
    };
    let (before, figure, after) = (&text[..start], &text[start..=end], &text[end + 1..]);
    let unit: String = after
        .trim_start()
        .chars()
        .take_while(|c| c.is_alphabetic())
        .collect();
    let is_attached = after.starts_with(char::is_alphabetic);
    if is_attached && ["k", "K", "M", "B", "bn"].contains(&unit.as_str())
        || ["thousand", "million", "billion"].contains(&unit.as_str())
    {
        return Err("is rounded, so its number is not known");
    }
    let starts_with_point = before
        .strip_suffix('.')
        .is_some_and(|rest| !rest.ends_with(char::is_alphabetic));
    let figure = if starts_with_point {
        format!("0.{figure}")
    } else {
        figure.into()
    };
    let plain = without_groups(&figure, language).ok_or("is not one number")?;
    let sign = before
        .rfind(['-', '−', '–', '‑'])
        .map(|at| (&before[..at], &before[at..]));
    // The dash of "INV-12" or "Total - 5" is no sign, but that of "-€5" is.
    let has_minus = sign.is_some_and(|(left, from)| {
        let between: String = from.chars().skip(1).collect();
        !left.ends_with(char::is_alphanumeric)
            && (left.trim().is_empty() || !between.starts_with(' '))
            && between.len() < 6
    });
    let is_money = plain.contains('.') || text.contains(['$', '€', '£', '¥']);
    let is_in_brackets = is_money && text.trim().starts_with('(') && text.trim().ends_with(')');
    let is_negative = has_minus || is_in_brackets || after.trim() == "-";
    let signed = format!("{}{plain}", if is_negative { "-" } else { "" });
    let number = match signed.parse::<i64>() {
        Ok(whole) => Some(whole.into()),
        Err(_) if plain.len() > 16 => None,
        Err(_) => signed.parse().ok().and_then(Number::from_f64),
    };
    number.ok_or("has too many digits for a number")
}

/// Digits, and a point in front of the fraction.
fn without_groups(figure: &str, language: &str) -> Option<String> {
    let marks: Vec<char> = figure.chars().filter(|c| !c.is_ascii_digit()).collect();
    let mut parts: Vec<&str> = figure.split(|c: char| !c.is_ascii_digit()).collect();
    if !marks
        .iter()
        .all(|mark| ['.', ','].contains(mark) || SPACERS.contains(mark))
        || parts.contains(&"")
    {
        return None;
    }
    let has_fraction = match marks.as_slice() {
        [mark @ ('.' | ',')] if parts[1].len() == 3 && parts[0].len() <= 3 && parts[0] != "0" => {
            (*mark == ',') == writes_decimal_comma(language)
        }
        [others @ .., last @ ('.' | ',')] => !others.contains(last),
        _ => false,
    };
    let fraction = if has_fraction { parts.pop() } else { None };
    let grouping = &marks[..parts.len() - 1];
    // Indian groups have two digits, but for the last.
    let is_grouped = grouping.windows(2).all(|pair| pair[0] == pair[1])
        && parts[0].len() <= 3
        && parts.last().is_some_and(|last| last.len() == 3)
        && parts[1..]
            .iter()
            .all(|part| part.len() == 3 || part.len() == 2 && grouping[0] == ',');
    (parts.len() == 1 || is_grouped)
        .then(|| parts.concat() + &fraction.map(|part| format!(".{part}")).unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_as_its_page_means_it() {
        for (text, language, number) in [
            ("€1,234.50", "en", "1234.5"),
            ("1.234,50 €", "", "1234.5"),
            ("1\u{202f}234", "fr", "1234"),
            ("1,234", "en", "1234"),
            ("1,234", "de", "1.234"),
            ("1.234", "de-DE", "1234"),
            ("0.125", "de", "0.125"),
            ("12,34,567", "en-IN", "1234567"),
            ("157 Open", "", "157"),
            ("436 kWh", "", "436"),
            ("-€5", "", "-5"),
            ("–12.00", "", "-12.0"),
            ("Balance: −7", "", "-7"),
            ("INV-12", "", "12"),
            ("($12.00)", "", "-12.0"),
            ("(12)", "", "12"),
            ("$.50", "", "0.5"),
        ] {
            assert_eq!(
                read(text, language).map(|read| read.to_string()).as_deref(),
                Ok(number),
                "{text}"
            );
        }
    }

    #[test]
    fn what_is_not_one_number_is_refused() {
        for text in [
            "",
            "none",
            "3 of 7",
            "1.2k",
            "2026-11-30",
            "1.2.3",
            "10:30",
            "1 2",
            "123456789012345678901",
        ] {
            assert!(read(text, "en").is_err(), "{text}");
        }
    }
}
