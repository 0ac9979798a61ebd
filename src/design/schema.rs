//! The JSON Schema of a design file, derived from its types and made as tolerant as the reader.

use schemars::generate::SchemaSettings;
use schemars::transform::{Transform, transform_subschemas};
use schemars::{Schema, SchemaGenerator, json_schema};
use serde_json::{Value, json};

use super::{Design, MAX_CHANNELS};

/// YAML parsers differ in which of these they take for numbers.
const NUMBER: &str = "^(0[xXoObB][0-9a-fA-F_]+|[0-9][0-9_]*)$";

/// It knows the keys of `topology`, but not the kinds.
pub fn schema() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.with_transform(Tolerant).into_generator().into_root_schema_for::<Design>().to_value()
}

pub fn channels(_: &mut SchemaGenerator) -> Schema {
    let count = json!({"type": "integer", "minimum": 1, "maximum": MAX_CHANNELS});
    json_schema!({"anyOf": [count, {"const": "auto"}]})
}

/// Any key may be empty, a number may be text, and a list of one may lack its brackets.
#[derive(Clone)]
struct Tolerant;

impl Transform for Tolerant {
    fn transform(&mut self, schema: &mut Schema) {
        transform_subschemas(self, schema);
        let Some(keys) = schema.as_object_mut() else { return };
        keys.retain(|key, value| match key.as_str() {
            "default" => !(value.is_null() || value.is_object() || value == ""),
            "description" => value != "",
            key => key != "format",
        });
        if let Some(Value::Array(words)) = keys.shift_remove("oneOf") {
            let words = words.iter().map(|word| &word["const"]).chain([&Value::Null]);
            keys.insert("enum".into(), words.cloned().collect());
        }
        if let Some([word, other]) = keys.get("anyOf").and_then(Value::as_array).map(Vec::as_slice)
            && other["type"] == "null"
            && let Some(words) = word.get("enum").cloned()
        {
            keys.shift_remove("anyOf");
            keys.insert("enum".into(), words);
        }
        let Some(kind) = keys.shift_remove("type") else { return };
        let item = keys.get("items").filter(|item| item.is_object()).cloned();
        let tolerant = match (kind.get(0).unwrap_or(&kind).as_str(), item) {
            (Some("integer"), _) => {
                json!({"type": ["integer", "string", "null"], "pattern": NUMBER})
            }
            (Some("boolean"), _) => json!({"enum": [true, false, "yes", "no", "on", "off", null]}),
            (Some("object"), _) if !keys.contains_key("required") => {
                json!({"type": ["object", "null"]})
            }
            (Some("array"), Some(item)) => {
                keys.shift_remove("items");
                json!({"anyOf": [{"type": ["array", "null"], "items": item}, item]})
            }
            _ => json!({"type": kind}),
        };
        keys.extend(tolerant.as_object().cloned().unwrap_or_default());
    }
}
