//! Date fields that take no keys, and open a calendar.

use jiff::civil::Date;
use waymark_browser::{BrowserError, Element, now};
use waymark_route::widgets::{Calendar, dates_meant, months_ahead, shows_date, turn_towards};
use waymark_route::words::is_risky;
use waymark_route::{Cause, Trouble, timing};

use super::read_back::ReadBack;
use super::setter::Setter;
use crate::failure::{Failure, Outcome};

/// A hundred years, a month at a time.
const MOST_TURNS: usize = 1200;

impl Setter<'_, '_> {
    /// The field has just been clicked. `otherwise` is what is wrong with it if that has opened no calendar.
    pub(super) async fn pick_day(
        &mut self,
        field: &Element,
        text: &str,
        otherwise: Cause,
    ) -> Outcome<ReadBack> {
        let dates = dates_meant(text);
        let mut read_back = Err(Failure::unmet(otherwise));
        for (at, day) in dates.iter().enumerate() {
            if at > 0 && field.calendar().await?.is_none() {
                self.click(field).await?;
            }
            let Some(calendar) = self.calendar_unlike(field, None).await? else {
                break;
            };
            if !self.press_day(field, calendar, *day).await? {
                read_back = Err(Failure::new(Trouble::Absent, Cause::NoSuchDay)
                    .expecting(self.expectation(text)));
                continue;
            }
            // Only the field can tell whether 03/04 is in March.
            let is_it = |shown: &str| {
                shows_date(shown, *day)
                    && (dates.len() == 1 || waymark_route::widgets::holds(text, shown))
            };
            let differs = |contents: &waymark_browser::Contents| {
                (!is_it(&contents.text)).then(|| self.holds_another(text, &contents.text))
            };
            read_back = Ok(self.driver.read_back(field, differs, self.progress).await?);
            if !matches!(read_back, Ok(ReadBack::Differs(_))) {
                break;
            }
        }
        read_back
    }

    /// The calendar once it has come, or has turned from `before`. Two months in place of one are sliding past.
    async fn calendar_unlike(
        &self,
        field: &Element,
        before: Option<&Calendar>,
    ) -> Outcome<Option<Calendar>> {
        let began = now();
        let has_turned = |calendar: &Calendar| {
            calendar.first_month().is_some()
                && before.is_none_or(|before| {
                    calendar.first_month() != before.first_month()
                        && calendar.months().len() == before.months().len()
                })
        };
        loop {
            let calendar = field.calendar().await?.filter(has_turned);
            if calendar.is_some()
                || !self
                    .may_yet("the calendar shows its month", began, timing::SWITCH_MS)
                    .await?
            {
                return Ok(calendar);
            }
        }
    }

    /// False if the calendar does not offer it.
    async fn press_day(
        &mut self,
        field: &Element,
        mut calendar: Calendar,
        day: Date,
    ) -> Outcome<bool> {
        let mut moves = [Vec::new(), Vec::new()];
        for _ in 0..MOST_TURNS {
            if let Some(cell) = calendar.cell_of(day) {
                if !cell.is_disabled {
                    self.click(&field.document.element(cell.handle)).await?;
                }
                return Ok(!cell.is_disabled);
            }
            let month = calendar.first_month().unwrap_or_default();
            let ahead = months_ahead(day, month);
            let moves = &mut moves[usize::from(ahead > 0)];
            let mut arrows: Vec<_> = calendar
                .arrows
                .iter()
                .filter(|arrow| !is_risky(&arrow.name, false))
                .collect();
            if ahead > 0 {
                arrows.reverse();
            }
            let Some(at) = turn_towards(ahead, arrows.len(), moves) else {
                break;
            };
            self.click(&field.document.element(arrows[at].handle))
                .await?;
            calendar = match self.calendar_unlike(field, Some(&calendar)).await? {
                Some(turned) => turned,
                None => BrowserError::unless_gone(field.calendar().await)?
                    .flatten()
                    .unwrap_or_default(),
            };
            let moved = calendar.first_month().map_or(0, |now| now - month);
            moves.resize(moves.len().max(at + 1), 0);
            moves[at] = moved;
            if moved != 0 {
                self.progress.renew();
            }
        }
        Ok(false)
    }
}
