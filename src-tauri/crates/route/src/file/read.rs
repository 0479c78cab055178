//! From a file's text to its route.

use super::cursor::{Cursor, straightened};
use super::details::{KEYWORDS, Reading};
use super::{FORMAT, FileError, RouteFile, lines_of};
use crate::syntax::{Instruction, Line, parse_lines};
use crate::template::is_name;
use crate::{Action, Policy, Step, name_for, task_key};

use crate::MOST_STEPS;
/// A mistake further into a line than this many words is put at the line's start.
const MOST_WORDS_PROBED: usize = 60;

/// The numbers of the lines that each part of a file has.
#[derive(Default)]
pub(super) struct Layout {
    pub has_version: bool,
    pub heading_end: usize,
    /// For each step, those under it.
    pub details: Vec<Vec<usize>>,
}

#[derive(Default)]
struct Reader {
    file: RouteFile,
    layout: Layout,
    step: Option<Reading>,
    has_begun: bool,
}

impl RouteFile {
    /// `task` is for a file that names none.
    pub fn read(text: &str, task: &str) -> Result<Self, FileError> {
        read(text, task).map(|(file, _)| file)
    }
}

pub(super) fn read(text: &str, task: &str) -> Result<(RouteFile, Layout), FileError> {
    let mut reader = Reader::default();
    for (number, (line, _)) in (1..).zip(lines_of(text)) {
        if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
            reader.take(number, line)?;
            reader.has_begun = true;
        }
    }
    reader.finish_step();
    let Reader {
        mut file, layout, ..
    } = reader;
    let error = |line, problem: &str| {
        Err(FileError {
            line,
            column: 1,
            problem: problem.into(),
        })
    };
    if file.route.url.is_empty() {
        return error(
            file.lines.first().copied().unwrap_or(1),
            "the address is missing. Begin with: url https://example.org/",
        );
    }
    if file.route.steps.is_empty() {
        return error(
            layout.heading_end + 1,
            r#"there are no steps. Write one on each line: click button "Save""#,
        );
    }
    for (step, line) in file.route.steps.iter().zip(&file.lines) {
        if let Err(problem) = step.validate() {
            return error(*line, &problem);
        }
    }
    if let Err((number, problem)) = file.route.check_blocks() {
        return error(file.lines[number - 1], &problem);
    }
    if file.task.is_empty() {
        file.task = task.into();
    }
    if file.name.is_empty() {
        file.name = name_for(&file.task);
    }
    Ok((file, layout))
}

impl Reader {
    fn take(&mut self, number: usize, line: &str) -> Result<(), FileError> {
        let mut cursor = Cursor::new(number, line);
        let first = cursor.word();
        let keyword = first.trim_end_matches(':').to_lowercase();
        if KEYWORDS.contains(&keyword.as_str()) {
            let step = self
                .step
                .as_mut()
                .ok_or_else(|| cursor.error(format!("`{keyword}` goes under a step")))?;
            self.layout
                .details
                .last_mut()
                .into_iter()
                .for_each(|lines| lines.push(number));
            return step.take(&keyword, &mut cursor);
        }
        if keyword.starts_with("http://") || keyword.starts_with("https://") {
            self.start_at(first, &cursor)?;
        } else if !self.take_heading(&keyword, &mut cursor)? {
            return self.take_step(number, line, &cursor);
        }
        self.layout.heading_end = number;
        cursor.end()
    }

