//! `tools/list` and `tools/call`.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use firedrill_model::{
    CallError, Code, OperationRef, Outcome, Status, json, lock, source::Operation,
};
use firedrill_world::{ActorHandle, Call};
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
        Implementation, ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig,
    },
    service::RequestContext,
};
use serde_json::{Value, json};

use super::{
    catalog::{ToolNames, View},
    schemas,
    toolbox::{idempotency_key, outcome_texts, refuse, unknown_tool},
};

const KEY_META: &str = "dev.firedrill/idempotency-key";

/// What a call reaches.
#[derive(Clone)]
pub(super) enum Backend {
    World(ActorHandle),
    /// Tools can be listed, and a call gets this message.
    Absent(String),
}

/// One request, with what the endpoint learnt of it before the protocol library saw it.
pub(super) struct McpRequest {
    pub backend: Backend,
    pub names: Arc<ToolNames>,
    pub view: View,
    pub client: String,
    pub traceparent: Option<String>,
    /// A call's arguments, which the library need not parse again.
    pub arguments: Mutex<Option<Value>>,
    /// It came through `firedrill world mcp`, whose client has no headers to repeat arguments in.
    pub is_from_stdio: bool,
    pub is_journalled: AtomicBool,
    pub is_dropped: AtomicBool,
}

/// Some clients ask for these whatever the server declares, and take an error for a failed
/// connection.
macro_rules! empty_lists {
    ($($method:ident -> $result:ident,)*) => {$(
        async fn $method(
            &self,
            _: Option<PaginatedRequestParams>,
            _: RequestContext<RoleServer>,
        ) -> Result<rmcp::model::$result, ErrorData> {
            Ok(rmcp::model::$result {
                ttl_ms: Some(0),
                cache_scope: Some(CacheScope::Private),
                ..Default::default()
            })
        }
    )*};
}

impl ServerHandler for McpRequest {
    empty_lists! {
        list_prompts -> ListPromptsResult,
        list_resources -> ListResourcesResult,
        list_resource_templates -> ListResourceTemplatesResult,
    }

    fn get_info(&self) -> ServerConfig {
        let mut capabilities = ServerCapabilities::builder()
            .enable_prompts()
            .enable_resources()
            .enable_tools()
            .build();
        // Only stdio has a way to tell the client.
        if self.is_from_stdio
            && let Some(tools) = &mut capabilities.tools
        {
            tools.list_changed = Some(true);
        }
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("firedrill", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.instructions())
    }

    /// The library asks, to check arguments that `x-mcp-header` repeats in headers.
    fn get_tool(&self, name: &str) -> Option<rmcp::model::Tool> {
        if self.is_from_stdio {
            return None;
        }
        let reference = self.names.meanings.get(name)?;
        let (_, operation) = self.names.catalog.operation(reference)?;
        let schema = operation.input_schema.json.as_object()?;
        let fields = schema.get("properties")?.as_object()?;
        let has_headers = fields
            .values()
            .any(|field| field.get("x-mcp-header").is_some());
        if !has_headers {
            return None;
        }
        Some(rmcp::model::Tool::new(name.to_owned(), "", schema.clone()))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        // A reload can change the list at any time.
        Ok(ListToolsResult {
            ttl_ms: Some(0),
            cache_scope: Some(CacheScope::Private),
            ..ListToolsResult::with_all_items(self.names.tools(&self.view))
        })
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some((reference, operation)) = self.find_operation(&request.name) else {
            return Err(self.unknown_tool(&request.name).await);
        };
        let key_in_request = request.meta.as_ref().and_then(|meta| meta.get(KEY_META));
        let given_key = context.meta.get(KEY_META).or(key_in_request);
        let given_key = given_key.filter(|key| !key.is_null()).map(json::plain_text);
        let key = idempotency_key(given_key, operation);
        let arguments = lock(&self.arguments).take().unwrap_or(json!({}));
        let call = Call {
            called_as: Some(request.name.into()),
            client: Some(self.client.clone()),
            traceparent: self.traceparent.clone(),
            ..Call::new(reference.clone(), arguments, key)
        };

        let outcome = match &self.backend {
            Backend::World(handle) => {
                let called = handle.call(call).await;
                // Stdio has no connection for each call, so its client gets the error.
                let is_dropped = called.plan.is_dropped && !self.is_from_stdio;
                self.is_dropped.store(is_dropped, Ordering::Relaxed);
                called.result.outcome
            }
            Backend::Absent(why) => {
                Outcome::failed(Status::ToolError, CallError::new(Code::NotRunning, why))
            }
        };
        Ok(tool_result(outcome, operation).into())
    }
}

fn tool_result(outcome: Outcome, operation: &Operation) -> CallToolResult {
    let content = Vec::from_iter(outcome_texts(&outcome).into_iter().map(ContentBlock::text));
    let Some(value) = outcome.value else {
        // No structured content: clients check it against the output schema, and would hide the
        // failure.
        return CallToolResult::error(content);
    };
    let mut result = CallToolResult::success(content);
    let is_wrapped =
        schemas::is_wrapped(&operation.output_schema.json).unwrap_or(!value.is_object());
    result.structured_content = Some(if is_wrapped {
        json!({"result": value})
    } else {
        value
    });
    result
}

impl McpRequest {
    /// `None` also for a tool that the view does not show.
    fn find_operation(&self, name: &str) -> Option<(&OperationRef, &Operation)> {
        let reference = self.names.meanings.get(name)?;
        if !self.view.shows(&reference.package_id) {
            return None;
        }
        let (_, operation) = self.names.catalog.operation(reference)?;
        self.view
            .shows_tags_of(operation)
            .then_some((reference, operation))
    }

    /// It does not say that the services are fakes, since an agent that knew might act otherwise
    /// than at work.
    fn instructions(&self) -> String {
        let mut titles: Vec<&str> = Vec::new();
        for tool in self.names.catalog.tools() {
            if self.view.shows(tool.id()) {
                titles.push(tool.title());
            }
        }
        let services = if titles.is_empty() {
            String::new()
        } else {
            format!("Tools for {}. ", titles.join(", "))
        };
        format!(
            "{services}A result is JSON. A failure is JSON too, with `error.code`, `error.message` \
             and `error.retryable`."
        )
    }

    /// Journals the refusal, and gives the error for the client.
    async fn unknown_tool(&self, name: &str) -> ErrorData {
        let handle = match &self.backend {
            Backend::World(handle) => handle,
            Backend::Absent(why) => return ErrorData::invalid_params(why.clone(), None),
        };
        let known = self.names.listed(&self.view);
        let known = known.iter().map(|listed| listed.name.as_str());
        let outcome = refuse(handle, unknown_tool(name, known, &self.client)).await;
        self.is_journalled.store(true, Ordering::Relaxed);
        let message = outcome.error.map(|error| error.message);
        ErrorData::invalid_params(message.unwrap_or_default(), None)
    }
}
