//! From the writes that a step caused, to its contract.

use super::observed::Exchange;
use super::pattern::request_pattern;
use crate::template::Inputs;
use crate::wire::{Field, Refusal, RouteValue};
use crate::{Carried, LearnedWrite};

const MOST_WRITES: usize = 12;
const MOST_CODES: usize = 16;
const MOST_FRAMES: usize = 4;

/// `from` is the address of the page that sent them.
pub fn learn_writes(
    writes: &[&Exchange],
    from: &str,
    values: &[RouteValue],
    inputs: &Inputs,
    is_secret: impl Fn(&str) -> bool,
) -> Vec<LearnedWrite> {
    let mut learned: Vec<LearnedWrite> = Vec::new();
    for write in writes {
        let payload = &*write.payload;
        let is_newest = |value: &&RouteValue| {
            values
                .iter()
                .rfind(|other| other.template == value.template)
                .is_some_and(|last| std::ptr::eq(last, *value))
        };
        let carries = values.iter().filter(is_newest).filter_map(|value| {
            let (field, spellings) = value.learn(payload.fields())?;
            Some(Carried {
                value: value.template.clone(),
                field: field.name.clone(),
                spellings,
                entered: value.is_entered,
                day_first: value.order_in(field),
            })
        });
        let mut answer: Vec<_> = write
            .answers
            .iter()
            .flat_map(|answer| answer.signs(payload))
            .collect();
        answer.sort();
        answer.dedup();
        // One frame may say "started" where the next says "running".
        let holds_for_all = |sign: &String| {
            let signs = [sign.clone()];
            write.answers.iter().all(|answer| {
                !matches!(
                    answer.refusal(&signs, payload),
                    Some(Refusal::Flag { .. } | Refusal::Page)
                )
            })
        };
        answer.retain(holds_for_all);
        // A binary frame's shape is its data, so only the last can be expected again.
        let frames = write
            .frames
            .iter()
            .rev()
            .enumerate()
            .filter(|(at, shape)| *at == 0 || shape.starts_with('t'));
        let carries: Vec<_> = carries.collect();
        let is_fixed = |field: &&Field| {
            payload
                .fields()
                .filter(|other| other.name == field.name)
                .count()
                == 1
                && carries.iter().all(|carried| carried.field != field.name)
                && !is_secret(&field.text)
        };
        let codes = payload
            .fields()
            .filter(|field| field.code().is_some())
            .take(MOST_CODES)
            .filter(is_fixed);
        let new = LearnedWrite {
            codes: codes
                .filter_map(|field| Some((field.name.clone(), field.code()?)))
                .collect(),
            is_relayed: write.is_relayed,
            method: write.method.clone(),
            pattern: request_pattern(&write.url, from, inputs),
            operation: payload.operation.clone(),
            carries,
            had_token: payload.has_token(),
            answer,
            frames: frames
                .take(MOST_FRAMES)
                .map(|(_, shape)| shape.clone())
                .collect(),
        };
        learned.retain(|known| !(known.is(write) && known.carries == new.carries));
        learned.extend((learned.len() < MOST_WRITES).then_some(new));
    }
    learned
}
