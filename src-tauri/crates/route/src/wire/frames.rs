//! When a socket's answer is finished. Frames have no end that a browser knows, so earlier answers have to tell.

use std::collections::HashSet;

use super::fields::{add_json, json_of};
use crate::words::{digest, wording};

const MOST_SHAPES: usize = 500;
const LONGEST_TAG: usize = 30;

/// Stands for the kind of a frame, and gives none of its data away. A binary one is only like itself.
pub fn shape_of(frame: &[u8], is_text: bool) -> String {
    let text = String::from_utf8_lossy(frame);
    let outline = match json_of(&text).filter(|_| is_text) {
        Some(json) => {
            let mut fields = Vec::new();
            add_json(&mut fields, "", &json);
            let is_tag = |text: &&str| {
                (1..=LONGEST_TAG).contains(&text.len())
                    && text
                        .chars()
                        .all(|c| c.is_ascii_alphabetic() || "_-.:/".contains(c))
            };
            let tag = fields
                .iter()
                .filter(|field| field.depth() == 1)
                .map(|field| field.text.as_str())
                .find(is_tag);
            let mut names: Vec<_> = fields
                .iter()
                .filter_map(|field| field.name.split('.').next())
                .collect();
            names.dedup();
            format!("{tag:?} {}", wording(&names.join(" ")).join(" "))
        }
        None if is_text => wording(&text).into_iter().next().unwrap_or_default(),
        None => return format!("b{:08x}", digest(frame) as u32),
    };
    format!("t{:08x}", digest(outline.as_bytes()) as u32)
}

/// What one socket's answers have been like. An answer is all that arrives between two frames that are sent.
#[derive(Debug, Default)]
pub struct Conversation {
    /// The shapes that earlier answers have ended with, and those that came before their ends.
    endings: HashSet<String>,
    middles: HashSet<String>,
    answer: Vec<String>,
}

impl Conversation {
    pub fn note_sent(&mut self) {
        let is_whole = !self.is_under_way() && self.middles.len() < MOST_SHAPES;
        let mut answer = std::mem::take(&mut self.answer);
        // What follows a known ending is the site's own news.
        answer.truncate(
            answer
                .iter()
                .rposition(|shape| self.endings.contains(shape))
                .map_or(usize::MAX, |at| at + 1),
        );
        if let Some(last) = answer.pop().filter(|_| is_whole && !answer.is_empty()) {
            self.endings.insert(last);
            self.middles.extend(answer);
            self.middles.retain(|shape| !self.endings.contains(shape));
        }
    }

    pub fn note_received(&mut self, shape: &str) {
        self.answer.retain(|earlier| earlier != shape);
        self.answer.truncate(MOST_SHAPES);
        self.answer.push(shape.into());
    }

    fn last_of(&self, shapes: &HashSet<String>) -> Option<usize> {
        self.answer.iter().rposition(|shape| shapes.contains(shape))
    }

    /// It has begun as an earlier answer did, and has not come to the end of one.
    pub fn is_under_way(&self) -> bool {
        self.last_of(&self.middles) > self.last_of(&self.endings)
    }

    /// It has begun and ended as earlier answers did.
    pub fn is_complete(&self) -> bool {
        self.last_of(&self.middles).is_some() && !self.is_under_way()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_that_begins_as_an_earlier_one_did_ends_so_too() {
        let mut talk = Conversation::default();
        let mut hear = |shapes: &str| {
            for shape in shapes.split(' ') {
                if shape == ">" {
                    talk.note_sent()
                } else {
                    talk.note_received(shape)
                }
            }
            (talk.is_under_way(), talk.is_complete())
        };
        assert_eq!(hear("> running sales idle"), (false, false));
        assert_eq!(hear("> running"), (true, false));
        assert_eq!(hear("> running research"), (true, false));
        assert_eq!(hear("idle news"), (false, true));
        assert_eq!(hear("> other"), (false, false));
    }

    #[test]
    fn a_shape_is_a_frames_kind_and_not_its_data() {
        let shape = |frame: &str| shape_of(frame.as_bytes(), true);
        let result = shape(r#"{"id":1,"type":"result","rows":[{"a":1}]}"#);
        assert_eq!(
            result,
            shape(r#"{"id":2,"type":"result","rows":[{"b":"x"},{"b":"y"}]}"#)
        );
        assert_ne!(result, shape(r#"{"id":1,"type":"progress","rows":[1]}"#));
    }
}
