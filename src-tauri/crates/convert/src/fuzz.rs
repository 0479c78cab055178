//! Mutates real inputs and feeds them to every parser. `WAYMARK_FUZZ` sets the number of rounds.

use waymark_route::file::{RouteFile, rewrite};
use waymark_route::syntax::{Line, parse_lines};
use waymark_route::typed::{date, number};

use crate::{Source, to_playwright};

const SEEDS: [&str; 5] = [
    include_str!("../../../../tests/released/0.1.0/new-invoices.route"),
    include_str!("../../../../tests/released/0.1.0/sign-in.route"),
    "url https://a.example/{{q}}\ninput d date \"D.M.YY\" default \"end of last month\"\ninput c choice \"a\" \"b\"\nif gone \"x\" in row \"y\"\ncall! b with a \"{{c}}\" using e\nend\nmaybe drag css=\"a b\" to link near \"z\" # why\nread rows table as r by \"A\" where \"B\" is not \"\" date \"C\" more button limit 5\npress Control+a",
    r##"{"title":"T","steps":[{"type":"navigate","url":"https://a.example/"},{"type":"click","selectors":[["aria/Go[role=\"button\"]"],["#a","b"],"xpath///a[1]","text/Go","pierce/#a"],"frame":[0]},{"type":"change","value":"x","selectors":["#n"]},{"type":"keyDown","key":"Enter"},{"type":"keyUp","key":"Enter"},{"type":"waitForElement","selectors":["#n"],"count":0}]}"##,
    "-€1.234,50 (3) 4th Mar. 2026 10:30 03/04/2026",
];
const PIECES: [&str; 20] = [
    "\"",
    "“",
    "\\",
    "\\u",
    "\n",
    "\r",
    " # ",
    "{{",
    "}}",
    "é",
    "İ",
    "🙂",
    "\0",
    "\u{feff}",
    "=",
    "[",
    "-",
    "99999999999999999999",
    "\nend\n",
    " in ",
];

fn mutated(seed: &str, below: &mut impl FnMut(usize) -> usize) -> String {
    let mut text = seed.to_owned();
    for _ in 0..=below(3) {
        let start = text.floor_char_boundary(below(text.len() + 1));
        let end = text.floor_char_boundary(start + [0, 1, 6, 60][below(4)]);
        let other = SEEDS[below(SEEDS.len())];
        let from = other.floor_char_boundary(below(other.len()));
        let piece = [
            "",
            PIECES[below(PIECES.len())],
            &other[from..other.floor_char_boundary(from + below(40))],
        ][below(3)];
        text.replace_range(start..end, piece);
    }
    text
}

fn feed(text: &str) {
    for (_, line) in text
        .lines()
        .filter_map(|line| parse_lines(line).ok())
        .flatten()
    {
        if let Line::Input(input) = line {
            assert_eq!(
                parse_lines(&input.line()),
                Ok(vec![(1, Line::Input(input))])
            );
        }
    }
    let _ = (
        number::read(text, "de"),
        date::read(text, None, ""),
        date::read("1", Some(text), ""),
    );
    if let Ok(source) = Source::read(text, "task") {
        to_playwright(&source.file);
    }
    if let Ok(file) = RouteFile::read(text, "task") {
        let again = RouteFile::read(&file.text(), "task").map(|again| again.route);
        assert_eq!(
            again.as_ref(),
            Ok(&file.route),
            "what is written is read the same"
        );
        assert!(rewrite(text, &file.route).is_ok());
    }
}

#[test]
fn no_input_makes_a_parser_panic() {
    let mut dice = fastrand::Rng::with_seed(1);
    let mut below = |limit: usize| dice.usize(..limit);
    for round in 0..std::env::var("WAYMARK_FUZZ").map_or(3000, |rounds| rounds.parse().unwrap()) {
        let text = mutated(SEEDS[round % SEEDS.len()], &mut below);
        assert!(
            std::panic::catch_unwind(|| feed(&text)).is_ok(),
            "round {round}: {text:?}"
        );
    }
}
