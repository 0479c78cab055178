//! Brings a file up to date, and leaves every line that need not change as its author wrote it.

use super::read::read;
use super::write::{INDENT, background_line, detail_lines, step_line, version_line};
use super::{FileError, lines_of};
use crate::{Route, Step};

/// `route` is the file's own after a run: a step that it had keeps its id.
pub fn rewrite(text: &str, route: &Route) -> Result<String, FileError> {
    let (file, layout) = read(text, "route")?;
    let lines = lines_of(text);
    // What stands in the place of each line.
    let mut places: Vec<Vec<String>> = lines
        .iter()
        .map(|(line, _)| vec![(*line).to_owned()])
        .collect();
    let old = |step: &Step| file.route.steps.iter().position(|old| old.id == step.id);
    let mut inserted = Vec::new();
    for step in &route.steps {
        let Some(at) = old(step) else {
            inserted.push(step);
            continue;
        };
        let (before, (line, _)) = (&file.route.steps[at], lines[file.lines[at] - 1]);
        let margin = &line[..line.len() - line.trim_start().len()];
        let under = |step| {
            detail_lines(step)
                .into_iter()
                .map(|line| format!("{margin}{INDENT}{line}"))
        };
        let whole =
            |step| std::iter::once(format!("{margin}{}", step_line(step))).chain(under(step));
        let mut place: Vec<_> = inserted.drain(..).flat_map(whole).collect();
        place.push(if step_line(step) == step_line(before) {
            line.into()
        } else {
            format!("{margin}{}", step_line(step))
        });
        if step != before {
            place.extend(under(step));
            layout.details[at]
                .iter()
                .for_each(|number| places[number - 1].clear());
        }
        places[file.lines[at] - 1] = place;
    }
    for (at, _) in file
        .route
        .steps
        .iter()
        .enumerate()
        .filter(|(_, old)| route.steps.iter().all(|step| step.id != old.id))
    {
        layout.details[at]
            .iter()
            .chain([&file.lines[at]])
            .for_each(|number| places[number - 1].clear());
    }
    let new_requests = route
        .background
        .iter()
        .filter(|request| !file.route.background.contains(request));
    places[layout.heading_end - 1].extend(new_requests.map(|request| background_line(request)));
    if route.steps == file.route.steps {
        return Ok(text.into());
    }
    let end = lines
        .first()
        .map(|(_, end)| *end)
        .filter(|end| !end.is_empty())
        .unwrap_or("\n");
    let version = (!layout.has_version).then(version_line);
    Ok(version
        .into_iter()
        .chain(places.into_iter().flatten())
        .map(|line| line + end)
        .collect())
}
