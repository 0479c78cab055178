//! Whether the body of an answer tells of a refusal, whatever its status says.

use std::fmt;

use super::fields::{Field, LARGEST_BODY, add_json, are_cut_short, json_of};
use super::payload::Payload;
use super::spelling::numbers_in;
use crate::words::{
    clip, holds_words, names_a_kind, names_a_reason, names_an_error, names_an_outcome,
    names_success, says_failure, says_refused, says_success,
};

/// The sign of an answer that had errors even when it was learned.
const ERRORS: &str = "errors";
/// Deeper down lies the data, which may say anything.
const DEEPEST_SIGN: usize = 3;
const LONGEST_PLAIN_ANSWER: usize = 200;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Json,
    Page,
    Text,
}

#[derive(Clone, PartialEq)]
pub struct AnswerBody {
    format: Format,
    fields: Vec<Field>,
}

/// No log may show a body.
impl fmt::Debug for AnswerBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AnswerBody").finish_non_exhaustive()
    }
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Refusal {
    #[error("an error{}", in_quotes(.words))]
    Error { words: String },
    #[error("{field} = {now}, where it was {was}{}", in_quotes(.words))]
    Flag {
        field: String,
        was: String,
        now: String,
        words: String,
    },
    #[error("a web page, where it was data")]
    Page,
}

fn in_quotes(words: &str) -> String {
    if words.is_empty() {
        String::new()
    } else {
        format!(": {}", crate::syntax::quote(words))
    }
}

impl AnswerBody {
    /// `None` for one that is huge or binary. A stream of events or of lines counts as all of its parts.
    pub fn read(body: &[u8]) -> Option<Self> {
        let text = str::from_utf8(body)
            .ok()
            .filter(|text| text.len() <= LARGEST_BODY)?
            .trim();
        if text.starts_with('<') {
            return Some(Self {
                format: Format::Page,
                fields: Vec::new(),
            });
        }
        let lines = || {
            text.lines()
                .filter_map(|line| json_of(line.strip_prefix("data:").unwrap_or(line)))
                .collect()
        };
        let (parts, mut fields): (Vec<_>, _) = (
            json_of(text).map_or_else(lines, |whole| vec![whole]),
            Vec::new(),
        );
        parts
            .iter()
            .for_each(|part| add_json(&mut fields, "", part));
        let events = text.lines().filter_map(|line| line.strip_prefix("event:"));
        fields.extend(events.map(|event| Field::new("event", event.trim())));
        if parts.is_empty() && text.len() <= LONGEST_PLAIN_ANSWER {
            fields.push(Field::new("", text));
        }
        Some(Self {
            format: if parts.is_empty() {
                Format::Text
            } else {
                Format::Json
            },
            fields,
        })
    }

    /// Stands for all of its data, in the same way in every release. Nothing unless all of that is known.
    pub fn checksum(&self) -> Option<u32> {
        let bytes = self.fields.iter().flat_map(|field| {
            field
                .name
                .bytes()
                .chain([0])
                .chain(field.text.bytes())
                .chain([0])
        });
        (self.format == Format::Json && !are_cut_short(&self.fields)).then(|| {
            bytes.fold(1, |sum: u32, byte| {
                sum.wrapping_mul(16_777_619) ^ u32::from(byte)
            })
        })
    }

    fn telling(&self) -> impl Iterator<Item = &Field> {
        self.fields
            .iter()
            .filter(|field| field.depth() <= DEEPEST_SIGN + 1)
    }

    /// What later answers are held against. It has the names of flags, and none of the data.
    pub fn signs(&self, sent: &Payload) -> Vec<String> {
        let flags: Vec<_> = self
            .fields
            .iter()
            .filter(|field| field.depth() == 1 && is_flag(field))
            .collect();
        let tells = |field: &&Field| match field.text.as_str() {
            // An answer that is little more than one flag can only mean that it worked.
            "true" => {
                field.depth() <= DEEPEST_SIGN && names_success(field.last_name())
                    || self.fields.len() <= 2 && flags == [*field]
            }
            text => {
                field.depth() <= 2
                    && names_an_outcome(field.last_name())
                    && is_code_of_success(text)
            }
        };
        let unique = |field: &&Field| {
            self.fields
                .iter()
                .all(|other| other.name != field.name || other.text == field.text)
        };
        let mut signs: Vec<_> = self
            .telling()
            .filter(tells)
            .filter(unique)
            .map(|field| format!("{}={}", field.name, field.text))
            .collect();
        signs.dedup();
        signs.truncate(4);
        signs.extend((self.format == Format::Json).then(|| "json".into()));
        signs.extend(self.error(sent).map(|_| ERRORS.into()));
        signs
    }

