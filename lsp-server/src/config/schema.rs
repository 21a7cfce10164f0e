//! The JSON Schema of the configuration file.

use amdhsa_analysis::{LLVM_VERSIONS, rules};
use serde_json::{Map, Value, json};

use super::values::LEVELS;

pub fn json_schema() -> Value {
    let section = |own_key: &str, own_schema: Value| {
        let references = super::settings::KEYS.map(|key| (key, json!({ "$ref": format!("#/definitions/{key}") })));
        references.into_iter().chain([(own_key, own_schema)]).collect::<Value>()
    };
    let files = strings("The files that this override applies to, as `.gitignore` patterns that start at this folder.");
    let overrides = json!({
        "description": "Settings for some of the files. Each override that matches applies, in order.",
        "type": ["array", "null"],
        "items": {
            "type": "object",
            "required": ["files"],
            "additionalProperties": false,
            "properties": section("files", files),
        },
    });
    json!({
        "$schema": amdhsa_schemas::JSON_SCHEMA_DIALECT,
        "title": "amdhsa-lsp configuration",
        "type": ["object", "null"],
        "additionalProperties": false,
        "properties": section("overrides", overrides),
        "definitions": definitions(),
    })
}

fn definitions() -> Value {
    let processors = amdhsa_schemas::processors();
    let names = processors.iter().flat_map(|processor| std::iter::once(&processor.name).chain(&processor.aliases));
    let later = amdhsa_schemas::later_processors().iter().map(|processor| &processor.name);
    let names: Vec<&str> = names.chain(later).map(String::as_str).collect();
    let with_features = format!("^({})(:(xnack|sramecc)[+-])+$", names.join("|"));
    let rules: Map<String, Value> =
        rules::all().map(|rule| (rule.name.to_owned(), json!({ "$ref": "#/definitions/level" }))).collect();
    json!({
        "triple": {
            "description": "The triple that you assemble for, like `--triple`.",
            "type": "string",
            "examples": amdhsa_schemas::Os::ALL.map(amdhsa_schemas::Os::triple),
        },
        "mcpu": {
            "description": "The processor that you assemble for, like `--mcpu`.",
            "anyOf": [{ "enum": names }, { "type": "string", "pattern": with_features }],
        },
        "mattr": strings("Target features such as `+xnack`, like `--mattr`."),
        "llvm": {
            "description": "The major version of the LLVM that you assemble with, like `--llvm`.",
            "type": "integer",
            "minimum": LLVM_VERSIONS.start(),
            "maximum": LLVM_VERSIONS.end(),
        },
        "include-dirs": strings("Folders to search for includes, like `-I`. A relative path starts at this folder."),
        "defsyms": {
            "description": "Assembler symbols that your build sets, like `--defsym`.",
            "type": ["object", "null"],
            "additionalProperties": { "type": "integer" },
        },
        "defines": {
            "description": "Preprocessor macros for `.S` files, like `-D`.",
            "type": ["object", "null"],
            "additionalProperties": { "type": ["string", "number", "boolean", "null"] },
        },
        "lds": {
            "description": "The bytes of LDS that a launch adds to each work-group, for occupancy, like `--lds`.",
            "type": "integer",
            "minimum": 0,
            "maximum": u32::MAX,
        },
        "strict": {
            "description": "Verify types as strictly as `llvm-readelf` does, like `--strict`.",
            "type": "boolean",
        },
        "rules": {
            "description": "The level of each rule that should depart from its default.",
            "type": ["object", "null"],
            "additionalProperties": false,
            "properties": rules,
        },
        "level": { "enum": LEVELS.map(|(name, _)| name) },
    })
}

fn strings(description: &str) -> Value {
    json!({ "description": description, "type": ["array", "string", "null"], "items": { "type": "string" } })
}
