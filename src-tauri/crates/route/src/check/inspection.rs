//! Holds a write against its step's contract, before it leaves.

use super::observed::{Exchange, ExchangeKind};
use super::pattern::fits;
use super::traffic::Traffic;
use crate::syntax::quote;
use crate::wire::{Field, Payload, RouteValue};
use crate::words::clip;
use crate::{Carried, LearnedWrite, Spelling};

/// Which writes a step may send.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Scrutiny {
    /// Any, as long as none changes or lacks a value of the contract.
    #[default]
    Values,
    /// Only those of the contract. Its control is a repair, and has yet to prove that it does the same.
    Proof,
    /// None: it was seen to send none, and this is a dry run.
    NoWrites,
    /// None, and nothing else that could act: its write is only to be looked at.
    Rehearsal,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Breach {
    #[error("{request} {}", match .instead {
        Some((field, text)) if field.is_empty() => format!("says {}, which lacks {}", quote(text), quote(.value)),
        Some((field, text)) => format!("has {field} = {} in place of {}", quote(text), quote(.value)),
        None => format!("lacks {}", quote(.value)),
    })]
    Lacks {
        request: String,
        value: String,
        instead: Option<(String, String)>,
    },
    #[error("it sends {request}, and the step {}", if .learned.is_empty() { "sent nothing".into() } else { format!("sent {learned}") })]
    OtherWrite { request: String, learned: String },
}

/// A contract with this run's inputs and values.
#[derive(Debug, Clone, Default)]
pub struct Inspection {
    pub writes: Vec<LearnedWrite>,
    pub values: Vec<RouteValue>,
    pub scrutiny: Scrutiny,
    /// The step types this, and a write may leave before all of it is there.
    pub typing: Option<String>,
    /// `Route::background`.
    pub background: Vec<String>,
}

impl LearnedWrite {
    pub fn is(&self, write: &Exchange) -> bool {
        self.method == write.method
            && self.operation == write.payload.operation
            && fits(&self.pattern, &write.url)
    }
}

impl Inspection {
    /// Whether it is kept from leaving.
    pub fn drops(&self, request: &Exchange) -> bool {
        match self.scrutiny {
            // A form or a button may have come to act by a plain request for a page.
            Scrutiny::Rehearsal => {
                request.is_write()
                    || matches!(request.kind, ExchangeKind::Page | ExchangeKind::Frame)
            }
            Scrutiny::NoWrites => request.is_write(),
            _ => self.breach(request).is_some(),
        }
    }

    /// Whether it is the step's doing and the site's concern, as far as anything shows.
    pub fn concerns(&self, request: &Exchange) -> bool {
        let is_learned = self.writes.iter().any(|learned| learned.is(request));
        request.is_write()
            && !request.from_timer_loop
            && (is_learned
                || !Traffic {
                    background: &self.background,
                }
                .is_background(request))
    }

    pub fn breach(&self, write: &Exchange) -> Option<Breach> {
        if !self.concerns(write) {
            return None;
        }
        let mut own = self
            .writes
            .iter()
            .filter(|learned| learned.is(write))
            .map(|learned| {
                self.lack(learned, write, true)
                    .or_else(|| self.other_code(learned, write))
            });
        if let Some(first) = own.next() {
            return first.filter(|_| own.all(|lack| lack.is_some()));
        }
        if self.scrutiny != Scrutiny::Values {
            let learned = self
                .writes
                .first()
                .map(LearnedWrite::in_words)
                .unwrap_or_default();
            let request = format!("{write} {}", write.payload.operation)
                .trim_end()
                .into();
            return Some(Breach::OtherWrite { request, learned });
        }
        if let Some(breach) = self
            .writes
            .iter()
            .find_map(|learned| self.other_record(learned, write))
        {
            return Some(breach);
        }
        // Its address may be new. A form is the step's write all the same, and so is what has one of its fields.
        let is_changed = |breach: &Breach| {
            write.kind == ExchangeKind::Page
                || matches!(breach, Breach::Lacks { instead: Some((field, _)), .. } if !field.is_empty())
        };
        let lacks: Option<Vec<_>> = self
            .writes
            .iter()
            .filter(|learned| !learned.carries.is_empty())
            .map(|learned| self.lack(learned, write, true))
            .collect();
        lacks?.into_iter().find(is_changed)
    }

