//! The metadata tables as a JSON Schema, for editors and validators that have no AMDGPU support.

use serde_json::{Value as Json, json};

use crate::{Format, Key, Map, NEWEST_LLVM, Type, maps, root};

/// The dialect that the widest range of tools reads.
pub const JSON_SCHEMA_DIALECT: &str = "http://json-schema.org/draft-07/schema#";

/// A schema that takes what the newest LLVM's verifier takes. V3+ maps are open to other keys, and
/// a key that LLVM does not check has documentation but no type.
pub fn json_schema(format: Format) -> Json {
    let title = match format {
        Format::V2 => "AMDGPU code object metadata, V2",
        Format::V3 => "AMDGPU code object metadata, V3 to V6",
        Format::Pal => "AMDGPU metadata for the PAL driver",
    };
    let mut schema =
        merged(json!({ "$schema": JSON_SCHEMA_DIALECT, "title": title }), map_schema(root(format), format));
    if format == Format::Pal {
        let inner = maps(format).into_iter().skip(1);
        schema["definitions"] = inner.map(|map| (definition_name(map), map_schema(map, format))).collect();
    }
    schema
}

/// PAL has the same map under many keys, so each is defined once.
fn definition_name(map: &Map) -> String {
    map.name.replace(' ', "-")
}

fn map_schema(map: &Map, format: Format) -> Json {
    let properties: Json = (map.keys.iter()).map(|key| (key.name.as_str(), key_schema(key, format))).collect();
    let required: Vec<&str> = (map.keys.iter()).filter_map(|key| key.required.then_some(key.name.as_str())).collect();
    json!({
        "type": "object",
        "required": required,
        "additionalProperties": map.any_key.as_ref().map_or(json!(format != Format::V2), |key| key_schema(key, format)),
        "properties": properties,
    })
}

fn key_schema(key: &Key, format: Format) -> Json {
    let mut schema = json!({ "description": key.doc });
    if !key.is_checked_by(NEWEST_LLVM) {
        if !key.values.is_empty() {
            schema["examples"] = value_names(key);
        }
        return schema;
    }
    let item = item_schema(key, format);
    if !key.list {
        return merged(schema, item);
    }
    // LLVM reads a key with no value as an empty list, where other YAML parsers give null.
    let list = match key.length {
        Some(length) => {
            json!({ "type": "array", "minItems": length, "maxItems": length, "items": item })
        }
        None => json!({ "type": ["array", "null"], "items": item }),
    };
    merged(schema, list)
}

fn item_schema(key: &Key, format: Format) -> Json {
    match (&key.map, key.ty, key.bits) {
        (Some(map), ..) if format == Format::Pal => {
            json!({ "allOf": [{ "$ref": format!("#/definitions/{}", definition_name(map)) }] })
        }
        (Some(map), ..) => map_schema(map, format),
        (_, Type::Integer, Some(bits)) => {
            json!({ "type": "integer", "minimum": 0, "maximum": u64::MAX >> (64 - bits) })
        }
        (_, Type::Integer, None) => json!({ "type": "integer" }),
        (_, Type::Boolean, _) if format == Format::Pal => json!({ "enum": [true, false, 0, 1] }),
        (_, Type::Boolean, _) => json!({ "type": "boolean" }),
        _ if key.values.is_empty() => json!({ "type": "string" }),
        _ => {
            let docs: Json = key.values.iter().map(|value| value.doc.as_str()).collect();
            json!({ "enum": value_names(key), "markdownEnumDescriptions": docs })
        }
    }
}

fn value_names(key: &Key) -> Json {
    key.values.iter().map(|value| value.name.as_str()).collect()
}

fn merged(mut first: Json, second: Json) -> Json {
    if let (Some(first), Json::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}
