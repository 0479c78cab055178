//! The engine, the browser or a tab is killed at a random moment. `WAYMARK_KILLS` sets how often.

use std::collections::HashMap;
use std::time::Duration;

use waymark_api::{
    Api, Call, Client, GetRoute, Id, ListRepairs, Nothing, RepairState, Reply, Status,
};

use crate::support::processes::kill;
use crate::support::{Stage, Waymark, assert_reply, until};

const STEPS: &str =
    "fill textbox \"Order\" \"{{order}}\"\nclick button \"Pay\"\nread css=#receipt as receipt";

fn page(button: &str) -> String {
    format!(
        "<h1>Till</h1><label>Order <input id=o></label><button onclick=\"act(o.value, 'Done').then(() => receipt.textContent = 'R-' + o.value)\">{button}</button><p>Receipt: <b id=receipt>none</b></p>"
    )
}

/// Nothing if the engine went away.
async fn send(client: &Client, call: &Call, steps: Option<&str>) -> Option<Reply> {
    client
        .call(Call {
            steps: steps.map(String::from),
            save: steps == Some(STEPS),
            ..call.clone()
        })
        .await
        .ok()
}

#[tokio::test]
async fn nothing_is_lost_or_paid_twice_whatever_is_killed() {
    let rounds: u64 = std::env::var("WAYMARK_KILLS").map_or(12, |rounds| rounds.parse().unwrap());
    let (stage, mut waymark, mut dice) = (
        Stage::showing(page("Pay")).await,
        Waymark::start().await,
        fastrand::Rng::with_seed(8),
    );
    let call = |task: &str, order: String| Call {
        task: task.into(),
        url: Some(stage.url()),
        inputs: [("order".into(), order)].into(),
        ..Call::default()
    };
    assert_reply(
        &send(&waymark.client, &call("pay", "first".into()), Some(STEPS))
            .await
            .unwrap(),
        Status::Saved,
        &[],
    );
    let (mut saved, mut paid, mut cut_short) = (vec!["pay".to_owned()], HashMap::new(), 0);

    for round in 0..rounds {
        let (activity, victim) = (
            ["learn", "replay", "repair", "approve"][round as usize % 4],
            ["engine", "browser", "tab"][round as usize % 3],
        );
        let (client, lesson) = (waymark.client.clone(), format!("lesson-{round}"));
        let own = call(
            if activity == "learn" { &lesson } else { "pay" },
            format!("order{round}"),
        );
        let steps = match activity {
            "learn" => Some(STEPS),
            "replay" => None,
            _ => {
                stage.set("/", page("Transfer now"));
                assert_reply(
                    &send(&client, &own, None).await.unwrap(),
                    Status::Broken,
                    &[],
                );
                Some("click button \"Transfer now\"")
            }
        };
        let mut repair = None;
        if activity == "approve" {
            assert_reply(
                &send(&client, &own, steps).await.unwrap(),
                Status::Done,
                &[],
            );
            // A lesson that survived has got a copy of the repair.
            let of_pay = ListRepairs {
                route: Some("pay".into()),
                ..ListRepairs::default()
            };
            repair = Some(Id {
                id: client.list_repairs(of_pay).await.unwrap()[0].id,
            });
        }
        let work = async {
            match repair {
                Some(repair) => client.approve_repair(repair).await.ok().and(None),
                None => send(&client, &own, steps).await,
            }
        };
        let longest_us = [3_000_000, 150_000, 1_200_000, 3000][round as usize % 4];
        let strike = async {
            tokio::time::sleep(Duration::from_micros(dice.u64(..longest_us))).await;
            let browsers = waymark.browser_processes(|_| true);
            let victims = match victim {
                "engine" => vec![client.engine_pid()],
                "browser" => waymark.browser_processes(|line| !line.contains("--type=")),
                _ => waymark.tab_processes(),
            };
            kill(&victims);
            // A process takes a moment to die, and the next call is not the one that is to be hit.
            until(async || {
                victim == "engine"
                    || victims
                        .iter()
                        .all(|id| !std::path::Path::new(&format!("/proc/{id}/fd/0")).exists())
            })
            .await;
            browsers
        };
        let (reply, browsers) = tokio::join!(work, strike);
        let context = format!("round {round}, {activity}, {victim}: {reply:?}");
        if victim == "engine" {
            client.closed().await;
            waymark.restart().await;
        }

        // A caller that has had no result asks again.
        let is_finished = repair.is_some()
            || reply
                .as_ref()
                .is_some_and(|reply| matches!(reply.status, Status::Done | Status::Saved));
        cut_short += u32::from(!is_finished);
        let reply = if is_finished {
            reply
        } else {
            send(&waymark.client, &own, steps.filter(|_| activity == "learn")).await
        };
        saved.extend(
            reply
                .filter(|reply| reply.status == Status::Saved)
                .and_then(|reply| reply.route),
        );

        let client = &waymark.client;
        let routes = client.list_routes(Nothing {}).await.unwrap();
        assert!(routes.iter().all(|route| route.steps == 3), "{context}");
        assert!(
            saved
                .iter()
                .all(|name| routes.iter().any(|route| route.name == *name)),
            "{context}"
        );
        assert!(
            client
                .diagnose(Nothing {})
                .await
                .unwrap()
                .iter()
                .all(|finding| finding.ok),
            "{context}"
        );
        let route = client
            .get_route(GetRoute {
                route: "pay".into(),
                version: None,
            })
            .await
            .unwrap();
        if let Some(repair) = repair {
            let is_approved =
                client.get_repair(repair).await.unwrap().state == RepairState::Approved;
            assert_eq!(
                is_approved,
                route.details[1].line.contains("Transfer"),
                "{context}"
            );
        }
        client
            .restore_version(waymark_api::RestoreVersion {
                route: "pay".into(),
                version: 1,
            })
            .await
            .unwrap();
        for pending in client
            .list_repairs(ListRepairs::default())
            .await
            .unwrap()
            .iter()
            .filter(|repair| repair.state == RepairState::Pending)
        {
            client.reject_repair(Id { id: pending.id }).await.unwrap();
        }
        stage.set("/", page("Pay"));
        let next = send(
            client,
            &call("pay", format!("next{round}")),
            Some("restart"),
        )
        .await
        .unwrap();
        assert_eq!(
            next.values.get("receipt"),
            Some(&format!("R-next{round}").into()),
            "{context}\n{}",
            next.text
        );
        for order in stage.take_effects() {
            assert_eq!(
                paid.insert(order.clone(), round),
                None,
                "{order} was paid twice; {context}"
            );
        }
        if victim != "tab" {
            until(async || {
                waymark
                    .browser_processes(|_| true)
                    .iter()
                    .all(|id| !browsers.contains(id))
            })
            .await;
        }
    }
    Client::stop_engine(&waymark.home).await.unwrap();
    until(async || waymark.browser_processes(|_| true).is_empty()).await;
    println!("{rounds} kills, of which {cut_short} cut a call short");
}
