//! Reads the words and values of one line, and knows the column of each.

use serde_json::{Map, Value};

use super::FileError;

const CURLY: [char; 3] = ['“', '”', '„'];

pub type Fields = Map<String, Value>;

/// The line as it was before a word processor curled all of its quotes.
pub fn straightened(line: &str) -> String {
    if line.contains('"') {
        line.into()
    } else {
        line.replace(CURLY, "\"")
    }
}

pub struct Cursor {
    number: usize,
    text: String,
    at: usize,
    /// Where the last thing that was read begins.
    mark: usize,
}

impl Cursor {
    pub fn new(number: usize, line: &str) -> Self {
        Self {
            number,
            text: straightened(line),
            at: 0,
            mark: 0,
        }
    }

    pub fn error(&self, problem: impl Into<String>) -> FileError {
        FileError {
            line: self.number,
            column: self.text[..self.mark].chars().count() + 1,
            problem: problem.into(),
        }
    }

    /// What is left, which also becomes the place of an error.
    pub fn rest(&mut self) -> &str {
        self.at = self.text.len() - self.text[self.at..].trim_start().len();
        self.mark = self.at;
        self.text[self.at..].trim_end()
    }

    pub fn is_at_end(&mut self) -> bool {
        self.rest()
            .split_whitespace()
            .next()
            .is_none_or(|word| word == "#")
    }

    pub fn end(&mut self) -> Result<(), FileError> {
        if self.is_at_end() {
            Ok(())
        } else {
            Err(self.error("there is more on the line than it takes"))
        }
    }

    pub fn word(&mut self) -> String {
        let word = self
            .rest()
            .split_whitespace()
            .next()
            .unwrap_or_default()
            .to_owned();
        self.at += word.len();
        word
    }

    /// One word, or a text in quotes.
    pub fn text(&mut self, what: &str) -> Result<String, FileError> {
        if self.is_at_end() {
            return Err(self.error(format!("{what} is missing")));
        }
        if !self.rest().starts_with('"') {
            return Ok(self.word());
        }
        Ok(self.value()?.as_str().unwrap_or_default().to_owned())
    }

    /// The rest of the line, which needs no quotes.
    pub fn phrase(&mut self, what: &str) -> Result<String, FileError> {
        if self.is_at_end() || self.rest().starts_with('"') {
            return self.text(what);
        }
        let phrase = self
            .rest()
            .split(" # ")
            .next()
            .unwrap_or_default()
            .trim_end()
            .to_owned();
        self.at += phrase.len();
        Ok(phrase)
    }

    fn value(&mut self) -> Result<Value, FileError> {
        let mut values = serde_json::Deserializer::from_str(self.rest()).into_iter::<Value>();
        let (value, length) = (values.next(), values.byte_offset());
        let Some(Ok(value)) = value else {
            return Err(self.error(
                r#"a value is "text" with its closing quote, a number, true, false or a [list]"#,
            ));
        };
        self.at += length;
        Ok(value)
    }

    /// A text for each of `leading`, then any of `known` as `name=value`, up to the end of the line.
    pub fn fields(
        &mut self,
        leading: &[&str],
        known: impl Fn(&str) -> bool,
    ) -> Result<Fields, FileError> {
        let (mut fields, start) = (Fields::new(), self.mark);
        for name in leading {
            fields.insert((*name).into(), self.text(&format!("its {name}"))?.into());
        }
        while !self.is_at_end() {
            let name = self.rest().split_once('=').map(|(name, _)| name.to_owned());
            let Some(name) = name.filter(|name| known(&name.to_lowercase())) else {
                return Err(self.error(
                    "this is no name=value that the line takes. Correct it, or leave it out",
                ));
            };
            self.at += name.len() + 1;
            fields.insert(name.to_lowercase(), self.value()?);
        }
        self.mark = start;
        Ok(fields)
    }
}
