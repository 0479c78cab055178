//! The client against the server, over a real socket.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::{Notify, broadcast};

use crate::*;

/// `get_picture` waits for `release`, and `stop` panics.
#[derive(Default)]
struct Stub {
    entered: Notify,
    release: Notify,
    finished: Notify,
    busy: AtomicBool,
}

impl Responder for Stub {
    async fn respond(&self, request: Request) -> Result<Value> {
        let answer = match request {
            Request::list_routes(_) => json!([]),
            Request::get_picture(Id { id }) => {
                self.entered.notify_one();
                self.release.notified().await;
                self.finished.notify_one();
                json!({ "jpeg": id.to_string() })
            }
            Request::stop(_) => panic!("a handler with a bug"),
            _ => return Err(ApiError::not_found("no such thing")),
        };
        Ok(answer)
    }

    fn step_aside(&self) -> bool {
        !self.busy.load(Ordering::Relaxed)
    }
}

struct Served {
    home: Home,
    stub: Arc<Stub>,
    events: broadcast::Sender<Event>,
    presence: Presence,
    _folder: TempDir,
}

fn served(subfolder: &str, version: &str) -> Served {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path().join(subfolder)).unwrap();
    let mut listener = Listener::bind(&home).unwrap();
    listener.version = version.into();
    let (stub, events, presence) = (
        Arc::new(Stub::default()),
        broadcast::Sender::new(4),
        listener.presence(),
    );
    tokio::spawn(serve(listener, stub.clone(), events.clone()));
    Served {
        home,
        stub,
        events,
        presence,
        _folder: folder,
    }
}

async fn connected() -> (Served, Client) {
    let served = served("home", VERSION);
    let client = Client::connect(&served.home).await.unwrap();
    (served, client)
}

#[tokio::test]
async fn a_slow_request_holds_up_no_other() {
    let (served, client) = connected().await;
    let (slow, ()) = tokio::join!(client.get_picture(Id { id: 7 }), async {
        served.stub.entered.notified().await;
        assert_eq!(client.list_routes(Nothing {}).await, Ok(vec![]));
        served.stub.release.notify_one();
    });
    assert_eq!(slow.unwrap().jpeg, "7");
}

#[tokio::test]
async fn a_request_outlives_its_client() {
    let (served, client) = connected().await;
    tokio::select! {
        _ = client.get_picture(Id { id: 1 }) => panic!("it was not released"),
        () = served.stub.entered.notified() => {}
    }
    drop(client);
    served
        .presence
        .no_clients_for(Duration::from_millis(5))
        .await;
    served.stub.release.notify_one();
    tokio::time::timeout(Duration::from_secs(5), served.stub.finished.notified())
        .await
        .unwrap();
}

#[tokio::test]
async fn failures_come_back_with_their_codes_and_leave_the_connection_usable() {
    let (_served, client) = connected().await;
    assert_eq!(
        client.get_run(Id { id: 1 }).await,
        Err(ApiError::not_found("no such thing"))
    );
    assert_eq!(
        client.stop(Nothing {}).await.unwrap_err().code,
        ErrorCode::Internal
    );
    assert_eq!(
        client.ask::<Value>("fly", ()).await.unwrap_err().code,
        ErrorCode::Invalid
    );
    let huge = Call {
        task: "x".repeat(wire::LONGEST_REQUEST),
        ..Call::default()
    };
    assert!(
        client
            .call(huge)
            .await
            .unwrap_err()
            .message
            .contains("over 8 MB")
    );
    assert_eq!(client.list_routes(Nothing {}).await, Ok(vec![]));
}

#[tokio::test]
async fn a_subscriber_that_falls_behind_is_told() {
    let (served, client) = connected().await;
    let mut events = client.subscribe().await.unwrap();
    served.events.send(Event::Sites).unwrap();
    assert_eq!(events.next().await, Some(Event::Sites));
    for _ in 0..9 {
        served.events.send(Event::Routes).unwrap();
    }
    assert_eq!(events.next().await, Some(Event::Missed));
    assert_eq!(events.next().await, Some(Event::Routes));
}

#[tokio::test]
async fn an_endless_line_ends_only_its_own_connection() {
    let (served, client) = connected().await;
    let mut raw = waymark_system::connect(&served.home.socket().unwrap())
        .await
        .unwrap();
    raw.write_all(&vec![b'x'; wire::LONGEST_REQUEST])
        .await
        .unwrap();
    tokio::time::timeout(Duration::from_secs(10), raw.read_to_end(&mut Vec::new()))
        .await
        .unwrap()
        .unwrap();
    assert_eq!(client.list_routes(Nothing {}).await, Ok(vec![]));
}

#[tokio::test]
async fn a_home_with_a_long_path_is_reached() {
    let served = served(&"deep/".repeat(30), VERSION);
    assert_eq!(
        Client::connect(&served.home)
            .await
            .unwrap()
            .list_routes(Nothing {})
            .await,
        Ok(vec![])
    );
}

#[tokio::test]
async fn a_busy_engine_of_another_version_is_left_alone() {
    let served = served("home", "0.0.1");
    served.stub.busy.store(true, Ordering::Relaxed);
    let error = Client::connect_or_start_with(&served.home, "unused".as_ref())
        .await
        .err()
        .unwrap();
    assert_eq!(error.code, ErrorCode::Conflict);
    assert!(error.message.contains("0.0.1") && error.message.contains("waymark stop"));
}

#[cfg(unix)]
#[tokio::test]
async fn an_engine_that_cannot_start_is_quoted() {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path()).unwrap();
    // The engine runs in the home, so `sh serve` reads this file.
    std::fs::write(
        folder.path().join("serve"),
        "echo 'error: The disk is full.' >&2; exit 1",
    )
    .unwrap();
    let error = Client::connect_or_start_with(&home, "sh".as_ref())
        .await
        .err()
        .unwrap();
    assert_eq!(
        error.message,
        "The engine could not start: The disk is full."
    );
    assert_eq!(Client::stop_engine(&home).await, Ok(false));
}

#[test]
fn a_home_is_private_locked_once_and_keeps_profiles_inside() {
    let folder = TempDir::new().unwrap();
    let home = Home::at(folder.path().join("home")).unwrap();
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&home.root().metadata().unwrap()) & 0o777,
        0o700
    );
    let lock = home.try_lock().unwrap();
    assert!(lock.is_some() && home.try_lock().unwrap().is_none());
    assert_eq!(home.profile("work-2"), Ok(home.profiles().join("work-2")));
    for name in ["", "..", "../x", "a/b", "a\\b", "a\0"] {
        assert!(home.profile(name).is_err(), "{name:?}");
    }
    assert!(
        Home::at(home.lock().join("below"))
            .unwrap_err()
            .message
            .contains("Set WAYMARK_HOME")
    );
}
