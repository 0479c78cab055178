//! JSON Lines, and a JSON array of objects.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::value::RawValue;

use crate::grid::{self, key};
use crate::lines::{Cell, Text};
use crate::{Column, Sheet, Wanted};

pub fn is_it(text: &str) -> bool {
    let text = text.trim_start();
    // With a comment above it, it is still meant as JSON, and should be refused as that.
    text.strip_prefix('[')
        .map_or(text, str::trim_start)
        .starts_with('{')
        || text.lines().take(2).any(|line| line.starts_with("{\""))
}

pub fn read(text: &str, wanted: &Wanted) -> Result<Sheet, String> {
    let not_json = |error: serde_json::Error| {
        format!("it is not JSON: {error}. Write one object on each line")
    };
    let objects: Vec<(u32, &RawValue)> = if text.trim_start().starts_with('[') {
        (1..)
            .zip(serde_json::from_str::<Vec<&RawValue>>(text).map_err(not_json)?)
            .collect()
    } else {
        let (mut stream, mut objects) = (
            serde_json::Deserializer::from_str(text).into_iter::<&RawValue>(),
            Vec::new(),
        );
        let (mut line, mut counted) = (1, 0);
        while objects.len() <= wanted.most_rows
            && let Some(object) = stream.next().transpose().map_err(not_json)?
        {
            let start = stream.byte_offset() - object.get().len();
            line += text[counted..start].matches('\n').count() as u32;
            counted = start;
            if objects.last().is_some_and(|(last, _)| *last == line) {
                return Err(format!(
                    "row {line} holds two objects. Write one on each line"
                ));
            }
            objects.push((line, object));
        }
        objects
    };
    if objects.len() > wanted.most_rows {
        return Err(grid::too_many_rows(wanted));
    }
    let (mut rows, mut unused) = (Vec::new(), BTreeSet::new());
    for (number, object) in objects {
        let fields: BTreeMap<String, &RawValue> =
            serde_json::from_str(object.get()).map_err(|_| {
                format!("row {number} is not an object. Write it as {{\"name\": \"value\"}}")
            })?;
        let field = |column: &Column| {
            let mut named = fields
                .iter()
                .filter(|(name, _)| key(name) == key(&column.name));
            let (_, value) = named.next()?;
            Some(if named.next().is_some() {
                Err("is there twice. Delete one".into())
            } else {
                cell(value)
            })
        };
        let mut row = grid::row(number, wanted.columns.iter().map(field), wanted)?;
        let in_order: serde_json::Map<_, _> =
            serde_json::from_str(object.get()).unwrap_or_default();
        let column = |name: &String| match wanted
            .columns
            .iter()
            .find(|column| key(&column.name) == key(name))
        {
            Some(column) => (column.name.clone(), None),
            None => (
                name.clone(),
                fields
                    .get(name)
                    .map(|value| cell(value).map_or_else(|_| value.get().into(), |cell| cell.text)),
            ),
        };
        row.layout = in_order.keys().map(column).collect();
        rows.push(row);
        let is_unused = |name: &String| {
            wanted
                .columns
                .iter()
                .all(|column| key(&column.name) != key(name))
        };
        unused.extend(fields.into_keys().filter(is_unused));
    }
    Ok(Sheet {
        rows,
        remarks: grid::unused_remark(&Vec::from_iter(unused)),
    })
}

/// A number stays as it is written: `24.90` keeps its zero, and a long id all of its digits.
fn cell(value: &RawValue) -> Cell {
    match value.get() {
        "null" => Ok(Text::default()),
        text if text.starts_with('"') => serde_json::from_str::<String>(text)
            .map(|text| text.as_str().into())
            .map_err(|error| format!("is not text: {error}")),
        text if text.starts_with(['[', '{']) => {
            Err("is a list or an object. Give a text or a number".into())
        }
        text => Ok(Text::number(match text.parse::<f64>() {
            // Python writes 0.00001 as 1e-05.
            Ok(number) if text.contains(['e', 'E']) && (1e-15..1e15).contains(&number.abs()) => {
                number.to_string()
            }
            _ => text.into(),
        })),
    }
}

#[test]
fn a_number_loses_only_its_exponent() {
    let read = |json: &str| cell(serde_json::from_str(json).unwrap()).unwrap().text;
    assert_eq!(
        ["1.25E+01", "1e-05", "24.90"].map(read),
        ["12.5", "0.00001", "24.90"]
    );
}
