//! The editing commands of keys. On macOS they come from the system's menu, which a key that is sent to a page never passes.

pub const ALT: i64 = 1;
pub const CONTROL: i64 = 2;
pub const META: i64 = 4;
pub const SHIFT: i64 = 8;

/// What a Mac does for this key. The browser runs it unless the page prevents the key's default.
pub fn mac_command(key: &str, modifiers: i64) -> Option<String> {
    let is_shifted = modifiers & SHIFT != 0;
    let command = match (modifiers & !SHIFT, key.to_lowercase().as_str(), is_shifted) {
        (META, "a", false) => "selectAll",
        (META, "c", false) => "copy",
        (META, "x", false) => "cut",
        (META, "v", false) => "paste",
        (META, "z", false) => "undo",
        (META, "z", true) => "redo",
        (META, "backspace", _) => "deleteToBeginningOfLine",
        (ALT, "backspace", _) => "deleteWordBackward",
        (META, "arrowleft", _) => "moveToBeginningOfLine",
        (META, "arrowright", _) => "moveToEndOfLine",
        (META, "arrowup", _) => "moveToBeginningOfDocument",
        (META, "arrowdown", _) => "moveToEndOfDocument",
        (ALT, "arrowleft", _) => "moveWordLeft",
        (ALT, "arrowright", _) => "moveWordRight",
        _ => return None,
    };
    let selects = is_shifted && command.starts_with("move");
    Some(format!(
        "{command}{}",
        if selects { "AndModifySelection" } else { "" }
    ))
}

/// A route edits alike on every system: with Meta anywhere, and on a Mac with Control too.
pub fn step_command(key: &str, modifiers: i64, is_on_a_mac: bool) -> Option<String> {
    match modifiers & !SHIFT {
        CONTROL if is_on_a_mac => mac_command(
            key,
            modifiers & SHIFT | if key.len() == 1 { META } else { ALT },
        ),
        ALT if !is_on_a_mac => None,
        _ => mac_command(key, modifiers),
    }
}

#[test]
fn a_chord_edits_alike_on_every_system() {
    for (key, modifiers, on_a_mac, elsewhere) in [
        ("a", META, Some("selectAll"), Some("selectAll")),
        ("a", CONTROL, Some("selectAll"), None),
        ("Z", CONTROL | SHIFT, Some("redo"), None),
        (
            "ArrowLeft",
            CONTROL | SHIFT,
            Some("moveWordLeftAndModifySelection"),
            None,
        ),
        ("Backspace", ALT, Some("deleteWordBackward"), None),
        ("Enter", META, None, None),
        ("a", 0, None, None),
    ] {
        let [mac, other] =
            [true, false].map(|is_on_a_mac| step_command(key, modifiers, is_on_a_mac));
        assert_eq!(
            (mac.as_deref(), other.as_deref()),
            (on_a_mac, elsewhere),
            "{key} {modifiers}"
        );
    }
}
