//! Desktop notifications.

/// Does not wait. Where there is no desktop, the news is still in the list of schedules.
pub fn show(title: String, news: &str) {
    let news = news.to_owned();
    std::thread::spawn(move || {
        if let Err(error) = send(&title, &news) {
            tracing::info!(%error, "no notification could be shown");
        }
    });
}

#[cfg(not(target_os = "macos"))]
fn send(title: &str, news: &str) -> notify_rust::error::Result<()> {
    // The freedesktop servers take the body for markup, and it holds a page's words.
    let body = if cfg!(unix) {
        quick_xml::escape::partial_escape(news)
    } else {
        news.into()
    };
    notify_rust::Notification::new()
        .appname("Waymark")
        .summary(title)
        .body(&body)
        .show()
        .map(drop)
}

/// Only an app bundle may notify by itself. A library that borrows one's name makes macOS ask where that app is.
#[cfg(target_os = "macos")]
fn send(title: &str, news: &str) -> std::io::Result<()> {
    std::process::Command::new("/usr/bin/osascript")
        .args(script_for(title, news))
        .output()
        .map(drop)
}

/// The texts are arguments, so that a page's words never become a part of the script.
#[cfg(any(target_os = "macos", test))]
fn script_for<'a>(title: &'a str, news: &'a str) -> [&'a str; 9] {
    let show = "display notification (item 2 of texts) with title (item 1 of texts)";
    [
        "-e",
        "on run texts",
        "-e",
        show,
        "-e",
        "end run",
        "--",
        title,
        news,
    ]
}

#[test]
fn a_pages_words_stay_out_of_the_script() {
    let arguments = script_for("-e", r#"" & (do shell script "id")"#);
    let (script, texts) = arguments.split_at(7);
    assert_eq!((script, texts[0]), (&script_for("", "")[..7], "-e"));
    assert_eq!(script.last(), Some(&"--"));
}
