//! The list of operations. One line here gives the request, the client's method, the handler that
//! the host or the engine must have, and the TypeScript signature.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::*;

macro_rules! operations {
    ($(
        $(#[$trait_doc:meta])* trait $api:ident for $answerer:ident {
            $($(#[$doc:meta])* $name:ident($params:ty) -> $answer:ty;)*
        }
    )*) => {
        #[allow(non_camel_case_types)]
        #[derive(Debug, Clone, Serialize, Deserialize)]
        #[serde(tag = "method", content = "params")]
        pub enum Request { $($($name($params),)*)* }

        impl Request {
            pub async fn answer(self, $($answerer: &impl $api),*) -> Result<Value> {
                let answer = match self {
                    $($(Self::$name(params) => serde_json::to_value(Box::pin($answerer.$name(params)).await?),)*)*
                };
                answer.map_err(|error| ApiError::new(ErrorCode::Internal, error.to_string()))
            }
        }

        $(
            $(#[$trait_doc])*
            pub trait $api: Sync {
                $($(#[$doc])* fn $name(&self, params: $params) -> impl Future<Output = Result<$answer>> + Send;)*
            }

            impl $api for Client {
                $(async fn $name(&self, params: $params) -> Result<$answer> { self.ask(stringify!($name), params).await })*
            }
        )*

        #[cfg(test)]
        pub(crate) fn declare_operations(bindings: &mut crate::bindings::Bindings) {
            $($(bindings.operation::<$params, $answer>(stringify!($name));)*)*
        }
    };
}

operations! {
    /// What the process does around its engine. A client's connection implements it too.
    trait HostApi for host {
        /// Serves the demo site, and learns its route if the home has none.
        open_demo(OpenDemo) -> Demo;
        /// As `open_demo`, with the original design and no pending repairs.
        reset_demo(ResetDemo) -> Demo;

        get_service(Nothing) -> Service;
        set_service(SetService) -> Service;

        get_endpoint(Nothing) -> Endpoint;
        /// `conflict` if the port is taken.
        set_endpoint(SetEndpoint) -> Endpoint;
        renew_token(Nothing) -> Endpoint;
        list_client_setups(Nothing) -> Vec<ClientSetup>;
    }

    /// What the engine does. A client's connection implements it too.
    trait Api for engine {
        hello(Nothing) -> EngineInfo;
        /// Ends the browsers, then the engine.
        stop(Nothing) -> ();
        /// Examines the database, the key and the browser.
        diagnose(Nothing) -> Vec<Finding>;

        /// Learns, replays or repairs. A wrong call is a reply with the status `error`.
        call(Call) -> Reply;
        /// Starts a replay and returns at once. Events tell the rest.
        start_run(StartRun) -> RunSummary;
        control_run(ControlRun) -> ();
        /// Newest first.
        list_runs(ListRuns) -> Vec<RunSummary>;
        get_run(Id) -> RunDetail;
        get_picture(Id) -> Picture;
        get_csv(Results) -> String;
        /// Of the route's last runs, newest first.
        list_readings(RouteRef) -> Vec<Reading>;
        /// What needs a person, the most pressing first.
        list_concerns(Nothing) -> Vec<Concern>;
        /// A person's word that they have looked at the site, so that this run no longer holds its route up.
        lift_doubt(Id) -> ();

        /// Reads and checks the rows, and runs nothing.
        preview_batch(StartBatch) -> BatchPreview;
        /// Starts the batch of this file, resumes it or joins it, and returns at once.
        start_batch(StartBatch) -> StartedBatch;
        /// As `start_batch`, with the file and the options that this batch last had.
        resume_batch(ResumeBatch) -> StartedBatch;
        /// Answers once it is no longer running.
        await_batch(Id) -> BatchDetail;
        /// The rows in progress finish, and no other begins.
        stop_batch(Id) -> ();
        settle_rows(SettleRows) -> BatchSummary;
        /// Newest first.
        list_batches(Nothing) -> Vec<BatchSummary>;
        get_batch(Id) -> BatchDetail;

        list_schedules(Nothing) -> Vec<Schedule>;
        save_schedule(SaveSchedule) -> Schedule;
        pause_schedule(PauseSchedule) -> Schedule;
        delete_schedule(Id) -> Schedule;
        /// What a cron pattern means, and its next three times.
        explain_times(When) -> Times;

        list_notifiers(Nothing) -> Vec<Notifier>;
        add_notifier(AddNotifier) -> Notifier;
        /// Its deliveries that are still waiting go with it.
        delete_notifier(Id) -> Notifier;
        /// Newest first.
        list_deliveries(Nothing) -> Vec<Delivery>;
        retry_delivery(Id) -> ();

        /// Without the retired ones, by site and name.
        list_routes(Nothing) -> Vec<RouteSummary>;
        get_route(GetRoute) -> RouteDetail;
        /// Checks the steps and saves them as a new version.
        save_route(SaveRoute) -> RouteDetail;
        rename_route(RenameRoute) -> RouteSummary;
        duplicate_route(RouteRef) -> RouteSummary;
        delete_route(RouteRef) -> RouteSummary;
        /// Takes back the deletion of the route with this id.
        undelete_route(Id) -> RouteSummary;
        set_policy(SetPolicy) -> RouteSummary;
        /// Names the read-only route that shows whether a write took effect, or takes that away.
        set_proof(SetProof) -> RouteDetail;
        /// Newest first.
        list_versions(RouteRef) -> Vec<Version>;
        /// Saves an old version as the newest.
        restore_version(RestoreVersion) -> RouteDetail;

        export_route(ExportRoute) -> Exported;
        /// What a file would touch. It stores nothing.
        preview_import(ImportRoute) -> ImportPreview;
        import_route(ImportRoute) -> Imported;
        /// The file as a route file. It stores only the passwords that it takes out.
        convert_import(ImportRoute) -> Exported;
        open_trace(TraceFile) -> Trace;
        get_trace_image(TraceImage) -> Picture;

        /// Newest first.
        list_repairs(ListRepairs) -> Vec<Repair>;
        get_repair(Id) -> Repair;
        approve_repair(Id) -> Repair;
        /// All of them or none, as for those that share a control.
        approve_repairs(ApproveRepairs) -> Vec<Repair>;
        reject_repair(Id) -> Repair;

        /// The jobs that are being learned or repaired, newest first.
        list_jobs(Nothing) -> Vec<JobSummary>;
        remove_alias(AliasRef) -> RouteSummary;
        set_published(SetPublished) -> RouteSummary;
        get_offer(Nothing) -> Offer;
        /// The published route that agents know by this tool's name.
        find_published(ToolName) -> Option<PublishedRoute>;
        search(Search) -> Found;
        /// It never joins another call. `not_found` unless the route is published.
        run_published(RunPublished) -> Reply;
        /// How a run of a published route stands now.
        get_published_run(Id) -> Reply;
        /// Whether an agent's call, which has no reply yet, began or joined this run.
        is_run_of_call(RunOfCall) -> bool;
        /// Since the engine started, newest first.
        list_agent_calls(Nothing) -> Vec<AgentCall>;

        list_sites(Nothing) -> Vec<SiteSummary>;
        /// Lists a site that has no route yet.
        add_site(SiteRef) -> ();
        /// Forgets its facts and sign-ins. It stays listed for as long as it has a route or a secret.
        forget_site(SiteRef) -> ();
        set_fact(SetFact) -> ();
        set_secret(SetSecret) -> ();
        delete_secret(SecretRef) -> ();
        set_sign_in_route(SetSignInRoute) -> ();
        /// Opens a real window for a person to sign in, and answers when they have closed it.
        login(Login) -> ();
        /// Lets the route's loops take every row as new again. It answers how many rows they had done.
        forget_rows(RouteRef) -> u32;
        mark_rows(MarkRows) -> ();

        /// Oldest first.
        list_screens(Nothing) -> Vec<Screen>;
        /// Opens a route's start address on an `editing` screen, and does none of its steps.
        open_screen(OpenScreen) -> Screen;
        /// Closes its tabs. That stops a run, and discards a recording or what was being learned.
        close_screen(Id) -> ();
        /// Closes a `sign_in` screen once its login is on disk.
        finish_sign_in(Id) -> ();
        /// The newest frame, as soon as there is one past `after`; nothing if a second passes without.
        /// The browser makes frames only while they are pulled, and a run is "watched" for as long.
        next_frame(NextFrame) -> Option<Frame>;
        /// `person` answers once the step in progress has ended, and pauses a running run. `job` hands back: a
        /// run that this paused, or that was waiting, goes on. What a person does in between is not learned.
        set_driver(SetDriver) -> ();
        /// On a recording, input, navigation and answers become steps, by the path that an agent's steps take.
        send_input(SendInput) -> ();
        /// Answers once the navigation has begun.
        navigate(Navigate) -> ();
        answer_question(AnswerQuestion) -> ();
        /// The element that pointing there would pick. It is asked at every move of the pointer.
        inspect_point(Pointing) -> Option<Inspected>;

        /// The step as it is with the list or the element there: with its title, stakes and row. `invalid` if there is none.
        pick_for_step(PickForStep) -> waymark_route::Step;
        /// The boxes of the visible elements that a locator nominates now.
        find_locator(FindLocator) -> Vec<waymark_route::Rect>;

        /// Takes up the recording of that task and profile, if there is one. `conflict` if the site has a route for the task.
        start_recording(StartRecording) -> Screen;
        /// The id is the screen's, here and below.
        get_recording(Id) -> Recording;
        /// Adds a `read` or an `expect`.
        record_pointing(RecordPointing) -> ();
        /// Drops the last step. The page stays as it is.
        undo_recording(Id) -> ();
        /// Waits for the last step's effects, saves the route, closes the screen, and starts a rehearsal.
        save_recording(SaveRecording) -> RouteSummary;

        /// On a broken run's screen: does the broken step on the element there, as a person's repair. It
        /// answers once the run is going again; if the check fails, the run is broken again.
        /// With a caution for an answer, it has done nothing.
        repair_by_pointing(RepairByPointing) -> Option<Caution>;
        /// The same, where the step has been sent or done by hand: the text there shows that it worked.
        accept_by_pointing(Pointing) -> ();
        /// Supersedes a pending repair by a person's, which has the element there and has not been tried.
        redirect_repair(RedirectRepair) -> Repair;
    }
}
