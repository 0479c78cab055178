//! Prints lines within a budget, and always says what it left out and how to get it.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::layout::{Content, Folding, Line, Rank, lay_out};
use super::{Kind, Node, NodeId, Outline, Refs};
use crate::syntax::quote;
use crate::words::clip;

/// The most characters in a view.
pub const BUDGET: usize = 4600;
const LONG_TEXT: usize = 300;
const SHORT_TEXT: usize = 110;
const MOST_CHOICES: usize = 12;
/// Room for a line that tells of a gap.
const GAP_COST: usize = 34;

/// What one reader has been shown.
#[derive(Debug, Default)]
pub struct Viewer {
    pub refs: Refs,
    /// The lines of the page when it was last shown, printed or not.
    known: HashSet<u64>,
    document: u64,
}

impl Viewer {
    pub fn page(&mut self, outline: &Outline) -> String {
        let lines = lay_out(&outline.root, Folding::LongLists);
        self.remember(outline, &lines);
        let body = if lines.is_empty() {
            "(nothing is visible)".into()
        } else {
            self.print(&lines, true)
        };
        format!(
            "page {} {}\n{body}",
            quote(&clip(&outline.title, 100)),
            clip(&outline.address, 200)
        )
    }

    /// The whole page if it is a new one, else the lines that are new.
    pub fn changes(&mut self, outline: &Outline) -> String {
        let lines = lay_out(&outline.root, Folding::LongLists);
        let fresh: Vec<_> = lines
            .iter()
            .filter(|line| !self.known.contains(&identity(line)))
            .cloned()
            .collect();
        if outline.root.document != self.document
            || fresh.len() > 8 && fresh.len() * 10 > lines.len() * 8
        {
            return self.page(outline);
        }
        let gone = self.known.len().saturating_sub(lines.len());
        self.remember(outline, &lines);
        let mut text = self.print(&fresh, true);
        if gone > 0 {
            text += &format!(
                "{}-{gone} lines gone",
                if text.is_empty() { "" } else { "\n" }
            );
        }
        text
    }

    pub fn part(&mut self, node: &Node) -> String {
        match lay_out(node, Folding::InnerLists) {
            lines if lines.is_empty() => "(nothing is visible in it)".into(),
            _ if node.is_printed() && node.children.is_empty() => {
                self.item(node, BUDGET, BUDGET / 16)
            }
            lines => self.print(&lines, false),
        }
    }

    /// The page from one element on, with nothing folded.
    pub fn page_from(&mut self, outline: &Outline, id: NodeId) -> Option<String> {
        let first = outline
            .root
            .path_to(id)?
            .pop()?
            .walk()
            .find(|node| node.is_printed())?
            .id();
        let lines = lay_out(&outline.root, Folding::Nothing);
        let start = lines
            .iter()
            .position(|line| line.nodes().iter().any(|node| node.id() == first))?;
        Some(self.print(&lines[start..], false))
    }

    /// Each line that has the words, the closest matches first when not all fit.
    pub fn search(&mut self, outline: &Outline, words: &str) -> String {
        let mut lines = lay_out(&outline.root, Folding::Nothing);
        lines.retain(|line| line.nodes().iter().any(|node| node.says(words)));
        let slack = |line: &Line| {
            line.nodes()
                .iter()
                .filter(|node| node.says(words))
                .map(|node| node.name.len())
                .min()
        };
        let mut by_closeness: Vec<_> = (0..lines.len()).collect();
        by_closeness.sort_by_key(|at| slack(&lines[*at]));
        let mut left = BUDGET / 2;
        let mut shown: Vec<_> = by_closeness
            .into_iter()
            .take_while(|at| {
                spend(
                    &mut left,
                    self.cost(&lines[*at], SHORT_TEXT).min(BUDGET / 2),
                )
            })
            .collect();
        shown.sort_unstable();
        let mut printed: Vec<_> = shown
            .iter()
            .map(|at| self.found_line(&lines[*at], words))
            .collect();
        match lines.len() - shown.len() {
            0 if shown.is_empty() => printed.push("(no visible text has those words)".into()),
            0 => {}
            more => printed.push(format!("+{more} matches: look for more exact words")),
        }
        printed.join("\n")
    }

