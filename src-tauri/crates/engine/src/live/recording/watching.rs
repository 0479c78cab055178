//! Begins, watches and ends the newest step of a recording.

use std::time::{Duration, Instant};

use waymark_browser::{Armed, BrowserError, Element, Found};
use waymark_route::syntax::Instruction;
use waymark_route::template::literally;
use waymark_route::timing::{HANDOVER, HANDOVER_QUIET_MS};
use waymark_route::{Action, Effect, Step};

use super::gesture::{Gesture, Worth};
use super::session::RecordingSession;
use crate::driver::{Driver, Learned};
use crate::failure::Outcome;
use crate::pictures::Screenshot;

impl RecordingSession {
    fn step_on(&mut self, action: Action, found: Option<&Found>) -> Learned {
        let target = found.map(|found| Driver::target_of(found, None, false));
        Learned::of(Step {
            target,
            ..Step::unseen(self.next_id(), &Instruction::new(action, None))
        })
    }

    /// Describes the element and begins to watch. The caller then sends the input.
    pub async fn begin(
        &mut self,
        action: Action,
        element: Option<&Element>,
        worth: Worth,
    ) -> Outcome<()> {
        let Some(element) = element else {
            self.finish().await?;
            let armed = match action {
                Action::Press { .. } => self.window().arm(None).await?,
                _ => self.window().arm_to_leave()?,
            };
            let learned = self.step_on(action, None);
            self.open(learned, None, armed, None, worth);
            return Ok(());
        };
        let revealed = element.revealed().await?;
        let opener = self
            .gesture
            .as_mut()
            .filter(|last| last.worth == Worth::IfItReveals && revealed.is_new);
        let was_opened = opener.map(|opener| opener.worth = Worth::Always).is_some();
        self.finish().await?;
        for hovered in revealed.by_hovering.iter().filter(|_| !was_opened) {
            let Some(found) =
                BrowserError::unless_gone(self.window().describe(hovered, false).await)?
            else {
                continue;
            };
            let learned = self.step_on(Action::Hover, Some(&found));
            self.keep(learned);
        }
        let found = self.window().describe(element, false).await?;
        let mut learned = self.step_on(action, Some(&found));
        if worth == Worth::IfItReveals {
            self.note_shown().await;
        }
        learned.picture =
            Screenshot::as_watched(self.window(), &self.learning.driver.vault, element).await;
        let timers = self
            .learning
            .driver
            .watch_timers(&learned.step, Some(element))
            .await;
        let armed = self.window().arm(Some(element)).await?;
        self.open(learned, Some(found), armed, timers, worth);
        Ok(())
    }

    fn open(
        &mut self,
        learned: Learned,
        found: Option<Found>,
        armed: Armed,
        timers: Option<waymark_browser::Timers>,
        worth: Worth,
    ) {
        self.learning.driver.note_recorded(&armed);
        let watch_from = Instant::now();
        self.gesture = Some(Gesture {
            learned,
            found,
            armed,
            timers,
            worth,
            is_pressed: false,
            watch_from,
            seen: None,
        });
    }

    /// Watches from now on. Of a field's many keys, only the last does what typing the whole text would.
    pub async fn rearm(&mut self) -> Outcome<()> {
        let Some(gesture) = &mut self.gesture else {
            return Ok(());
        };
        gesture.armed = self.learning.driver.window.arm(gesture.element()).await?;
        gesture.seen = None;
        self.learning.driver.note_recorded(&gesture.armed);
        Ok(())
    }

    /// The slower part of describing, which is done where the person waits for it least.
    pub async fn study(&mut self) {
        let window = self.window().clone();
        let Some(Gesture {
            learned,
            found: Some(found),
            ..
        }) = &mut self.gesture
        else {
            return;
        };

        let studied = self.learning.driver.study(learned, found);
        // The control may have gone with the press, and the step is good without this.
        let _ = window.unless_held(async { Ok(studied.await) }).await;
    }

    pub fn is_watching(&self) -> bool {
        self.gesture
            .as_ref()
            .is_some_and(|gesture| gesture.seen.is_none() && !gesture.is_pressed)
    }

    /// Returns when the page is quiet. It may be dropped at any point, and begun again.
    pub async fn await_rest(&mut self) {
        self.watch(false).await;
    }

