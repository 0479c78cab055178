//! Spreads one text over the small fields of a date, a time or a code.

use serde::Deserialize;

use super::contents::plain_date;
use crate::words::words;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Segment {
    pub handle: u32,
    /// Its name and its hints.
    pub name: String,
    /// Its highest value, and how many signs it takes. 0 where the page does not say.
    pub most: f64,
    pub length: usize,
    pub text: String,
}

impl Segment {
    /// 0 for a year, 1 for a month and 2 for a day.
    fn part_of_a_date(&self) -> Option<usize> {
        const HINTS: [[&str; 2]; 3] = [["year", "yyyy"], ["month", "mm"], ["day", "dd"]];
        let said = words(&self.name);
        match self.most as u32 {
            12 => Some(1),
            28..=31 => Some(2),
            1000.. => Some(0),
            _ => HINTS.iter().position(|hints| {
                hints
                    .iter()
                    .any(|hint| said.iter().any(|word| word == hint))
            }),
        }
    }
}

/// The text of each segment. A date that reads in one way only goes by what they are for, and any other text by their order.
pub fn spread_over(segments: &[Segment], text: &str) -> Option<Vec<String>> {
    let kinds: Option<Vec<_>> = segments.iter().map(Segment::part_of_a_date).collect();
    let is_a_date =
        |kinds: &Vec<usize>| kinds.len() == 3 && (0..3).all(|kind| kinds.contains(&kind));
    if let Some((day, kinds)) = plain_date(text).zip(kinds.filter(is_a_date)) {
        let parts = [
            format!("{:04}", day.year()),
            format!("{:02}", day.month()),
            format!("{:02}", day.day()),
        ];
        return Some(kinds.into_iter().map(|kind| parts[kind].clone()).collect());
    }
    let groups: Vec<String> = text
        .split(|c: char| !c.is_alphanumeric())
        .filter(|group| !group.is_empty())
        .map(String::from)
        .collect();
    if let Some(parts) = on_a_twelve_hour_clock(segments, &groups) {
        return Some(parts);
    }
    let signs: Vec<char> = groups.concat().chars().collect();
    let lengths = segments.iter().map(|segment| segment.length.max(1));
    if groups.len() == segments.len() {
        Some(groups)
    } else if signs.is_empty() {
        Some(vec![String::new(); segments.len()])
    } else {
        let mut rest = signs.iter();
        (lengths.clone().sum::<usize>() == signs.len()).then(|| {
            lengths
                .map(|length| rest.by_ref().take(length).collect())
                .collect()
        })
    }
}

/// `14:30` for segments that end in AM or PM.
fn on_a_twelve_hour_clock(segments: &[Segment], groups: &[String]) -> Option<Vec<String>> {
    let period = segments.last()?.text.trim().to_uppercase();
    let hour: u32 = groups.first()?.parse().ok()?;
    let fits = ["AM", "PM"].contains(&period.as_str())
        && groups.len() + 1 == segments.len()
        && groups.len() <= 3
        && hour < 24;
    let (own_hour, period) = (
        format!("{:02}", (hour + 11) % 12 + 1),
        if hour < 12 { "AM" } else { "PM" },
    );
    fits.then(|| [&[own_hour], &groups[1..], &[period.into()]].concat())
}

pub fn segments_hold(segments: &[Segment], parts: &[String]) -> bool {
    let holds = |(segment, part): (&Segment, &String)| match (
        segment.text.trim().parse::<u32>(),
        part.parse::<u32>(),
    ) {
        (Ok(held), Ok(wanted)) => held == wanted,
        (held, _) => {
            segment.text.trim().eq_ignore_ascii_case(part) || part.is_empty() && held.is_err()
        }
    };
    segments.len() == parts.len() && segments.iter().zip(parts).all(holds)
}

#[test]
fn a_text_is_spread_by_meaning_or_by_order() {
    let segment = |most, length| Segment {
        most,
        length,
        ..Segment::default()
    };
    let date = [segment(31.0, 0), segment(12.0, 0), segment(9999.0, 0)];
    let spread =
        |segments: &[Segment], text| spread_over(segments, text).map(|parts| parts.join("|"));
    assert_eq!(spread(&date, "2027-03-04").unwrap(), "04|03|2027");
    assert_eq!(spread(&date, "03/04/2027").unwrap(), "03|04|2027");
    assert_eq!(
        spread(&[segment(0.0, 2), segment(0.0, 3)], "AB123").unwrap(),
        "AB|123"
    );
    assert_eq!(spread(&date, "March"), None);
    let time = [
        segment(12.0, 0),
        segment(59.0, 0),
        Segment {
            text: "AM".into(),
            ..Segment::default()
        },
    ];
    assert_eq!(
        ["14:30", "00:15", "2:05 PM"].map(|text| spread(&time, text).unwrap()),
        ["02|30|PM", "12|15|AM", "2|05|PM"]
    );
}