    /// The line of each of these elements, so that a row's control comes with its row.
    pub fn lines_of(&mut self, outline: &Outline, ids: &[NodeId]) -> String {
        let lines = lay_out(&outline.root, Folding::Nothing);
        let mut printed: Vec<String> = Vec::new();
        for id in ids {
            let line = lines
                .iter()
                .find(|line| line.nodes().iter().any(|node| node.id() == *id));
            let node = || outline.root.walk().find(|node| node.id() == *id);
            let text = match line {
                Some(line) => Some(self.line(line, SHORT_TEXT)),
                None => node().map(|node| self.item(node, SHORT_TEXT, MOST_CHOICES)),
            };
            printed.extend(text.filter(|text| !printed.contains(text)));
        }
        printed.join("\n")
    }

    fn remember(&mut self, outline: &Outline, lines: &[Line]) {
        self.document = outline.root.document;
        self.known = lines.iter().map(identity).collect();
    }

    fn print(&mut self, lines: &[Line], by_rank: bool) -> String {
        let fits_whole = |most_text| {
            lines
                .iter()
                .try_fold(BUDGET, |left, line| {
                    left.checked_sub(self.cost(line, most_text))
                })
                .is_some()
        };
        let most_text = if fits_whole(LONG_TEXT) || !by_rank {
            LONG_TEXT
        } else {
            SHORT_TEXT
        };
        let shown = match (fits_whole(most_text), by_rank) {
            (true, _) => vec![true; lines.len()],
            (false, true) => self.choose(lines),
            (false, false) => {
                let mut left = BUDGET - GAP_COST;
                let count = lines
                    .iter()
                    .take_while(|line| spend(&mut left, self.cost(line, most_text)))
                    .count()
                    .max(1);
                (0..lines.len()).map(|at| at < count).collect()
            }
        };
        let mut printed = Vec::new();
        let mut at = 0;
        while at < lines.len() {
            let gap = shown[at..].iter().take_while(|shown| !**shown).count();
            printed.push(match gap {
                0 => self.line(&lines[at], most_text),
                _ => format!(
                    "+{gap} lines: look from e{}",
                    self.refs.number(lines[at].nodes()[0])
                ),
            });
            at += gap.max(1);
        }
        printed.join("\n")
    }

    /// Each rank gets its first lines, and then what is left goes to later fields and headings.
    fn choose(&self, lines: &[Line]) -> Vec<bool> {
        let mut shown = vec![false; lines.len()];
        let mut left = BUDGET - 3 * GAP_COST;
        let mut take = |share: usize, stops: bool, wanted: &dyn Fn(&Line) -> bool| {
            let mut share = share.min(left);
            for (at, line) in lines.iter().enumerate().filter(|(_, line)| wanted(line)) {
                let opens_a_gap = at > 0 && !shown[at - 1];
                let cost = self.cost(line, SHORT_TEXT) + if opens_a_gap { GAP_COST } else { 0 };
                if !shown[at] && spend(&mut share, cost) {
                    (shown[at], left) = (true, left - cost);
                } else if !shown[at] && stops {
                    break;
                }
            }
        };
        let has = |line: &Line, roles: &[&str]| {
            line.nodes()
                .iter()
                .any(|node| roles.contains(&node.role.as_str()))
        };
        let mut headings = HashMap::<&str, usize>::new();
        for node in lines
            .iter()
            .flat_map(Line::nodes)
            .filter(|node| node.role == "heading")
        {
            *headings.entry(&node.name).or_default() += 1;
        }
        // A heading that stands many times, such as "Example", leads nowhere in particular.
        let is_signpost = |line: &Line| {
            line.nodes().iter().any(|node| {
                node.role == "heading"
                    && headings
                        .get(node.name.as_str())
                        .is_some_and(|count| *count < 3)
            })
        };
        take(BUDGET * 3 / 4, true, &|line| line.rank == Rank::Dialog);
        take(BUDGET / 2, true, &|line| line.rank == Rank::Main);
        take(BUDGET / 6, true, &|line| line.rank == Rank::Navigation);
        take(BUDGET / 6, false, &|line| {
            has(line, &["textbox", "searchbox", "combobox", "spinbutton"])
        });
        take(BUDGET / 6, false, &|line| {
            line.rank == Rank::Main
                && (is_signpost(line) || matches!(line.content, Content::Folded { .. }))
        });
        for rank in [Rank::Main, Rank::Navigation, Rank::Footer] {
            take(BUDGET, true, &|line| line.rank == rank);
        }
        shown
    }

