//! Puts a run's values into the path that a file is saved under.

use crate::template::{Inputs, Slot, expand};

/// In bytes. File systems take names of 255.
const LONGEST_VALUE: usize = 100;

/// Each value stays a part of one name, so it cannot lead out of the folder that the author wrote.
pub fn path_with_inputs(path: &str, inputs: &Inputs) -> String {
    expand(path, |slot| match slot {
        Slot::Input(name) => inputs.get(name).map(|value| as_part_of_a_name(value)),
        _ => None,
    })
}

fn as_part_of_a_name(value: &str) -> String {
    let is_barred = |c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c);
    let value = value
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace(is_barred, "-");
    let value = value[..value.floor_char_boundary(LONGEST_VALUE)].trim_end();
    // A dot in front hides a file or names a folder above, and a tilde the home folder.
    match value.strip_prefix(['.', '~']) {
        Some(rest) => format!("_{rest}"),
        None if value.is_empty() => "_".into(),
        None => value.into(),
    }
}

#[test]
fn a_value_never_leads_out_of_its_folder() {
    for (path, value, saved) in [
        ("~/bills/{{a}}.pdf", "INV 7/2026", "~/bills/INV 7-2026.pdf"),
        ("bills/{{a}}/x.pdf", "..", "bills/_./x.pdf"),
        ("bills/{{a}}", "../../.ssh/x", "bills/_.-..-.ssh-x"),
        ("{{a}}/x.pdf", "~", "_/x.pdf"),
        ("{{a}}/x.pdf", "", "_/x.pdf"),
        ("{{a}}", "C:\\x\ny", "C--x y"),
    ] {
        assert_eq!(
            path_with_inputs(path, &Inputs::from([("a".into(), value.into())])),
            saved
        );
    }
}
