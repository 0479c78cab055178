//! A route's sign-in is skipped only for the account that the profile is signed in to.

use waymark_api::Status;

use crate::support::{Stage, Task, Waymark, assert_reply};

/// The sign-in form, or the balance of whoever is signed in. A sign-in posts the login.
pub const BANK: &str = "<main></main><script>
const who = document.cookie.match(/who=(\\w+)/)?.[1];
const enter = () => post(u.value, '/api/session').then(() => { if (p.value == 'amber-kite') document.cookie = 'who=' + u.value; location.reload() });
$('main').innerHTML = who
  ? `<h1>Account</h1><dl><dt>Balance<dd id=sum>${{ada: 120, bob: 7}[who]} EUR</dl>`
  : `<h1>Sign in</h1><form onsubmit='enter(); return false'><label>Login <input id=u></label><label>Password <input id=p type=password></label><button>Sign in</button></form>`
</script>";

pub fn balance_steps(login: &str) -> String {
    format!(
        "fill textbox \"Login\" \"{login}\"\nfill textbox \"Password\" \"{{{{secret:password}}}}\"\nclick button \"Sign in\"\nread css=#sum as balance"
    )
}

async fn bank() -> (Waymark, Stage) {
    let (waymark, stage) = (Waymark::start().await, Stage::showing(BANK).await);
    waymark
        .set_secret(&stage.url(), "password", "amber-kite")
        .await;
    (waymark, stage)
}

async fn assert_that_only_ada_skips_her_sign_in(stage: &Stage, ada: &Task, bob: &Task) {
    stage.take_effects();
    assert_reply(&ada.replay().await, Status::Done, &["120 EUR"]);
    assert_eq!(stage.take_effects(), [""; 0]);
    let reply = bob.replay().await;
    assert!(
        reply
            .values
            .get("balance")
            .is_none_or(|balance| balance == "7 EUR"),
        "{}",
        reply.text
    );
    assert_eq!(
        reply.status == Status::Done,
        reply.values.contains_key("balance"),
        "{}",
        reply.text
    );
}

#[tokio::test]
async fn a_route_never_reads_the_account_that_another_route_signed_in_to() {
    let (waymark, stage) = bank().await;
    let (mut ada, mut bob) = (waymark.task(&stage), waymark.task(&stage));
    (ada.call.task, bob.call.task) = ("first balance".into(), "second balance".into());
    bob.call.profile = Some("other".into());
    bob.learn_at_once(&balance_steps("bob")).await;
    ada.learn_at_once(&balance_steps("ada")).await;
    bob.call.profile = None;
    assert_that_only_ada_skips_her_sign_in(&stage, &ada, &bob).await;
}

#[tokio::test]
async fn a_route_never_reads_the_account_that_another_input_signed_in_to() {
    let (waymark, stage) = bank().await;
    let [ada, bob] = ["ada", "bob"].map(|login| {
        let mut task = waymark.task(&stage);
        task.call.inputs.insert("login".into(), login.into());
        task
    });
    ada.learn_at_once(&balance_steps("{{login}}")).await;
    assert_that_only_ada_skips_her_sign_in(&stage, &ada, &bob).await;
}
