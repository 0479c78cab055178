//! When a schedule is due. The caller brings the time and its zone.

use croner::Cron;
use croner::parser::{CronParser, FixedTimeRule};
use jiff::ZonedDateTime;
use waymark_api::{ApiError, Result};

/// A run that begins no later than this has not missed its time.
const GRACE_MS: i64 = 5 * 60 * 1000;
const FORM: &str = "Write minute, hour, day, month and weekday, as in \"0 8 * * MON-FRI\", or @hourly, @daily, @weekly or @monthly.";

pub struct Pattern(Cron);

impl Pattern {
    pub fn parse(when: &str) -> Result<Self> {
        // By this rule a time of day happens once on the days when the clocks change, also if it is one of a list.
        let parser = CronParser::builder()
            .fixed_time_rule(FixedTimeRule::NoWildcard)
            .build();
        let parsed = parser.parse(when.trim()).map(Self);
        parsed.map_err(|error| {
            ApiError::invalid(format!(
                "{when:?} is no cron pattern: {}. {FORM}",
                error
                    .to_string()
                    .trim_start_matches("Component error: ")
                    .trim_end_matches('.')
            ))
        })
    }

    pub fn in_words(&self) -> String {
        self.0
            .describe()
            .trim_end_matches('.')
            .replacen("At every", "Every", 1)
    }

    pub fn times_after(&self, now: &ZonedDateTime) -> impl Iterator<Item = i64> {
        let whole_second = now
            .with()
            .subsec_nanosecond(0)
            .build()
            .unwrap_or_else(|_| now.clone());
        self.0
            .iter_after(whole_second)
            .map(|time| time.timestamp().as_millisecond())
    }

    pub fn first_after(&self, now: &ZonedDateTime) -> Result<i64> {
        let never = || {
            ApiError::invalid(format!(
                "{:?} names no time to come. {FORM}",
                self.0.as_str()
            ))
        };
        self.times_after(now).next().ok_or_else(never)
    }

    /// None of its times has been within the last minutes.
    pub fn is_missed_at(&self, now: &ZonedDateTime) -> bool {
        let last = self.0.find_previous_occurrence(now, true).ok();
        last.is_none_or(|last| {
            now.timestamp().as_millisecond() - last.timestamp().as_millisecond() > GRACE_MS
        })
    }
}

#[cfg(test)]
mod tests {
    use jiff::Timestamp;
    use jiff::tz::TimeZone;

    use super::*;

    fn in_berlin(time: &str) -> ZonedDateTime {
        time.parse::<Timestamp>()
            .unwrap()
            .to_zoned_datetime(TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap())
    }

    /// Asks anew a moment after each time, as the clock does.
    #[track_caller]
    fn check(when: &str, from: &str, expected: [&str; 3]) {
        let (pattern, mut now) = (Pattern::parse(when).unwrap(), in_berlin(from));
        for time in expected {
            let next = Timestamp::from_millisecond(pattern.first_after(&now).unwrap() + 3).unwrap();
            now = next.to_zoned_datetime(now.time_zone().clone());
            assert_eq!(now.strftime("%d %H:%M%z").to_string(), time);
        }
    }

    #[test]
    fn a_time_of_day_happens_once_when_the_clocks_change() {
        check(
            "0 8 * * *",
            "2027-03-27T00:00Z",
            ["27 08:00+0100", "28 08:00+0200", "29 08:00+0200"],
        );
        check(
            "30 2 * * *",
            "2027-03-27T00:00Z",
            ["27 02:30+0100", "28 03:00+0200", "29 02:30+0200"],
        );
        check(
            "30 2,14 * * *",
            "2027-10-30T20:00Z",
            ["31 02:30+0200", "31 14:30+0100", "01 02:30+0100"],
        );
    }

    #[test]
    fn an_interval_keeps_its_pace_when_the_clocks_change() {
        check(
            "@hourly",
            "2027-10-30T23:30Z",
            ["31 02:00+0200", "31 02:00+0100", "31 03:00+0100"],
        );
        check(
            "@hourly",
            "2027-03-27T23:30Z",
            ["28 01:00+0100", "28 03:00+0200", "28 04:00+0200"],
        );
    }

    #[test]
    fn a_time_is_missed_after_five_minutes() {
        let is_missed = |now| {
            Pattern::parse("0 8 * * *")
                .unwrap()
                .is_missed_at(&in_berlin(now))
        };
        let times = [
            "2027-01-05T07:00:00.004Z",
            "2027-01-05T07:04Z",
            "2027-01-05T07:06Z",
        ];
        assert_eq!(times.map(is_missed), [false, false, true]);
    }

    #[test]
    fn a_wrong_pattern_is_shown_a_right_one() {
        for when in ["", "daily", "61 * * * *", "* * *", "0 0 30 2 *"] {
            let error = Pattern::parse(when)
                .and_then(|pattern| pattern.first_after(&in_berlin("2027-01-01T00:00Z")));
            assert!(error.unwrap_err().message.ends_with(FORM));
        }
    }
}
