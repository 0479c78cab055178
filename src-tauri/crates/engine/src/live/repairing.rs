//! Pointing on the screen of a broken run.

use waymark_api::{Caution, Pointing, RepairByPointing, Result};

use super::relay::in_time;
use super::screens::Live;
use crate::jobs::{Meaning, Pointed};

impl Live {
    pub async fn repair_by_pointing(
        &self,
        RepairByPointing {
            at,
            confirm,
            sure_of,
        }: RepairByPointing,
    ) -> Result<Option<Caution>> {
        self.point_for_run(
            at,
            Meaning::Control {
                is_confirmed: confirm,
                sure_of,
            },
        )
        .await
    }

    pub async fn accept_by_pointing(&self, at: Pointing) -> Result<()> {
        self.point_for_run(at, Meaning::Success).await.map(drop)
    }

    async fn point_for_run(&self, at: Pointing, meaning: Meaning) -> Result<Option<Caution>> {
        let live = self.screen(at.screen)?;
        let after_handwork = live.is_worked_by_hand();
        let pointed = in_time(async {
            let element = live.picked_by(at).await?;
            let text = match meaning {
                Meaning::Control { .. } => element.role_and_words().await?.1,
                Meaning::Success => element.arrival().await?.text,
            };
            let words = live.words_for(&element).await?;
            Ok(Pointed {
                element,
                words,
                text,
                after_handwork,
                meaning,
            })
        })
        .await?;
        live.release();
        let caution = self.jobs.repair_on(live.job()?, pointed)?;
        live.announce();
        Ok(caution)
    }
}
