//! The lines under a step: its check, and its control's locators and fingerprint.
//!
//! They are made from the types' JSON, so a new field needs no code here.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::FileError;
use super::cursor::{Cursor, Fields};
use crate::rows::Shape;
use crate::syntax::{parse_query, quote, without_comment};
use crate::{
    Carried, Cell, Effect, Fingerprint, Heading, LearnedWrite, Locator, Pace, Preset, Record, Step,
    Target,
};

pub const KEYWORDS: [&str; 21] = [
    "sends",
    "carries",
    "preset",
    "then",
    "despite",
    "pace",
    "or",
    "list",
    "also",
    "untried",
    "target",
    "destination",
    "by",
    "is",
    "has",
    "in",
    "under",
    "row",
    "cell",
    "near",
    "at",
];

/// What changes together shares a line. A field that is not named here goes with `has`.
const FINGERPRINT_LINES: [(&str, &[&str]); 4] = [
    ("is", &["tag", "role", "name", "text", "label"]),
    (
        "in",
        &[
            "lone_row",
            "lone_row_exact",
            "column",
            "dialog",
            "landmark",
            "frames",
            "language",
            "closed_root",
        ],
    ),
    ("near", &["nearby", "peers"]),
    ("at", &["path", "id_path", "bounds"]),
];

/// The fields of a step that have lines of their own, or none.
const WRITTEN_APART: [&str; 8] = [
    "contract",
    "id",
    "target",
    "destination",
    "check",
    "tolerated",
    "pace",
    "sketch",
];

/// The fields of an effect that are written without their names.
fn leading(kind: &str) -> &'static [&'static str] {
    match kind {
        "address" | "tab" => &["pattern"],
        "request" | "fed_by" => &["method", "pattern"],
        "heading" | "message" | "confirmation" => &["text"],
        "download" => &["extension"],
        "content" => &["format"],
        "state" => &["name"],
        "replaces" => &["placeholder"],
        _ => &[],
    }
}

fn fields_of(value: &impl Serialize) -> Fields {
    if let Ok(Value::Object(fields)) = serde_json::to_value(value) {
        fields
    } else {
        Fields::new()
    }
}

fn unlike(value: &impl Serialize, usual: &impl Serialize) -> Fields {
    let usual = fields_of(usual);
    fields_of(value)
        .into_iter()
        .filter(|(name, value)| usual.get(name) != Some(value))
        .collect()
}

fn written(value: &Value) -> String {
    match value {
        Value::String(text) => quote(text),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(written).collect::<Vec<_>>().join(", ")
        ),
        Value::Number(number) => number.to_string().trim_end_matches(".0").into(),
        _ => value.to_string(),
    }
}

fn line(start: &str, leading: &[&str], mut fields: Fields) -> String {
    let mut parts = vec![start.to_owned()];
    parts.extend(
        leading
            .iter()
            .map(|name| written(&fields.shift_remove(*name).unwrap_or("".into()))),
    );
    parts.extend(
        fields
            .iter()
            .map(|(name, value)| format!("{name}={}", written(value))),
    );
    parts.join(" ")
}

fn tagged_line(
    keyword: &str,
    mut fields: Fields,
    leading: fn(&str) -> &'static [&'static str],
) -> String {
    let kind = fields.shift_remove("kind").unwrap_or_default();
    let kind = kind.as_str().unwrap_or_default();
    line(&format!("{keyword} {kind}"), leading(kind), fields)
}

