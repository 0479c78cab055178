//! `demo`: seven scenes on the built-in site, each of which is held to what it claims.

use std::process::ExitCode;
use std::time::Instant;

use console::style;
use serde_json::json;
use waymark_api::{
    Api, ApiError, Author, Call, Client, Demo, DemoDesign, HostApi, Inputs, ListRepairs, OpenDemo,
    Origin, Purpose, Reply, ResetDemo, Result, Status,
};
use waymark_demo::story;

use super::repairs;
use crate::connection::connect;
use crate::output::{Output, indent};
use crate::{progress, words};

const SCENES: [&str; 7] = [
    "Learn", "Replay", "Heal", "Repair", "Refuse", "Rehearse", "Stop",
];

pub async fn play(output: Output) -> Result<ExitCode> {
    let client = connect().await?;
    announce(
        output,
        1,
        "A task is taught once, as step lines. An agent or the studio would write them.",
    );
    output.say(style(indent(&story::steps(), 4)).dim());
    let demo = progress::follow(
        &client,
        story::TASK,
        output,
        client.reset_demo(ResetDemo { relearn: true }),
    )
    .await?;
    output.say(format!(
        "  Saved as {}, on {}",
        style(&demo.route).bold(),
        demo.url
    ));

    let stage = Stage {
        client,
        demo,
        output,
    };
    let played = stage.play().await;
    let tidied = stage.redesign(DemoDesign::Original).await;
    played.and(tidied)?;

    let route = &stage.demo.route;
    output.show(&json!({ "status": Status::Done, "route": route, "scenes": SCENES }), || {
        let (input, month) = (story::INPUT, story::OTHER_MONTH);
        format!("\nThe site is as it was, and the route is yours to try:\n  waymark show {route}\n  waymark run {route} --input {input}={month}")
    });
    Ok(ExitCode::SUCCESS)
}

fn announce(output: Output, scene: usize, text: &str) {
    let gap = if scene > 1 { "\n" } else { "" };
    output.say(format!(
        "{gap}{}  {text}",
        style(format!("{scene}. {}", SCENES[scene - 1]))
            .cyan()
            .bold()
    ));
}

struct Stage {
    client: Client,
    demo: Demo,
    output: Output,
}

impl Stage {
    async fn play(&self) -> Result<()> {
        announce(
            self.output,
            2,
            "It runs with no model, here for another month.",
        );
        fetched(
            &self.run("restart", story::OTHER_MONTH).await?,
            story::OTHER_MONTH,
        )?;

        announce(
            self.output,
            3,
            "The site gets new markup, new wording and a cookie banner. Nobody helps.",
        );
        self.redesign(DemoDesign::Restyled).await?;
        fetched(&self.run("restart", story::MONTH).await?, story::MONTH)?;
        self.show_repairs().await?;

        announce(
            self.output,
            4,
            "The link to the invoices gives way to something unlike it. Waymark does not guess.",
        );
        self.redesign(DemoDesign::Reworked).await?;
        hold(
            self.run("restart", story::MONTH).await?.status == Status::Broken,
            "the run should have broken",
        )?;
        self.output.say(format!(
            "\n  One line repairs that step, and the run goes on: {}",
            style(story::REPAIR).bold()
        ));
        fetched(&self.run(story::REPAIR, story::MONTH).await?, story::MONTH)?;
        let authors = self.show_repairs().await?;
        hold(
            authors.iter().any(|author| *author != Author::Waymark),
            "the repair should wait for approval",
        )?;

        announce(
            self.output,
            5,
            "The wanted invoice is gone, and another stands in its row. Waymark takes none.",
        );
        self.redesign(DemoDesign::RowGone).await?;
        let refused = self.run("restart", story::MONTH).await?;
        let took_another = refused.values.contains_key("amount") || has_pdf(&refused, "");
        hold(
            refused.status == Status::Broken && !took_another,
            "the run should have stopped at the missing row",
        )?;
        self.play_writes().await
    }

