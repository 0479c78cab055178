//! Starts itself in the place of a browser, and takes its pipes as Chromium does.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use tokio::io::{AsyncReadExt, AsyncWriteExt};

#[cfg(unix)]
fn own_pipes() -> (File, File) {
    (
        File::open("/dev/fd/3").unwrap(),
        File::options().write(true).open("/dev/fd/4").unwrap(),
    )
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "a browser is told its handles by their numbers")]
fn own_pipes() -> (File, File) {
    use std::os::windows::io::FromRawHandle;
    let named = std::env::args()
        .find_map(|flag| {
            Some(
                flag.strip_prefix("--remote-debugging-io-pipes=")?
                    .to_owned(),
            )
        })
        .unwrap();
    let (input, output) = named.split_once(',').unwrap();
    // SAFETY: the parent has handed these over, and nothing else here uses them.
    [input, output]
        .map(|number| unsafe { File::from_raw_handle(number.parse::<usize>().unwrap() as _) })
        .into()
}

#[tokio::main]
async fn main() {
    if std::env::args().any(|flag| flag == "--remote-debugging-pipe") {
        let (input, mut output) = own_pipes();
        return BufReader::new(input)
            .lines()
            .for_each(|line| writeln!(output, "{}", line.unwrap().to_uppercase()).unwrap());
    }
    let command = tokio::process::Command::new(std::env::current_exe().unwrap());
    let (mut browser, (mut answers, mut commands)) =
        waymark_system::spawn_driven_browser(command).unwrap();
    let mut answer = [0; 5];
    let (read, written) = tokio::join!(
        answers.read_exact(&mut answer),
        commands.write_all(b"ping\n")
    );
    assert_eq!(
        (read.unwrap(), written.unwrap(), &answer),
        (5, (), b"PING\n")
    );
    // A browser ends with its pipe, so none outlives an engine that was killed.
    drop(commands);
    assert!(browser.wait().await.unwrap().success());
    assert_eq!(answers.read(&mut answer).await.unwrap(), 0);
}
