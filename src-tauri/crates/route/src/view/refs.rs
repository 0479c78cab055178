use std::collections::HashMap;

use super::NodeId;

/// The refs of one job. An element gets one when it is first printed, which keeps them short, and no
/// number is ever given twice.
#[derive(Debug, Default)]
pub struct Refs {
    numbers: HashMap<NodeId, u32>,
    elements: Vec<NodeId>,
}

impl Refs {
    pub fn number(&mut self, id: NodeId) -> u32 {
        *self.numbers.entry(id).or_insert_with(|| {
            self.elements.push(id);
            self.elements.len() as u32
        })
    }

    pub fn element(&self, number: u32) -> Option<NodeId> {
        self.elements.get((number as usize).checked_sub(1)?).copied()
    }

    /// How many characters the next ref takes, at most.
    pub fn width(&self) -> usize {
        (self.elements.len() + 300).to_string().len() + 1
    }
}
