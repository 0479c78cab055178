//! The API's operations. Each hands its work on, and tells subscribers what has changed.

use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use tokio_util::sync::CancellationToken;
use waymark_api::*;
use waymark_store::Store;

use crate::agents::{self, RecentCalls};
use crate::batches::{Batches, report};
use crate::jobs::{Jobs, set_proof};
use crate::live::Live;
use crate::schedules::{self, BeforeRun, Schedules};
use crate::transfer::{self, ImportedFile};
use crate::{Shared, catalogue, deliveries, diagnosis, edits, sites, throwaway, traces};

pub struct Engine {
    shared: Arc<Shared>,
    jobs: Arc<Jobs>,
    live: Live,
    batches: Arc<Batches>,
    schedules: Arc<Schedules>,
    calls: RecentCalls,
    stopping: CancellationToken,
}

impl Engine {
    pub fn new(shared: Arc<Shared>) -> Self {
        throwaway::remove_leftovers(&shared.home);
        let jobs = Jobs::new(shared.clone());
        let stopping = CancellationToken::new();
        let batches = Arc::new(Batches::new(jobs.clone(), stopping.clone()));
        Self {
            shared,
            live: Live::new(jobs.clone()),
            schedules: Arc::new(Schedules::new(jobs.clone(), batches.clone())),
            batches,
            jobs,
            calls: RecentCalls::default(),
            stopping,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.jobs.is_idle() && self.batches.is_idle()
    }

    pub fn has_work_waiting(&self) -> bool {
        self.schedules.are_waiting()
            || self
                .store()
                .waiting_deliveries()
                .is_ok_and(|waiting| !waiting.is_empty())
    }

    /// Runs the schedules and makes the deliveries at their times, until it is dropped.
    pub fn keep_time(&self, before_run: BeforeRun) -> impl Future<Output = ()> + use<> {
        let clock = self
            .stopping
            .clone()
            .run_until_cancelled_owned(schedules::keep_time(self.schedules.clone(), before_run));
        // It goes on while the engine ends, for the runs that end with it.
        let courier = deliveries::keep_delivering(self.shared.clone());
        async { tokio::join!(clock, courier).1 }
    }

    /// Begins to end if nothing is going on. False if it is busy.
    pub fn stop_if_idle(&self) -> bool {
        if self.is_idle() {
            self.stopping.cancel();
        }
        self.stopping.is_cancelled()
    }

    pub async fn asked_to_stop(&self) {
        self.stopping.cancelled().await;
    }

    /// Returns once the browsers have ended.
    pub async fn shutdown(&self) {
        self.stopping.cancel();
        self.jobs.shutdown().await;
        self.batches.ended().await;
        // Rows that are in their file and not yet noted as such would be added again.
        drop(self.shared.outbox.appending.lock().await);
    }

    /// Work that began during the shutdown could leave a browser behind.
    fn refuse_while_ending(&self) -> Result<()> {
        if self.stopping.is_cancelled() {
            return Err(ApiError::disconnected(
                "The engine is ending, and did nothing. Try again.",
            ));
        }
        Ok(())
    }

    fn jobs(&self) -> Result<&Arc<Jobs>> {
        self.refuse_while_ending().map(|()| &self.jobs)
    }

    fn store(&self) -> &Store {
        &self.shared.store
    }

    /// Reading a file may need the keyring.
    async fn with_file<T: Send + 'static>(
        &self,
        import: ImportRoute,
        work: impl FnOnce(ImportedFile, &Store) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let settings = self.shared.settings();
        let read = move |store: &Store| {
            Ok(ImportedFile::read(store, &settings, &import).and_then(|read| work(read, store)))
        };
        self.shared.slowly(read).await?
    }

    fn id_of(&self, route: &str) -> Result<i64> {
        Ok(self.store().find_route(route)?.id)
    }

    /// Repairs carry their route's name, and sites count routes, so a change to one shows in all three.
    fn changed<T>(&self, change: waymark_store::Result<T>) -> Result<T> {
        let changed = change?;
        for event in [Event::Routes, Event::Repairs, Event::Sites] {
            self.shared.emit(event);
        }
        self.schedules.look_again();
        Ok(changed)
    }
}

