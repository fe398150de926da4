//! One JavaScript runtime, in which each Tool of a build is loaded on first use.

use std::{
    cell::{Cell, RefCell},
    collections::BTreeMap,
    rc::Rc,
    sync::Arc,
};

use firedrill_model::{Build, Code, Error, Tool, json};
use rquickjs::{
    Array, Context, Ctx, Exception, Function, Object, Persistent, TypedArray, Value as Js,
};
use serde_json::Value;

use crate::{
    call_state::{Ambient, CallState},
    codec_call::CodecCall,
    convert::{self, Unfit},
    effects, loader, natives,
    runtime::{ActorView, Codec, Coded, Handler, Runtime},
    thrown::{Crash, Thrown},
    world_access::Effects,
};

const MEMORY_LIMIT: usize = 512 << 20;
const STACK_LIMIT: usize = 8 << 20;
/// The stack that a thread needs to use a [`Host`].
pub const THREAD_STACK_BYTES: usize = 32 << 20;

type SavedObject = Persistent<Object<'static>>;

pub struct Host {
    // These come before the context, since values must be freed before their runtime.
    bridge: SavedObject,
    effects: SavedObject,
    /// Each loaded Tool's export, by the Tool's id.
    behaviors: RefCell<BTreeMap<String, SavedObject>>,
    /// By the hash of each.
    actors: RefCell<BTreeMap<String, SavedObject>>,
    context: Context,
    call_state: Rc<CallState>,
    build: Arc<Build>,
    is_spoiled: Cell<bool>,
}

// SAFETY: every `Rc` and JavaScript value of a host is reachable only through that host, so they
// all move together. The caller's `Rc<dyn Effects>` is dropped before `enter` returns. QuickJS ties
// nothing to a thread but the top of its stack, which `enter` sets each time.
unsafe impl Send for Host {}

/// What is at hand inside the runtime.
pub(crate) struct Entered<'js> {
    pub ctx: Ctx<'js>,
    bridge: Object<'js>,
    /// The Tool's export.
    pub behavior: Object<'js>,
}

impl<'js> Entered<'js> {
    /// A function of `js/bridge.js`.
    pub fn function(&self, name: &str) -> rquickjs::Result<Function<'js>> {
        self.bridge.get(name)
    }
}

impl Host {
    pub fn new(build: Arc<Build>) -> firedrill_model::Result<Self> {
        Self::start(build).map_err(|error| {
            Error::new(Code::Internal, format!("JavaScript cannot start: {error}"))
        })
    }

    fn start(build: Arc<Build>) -> rquickjs::Result<Self> {
        let call_state = Rc::new(CallState::default());
        let runtime = rquickjs::Runtime::new()?;
        runtime.set_memory_limit(MEMORY_LIMIT);
        runtime.set_max_stack_size(STACK_LIMIT);
        runtime.set_loader(
            loader::Modules(build.clone()),
            loader::Modules(build.clone()),
        );
        let watched = call_state.clone();
        runtime.set_interrupt_handler(Some(Box::new(move || watched.should_interrupt())));

        let context = Context::full(&runtime)?;
        let (bridge, effects) = context.with(|ctx| {
            natives::install(&ctx, &call_state)?;
            loader::evaluate_runtime(&ctx, "globals")?;
            let bridge = loader::evaluate_runtime(&ctx, "bridge")?;
            let effects = effects::install(&ctx, &call_state)?;
            rquickjs::Result::Ok((
                Persistent::save(&ctx, bridge),
                Persistent::save(&ctx, effects),
            ))
        })?;
        Ok(Self {
            bridge,
            effects,
            behaviors: RefCell::default(),
            actors: RefCell::default(),
            context,
            call_state,
            build,
            is_spoiled: Cell::new(false),
        })
    }

    pub fn is_for(&self, build: &Build) -> bool {
        self.build.hash == build.hash
    }

    /// Behavior was stopped midway, ran out of memory or left work behind, so the runtime must not
    /// be used again.
    pub fn is_spoiled(&self) -> bool {
        self.is_spoiled.get()
    }