    /// Two buttons of one form send the same values to the same address.
    fn other_code(&self, learned: &LearnedWrite, write: &Exchange) -> Option<Breach> {
        let differs = |field: &&Field| {
            let codes = learned.codes.get(&field.name).zip(field.code());
            codes.is_some_and(|(was, is)| *was != is)
        };
        let field = write
            .payload
            .fields()
            .filter(|_| self.scrutiny == Scrutiny::Proof)
            .find(differs)?;
        Some(Breach::OtherWrite {
            request: format!(
                "{write} with {} = {}",
                field.last_name(),
                quote(&field.text)
            ),
            learned: "something else there".into(),
        })
    }

    /// The learned write, but for the part of its path where one of the route's values belongs.
    fn other_record(&self, learned: &LearnedWrite, write: &Exchange) -> Option<Breach> {
        let mut in_path = learned
            .carries
            .iter()
            .filter(|carried| carried.field == "path");
        in_path.find_map(|carried| {
            let value = self
                .values
                .iter()
                .rfind(|value| value.template == carried.value)?;
            let parts = learned.pattern.split('/').map(|part| {
                if part.eq_ignore_ascii_case(&value.text) {
                    "*"
                } else {
                    part
                }
            });
            let any_record = LearnedWrite {
                pattern: parts.collect::<Vec<_>>().join("/"),
                ..learned.clone()
            };
            any_record.is(write).then(|| Breach::Lacks {
                request: write.to_string(),
                value: clip(&value.text, 80),
                instead: None,
            })
        })
    }

    /// Once they have left: a value that none of the step's writes has carried. A frame cannot be held before.
    pub fn shortfall(&self, writes: &[&Exchange]) -> Option<Breach> {
        self.writes.iter().find_map(|learned| {
            let own: Vec<_> = writes.iter().filter(|write| learned.is(write)).collect();
            // A write that the page has left out is for the check to judge.
            let may_have_moved = |write: &&&Exchange| {
                own.is_empty() && !self.writes.iter().any(|other| other.is(write))
            };
            let lacks = own
                .iter()
                .copied()
                .chain(writes.iter().filter(may_have_moved))
                .map(|write| self.lack(learned, write, false));
            lacks.collect::<Option<Vec<_>>>()?.pop()
        })
    }

    /// The route's values in a write, each with its field's name.
    pub fn carried_by(&self, write: &Exchange) -> Vec<(String, String)> {
        let found = self
            .values
            .iter()
            .filter_map(|value| value.learn(write.payload.fields()));
        let mut carried: Vec<_> = found
            .map(|(field, _)| (field.last_name().to_owned(), clip(&field.text, 200)))
            .collect();
        let mut seen = std::collections::HashSet::new();
        carried.retain(|pair| seen.insert(pair.clone()));
        carried
    }

    fn lack(
        &self,
        learned: &LearnedWrite,
        write: &Exchange,
        may_be_partial: bool,
    ) -> Option<Breach> {
        let payload = &*write.payload;
        let has_old_field = learned.carries.iter().any(|carried| {
            in_place_of(carried, payload).is_some_and(|field| !field.name.is_empty())
        });
        if payload.is_opaque || payload.has_token() && !learned.had_token && !has_old_field {
            return None;
        }
        learned.carries.iter().find_map(|carried| {
            let value = self.values.iter().rfind(|value| {
                value.template == carried.value && (value.is_entered || !carried.entered)
            })?;
            let is_unknown = !value.is_checkable()
                || carried.spellings == [Spelling::OptionValue] && value.option_value.is_none();
            let instead = in_place_of(carried, payload);
            let is_partial = may_be_partial
                && self.typing.as_ref() == Some(&value.template)
                && instead.is_some_and(|field| {
                    field.name.is_empty() || value.text.starts_with(&field.text)
                });
            (!is_unknown && !is_partial && !carries(payload, carried, value, learned)).then(|| {
                Breach::Lacks {
                    request: write.to_string(),
                    value: clip(&value.as_sent(&carried.spellings), 80),
                    instead: instead.map(|field| (field.last_name().into(), clip(&field.text, 80))),
                }
            })
        })
    }
}

/// The field that stands where the value stood, though its nesting may be new.
fn in_place_of<'a>(carried: &Carried, payload: &'a Payload) -> Option<&'a Field> {
    let old = Field::new(&carried.field, "");
    let fields = || payload.fields().filter(|field| field.name != "path");
    fields()
        .find(|field| field.name == old.name)
        .or_else(|| fields().find(|field| field.last_name() == old.last_name()))
}

