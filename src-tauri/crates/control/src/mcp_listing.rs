//! Asks an MCP server on stdio for its tools.

use std::{process::Stdio, time::Duration};

use firedrill_model::{Error, Logged, Result, json, shorten};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWriteExt, BufReader, Lines, Take},
    process::{Child, ChildStdin, ChildStdout, Command},
    time::timeout,
};

/// A package runner may first have to fetch the server.
const TIME_LIMIT: Duration = Duration::from_secs(60);
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
const MAX_OUTPUT_BYTES: u64 = 64 << 20;
const MAX_PAGES: usize = 1000;
const KEPT_ERROR_BYTES: usize = 1000;
const REVISION: &str = "2025-11-25";
/// From this one on there is no handshake, and each request says who asks.
const REVISION_WITHOUT_HANDSHAKE: &str = "2026-07-28";

struct Connection {
    input: ChildStdin,
    output: Lines<BufReader<Take<ChildStdout>>>,
    last_id: u64,
}

/// Gives `{tools}`, with those of all pages.
pub(crate) async fn list_tools(command: &[String]) -> Result<Value> {
    let (program, arguments) = command
        .split_first()
        .ok_or_else(|| Error::invalid("The command is empty."))?;
    let mut command = Command::new(program);
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .kill_on_drop(true);
    #[cfg(unix)]
    command.process_group(0);
    let mut child = command
        .spawn()
        .map_err(|error| Error::io(format!("Cannot start `{program}`: {error}.")))?;
    let (Some(input), Some(output), Some(errors)) =
        (child.stdin.take(), child.stdout.take(), child.stderr.take())
    else {
        return Err(Error::io(format!("Cannot talk to `{program}`.")));
    };

    let last_words = tokio::spawn(end_of(errors));
    let output = BufReader::new(output.take(MAX_OUTPUT_BYTES)).lines();
    let listed = timeout(
        TIME_LIMIT,
        Connection {
            input,
            output,
            last_id: 0,
        }
        .list_tools(),
    )
    .await;
    stop(child).await;
    match listed.unwrap_or(Err("did not answer within 60 seconds".into())) {
        Ok(tools) => Ok(json!({"tools": tools})),
        Err(why) => {
            let said = timeout(TIME_TO_EXIT, last_words)
                .await
                .ok()
                .and_then(|said| said.ok())
                .unwrap_or_default();
            Err(Error::io(format!("`{program}` {why}.\n{said}").trim_end()))
        }
    }
}

/// Its input is closed by now, which is how a server is asked to exit.
async fn stop(mut child: Child) {
    #[cfg(unix)]
    let group = child
        .id()
        .and_then(|id| rustix::process::Pid::from_raw(id as i32));
    if timeout(TIME_TO_EXIT, child.wait()).await.is_ok() {
        return;
    }
    #[cfg(unix)]
    if let Some(group) = group {
        rustix::process::kill_process_group(group, rustix::process::Signal::KILL)
            .or_log("end an MCP server's processes");
    }
    child.kill().await.or_log("end an MCP server");
}

async fn end_of(mut stream: impl AsyncRead + Unpin) -> String {
    let mut kept = Vec::new();
    while stream
        .read_buf(&mut kept)
        .await
        .is_ok_and(|count| count > 0)
    {
        kept.drain(..kept.len().saturating_sub(KEPT_ERROR_BYTES));
    }
    String::from_utf8_lossy(&kept).into()
}

impl Connection {
    /// The error is a clause.
    async fn list_tools(mut self) -> Result<Vec<Value>, String> {
        let client = json!({"name": "firedrill", "version": env!("CARGO_PKG_VERSION")});
        let greeting =
            json!({"protocolVersion": REVISION, "capabilities": {}, "clientInfo": client});
        let mut params = json!({});
        if self
            .ask("initialize", &greeting)
            .await?
            .get("result")
            .is_some()
        {
            self.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}))
                .await?;
        } else {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": REVISION_WITHOUT_HANDSHAKE,
                "io.modelcontextprotocol/clientInfo": client,
                "io.modelcontextprotocol/clientCapabilities": {},
            });
        }

        let mut tools = Vec::new();
        for _ in 0..MAX_PAGES {
            let answer = self.ask("tools/list", &params).await?;
            let Some(page) = answer["result"]["tools"].as_array() else {
                return Err(format!(
                    "answered `tools/list` with {}",
                    shorten(&answer.to_string(), 300)
                ));
            };
            tools.extend_from_slice(page);
            match answer["result"]["nextCursor"].as_str() {
                Some(cursor) if !cursor.is_empty() => params["cursor"] = cursor.into(),
                _ => return Ok(tools),
            }
        }
        Err("listed more than 1,000 pages of tools".into())
    }

    async fn send(&mut self, message: Value) -> Result<(), String> {
        let written = self
            .input
            .write_all(format!("{message}\n").as_bytes())
            .await;
        written.map_err(|_| "ended before it listed its tools".into())
    }

    async fn ask(&mut self, method: &str, params: &Value) -> Result<Value, String> {
        self.last_id += 1;
        self.send(
            json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params}),
        )
        .await?;
        while let Ok(Some(line)) = self.output.next_line().await {
            // Servers print banners where they should not.
            let Ok(message @ Value::Object(_)) = json::parse(line.as_bytes()) else {
                continue;
            };
            match (message.get("id"), message["method"].as_str()) {
                (Some(id), None) if *id == self.last_id => return Ok(message),
                (Some(id), Some("ping")) => {
                    self.send(json!({"jsonrpc": "2.0", "id": id, "result": {}}))
                        .await?
                }
                (Some(id), Some(_)) => {
                    let error = json!({"code": -32601, "message": "Method not found"});
                    self.send(json!({"jsonrpc": "2.0", "id": id, "error": error}))
                        .await?;
                }
                _ => {}
            }
        }
        Err("ended before it listed its tools".into())
    }
}