    /// Loads `tool` if need be, then runs `work`.
    pub(crate) fn enter<T>(
        &self,
        tool: &Tool,
        ambient: &mut Ambient,
        work: impl for<'js> FnOnce(&Entered<'js>) -> rquickjs::Result<T>,
    ) -> Result<T, Thrown> {
        self.with_context(ambient, |ctx| {
            work(&Entered {
                ctx: ctx.clone(),
                bridge: self.bridge.clone().restore(ctx)?,
                behavior: self.behavior_of(ctx, tool)?,
            })
        })
    }

    pub(crate) fn with_context<T>(
        &self,
        ambient: &mut Ambient,
        work: impl for<'js> FnOnce(&Ctx<'js>) -> rquickjs::Result<T>,
    ) -> Result<T, Thrown> {
        self.call_state.enter(ambient);
        let result = self.context.with(|ctx| {
            // SAFETY: the context is alive, and locked by this thread.
            unsafe {
                rquickjs::qjs::JS_UpdateStackTop(rquickjs::qjs::JS_GetRuntime(
                    ctx.as_raw().as_ptr(),
                ))
            };
            work(&ctx).map_err(|error| self.explain(&ctx, error))
        });
        self.call_state.leave(ambient);
        if self.context.runtime().is_job_pending() {
            self.is_spoiled.set(true);
        }
        result
    }

    fn behavior_of<'js>(&self, ctx: &Ctx<'js>, tool: &Tool) -> rquickjs::Result<Object<'js>> {
        if let Some(saved) = self.behaviors.borrow().get(tool.id()) {
            return saved.clone().restore(ctx);
        }
        // What a module draws as it loads must not depend on which call came first.
        let call_random = self.call_state.random.replace(0);
        let exports = loader::import(ctx, &format!("{}|{}", tool.id(), tool.behavior.entry));
        self.call_state.random.replace(call_random);

        let name = &tool.behavior.export_name;
        let Some(behavior) = exports?.get::<_, Js>(name)?.into_object() else {
            let message =
                format!("The module's `{name}` export must be an object with `operations`.");
            return Err(Exception::throw_type(ctx, &message));
        };
        self.behaviors
            .borrow_mut()
            .insert(tool.id().into(), Persistent::save(ctx, behavior.clone()));
        Ok(behavior)
    }

    fn actor_object<'js>(
        &self,
        entered: &Entered<'js>,
        actor: &ActorView,
    ) -> rquickjs::Result<Object<'js>> {
        if let Some(saved) = self.actors.borrow().get(&actor.hash) {
            return saved.clone().restore(&entered.ctx);
        }
        let object: Object = entered
            .function("parseFrozen")?
            .call((actor.json.as_str(),))?;
        let saved = Persistent::save(&entered.ctx, object.clone());
        self.actors.borrow_mut().insert(actor.hash.clone(), saved);
        Ok(object)
    }

    fn explain(&self, ctx: &Ctx<'_>, error: rquickjs::Error) -> Thrown {
        let thrown = ctx.catch();
        let was_interrupted = self.call_state.was_interrupted();
        let as_failure = self
            .bridge
            .clone()
            .restore(ctx)
            .and_then(|bridge| bridge.get("asFailure"));
        let mut explained = match (error, as_failure) {
            (rquickjs::Error::Exception, Ok(as_failure)) => {
                Thrown::classify(&thrown, &as_failure, &self.build)
            }
            (rquickjs::Error::WouldBlock, _) => Thrown::Crash(Crash::new(
                "The module awaits something that never happens.",
            )),
            (error, _) => Thrown::Crash(Crash::new(error.to_string())),
        };
        if was_interrupted {
            self.is_spoiled.set(true);
            return Thrown::TimedOut {
                stack: explained.stack().unwrap_or_default().into(),
            };
        }

        // With no memory left for an error, QuickJS throws null.
        if let Thrown::Crash(crash) = &mut explained
            && (thrown.is_null() || crash.message == "out of memory")
        {
            self.is_spoiled.set(true);
            let cause = if thrown.is_null() {
                "null was thrown, or memory ran out"
            } else {
                "out of memory"
            };
            crash.message = format!("{cause} (the limit is 512 MiB)");
        }
        explained
    }
}

impl Runtime for Host {
    fn run(
        &self,
        handler: &Handler<'_>,
        effects: Rc<dyn Effects>,
        ambient: &mut Ambient,
    ) -> Result<Value, Thrown> {
        self.enter(handler.tool, ambient, |entered| {
            let arguments = (
                entered.behavior.clone(),
                self.effects.clone().restore(&entered.ctx)?,
                handler.tool.id(),
                handler.id,
                self.actor_object(entered, handler.actor)?,
                entered.ctx.json_parse(handler.input)?,
                handler.event.map(json::text),
            );
            self.call_state.effects.replace(Some(effects));
            let value: Js = entered.function("run")?.call(arguments)?;
            if value.is_promise() {
                return Ok(Err(Thrown::Async));
            }
            if handler.event.is_some() {
                return Ok(Ok(Value::Null));
            }
            result_json(&value)
        })?
    }

    fn codec(
        &self,
        tool: &Tool,
        codec: &Codec<'_>,
        ambient: &mut Ambient,
    ) -> Result<Coded, Thrown> {
        let CodecCall {
            section,
            id,
            method,
            arguments,
            blobs,
        } = CodecCall::of(codec);
        self.enter(tool, ambient, |entered| {
            let mut arrays = Vec::new();
            for bytes in blobs {
                arrays.push(TypedArray::<u8>::new_copy(entered.ctx.clone(), bytes)?);
            }
            let values = entered.ctx.json_parse(arguments)?;
            let arguments = (
                entered.behavior.clone(),
                section,
                id,
                method,
                values,
                arrays,
            );
            let result: Array = entered.function("codec")?.call(arguments)?;
            let bytes: Option<TypedArray<u8>> = result.get(1)?;
            let bytes = bytes.as_ref().map(natives::bytes_of).unwrap_or_default();
            Ok(result_json(&result.get(0)?)?.map(|value| Coded { value, bytes }))
        })?
    }
}

pub(crate) fn result_json(value: &Js<'_>) -> rquickjs::Result<Result<Value, Thrown>> {
    match convert::to_json(value) {
        Ok(value) => Ok(Ok(value)),
        Err(Unfit::Value(what, path)) => Ok(Err(Thrown::NotJson(convert::describe(&what, path)))),
        Err(Unfit::Js(error)) => Err(error),
    }
}