    pub fn refusal(&self, signs: &[String], sent: &Payload) -> Option<Refusal> {
        if self.format == Format::Page {
            return signs
                .iter()
                .any(|sign| sign == "json")
                .then_some(Refusal::Page);
        }
        let changed = signs
            .iter()
            .filter_map(|sign| sign.rsplit_once('='))
            .find_map(|(name, was)| {
                let is_as_good = |now: &str| {
                    now == was
                        || was != "true"
                            && is_code_of_success(now)
                            && (now.len() > 1 || was.len() > 1)
                };
                let now = self.fields.iter().find(|field| {
                    field.name == name && !is_as_good(&field.text) && !is_echo(field, sent)
                })?;
                Some(Refusal::Flag {
                    field: name.into(),
                    was: was.into(),
                    now: clip(&now.text, 40),
                    words: self.words(),
                })
            });
        let error = || {
            self.error(sent)
                .filter(|_| !signs.iter().any(|sign| sign == ERRORS))
        };
        changed.or_else(|| {
            error().map(|_| Refusal::Error {
                words: self.words(),
            })
        })
    }

    /// It has errors, and no data beside them.
    pub fn is_only_an_error(&self, sent: &Payload) -> bool {
        self.format == Format::Json
            && self.error(sent).is_some_and(|field| field.depth() <= 2)
            && !self
                .fields
                .iter()
                .any(|field| field.name.starts_with("data."))
    }

    fn error(&self, sent: &Payload) -> Option<&Field> {
        self.telling().find(|field| {
            let text = field.text.as_str();
            let is_set = !["", "false"].contains(&text) && !is_code_of_success(text) || text == "1";
            let is_tag = field.depth() == 1
                && (field.name.is_empty()
                    || names_an_outcome(&field.name)
                    || names_a_kind(&field.name));
            match self.format {
                Format::Text if field.name.is_empty() => {
                    says_failure(text) && !is_echo(field, sent)
                }
                _ => {
                    field.name.split('.').take(DEEPEST_SIGN).any(names_an_error) && is_set
                        || is_tag && says_refused(text) && !is_echo(field, sent)
                        || field.depth() == 1 && names_success(&field.name) && text == "false"
                }
            }
        })
    }

    /// The site's own reason, if it gives one.
    pub fn words(&self) -> String {
        let is_worded =
            |field: &&Field| field.text.contains(char::is_alphabetic) && !is_flag(field);
        let worded = || self.telling().filter(is_worded);
        let reason = worded().find(|field| names_a_reason(field.last_name()));
        let error = || worded().find(|field| field.name.split('.').any(names_an_error));
        let sentence = || worded().find(|field| field.text.contains(' '));
        reason
            .or_else(error)
            .or_else(sentence)
            .map(|field| clip(&field.text, 160))
            .unwrap_or_default()
    }

    /// Whether it has the value that a page shows, which may be rounded or in larger units. `None` if it cannot tell.
    pub fn holds(&self, shown: &str) -> Option<bool> {
        if self.format != Format::Json || are_cut_short(&self.fields) {
            return None;
        }
        let figure = shown.trim_matches(|c: char| !c.is_ascii_digit());
        let decimals = figure
            .rsplit_once(['.', ','])
            .map_or(0, |(_, fraction)| fraction.len());
        let (slack, numbers) = (0.51 / 10f64.powi(decimals as i32), numbers_in(figure));
        let is_it = |own: f64| {
            numbers.iter().any(|shown| {
                [1.0, 0.01, 100.0]
                    .iter()
                    .any(|unit| (own.abs() * unit - shown).abs() <= slack)
            })
        };
        Some(self.fields.iter().any(|field| {
            holds_words(&field.text, shown) || numbers_in(&field.text).into_iter().any(is_it)
        }))
    }
}