/// `from_line` is the step that its line alone gives.
pub fn write(step: &Step, from_line: &Step) -> Vec<String> {
    let mut lines: Vec<_> = step
        .check
        .iter()
        .map(|effect| tagged_line("then", fields_of(effect), leading))
        .collect();
    lines.extend(
        step.tolerated
            .iter()
            .map(|text| format!("despite {}", quote(text))),
    );
    lines.extend(
        (step.pace != Pace::default())
            .then(|| line("pace", &[], unlike(&step.pace, &Pace::default()))),
    );
    lines.extend(step.contract.iter().flat_map(write_contract));
    let has_shape = step
        .action
        .listing()
        .is_some_and(|listing| listing.shape.is_some());
    let sides = [
        ("target", &step.target, &from_line.target),
        ("destination", &step.destination, &from_line.destination),
    ];
    for (keyword, target, in_line) in sides {
        lines.extend(
            target
                .iter()
                .filter(|_| target != in_line || has_shape)
                .flat_map(|target| write_target(keyword, target)),
        );
    }
    let mut rest = step.clone();
    let shape = rest
        .action
        .listing_mut()
        .and_then(|listing| listing.shape.take());
    lines.extend(shape.map(|shape| line("list", &[], unlike(&shape, &Shape::default()))));
    match &step.sketch {
        // The lines above would say that it has been learned.
        Some(_) if !lines.is_empty() => lines.push("untried".into()),
        Some(sketch) => lines.extend(
            sketch
                .alternatives
                .iter()
                .map(|query| format!("or {query}")),
        ),
        None if lines.is_empty() && step.can_be_learned() => lines.push("then nothing".into()),
        None => {}
    }
    let mut more = unlike(&rest, from_line);
    more.retain(|name, _| !WRITTEN_APART.contains(&name.as_str()));
    lines.extend((!more.is_empty()).then(|| line("also", &[], more)));
    lines
}

fn write_contract(contract: &crate::Contract) -> Vec<String> {
    let mut lines = Vec::from_iter(
        contract
            .writes
            .is_empty()
            .then(|| "sends nothing".to_owned()),
    );
    for write in &contract.writes {
        let own = LearnedWrite {
            carries: Vec::new(),
            ..write.clone()
        };
        lines.push(line(
            "sends",
            &["method", "pattern"],
            unlike(&own, &LearnedWrite::default()),
        ));
        lines.extend(
            write
                .carries
                .iter()
                .map(|carried| line("carries", &["value"], unlike(carried, &Carried::default()))),
        );
    }
    lines.extend(
        contract
            .presets
            .iter()
            .map(|preset| line("preset", &["label"], unlike(preset, &Preset::default()))),
    );
    lines
}

fn write_target(keyword: &str, target: &Target) -> Vec<String> {
    let mut lines = vec![format!("{keyword} {}", target.query)];
    for locator in &target.locators {
        let mut fields = fields_of(locator);
        fields.retain(|name, value| name != "state" || value != "ranked");
        lines.push(tagged_line("by", fields, |_| &["value"]));
    }
    let Some(print) = &target.fingerprint else {
        return lines;
    };
    let mut rest = unlike(print, &Fingerprint::default());
    rest.retain(|name, _| name != "records" && name != "sections");
    if let Some(bounds) = rest.get_mut("bounds") {
        *bounds = json!([
            print.bounds.x,
            print.bounds.y,
            print.bounds.width,
            print.bounds.height
        ]);
    }
    let [is, within, near, at] = FINGERPRINT_LINES.map(|(keyword, names)| {
        line(
            keyword,
            &[],
            names
                .iter()
                .filter_map(|name| rest.shift_remove_entry(*name))
                .collect(),
        )
    });
    let says_something = |line: &String| line.contains('=');
    lines.push(is);
    lines.extend(
        [line("has", &[], rest), within]
            .into_iter()
            .filter(says_something),
    );
    lines.extend(
        print
            .sections
            .iter()
            .map(|heading| line("under", &["text"], fields_of(heading))),
    );
    for record in &print.records {
        lines.push(line(
            "row",
            &[],
            unlike(
                &Record {
                    cells: Vec::new(),
                    ..record.clone()
                },
                &Record::default(),
            ),
        ));
        lines.extend(
            record
                .cells
                .iter()
                .map(|cell| line("cell", &["text"], unlike(cell, &Cell::default()))),
        );
    }
    lines.extend([near, at].into_iter().filter(says_something));
    lines
}

