//! The visible page as a tree, frames and shadow roots included.

use serde::Deserialize;

/// An element of one document.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct NodeId {
    pub document: u64,
    pub handle: u32,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Outline {
    pub title: String,
    pub address: String,
    pub root: Node,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    #[default]
    Text,
    Control,
    /// Only holds others.
    Group,
    /// Holds others that stand on one line.
    Line,
    /// Its children are rows, and it is folded when they are many.
    List,
    /// A dialog, a landmark or a frame.
    Region,
    /// It is there only because a CSS target matches it.
    Marked,
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Node {
    #[serde(skip)]
    pub document: u64,
    pub handle: u32,
    pub kind: Kind,
    pub role: String,
    pub name: String,
    /// Its visible text, where that is not its name.
    pub text: String,
    pub value: Option<String>,
    pub states: Vec<String>,
    pub choices: Vec<String>,
    /// The CSS targets that match it.
    pub selectors: Vec<String>,
    pub children: Vec<Node>,
}

impl Node {
    pub fn id(&self) -> NodeId {
        NodeId {
            document: self.document,
            handle: self.handle,
        }
    }

    pub fn is_printed(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::Control)
    }

    /// It and all that it holds, in reading order.
    pub fn walk(&self) -> impl Iterator<Item = &Node> + Clone {
        let mut stack = vec![self];
        std::iter::from_fn(move || {
            let node = stack.pop()?;
            stack.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// The nodes from this one down to the one with this id.
    pub fn path_to(&self, id: NodeId) -> Option<Vec<&Node>> {
        if self.id() == id {
            return Some(vec![self]);
        }
        let mut path = self.children.iter().find_map(|child| child.path_to(id))?;
        path.insert(0, self);
        Some(path)
    }

    pub fn says(&self, words: &str) -> bool {
        let texts = [&self.name, &self.text]
            .into_iter()
            .chain(&self.value)
            .chain(&self.choices);
        self.is_printed()
            && texts
                .into_iter()
                .any(|text| crate::words::holds_text(text, words))
    }
}
