//! `context.state`, `clock`, `random` and `events`: their arguments are checked here, their rules in the world.

use std::rc::Rc;

use firedrill_model::{CallError, MAX_TIME_US};
use rquickjs::{BigInt, Ctx, Exception, Function, Object, Result, Value as Js, function::Opt};
use serde_json::Value;

use crate::{
    convert::{self, Unfit},
    host::Shared,
    thrown::REFUSAL_KEY,
    unit_float,
};

const MAX_SCAN: f64 = 10_000.0;

/// The world's "no". Behavior may catch it; otherwise it is the call's error.
pub type Refusal = Box<CallError>;

/// The world, as the running handler may touch it. JSON crosses inwards as text.
pub trait Effects {
    fn get(&self, namespace: &str, row_id: &str) -> std::result::Result<Option<String>, Refusal>;
    /// A JSON list of `{rowId, value}`.
    fn scan(
        &self,
        namespace: &str,
        after: &str,
        limit: usize,
    ) -> std::result::Result<String, Refusal>;
    fn put(&self, namespace: &str, row_id: &str, value: Value) -> std::result::Result<(), Refusal>;
    fn delete(&self, namespace: &str, row_id: &str) -> std::result::Result<bool, Refusal>;
    fn now_us(&self) -> std::result::Result<u64, Refusal>;
    fn draw(&self) -> std::result::Result<u64, Refusal>;
    fn emit(
        &self,
        event_id: &str,
        payload: Value,
        at_us: Option<u64>,
    ) -> std::result::Result<(), Refusal>;
}

impl Shared {
    fn ask<T>(
        &self,
        ctx: &Ctx<'_>,
        ask: impl FnOnce(&dyn Effects) -> std::result::Result<T, Refusal>,
    ) -> Result<T> {
        let effects = self.effects.borrow().clone();
        let effects = effects.ok_or_else(|| {
            Exception::throw_type(ctx, "A context can be used only while its handler runs.")
        })?;
        ask(&*effects).or_else(|refusal| self.refuse(ctx, refusal))
    }

    fn refuse<T>(&self, ctx: &Ctx<'_>, refusal: Refusal) -> Result<T> {
        let error = Exception::from_message(ctx.clone(), &refusal.message)?;
        error.set("code", refusal.code.as_str())?;
        error.set(REFUSAL_KEY, firedrill_model::json::text(&refusal))?;
        Err(error.throw())
    }
}

type Argument<'js> = Opt<Js<'js>>;

fn text(argument: &Argument<'_>) -> Result<String> {
    argument
        .0
        .as_ref()
        .and_then(Js::as_string)
        .map_or(Ok(String::new()), convert::to_text)
}

fn bad_row_id(ctx: &Ctx<'_>) -> rquickjs::Error {
    Exception::throw_type(ctx, "A row id is text of 1 to 512 characters.")
}

fn row_id(ctx: &Ctx<'_>, argument: &Argument<'_>) -> Result<String> {
    Some(text(argument)?)
        .filter(|id| (1..=512).contains(&id.encode_utf16().count()))
        .ok_or_else(|| bad_row_id(ctx))
}

/// No id at all finds no row. A number is refused, since it would quietly miss the row with its digits.
fn sought_row_id(ctx: &Ctx<'_>, argument: &Argument<'_>) -> Result<String> {
    match &argument.0 {
        Some(id) if !id.is_string() && !id.is_null() && !id.is_undefined() => Err(bad_row_id(ctx)),
        _ => text(argument),
    }
}

fn object(ctx: &Ctx<'_>, what: &str, argument: &Argument<'_>) -> Result<Value> {
    match argument.0.as_ref().map(convert::to_json) {
        Some(Ok(value)) if value.is_object() => Ok(value),
        Some(Err(Unfit::Js(error))) => Err(error),
        Some(Err(Unfit::Value(kind, path))) => Err(Exception::throw_type(
            ctx,
            &format!(
                "{what} cannot be stored: {}.",
                convert::describe(&kind, path)
            ),
        )),
        _ => Err(Exception::throw_type(
            ctx,
            &format!("{what} must be an object."),
        )),
    }
}

fn integer(argument: &Argument<'_>) -> Option<i64> {
    let number = argument.0.as_ref()?.as_number()?;
    (number.fract() == 0.0 && number.abs() <= MAX_TIME_US as f64).then_some(number as i64)
}