fn carries(
    payload: &Payload,
    carried: &Carried,
    value: &RouteValue,
    learned: &LearnedWrite,
) -> bool {
    // One option is sent by its label, and the next by a code.
    let spellings = || {
        carried
            .spellings
            .iter()
            .copied()
            .chain([Spelling::OptionValue])
    };
    let value = &RouteValue {
        day_first: carried.day_first,
        ..value.clone()
    };
    let has_own_field = payload.fields().any(|field| field.name == carried.field);
    let is_anothers = |field: &Field| {
        has_own_field
            && field.name != carried.field
            && learned
                .carries
                .iter()
                .any(|other| other.field == field.name)
    };
    let has_it = |field: &Field| spellings().any(|spelling| value.stands_in(field, spelling));
    // An editor may send each paragraph in a field of its own.
    let joined = || {
        let name = Field::new(&carried.field, "");
        let parts = payload
            .fields()
            .filter(|field| field.last_name() == name.last_name());
        Field::new(
            "",
            &parts
                .map(|field| field.text.as_str())
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let is_by_code = |field: &Field| {
        field.name != carried.field
            && has_own_field
            && !carried.spellings.iter().any(|spelling| {
                *spelling != Spelling::OptionValue && value.stands_in(field, *spelling)
            })
    };
    payload
        .fields()
        .any(|field| has_it(field) && !is_anothers(field) && !is_by_code(field))
        || has_it(&joined())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::learn_writes;

    fn post(path: &str, body: &str) -> Exchange {
        let url = format!("http://a.test{path}");
        let payload = Payload::read(&url, Some(body.as_bytes())).into();
        Exchange {
            method: "POST".into(),
            url,
            payload,
            status: Some(200),
            ..Exchange::default()
        }
    }

    fn values(from: &str, to: &str, amount: &str) -> Vec<RouteValue> {
        let value = |(template, text): (&str, &str)| RouteValue {
            day_first: None,
            template: template.into(),
            text: text.into(),
            is_entered: true,
            option_value: None,
        };
        [
            ("{{from}}", from),
            ("{{to}}", to),
            ("{{amount}}", amount),
            ("unsent", "unsent"),
        ]
        .map(value)
        .into()
    }

    #[test]
    fn a_write_may_change_its_form_but_not_its_values() {
        let first = post("/pay", "from=Ada&to=Bob&amount=125");
        let writes = learn_writes(
            &[&first],
            "http://a.test/",
            &values("Ada", "Bob", "125"),
            &Default::default(),
            |_| false,
        );
        let inspection = Inspection {
            writes,
            values: values("Cy", "Di", "7.5"),
            ..Inspection::default()
        };
        let cipher = "QUJD".repeat(30);
        for (path, body, breach) in [
            ("/pay", "amount=7.50&to=Di&from=Cy&t=81", None),
            (
                "/pay",
                r#"{"transfer":{"payer":"Cy","payee":"Di","sum":7.5}}"#,
                None,
            ),
            ("/pay", "\0\u{1}", None),
            ("/pay", &cipher, None),
            ("/log", "clicked=1", None),
            (
                "/pay",
                "from=Cy&to=Di&amount=750",
                Some(r#"POST /pay has amount = "750" in place of "7.5""#),
            ),
            (
                "/pay",
                "from=Di&to=Cy&amount=7.5",
                Some(r#"POST /pay has from = "Di" in place of "Cy""#),
            ),
            (
                "/pay",
                "from=Cy&amount=7.5",
                Some(r#"POST /pay lacks "Di""#),
            ),
            (
                "/v2/pay",
                r#"{"a":{"from":"Eve"}}"#,
                Some(r#"POST /v2/pay has from = "Eve" in place of "Cy""#),
            ),
        ] {
            assert_eq!(
                inspection
                    .breach(&post(path, body))
                    .map(|breach| breach.to_string())
                    .as_deref(),
                breach,
                "{body}"
            );
        }
        let proof = Inspection {
            scrutiny: Scrutiny::Proof,
            ..inspection
        };
        assert!(
            proof.drops(&post("/wipe", ""))
                && !proof.drops(&post("/pay", "from=Cy&to=Di&amount=7.5"))
        );
    }
}
