use proptest::prelude::*;

use super::{RouteFile, rewrite};
use crate::{
    Cell, Effect, Fingerprint, Heading, Locator, LocatorKind, LocatorState, Record, Rect, Wiring,
};

const LEARNED: &str = r##"waymark route 1
task "Delete a person"
name remove
alias "Get rid of someone"
url https://people.test/all
policy ask
input who choice "Bob" "Eve"
tag smoke
with who "Bob"
background "GET /poll"

click! button "Delete" near "{{who}}"  # Remove them
    then confirmation "Sure?"
    then request "POST" "/delete/*" page=false
    then changed
    despite "Trial ends soon"
    pace lull_ms=20 wiring="own"
    target button "Delete" near "{{who}}"
    by role "button Delete" state="pinned"
    by css "td>[name=\"x\"]"
    is tag="button" role="button" name="Delete"
    has classes=["a", "b"] twins=2
    in column="Actions"
    under "People" level=1
    row siblings=2
    cell "{{who}}" slot="Name" prominent=true
    near peers=["Edit"]
    at path="/html/body" bounds=[1, 2.5, 30, 10]

back
    then nothing

click "Next"
    or css=#next

expect gone "{{who}}"

each row in table as person by "Name"
    target table
    list columns=["Name", "Team"] headed=true

  if "{{person}}"
    call greet with who "{{person}}"
  end
end
"##;

fn read(text: &str) -> RouteFile {
    RouteFile {
        lines: Vec::new(),
        ..RouteFile::read(text, "a task").unwrap()
    }
}

#[test]
fn a_file_is_written_as_it_was_read() {
    let file = read(LEARNED);
    assert_eq!(file.text(), LEARNED);
    let steps = &file.route.steps;
    assert_eq!(
        steps[0].fingerprint().unwrap().bounds,
        Rect {
            x: 1.0,
            y: 2.5,
            width: 30.0,
            height: 10.0
        }
    );
    assert_eq!(
        steps[..4]
            .iter()
            .map(|step| step.sketch.is_some())
            .collect::<Vec<_>>(),
        [false, false, true, false]
    );
}

#[test]
fn the_way_it_was_typed_or_saved_does_not_matter() {
    let mut opens = false;
    let curl = |c| {
        opens ^= c == '"';
        match c {
            '"' if opens => '“',
            '"' => '”',
            _ => c,
        }
    };
    let shout = |line: &str| {
        let (verb, rest) = line.trim().split_once(' ').unwrap_or((line, ""));
        format!("{}\t{rest} \n", verb.to_uppercase())
    };
    let remark = |comment: &str| {
        let remarked = |line: &str| {
            format!(
                "{line}{}\n",
                if line.starts_with("    target") {
                    comment
                } else {
                    ""
                }
            )
        };
        LEARNED.lines().map(remarked).collect()
    };
    for text in [
        remark("  # the \"red\" one"),
        remark(" #"),
        format!("\u{feff}{}", LEARNED.replace('\n', "\r\n")),
        LEARNED.replace('\n', "\r"),
        LEARNED.chars().map(curl).collect(),
        LEARNED.lines().map(shout).collect(),
    ] {
        assert_eq!(read(&text), read(LEARNED), "{text}");
    }
}

#[test]
fn an_address_and_steps_are_enough() {
    for start in [
        "url https://a.test/",
        "https://a.test/",
        "go https://a.test/",
        "URL: https://a.test/  # home",
    ] {
        let file = read(&format!("# A comment\n{start}\nclick \"Go\""));
        assert_eq!(
            (
                file.task.as_str(),
                file.route.url.as_str(),
                file.route.steps.len()
            ),
            ("a task", "https://a.test/", 1)
        );
    }
}

#[test]
fn a_mistake_has_its_line_and_column() {
    for (line, expected) in [
        (
            "  clik \"Go\"",
            "line 3, column 3: there is no step \"clik\"",
        ),
        ("click buton \"Go\"", "line 3, column 7: the target must be"),
        (
            "fill \"Größe é\" hunter2",
            "line 3, column 16: the text to type is missing",
        ),
        (
            "fill \"A b\" \"no end",
            "line 3, column 12: a quoted text has no closing quote",
        ),
        ("click \"A b\" now", "line 3, column 13: there is more"),
        ("click e4", "line 3, column 1: a ref means nothing"),
        ("if \"A\"", "line 3, column 1: its block is not closed"),
        ("look", "line 3, column 1: that line is for learning"),
        (
            "  then heding",
            "line 3, column 8: unknown variant `heding`",
        ),
        ("  pace lul_ms=3", "line 3, column 8: this is no name=value"),
        (
            "  by css \"a\"",
            "line 3, column 3: `by` describes a control",
        ),
        (
            "url https://b.test/",
            "line 3, column 5: a route has one start",
        ),
        ("approved yes", "line 3, column 1: that is not a step"),
    ] {
        let error = RouteFile::read(&format!("url https://a.test/\nback\n{line}"), "t")
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with(expected) && !error.contains("hunter2"),
            "{line}: {error}"
        );
    }
    let newer = RouteFile::read("waymark route 7\nanything at all", "t").unwrap_err();
    assert!(
        newer.problem.contains("version 7") && newer.problem.contains("Upgrade"),
        "{newer}"
    );
}

