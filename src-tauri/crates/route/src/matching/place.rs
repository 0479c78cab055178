//! How alike two places on a page are.

use crate::Rect;
use crate::words::digest;

/// From 0 to 1: the share of an XPath's tags and indices that stayed.
pub fn path_likeness(old: &str, new: &str) -> f64 {
    let steps = |path: &str| -> Vec<u64> {
        path.as_bytes()
            .split(|byte| matches!(byte, b'/' | b'['))
            .map(digest)
            .collect()
    };
    let (old, new) = (steps(old), steps(new));
    let longest = old.len().max(new.len());
    // Edit distance is quadratic, and paths on one page start alike.
    let shared = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    1.0 - strsim::generic_levenshtein(&old[shared..].to_vec(), &new[shared..].to_vec()) as f64
        / longest as f64
}

/// From 0 to 1.
pub fn nearness(old: &Rect, new: &Rect) -> f64 {
    // Layouts stretch sideways with the window more than they do downwards.
    let distance = (0.5 * (old.x - new.x)).hypot(old.y - new.y);
    let on_screen = 1.0 / (1.0 + distance / 150.0);
    // Far down a page, things shift with all that stands above them.
    let in_proportion = 0.5 / depth_change(old, new) / (1.0 + (old.x - new.x).abs() / 300.0);
    on_screen.max(in_proportion)
}

/// From 0 to 1.
pub fn size_likeness(old: &Rect, new: &Rect) -> f64 {
    1.0 / (factor(old.width, new.width, 1.0) * factor(old.height, new.height, 1.0))
}

/// By what factor its distance from the top of the page changed. A header's height counts for little.
pub fn depth_change(old: &Rect, new: &Rect) -> f64 {
    factor(old.y, new.y, 200.0)
}

fn factor(a: f64, b: f64, slack: f64) -> f64 {
    let (a, b) = (a.max(0.0) + slack, b.max(0.0) + slack);
    a.max(b) / a.min(b)
}
