//! A cell as its sheet shows it.

use waymark_route::typed::number;

use crate::lines::{Cell, Text};

/// A spreadsheet keeps no more digits of a number.
const DIGITS: usize = 15;

/// `2026-03-14`, or `2026-03-14 09:30`.
pub fn moment(iso: &str, shows_time: bool) -> Text {
    let shown = match iso.split_once('T') {
        Some((day, _)) if !shows_time => day,
        Some(_) => iso.split('.').next().unwrap_or(iso),
        None => iso,
    };
    let text = shown.trim_end_matches("T00:00:00").replace('T', " ");
    text.strip_suffix(":00")
        .filter(|rest| rest.contains(':'))
        .unwrap_or(&text)
        .into()
}

/// By a date's text. Some languages write `9.30`, so a fourth number counts as a time too.
pub fn has_a_time(shown: &str) -> bool {
    let mut numbers = shown
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty());
    shown.contains(':') || numbers.nth(3).is_some()
}

#[test]
fn a_time_that_is_written_with_a_dot_is_kept() {
    let read = |shown| moment("2026-03-14T09:30:00", has_a_time(shown)).text;
    assert_eq!(
        ["14.3.2026 9.30", "14.3.2026"].map(read),
        ["2026-03-14 09:30", "2026-03-14"]
    );
    assert_eq!(moment("9.30", true).text, "9.30");
}

/// Nothing but a minus, a currency or a percentage stands around its digits, and it is not padded with zeros.
fn is_an_amount(shown: &str) -> bool {
    let letters: String = shown.chars().filter(|c| c.is_alphabetic()).collect();
    let is_a_currency = letters.is_empty()
        || letters.len() <= 3 && shown.contains([' ', '\u{a0}', '$']) && !shown.contains('-');
    let digits = shown
        .trim_start_matches(|c: char| !c.is_ascii_digit())
        .as_bytes();
    is_a_currency && !shown.starts_with('+') && !matches!(digits, [b'0', b'0'..=b'9', ..])
}

fn exact(value: f64) -> f64 {
    format!("{value:.*e}", DIGITS - 1).parse().unwrap_or(value)
}

/// A spreadsheet rounds the decimal number, so `1.005` is shown as `1.01`. The nearest binary one may lie just below it.
pub fn formatted(value: f64, format: &str) -> Option<String> {
    let size = exact(value).abs();
    let is_whole = size.fract() == 0.0 && !format.contains(',') || size == 0.0;
    let above = if is_whole {
        size
    } else {
        size.next_up().next_up()
    };
    ssfmt::format_default(above.copysign(value), format).ok()
}

/// With the words that a format such as `"ID-"@` puts around it.
pub fn text(text: &str, format: &str) -> String {
    let for_texts = format
        .rsplit(';')
        .next()
        .filter(|last| last.contains('@') && !text.is_empty());
    // The library looks for them in a fourth section only.
    let format =
        for_texts.and_then(|last| ssfmt::NumberFormat::parse(&format!("0;0;0;{last}")).ok());
    format.map_or_else(
        || text.into(),
        |format| format.format_text(text, &Default::default()),
    )
}

#[test]
fn a_text_has_the_words_of_its_format() {
    assert_eq!(
        ["\"ID-\"@", "@", "0.00", ""].map(|format| text("a", format)),
        ["ID-a", "a", "a", "a"]
    );
}

/// An amount loses its currency and its grouping, and keeps the decimals that are shown. Any other number, such as
/// `INV-0012`, is the text that is shown. Without that text, it is the number itself.
pub fn number(value: f64, shown: Option<&str>) -> Cell {
    if value.abs() >= 10f64.powi(DIGITS as i32) {
        return Err(format!(
            "is a number of over {DIGITS} digits, which a spreadsheet cuts. Format it as text"
        ));
    }
    let is_a_word = |shown: &str| !shown.is_empty() && shown.chars().all(char::is_alphabetic);
    let is_cut = |shown: &&str| {
        !shown.contains(|c: char| c.is_ascii_digit()) && !is_a_word(shown)
            || shown.contains("E+")
            || shown.contains("E-")
    };
    let Some(shown) = shown.map(str::trim).filter(|shown| !is_cut(shown)) else {
        return Ok(Text::number(exact(value).to_string()));
    };
    let (value, unit) = if shown.ends_with('%') {
        (exact(value * 100.0), "%")
    } else {
        (exact(value), "")
    };
    let last_digits = shown
        .rsplit(['.', ','])
        .next()
        .unwrap_or_default()
        .chars()
        .take_while(char::is_ascii_digit)
        .count();
    let reading = |language| {
        let read = number::read(shown, language).ok()?;
        let places = if read.is_f64() { last_digits } else { 0 };
        let read = read.as_f64()?.abs().copysign(value);
        ((read - value).abs() <= 0.5001 / 10f64.powi(places as i32)).then_some((read, places))
    };
    Ok(
        match reading("en")
            .or_else(|| reading("de"))
            .filter(|_| is_an_amount(shown))
        {
            Some((read, places)) => Text {
                is_rounded: read != value,
                ..Text::number(format!("{:.places$}{unit}", read + 0.0))
            },
            None => shown.into(),
        },
    )
}
