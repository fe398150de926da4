//! `context.state`, `clock`, `random` and `events`. Their arguments are checked here, and their
//! rules in the world.

use std::rc::Rc;

use firedrill_model::{CallError, Code, MAX_TIME_US, json};
use rquickjs::{BigInt, Ctx, Exception, Function, Object, Result, Value as Js, function::Opt};
use serde_json::{Value, json};

use crate::{
    call_state::CallState,
    convert::{self, Unfit},
    random::unit_float,
    thrown::{REFUSAL_KEY, Thrown},
    world_access::{Effects, Refusal},
};

const DEFAULT_SCAN: usize = 1000;
const MAX_SCAN: i64 = 10_000;

/// One call from behavior to a function of its context.
struct Invocation<'a, 'js> {
    call_state: &'a CallState,
    ctx: Ctx<'js>,
    arguments: [Js<'js>; 3],
}

type Native<'js> = fn(&Invocation<'_, 'js>) -> Result<Js<'js>>;

pub(crate) fn install<'js>(ctx: &Ctx<'js>, call_state: &Rc<CallState>) -> Result<Object<'js>> {
    let groups: [(&str, &[(&str, Native<'js>)]); 4] = [
        (
            "state",
            &[
                ("get", get),
                ("scan", scan),
                ("query", query),
                ("put", put),
                ("delete", delete),
            ],
        ),
        ("clock", &[("nowUs", now_us)]),
        (
            "random",
            &[
                ("nextU64", next_u64),
                ("nextFloat", next_float),
                ("nextInteger", next_integer),
            ],
        ),
        ("events", &[("emit", emit), ("scheduleAt", schedule_at)]),
    ];
    let effects = Object::new(ctx.clone())?;
    for (group_name, natives) in groups {
        let group = Object::new(ctx.clone())?;
        for &(name, native) in natives {
            group.set(name, bind(ctx, call_state.clone(), native)?)?;
        }
        effects.set(group_name, group)?;
    }
    effects.set("builtIn", bind(ctx, call_state.clone(), built_in)?)?;
    Ok(effects)
}

fn bind<'js>(
    ctx: &Ctx<'js>,
    call_state: Rc<CallState>,
    native: Native<'js>,
) -> Result<Function<'js>> {
    let function =
        move |ctx: Ctx<'js>, first: Opt<Js<'js>>, second: Opt<Js<'js>>, third: Opt<Js<'js>>| {
            let arguments = [first.0, second.0, third.0]
                .map(|given| given.unwrap_or_else(|| Js::new_undefined(ctx.clone())));
            native(&Invocation {
                call_state: &call_state,
                ctx,
                arguments,
            })
        };
    Function::new(ctx.clone(), function)
}

impl<'js> Invocation<'_, 'js> {
    fn ask<T>(
        &self,
        ask: impl FnOnce(&dyn Effects) -> std::result::Result<T, Refusal>,
    ) -> Result<T> {
        let Some(effects) = self.call_state.effects.borrow().clone() else {
            return Err(self.type_error("A context can be used only while its handler runs."));
        };
        ask(&*effects).or_else(|refusal| self.throw(&refusal))
    }

    fn throw<T>(&self, refusal: &CallError) -> Result<T> {
        let error = Exception::from_message(self.ctx.clone(), &refusal.message)?;
        error.set("code", refusal.code.as_str())?;
        error.set(REFUSAL_KEY, json::text(refusal))?;
        Err(error.throw())
    }

    fn type_error(&self, message: &str) -> rquickjs::Error {
        Exception::throw_type(&self.ctx, message)
    }

    fn bad_row_id(&self) -> rquickjs::Error {
        self.type_error("A row id is text of 1 to 512 characters.")
    }

    /// No id at all finds no row. A number is refused, since it would quietly miss the row with its
    /// digits.
    fn sought_row_id(&self, id: &Js<'js>) -> Result<String> {
        if !id.is_string() && !id.is_null() && !id.is_undefined() {
            return Err(self.bad_row_id());
        }
        text(id)
    }

    fn object(&self, what: &str, argument: &Js<'js>) -> Result<Value> {
        match convert::to_json(argument) {
            Ok(value) if value.is_object() => Ok(value),
            Err(Unfit::Js(error)) => Err(error),
            Err(Unfit::Value(kind, path)) if !argument.is_undefined() => {
                let problem = convert::describe(&kind, path);
                Err(self.type_error(&format!("{what} cannot be stored: {problem}.")))
            }
            _ => Err(self.type_error(&format!("{what} must be an object."))),
        }
    }

    fn number(&self, number: f64) -> Js<'js> {
        Js::new_number(self.ctx.clone(), number)
    }

    fn undefined(&self) -> Js<'js> {
        Js::new_undefined(self.ctx.clone())
    }
}

fn text(argument: &Js<'_>) -> Result<String> {
    match argument.as_string() {
        Some(text) => convert::to_text(text),
        None => Ok(String::new()),
    }
}

fn integer(argument: &Js<'_>) -> Option<i64> {
    let number = argument.as_number()?;
    (number.fract() == 0.0 && number.abs() <= MAX_TIME_US as f64).then_some(number as i64)
}

