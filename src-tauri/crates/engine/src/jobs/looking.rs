//! The lines that only show or note something, and are never saved.

use waymark_route::ledger::Ledger;
use waymark_route::syntax::{Line, Look, Pick, Query};
use waymark_route::template::with_inputs;
use waymark_route::timing::VIEW_LIMIT;
use waymark_route::view::{NodeId, Outline, part_of, resolve};
use waymark_route::words::clip;

use super::context::JobContext;
use super::{ledger, site};
use crate::driver::Driver;
use crate::failure::{Failure, Outcome};
use crate::pictures::{Cut, Screenshot};

const MOST_LISTED: usize = 20;

pub fn only_looks(line: &Line) -> bool {
    matches!(line, Line::Look(_) | Line::Note(_))
}

/// Shows a job's page to its agent.
pub struct Reader<'a> {
    pub driver: &'a mut Driver,
    pub ledger: &'a mut Ledger,
    pub job: &'a JobContext,
}

fn not_there(what: &impl std::fmt::Display) -> Failure {
    Failure::misuse(format!(
        "{what} is not on the page. Send look, and use a ref from that view"
    ))
}

impl Reader<'_> {
    pub async fn do_line(&mut self, line: &Line) -> Outcome<String> {
        match line {
            Line::Note(note) => ledger::write(
                &self.job.shared,
                &self.job.key.site,
                self.ledger,
                self.driver,
                note,
            )
            .await
            .map(|()| String::new()),
            Line::Look(look) => self.look(look).await,
            _ => Err(Failure::misuse("that step is only for learning")),
        }
    }

    async fn look(&mut self, look: &Look) -> Outcome<String> {
        let window = self.driver.window.clone();
        match look {
            Look::Page => Ok(self.page(&window.outline(&[]).await?)),
            Look::Words(words) => Ok(self.driver.viewer.search(
                &window.outline(&[]).await?,
                &with_inputs(words, &self.driver.inputs),
            )),
            Look::From(number) => {
                let (outline, viewer) = (window.outline(&[]).await?, &mut self.driver.viewer);
                viewer
                    .refs
                    .element(*number)
                    .and_then(|id| viewer.page_from(&outline, id))
                    .ok_or_else(|| not_there(&format!("e{number}")))
            }
            Look::Part(query) => self.part(query).await,
            Look::Text { target, part } => self.text(target.as_ref(), *part).await,
            Look::Screenshot => self.screenshot().await,
            Look::Ledger(None) => Ok(self.ledger.print()),
            Look::Ledger(Some(words)) => Ok(self.ledger.search(words)),
        }
    }

    async fn part(&mut self, query: &Query) -> Outcome<String> {
        let selectors: Vec<_> = query
            .picks()
            .filter_map(|pick| {
                if let Pick::Css(css) = pick {
                    Some(css.clone())
                } else {
                    None
                }
            })
            .collect();
        let (outline, viewer) = (
            self.driver.window.outline(&selectors).await?,
            &mut self.driver.viewer,
        );
        match resolve(&outline.root, query, &viewer.refs, false).as_slice() {
            [] => Err(not_there(query)),
            [one] => Ok(outline
                .root
                .walk()
                .find(|node| node.id() == *one)
                .map(|node| viewer.part(node))
                .unwrap_or_default()),
            many => Ok(format!(
                "{} elements fit; the first:\n{}",
                many.len(),
                viewer.lines_of(&outline, &many[..many.len().min(MOST_LISTED)])
            )),
        }
    }

    async fn text(&self, target: Option<&Query>, part: usize) -> Outcome<String> {
        let element = match target {
            Some(query) => match self.driver.matches(query).await?[..] {
                [] => return Err(not_there(query)),
                [id] => Some(
                    self.driver
                        .window
                        .element(id)
                        .map_err(|_| not_there(query))?,
                ),
                _ => {
                    return Err(Failure::misuse(format!(
                        "{query} fits several elements. Use a ref"
                    )));
                }
            },
            None => None,
        };
        let markdown = self
            .driver
            .vault
            .mask(&self.driver.window.markdown(element.as_ref()).await?);
        let again = target.map_or("text".into(), |query| format!("text {query}"));
        part_of(&markdown, part, &again).ok_or_else(|| {
            Failure::misuse(format!("the text has no part {part}. Begin with: {again}"))
        })
    }

    async fn screenshot(&self) -> Outcome<String> {
        let failed = |cause: String| Failure::system(format!("no picture could be taken: {cause}"));
        let shot = Screenshot::take(&self.driver.window, &self.driver.vault, None)
            .await
            .ok_or_else(|| failed("the page did not answer".into()))?;
        let jpeg = shot
            .develop(Cut::Whole)
            .await
            .ok_or_else(|| failed("it could not be read".into()))?;
        self.driver
            .write_file("screenshot", "jpg", &jpeg)
            .map(|path| format!("screenshot: {path}"))
            .map_err(|error| failed(error.to_string()))
    }

    /// A view, with what the Ledger has to say of its page in front of it.
    fn with_recall(&mut self, view: String, outline: &Outline) -> String {
        if view.starts_with("page ") {
            site::note_page(&self.job.shared, self.driver, outline);
        }
        let parts = [ledger::recall(self.ledger, self.driver, outline), view];
        parts
            .into_iter()
            .filter(|part| !part.is_empty())
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn page(&mut self, outline: &Outline) -> String {
        let view = self.driver.viewer.page(outline);
        self.with_recall(view, outline)
    }

    async fn glance(&self) -> Option<Outline> {
        tokio::time::timeout(VIEW_LIMIT, self.driver.window.outline(&[]))
            .await
            .ok()?
            .ok()
    }

    /// What has changed since the last view.
    pub async fn changes(&mut self) -> String {
        let Some(outline) = self.glance().await else {
            return "(the page cannot be read just now; send look)".into();
        };
        let view = self.driver.viewer.changes(&outline);
        self.with_recall(view, &outline)
    }

    /// These elements with their rows, or the whole page if there are none.
    pub async fn nearest(&mut self, ids: &[NodeId]) -> String {
        let Some(outline) = self.glance().await else {
            return String::new();
        };
        match self.driver.viewer.lines_of(&outline, ids) {
            lines if lines.is_empty() => self.page(&outline),
            lines => format!("nearest on {}:\n{lines}", clip(&outline.address, 200)),
        }
    }
}