fn is_flag(field: &Field) -> bool {
    ["true", "false"].contains(&field.text.as_str())
}

/// Sites count from 0 or from 1, or as HTTP does.
fn is_code_of_success(text: &str) -> bool {
    let is_word = text.len() <= 12 && !text.contains(' ');
    text.parse()
        .is_ok_and(|code: u32| matches!(code, 0 | 1 | 200..300))
        || is_word && (text.eq_ignore_ascii_case("ok") || says_success(text))
}

/// A record that was set to "rejected" comes back so.
fn is_echo(field: &Field, sent: &Payload) -> bool {
    field.text.contains(char::is_alphabetic)
        && !is_flag(field)
        && sent
            .fields()
            .any(|own| own.text.eq_ignore_ascii_case(&field.text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(body: &str) -> AnswerBody {
        AnswerBody::read(body.as_bytes()).unwrap()
    }

    #[test]
    fn an_answer_is_judged_by_the_one_that_was_learned() {
        let sent = Payload::read("", Some(b"state=declined"));
        for (learned, as_good, refused, said) in [
            (
                r#"{"data":{"a":{"id":7}}}"#,
                r#"{"data":{"a":{"errors":[]}},"cost":3}"#,
                r#"{"errors":[{"message":"No"}]}"#,
                r#"an error: "No""#,
            ),
            (
                r#"{"data":{"a":{"userErrors":[]}}}"#,
                "{}",
                r#"{"data":{"a":{"userErrors":[{"message":"Taken"}]}}}"#,
                r#"an error: "Taken""#,
            ),
            (
                r#"{"jsonrpc":"2.0","result":1}"#,
                r#"{"result":1,"error":null}"#,
                r#"{"error":{"code":-32000,"message":"Locked"}}"#,
                r#"an error: "Locked""#,
            ),
            (
                r#"{"erfolg":true}"#,
                r#"{"erfolg":true,"neu":false}"#,
                r#"{"erfolg":false}"#,
                "erfolg = false, where it was true",
            ),
            (
                r#"{"code":0,"msg":""}"#,
                r#"{"code":0,"id":5}"#,
                r#"{"code":1,"msg":"No stock"}"#,
                r#"code = 1, where it was 0: "No stock""#,
            ),
            (
                r#"{"status":"created"}"#,
                r#"{"status":"declined"}"#,
                r#"{"status":"held"}"#,
                "status = held, where it was created",
            ),
            (
                r#"{"id":1}"#,
                "",
                "<!doctype html>",
                "a web page, where it was data",
            ),
            (
                "data: {\"n\":1}\n\n",
                "data: {\"n\":2}\n\n",
                "data: {\"n\":1}\n\nevent: error\ndata: {}\n\n",
                "an error",
            ),
            (
                r#"42["saved",{}]"#,
                r#"42["saved",{"n":2}]"#,
                r#"42["error",{"message":"Full"}]"#,
                r#"an error: "Full""#,
            ),
            (
                r#"{"data":{"a":1},"errors":["Old field"],"ok":true}"#,
                r#"{"errors":["Older"]}"#,
                r#"{"ok":false}"#,
                "ok = false, where it was true",
            ),
        ] {
            let signs = read(learned).signs(&sent);
            assert_eq!(read(as_good).refusal(&signs, &sent), None, "{as_good}");
            assert_eq!(
                read(refused)
                    .refusal(&signs, &sent)
                    .map(|refusal| refusal.to_string())
                    .as_deref(),
                Some(said)
            );
        }
    }

    #[test]
    fn a_value_may_be_rounded_or_in_cents() {
        let answer = read(r#"{"balance":1310.456,"cents":-995,"name":"Ada Lund"}"#);
        let shown = [
            "€1,310.46",
            "1.310,46 €",
            "-$9.95",
            "Ada Lund",
            "0.00",
            "1,310.50",
        ];
        assert_eq!(
            shown.map(|shown| answer.holds(shown).unwrap()),
            [true, true, true, true, false, false]
        );
    }
}