    pub async fn watch(&mut self, is_last: bool) {
        let progress = self.progress();
        let Some(gesture) = &mut self.gesture else {
            return;
        };
        tokio::time::sleep_until(gesture.watch_from.into()).await;
        let watched = self.learning.driver.watch(
            &gesture.armed,
            &gesture.learned.step.action,
            is_last,
            &progress,
        );
        gesture.seen = Some(progress.bound(watched).await.unwrap_or_default());
    }

    pub async fn rest(&mut self) -> Outcome<()> {
        self.show(false).await?;
        if self
            .gesture
            .as_ref()
            .is_some_and(|gesture| gesture.worth != Worth::IfItReveals)
        {
            self.note_shown().await;
        }
        Ok(())
    }

    /// Ends the newest step with what has been seen of it so far.
    pub async fn finish(&mut self) -> Outcome<()> {
        let (progress, driver) = (self.job.begin_step(), &mut self.learning.driver);
        // An autosave may have left since the page came to rest.
        let is_outdated = |seen: &_| !driver.has_written(seen) && driver.has_written_since(seen);
        if let Some(gesture) = self
            .gesture
            .as_mut()
            .filter(|gesture| gesture.seen.as_ref().is_none_or(is_outdated))
        {
            let is_step = matches!(gesture.worth, Worth::Always | Worth::IfItActs);
            let settled = driver.settle(&gesture.armed, HANDOVER_QUIET_MS, &progress);
            gesture.seen = match tokio::time::timeout(
                if is_step { HANDOVER } else { Duration::ZERO },
                settled,
            )
            .await
            {
                Ok(seen) => seen.ok(),
                Err(_) if is_step => driver.window.observe(&gesture.armed).await.ok(),
                Err(_) => None,
            };
        }
        self.show(true).await?;
        self.gesture = None;
        Ok(())
    }

    /// Puts the newest step into the draft as it stands, or takes it out if it has come to nothing.
    pub async fn show(&mut self, is_final: bool) -> Outcome<()> {
        let newest = self
            .gesture
            .as_ref()
            .map(|gesture| gesture.learned.step.clone());
        if let Some(step) =
            newest.filter(|step| is_final && matches!(step.action, Action::Fill { .. }))
        {
            self.drop_overwritten(&step);
        }
        let Some(gesture) = &mut self.gesture else {
            return Ok(());
        };
        let (driver, mut learned) = (
            &mut self.learning.driver,
            Learned {
                presets: gesture.learned.presets.clone(),
                ..Learned::of(gesture.learned.step.clone())
            },
        );
        if let (Action::Fill { text }, Some(element)) =
            (&mut learned.step.action, gesture.element())
        {
            *text = match gesture.types_password() {
                true if is_final => driver.keep_password(element, text).await?,
                // Half a password is not to be stored.
                true => "{{secret:password}}".into(),
                false => driver.vault.hide(&literally(text)),
            };
        }
        let mut seen = gesture.seen.clone();
        if let Some(seen) = &mut seen {
            self.late.claim(seen, &driver.window);
            driver
                .conclude_recorded(
                    &mut learned,
                    gesture.element(),
                    seen,
                    gesture.timers.as_ref(),
                )
                .await;
        }
        let (step, id) = (&learned.step, learned.step.id);
        let is_kept = match gesture.worth {
            Worth::Always => true,
            Worth::IfItActs => step.check.iter().any(|effect| *effect != Effect::Holds),
            Worth::IfItReveals | Worth::Nothing => false,
        };
        let fault = seen
            .as_ref()
            .and_then(|seen| driver.refusal(step, seen, false));
        if is_final {
            (learned.doubt, learned.picture) =
                (gesture.learned.doubt.take(), gesture.learned.picture.take());
        }
        self.learning.draft.steps.retain(|step| step.id != id);
        self.faults.remove(&id);
        if is_kept {
            if let Some(seen) = seen.filter(|_| is_final) {
                self.late.await_answers(id, seen);
                self.drop_failed_tries(&learned.step);
            }
            self.faults
                .extend(fault.map(|fault| (id, fault.cause.to_string())));
            self.keep(learned);
        }
        if is_final {
            self.late.settle(&mut self.learning);
        }
        Ok(())
    }
}
