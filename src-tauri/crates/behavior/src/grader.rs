//! Calls a drill's grader function.

use rquickjs::{Exception, Function, Value as Js, function::Opt};
use serde_json::Value;

use crate::{
    call_state::Ambient,
    host::{Host, result_json},
    loader::{self, GRADERS},
    thrown::Thrown,
};

pub struct GraderCall {
    /// The module's source path.
    pub path: String,
    pub export: String,
    /// What the function is given, as a JSON object. `rows` is added to it.
    pub subject: String,
}

impl Host {
    /// `read_rows` gives a Tool's namespace as JSON, or says why it cannot.
    pub fn grade(
        &self,
        call: &GraderCall,
        read_rows: impl Fn(&str, &str) -> Result<String, String> + 'static,
        ambient: &mut Ambient,
    ) -> Result<Value, Thrown> {
        self.with_context(ambient, |ctx| {
            let exports = loader::import(ctx, &format!("{GRADERS}|{}", call.path))?;
            let Some(grader) = exports.get::<_, Js>(&call.export)?.into_function() else {
                let message = format!("The export `{}` is not a function.", call.export);
                return Err(Exception::throw_type(ctx, &message));
            };

            let rows = move |ctx, package_id: String, namespace: Opt<String>| {
                let namespace = namespace
                    .0
                    .ok_or_else(|| "`rows` takes a Tool's id and a namespace.".to_owned());
                match namespace.and_then(|namespace| read_rows(&package_id, &namespace)) {
                    Ok(json) => rquickjs::Ctx::json_parse(&ctx, json),
                    Err(why) => Err(Exception::throw_message(&ctx, &why)),
                }
            };
            let subject: rquickjs::Object = ctx.json_parse(call.subject.as_str())?.get()?;
            subject.set("rows", Function::new(ctx.clone(), rows)?)?;

            let mut grade: Js = grader.call((subject,))?;
            // It has nothing to wait for, so an `async` function's promise settles at once.
            if let Some(promise) = grade.as_promise() {
                grade = promise.finish()?;
            }
            if grade.is_undefined() {
                return Ok(Ok(Value::Null));
            }
            result_json(&grade)
        })?
    }
}
