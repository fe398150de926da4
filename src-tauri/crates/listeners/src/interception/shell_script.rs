//! The variables for a program on another machine, as a script for its shell.

use super::{
    names::{names_roots, separator_of},
    types::Interception,
    variables::encoded,
};

/// The script holds no credential. What is that machine's own, it finds when it runs.
const PREAMBLE: &str = r#": "${FIREDRILL_TOKEN:?must hold the token of the world}"
firedrill_in_url=$(printf %s "$FIREDRILL_TOKEN" | sed 's|/|%2F|g; s|+|%2B|g; s|=|%3D|g')
# firedrill_roots OURS OWN: names a file that holds both, if there are roots of your own.
firedrill_roots() {
  if [ -f "$2" ] && firedrill_both=$(mktemp); then
    { cat "$2"; echo; cat "$1"; } >"$firedrill_both" && printf %s "$firedrill_both"
  else
    printf %s "$1"
  fi
}
"#;

pub(super) fn write(interception: &Interception) -> String {
    let token = &interception.proxy.token;
    let mut script = String::from(PREAMBLE);
    for (name, value) in &interception.environment {
        let word = if let Some(prefix) = value.strip_suffix(token) {
            format!(r#"{}"$FIREDRILL_TOKEN""#, quote(prefix))
        } else if let Some((start, end)) = value.split_once(&encoded(token)) {
            format!(r#"{}"$firedrill_in_url"{}"#, quote(start), quote(end))
        } else if names_roots(name) {
            format!(r#""$(firedrill_roots {} "${{{name}:-}}")""#, quote(value))
        } else if let Some(separator) = separator_of(name) {
            format!(r#"{}"${{{name}:+{separator}${name}}}""#, quote(value))
        } else {
            quote(value)
        };
        script += &format!("export {name}={word}\n");
    }
    script
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, process::Command};

    use super::*;
    use crate::binding::Endpoint;

    #[test]
    fn it_adds_the_token_and_keeps_that_machine_s_own_settings() {
        let folder = tempfile::tempdir().unwrap();
        let [ours, own] = ["it's ours", "own"].map(|name| {
            let path = folder.path().join(name);
            fs::write(&path, name).unwrap();
            path.to_str().unwrap().to_owned()
        });
        let token = "made/up+0a1b2c3d4e5f=";
        let variables = [
            (
                "HTTPS_PROXY",
                format!("http://a:{}@world:1", encoded(token)),
            ),
            ("API_KEY", format!("sk_test_{token}")),
            ("SSL_CERT_FILE", ours.clone()),
            ("CURL_CA_BUNDLE", ours),
            ("PYTHONPATH", "/shared".into()),
        ];
        let script = write(&Interception {
            proxy: Endpoint {
                url: String::new(),
                token: token.into(),
            },
            hosts: Vec::new(),
            directory: folder.path().into(),
            preloads: folder.path().into(),
            environment: variables.map(|(name, value)| (name.into(), value)).into(),
            keys: Default::default(),
            local_ports: Vec::new(),
        });
        assert!(!script.contains("0a1b2c3d"));

        let show =
            r#"echo $HTTPS_PROXY $API_KEY $PYTHONPATH; cat "$SSL_CERT_FILE" "$CURL_CA_BUNDLE""#;
        let output = Command::new("sh")
            .args(["-euc", &(script + show)])
            .env_remove("CURL_CA_BUNDLE")
            .env("TMPDIR", folder.path())
            .envs([
                ("FIREDRILL_TOKEN", token),
                ("SSL_CERT_FILE", &own),
                ("PYTHONPATH", "/own"),
            ])
            .output()
            .unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout),
            format!(
                "http://a:made%2Fup%2B0a1b2c3d4e5f%3D@world:1 sk_test_{token} /shared:/own\n\
                 own\nit's oursit's ours"
            )
        );
    }
}
