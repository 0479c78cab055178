//! Whether a list has ended when its control for further rows brings none.

use super::Shape;

/// How a walk through a list's pages has gone so far.
#[derive(Debug, Clone, Default)]
pub struct Paging {
    /// How many rows each page, or each press of "load more", has brought.
    pub sizes: Vec<usize>,
}

impl Paging {
    /// Many pagers stay enabled on the last page, and a dead one looks the same. So it takes evidence: a page
    /// that is not full, or a pager that has just worked and was seen to idle at the end while learning.
    pub fn has_ended(&self, learned: &Shape) -> bool {
        let Some((last, earlier)) = self.sizes.split_last() else {
            return false;
        };
        // "Load more" may bring fewer rows each time than the list began with, so the first page says least.
        let full = match (earlier, learned.full_page as usize) {
            ([.., _, full], _) | ([full], 0) => *full,
            (_, full) => full,
        };
        *last < full || learned.pager_idles && !earlier.is_empty()
    }

    /// Notes what a walk that was made while learning has shown of the list.
    pub fn teach(&self, shape: &mut Shape, pager_idles: bool) {
        let full = match self.sizes[..] {
            // Its only page had room for more.
            [only] => only + usize::from(pager_idles),
            [.., full, _] => full,
            [] => 0,
        };
        (shape.full_page, shape.pager_idles) = (full as u32, pager_idles);
    }
}

#[test]
fn a_pager_that_brings_nothing_needs_evidence_of_the_end() {
    let has_ended = |learned: &[usize], idles, sizes: &[usize]| {
        let mut shape = Shape::default();
        Paging {
            sizes: learned.to_vec(),
        }
        .teach(&mut shape, idles);
        Paging {
            sizes: sizes.to_vec(),
        }
        .has_ended(&shape)
    };
    assert!(
        !has_ended(&[2, 2], false, &[2])
            && !has_ended(&[2, 2], true, &[2])
            && !has_ended(&[2, 2], false, &[2, 2])
    );
    assert!(!has_ended(&[], false, &[5]) && !has_ended(&[20, 10, 4], false, &[20, 10]));
    assert!(
        has_ended(&[5, 2], false, &[3])
            && has_ended(&[], false, &[5, 5, 2])
            && has_ended(&[], false, &[5, 2])
    );
    assert!(
        has_ended(&[2, 2], true, &[2, 2, 2])
            && has_ended(&[3], true, &[3])
            && !has_ended(&[3], true, &[5])
    );
}
