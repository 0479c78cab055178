//! Reading tables and cards as records, and typed values.

use serde_json::{Value, json};
use waymark_api::{Reply, Status};

use crate::support::{Answer, Stage, Waymark, assert_reply};

fn column(reply: &Reply, name: &str) -> Vec<Value> {
    let rows = reply.values["rows"]
        .as_array()
        .unwrap_or_else(|| panic!("no rows in {}", reply.text));
    rows.iter().map(|row| row[name].clone()).collect()
}

fn table(headers: &str, rows: &[&str]) -> String {
    let line = |tag: &str, cells: &str| {
        format!(
            "<tr>{}</tr>",
            cells
                .split('|')
                .map(|cell| format!("<{tag}>{cell}</{tag}>"))
                .collect::<String>()
        )
    };
    format!(
        "<table><thead>{}</thead><tbody>{}</tbody></table>",
        line("th", headers),
        rows.iter().map(|row| line("td", row)).collect::<String>()
    )
}

#[tokio::test]
async fn a_table_is_read_through_its_pages_or_not_at_all() {
    let page = |headers, rows: &[&str], pager: &str| {
        format!("<h1>Bills</h1>{}<p>{pager}</p>", table(headers, rows))
    };
    let headers = "|Name|Sum|Due";
    let stage = Stage::showing(page(
        headers,
        &["<input type=checkbox>|Ada|$1,200.50|4 March 2026"],
        "<b>1</b> <a href=/?p=2>2</a>",
    ))
    .await;
    stage.set(
        "/?p=2",
        page(
            headers,
            &["|Bob|$7|-", "|Cy|-$3|2026-03-05"],
            "<a href=/>1</a> <b>2</b>",
        ),
    );
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    assert_reply(
        &task
            .learn(r#"read rows @{Ada} as rows number "Sum" date "Due" more"#)
            .await,
        Status::Saved,
        &[],
    );
    let all = json!([
        {"Name": "Ada", "Sum": 1200.5, "Due": "2026-03-04"},
        {"Name": "Bob", "Sum": 7, "Due": null},
        {"Name": "Cy", "Sum": -3, "Due": "2026-03-05"},
    ]);
    assert_eq!(task.replay().await.values["rows"], all);

    stage.set(
        "/?p=2",
        page(
            "Due|Note|Sum|Name",
            &["-|x|$7|Bob", "2026-03-05|y|-$3|Cy"],
            "",
        ),
    );
    assert_eq!(
        task.replay().await.values["rows"],
        all,
        "columns are known by their headers"
    );
    stage.set("/?p=2", page(headers, &["|Bob|about 7 or 8|-"], ""));
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["row 2", "Sum", "not one number"],
    );
    stage.set("/?p=2", Answer::status(500, "<h1>Oops</h1>"));
    assert_reply(&task.replay().await, Status::Stopped, &["500"]);
    stage.set("/", page("Name|Tax|Due", &["Ada|$9|-"], ""));
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &[r#"lacks the column "Sum""#],
    );
    stage.set("/", "<h1>Bills</h1><p>Welcome</p>");
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["list was not found"],
    );
    stage.set("/", "<h1>Bills</h1><p>No bills found.</p>");
    assert_reply(&task.replay().await, Status::Done, &["rows = []"]);
}

