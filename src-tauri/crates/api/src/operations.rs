//! The list of operations. One line here gives the request, the client's method, the handler that
//! the engine must have, and the TypeScript signature.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::*;

macro_rules! operations {
    ($($(#[$doc:meta])* $name:ident($params:ty) -> $answer:ty;)*) => {
        #[allow(non_camel_case_types)]
        #[derive(Debug, Clone, Serialize, Deserialize)]
        #[serde(tag = "method", content = "params")]
        pub enum Request { $($name($params)),* }

        /// The engine implements this, and so does a client's connection to it.
        pub trait Api: Sync {
            $($(#[$doc])* fn $name(&self, params: $params) -> impl Future<Output = Result<$answer>> + Send;)*
        }

        impl Request {
            pub async fn answer(self, api: &impl Api) -> Result<Value> {
                let answer = match self { $(Self::$name(params) => serde_json::to_value(Box::pin(api.$name(params)).await?)),* };
                answer.map_err(|error| ApiError::new(ErrorCode::Internal, error.to_string()))
            }
        }

        impl Api for Client {
            $(async fn $name(&self, params: $params) -> Result<$answer> { self.ask(stringify!($name), params).await })*
        }

        #[cfg(test)]
        pub(crate) fn declare_operations(bindings: &mut crate::bindings::Bindings) {
            $(bindings.operation::<$params, $answer>(stringify!($name));)*
        }

        /// Answers every operation through one function, as a test's engine does.
        #[cfg(test)]
        impl Api for crate::tests::Stand {
            $(async fn $name(&self, params: $params) -> Result<$answer> { self.respond(Request::$name(params)).await })*
        }
    };
}

operations! {
    hello(Nothing) -> EngineInfo;
    /// Ends the browsers, then the engine.
    stop(Nothing) -> ();
    /// Serves the demo site, and learns its route if the home has none.
    open_demo(OpenDemo) -> Demo;
    /// As `open_demo`, with the original design and no pending repairs.
    reset_demo(ResetDemo) -> Demo;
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
    /// Newest first.
    list_versions(RouteRef) -> Vec<Version>;
    /// Saves an old version as the newest.
    restore_version(RestoreVersion) -> RouteDetail;

    /// Newest first.
    list_repairs(ListRepairs) -> Vec<Repair>;
    get_repair(Id) -> Repair;
    approve_repair(Id) -> Repair;
    reject_repair(Id) -> Repair;

    list_sites(Nothing) -> Vec<SiteSummary>;
    set_secret(SetSecret) -> ();
    delete_secret(SecretRef) -> ();
}
