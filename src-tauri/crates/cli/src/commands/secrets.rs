//! `secret`. No command ever prints a value.

use serde_json::json;
use waymark_api::{Api, Nothing, Result, SecretRef, SetSecret};

use crate::arguments::SecretName;
use crate::connection::connect;
use crate::input;
use crate::output::{Output, clean, table};

pub async fn set(
    secret: SecretName,
    totp: bool,
    command: Option<String>,
    output: Output,
) -> Result<()> {
    let from_command = Some(command.is_some());
    let (name, site, value) = (
        secret.stored_name(),
        secret.site,
        command.map_or_else(|| input::secret(&secret.name), Ok)?,
    );
    connect()
        .await?
        .set_secret(SetSecret {
            site: site.clone(),
            name: name.clone(),
            value,
            totp: Some(totp),
            from_command,
        })
        .await?;
    output.show(&SecretRef { site, name }, || {
        format!(
            "Stored. Steps on that site can use {{{{{}:{}}}}}.",
            if totp { "totp" } else { "secret" },
            secret.name
        )
    });
    Ok(())
}

pub async fn list(output: Output) -> Result<()> {
    let sites = connect().await?.list_sites(Nothing {}).await?;
    let named = sites
        .iter()
        .flat_map(|site| site.secrets.iter().map(|name| (&site.site, name)));
    let secrets: Vec<_> = named
        .clone()
        .map(|(site, name)| json!({ "site": site, "name": name }))
        .collect();
    output.show(&secrets, || match secrets.as_slice() {
        [] => "No secrets yet. Store one with `waymark secret set NAME --site SITE`.".into(),
        _ => table(
            ["Site", "Name"],
            named.map(|(site, name)| [clean(site), clean(name)]),
        ),
    });
    Ok(())
}

pub async fn delete(secret: SecretName, output: Output) -> Result<()> {
    let secret = SecretRef {
        name: secret.stored_name(),
        site: secret.site,
    };
    connect().await?.delete_secret(secret.clone()).await?;
    output.show(&secret, || format!("Deleted the secret {}.", secret.name));
    Ok(())
}