impl Api for Engine {
    async fn hello(&self, _: Nothing) -> Result<EngineInfo> {
        Ok(diagnosis::engine_info(&self.shared.home))
    }

    async fn stop(&self, _: Nothing) -> Result<()> {
        self.stopping.cancel();
        Ok(())
    }

    async fn diagnose(&self, _: Nothing) -> Result<Vec<Finding>> {
        Ok(diagnosis::findings(self.jobs()?).await)
    }

    async fn call(&self, call: Call) -> Result<Reply> {
        self.refuse_while_ending()?;
        let (task, origin, called_at) = (call.task.clone(), call.origin, waymark_store::now());
        let reply = match call.each.clone() {
            Some(each) => self.batches.answer(call, each).await,
            None => self.jobs()?.call(call).await,
        };
        if origin == Origin::Agent {
            self.calls.note(&task, called_at, &reply);
            self.shared.emit(Event::Agents);
        }
        Ok(reply)
    }

    async fn start_run(&self, start: StartRun) -> Result<RunSummary> {
        self.jobs()?.start_run(start).await
    }

    async fn control_run(&self, control: ControlRun) -> Result<()> {
        // A row that stopped half way could be left unknown, and the next would begin.
        if matches!(control.command, RunCommand::Stop | RunCommand::Pause)
            && self.batches.stop_by_row(control.run)
        {
            return Ok(());
        }
        self.jobs()?.control_run(control)
    }

    async fn list_runs(&self, filter: ListRuns) -> Result<Vec<RunSummary>> {
        Ok(self.store().list_runs(&filter)?)
    }

    async fn get_run(&self, Id { id }: Id) -> Result<RunDetail> {
        Ok(self.shared.unstored.completed(self.store().run(id)?))
    }

    async fn get_picture(&self, Id { id }: Id) -> Result<Picture> {
        Ok(Picture {
            jpeg: BASE64_STANDARD.encode(self.store().picture(id)?),
        })
    }

    async fn get_csv(&self, of: Results) -> Result<String> {
        report::csv(self.store(), of)
    }

    async fn list_readings(&self, RouteRef { route }: RouteRef) -> Result<Vec<Reading>> {
        Ok(self.store().readings(self.id_of(&route)?)?)
    }

    async fn list_concerns(&self, _: Nothing) -> Result<Vec<Concern>> {
        let mut concerns = self.store().concerns()?;
        concerns.retain(|concern| match &concern.matter {
            Matter::Recording { profile, .. } => !self.live.is_recording(&concern.task, profile),
            _ => true,
        });
        Ok(concerns)
    }

    async fn lift_doubt(&self, Id { id }: Id) -> Result<()> {
        self.changed(self.store().lift_doubt_of_run(id))
    }

    async fn preview_batch(&self, start: StartBatch) -> Result<BatchPreview> {
        self.batches.preview(start).await
    }

    async fn start_batch(&self, start: StartBatch) -> Result<StartedBatch> {
        self.refuse_while_ending()?;
        self.batches.start(start).await
    }

    async fn resume_batch(&self, resume: ResumeBatch) -> Result<StartedBatch> {
        self.refuse_while_ending()?;
        self.batches.resume(resume).await
    }

    async fn await_batch(&self, Id { id }: Id) -> Result<BatchDetail> {
        self.batches.wait(id).await
    }

    async fn stop_batch(&self, Id { id }: Id) -> Result<()> {
        self.batches.stop(id)
    }

    async fn settle_rows(&self, settle: SettleRows) -> Result<BatchSummary> {
        self.batches.settle(&settle)
    }

    async fn list_batches(&self, _: Nothing) -> Result<Vec<BatchSummary>> {
        self.batches.list()
    }

    async fn get_batch(&self, Id { id }: Id) -> Result<BatchDetail> {
        self.batches.detail(id)
    }

    async fn list_schedules(&self, _: Nothing) -> Result<Vec<Schedule>> {
        Ok(self.store().list_schedules()?)
    }

    async fn save_schedule(&self, save: SaveSchedule) -> Result<Schedule> {
        self.schedules.save(save).await
    }

    async fn pause_schedule(&self, pause: PauseSchedule) -> Result<Schedule> {
        self.schedules.pause(pause)
    }

    async fn delete_schedule(&self, Id { id }: Id) -> Result<Schedule> {
        self.schedules.delete(id)
    }