#[test]
fn an_edited_line_outranks_what_was_learned_under_it() {
    let edited = LEARNED.replace("click! button \"Delete\"", "click button \"Edit\"");
    let disguised = LEARNED.replace(
        "then changed",
        r#"also action={"verb":"go","url":"https://b.test/"}"#,
    );
    for text in [edited, disguised] {
        let step = &read(&text).route.steps[0];
        assert!(
            step.sketch.is_some() && step.check.is_empty() && step.fingerprint().is_none(),
            "{step:?}"
        );
        assert_eq!(step.action, crate::Action::Click);
    }
}

#[test]
fn a_step_that_was_pointed_at_is_still_untried_in_a_file() {
    let mut route = read(LEARNED).route;
    route.steps[0].unlearn(None);
    let file = RouteFile {
        route,
        ..read(LEARNED)
    };
    assert_eq!(read(&file.text()).route, file.route);
}

#[test]
fn an_update_changes_only_the_lines_that_it_must() {
    let text = "# Why\r\nhttps://a.test/\r\n\r\n  CLICK “Go”\r\n  # and then\r\nback\r\n  then  nothing\r\nreload\r\n";
    let mut route = read(text).route;
    assert_eq!(rewrite(text, &route).unwrap(), text);
    (route.steps[0].sketch, route.steps[0].check) = (None, vec![Effect::Changed]);
    let inserted = crate::Step {
        id: 9,
        ..read("url /\nmaybe hover \"Menu\"").route.steps.remove(0)
    };
    route.steps.splice(1..3, [inserted, route.steps[1].clone()]);
    route.background.push("GET /poll".into());
    let expected = "waymark route 1\n# Why\nhttps://a.test/\nbackground \"GET /poll\"\n\n  CLICK “Go”\n      then changed\n  \
        # and then\nmaybe hover \"Menu\"\nback\n  then  nothing\n";
    assert_eq!(
        rewrite(text, &route).unwrap(),
        expected.replace('\n', "\r\n")
    );
}

#[test]
fn whatever_a_page_says_comes_back_the_same() {
    let texts = proptest::collection::vec("[a\"“”#= \\\\\n\r\u{2028}é{}]{0,8}", 4);
    let property = |texts: Vec<String>| {
        let [a, b, c, d] = <[String; 4]>::try_from(texts).unwrap();
        let mut file = read(LEARNED);
        let step = &mut file.route.steps[0];
        step.check.extend([
            Effect::Message { text: a.clone() },
            Effect::State {
                name: b.clone(),
                on: true,
            },
        ]);
        (step.intent, step.tolerated, step.pace.wiring) =
            (c.clone(), vec![d.clone()], Wiring::Delegated);
        let target = step.target.as_mut().unwrap();
        target.locators.push(Locator {
            kind: LocatorKind::TestId,
            value: d.clone(),
            state: LocatorState::Disabled,
        });
        target.fingerprint = Some(Fingerprint {
            name: a.clone(),
            peers: vec![b.clone(), c.clone()],
            sections: vec![Heading { text: d, level: 2 }],
            records: vec![
                Record::default(),
                Record {
                    cells: vec![Cell {
                        text: a,
                        slot: b,
                        ..Cell::default()
                    }],
                    siblings: 1,
                },
            ],
            ..Fingerprint::default()
        });
        file.with.insert("more".into(), c);
        prop_assert_eq!(read(&file.text()), file);
        Ok(())
    };
    crate::seeded().run(&texts, property).unwrap();
}

#[test]
fn no_damage_makes_it_panic() {
    let damage = proptest::collection::vec(
        (
            0..LEARNED.len(),
            0..12usize,
            "[\"“=#\\[ \n\ré\\\\a1\u{a0}İ]{0,3}",
        ),
        1..4,
    );
    let property = |cuts: Vec<(usize, usize, String)>| {
        let mut text: Vec<char> = LEARNED.chars().collect();
        for (at, length, put) in cuts {
            text.splice(
                at.min(text.len())..(at + length).min(text.len()),
                put.chars(),
            );
        }
        let text: String = text.into_iter().collect();
        match RouteFile::read(&text, "t") {
            Ok(file) => prop_assert_eq!(rewrite(&text, &file.route), Ok(text)),
            Err(error) => prop_assert!(error.line >= 1 && error.column >= 1),
        }
        Ok(())
    };
    crate::seeded().run(&damage, property).unwrap();
}
