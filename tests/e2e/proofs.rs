//! A proof settles a write whose answer was lost, and that write is not sent again.

use serde_json::json;
use waymark_api::{Api, Call, Id, Inputs, Reply, RowState, Status};

use crate::support::processes::kill;
use crate::support::{Answer, Stage, Task, Waymark, assert_reply};

const TILL: &str = "<h1>Till</h1><p>Fee <b id=fee>3 EUR</b></p><label>Order <input id=o></label>
    <button onclick=\"post(o.value, '/api/pay?' + o.value).then(answer => say(answer.ok ? 'Paid' : ''))\">Pay</button>
    <a href=/mail>Mail</a>";
const MAIL: &str = "<h1>Mail</h1><label>About <input id=o></label>
    <button onclick=\"post('mail ' + o.value, '/api/mail').then(answer => say(answer.ok ? 'Mailed' : ''))\">Mail it</button>";
const PAY: &str =
    "read css=#fee as fee\nfill textbox \"Order\" \"{{order}}\"\nclick! button \"Pay\"";
const THEN_MAIL: &str =
    "click link \"Mail\"\nfill textbox \"About\" \"{{order}}\"\nclick! button \"Mail it\"";
const NOTHING: [&str; 0] = [];

/// The route `pay`, and the route `paid`, which looks for an order in the site's books.
struct Shop {
    waymark: Waymark,
    stage: Stage,
}

impl Shop {
    async fn new(page: &str, steps: &str, inputs: Inputs) -> Self {
        let (waymark, stage) = (Waymark::start().await, Stage::showing(page).await);
        stage.set("/mail", MAIL);
        let shop = Self { waymark, stage };
        shop.task("pay", inputs).learn_at_once(steps).await;
        shop.book(&["A1"]);
        let mut paid = shop.task("paid", order("A1"));
        paid.call.url = Some(format!("{}books", shop.stage.url()));
        paid.learn_at_once("expect css=#books \"{{order}}\"").await;
        shop.stage.take_effects();
        shop
    }

    /// With this after the payment, and `paid` as its proof.
    async fn proved(rest: &str) -> Self {
        let shop = Self::new(TILL, &format!("{PAY}\n{rest}"), order("A1")).await;
        shop.say(
            &["proof", "pay", "--by", "paid", "--step", "3"],
            0,
            "step 3",
        )
        .await;
        shop
    }

    fn task(&self, name: &str, inputs: Inputs) -> Task {
        let mut task = self.waymark.task(&self.stage);
        (task.call.task, task.call.inputs) = (name.into(), inputs);
        task
    }

    fn book(&self, orders: &[&str]) {
        let page = format!("<h1>Books</h1><p id=books>Paid: {}</p>", orders.join(", "));
        self.stage.set("/books", page);
    }

    fn answer(&self, order: &str, answer: Answer) {
        self.stage.set(&format!("/api/pay?{order}"), answer);
    }

    async fn pay(&self, reference: &str) -> Reply {
        self.task("pay", order(reference)).replay().await
    }

    async fn crash_in(&mut self, call: &Call, order: &str) {
        self.answer(order, Answer::never());
        self.waymark.crash_after(call, &self.stage, order).await;
        self.answer(order, "".into());
    }

    async fn crash_paying(&mut self, reference: &str) {
        self.crash_in(&self.task("pay", order(reference)).call, reference)
            .await;
        assert_eq!(self.stage.take_effects(), [reference]);
    }

    async fn say(&self, arguments: &[&str], code: i32, words: &str) {
        let (given, said) = self.waymark.said(arguments).await;
        assert!(given == code && said.contains(words), "{given}: {said}");
    }

    #[track_caller]
    fn assert(&self, reply: Reply, status: Status, words: &[&str], sent: &[&str]) {
        assert_eq!(self.stage.take_effects(), sent, "{}", reply.text);
        assert_reply(&reply, status, words);
    }
}

fn order(reference: &str) -> Inputs {
    Inputs::from([("order".into(), reference.into())])
}

#[tokio::test]
async fn a_proof_is_named_shown_and_removed_and_an_unfit_one_is_refused() {
    let shop = Shop::new(TILL, &format!("{PAY}\n{THEN_MAIL}"), order("A1")).await;
    shop.task("fee", Inputs::new())
        .learn_at_once("read css=#fee as fee")
        .await;
    let other = Inputs::from([("sum".into(), "3 EUR".into())]);
    shop.task("sum", other)
        .learn_at_once("expect css=#fee \"{{sum}}\"")
        .await;
    shop.say(&["proof", "pay", "--by", "paid"], 2, "several writes")
        .await;
    shop.say(&["proof", "paid", "--by", "paid"], 2, "nothing to prove")
        .await;
    for (by, step, words) in [
        ("paid", "0", "is no write"),
        ("paid", "2", "is no write"),
        ("pay", "3", "may change data"),
        ("fee", "3", "whatever the site holds"),
        ("sum", "3", "needs the input sum"),
    ] {
        shop.say(&["proof", "pay", "--by", by, "--step", step], 2, words)
            .await;
    }
    shop.say(
        &["proof", "pay", "--by", "paid", "--step", "3"],
        0,
        "paid shows",
    )
    .await;
    shop.say(&["proof", "pay"], 0, "step 3").await;
    shop.say(&["show", "pay"], 0, "paid, of step 3").await;
    shop.say(&["proof", "pay", "--remove"], 0, "has no proof")
        .await;
}