    async fn explain_times(&self, When { when }: When) -> Result<Times> {
        schedules::explain(&when)
    }

    async fn list_notifiers(&self, _: Nothing) -> Result<Vec<Notifier>> {
        Ok(self.store().notifiers(None)?)
    }

    async fn add_notifier(&self, add: AddNotifier) -> Result<Notifier> {
        deliveries::add_notifier(&self.shared, add)
    }

    async fn delete_notifier(&self, Id { id }: Id) -> Result<Notifier> {
        let deleted = self.store().delete_notifier(id)?;
        self.shared.emit(Event::Deliveries);
        Ok(deleted)
    }

    async fn list_deliveries(&self, _: Nothing) -> Result<Vec<Delivery>> {
        Ok(self.store().deliveries()?)
    }

    async fn retry_delivery(&self, Id { id }: Id) -> Result<()> {
        self.store().retry_delivery(id)?;
        self.shared.outbox.has_news.notify_one();
        Ok(())
    }

    async fn list_routes(&self, _: Nothing) -> Result<Vec<RouteSummary>> {
        Ok(self.store().list_routes()?)
    }

    async fn get_route(&self, get: GetRoute) -> Result<RouteDetail> {
        catalogue::detail(self.store(), self.id_of(&get.route)?, get.version)
    }

    async fn save_route(&self, edit: SaveRoute) -> Result<RouteDetail> {
        let saved = self.changed(Ok(edits::save(self.jobs()?, edit).await?))?;
        catalogue::detail(self.store(), saved.id, None)
    }

    async fn rename_route(
        &self,
        RenameRoute { route, name, task }: RenameRoute,
    ) -> Result<RouteSummary> {
        self.changed(self.store().rename_route(self.id_of(&route)?, &name, &task))
    }

    async fn duplicate_route(&self, RouteRef { route }: RouteRef) -> Result<RouteSummary> {
        self.changed(self.store().duplicate_route(self.id_of(&route)?))
    }

    async fn delete_route(&self, RouteRef { route }: RouteRef) -> Result<RouteSummary> {
        self.changed(self.store().delete_route(self.id_of(&route)?))
    }

    async fn undelete_route(&self, Id { id }: Id) -> Result<RouteSummary> {
        self.changed(self.store().undelete_route(id))
    }

    async fn set_policy(&self, SetPolicy { route, policy }: SetPolicy) -> Result<RouteSummary> {
        self.changed(self.store().set_policy(self.id_of(&route)?, policy))
    }

    async fn set_proof(&self, set: SetProof) -> Result<RouteDetail> {
        let id = self.changed(Ok(set_proof(self.store(), &set)?))?;
        catalogue::detail(self.store(), id, None)
    }

    async fn list_versions(&self, RouteRef { route }: RouteRef) -> Result<Vec<Version>> {
        Ok(self.store().versions(self.id_of(&route)?)?)
    }

    async fn restore_version(
        &self,
        RestoreVersion { route, version }: RestoreVersion,
    ) -> Result<RouteDetail> {
        let restored = self.changed(self.store().restore_version(self.id_of(&route)?, version))?;
        self.jobs.note_edit(&restored.name);
        catalogue::detail(self.store(), restored.id, None)
    }

    async fn export_route(&self, export: ExportRoute) -> Result<Exported> {
        self.shared
            .slowly(move |store| Ok(transfer::export(store, &export)))
            .await?
    }

    async fn preview_import(&self, import: ImportRoute) -> Result<ImportPreview> {
        self.with_file(import, |file, store| file.preview(store))
            .await
    }

    async fn import_route(&self, import: ImportRoute) -> Result<Imported> {
        let replace = import.replace;
        self.changed(Ok(self
            .with_file(import, move |file, store| file.import(store, replace))
            .await?))
    }

    async fn convert_import(&self, import: ImportRoute) -> Result<Exported> {
        self.changed(Ok(self.with_file(import, ImportedFile::convert).await?))
    }

    async fn open_trace(&self, TraceFile { path }: TraceFile) -> Result<Trace> {
        traces::open_trace(path.as_ref())
    }

    async fn get_trace_image(&self, image: TraceImage) -> Result<Picture> {
        traces::image(&image)
    }

