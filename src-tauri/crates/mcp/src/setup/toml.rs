//! Edits TOML in place.

use rmcp::model::JsonObject;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use super::entry::{Entry, SERVER};

pub fn merge(text: &str, entry: &Entry) -> Result<String, String> {
    let mut document: DocumentMut = text
        .parse()
        .map_err(|error: toml_edit::TomlError| error.to_string())?;
    let server = child(child(document.as_item_mut(), entry.servers)?, SERVER)?;
    for key in &entry.stale {
        table(server)?.remove(key);
    }
    fill(server, &entry.fields)?;
    let merged = document.to_string();
    // The parser forgets which line ends it read.
    Ok(if text.contains("\r\n") {
        merged.replace("\r\n", "\n").replace('\n', "\r\n")
    } else {
        merged
    })
}

fn table(item: &mut Item) -> Result<&mut dyn TableLike, String> {
    item.as_table_like_mut()
        .ok_or_else(|| "it holds no table".into())
}

fn child<'a>(parent: &'a mut Item, key: &str) -> Result<&'a mut Item, String> {
    let empty = if parent.is_inline_table() {
        toml_edit::value(toml_edit::InlineTable::new())
    } else {
        let mut empty = Table::new();
        empty.set_implicit(true);
        Item::Table(empty)
    };
    let child = table(parent)?.entry(key).or_insert(empty);
    if child.is_table_like() {
        Ok(child)
    } else {
        Err(format!("its {key:?} is not a table"))
    }
}

fn fill(item: &mut Item, fields: &JsonObject) -> Result<(), String> {
    for (key, value) in fields {
        if let Value::Object(fields) = value {
            fill(child(item, key)?, fields)?;
            continue;
        }
        let mut new = plain(value);
        match table(item)?.get_mut(key).and_then(Item::as_value_mut) {
            // The user may have named more.
            Some(toml_edit::Value::Array(names)) if key == "env_vars" => {
                for name in value
                    .as_array()
                    .into_iter()
                    .flatten()
                    .filter_map(Value::as_str)
                {
                    if names.iter().all(|known| known.as_str() != Some(name)) {
                        names.push(name);
                    }
                }
            }
            Some(old) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            None => drop(table(item)?.insert(key, Item::Value(new))),
        }
    }
    Ok(())
}

/// An entry's values are strings and lists of them.
fn plain(value: &Value) -> toml_edit::Value {
    match value {
        Value::Array(items) => items.iter().map(plain).collect(),
        _ => value.as_str().unwrap_or_default().into(),
    }
}
