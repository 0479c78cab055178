use proptest::prelude::*;

use super::*;
use crate::{Step, seeded};

/// The line, read and printed again.
fn reprint(text: &str) -> String {
    match parse_lines(text).map(|mut lines| lines.remove(0).1) {
        Ok(Line::Do(instruction)) => Step::unseen(1, &instruction).line(),
        Ok(other) => format!("{other:?}"),
        Err(error) => error.to_string(),
    }
}

#[test]
fn every_step_prints_as_it_was_written() {
    for line in [
        "go https://example.org/a#b",
        "back",
        "reload",
        r#"tab "Invoice""#,
        r#"click! button "Pay" near "Bob" in table"#,
        r#"maybe click "Reject all""#,
        "dblclick e1",
        "rightclick css=#menu>a[href=\"x\"]",
        r#"hover css="nav a""#,
        "drag e1 to e2",
        "press! Control+Enter",
        r#"fill textbox "A # B" "line\n\"two\"""#,
        r#"select e3 "Large""#,
        r#"check checkbox near "Kettle""#,
        "uncheck e4",
        r#"upload e5 "C:\\a b.pdf""#,
        "read e6 as total",
        r#"expect e6 "5""#,
        "expect gone e6",
        r#"expect url "/done""#,
        r#"wait "Ready""#,
    ] {
        assert_eq!(reprint(line), line);
    }
}

#[test]
fn lines_mean_the_same_as_editors_save_them() {
    assert_eq!(
        reprint("\u{feff}  CLICK Button “Save”  # Keep it\r\n"),
        r#"click button "Save""#
    );
    let Line::Do(step) = parse_lines("\n# note\nclick e1 # Keep it")
        .unwrap()
        .remove(0)
        .1
    else {
        panic!()
    };
    assert_eq!(step.intent.as_deref(), Some("Keep it"));
}

#[test]
fn a_wrong_line_is_told_how_to_be_right_and_is_not_echoed() {
    for (line, told) in [
        (
            "back\nclik e1",
            r#"line 2: there is no step "clik". Write it like: click"#,
        ),
        (r#"type e1 "x""#, "Write it like: fill"),
        ("fill e1 hunter2", "not in double quotes"),
        (r#"fill e1 "hunter2"#, "no closing quote"),
        (r#"upload e1 "C:\x""#, "wrong escape"),
        ("click Save", "the target must be"),
        ("read e1", "`as` and a name"),
        ("read e1 as a-b", "letters, digits and _"),
        ("click e1 e2", "more on the line"),
        ("maybe look", "is not saved"),
    ] {
        let said = reprint(line);
        assert!(
            said.contains(told) && !said.contains("hunter2"),
            "{line}: {said}"
        );
    }
}

#[test]
fn any_text_survives_quoting_and_no_line_panics() {
    seeded()
        .run(
            &(any::<String>(), r#"(click|fill|look|read|drag|expect|maybe|in|near|to|as|e1|css=|["“”\\#! ]|é){0,12}"#),
            |(text, noise)| {
                let line = format!("fill e1 {}", quote(&text));
                prop_assert_eq!(reprint(&line), line);
                let _ = parse_lines(&noise);
                Ok(())
            },
        )
        .unwrap();
}
