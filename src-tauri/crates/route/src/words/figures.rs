//! The numbers in a text.

use super::lexicon::is_date_word;
use super::text::words;

/// A number or a part of a date.
pub fn is_figure(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit()) || is_date_word(word)
}

/// The words that are not figures.
pub fn wording(text: &str) -> Vec<String> {
    words(text)
        .into_iter()
        .filter(|word| !is_figure(word))
        .collect()
}

/// The counts and sums that a text names, without their cents. Dates and times of day are none.
pub fn amounts(text: &str) -> Vec<f64> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut tokens: Vec<String> = Vec::new();
    for token in text.split_whitespace() {
        // Thousands may be set apart by a space: "40 000".
        let is_a_group = token.chars().take_while(|c| is_digit(*c)).count() == 3;
        match tokens.last_mut() {
            Some(last) if is_a_group && last.ends_with(is_digit) => last.push_str(token),
            _ => tokens.push(token.into()),
        }
    }
    let names_a_date = |token: &String| words(token).iter().any(|word| is_date_word(word));
    let mut amounts = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let figure = token.trim_matches(|c| !is_digit(c));
        let is_a_time = figure.contains([':', '-']) || figure.matches('/').count() > 1;
        let mut around = tokens.iter().take(at + 2).skip(at.saturating_sub(1));
        if !figure.is_empty() && !is_a_time && !around.any(names_a_date) {
            amounts.extend(figure.split('/').filter_map(whole_part));
        }
    }
    amounts
}

/// Pages differ in which mark is the decimal one, so cents are told by their two digits.
fn whole_part(figure: &str) -> Option<f64> {
    let with_cents = figure
        .rsplit_once(['.', ','])
        .filter(|(_, cents)| cents.len() < 3);
    let whole = with_cents.map_or(figure, |(whole, _)| whole);
    whole
        .replace(|c: char| !c.is_ascii_digit(), "")
        .parse()
        .ok()
}

/// Whether an amount in a text has grown by an order of size, as from "Pay 40" to "Pay 400".
pub fn has_grown_tenfold(old: &str, new: &str) -> bool {
    let (old, new) = (amounts(old), amounts(new));
    let has_grown = |was: f64, is: f64| is > 0.0 && is >= was * 10.0;
    if old.len() == new.len() {
        return old.iter().zip(&new).any(|(was, is)| has_grown(*was, *is));
    }
    let largest = |amounts: Vec<f64>| amounts.into_iter().reduce(f64::max);
    largest(old)
        .zip(largest(new))
        .is_some_and(|(was, is)| has_grown(was, is))
}

/// Whether a text sets unequal counts side by side, as "1 of 5 sent" and "4 sent, 1 skipped" do.
pub fn has_unequal_counts(text: &str) -> bool {
    let mut counts = amounts(text);
    counts.retain(|count| *count > 0.0);
    counts.windows(2).any(|pair| pair[0] != pair[1])
}

#[test]
fn an_amount_is_read_in_any_spelling_and_a_date_is_none() {
    for (old, new, has_grown) in [
        ("Pay 40 CHF", "Pay 40000 CHF", true),
        ("Pay CHF40.00", "Pay CHF40'000.00", true),
        ("Payer 40,00 zł", "Payer 40\u{202f}000,00 zł", true),
        ("Zahlen 40,50", "Zahlen 4.000", true),
        ("支付40元", "支付4000元", true),
        ("Pay 40 for order 1041", "Pay 900 for order 1042", true),
        ("Pay 0.00", "Pay 9.00", true),
        ("Pay 40 CHF", "Pay 55.90 CHF", false),
        ("Pay 40 by 3 May", "Pay 40 by 30 June", false),
        ("Send at 1:05", "Send at 11:50", false),
    ] {
        assert_eq!(has_grown_tenfold(old, new), has_grown, "{old} / {new}");
    }
}
