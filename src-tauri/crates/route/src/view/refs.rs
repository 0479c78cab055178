use std::collections::HashMap;

use super::{Kind, Node, NodeId};
use crate::syntax::Pick;

/// The refs of one job. An element gets one when it is first printed, which keeps them short, and no
/// number is ever given twice.
#[derive(Debug, Default)]
pub struct Refs {
    numbers: HashMap<NodeId, u32>,
    elements: Vec<NodeId>,
    /// How each was printed, for a target that has to outlast its element.
    picks: Vec<Pick>,
    /// How many were given out before the job was resumed.
    spent: u32,
}

impl Refs {
    pub fn after(spent: u32) -> Self {
        Self {
            spent,
            ..Self::default()
        }
    }

    pub fn number(&mut self, node: &Node) -> u32 {
        *self.numbers.entry(node.id()).or_insert_with(|| {
            self.elements.push(node.id());
            self.picks.push(match node.kind {
                Kind::Text => Pick::Text(node.name.clone()),
                _ => Pick::Role {
                    role: node.role.clone(),
                    name: Some(node.name.clone()).filter(|name| !name.is_empty()),
                },
            });
            self.spent + self.elements.len() as u32
        })
    }

    pub fn last(&self) -> u32 {
        self.spent + self.elements.len() as u32
    }

    pub fn element(&self, number: u32) -> Option<NodeId> {
        self.elements
            .get(number.checked_sub(self.spent + 1)? as usize)
            .copied()
    }

    pub fn pick(&self, number: u32) -> Option<&Pick> {
        self.picks.get(number.checked_sub(self.spent + 1)? as usize)
    }

    /// How many characters the next ref takes, at most.
    pub fn width(&self) -> usize {
        (self.last() + 300).to_string().len() + 1
    }
}
