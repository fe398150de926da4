use std::{
    cell::{Cell, RefCell},
    collections::HashSet,
    rc::Rc,
    sync::Arc,
    time::Instant,
};

use firedrill_model::{Build, ConsoleLine, EventRef, Tool, json};
use rquickjs::{
    Array, Context, Ctx, Exception, Function, Object, Persistent, Runtime, TypedArray, Value as Js,
};
use serde_json::Value;

use crate::{
    Crash, Effects, TIME_LIMIT, Thrown,
    convert::{self, Unfit},
    effects, loader, natives,
};

const MEMORY_LIMIT: usize = 512 << 20;
const STACK_LIMIT: usize = 8 << 20;

/// One JavaScript runtime, in which each Tool of a build is loaded on first use.
pub struct Host {
    // Declared before the context, since values must be freed before their runtime.
    bridge: Persistent<Object<'static>>,
    effects: Persistent<Object<'static>>,
    context: Context,
    shared: Rc<Shared>,
    build: Arc<Build>,
    tools: RefCell<HashSet<String>>,
    actors: RefCell<HashSet<String>>,
    is_spoiled: Cell<bool>,
}

/// What native functions see of the running call.
pub(crate) struct Shared {
    pub effects: RefCell<Option<Rc<dyn Effects>>>,
    pub now_us: Cell<u64>,
    pub random: RefCell<u64>,
    pub console: RefCell<Vec<ConsoleLine>>,
    deadline: Cell<Instant>,
    was_interrupted: Cell<bool>,
}

pub struct Handler<'a> {
    pub tool: &'a Tool,
    /// An operation, or with `event`, a subscription.
    pub id: &'a str,
    pub event: Option<&'a EventRef>,
    pub actor_id: &'a str,
    pub actor_json: &'a str,
}

