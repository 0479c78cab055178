//! Desktop notifications.

/// Does not wait. Where there is no desktop, the news is still in the list of schedules.
pub fn show(title: String, news: &str) {
    // The freedesktop servers take the body for markup, and it holds a page's words.
    let is_markup = cfg!(all(unix, not(target_os = "macos")));
    let body = if is_markup {
        quick_xml::escape::partial_escape(news).into_owned()
    } else {
        news.into()
    };
    std::thread::spawn(move || {
        if let Err(error) = notify_rust::Notification::new()
            .appname("Waymark")
            .summary(&title)
            .body(&body)
            .show()
        {
            tracing::info!(%error, "no notification could be shown");
        }
    });
}
