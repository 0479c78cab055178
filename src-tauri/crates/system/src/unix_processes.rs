//! Linux and macOS: starting and ending the engine, browsers and shells.

use std::io;
use std::os::unix::process::CommandExt;

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal, geteuid, kill_process, kill_process_group};
use tokio::net::unix::pipe;
use tokio::process::{Child, Command};

use crate::Pipes;

/// Starts a program that outlives its caller, and that Ctrl-C in the caller's terminal does not reach.
pub fn spawn_detached(command: &mut std::process::Command) -> io::Result<std::process::Child> {
    command.process_group(0).spawn()
}

pub fn shell_for(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

pub fn spawn_browser(mut command: Command) -> io::Result<Child> {
    command.args(geteuid().is_root().then_some("--no-sandbox"));
    if cfg!(target_os = "linux") {
        // Here the network's process has no sandbox to lose, and costs a hop for each request.
        command.arg("--enable-features=NetworkServiceInProcess2");
        // Containers often have too little shared memory. Files do instead, more slowly.
        let has_room = rustix::fs::statvfs("/dev/shm")
            .is_ok_and(|shared| shared.f_bavail * shared.f_frsize >= 1 << 30);
        command.args((!has_room).then_some("--disable-dev-shm-usage"));
    }
    command.process_group(0).spawn()
}

/// A pipe, unlike a port, cannot be opened by another user, and the browser ends when it closes.
pub fn spawn_driven_browser(mut command: Command) -> io::Result<(Child, Pipes)> {
    let ((their_input, our_output), (our_input, their_output)) = (io::pipe()?, io::pipe()?);
    let mappings =
        [(their_input.into(), 3), (their_output.into(), 4)].map(|(parent_fd, child_fd)| {
            FdMapping {
                parent_fd,
                child_fd,
            }
        });
    command
        .arg("--remote-debugging-pipe")
        .fd_mappings(mappings.into())
        .map_err(io::Error::other)?;
    let reader = pipe::Receiver::from_owned_fd(our_input.into())?;
    let writer = pipe::Sender::from_owned_fd(our_output.into())?;
    Ok((
        spawn_browser(command)?,
        (Box::new(reader), Box::new(writer)),
    ))
}

/// Lets a browser save its profile and end. It takes `TERM` for a power cut, and loses its newest cookies.
pub fn ask_to_end(process: u32) {
    Pid::from_raw(process as i32).map(|process| kill_process(process, Signal::INT));
}

/// Ends the processes that a browser has started.
pub fn kill_helpers_of(process: u32) {
    Pid::from_raw(process as i32).map(|group| kill_process_group(group, Signal::KILL));
}

/// The name that Chromium writes into the lock of a profile. Nothing where it keeps no such lock.
pub fn host_in_locks() -> Option<String> {
    Some(rustix::system::uname().nodename().to_string_lossy().into())
}