    async fn list_repairs(&self, filter: ListRepairs) -> Result<Vec<Repair>> {
        Ok(self.store().list_repairs(&filter)?)
    }

    async fn get_repair(&self, Id { id }: Id) -> Result<Repair> {
        Ok(self.store().repair(id)?)
    }

    async fn approve_repair(&self, Id { id }: Id) -> Result<Repair> {
        self.changed(self.store().approve_repair(id))
    }

    async fn approve_repairs(&self, ApproveRepairs { ids }: ApproveRepairs) -> Result<Vec<Repair>> {
        self.changed(self.store().approve_repairs(&ids))
    }

    async fn reject_repair(&self, Id { id }: Id) -> Result<Repair> {
        self.changed(self.store().reject_repair(id))
    }

    async fn list_jobs(&self, _: Nothing) -> Result<Vec<JobSummary>> {
        self.jobs.ledgers()
    }

    async fn remove_alias(&self, AliasRef { route, wording }: AliasRef) -> Result<RouteSummary> {
        self.changed(self.store().remove_alias(self.id_of(&route)?, &wording))
    }

    async fn set_published(
        &self,
        SetPublished { route, published }: SetPublished,
    ) -> Result<RouteSummary> {
        self.changed(self.store().set_published(self.id_of(&route)?, published))
    }

    async fn get_offer(&self, _: Nothing) -> Result<Offer> {
        agents::offer(self.store())
    }

    async fn find_published(&self, ToolName { tool }: ToolName) -> Result<Option<PublishedRoute>> {
        agents::find_published(self.store(), &tool)
    }

    async fn is_run_of_call(&self, RunOfCall { run, call }: RunOfCall) -> Result<bool> {
        agents::is_run_of_call(self.store(), run, &call)
    }

    async fn search(&self, Search { words }: Search) -> Result<Found> {
        agents::search(self.store(), &words)
    }

    async fn run_published(&self, run: RunPublished) -> Result<Reply> {
        self.jobs()?.run_published(run).await
    }

    async fn get_published_run(&self, Id { id }: Id) -> Result<Reply> {
        self.jobs.published_run(id)
    }

    async fn list_agent_calls(&self, _: Nothing) -> Result<Vec<AgentCall>> {
        Ok(self.calls.list())
    }

    async fn list_sites(&self, _: Nothing) -> Result<Vec<SiteSummary>> {
        Ok(self.store().list_sites()?)
    }

    async fn add_site(&self, SiteRef { site }: SiteRef) -> Result<()> {
        self.changed(self.store().add_site(&catalogue::site_named(&site)?))
    }

    async fn forget_site(&self, SiteRef { site }: SiteRef) -> Result<()> {
        self.changed(self.store().forget_site(&catalogue::site_named(&site)?))
    }

    async fn set_fact(&self, set: SetFact) -> Result<()> {
        self.changed(Ok(sites::set_fact(self.store(), set)?))
    }

    async fn set_secret(
        &self,
        SetSecret {
            site,
            name,
            value,
            totp,
            from_command,
        }: SetSecret,
    ) -> Result<()> {
        let is_a_command = from_command == Some(true);
        if totp == Some(true) && !is_a_command {
            crate::codes::check_seed(&value)
                .map_err(|problem| ApiError::invalid(format!("That {problem}.")))?;
        }
        let scheme = site
            .trim()
            .split_once("://")
            .map(|(scheme, _)| scheme.to_lowercase());
        let site = catalogue::site_named(&site)?;
        let own_name = name.clone();
        let set = move |store: &Store| {
            if is_a_command {
                store.set_secret_command(&site, &name, &value)?
            } else {
                store.set_secret(&site, &name, &value)?
            }
            scheme.map_or(Ok(()), |scheme| {
                store.set_uses_https(&site, scheme == "https")
            })
        };
        self.shared.slowly(set).await?;
        self.jobs.browsers().note_new_secret(&own_name);
        self.shared.emit(Event::Sites);
        Ok(())
    }

    async fn delete_secret(&self, SecretRef { site, name }: SecretRef) -> Result<()> {
        let site = catalogue::site_named(&site)?;
        if !self.store().delete_secret(&site, &name)? {
            return Err(ApiError::not_found(format!(
                "{site} has no secret {name:?}. See `waymark secret list`."
            )));
        }
        self.shared.emit(Event::Sites);
        Ok(())
    }

