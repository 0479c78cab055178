//! The demo's port. The browser is missing on purpose: the site has to be up before one is needed.

use std::net::{TcpListener, TcpStream};

use waymark_api::Author;
use waymark_demo::{host, story};
use waymark_route::Route;
use waymark_store::Store;

use crate::Sandbox;

/// Runs the demo's route in a home that has learned it on this port, with an engine that has never served it.
fn run_learned_on(port: u16) -> Sandbox {
    let sandbox = Sandbox::new();
    let store = Store::open(&sandbox.home).unwrap();
    let route = Route {
        url: format!("http://{}/sign-in", host(port)),
        ..Route::default()
    };
    let name = store
        .save_learned(story::TASK, route, Author::Person)
        .unwrap()
        .name;
    store.set_note("demo port", &port.to_string()).unwrap();
    drop(store);
    let missing = sandbox.home.root().join("none");
    sandbox
        .command(&format!("run {name}"))
        .env("WAYMARK_BROWSER", missing)
        .output()
        .unwrap();
    sandbox
}

#[test]
fn running_the_route_starts_its_site() {
    let port = TcpListener::bind(host(0))
        .unwrap()
        .local_addr()
        .unwrap()
        .port();
    let _sandbox = run_learned_on(port);
    assert!(TcpStream::connect(host(port)).is_ok());
}

#[test]
fn a_taken_port_is_given_up_with_its_route() {
    let stranger = TcpListener::bind(host(0)).unwrap();
    let sandbox = run_learned_on(stranger.local_addr().unwrap().port());
    assert_eq!(sandbox.json("list", 0), serde_json::json!([]));
    stranger.set_nonblocking(true).unwrap();
    assert!(stranger.accept().is_err());
}