#[tokio::test]
async fn cards_are_read_behind_a_button_and_down_an_endless_scroll() {
    let cards = "<h1>Shop</h1><div id=all></div><script>let n = 0; const add = () => get('/api/more').then(() => {
        for (let i = 0; i < 3 && n < 8; i++) $('#all').insertAdjacentHTML('beforeend',
          `<div class=card style='height:400px'><h3>Item ${++n}</h3><p>Price: $${n}</p><span class=stock>some</span><button>Buy</button></div>`);
        if (n == 8) $('#more')?.remove() }); add()</script>";
    let stage = Stage::showing(format!(
        "{cards}<button id=more onclick=add()>Load more</button>"
    ))
    .await;
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    let learned = task
        .learn(r#"read rows "Item 1" as rows number "Price" more"#)
        .await;
    assert_eq!(
        learned.values["rows"][7],
        json!({"title": "Item 8", "Price": 8, "stock": "some"}),
        "{}",
        learned.text
    );
    assert_eq!(
        column(&task.replay().await, "Price"),
        (1..=8).map(Value::from).collect::<Vec<_>>()
    );

    stage.set(
        "/",
        format!(
            "{cards}<script>onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 200 && add()</script>"
        ),
    );
    assert_eq!(column(&task.replay().await, "Price").len(), 8);

    let mut limited = waymark.task(&stage);
    limited.call.task = "take a few".into();
    limited
        .learn(r#"read rows "Item 1" as rows more limit 4"#)
        .await;
    let reply = limited.replay().await;
    assert_reply(&reply, Status::Done, &["the limit of 4 rows was reached"]);
    assert_eq!(column(&reply, "title").len(), 4);
}

#[tokio::test]
async fn a_virtual_list_gives_each_row_once() {
    let stage = Stage::showing(
        "<h1>Log</h1><div id=box style='height:200px;overflow:auto'><ul id=l style='height:1200px;margin:0;position:relative'></ul></div><script>
        const draw = () => { const from = Math.floor($('#box').scrollTop / 40); $('#l').innerHTML = [...Array(30).keys()].slice(from, from + 7)
          .map(i => `<li style='position:absolute;height:40px;top:${i * 40}px'>Line ${i}</li>`).join('') }; $('#box').onscroll = draw; draw()</script>",
    ).await;
    let waymark = Waymark::start().await;
    let reply = waymark
        .task(&stage)
        .learn("read rows css=#l as rows more")
        .await;
    assert_eq!(
        column(&reply, "text"),
        (0..30)
            .map(|line| Value::from(format!("Line {line}")))
            .collect::<Vec<_>>()
    );
}

#[tokio::test]
async fn typed_values_and_inputs_are_checked() {
    let form = "<label>Day <input id=d></label><label>Copy <input id=c></label><button onclick=\"act(d.value+' '+c.value, 'Saved')\">Save</button>";
    let page = |total| {
        format!("<h1>Order</h1><p>Total: <b id=t>{total}</b></p><a href=/doc?x=1>Terms</a>{form}")
    };
    let stage = Stage::showing(page("€1.234,50")).await;
    let waymark = Waymark::start().await;
    let mut task = waymark.task(&stage);
    let steps = r#"input day date "DD.MM.YYYY" default "2026-01-02"
        read css=#t as total number
        read link "Terms" as terms attribute "href"
        fill textbox "Day" "{{day}}"
        fill textbox "Copy" "{{total}}"
        click button "Save""#;
    assert_reply(&task.learn(steps).await, Status::Saved, &["inputs: day"]);
    assert_eq!(stage.take_effects(), ["02.01.2026 1234.5"]);

    stage.set("/", page("€7"));
    task.call.inputs.insert("day".into(), "2027-12-31".into());
    assert_reply(
        &task.replay().await,
        Status::Done,
        &["total = 7", &format!("terms = \"{}doc?x=1\"", stage.url())],
    );
    assert_eq!(stage.take_effects(), ["31.12.2027 7"]);
    task.call.inputs.insert("day".into(), "soon".into());
    let refused = task.replay().await;
    assert_reply(&refused, Status::Error, &["the input day takes a date"]);
    assert_eq!(refused.run, None);
}

#[tokio::test]
async fn a_download_has_to_be_the_learned_kind_of_file() {
    let file = |body: &str| Answer {
        headers: vec![(
            "Content-Disposition".into(),
            "attachment; filename=bill.pdf".into(),
        )],
        ..body.into()
    };
    let stage = Stage::showing("<h1>Bill</h1><a href=/api/bill>Get it</a>").await;
    stage.set("/api/bill", file("%PDF-1.4 one"));
    let waymark = Waymark::start().await;
    let task = waymark.task(&stage);
    assert_reply(
        &task.learn(r#"click link "Get it""#).await,
        Status::Saved,
        &["bill.pdf"],
    );
    assert_reply(&task.replay().await, Status::Done, &["bill (2).pdf"]);
    for (body, words) in [
        ("<!doctype html><h1>Hello</h1>", "a web page"),
        ("Try tomorrow", "holds no PDF"),
    ] {
        stage.set("/api/bill", file(body));
        let reply = task.replay().await;
        assert_reply(&reply, Status::Stopped, &[words, ".rejected"]);
        assert!(reply.values.is_empty());
    }
}

#[tokio::test]
async fn lists_of_real_sites_are_read_as_a_person_would() {
    let card = |name| {
        format!(
            "<div class=col><div class=card><h5>{name}</h5><p class=price>$19<sup>99</sup></p></div></div>"
        )
    };
    let offer = |name, parts| format!("<article><h3>{name}</h3>{parts}</article>");
    let cases = [
        (
            "<table><thead><tr><th rowspan=2>Name<th colspan=2>2025<tr><th>Q1<th>Paid</thead><tr><td>Ada<td>1<td><i title=Yes>&#8203;</i><tr><td colspan=2>Total<td>1</table>".to_owned(),
            json!([{"Name": "Ada", "2025 Q1": "1", "2025 Paid": "Yes"}]),
            "captions and totals are left out",
        ),
        (
            format!("<div class=container><div class=row>{}{}</div><div class=row>{}</div></div>", card("Ada"), card("Bob"), card("Cy")),
            json!(["Ada", "Bob", "Cy"].map(|name| json!({"title": name, "price": "$19.99"}))),
            "",
        ),
        (
            "<div style='display:grid;grid-template-columns:1fr 1fr'><b>Name</b><b>Plan</b><div>Ada</div><div>Pro</div><div>Bob</div><div>Team</div></div>".into(),
            json!([{"Name": "Ada", "Plan": "Pro"}, {"Name": "Bob", "Plan": "Team"}]),
            "",
        ),
        (
            format!("<div>{}{}</div>", offer("Ada", "<p class=s>$1</p>"), offer("Bob", "<p class=s>New</p><p class=s>$2</p>")),
            json!([{"title": "Ada", "s": "$1"}, {"title": "Bob", "s": "New · $2"}]),
            "",
        ),
        (
            "<h3>Today</h3><ul><li>Ada<li>Bob</ul><h3>Yesterday</h3><ul><li>Cy</ul>".into(),
            json!([{"text": "Ada"}, {"text": "Bob"}]),
            "not the like one under \"Yesterday\"",
        ),
        (table("Name", &["Ada"]) + "<p>Showing 1 to 1 of 8 entries</p>", json!([{"Name": "Ada"}]), "further rows"),
    ];
    let (stage, waymark) = (Stage::showing("").await, Waymark::start().await);
    for (number, (page, rows, remark)) in cases.into_iter().enumerate() {
        stage.set("/", format!("<h1>List</h1>{page}"));
        let mut task = waymark.task(&stage);
        task.call.task = format!("read list {number}");
        assert_reply(
            &task.learn("read rows \"Ada\" as rows").await,
            Status::Saved,
            &[remark],
        );
        assert_eq!(task.replay().await.values["rows"], rows, "{page}");
    }
}

#[tokio::test]
async fn a_list_that_is_not_all_there_stops_the_run() {
    let stage = Stage::showing(table("Name|Sum", &["Ada|1"])).await;
    let waymark = Waymark::with_settings(json!({"step_timeout_s": 5})).await;
    let task = waymark.task(&stage);
    assert_reply(
        &task.learn("read rows table as rows more").await,
        Status::Saved,
        &["found no further rows"],
    );
    let saying = |text| {
        table("Name|Sum", &[]).replace("<tbody>", &format!("<tbody><tr><td colspan=2>{text}"))
    };
    for text in [
        "Could not load invoices",
        "You do not have permission to view invoices",
        "Loading…",
    ] {
        stage.set("/", saying(text));
        assert_reply(&task.replay().await, Status::Stopped, &[]);
    }
    stage.set("/", saying("No data available in table"));
    assert_reply(&task.replay().await, Status::Done, &["rows = []"]);
    stage.set(
        "/",
        table("Name|Sum", &["Ada|1"]) + "<p>1–1 of 8</p><select><option>1<option>2</select>",
    );
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["1–1 of 8", "more T"],
    );
    stage.set(
        "/",
        table("Name|Sum", &["Ada|1"]) + "<a href=?page=2>← Older</a>",
    );
    stage.set("/?page=2", table("Name|Sum", &["Bob|2"]));
    assert_eq!(column(&task.replay().await, "Name"), ["Ada", "Bob"]);
}

#[tokio::test]
async fn a_named_pager_is_never_mistaken_for_another_control() {
    let stranger =
        |words: &str| format!("<button onclick=\"act('stranger', 'Done')\">{words}</button>");
    let onward =
        |words: &str| format!("<button class=on onclick=\"location='/?p=2'\">{words}</button>");
    let picture = "<svg width=20 height=20></svg>";
    // The written control, the pager on the first page, what each row has, and what follows on both pages.
    let cases = [
        (
            "button \"Onward\"",
            onward("Onward"),
            String::new(),
            stranger("Onward to checkout"),
        ),
        (
            "button \"Further\"",
            onward("Further"),
            stranger("Further"),
            String::new(),
        ),
        (
            "button \"20 further\"",
            onward("20 further"),
            String::new(),
            stranger("Help"),
        ),
        (
            "@{button}",
            onward(picture),
            String::new(),
            stranger(picture),
        ),
    ];
    let (stage, waymark) = (Stage::showing("").await, Waymark::start().await);
    for (number, (written, pager, in_row, after)) in cases.into_iter().enumerate() {
        let page = |name: &str, pager: &str| {
            format!(
                "<h1>List</h1>{}{pager}<div>{after}</div>",
                table("Name|Note", &[&format!("{name}|{in_row}")])
            )
        };
        stage.set("/", page("Ada", &pager));
        stage.set("/?p=2", page("Bob", ""));
        let mut task = waymark.task(&stage);
        task.call.task = format!("read list {number}");
        assert_reply(
            &task
                .learn(&format!("read rows table as rows more {written}"))
                .await,
            Status::Saved,
            &[],
        );
        assert_eq!(
            column(&task.replay().await, "Name"),
            ["Ada", "Bob"],
            "{written}"
        );
        assert_eq!(stage.take_effects(), [""; 0], "{written}");
    }

    let mut task = waymark.task(&stage);
    assert_reply(
        &task.learn("read rows table as rows more button").await,
        Status::Error,
        &["fits 2 controls"],
    );
    task.call.task = "read list 3".into();
    stage.set(
        "/?p=2",
        table("Name|Note", &["Bob|"]) + &stranger("Archive").replace("<button", "<button class=on"),
    );
    assert_reply(
        &task.replay().await,
        Status::Broken,
        &["another control", "Archive"],
    );
    assert_eq!(stage.take_effects(), [""; 0]);
}

#[tokio::test]
async fn what_a_filter_sees_of_a_card_does_not_depend_on_the_other_cards() {
    let cards = |counts: [&str; 3]| {
        let card = |(at, count): (usize, &&str)| {
            format!(
                "<li><h3>Ticket {at}</h3><div><a href=/u>clerk</a></div><div><a href=/c>{count}</a></div></li>"
            )
        };
        format!(
            "<ul id=all>{}</ul>",
            counts.iter().enumerate().map(card).collect::<String>()
        )
    };
    let steps = "read rows css=#all as rows where \"link\" is \"clerk\"";
    let (waymark, stage) = (
        Waymark::start().await,
        Stage::showing(cards(["", "2", ""])).await,
    );
    let task = waymark.task(&stage);
    task.learn(steps).await;
    stage.set("/", cards(["1", "2", "1"]));
    assert_eq!(task.replay().await.values["rows"], serde_json::json!([]));

    let stage = Stage::showing(cards(["", "", ""])).await;
    let task = waymark.task(&stage);
    task.learn(steps).await;
    stage.set("/", cards(["", "2", ""]));
    assert_reply(&task.replay().await, Status::Broken, &["several texts"]);
}