    async fn set_sign_in_route(
        &self,
        SetSignInRoute { site, route }: SetSignInRoute,
    ) -> Result<()> {
        let route = route
            .map(|route| self.store().find_route(&route))
            .transpose()?;
        if let Some(route) = &route {
            let needs = |problem| {
                ApiError::invalid(format!(
                    "A sign-in route runs by itself, but {problem}. Use a secret, or give the input a default."
                ))
            };
            route
                .route
                .resolve_inputs(&route.name, &Inputs::new(), crate::today())
                .map_err(needs)?;
        }
        self.changed(
            self.store()
                .set_sign_in_route(&catalogue::site_named(&site)?, route.map(|route| route.id)),
        )
    }

    async fn login(&self, login: Login) -> Result<()> {
        let jobs = self.jobs()?.clone();
        // The window is closed and its logins are kept even if the client goes away.
        let done = tokio::spawn(async move { jobs.login(login).await }).await;
        done.map_err(|error| ApiError::internal(error.to_string()))?
    }

    async fn forget_rows(&self, RouteRef { route }: RouteRef) -> Result<u32> {
        Ok(self.store().forget_done_rows(self.id_of(&route)?)?)
    }

    async fn mark_rows(
        &self,
        MarkRows {
            route,
            profile,
            keys,
            done,
        }: MarkRows,
    ) -> Result<()> {
        self.changed(self.store().settle_loop_rows(
            self.id_of(&route)?,
            profile.as_deref(),
            &keys,
            done,
        ))
    }

    async fn list_screens(&self, _: Nothing) -> Result<Vec<Screen>> {
        Ok(self.live.list_screens().await)
    }

    async fn open_screen(&self, params: OpenScreen) -> Result<Screen> {
        self.refuse_while_ending()?;
        self.live.open_screen(params).await
    }

    async fn close_screen(&self, params: Id) -> Result<()> {
        self.live.close_screen(params).await
    }

    async fn finish_sign_in(&self, params: Id) -> Result<()> {
        self.live.finish_sign_in(params).await
    }

    async fn next_frame(&self, params: NextFrame) -> Result<Option<Frame>> {
        self.live.next_frame(params).await
    }

    async fn set_driver(&self, params: SetDriver) -> Result<()> {
        self.refuse_while_ending()?;
        self.live.set_driver(params).await
    }

    async fn send_input(&self, params: SendInput) -> Result<()> {
        self.live.send_input(params).await
    }

    async fn navigate(&self, params: Navigate) -> Result<()> {
        self.live.navigate(params).await
    }

    async fn answer_question(&self, params: AnswerQuestion) -> Result<()> {
        self.live.answer_question(params).await
    }

    async fn inspect_point(&self, params: Pointing) -> Result<Option<Inspected>> {
        self.live.inspect_point(params).await
    }

    async fn pick_for_step(&self, params: PickForStep) -> Result<waymark_route::Step> {
        self.live.pick_for_step(params).await
    }

    async fn find_locator(&self, params: FindLocator) -> Result<Vec<waymark_route::Rect>> {
        self.live.find_locator(params).await
    }

    async fn start_recording(&self, params: StartRecording) -> Result<Screen> {
        self.refuse_while_ending()?;
        self.live.start_recording(params).await
    }

    async fn get_recording(&self, params: Id) -> Result<Recording> {
        self.live.get_recording(params)
    }

    async fn record_pointing(&self, params: RecordPointing) -> Result<()> {
        self.live.record_pointing(params).await
    }

    async fn undo_recording(&self, params: Id) -> Result<()> {
        self.live.undo_recording(params).await
    }

    async fn save_recording(&self, params: SaveRecording) -> Result<RouteSummary> {
        self.live.save_recording(params).await
    }

    async fn repair_by_pointing(&self, params: RepairByPointing) -> Result<Option<Caution>> {
        self.live.repair_by_pointing(params).await
    }

    async fn accept_by_pointing(&self, params: Pointing) -> Result<()> {
        self.live.accept_by_pointing(params).await
    }

    async fn redirect_repair(&self, params: RedirectRepair) -> Result<Repair> {
        self.live.redirect_repair(params).await
    }
}
