//! Desktop notifications.

/// Does not wait. Where there is no desktop, the news is still in the list of schedules.
pub fn show(route: &str, news: &str) {
    // The freedesktop servers take the body for markup, and it holds a page's words.
    let is_markup = cfg!(all(unix, not(target_os = "macos")));
    let body = if is_markup { super::service::escape_xml(news) } else { news.into() };
    let title = format!("Waymark: {route}");
    std::thread::spawn(move || {
        if let Err(error) = notify_rust::Notification::new().appname("Waymark").summary(&title).body(&body).show() {
            tracing::info!(%error, "no notification could be shown");
        }
    });
}