/// A step while the lines under it are read.
pub struct Reading {
    /// What its line alone gives.
    from_line: Step,
    has_own_intent: bool,
    step: Step,
    describes: Option<Side>,
    /// The line names another control than the one that was learned.
    is_edited: bool,
}

#[derive(Clone, Copy)]
enum Side {
    Target,
    Destination,
}

fn typed<T: DeserializeOwned>(fields: Fields, cursor: &Cursor) -> Result<T, FileError> {
    serde_json::from_value(fields.into())
        .map_err(|error| cursor.error(format!("{error}. Correct the line, or delete it")))
}

/// `base` with the line's fields laid over it.
fn changed<T: Serialize + DeserializeOwned>(
    base: &T,
    leading: &[&str],
    cursor: &mut Cursor,
) -> Result<T, FileError> {
    let mut fields = fields_of(base);
    let more = cursor.fields(leading, |name| fields.contains_key(name))?;
    fields.extend(more);
    if let Some(Value::Array(sides)) = fields
        .get("bounds")
        .filter(|bounds| bounds.as_array().is_some_and(|b| b.len() == 4))
    {
        fields["bounds"] =
            json!({"x": sides[0], "y": sides[1], "width": sides[2], "height": sides[3]});
    }
    typed(fields, cursor)
}

fn tagged<T: DeserializeOwned>(
    kind: String,
    leading: &[&str],
    cursor: &mut Cursor,
) -> Result<T, FileError> {
    let mut fields = cursor.fields(leading, crate::template::is_name)?;
    if kind == "request" {
        fields.entry("page").or_insert(false.into());
    }
    fields.insert("kind".into(), kind.into());
    typed(fields, cursor)
}

impl Reading {
    pub fn new(from_line: Step, has_own_intent: bool) -> Self {
        Self {
            step: from_line.clone(),
            from_line,
            has_own_intent,
            describes: None,
            is_edited: false,
        }
    }

    pub fn finish(mut self) -> Step {
        // What was learned of another control would find that one, whatever the line says now.
        if self.is_edited {
            return self.from_line;
        }
        if !self.has_own_intent {
            self.step.intent = self.step.default_intent();
        }
        self.step
    }

    pub fn take(&mut self, keyword: &str, cursor: &mut Cursor) -> Result<(), FileError> {
        match keyword {
            "or" => return self.take_alternative(cursor),
            "untried" => {
                self.step.sketch = Some(Default::default());
                return cursor.end();
            }
            "also" => return self.take_more(cursor),
            "then" => match cursor.word().to_lowercase() {
                kind if kind == "nothing" => {}
                kind => {
                    let leading = leading(&kind);
                    self.step
                        .check
                        .push(tagged::<Effect>(kind, leading, cursor)?);
                }
            },
            "sends" | "carries" | "preset" => self.take_contract(keyword, cursor)?,
            "despite" => self.step.tolerated.push(cursor.text("the alert's text")?),
            "pace" => self.step.pace = changed(&self.step.pace, &[], cursor)?,
            "list" => {
                let listing = self
                    .step
                    .action
                    .listing_mut()
                    .ok_or_else(|| cursor.error("`list` goes under `each` or `read rows`"))?;
                listing.shape = Some(changed(&Shape::default(), &[], cursor)?);
                // A list has no fingerprint, so this is all that says which one was learned.
                self.is_edited |= self.describes.is_none();
            }
            "target" => return self.begin_target(Side::Target, cursor),
            "destination" => return self.begin_target(Side::Destination, cursor),
            _ => self.describe(keyword, cursor)?,
        }
        self.step.sketch = None;
        cursor.end()
    }