    /// False if it is no line of the heading.
    fn take_heading(&mut self, keyword: &str, cursor: &mut Cursor) -> Result<bool, FileError> {
        let file = &mut self.file;
        match keyword {
            "waymark" => self.take_version(cursor)?,
            "url" => {
                let url = cursor.text("the address")?;
                self.start_at(url, cursor)?;
            }
            "task" | "alias" => {
                let words = cursor.phrase("the task")?;
                if task_key(&words).is_empty() || words.chars().count() > 300 {
                    return Err(
                        cursor.error("a task is the job in plain words, in at most 300 characters")
                    );
                }
                if keyword == "task" {
                    file.task = words
                } else {
                    file.aliases.push(words)
                }
            }
            "name" => file.name = cursor.text("the name")?,
            "policy" => {
                file.policy = serde_json::from_value::<Policy>(cursor.word().to_lowercase().into())
                    .map_err(|_| cursor.error("the policy is try, ask or auto"))?;
            }
            "tag" | "tags" => {
                while !cursor.is_at_end() {
                    file.tags
                        .push(cursor.text("the tag")?.trim_end_matches(',').to_lowercase());
                }
            }
            "with" => {
                let name = cursor.word();
                if !is_name(&name) {
                    return Err(cursor
                        .error(r#"write an input's name and its value: with month "2026-09""#));
                }
                file.with.insert(name, cursor.phrase("the input's value")?);
            }
            "background" => file.route.background.push(cursor.phrase("the request")?),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn take_version(&mut self, cursor: &mut Cursor) -> Result<(), FileError> {
        if self.has_begun {
            return Err(cursor.error("the version is the first line, and a file holds one route"));
        }
        let version = cursor
            .word()
            .eq_ignore_ascii_case("route")
            .then(|| cursor.word().parse::<u32>().ok())
            .flatten();
        self.layout.has_version = true;
        match version {
            Some(1..=FORMAT) => Ok(()),
            Some(newer @ 1..) => Err(cursor.error(format!(
                "this is a route file of version {newer}, and Waymark {} reads up to version {FORMAT}. Upgrade Waymark",
                env!("CARGO_PKG_VERSION")
            ))),
            _ => Err(cursor.error(format!("write the first line as: waymark route {FORMAT}"))),
        }
    }

    fn start_at(&mut self, url: String, cursor: &Cursor) -> Result<(), FileError> {
        if !self.file.route.url.is_empty() {
            return Err(
                cursor.error("a route has one start. To open another page, write: go ADDRESS")
            );
        }
        if !(url.starts_with('/')
            || url.starts_with("{{")
            || url.contains("://") && url::Url::parse(&url).is_ok())
        {
            return Err(cursor
                .error("write the address in full, as in https://example.org/, or as a /path"));
        }
        self.file.route.url = url;
        Ok(())
    }

    fn take_step(&mut self, number: usize, line: &str, start: &Cursor) -> Result<(), FileError> {
        let parsed =
            parse_step(line).or_else(|error| parse_step(&straightened(line)).map_err(|_| error));
        let instruction = match parsed.map_err(|problem| FileError {
            line: number,
            column: column_of(line, &problem),
            problem,
        })? {
            Line::Do(instruction) => instruction,
            Line::Browser(setup) => {
                self.file.route.browser = setup;
                return Ok(());
            }
            Line::Input(input) => {
                input.validate().map_err(|problem| start.error(problem))?;
                self.file
                    .route
                    .declared
                    .retain(|known| known.name != input.name);
                self.file.route.declared.push(input);
                return Ok(());
            }
            _ => {
                return Err(start.error(
                    "that line is for learning and repairing, and no route keeps it. Delete it",
                ));
            }
        };
        if let Instruction {
            action: Action::Go { url },
            ..
        } = &instruction
            && self.file.route.url.is_empty()
            && self.file.lines.is_empty()
        {
            self.layout.heading_end = number;
            return self.start_at(url.clone(), start);
        }
        if self.file.lines.len() == MOST_STEPS {
            return Err(start.error(format!(
                "a route takes at most {MOST_STEPS} steps. Split the job"
            )));
        }
        self.finish_step();
        self.file.lines.push(number);
        self.layout.details.push(Vec::new());
        let step = Step::sketched(self.file.lines.len() as u32, &instruction);
        self.step = Some(Reading::new(step, instruction.intent.is_some()));
        Ok(())
    }

    fn finish_step(&mut self) {
        self.file
            .route
            .steps
            .extend(self.step.take().map(Reading::finish));
    }
}

pub(super) fn parse_step(line: &str) -> Result<Line, String> {
    let mut lines = parse_lines(line).map_err(|error| error.problem)?;
    lines
        .pop()
        .map(|(_, line)| line)
        .ok_or_else(|| "the line is empty".into())
}

/// The parser does not say where it stopped. That is at the first word with which the line has this problem.
fn column_of(line: &str, problem: &str) -> usize {
    let next_word = |from: usize| line.len() - line[from..].trim_start().len();
    let ends = line
        .split_whitespace()
        .map(|word| word.as_ptr() as usize - line.as_ptr() as usize + word.len());
    let (mut start, mut found) = (next_word(0), next_word(0));
    for end in ends.take(MOST_WORDS_PROBED) {
        match parse_step(&line[..end]) {
            Err(same)
                if same == problem
                    && (!problem.contains("closing quote") || end == line.trim_end().len()) =>
            {
                found = if problem.contains("missing") {
                    next_word(end)
                } else {
                    start
                };
                break;
            }
            Err(other) if other.contains("closing quote") => {}
            _ => start = next_word(end),
        }
    }
    line[..found].chars().count() + 1
}
