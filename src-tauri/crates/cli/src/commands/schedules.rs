//! `schedule` and `service`.

use waymark_api::{
    Api, Call, HostApi, Id, Nothing, PauseSchedule, Result, SaveSchedule, Schedule, SetService,
};

use super::jobs;
use crate::chore_arguments::{ScheduleCommand, ServiceCommand};
use crate::connection::connect;
use crate::output::{Output, clean, table};
use crate::words::{moment, pairs, run_state};

pub async fn run(command: ScheduleCommand, output: Output) -> Result<()> {
    let client = connect().await?;
    let schedule = match command {
        ScheduleCommand::Add {
            route,
            when,
            skip_missed,
            rehearse,
            options,
            append,
            each,
        } => {
            let Call {
                task: route,
                inputs,
                profile,
                folder,
                ..
            } = jobs::call(route, options);
            client
                .save_schedule(SaveSchedule {
                    id: None,
                    route,
                    when,
                    inputs,
                    profile,
                    skip_missed,
                    rehearse,
                    folder,
                    append,
                    each,
                })
                .await?
        }
        ScheduleCommand::Pause { id } => {
            client
                .pause_schedule(PauseSchedule { id, paused: true })
                .await?
        }
        ScheduleCommand::Resume { id } => {
            client
                .pause_schedule(PauseSchedule { id, paused: false })
                .await?
        }
        ScheduleCommand::Delete { id } => {
            let schedule = client.delete_schedule(Id { id }).await?;
            output.show(&schedule, || {
                format!("Deleted schedule {id} of {}.", schedule.route)
            });
            return Ok(());
        }
        ScheduleCommand::List => {
            let schedules = client.list_schedules(Nothing {}).await?;
            output.show(&schedules, || match schedules.as_slice() {
                [] => "No schedules yet. Add one with `waymark schedule add ROUTE \"0 8 * * *\"`."
                    .into(),
                schedules => table(
                    ["Id", "Route", "When", "Next", "Last"],
                    schedules.iter().map(row),
                ),
            });
            return Ok(());
        }
    };
    let Schedule {
        id,
        route,
        when_in_words,
        next_at,
        ..
    } = &schedule;
    let does = if schedule.rehearse {
        "rehearses"
    } else {
        "runs"
    };
    output.show(&schedule, || match next_at {
        Some(next_at) => format!(
            "Schedule {id} {does} {route}: {when_in_words}. Next: {}.",
            moment(*next_at)
        ),
        None => format!("Schedule {id} is paused."),
    });
    if next_at.is_some()
        && client
            .get_service(Nothing {})
            .await
            .is_ok_and(|service| !service.installed)
    {
        output.say("It runs while the engine does. `waymark service install` starts that whenever you log in.");
    }
    Ok(())
}

fn row(schedule: &Schedule) -> [String; 5] {
    let last = schedule.last.as_ref().map_or("never".into(), |last| {
        format!(
            "{} {} {}",
            moment(last.at),
            run_state(last.state),
            clean(last.news.as_deref().unwrap_or_default())
        )
    });
    let kind = if schedule.rehearse {
        " (rehearsal)"
    } else {
        ""
    };
    let route = format!(
        "{}{kind} {}",
        clean(&schedule.route),
        pairs(&schedule.inputs)
    );
    [
        schedule.id.to_string(),
        route,
        clean(&schedule.when),
        schedule.next_at.map_or("paused".into(), moment),
        last,
    ]
}

pub async fn service(command: ServiceCommand, output: Output) -> Result<()> {
    let client = connect().await?;
    let service = match command {
        ServiceCommand::Install => client.set_service(SetService { installed: true }).await?,
        ServiceCommand::Uninstall => client.set_service(SetService { installed: false }).await?,
        ServiceCommand::Status => client.get_service(Nothing {}).await?,
    };
    output.show(&service, || match service.installed {
        true => format!("The engine starts when you log in, by {}.", service.file),
        false => {
            "The engine does not start when you log in. `waymark service install` has it do so."
                .into()
        }
    });
    Ok(())
}