    async fn play_writes(&self) -> Result<()> {
        announce(
            self.output,
            6,
            "A second task changes data. Once it is learned, a rehearsal shows its write and drops it.",
        );
        self.output.say(style(indent(story::METER_STEPS, 4)).dim());
        self.redesign(DemoDesign::Original).await?;
        let meter = |reading: &str| Call {
            task: story::METER_TASK.into(),
            url: Some(self.demo.url.replace("/sign-in", story::METER_PATH)),
            inputs: Inputs::from([(story::METER_INPUT.into(), reading.into())]),
            origin: Origin::Cli,
            purpose: Purpose::Replay,
            ..Call::default()
        };
        let learn = Call {
            steps: Some(story::METER_STEPS.into()),
            save: true,
            purpose: Purpose::Learn,
            ..meter(story::READING)
        };
        let learned = self.client.call(learn).await?;
        hold(
            learned.status == Status::Saved,
            "the second task should have been learned",
        )?;
        let received = self.readings().await?;

        let rehearsed = self
            .call(
                story::METER_TASK,
                Call {
                    rehearse: true,
                    ..meter(story::NEXT_READING)
                },
            )
            .await?;
        let carried = rehearsed
            .held
            .first()
            .and_then(|write| write.carries.get(story::METER_INPUT));
        hold(
            rehearsed.status == Status::Ok
                && carried.is_some_and(|value| value == story::NEXT_READING),
            "the rehearsal should have shown the reading",
        )?;
        hold(
            self.readings().await? == received,
            "the rehearsal should have sent nothing",
        )?;

        announce(
            self.output,
            7,
            "The form looks the same, but sends an estimate in place of what was typed. It never leaves.",
        );
        self.redesign(DemoDesign::Estimating).await?;
        let stopped = self
            .call(story::METER_TASK, meter(story::NEXT_READING))
            .await?;
        hold(
            stopped.status == Status::Broken && self.readings().await? == received,
            "the wrong reading should have been stopped",
        )
    }

    async fn readings(&self) -> Result<u32> {
        Ok(self.client.open_demo(OpenDemo::default()).await?.readings)
    }

    /// Each scene starts from the route as it was learned.
    async fn redesign(&self, design: DemoDesign) -> Result<()> {
        self.client.reset_demo(ResetDemo { relearn: false }).await?;
        self.client
            .open_demo(OpenDemo {
                design: Some(design),
            })
            .await
            .map(drop)
    }

    async fn run(&self, line: &str, month: &str) -> Result<Reply> {
        let call = Call {
            task: self.demo.route.clone(),
            steps: Some(line.into()),
            inputs: Inputs::from([(story::INPUT.into(), month.into())]),
            origin: Origin::Cli,
            purpose: Purpose::Replay,
            ..Call::default()
        };
        self.call(story::TASK, call).await
    }

    async fn call(&self, task: &str, call: Call) -> Result<Reply> {
        let began = Instant::now();
        let reply =
            progress::follow(&self.client, task, self.output, self.client.call(call)).await?;
        let took = words::duration(began.elapsed().as_millis() as u64);
        self.output.say(indent(
            &format!("{}\n{}", words::reply(&reply), style(took).dim()),
            2,
        ));
        Ok(reply)
    }

    /// Returns who made them.
    async fn show_repairs(&self) -> Result<Vec<Author>> {
        let pending = self
            .client
            .list_repairs(ListRepairs {
                route: Some(self.demo.route.clone()),
                all: false,
            })
            .await?;
        for repair in pending.iter().rev() {
            self.output
                .say(format!("\n{}", indent(&repairs::describe(repair), 2)));
        }
        Ok(pending.iter().map(|repair| repair.author).collect())
    }
}

fn fetched(reply: &Reply, month: &str) -> Result<()> {
    let value = |name| reply.values.get(name).and_then(|value| value.as_str());
    hold(
        reply.status == Status::Done,
        "the run should have reached its end",
    )?;
    hold(
        value("balance") == Some(story::BALANCE),
        "the balance is not the site's",
    )?;
    hold(
        value("amount") == story::amount(month).as_deref(),
        "the amount is not that month's",
    )?;
    hold(has_pdf(reply, month), "that month's PDF was not downloaded")
}

fn has_pdf(reply: &Reply, month: &str) -> bool {
    let paths = reply
        .values
        .values()
        .filter_map(|value| value.as_str())
        .filter(|text| text.ends_with(".pdf"));
    paths
        .filter_map(|path| std::fs::read_to_string(path).ok())
        .any(|pdf| pdf.starts_with("%PDF") && pdf.contains(month))
}

fn hold(true_to_its_word: bool, otherwise: &str) -> Result<()> {
    if true_to_its_word {
        return Ok(());
    }
    Err(ApiError::internal(format!(
        "The demo did not go as told: {otherwise}. `waymark doctor` may say why."
    )))
}