#[derive(Clone, Copy)]
pub enum Codec<'a> {
    Decode { route_id: &'a str },
    Encode { route_id: &'a str },
    Callback { callback_id: &'a str },
    Refuse,
}

/// A codec's result, and the bytes of its body if that is of the kind `bytes`.
pub struct Coded {
    pub value: Value,
    pub bytes: Vec<u8>,
}

impl Host {
    pub fn new(build: Arc<Build>) -> Result<Self, Thrown> {
        let shared = Rc::new(Shared {
            effects: RefCell::default(),
            now_us: Cell::default(),
            random: RefCell::default(),
            console: RefCell::default(),
            deadline: Cell::new(Instant::now() + TIME_LIMIT),
            was_interrupted: Cell::default(),
        });
        let start = || {
            let runtime = Runtime::new()?;
            runtime.set_memory_limit(MEMORY_LIMIT);
            runtime.set_max_stack_size(STACK_LIMIT);
            runtime.set_loader(
                loader::Modules(build.clone()),
                loader::Modules(build.clone()),
            );
            let watched = shared.clone();
            runtime.set_interrupt_handler(Some(Box::new(move || {
                watched
                    .was_interrupted
                    .set(Instant::now() > watched.deadline.get());
                watched.was_interrupted.get()
            })));
            let context = Context::full(&runtime)?;
            let (bridge, effects) = context.with(|ctx| {
                natives::install(&ctx, &shared)?;
                loader::evaluate_runtime(&ctx, "globals")?;
                let objects = (
                    loader::evaluate_runtime(&ctx, "bridge")?,
                    effects::install(&ctx, &shared)?,
                );
                rquickjs::Result::Ok((
                    Persistent::save(&ctx, objects.0),
                    Persistent::save(&ctx, objects.1),
                ))
            })?;
            rquickjs::Result::Ok((context, bridge, effects))
        };
        let (context, bridge, effects) = start().map_err(|error| {
            Thrown::Crash(Crash::new(format!("JavaScript cannot start: {error}")))
        })?;
        let (tools, actors, is_spoiled) = Default::default();
        Ok(Self {
            bridge,
            effects,
            context,
            shared,
            build,
            tools,
            actors,
            is_spoiled,
        })
    }

    /// Starts the time limit, and sets what `Date` and `Math.random` will say.
    pub fn begin(&self, now_us: u64, random_seed: u64) {
        self.shared.deadline.set(Instant::now() + TIME_LIMIT);
        self.shared.now_us.set(now_us);
        self.shared.random.replace(random_seed);
    }

    pub fn take_console(&self) -> Vec<ConsoleLine> {
        self.shared.console.take()
    }

    /// Behavior was stopped midway, ran out of memory or left work behind, so the runtime must not be used again.
    pub fn is_spoiled(&self) -> bool {
        self.is_spoiled.get()
    }

    /// A subscription's value is always null.
    pub fn run(
        &self,
        handler: &Handler<'_>,
        input: &str,
        effects: Rc<dyn Effects>,
    ) -> Result<Value, Thrown> {
        let Handler {
            tool,
            id,
            event,
            actor_id,
            actor_json,
        } = *handler;
        let result = self.enter(tool, |ctx, bridge| {
            if !self.actors.borrow().contains(actor_id) {
                bridge
                    .get::<_, Function>("addActor")?
                    .call::<_, ()>((actor_id, actor_json))?;
                self.actors.borrow_mut().insert(actor_id.into());
            }
            self.shared.effects.replace(Some(effects));
            let arguments = (
                self.effects.clone().restore(ctx)?,
                tool.id(),
                id,
                actor_id,
                input,
                event.map(json::text),
            );
            let value: Js = bridge.get::<_, Function>("run")?.call(arguments)?;
            match () {
                _ if value.is_promise() => Ok(Err(Thrown::Async)),
                _ if event.is_some() => Ok(Ok(Value::Null)),
                _ => result_json(&value),
            }
        });
        self.shared.effects.take();
        result?
    }

    /// `arguments` is a JSON list; `blobs` are the bytes of the request's body or parts.
    pub fn codec(
        &self,
        tool: &Tool,
        codec: Codec<'_>,
        arguments: &str,
        blobs: &[&[u8]],
    ) -> Result<Coded, Thrown> {
        let (section, id, method) = match codec {
            Codec::Decode { route_id } => ("http", route_id, "decode"),
            Codec::Encode { route_id } => ("http", route_id, "encode"),
            Codec::Callback { callback_id } => ("callbacks", callback_id, "encode"),
            Codec::Refuse => ("", "", "refuse"),
        };
        self.enter(tool, |ctx, bridge| {
            let blobs = blobs
                .iter()
                .map(|bytes| TypedArray::<u8>::new_copy(ctx.clone(), bytes))
                .collect::<Result<Vec<_>, _>>()?;
            let result: Array = bridge.get::<_, Function>("codec")?.call((
                tool.id(),
                section,
                id,
                method,
                arguments,
                blobs,
            ))?;
            let bytes = result
                .get::<Option<TypedArray<u8>>>(1)?
                .as_ref()
                .map(natives::bytes_of)
                .unwrap_or_default();
            Ok(result_json(&result.get(0)?)?.map(|value| Coded { value, bytes }))
        })?
    }

    /// Loads `tool` if need be, then runs `work`.
    pub(crate) fn enter<T>(
        &self,
        tool: &Tool,
        work: impl for<'js> FnOnce(&Ctx<'js>, &Object<'js>) -> rquickjs::Result<T>,
    ) -> Result<T, Thrown> {
        let result = self.context.with(|ctx| {
            let bridge = self
                .bridge
                .clone()
                .restore(&ctx)
                .map_err(|error| Thrown::Crash(Crash::new(error.to_string())))?;
            self.load(&ctx, &bridge, tool)
                .and_then(|()| work(&ctx, &bridge))
                .map_err(|error| self.explain(&ctx, &bridge, error))
        });
        if self.context.runtime().is_job_pending() {
            self.is_spoiled.set(true);
        }
        result
    }

    fn load<'js>(&self, ctx: &Ctx<'js>, bridge: &Object<'js>, tool: &Tool) -> rquickjs::Result<()> {
        if self.tools.borrow().contains(tool.id()) {
            return Ok(());
        }
        // What a module draws as it loads must not depend on which call came first.
        let call_random = self.shared.random.replace(0);
        let exports = loader::import(ctx, &format!("{}|{}", tool.id(), tool.behavior.entry));
        self.shared.random.replace(call_random);
        let name = &tool.behavior.export_name;
        let behavior = exports?.get::<_, Js>(name)?.into_object();
        let behavior = behavior.ok_or_else(|| {
            Exception::throw_type(
                ctx,
                &format!("The module's `{name}` export must be an object with `operations`."),
            )
        })?;
        bridge
            .get::<_, Function>("register")?
            .call::<_, ()>((tool.id(), behavior))?;
        self.tools.borrow_mut().insert(tool.id().into());
        Ok(())
    }

    fn explain<'js>(&self, ctx: &Ctx<'js>, bridge: &Object<'js>, error: rquickjs::Error) -> Thrown {
        let thrown = ctx.catch();
        let was_interrupted = self.shared.was_interrupted.take();
        let mut explained = match (error, bridge.get("asFailure")) {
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
            crash.message = if thrown.is_null() {
                "null was thrown, or memory ran out"
            } else {
                "out of memory"
            }
            .into();
            crash.message += " (the limit is 512 MiB)";
        }
        explained
    }
}

fn result_json(value: &Js<'_>) -> rquickjs::Result<Result<Value, Thrown>> {
    match convert::to_json(value) {
        Ok(value) => Ok(Ok(value)),
        Err(Unfit::Value(what, path)) => Ok(Err(Thrown::NotJson(convert::describe(&what, path)))),
        Err(Unfit::Js(error)) => Err(error),
    }
}
