//! Results as CSV.

use serde_json::{Map, Value};

pub type Record = Map<String, Value>;

/// A run's values as records, each beginning with `leading`. A table gives one for each of its rows, with the
/// single values beside it; several tables follow one another, and the column `table` tells them apart.
pub fn records_of(leading: &Record, values: &Record) -> Vec<Record> {
    let tables: Vec<_> = values
        .iter()
        .filter_map(|(name, value)| Some((name, value.as_array()?)))
        .collect();
    let mut base = leading.clone();
    values
        .iter()
        .filter(|(_, value)| !value.is_array())
        .for_each(|(name, value)| add(&mut base, name, value));
    let mut records = Vec::new();
    for (name, row) in tables
        .iter()
        .flat_map(|(name, rows)| rows.iter().map(move |row| (*name, row)))
    {
        let mut record = base.clone();
        if tables.len() > 1 {
            add(&mut record, "table", &name.as_str().into());
        }
        match row {
            Value::Object(cells) => cells
                .iter()
                .for_each(|(column, cell)| add(&mut record, column, cell)),
            single => add(&mut record, name, single),
        }
        records.push(record);
    }
    if records.is_empty() && !base.is_empty() {
        vec![base]
    } else {
        records
    }
}

/// Under a name that the record does not have yet: `status`, `status_2`.
pub fn add(record: &mut Record, name: &str, value: &Value) {
    let mut names =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}_{number}")));
    record.insert(
        names
            .find(|name| !record.contains_key(name))
            .unwrap_or_default(),
        value.clone(),
    );
}

pub fn to_csv(records: &[Record]) -> String {
    let mut columns: Vec<&String> = Vec::new();
    for name in records.iter().flat_map(Record::keys) {
        if !columns.contains(&name) {
            columns.push(name);
        }
    }
    if columns.is_empty() {
        return String::new();
    }
    let header = columns.iter().map(|name| inert(name)).collect::<Vec<_>>();
    let rows = records
        .iter()
        .map(|record| columns.iter().map(|name| cell(record.get(*name))).collect());
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing rows of one width to memory cannot fail.
    std::iter::once(header)
        .chain(rows)
        .for_each(|row| drop(writer.write_record(row)));
    String::from_utf8(writer.into_inner().unwrap_or_default()).unwrap_or_default()
}

pub(crate) fn cell(value: Option<&Value>) -> String {
    match value {
        None | Some(Value::Null) => String::new(),
        Some(Value::String(text)) => inert(text),
        Some(other) => inert(&other.to_string()),
    }
}

/// An apostrophe keeps a spreadsheet from running a page's words as a formula. A negative number needs none.
pub(crate) fn inert(text: &str) -> String {
    // A terminal would obey an escape code.
    let text = &text.replace(
        |c: char| c.is_control() && !"\t\n\r".contains(c),
        "\u{fffd}",
    );
    let is_amount = |rest: &str| {
        !rest.is_empty() && rest.chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
    };
    let is_formula = text
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_formula && !text.strip_prefix('-').is_some_and(is_amount)
        || text.starts_with(['\t', '\r'])
    {
        format!("'{text}")
    } else {
        text.into()
    }
}
