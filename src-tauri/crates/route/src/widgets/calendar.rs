//! Which month a calendar shows, and how to get to a day in it.

use jiff::civil::Date;
use serde::Deserialize;

use crate::typed::date;
use crate::words::words;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Calendar {
    /// All that it says besides its days.
    pub caption: String,
    pub language: String,
    /// Its numbers in reading order, those of weeks and of the months around it too.
    pub days: Vec<Day>,
    /// Its small controls above the days, from left to right.
    pub arrows: Vec<Arrow>,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Day {
    pub handle: u32,
    pub number: u8,
    pub label: String,
    pub is_disabled: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Arrow {
    pub handle: u32,
    pub name: String,
}

/// Months since the year 0.
fn month_number(day: Date) -> i32 {
    i32::from(day.year()) * 12 + i32::from(day.month()) - 1
}

/// By how many months a day lies ahead of a month.
pub fn months_ahead(day: Date, month: i32) -> i32 {
    month_number(day) - month
}

/// Each way to read a text as a date, the likelier first.
pub fn dates_meant(text: &str) -> Vec<Date> {
    let mut dates: Vec<_> = ["en-us", "en-gb"]
        .iter()
        .filter_map(|language| date::read(text, None, language).ok())
        .collect();
    dates.dedup();
    dates
}

impl Calendar {
    /// The days of each whole month that it shows.
    pub fn months(&self) -> Vec<Vec<&Day>> {
        let mut months: Vec<Vec<&Day>> = Vec::new();
        for day in &self.days {
            match months.last_mut() {
                Some(month) if usize::from(day.number) == month.len() + 1 => month.push(day),
                // A week's number may be 1 too.
                Some(month) if day.number == 1 && month.len() == 1 => month[0] = day,
                _ if day.number == 1 => months.push(vec![day]),
                _ => {}
            }
        }
        months.retain(|month| (28..=31).contains(&month.len()));
        months
    }

    /// The first of its months, by what its days are called or else by its caption.
    pub fn first_month(&self) -> Option<i32> {
        let months = self.months();
        // Only one of its parts can be 20.
        let by_label = date::read(&months.first()?[19].label, None, &self.language)
            .ok()
            .filter(|day| day.day() == 20);
        by_label.map(month_number).or_else(|| {
            let said = words(&self.caption);
            let at = said
                .iter()
                .position(|word| word.len() == 4 && word.parse::<u16>().is_ok())?;
            let mut near = said[at.saturating_sub(2)..at]
                .iter()
                .rev()
                .chain(said[at + 1..].iter().take(1));
            let month = near
                .clone()
                .find_map(|word| date::month_of(word))
                .or_else(|| near.find_map(|word| word.parse().ok()))?;
            Date::new(said[at].parse().ok()?, month, 1)
                .ok()
                .map(month_number)
        })
    }

    pub fn cell_of(&self, day: Date) -> Option<&Day> {
        let ahead = usize::try_from(months_ahead(day, self.first_month()?)).ok()?;
        self.months()
            .get(ahead)?
            .get(day.day() as usize - 1)
            .copied()
    }
}

/// Which of `count` arrows to press for a month that lies `ahead`, counted from the side that it lies on. `moves` are
/// the months by which those that were tried have turned the calendar.
pub fn turn_towards(ahead: i32, count: usize, moves: &[i32]) -> Option<usize> {
    const MOST_TRIED: usize = 3;
    let helps = |(_, by): &(usize, &i32)| (ahead - **by).abs() < ahead.abs();
    let best = moves
        .iter()
        .enumerate()
        .take(count)
        .filter(helps)
        .max_by_key(|(_, by)| by.abs());
    best.map(|(at, _)| at)
        .or((moves.len() < count.min(MOST_TRIED)).then_some(moves.len()))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    #[test]
    fn a_day_is_found_among_those_of_other_months() {
        let numbers = (26..=31).chain(1..=30).chain(1..=6);
        let days = numbers
            .zip(0..)
            .map(|(number, handle)| Day {
                number,
                handle,
                ..Day::default()
            })
            .collect();
        let calendar = Calendar {
            caption: "Prev Next November 2027 Mo Tu".into(),
            days,
            ..Calendar::default()
        };
        let handle = |day| calendar.cell_of(day).map(|cell| cell.handle);
        assert_eq!(
            [date(2027, 11, 2), date(2027, 11, 28), date(2027, 12, 2)].map(handle),
            [Some(7), Some(33), None]
        );
    }

    #[test]
    fn arrows_are_known_by_what_they_have_done() {
        assert_eq!(turn_towards(14, 4, &[]), Some(0));
        assert_eq!(turn_towards(14, 4, &[12]), Some(0));
        assert_eq!(turn_towards(2, 4, &[12]), Some(1));
        assert_eq!(turn_towards(2, 4, &[12, 1]), Some(1));
        assert_eq!(turn_towards(2, 2, &[0, -1]), None);
    }
}
