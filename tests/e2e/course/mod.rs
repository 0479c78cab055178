//! Small sites that are learned, changed and replayed. They are written in `tests/cases`.

mod generated;
mod play;
mod script;

use std::path::Path;

use futures::StreamExt;
use script::{Day, Lesson};

use crate::support::Waymark;

/// Most of a case's time is spent waiting.
const AT_ONCE: usize = 6;

/// Plays the days whose names hold one of the words in `WAYMARK_CASES`, or else all.
async fn play_all(lessons: Vec<Lesson>) {
    let only = std::env::var("WAYMARK_CASES").unwrap_or_default();
    let is_wanted =
        |day: &Day| only.is_empty() || only.split_whitespace().any(|word| day.name.contains(word));
    let waymark = Waymark::start().await;
    let wanted = lessons
        .iter()
        .filter(|lesson| lesson.days.iter().any(is_wanted));
    let played = futures::stream::iter(wanted)
        .map(async |lesson| play::play(&waymark, lesson, is_wanted).await);
    let mut faults = 0;
    for reports in played.buffer_unordered(AT_ONCE).collect::<Vec<_>>().await {
        reports.iter().for_each(|report| println!("{report}\n"));
        faults += reports.len();
    }
    let days = lessons
        .iter()
        .flat_map(|lesson| &lesson.days)
        .filter(|day| is_wanted(day))
        .count();
    assert!(faults == 0, "{faults} of {days} cases failed");
}

#[tokio::test]
async fn every_case_is_right() {
    let mut lessons = Vec::new();
    for file in std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("cases")).unwrap() {
        let path = file.unwrap().path();
        if let Some(group) = path
            .file_name()
            .and_then(|name| name.to_str()?.strip_suffix(".cases"))
        {
            lessons.extend(script::lessons(
                group,
                &std::fs::read_to_string(&path).unwrap(),
            ));
        }
    }
    assert!(!lessons.is_empty());
    // The longest go first, so that none is left to run alone at the end.
    lessons.sort_by_key(|lesson| std::cmp::Reverse(lesson.days.len()));
    play_all(lessons).await;
}

#[tokio::test]
async fn a_generated_list_gives_the_right_row_or_none() {
    play_all(script::lessons("generated", &generated::script())).await;
}