#[tokio::test]
async fn a_live_run_passes_a_proved_write_and_does_the_rest() {
    let shop = Shop::proved(THEN_MAIL).await;
    shop.answer("B2", Answer::status(502, ""));
    shop.book(&["B2"]);
    shop.assert(
        shop.pay("B2").await,
        Status::Done,
        &["took effect", "3 EUR"],
        &["B2", "mail B2"],
    );

    // The proof is of the payment, and says nothing of the mail.
    shop.stage.set("/api/mail", Answer::status(502, ""));
    shop.book(&["C3"]);
    shop.assert(
        shop.pay("C3").await,
        Status::Stopped,
        &[],
        &["C3", "mail C3"],
    );
    shop.assert(
        shop.pay("C3").await,
        Status::Waiting,
        &["may have taken effect"],
        &NOTHING,
    );
}

#[tokio::test]
async fn an_answer_that_never_comes_is_settled_too() {
    let mut shop = Shop::proved("").await;
    let settings = json!({ "keyring": false, "step_timeout_s": 8 });
    std::fs::write(shop.waymark.home.settings(), settings.to_string()).unwrap();
    shop.waymark.restart().await;
    shop.answer("B2", Answer::never());
    shop.book(&["B2"]);
    shop.assert(
        shop.pay("B2").await,
        Status::Done,
        &["took effect"],
        &["B2"],
    );
}

#[tokio::test]
async fn a_run_outlives_its_browser() {
    let shop = Shop::proved(THEN_MAIL).await;
    shop.answer("B2", Answer::never());
    shop.book(&["B2"]);
    let strike = async {
        shop.stage.until_posted("B2").await;
        kill(
            &shop
                .waymark
                .browser_processes(|line| !line.contains("--type=")),
        );
    };
    let (reply, ()) = tokio::join!(shop.pay("B2"), strike);
    shop.assert(reply, Status::Done, &["took effect"], &["B2", "mail B2"]);
}

#[tokio::test]
async fn a_run_goes_on_from_the_page_that_its_form_leads_to() {
    let form = "<h1>Till</h1><form method=post action=/pay><label>Order <input name=o></label><button>Pay</button></form>";
    let shop = Shop::new(TILL, PAY, order("A1")).await;
    let mut onward = Answer::status(303, "");
    onward.headers.push(("Location".into(), "/account".into()));
    shop.stage.set("/", form);
    shop.stage.set("/pay", onward);
    shop.stage.set(
        "/account",
        "<h1>Account</h1><p>Balance <b id=sum>9 EUR</b></p>",
    );
    let steps = "fill textbox \"Order\" \"{{order}}\"\nclick! button \"Pay\"\nread css=#sum as sum";
    shop.task("post", order("A1")).learn_at_once(steps).await;
    shop.say(&["proof", "post", "--by", "paid"], 0, "step 2")
        .await;
    shop.stage.take_effects();
    shop.stage
        .set("/pay", Answer::status(504, "Gateway timeout"));
    shop.stage.set(
        "/account",
        "<h1>Account</h1><p>Balance <b id=sum>6 EUR</b></p>",
    );
    shop.book(&["B2"]);
    let reply = shop.task("post", order("B2")).replay().await;
    shop.assert(reply, Status::Done, &["6 EUR"], &["o=B2"]);
}

#[tokio::test]
async fn a_value_of_the_lost_answer_is_left_and_the_write_is_not_sent_again() {
    let shop = Shop::proved("read css=#note as receipt").await;
    shop.answer("B2", Answer::status(502, ""));
    shop.book(&["B2"]);
    let words = ["took effect", "Left to do: step 4"];
    shop.assert(shop.pay("B2").await, Status::Stopped, &words, &["B2"]);
    shop.assert(shop.pay("C3").await, Status::Done, &[], &["C3"]);
    shop.assert(shop.pay("B2").await, Status::Stopped, &words, &NOTHING);
}

#[tokio::test]
async fn a_change_that_is_not_found_stays_in_doubt_until_it_is() {
    let shop = Shop::proved("").await;
    shop.answer("B2", Answer::status(502, ""));
    shop.assert(
        shop.pay("B2").await,
        Status::Stopped,
        &["did not find"],
        &["B2"],
    );
    // The books have A1, and that is not the order in doubt.
    shop.assert(
        shop.pay("A1").await,
        Status::Waiting,
        &["did not find", "restart"],
        &NOTHING,
    );
    shop.stage.set("/books", Answer::status(503, ""));
    shop.assert(
        shop.pay("B2").await,
        Status::Waiting,
        &["could not tell", "503"],
        &NOTHING,
    );
    shop.book(&["B2"]);
    shop.assert(
        shop.pay("B2").await,
        Status::Done,
        &["took effect"],
        &NOTHING,
    );
}

