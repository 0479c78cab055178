//! Which scripts and styles a site sends anew with every page, and when they can be asked for.

use std::collections::{HashMap, VecDeque};

/// On a nearer site there is nothing to gain.
const SHORTEST_ROUND_TRIP_MS: f64 = 20.0;
/// For a page that takes a little longer than it did.
const MARGIN_MS: f64 = 6.0;
const TIMES_KEPT: usize = 4;
const MOST_MISSES: u8 = 3;
/// A browser opens six connections to a host, and the page has one.
const MOST_AT_ONCE: usize = 5;
const MOST_KEPT: usize = 5000;

/// Pages whose addresses differ only in their data are one.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct PageKey {
    pub origin: String,
    pub path: String,
}

#[derive(Default)]
struct Page {
    answer_ms: VecDeque<f64>,
    files: Vec<String>,
}

#[derive(Default)]
struct File {
    digest: Option<u64>,
    /// It has come twice with that digest, and never with another.
    is_steady: bool,
    /// How often in a row it was fetched early in vain.
    misses: u8,
}

#[derive(Default)]
pub struct Memory {
    /// The quickest answer of each origin.
    round_trips: HashMap<String, f64>,
    pages: HashMap<PageKey, Page>,
    files: HashMap<String, File>,
}

#[derive(Debug, PartialEq)]
pub struct Plan {
    /// Each with the digest that it has to have.
    pub files: Vec<(String, u64)>,
    /// After the page was asked for. The request then arrives just after the site has answered that.
    pub delay_ms: f64,
    pub round_trip_ms: f64,
}

impl Memory {
    pub fn note_round_trip(&mut self, origin: &str, ms: f64) {
        let quickest = self.round_trips.entry(origin.into()).or_insert(ms);
        *quickest = quickest.min(ms);
    }

    fn round_trip_to(&self, page: &PageKey) -> Option<f64> {
        self.round_trips
            .get(&page.origin)
            .copied()
            .filter(|ms| *ms >= SHORTEST_ROUND_TRIP_MS)
    }

    pub fn note_answer(&mut self, page: &PageKey, ms: f64) {
        if self.pages.len() + self.files.len() + self.round_trips.len() > MOST_KEPT {
            *self = Self::default();
        }
        let times = &mut self.pages.entry(page.clone()).or_default().answer_ms;
        times.push_front(ms);
        times.truncate(TIMES_KEPT);
    }

    /// For a file that has come over the network. True if its body is worth a look: most come once, and are cached.
    pub fn note_file(&mut self, page: &PageKey, url: &str) -> bool {
        if self.round_trip_to(page).is_none() {
            return false;
        }
        let files = &mut self.pages.entry(page.clone()).or_default().files;
        if !files.iter().any(|known| known == url) {
            files.push(url.into());
        }
        let is_known = self.files.contains_key(url);
        is_known & (self.files.entry(url.into()).or_default().misses < MOST_MISSES)
    }

    pub fn note_body(&mut self, url: &str, digest: u64) {
        let file = self.files.entry(url.into()).or_default();
        match file.digest.replace(digest) {
            Some(earlier) if earlier != digest => file.misses = MOST_MISSES,
            earlier => file.is_steady = earlier.is_some(),
        }
    }

    pub fn note_use(&mut self, url: &str, was_of_use: bool) {
        if let Some(file) = self
            .files
            .get_mut(url)
            .filter(|file| file.misses < MOST_MISSES)
        {
            file.misses = if was_of_use { 0 } else { file.misses + 1 };
        }
    }

    pub fn plan(&self, key: &PageKey) -> Option<Plan> {
        let (page, round_trip_ms) = (self.pages.get(key)?, self.round_trip_to(key)?);
        let steady = |url: &String| {
            let file = self
                .files
                .get(url)
                .filter(|file| file.is_steady && file.misses < MOST_MISSES)?;
            Some((url.clone(), file.digest?))
        };
        let files: Vec<_> = page
            .files
            .iter()
            .filter_map(steady)
            .take(MOST_AT_ONCE)
            .collect();
        let slowest = page.answer_ms.iter().copied().fold(round_trip_ms, f64::max);
        (!files.is_empty()).then_some(Plan {
            files,
            delay_ms: slowest - round_trip_ms + MARGIN_MS,
            round_trip_ms,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after(round_trip_ms: f64, digests: &[u64]) -> (Memory, PageKey) {
        let (mut memory, page) = (
            Memory::default(),
            PageKey {
                origin: "o".into(),
                path: "/".into(),
            },
        );
        memory.note_round_trip("o", round_trip_ms);
        for digest in digests {
            memory.note_answer(&page, 100.0);
            if memory.note_file(&page, "words.js") {
                memory.note_body("words.js", *digest);
            }
        }
        (memory, page)
    }

    #[test]
    fn only_a_file_that_keeps_coming_unchanged_from_afar_is_planned() {
        let plan = |round_trip_ms, digests| {
            let (memory, page) = after(round_trip_ms, digests);
            memory.plan(&page)
        };
        let planned = Plan {
            files: vec![("words.js".into(), 7)],
            delay_ms: 26.0,
            round_trip_ms: 80.0,
        };
        assert_eq!(plan(80.0, &[7, 7, 7]), Some(planned));
        assert_eq!(
            (
                plan(80.0, &[7, 7]),
                plan(2.0, &[7, 7, 7]),
                plan(80.0, &[7, 7, 8, 8, 8])
            ),
            (None, None, None)
        );
    }

    #[test]
    fn a_file_that_is_fetched_in_vain_is_given_up() {
        let (mut memory, page) = after(80.0, &[7, 7, 7]);
        for was_of_use in [false, false, true, false, false, false] {
            assert!(memory.plan(&page).is_some());
            memory.note_use("words.js", was_of_use);
        }
        assert_eq!(memory.plan(&page), None);
    }
}
