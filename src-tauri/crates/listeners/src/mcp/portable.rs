use serde_json::Value;

pub(super) fn simplify(mut schema: Value) -> Value {
    simplify_in(&mut schema);
    schema
}

fn simplify_in(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, value| keyword != "additionalProperties" || !value.is_boolean());
    super::schemas::each_subschema(keywords, &mut simplify_in);
}