pub(crate) fn install<'js>(ctx: &Ctx<'js>, shared: &Rc<Shared>) -> Result<Object<'js>> {
    let effects = Object::new(ctx.clone())?;
    macro_rules! group {
        ($group:literal { $($name:literal |$shared:ident, $ctx:ident $(, $argument:ident)*| -> $result:ty $body:block)* }) => {
            let group = Object::new(ctx.clone())?;
            $(
                let $shared = shared.clone();
                let function = move |$ctx: Ctx<'js> $(, $argument: Argument<'js>)*| -> Result<$result> { $body };
                group.set($name, Function::new(ctx.clone(), function)?)?;
            )*
            effects.set($group, group)?;
        };
    }
    group!("state" {
        "get" |world, ctx, namespace, id| -> Js<'js> {
            let (namespace, id) = (text(&namespace)?, sought_row_id(&ctx, &id)?);
            let row = world.ask(&ctx, |effects| effects.get(&namespace, &id))?;
            row.map_or_else(|| Ok(Js::new_null(ctx.clone())), |row| ctx.json_parse(row))
        }
        "scan" |world, ctx, namespace, options| -> Js<'js> {
            let (namespace, (after, limit)) = (text(&namespace)?, scan_options(&ctx, options)?);
            ctx.json_parse(world.ask(&ctx, |effects| effects.scan(&namespace, &after, limit))?)
        }
        "put" |world, ctx, namespace, id, value| -> () {
            let (namespace, id, value) = (text(&namespace)?, row_id(&ctx, &id)?, object(&ctx, "A row", &value)?);
            world.ask(&ctx, |effects| effects.put(&namespace, &id, value))
        }
        "delete" |world, ctx, namespace, id| -> bool {
            let (namespace, id) = (text(&namespace)?, sought_row_id(&ctx, &id)?);
            world.ask(&ctx, |effects| effects.delete(&namespace, &id))
        }
    });
    group!("clock" {
        "nowUs" |world, ctx| -> f64 { Ok(world.ask(&ctx, |effects| effects.now_us())? as f64) }
    });
    group!("random" {
        "nextU64" |world, ctx| -> BigInt<'js> { BigInt::from_u64(ctx.clone(), world.ask(&ctx, |effects| effects.draw())?) }
        "nextFloat" |world, ctx| -> f64 { world.ask(&ctx, |effects| effects.draw()).map(unit_float) }
        "nextInteger" |world, ctx, min, max| -> f64 {
            let bounds = integer(&min).zip(integer(&max)).filter(|(min, max)| min < max);
            let (min, max) = bounds.ok_or_else(|| Exception::throw_range(&ctx, "nextInteger needs two integers, the second above the first."))?;
            let range = (max - min) as u128;
            let fair_limit = (1u128 << 64) / range * range;
            loop {
                let drawn = u128::from(world.ask(&ctx, |effects| effects.draw())?);
                if drawn < fair_limit {
                    break Ok((min + (drawn % range) as i64) as f64);
                }
            }
        }
    });
    group!("events" {
        "emit" |world, ctx, id, payload| -> () {
            let (id, payload) = (text(&id)?, object(&ctx, "A payload", &payload)?);
            world.ask(&ctx, |effects| effects.emit(&id, payload, None))
        }
        "scheduleAt" |world, ctx, id, payload, at| -> () {
            let (id, payload) = (text(&id)?, object(&ctx, "A payload", &payload)?);
            // A time that is no time at all is refused as one in the past is.
            let at_us = integer(&at).unwrap_or(0).max(0) as u64;
            world.ask(&ctx, |effects| effects.emit(&id, payload, Some(at_us)))
        }
    });
    Ok(effects)
}

fn scan_options(ctx: &Ctx<'_>, options: Argument<'_>) -> Result<(String, usize)> {
    let Some(options) = options.0.and_then(Js::into_object) else {
        return Ok((String::new(), 1000));
    };
    let limit: Js = options.get("limit")?;
    let limit = if limit.is_undefined() {
        Some(1000.0)
    } else {
        limit.as_number()
    };
    let limit = limit.filter(|limit| limit.fract() == 0.0 && (1.0..=MAX_SCAN).contains(limit));
    let limit = limit.ok_or_else(|| {
        Exception::throw_range(ctx, "A scan's limit is a whole number from 1 to 10,000.")
    })?;
    Ok((
        sought_row_id(ctx, &Opt(Some(options.get("afterRowId")?)))?,
        limit as usize,
    ))
}
