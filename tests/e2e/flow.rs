//! Loops, conditions and calls.

use serde_json::json;
use waymark_api::{Api, GetRoute, ListRepairs, RouteRef, SaveRoute, Status};
use waymark_route::Action;

use crate::support::{Answer, Stage, Waymark, assert_reply};

/// Three rows to a page. A paid bill leaves the list, so the others move up.
fn bills(rows: &str) -> String {
    format!(
        "<h1>Bills</h1><table><thead><tr><th>Name<th>State<th></thead><tbody id=rows></tbody></table><button id=next>Next</button><script>
        let all = '{rows}'.split(',').map(row => row.split(':')), page = 0;
        const draw = () => {{ next.disabled = all.length <= page * 3 + 3; rows.innerHTML = all.slice(page * 3, page * 3 + 3).map(([name, state]) =>
          `<tr><td>${{name}}<td>${{state}}<td><button onclick=\"pay('${{name}}')\">Pay</button>`).join('') }};
        const pay = name => post(name, '/api/pay').then(answer => {{ if (answer.ok) all = all.filter(row => row[0] != name); draw(); say(answer.ok ? 'Paid' : 'Error') }});
        next.onclick = () => {{ page++; draw() }}; draw()</script>"
    )
}

#[tokio::test]
async fn a_loop_does_each_matching_row_once_while_its_list_shifts() {
    let stage = Stage::showing(bills("Lund:open,Lundby:held,Ada:open")).await;
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    task.replay().await;
    assert_reply(
        &task
            .send(r#"each row in table as bill where "State" is "open" more"#)
            .await,
        Status::Ok,
        &[r#"by "Name" and is at "Lund""#],
    );
    assert_reply(
        &task.send("end").await,
        Status::Error,
        &["no step of the loop follows its row"],
    );
    assert_reply(
        &task.send("read @{Ada} as other\nend").await,
        Status::Broken,
        &["line 2"],
    );
    task.send("undo").await;
    assert_reply(
        &task.learn("click @{Lund > Pay}\nend").await,
        Status::Saved,
        &[],
    );
    assert_eq!(stage.take_effects(), ["Lund"]);

    stage.set(
        "/",
        bills("Lundby:held,Lund:open,A:held,B:open,C:open,D:held,E:open,F:open"),
    );
    let reply = task.replay().await;
    assert_reply(&reply, Status::Done, &[]);
    assert_eq!(stage.take_effects(), ["Lund", "B", "C", "E", "F"]);
    assert_eq!(
        reply.values["bill"][4],
        json!({"Name": "F", "State": "open"})
    );

    stage.set("/", bills("A:open,Twin:open,Twin:held"));
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &[r#"two rows have "Twin""#, r#"bill = [{"Name":"A""#],
    );
    assert_reply(
        &task.replay().await,
        Status::Waiting,
        &["may have taken effect"],
    );
    assert_eq!(stage.take_effects(), ["A"]);
}

#[tokio::test]
async fn a_loop_over_new_rows_remembers_those_that_it_finished() {
    let stage = Stage::showing(bills("A:open")).await;
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("each new row in table as bill\nclick @{Pay}\nend")
            .await,
        Status::Saved,
        &[],
    );
    stage.set("/", bills("C:open,A:open,B:open"));
    assert_reply(&task.replay().await, Status::Done, &[]);
    assert_reply(&task.replay().await, Status::Done, &["bill = []"]);
    assert_eq!(stage.take_effects(), ["A", "C", "B"]);

    assert_eq!(
        waymark
            .client
            .forget_rows(RouteRef {
                route: "do-the-job".into()
            })
            .await
            .unwrap(),
        3
    );
    stage.set("/api/pay", Answer::status(500, ""));
    assert_reply(&task.replay().await, Status::Stopped, &[r#"at bill "C""#]);
    assert_reply(
        &task.replay().await,
        Status::Waiting,
        &["may have taken effect"],
    );
    assert_eq!(stage.take_effects(), ["C"]);
}

#[tokio::test]
async fn a_loop_comes_back_for_a_row_that_moved_into_an_earlier_page() {
    let list = |names: &str, pager: &str| {
        let rows: String = names
            .split(',')
            .map(|name| {
                format!(
                    "<tr><td>{name}<td><button onclick=\"act('{name}', 'Marked')\">Mark</button>"
                )
            })
            .collect();
        format!("<h1>People</h1><table><tr><th>Name<th></tr>{rows}</table>{pager}")
    };
    let next = "<a href=/?page=2>Next</a>";
    let stage = Stage::showing(list("A,B", next)).await;
    stage.set(
        "/?page=2",
        Answer {
            delay: std::time::Duration::from_millis(300),
            ..list("D", "").into()
        },
    );
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("each row in table as person more\nclick @{Mark}\nend")
            .await,
        Status::Saved,
        &[],
    );
    stage.take_effects();
    // Someone deletes A once it is marked, and C moves up from the second page.
    let shift = async {
        while stage.take_effects().is_empty() {
            tokio::time::sleep(std::time::Duration::from_millis(5)).await;
        }
        stage.set("/", list("B,C", next));
    };
    let (reply, ()) = tokio::join!(task.replay(), shift);
    assert_eq!(
        reply.values["person"],
        json!([{"Name": "A"}, {"Name": "B"}, {"Name": "D"}, {"Name": "C"}]),
        "{}",
        reply.text
    );
}

#[tokio::test]
async fn a_block_runs_only_if_its_target_is_there() {
    let page = |notice| {
        format!(
            "<h1>Home</h1>{notice}<button onclick=\"act('renew', 'Renewed')\">Renew</button><p id=who>Ada</p>"
        )
    };
    let stage = Stage::showing(page("")).await;
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("if \"Expires soon\"\nclick button \"Renew\"\nend\nread css=#who as who")
            .await,
        Status::Saved,
        &[],
    );
    assert_reply(&task.replay().await, Status::Done, &["Ada"]);
    assert!(stage.take_effects().is_empty());
    stage.set("/", page("<p>Expires soon</p>"));
    assert_reply(&task.replay().await, Status::Done, &["Ada"]);
    assert_eq!(stage.take_effects(), ["renew"]);
    stage.set("/", "<h1>Service unavailable</h1>");
    assert_reply(&task.replay().await, Status::Stopped, &["step 1"]);
}

#[tokio::test]
async fn one_repair_of_a_called_route_serves_its_callers_and_a_cycle_is_refused() {
    let finder = |button| {
        format!(
            "<h1>Find</h1><label>Name <input id=n></label>{button}<p>Code: <b id=code>none</b></p><script>const find = () => get('/api/find').then(() => code.textContent = n.value + '-7')</script>"
        )
    };
    let stage = Stage::showing(finder("<button onclick=find()>Look up</button>")).await;
    stage.set(
        "/note",
        "<h1>Note</h1><label>Text <input id=t></label><button onclick=\"act(t.value, 'Saved')\">Save</button>",
    );
    let waymark = Waymark::start().await;
    let (mut inner, outer) = (waymark.task(&stage), waymark.task(&stage));
    (inner.call.task, inner.call.inputs) = ("find".into(), [("name".into(), "Ada".into())].into());
    assert_reply(
        &inner.learn("fill textbox \"Name\" \"{{name}}\"\nclick button \"Look up\"\nread css=#code as code").await,
        Status::Saved,
        &[],
    );
    outer.replay().await;
    assert_reply(
        &outer.send("call find").await,
        Status::Broken,
        &["needs the input name"],
    );
    let saved = outer
        .learn("call find with name \"Bob\"\ngo /note\nfill textbox \"Text\" \"{{code}}\"\nclick button \"Save\"")
        .await;
    assert_reply(&saved, Status::Saved, &[]);
    assert_reply(&outer.replay().await, Status::Done, &[r#"code = "Bob-7""#]);

    stage.set(
        "/",
        finder("<button onclick=0>Help</button><nav><a href=# onclick=find()>Oracle</a></nav>"),
    );
    assert_reply(
        &outer.replay().await,
        Status::Broken,
        &["in find, step 2 of 3"],
    );
    assert_reply(
        &outer.send(r#"click link "Oracle""#).await,
        Status::Done,
        &["in find, step 2 repaired"],
    );
    assert_eq!(stage.take_effects(), ["Bob-7"; 3]);
    assert_eq!(
        waymark
            .client
            .list_repairs(ListRepairs::default())
            .await
            .unwrap()[0]
            .route,
        "find"
    );
    assert_reply(&inner.replay().await, Status::Done, &["Ada-7"]);

    let get = async |route: &str| {
        waymark
            .client
            .get_route(GetRoute {
                route: route.into(),
                version: None,
            })
            .await
            .unwrap()
    };
    let (find, mut call) = (
        get("find").await,
        get("do-the-job").await.details[0].step.clone(),
    );
    (call.id, call.action) = (
        0,
        Action::Call {
            route: "do-the-job".into(),
            inputs: Default::default(),
            returns: Vec::new(),
        },
    );
    let steps = find
        .details
        .into_iter()
        .map(|detail| detail.step)
        .chain([call])
        .collect();
    let edit = SaveRoute {
        browser: None,
        route: "find".into(),
        base_version: 1,
        url: find.url,
        declared: None,
        rehearse_with: None,
        steps,
    };
    assert!(
        waymark
            .client
            .save_route(edit)
            .await
            .unwrap_err()
            .message
            .contains("would call itself")
    );
}

#[tokio::test]
async fn a_value_of_one_row_never_stands_in_for_anothers() {
    let page = |rows: &[(&str, &str)]| {
        let rows: String = rows
            .iter()
            .map(|(name, state)| format!("<tr><td>{name}<td>{state}"))
            .collect();
        format!(
            "<h1>People</h1><table><tr><th>Name<th>State</tr>{rows}</table><label>Note <input id=n></label><button onclick=\"act(n.value, 'Saved')\">Save</button>"
        )
    };
    let stage = Stage::showing(page(&[("Ada", "<b>Overdue (3 days)</b>"), ("Bob", "Paid")])).await;
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    let steps = "each new row in table as who\nif \"Overdue\" near \"{{who}}\"\nread @{Overdue} as state\nend\nfill textbox \"Note\" \"{{who}} {{state}}\"\nclick button \"Save\"\nend";
    assert_reply(&task.learn(steps).await, Status::Saved, &[]);
    stage.set(
        "/",
        page(&[("Cy", "<b>Overdue (9 days)</b>"), ("Bob", "Paid")]),
    );
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &[r#"at who "Bob""#, "it needs {{state}}"],
    );
    assert_eq!(
        stage.take_effects(),
        ["Ada Overdue (3 days)", "Cy Overdue (9 days)"]
    );

    stage.set("/", page(&[("Ada", "<b>Overdue (1 day)</b>")]));
    assert_reply(
        &task.send("restart").await,
        Status::Done,
        &[
            "who = []",
            "though they have changed since: 1 rows, such as \"Ada\"",
        ],
    );
}

#[tokio::test]
async fn a_rows_key_and_its_other_cells_are_read_from_that_row() {
    let stage = Stage::showing(
        "<h1>People</h1><table><tr><th>Name<th>Plan</tr><tr><td>Ada<td>Pro<tr><td>Bob<td>Pro<tr><td>Cy<td>Free</table>",
    )
    .await;
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn("each row in table as who\nread @{Ada} as name\nread @{Ada > Pro} as plan\nend")
            .await,
        Status::Saved,
        &[],
    );
    let reply = task.replay().await;
    let rows = [("Ada", "Pro"), ("Bob", "Pro"), ("Cy", "Free")]
        .map(|(name, plan)| json!({"Name": name, "Plan": plan, "name": name, "plan": plan}));
    assert_eq!(reply.values["who"], json!(rows), "{}", reply.text);
}