#[tokio::test]
async fn a_proof_that_has_come_to_write_is_not_run() {
    let mut shop = Shop::proved("").await;
    shop.crash_paying("B2").await;
    shop.stage.set("/books", TILL);
    let steps = format!("relearn\n{PAY}\nexpect \"Paid\"");
    shop.task("paid", order("A1")).learn_at_once(&steps).await;
    shop.stage.take_effects();
    shop.assert(
        shop.pay("B2").await,
        Status::Waiting,
        &["may change data"],
        &NOTHING,
    );
}

#[tokio::test]
async fn after_a_crash_the_next_call_finishes_the_run_in_doubt_first() {
    let mut shop = Shop::proved(THEN_MAIL).await;
    shop.book(&["B2", "C3"]);
    shop.crash_paying("B2").await;
    shop.assert(
        shop.pay("B2").await,
        Status::Done,
        &["took effect", "3 EUR"],
        &["mail B2"],
    );

    shop.crash_paying("C3").await;
    let sent = ["mail C3", "D4", "mail D4"];
    shop.assert(
        shop.pay("D4").await,
        Status::Done,
        &["with other inputs"],
        &sent,
    );
    shop.assert(
        shop.pay("C3").await,
        Status::Done,
        &["took effect"],
        &NOTHING,
    );
}

#[tokio::test]
async fn the_proof_of_a_called_route_settles_its_caller() {
    let mut shop = Shop::new(TILL, PAY.split_once('\n').unwrap().1, order("A1")).await;
    let steps = format!("call pay with order \"{{{{order}}}}\"\n{THEN_MAIL}");
    shop.task("both", order("A1")).learn_at_once(&steps).await;
    shop.say(&["proof", "pay", "--by", "paid"], 0, "step 2")
        .await;
    shop.stage.take_effects();
    shop.book(&["B2", "C3"]);
    shop.answer("B2", Answer::status(502, ""));
    let reply = shop.task("both", order("B2")).replay().await;
    shop.assert(reply, Status::Done, &["took effect"], &["B2", "mail B2"]);
    shop.crash_in(&shop.task("both", order("C3")).call, "C3")
        .await;
    let reply = shop.task("both", order("C3")).replay().await;
    shop.assert(reply, Status::Done, &["took effect"], &["C3", "mail C3"]);
}

#[tokio::test]
async fn a_batch_settles_its_rows_as_it_runs_and_when_it_is_resumed() {
    let mut shop = Shop::proved("").await;
    let rows = ["B2", "C3", "D4", "E5"].map(|order| json!({ "order": order }));
    let batch = Call {
        each: Some(json!(rows).to_string()),
        ..shop.task("pay", Inputs::new()).call
    };
    shop.book(&["B2", "C3"]);
    shop.answer("C3", Answer::status(502, ""));
    shop.answer("D4", Answer::status(502, ""));
    shop.crash_in(&batch, "B2").await;
    shop.waymark.client.call(batch).await.unwrap();
    let mut paid = shop.stage.take_effects();
    paid.sort();
    assert_eq!(paid, ["B2", "C3", "D4", "E5"]);
    let rows = shop
        .waymark
        .client
        .get_batch(Id { id: 1 })
        .await
        .unwrap()
        .rows;
    let states: Vec<_> = rows.iter().map(|row| row.state).collect();
    use RowState::{Done, Unknown};
    assert_eq!(states, [Done, Done, Unknown, Done], "{rows:?}");
    assert_eq!(rows[0].values["fee"], "3 EUR");
    assert!(rows[2].cause.as_ref().unwrap().contains("did not find"));
}

#[tokio::test]
async fn a_loop_settles_its_rows_as_it_runs_and_after_a_crash() {
    let bills = |orders: &[&str]| {
        let row = |order: &&str| {
            format!(
                "<tr><td>{order}<td><button onclick=\"post('{order}', '/api/pay?{order}').then(answer => say(answer.ok ? 'Paid {order}' : ''))\">Pay</button>"
            )
        };
        let rows: String = orders.iter().map(row).collect();
        format!("<h1>Bills</h1><table><tr><th>Number<th></tr>{rows}</table>")
    };
    let steps = "each new row in table as order\nclick! button \"Pay\" near \"{{order}}\"\nend";
    let mut shop = Shop::new(&bills(&["INV-1"]), steps, Inputs::new()).await;
    shop.say(&["proof", "pay", "--by", "paid"], 0, "step 2")
        .await;
    shop.stage
        .set("/", bills(&["INV-1", "INV-2", "INV-3", "INV-4"]));
    shop.book(&["INV-2"]);
    shop.answer("INV-2", Answer::status(502, ""));
    shop.crash_in(&shop.task("pay", Inputs::new()).call, "INV-3")
        .await;
    assert_eq!(shop.stage.take_effects(), ["INV-2", "INV-3"]);

    let task = shop.task("pay", Inputs::new());
    shop.assert(
        task.replay().await,
        Status::Waiting,
        &["INV-3", "did not find"],
        &NOTHING,
    );
    shop.book(&["INV-2", "INV-3"]);
    shop.assert(
        task.replay().await,
        Status::Done,
        &["took effect"],
        &["INV-4"],
    );
}
