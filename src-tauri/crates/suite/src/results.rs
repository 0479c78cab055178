//! What `results.json` holds. Every path of evidence starts at the folder that it lies in.

use serde::{Deserialize, Serialize};
use waymark_api::Values;

use crate::Shard;

pub const RESULTS_FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Results {
    pub waymark_results: u32,
    /// The suite has passed.
    pub ok: bool,
    pub started_at: i64,
    pub took_ms: u64,
    /// A flaky or healed test fails the suite.
    pub strict: bool,
    pub shard: Option<Shard>,
    /// The files of all shards together.
    pub suite: Vec<String>,
    pub tests: Vec<Outcome>,
}

/// From the best to the worst.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Passed,
    Healed,
    Flaky,
    /// The suite ended before it had run.
    #[default]
    Skipped,
    Failed,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// As the command line named it, with `/` between its parts.
    pub file: String,
    pub task: String,
    pub verdict: Verdict,
    /// That of the last attempt that failed.
    pub failure: Option<Failure>,
    pub change: Option<Change>,
    /// How many steps of its file have no checks yet.
    pub unlearned: u32,
    pub values: Values,
    pub attempts: Vec<AttemptRecord>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    /// The step's place in the route, from 1.
    pub step: Option<u32>,
    /// The step as a step line.
    pub action: Option<String>,
    pub line: Option<usize>,
    pub column: Option<usize>,
    pub expected: String,
    pub seen: String,
    /// The folder of the attempt.
    pub evidence: Option<String>,
}

/// What a heal proposes, or `--update` has written.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The first line of the file that it touches.
    pub line: usize,
    /// In the unified format.
    pub diff: String,
    /// The path of the same.
    pub file: String,
    pub written: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct AttemptRecord {
    pub took_ms: u64,
    pub failure: Option<Failure>,
    pub screenshot: Option<String>,
    pub page: Option<String>,
    pub trace: Option<String>,
}

impl Verdict {
    pub const WORST_FIRST: [Self; 5] = [
        Self::Failed,
        Self::Flaky,
        Self::Healed,
        Self::Skipped,
        Self::Passed,
    ];

    pub fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Healed => "healed",
            Self::Flaky => "flaky",
            Self::Skipped => "skipped",
            Self::Failed => "failed",
        }
    }

    pub fn fails(self, strict: bool) -> bool {
        self == Self::Failed || strict && matches!(self, Self::Healed | Self::Flaky)
    }
}

impl Outcome {
    pub fn took_ms(&self) -> u64 {
        self.attempts
            .iter()
            .fold(0, |sum, attempt| sum.saturating_add(attempt.took_ms))
    }

    /// The line of its file that a reader should look at.
    pub fn line(&self) -> Option<usize> {
        self.failure
            .as_ref()
            .and_then(|failure| failure.line)
            .or(self.change.as_ref().map(|change| change.line))
    }
}

impl Failure {
    /// `step 3, click "Save"`, or nothing if it came before any step.
    pub fn place(&self) -> Option<String> {
        Some(format!("step {}, {}", self.step?, self.action.as_deref()?))
    }

    pub fn lines(&self) -> String {
        let place = self.place().map(|place| place + "\n").unwrap_or_default();
        format!("{place}expected: {}\nseen: {}", self.expected, self.seen)
    }
}

impl Results {
    pub fn count(&self, verdict: Verdict) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict == verdict)
            .count()
    }

    /// Puts the tests in order, and sets `ok`. A test that did not run has not passed.
    pub(crate) fn settled(mut self) -> Self {
        self.tests.sort_by(|a, b| a.file.cmp(&b.file));
        self.ok = self
            .tests
            .iter()
            .all(|test| !test.verdict.fails(self.strict) && test.verdict != Verdict::Skipped);
        Self {
            waymark_results: RESULTS_FORMAT,
            ..self
        }
    }

    /// `1 failed, 19 passed`
    pub fn tally(&self) -> String {
        let counted = Verdict::WORST_FIRST
            .into_iter()
            .filter(|verdict| self.count(*verdict) > 0);
        let parts: Vec<_> = counted
            .map(|verdict| format!("{} {}", self.count(verdict), verdict.word()))
            .collect();
        if parts.is_empty() {
            "no tests".into()
        } else {
            parts.join(", ")
        }
    }
}
