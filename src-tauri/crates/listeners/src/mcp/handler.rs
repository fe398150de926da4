//! `tools/list` and `tools/call`.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use firedrill_model::{
    CallError, Code, Outcome, Status, json, lock, random_hex, redact, shorten, source::KeyPolicy,
    suggest,
};
use firedrill_world::{ActorHandle, Call, Refused};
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
    catalog::{Catalog, View},
    schemas,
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
    pub catalog: Arc<Catalog>,
    pub view: View,
    pub client: String,
    /// A call's arguments, which the library need not parse again.
    pub arguments: Mutex<Option<Value>>,
    /// It came through `firedrill world mcp`, whose client has no headers to repeat arguments in.
    pub is_from_stdio: bool,
    pub is_journalled: AtomicBool,
}

/// Some clients ask for these whatever the server declares, and take an error for a failed connection.
macro_rules! empty_lists {
    ($($method:ident -> $result:ident,)*) => {$(
        async fn $method(&self, _: Option<PaginatedRequestParams>, _: RequestContext<RoleServer>) -> Result<rmcp::model::$result, ErrorData> {
            Ok(rmcp::model::$result { ttl_ms: Some(0), cache_scope: Some(CacheScope::Private), ..Default::default() })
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
        if let Some(tools) = capabilities.tools.as_mut().filter(|_| self.is_from_stdio) {
            tools.list_changed = Some(true);
        }
        ServerConfig::new(capabilities)
            .with_server_info(Implementation::new("firedrill", env!("CARGO_PKG_VERSION")))
            .with_instructions(self.instructions())
    }

    /// The library asks, to check arguments that `x-mcp-header` repeats in headers.
    fn get_tool(&self, name: &str) -> Option<rmcp::model::Tool> {
        let (_, operation) = self
            .catalog
            .build
            .operation(self.catalog.meanings.get(name)?)?;
        let schema = operation.input_schema.json.as_object()?;
        let has_headers = schema
            .get("properties")?
            .as_object()?
            .values()
            .any(|field| field.get("x-mcp-header").is_some());
        (has_headers && !self.is_from_stdio)
            .then(|| rmcp::model::Tool::new(name.to_owned(), "", schema.clone()))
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
            ..ListToolsResult::with_all_items(self.catalog.tools(&self.view))
        })
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let meaning = self
            .catalog
            .meanings
            .get(&*request.name)
            .filter(|operation| self.view.shows(&operation.package_id));
        let Some((reference, (_, operation))) = meaning
            .and_then(|reference| Some((reference, self.catalog.build.operation(reference)?)))
        else {
            return Err(self.unknown_tool(&request.name).await);
        };
        let key = match context
            .meta
            .get(KEY_META)
            .or(request.meta.as_ref().and_then(|meta| meta.get(KEY_META)))
        {
            Some(Value::String(key)) => Some(key.clone()),
            // Most clients cannot send a key, and a request id is not one: two clients share those.
            None | Some(Value::Null) => (operation.idempotency == KeyPolicy::Required)
                .then(|| format!("mcp_{}", random_hex(16))),
            Some(other) => Some(other.to_string()),
        };
        let arguments = lock(&self.arguments).take().unwrap_or(json!({}));
        let call = Call {
            called_as: Some(request.name.into()),
            client: Some(self.client.clone()),
            ..Call::new(reference.clone(), arguments, key)
        };
        let outcome = match &self.backend {
            Backend::World(handle) => handle.call(call).await.result.outcome,
            Backend::Absent(why) => {
                Outcome::failed(Status::ToolError, CallError::new(Code::NotRunning, why))
            }
        };
        let Some(value) = outcome.value else {
            // No structured content: clients check it against the output schema, and would hide the failure.
            let failure =
                json!({"schemaVersion": 1, "status": outcome.status, "error": outcome.error});
            return Ok(CallToolResult::error(vec![ContentBlock::text(failure.to_string())]).into());
        };
        let mut result = CallToolResult::success(vec![ContentBlock::text(json::text(&value))]);
        let is_wrapped =
            schemas::is_wrapped(&operation.output_schema.json).unwrap_or(!value.is_object());
        result.structured_content = Some(if is_wrapped {
            json!({"result": value})
        } else {
            value
        });
        Ok(result.into())
    }
}

impl McpRequest {
    /// It does not say that the services are fakes, since an agent that knew might act otherwise than at work.
    fn instructions(&self) -> String {
        let tools = self
            .catalog
            .build
            .tools
            .iter()
            .filter(|tool| self.view.shows(tool.id()));
        let titles: Vec<&str> = tools.map(|tool| tool.title()).collect();
        let services = if titles.is_empty() {
            String::new()
        } else {
            format!("Tools for {}. ", titles.join(", "))
        };
        format!(
            "{services}A result is JSON. A failure is JSON too, with `error.code`, `error.message` and `error.retryable`."
        )
    }

    async fn unknown_tool(&self, name: &str) -> ErrorData {
        let handle = match &self.backend {
            Backend::World(handle) => handle,
            Backend::Absent(why) => return ErrorData::invalid_params(why.clone(), None),
        };
        let name = shorten(&redact(name), 200);
        let message = format!("There is no tool `{name}`.");
        let suggestion = suggest(
            &name,
            self.catalog
                .names(&self.view)
                .into_iter()
                .map(|listed| listed.name),
        );
        let error = ErrorData::invalid_params(
            format!("{message} {}", suggestion.as_deref().unwrap_or_default()),
            None,
        );
        let (code, client) = (Code::McpToolNotFound.into(), Some(self.client.clone()));
        let refused = Refused {
            subject: name,
            status: Status::Unsupported,
            code,
            message,
            suggestion,
            package_id: None,
            client,
            exchange: None,
            stack: None,
        };
        handle.refuse(refused).await;
        self.is_journalled.store(true, Ordering::Relaxed);
        error
    }
}
