//! Windows: starting and ending the engine, browsers and shells.

use std::fs::File;
use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::Stdio;
use std::sync::Mutex;

use tokio::process::{Child, Command};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};

use crate::Pipes;

const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
const CREATE_BREAKAWAY_FROM_JOB: u32 = 0x0100_0000;
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// A child inherits every inheritable handle, so no browser may start while another's pipes are.
static HANDING_OVER: Mutex<()> = Mutex::new(());

#[expect(unsafe_code, reason = "the standard library has no stable call for it")]
fn set_inherited(handle: &impl AsHandle, is_inherited: bool) -> io::Result<()> {
    let flags = if is_inherited { HANDLE_FLAG_INHERIT } else { 0 };
    // SAFETY: the handle is borrowed for the call, which changes one of its flags and touches no memory.
    match unsafe {
        SetHandleInformation(
            handle.as_handle().as_raw_handle(),
            HANDLE_FLAG_INHERIT,
            flags,
        )
    } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Starts a program that outlives its caller, and that Ctrl-C in the caller's terminal does not reach.
pub fn spawn_detached(command: &mut std::process::Command) -> io::Result<std::process::Child> {
    // Whoever reads the caller's output waits for every process that holds it. A program with no console has none.
    let _ = (
        set_inherited(&io::stdin(), false),
        set_inherited(&io::stdout(), false),
        set_inherited(&io::stderr(), false),
    );
    let detached = CREATE_NEW_PROCESS_GROUP | CREATE_NO_WINDOW;
    match command
        .creation_flags(detached | CREATE_BREAKAWAY_FROM_JOB)
        .spawn()
    {
        // The caller's job object lets nobody leave.
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
            command.creation_flags(detached).spawn()
        }
        spawned => spawned,
    }
}

pub fn shell_for(line: &str) -> Command {
    let mut command = Command::new("cmd.exe");
    command
        .args(["/d", "/s", "/c"])
        .raw_arg(format!("\"{line}\""));
    command
}

pub fn spawn_browser(mut command: Command) -> io::Result<Child> {
    let _alone = HANDING_OVER.lock();
    stay_one_process(&mut command).spawn()
}

/// Chrome starts itself anew from an elevated shell, and Edge from a compatibility layer. The first process then ends.
fn stay_one_process(command: &mut Command) -> &mut Command {
    command.args(["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"])
}

/// A pipe, unlike a port, cannot be opened by another user, and the browser ends when it closes.
pub fn spawn_driven_browser(mut command: Command) -> io::Result<(Child, Pipes)> {
    let _alone = HANDING_OVER.lock();
    let ((their_input, our_output), (our_input, their_output)) = (io::pipe()?, io::pipe()?);
    set_inherited(&their_input, true)?;
    set_inherited(&their_output, true)?;
    let [input, output] =
        [their_input.as_raw_handle(), their_output.as_raw_handle()].map(|handle| handle.addr());
    command.args([
        "--remote-debugging-pipe",
        &format!("--remote-debugging-io-pipes={input},{output}"),
    ]);
    let child = stay_one_process(&mut command).spawn()?;
    let [reader, writer] = [OwnedHandle::from(our_input), our_output.into()]
        .map(|end| tokio::fs::File::from(File::from(end)));
    Ok((child, (Box::new(reader), Box::new(writer))))
}

/// Lets a browser save its profile and end. Without `/F`, `taskkill` closes its windows.
pub fn ask_to_end(process: u32) {
    let mut command = std::process::Command::new("taskkill");
    command
        .args(["/PID", &process.to_string()])
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let _ = command.creation_flags(CREATE_NO_WINDOW).status();
}

/// Chromium keeps its helpers in job objects, which end with it.
pub fn kill_helpers_of(_process: u32) {}

/// Windows drops the lock of a profile with the process that held it.
pub fn host_in_locks() -> Option<String> {
    None
}
