//! The lines that only show something, and are never saved.

use waymark_api::{Reply, Status};
use waymark_route::syntax::{Line, Look, Pick};
use waymark_route::template::with_inputs;
use waymark_route::view::{NodeId, resolve};

use super::Desk;
use super::job::Job;
use super::reply::Draft;
use crate::driver::{Driver, Failure, Outcome, Trouble};

/// A page that will not be looked at within this time is stuck, and a reply must not wait for it.
const GLANCE: std::time::Duration = std::time::Duration::from_secs(8);

pub fn only_looks(line: &Line) -> bool {
    matches!(line, Line::Look(_))
}

pub async fn reply(driver: &mut Driver, job: &Job, desk: &Desk, lines: &[(usize, Line)]) -> Reply {
    let mut draft = Draft::new(Status::Ok, "");
    for (number, line) in lines {
        let Line::Look(wanted) = line else { continue };
        match job.begin_step(desk.shared.settings.step_timeout()).bound(look(driver, wanted)).await {
            Ok(view) => draft.say(view),
            Err(failure) => {
                return Draft::new(failure.trouble.into(), &format!("line {number}: {}", failure.sentence()))
                    .finish(Some(driver));
            }
        }
    }
    draft.finish(Some(driver))
}

pub async fn look(driver: &mut Driver, look: &Look) -> Outcome<String> {
    let css = |pick: &Pick| if let Pick::Css(selector) = pick { Some(selector.clone()) } else { None };
    let selectors: Vec<_> =
        if let Look::Part(query) = look { query.picks().filter_map(css).collect() } else { Vec::new() };
    let outline = driver.window.outline(&selectors).await?;
    let viewer = &mut driver.viewer;
    let nothing = |what: String| {
        Failure::new(Trouble::Usage, format!("{what} is not on the page. Send look, and use a ref from that view"))
    };
    match look {
        Look::Page => Ok(viewer.page(&outline)),
        Look::Words(words) => Ok(viewer.search(&outline, &with_inputs(words, &driver.inputs))),
        Look::From(number) => viewer
            .refs
            .element(*number)
            .and_then(|id| viewer.onward(&outline, id))
            .ok_or_else(|| nothing(format!("e{number}"))),
        Look::Part(query) => match resolve(&outline.root, query, &viewer.refs, false).as_slice() {
            [] => Err(nothing(query.to_string())),
            [one] => {
                Ok(outline.root.walk().find(|node| node.id() == *one).map(|node| viewer.part(node)).unwrap_or_default())
            }
            many => Ok(format!(
                "{} elements fit; the first:\n{}",
                many.len(),
                viewer.lines_of(&outline, &many[..many.len().min(20)])
            )),
        },
    }
}

/// What has changed since the last view.
pub async fn changes(driver: &mut Driver) -> String {
    match tokio::time::timeout(GLANCE, driver.window.outline(&[])).await {
        Ok(Ok(outline)) => driver.viewer.changes(&outline),
        _ => "(the page cannot be read just now; send look)".into(),
    }
}

/// These elements with their rows, or the whole page if there are none.
pub async fn nearest(driver: &mut Driver, ids: &[NodeId]) -> String {
    let Ok(Ok(outline)) = tokio::time::timeout(GLANCE, driver.window.outline(&[])).await else { return String::new() };
    match driver.viewer.lines_of(&outline, ids) {
        lines if lines.is_empty() => driver.viewer.page(&outline),
        lines => format!("nearest on {}:\n{lines}", waymark_route::words::clip(&outline.address, 200)),
    }
}
