//! Hands one payload to a webhook or a command.

use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig};

const PATIENCE: Duration = Duration::from_secs(10);

/// It follows no redirect, so nothing goes to an address that no person has named.
pub async fn post(url: &str, delivery: i64, payload: String) -> Result<(), String> {
    let url = url.to_owned();
    let send = move || {
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but the other provider is a far larger C build"
        )]
        let provider = tokio_rustls::rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .unversioned_rustls_crypto_provider(provider.into())
            .root_certs(RootCerts::PlatformVerifier)
            .build();
        let config = ureq::Agent::config_builder()
            .tls_config(tls)
            .timeout_global(Some(PATIENCE))
            .max_redirects(0)
            .http_status_as_error(false);
        let request = config
            .build()
            .new_agent()
            .post(&url)
            .header("Waymark-Delivery", delivery.to_string());
        match request.content_type("application/json").send(payload) {
            Ok(answer) if answer.status().is_success() => Ok(()),
            Ok(answer) => Err(format!("the webhook answered {}", answer.status())),
            Err(error) => Err(format!("the webhook could not be reached ({error})")),
        }
    };
    tokio::task::spawn_blocking(send)
        .await
        .unwrap_or_else(|error| Err(error.to_string()))
}

pub async fn pipe(line: &str, folder: Option<&str>, payload: &str) -> Result<(), String> {
    crate::shell::run(line, folder, &format!("{payload}\n"))
        .await
        .map(drop)
        .map_err(|problem| format!("the command {problem}"))
}