fn get<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    let [namespace, row_id, _] = &call.arguments;
    let namespace = text(namespace)?;
    let row_id = call.sought_row_id(row_id)?;
    match call.ask(|world| world.get(&namespace, &row_id))? {
        Some(row) => call.ctx.json_parse(row),
        None => Ok(Js::new_null(call.ctx.clone())),
    }
}

fn scan<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    let [namespace, options, _] = &call.arguments;
    let namespace = text(namespace)?;
    let mut after = String::new();
    let mut limit = DEFAULT_SCAN;
    if let Some(options) = options.as_object() {
        let given: Js = options.get("limit")?;
        match integer(&given) {
            Some(given @ 1..=MAX_SCAN) => limit = given as usize,
            _ if given.is_undefined() => {}
            _ => {
                let message = "A scan's limit is a whole number from 1 to 10,000.";
                return Err(Exception::throw_range(&call.ctx, message));
            }
        }
        after = call.sought_row_id(&options.get("afterRowId")?)?;
    }
    call.ctx
        .json_parse(call.ask(|world| world.scan(&namespace, &after, limit))?)
}

fn query<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    let [namespace, query, _] = &call.arguments;
    let namespace = text(namespace)?;
    let query = match convert::to_json(query) {
        Ok(query) => query,
        Err(Unfit::Js(error)) => return Err(error),
        Err(Unfit::Value(..)) if query.is_undefined() => serde_json::json!({}),
        Err(Unfit::Value(kind, path)) => {
            let problem = convert::describe(&kind, path);
            let message = format!("The query cannot be used: {problem}.");
            return call.throw(&CallError::new(Code::InvalidStateQuery, message));
        }
    };
    call.ctx
        .json_parse(call.ask(|world| world.query(&namespace, &query))?)
}

fn put<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    let [namespace, row_id, value] = &call.arguments;
    let namespace = text(namespace)?;
    let row_id = text(row_id)?;
    if !(1..=512).contains(&row_id.encode_utf16().count()) {
        return Err(call.bad_row_id());
    }
    let value = call.object("A row", value)?;
    call.ask(|world| world.put(&namespace, &row_id, value))?;
    Ok(call.undefined())
}

fn delete<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    let [namespace, row_id, _] = &call.arguments;
    let namespace = text(namespace)?;
    let row_id = call.sought_row_id(row_id)?;
    let existed = call.ask(|world| world.delete(&namespace, &row_id))?;
    Ok(Js::new_bool(call.ctx.clone(), existed))
}

fn now_us<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    Ok(call.number(call.ask(|world| world.now_us())? as f64))
}

fn next_u64<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    let drawn = call.ask(|world| world.draw())?;
    Ok(BigInt::from_u64(call.ctx.clone(), drawn)?.into_value())
}

fn next_float<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    Ok(call.number(unit_float(call.ask(|world| world.draw())?)))
}

fn next_integer<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    let [min, max, _] = &call.arguments;
    let (min, range) = match (integer(min), integer(max)) {
        (Some(min), Some(max)) if min < max => (min, (max - min) as u128),
        _ => {
            let message = "nextInteger needs two integers, the second above the first.";
            return Err(Exception::throw_range(&call.ctx, message));
        }
    };
    // Draws from the incomplete last round of `range` would favour the low numbers.
    let fair_limit = (1u128 << 64) / range * range;
    loop {
        let drawn = u128::from(call.ask(|world| world.draw())?);
        if drawn < fair_limit {
            return Ok(call.number((min + (drawn % range) as i64) as f64));
        }
    }
}

fn emit<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    emit_at(call, None)
}

fn schedule_at<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    // A time that is no time at all is refused as one in the past is.
    let at_us = integer(&call.arguments[2]).unwrap_or(0).max(0);
    emit_at(call, Some(at_us as u64))
}

fn emit_at<'js>(call: &Invocation<'_, 'js>, at_us: Option<u64>) -> Result<Js<'js>> {
    let [event_id, payload, _] = &call.arguments;
    let event_id = text(event_id)?;
    let payload = call.object("A payload", payload)?;
    call.ask(|world| world.emit(&event_id, payload, at_us))?;
    Ok(call.undefined())
}

/// Gives `{value}`, or `{failure}` for the bridge to throw.
fn built_in<'js>(call: &Invocation<'_, 'js>) -> Result<Js<'js>> {
    let arguments = call.object("The input", &call.arguments[0])?;
    let fields = call.object("The fields", &call.arguments[1])?;
    let fields = fields.as_object().cloned().unwrap_or_default();
    let result = match call.ask(|effects| Ok(effects.built_in(&arguments, &fields)))? {
        Ok(value) => json!({"value": value}),
        Err(Thrown::Failure(failure)) => json!({"failure": failure}),
        Err(Thrown::Refused { error, .. }) => return call.throw(&error),
        Err(other) => return Err(call.type_error(&other.to_string())),
    };
    call.ctx.json_parse(json::text(&result))
}
