//! A list of several pages is gone through whole, or the run stops.

use waymark_api::Status;

use crate::support::{Stage, Waymark, assert_reply};

/// `show` draws the rows of these names.
fn people(script: &str, controls: &str) -> String {
    format!(
        "<h1>People</h1><table><thead><tr><th>Name<th></thead><tbody id=rows></tbody></table>{controls}<script>
        const all = ['Ada', 'Bob', 'Cy', 'Di'];
        const show = names => rows.innerHTML = names.map(name =>
          `<tr><td>${{name}}<td><button onclick=\"act('${{name}}', 'Marked ${{name}}')\">Mark</button>`).join('');
        {script}</script>"
    )
}

fn with_buttons() -> String {
    people(
        "const turn = page => { show(all.slice(page * 2, page * 2 + 2)); back.disabled = page == 0; next.disabled = page == 1 };
        back.onclick = () => turn(0); next.onclick = () => turn(1); turn(0)",
        "<button id=back>Previous</button><button id=next>Next</button>",
    )
}

async fn a_dead_control_stops_the_read(page: String) {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(page.as_str()).await);
    let task = waymark.task(&stage);
    task.learn_at_once("read rows table as people more").await;
    assert_reply(&task.replay().await, Status::Done, &["Di"]);
    stage.set("/", page + "<script>next.onclick = () => {}</script>");
    let reply = task.replay().await;
    assert!(
        matches!(reply.status, Status::Broken | Status::Stopped),
        "{}",
        reply.text
    );
}

#[tokio::test]
async fn a_dead_pager_stops_the_run() {
    a_dead_control_stops_the_read(with_buttons()).await;
}

#[tokio::test]
async fn a_dead_load_more_stops_the_run() {
    let script = "show(all.slice(0, 2)); next.onclick = () => { show(all); next.remove() }";
    a_dead_control_stops_the_read(people(script, "<button id=next>Load more</button>")).await;
}

async fn a_loop_after_a_read_does_every_row_or_stops(stage: Stage) {
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    task.learn_at_once("read rows table as people more\neach row in table as person more\nclick button \"Mark\" near \"{{person}}\"\nend").await;
    stage.take_effects();
    let reply = task.replay().await;
    let mut marked = stage.take_effects();
    marked.sort();
    if reply.status == Status::Done {
        assert_eq!(marked, ["Ada", "Bob", "Cy", "Di"]);
    } else {
        assert!(
            matches!(reply.status, Status::Broken | Status::Stopped),
            "{}",
            reply.text
        );
        assert!(marked.is_sorted_by(|one, next| one < next), "{marked:?}");
    }
}

#[tokio::test]
async fn a_loop_after_a_read_of_numbered_pages_misses_no_row() {
    let stage = Stage::showing(people("show(all.slice(0, 2))", "<a href=/?page=2>Next</a>")).await;
    stage.set(
        "/?page=2",
        people("show(all.slice(2))", "<a href=/>Previous</a>"),
    );
    a_loop_after_a_read_does_every_row_or_stops(stage).await;
}

#[tokio::test]
async fn a_loop_after_a_read_of_a_scripts_pages_misses_no_row() {
    a_loop_after_a_read_does_every_row_or_stops(Stage::showing(with_buttons()).await).await;
}
