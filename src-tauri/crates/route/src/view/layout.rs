//! Turns the tree into lines, and folds long lists.

use super::{Kind, Node};

/// A list of more rows than this shows only its first ones.
const WHOLE_UP_TO: usize = 20;
const FIRST_ROWS: usize = 3;
const MOST_ON_A_LINE: usize = 16;

/// The order in which a short budget is spent.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Dialog,
    Main,
    Navigation,
    Footer,
}

#[derive(Debug, Clone)]
pub enum Content<'a> {
    Items(Vec<&'a Node>),
    Folded { list: &'a Node, rows: usize },
}

#[derive(Debug, Clone)]
pub struct Line<'a> {
    pub content: Content<'a>,
    pub rank: Rank,
}

impl<'a> Line<'a> {
    pub fn nodes(&self) -> &[&'a Node] {
        match &self.content {
            Content::Items(nodes) => nodes,
            Content::Folded { list, .. } => std::slice::from_ref(list),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Folding {
    LongLists,
    /// All but the list that was asked for.
    InnerLists,
    Nothing,
}

pub fn lay_out(root: &Node, folding: Folding) -> Vec<Line<'_>> {
    let has_main = root
        .walk()
        .any(|node| node.kind == Kind::Region && node.role == "main");
    let mut lines = Vec::new();
    add(
        root,
        if has_main {
            Rank::Navigation
        } else {
            Rank::Main
        },
        folding,
        &mut lines,
    );
    lines
}

fn add<'a>(node: &'a Node, outer: Rank, folding: Folding, lines: &mut Vec<Line<'a>>) {
    let rank = match (node.kind, node.role.as_str()) {
        _ if outer == Rank::Dialog => outer,
        (Kind::Region, "dialog" | "alertdialog") | (Kind::List, "listbox" | "menu") => Rank::Dialog,
        (Kind::Region, "main") => Rank::Main,
        (Kind::Region, "navigation" | "banner" | "complementary") => Rank::Navigation,
        (Kind::Region, "contentinfo") => Rank::Footer,
        _ => outer,
    };
    if let Some(items) = on_one_line(node) {
        lines.extend((!items.is_empty()).then_some(Line {
            content: Content::Items(items),
            rank,
        }));
        return;
    }
    if node.is_printed()
        || node.kind == Kind::Region
            && matches!(node.role.as_str(), "dialog" | "alertdialog" | "frame")
    {
        lines.push(Line {
            content: Content::Items(vec![node]),
            rank,
        });
    }
    let is_header = |row: &&Node| row.states.iter().any(|state| state == "header");
    let headers = node.children.iter().take_while(is_header).count();
    let rows = node.children.len() - headers;
    let folds = node.kind == Kind::List && rows > WHOLE_UP_TO && folding == Folding::LongLists;
    let shown = if folds {
        headers + FIRST_ROWS
    } else {
        node.children.len()
    };
    let inner = if folding == Folding::InnerLists {
        Folding::LongLists
    } else {
        folding
    };
    for child in &node.children[..shown] {
        add(child, rank, inner, lines);
    }
    if folds {
        lines.push(Line {
            content: Content::Folded {
                list: node,
                rows: rows - FIRST_ROWS,
            },
            rank,
        });
    }
}

/// What it prints, if that goes on one line.
fn on_one_line(node: &Node) -> Option<Vec<&Node>> {
    if node.kind != Kind::Line && !node.is_printed() {
        return None;
    }
    let mut items = Vec::new();
    for inner in node.walk() {
        let is_block =
            inner.kind == Kind::Region || inner.kind == Kind::List && inner.children.len() > 4;
        if is_block || items.len() == MOST_ON_A_LINE && node.role != "row" {
            return None;
        }
        items.extend(inner.is_printed().then_some(inner));
    }
    Some(items)
}
