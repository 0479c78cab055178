//! Lists that are made and changed by chance. A replay has to pick the right row or none.

use fastrand::Rng;

const SEEDS: std::ops::Range<u64> = 0..6;
const CHANGES: usize = 4;
const NAMES: [&str; 8] = [
    "Ada",
    "Ada King",
    "Bob",
    "Bobby",
    "Invoice 10",
    "Invoice 100",
    "Lund",
    "Lundby",
];
const PLANS: [&str; 3] = ["Free", "Pro", "Team"];

/// What stands before the rows, a row, and what stands after them. `%1` is the name, `%2` the plan.
const LAYOUTS: [[&str; 3]; 5] = [
    [
        "<table><tr><th>Name<th>Plan<th>",
        "<tr><td>%1<td>%2<td>BUTTON",
        "</table>",
    ],
    [
        "<table><tr><th>Plan<th>Name<th>",
        "<tr><td>%2<td><span>%1</span><td><div>BUTTON</div>",
        "</table>",
    ],
    ["<ul>", "<li><b>%1</b> <span>%2</span> BUTTON", "</ul>"],
    [
        "<div>",
        "<div class=card><h3>%1</h3><p>%2</p><footer>BUTTON</footer></div>",
        "</div>",
    ],
    [
        "<main>",
        "<div class=row><div class=name>%1</div><div class=plan>%2</div><div>BUTTON</div></div>",
        "</main>",
    ],
];

/// In the language of the case files.
pub fn script() -> String {
    SEEDS.map(lesson).collect()
}

fn lesson(seed: u64) -> String {
    let (mut dice, mut names) = (Rng::with_seed(seed), NAMES);
    dice.shuffle(&mut names);
    let (target, layout) = (names[1], dice.usize(..LAYOUTS.len()));
    let first = page(&mut dice, layout, &names[..4], "Edit");
    let mut text = format!(
        "\n=== seed-{seed}\n> click button \"Edit\" near \"{target}\"\n{first}effect {target}"
    );
    for change in 0..CHANGES {
        dice.shuffle(&mut names);
        let mut rows: Vec<_> = names
            .into_iter()
            .filter(|name| *name != target)
            .take(1 + dice.usize(..6))
            .collect();
        let copies = [0, 1, 1, 2][dice.usize(..4)];
        rows.extend(vec![target; copies]);
        dice.shuffle(&mut rows);
        let layout = if dice.usize(..2) == 0 {
            layout
        } else {
            dice.usize(..LAYOUTS.len())
        };
        let verb = ["Edit", "Edit", "EDIT", "Modify"][dice.usize(..4)];
        let outcome = if copies == 0 { "stops" } else { "may-stop" };
        text += &format!(
            "\n--- change-{change}\n{}{outcome}",
            page(&mut dice, layout, &rows, verb)
        );
    }
    text
}

fn page(dice: &mut Rng, layout: usize, names: &[&str], verb: &str) -> String {
    let [open, row, close] = LAYOUTS[layout];
    let rows = names
        .iter()
        .zip(1..)
        .map(|(name, place)| format!("{name}|{}|{place}", PLANS[dice.usize(..PLANS.len())]));
    let rows = rows.collect::<Vec<_>>().join("; ");
    let button = format!(
        "<button id=edit-%3 class=c{} onclick=\"act('%1','Editing')\">{verb}</button>",
        dice.usize(..99)
    );
    format!(
        "page /\n  <h1>People</h1>{open}\n  [{rows}] {}\n  {close}\n",
        row.replace("BUTTON", &button)
    )
}
