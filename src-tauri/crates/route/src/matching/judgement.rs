//! What the matcher says of one candidate.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// It is the learned element.
    Same,
    /// It has changed, and nothing speaks against it. Using it is a repair.
    Similar,
    /// Too little speaks for it.
    Doubtful,
    /// Something says that it is another element, whatever else agrees.
    Contradicted,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    pub grade: Grade,
    pub score: f64,
    /// The part of the score that does not come from its place on the page.
    pub meaning: f64,
    /// The page is in another language now, so its messages will be too.
    pub translated: bool,
    /// It would do, were it not in another part of the page.
    pub elsewhere: bool,
    pub objection: Option<String>,
    pub agrees: Vec<&'static str>,
    pub differs: Vec<&'static str>,
}

impl Judgement {
    /// What candidates are sorted by: those that may be used come first.
    pub fn standing(&self) -> f64 {
        self.score + [2.0, 1.0, 0.0, -0.05][self.grade as usize]
    }
}