    fn take_contract(&mut self, keyword: &str, cursor: &mut Cursor) -> Result<(), FileError> {
        let contract = self.step.contract.get_or_insert_default();
        match keyword {
            "sends" if cursor.rest().to_lowercase().starts_with("nothing") => drop(cursor.word()),
            "sends" => contract.writes.push(changed(
                &LearnedWrite::default(),
                &["method", "pattern"],
                cursor,
            )?),
            "carries" => {
                let write = contract
                    .writes
                    .last_mut()
                    .ok_or_else(|| cursor.error("`carries` goes under a `sends` line"))?;
                write
                    .carries
                    .push(changed(&Carried::default(), &["value"], cursor)?);
            }
            _ => contract
                .presets
                .push(changed(&Preset::default(), &["label"], cursor)?),
        }
        Ok(())
    }

    fn take_alternative(&mut self, cursor: &mut Cursor) -> Result<(), FileError> {
        let query = parse_query(cursor.rest()).map_err(|problem| cursor.error(problem))?;
        let sketch = self
            .step
            .sketch
            .as_mut()
            .filter(|_| self.from_line.target.is_some());
        let sketch = sketch.ok_or_else(|| {
            cursor.error("`or` goes under a step that has a control and is not learned")
        })?;
        sketch.alternatives.push(query.to_string());
        Ok(())
    }

    fn take_more(&mut self, cursor: &mut Cursor) -> Result<(), FileError> {
        let more = cursor.fields(&[], |name| {
            crate::template::is_name(name) && !WRITTEN_APART.contains(&name)
        })?;
        self.has_own_intent |= more.contains_key("intent");
        self.step = typed(
            fields_of(&self.step).into_iter().chain(more).collect(),
            cursor,
        )?;
        let said = Step {
            target: self.from_line.target.clone(),
            destination: self.from_line.destination.clone(),
            ..self.step.clone()
        };
        // A reviewer has to be able to trust the step line.
        self.is_edited |= said.line() != self.from_line.line();
        Ok(())
    }

    fn side(&mut self, side: Side) -> &mut Option<Target> {
        match side {
            Side::Target => &mut self.step.target,
            Side::Destination => &mut self.step.destination,
        }
    }

    fn begin_target(&mut self, side: Side, cursor: &mut Cursor) -> Result<(), FileError> {
        let query = without_comment(cursor.rest()).to_owned();
        // A bare role is written with an empty name where a text follows it.
        let meaning = |query: &str| {
            parse_query(query).map(|query| query.to_string().trim_end_matches(" \"\"").to_owned())
        };
        let learned = meaning(&query).map_err(|problem| cursor.error(problem))?;
        let is_press = matches!(self.step.action, crate::Action::Press { .. });
        let in_line = self.side(side).replace(Target {
            query,
            locators: Vec::new(),
            fingerprint: None,
        });
        self.is_edited |=
            in_line.map_or(!is_press, |in_line| meaning(&in_line.query) != Ok(learned));
        (self.describes, self.step.sketch) = (Some(side), None);
        Ok(())
    }

    fn describe(&mut self, keyword: &str, cursor: &mut Cursor) -> Result<(), FileError> {
        let Some(target) = self.describes.and_then(|side| self.side(side).as_mut()) else {
            return Err(cursor.error(format!(
                "`{keyword}` describes a control, so it goes under a `target` line"
            )));
        };
        if keyword == "by" {
            target.locators.push(tagged::<Locator>(
                cursor.word().to_lowercase(),
                &["value"],
                cursor,
            )?);
            return Ok(());
        }
        let print = target.fingerprint.get_or_insert_default();
        match keyword {
            "under" => print
                .sections
                .push(changed(&Heading::default(), &["text"], cursor)?),
            "row" => print
                .records
                .push(changed(&Record::default(), &[], cursor)?),
            "cell" => {
                let record = print
                    .records
                    .last_mut()
                    .ok_or_else(|| cursor.error("`cell` goes under a `row` line"))?;
                record
                    .cells
                    .push(changed(&Cell::default(), &["text"], cursor)?);
            }
            _ => *print = changed(print, &[], cursor)?,
        }
        Ok(())
    }
}