    fn cost(&self, line: &Line, most_text: usize) -> usize {
        match &line.content {
            Content::Folded { .. } => GAP_COST,
            Content::Items(nodes) => nodes
                .iter()
                .map(|node| {
                    describe(node, most_text, MOST_CHOICES).chars().count() + self.refs.width() + 4
                })
                .sum(),
        }
    }

    fn line(&mut self, line: &Line, most_text: usize) -> String {
        match &line.content {
            Content::Folded { list, rows } => {
                format!("+{rows} rows: look e{}", self.refs.number(list))
            }
            Content::Items(nodes) => nodes
                .iter()
                .map(|node| self.item(node, most_text, MOST_CHOICES))
                .collect::<Vec<_>>()
                .join(" · "),
        }
    }

    /// A long text is cut around the words that were looked for.
    fn found_line(&mut self, line: &Line, words: &str) -> String {
        let items = line.nodes().iter().map(|node| {
            let chars: Vec<_> = node.name.chars().collect();
            let lower = node.name.to_lowercase();
            let at = lower
                .find(&words.to_lowercase())
                .map_or(0, |byte| lower[..byte].chars().count())
                .min(chars.len());
            let start = if at + words.chars().count() > SHORT_TEXT {
                at.saturating_sub(30)
            } else {
                0
            };
            let name = if start > 0 {
                std::iter::once(&'…').chain(&chars[start..]).collect()
            } else {
                node.name.clone()
            };
            let choices = node.choices.iter().filter(|choice| {
                node.choices.len() <= MOST_CHOICES || crate::words::holds_text(choice, words)
            });
            let cut = Node {
                name,
                choices: choices.cloned().collect(),
                children: Vec::new(),
                role: node.role.clone(),
                text: node.text.clone(),
                value: node.value.clone(),
                states: node.states.clone(),
                selectors: Vec::new(),
                ..**node
            };
            self.item(&cut, SHORT_TEXT.max(words.len() + 40), MOST_CHOICES)
        });
        items.collect::<Vec<_>>().join(" · ")
    }

    fn item(&mut self, node: &Node, most_text: usize, most_choices: usize) -> String {
        format!(
            "e{} {}",
            self.refs.number(node),
            describe(node, most_text, most_choices)
        )
    }
}

fn spend(left: &mut usize, cost: usize) -> bool {
    left.checked_sub(cost).map(|rest| *left = rest).is_some()
}

fn describe(node: &Node, most_text: usize, most_choices: usize) -> String {
    let shown = |text: &str| quote(&clip(text, most_text));
    let is_plain = node.kind == Kind::Text
        && !matches!(node.role.as_str(), "heading" | "img" | "alert" | "status");
    let mut parts = Vec::from_iter((!is_plain).then(|| node.role.clone()));
    parts.extend((is_plain || !node.name.is_empty()).then(|| shown(&node.name)));
    parts.extend((!node.text.is_empty()).then(|| format!("shows {}", shown(&node.text))));
    parts.extend(
        node.value
            .as_ref()
            .filter(|value| !value.is_empty())
            .map(|value| format!("= {}", shown(value))),
    );
    if !node.choices.is_empty() {
        let mut choices: Vec<_> = node
            .choices
            .iter()
            .take(most_choices)
            .map(|choice| shown(choice))
            .collect();
        choices.extend(
            (node.choices.len() > most_choices)
                .then(|| format!("+{}", node.choices.len() - most_choices)),
        );
        parts.push(format!("of {}", choices.join("|")));
    }
    parts.extend(
        node.states
            .iter()
            .filter(|state| *state != "header")
            .cloned(),
    );
    parts.join(" ")
}

fn identity(line: &Line) -> u64 {
    let mut hasher = DefaultHasher::new();
    for node in line.nodes() {
        (
            node.id(),
            &node.name,
            &node.value,
            &node.states,
            &node.choices,
        )
            .hash(&mut hasher);
    }
    if let Content::Folded { rows, .. } = line.content {
        rows.hash(&mut hasher);
    }
    hasher.finish()
}
