//! What is generated from the tables: the JSON Schemas, and the page of keys, directives and processors.

use std::fmt::Write;

use amdhsa_schemas::{
    Format, Key, Map, NEWEST_LLVM, OLDEST_LLVM, Value, directives, maps, processors, top_level_directives,
};

use crate::support::{KERNEL, Project, assert_generated, run};

#[test]
fn the_json_schemas_are_current() {
    for name in ["metadata", "metadata-v2", "metadata-pal", "config"] {
        assert_generated(&format!("schemas/json/{name}.json"), &run(&["schema", name]).stdout);
    }
    assert_eq!(run(&["schema"]).stdout, run(&["schema", "metadata"]).stdout);
}

/// Whether Python's `jsonschema` takes the schema, and all of these files.
fn is_valid(project: &Project, schema: &str, files: &[String]) -> Result<(), String> {
    project.write("schema.json", run(&["schema", schema]).stdout);
    let instances = files.iter().flat_map(|file| ["--instance", file]);
    let output = project.tool("jsonschema", &instances.chain(["schema.json"]).collect::<Vec<_>>());
    if output.status == 0 { Ok(()) } else { Err(output.stderr) }
}

fn as_json(project: &Project, source: &str) -> String {
    let output = project.run(&["convert", source, "--to", "json"]);
    assert_eq!(output.status, 0, "{}", output.stderr);
    output.stdout
}

#[test]
#[ignore = "needs clang-22 and jsonschema"]
fn a_validator_takes_the_compilers_metadata() {
    let project = Project::new();
    let mut files = Vec::new();
    for (index, path) in crate::support::compiler_corpus().iter().enumerate() {
        files.push(format!("{index}.json"));
        project.write(&files[index], as_json(&project, path.to_str().unwrap()));
    }
    assert!(!files.is_empty());
    is_valid(&project, "metadata", &files).unwrap();
}

#[test]
#[ignore = "needs jsonschema"]
fn a_validator_finds_what_the_verifier_finds() {
    let project = Project::new();
    project.write("k.s", KERNEL);
    let sound = as_json(&project, "k.s");
    let verdict = |schema, text: &str| {
        project.write("k.json", text);
        is_valid(&project, schema, &["k.json".to_owned()])
    };
    verdict("metadata", &sound.replacen('{', r#"{ "custom.config": 1,"#, 1)).unwrap();
    for (old, new, complaint) in [
        ("global_buffer", "global_bufer", "is not one of"),
        (".symbol", ".symbl", "'.symbol' is a required property"),
        (r#"".wavefront_size": 64"#, r#"".wavefront_size": "wide""#, "is not of type 'integer'"),
    ] {
        assert!(verdict("metadata", &sound.replace(old, new)).unwrap_err().contains(complaint), "{new}");
    }
    let v2 = r#"{ "Version": [1, 0], "Kernels": [{ "Name": "k", "SymbolName": "k@kd" }] }"#;
    verdict("metadata-v2", v2).unwrap();
    assert!(verdict("metadata-v2", &v2.replace("Kernels", "Kernel")).unwrap_err().contains("was unexpected"));
    let pal = r#"{ "amdpal.pipelines": [{ "acme.x": 1, ".shader_functions": { "f": { ".lds_size": 4 } } }] }"#;
    verdict("metadata-pal", pal).unwrap();
    assert!(verdict("metadata-pal", &pal.replace('4', "[]")).unwrap_err().contains("is not of type 'integer'"));
    let config = r#"{ "mcpu": "gfx942", "rules": { "missing-target": "off" } }"#;
    verdict("config", config).unwrap();
    assert!(verdict("config", &config.replace("off", "of")).unwrap_err().contains("'of'"));
}

#[test]
fn the_page_of_keys_is_current() {
    let mut page = "# Keys, directives and processors\n\n\
        This page is generated from the tables in [`schemas/`](../schemas). Hover and `amdhsa-lsp explain` show the \
        same facts. The assembler rejects metadata without the keys in **bold**.\n\n\
        - [Metadata of code objects V3 to V6](#metadata-of-code-objects-v3-to-v6)\n\
        - [Descriptor directives](#descriptor-directives)\n\
        - [Other directives](#other-directives)\n\
        - [Processors](#processors)\n\
        - [Metadata of code object V2](#metadata-of-code-object-v2)\n\
        - [Metadata of PAL](#metadata-of-pal)\n\n\
        `amdhsa-lsp schema` prints the keys as a JSON Schema, which is also in [`schemas/json/`](../schemas/json). \
        It checks types, values and required keys. It knows neither LLVM's YAML dialect nor the rules that compare \
        one value with another.\n\n## Metadata of code objects V3 to V6\n"
        .to_owned();
    write_maps(&mut page, Format::V3);
    write_directives(&mut page);
    write_processors(&mut page);
    page += "\n## Metadata of code object V2\n";
    write_maps(&mut page, Format::V2);
    page += "\n## Metadata of PAL\n\nNo assembler verifies these keys, and none is required.\n";
    write_maps(&mut page, Format::Pal);
    assert_generated("docs/keys.md", &page);
}

fn write_table<const N: usize>(page: &mut String, heading: &str, columns: [&str; N], rows: Vec<[String; N]>) {
    let used: Vec<usize> = (0..N).filter(|&column| rows.iter().any(|row| !row[column].is_empty())).collect();
    writeln!(page, "\n{heading}\n").unwrap();
    for row in [columns.map(String::from), [(); N].map(|()| "---".to_owned())].iter().chain(&rows) {
        let cells: Vec<String> = used.iter().map(|&column| row[column].replace('|', "\\|")).collect();
        writeln!(page, "| {} |", cells.join(" | ")).unwrap();
    }
}

fn write_maps(page: &mut String, format: Format) {
    maps(format).into_iter().for_each(|map| write_map(page, map, format));
}

fn write_map(page: &mut String, map: &Map, format: Format) {
    let prefix = match format {
        Format::V2 => "V2 ",
        Format::V3 => "",
        Format::Pal => "PAL ",
    };
    let heading = format!("### Keys of the {prefix}{}", map.name);
    let columns = ["Key", "Type", "Meaning", "When it is wrong", "From V3"];
    write_table(page, &heading, columns, map.all_keys().map(key_row).collect());
    for key in map.keys.iter().filter(|key| !key.values.is_empty()) {
        let columns = ["Value", "Meaning", "Bytes", "Hidden offset from V5", "Hidden offset before V5", "From V3"];
        write_table(
            page,
            &format!("#### Values of `{}`", key.name),
            columns,
            key.values.iter().map(value_row).collect(),
        );
    }
}

fn key_row(key: &Key) -> [String; 5] {
    let mut notes = since(key.since_code_object, key.since_llvm, "Checked from");
    notes += if key.unchecked { " LLVM does not check it." } else { "" };
    notes += if key.deprecated { " Deprecated." } else { "" };
    [
        if key.required { format!("**`{}`**", key.name) } else { code(&key.name) },
        key.type_name() + &key.unit.as_ref().map(|unit| format!(", in {unit}")).unwrap_or_default(),
        key.doc.clone() + &notes,
        key.when_wrong.clone().unwrap_or_default(),
        key.v3.as_deref().map(code).unwrap_or_default(),
    ]
}

fn value_row(value: &Value) -> [String; 6] {
    let [size, v5, v3] =
        [value.size, value.slot_v5, value.slot_v3].map(|it| it.map(|it| it.to_string()).unwrap_or_default());
    let meaning = value.doc.clone() + &since(value.since_code_object, value.since_llvm, "From");
    [code(&value.name), meaning, size, v5, v3, value.v3.as_deref().map(code).unwrap_or_default()]
}

fn write_directives(page: &mut String) {
    let rows = directives().iter().map(|directive| {
        let name = code(&directive.name);
        [
            if directive.is_required() { format!("**{name}**") } else { name },
            directive.processors.description(),
            directive.default.description(),
            directive.doc.clone() + &since(None, directive.since_llvm, "From"),
        ]
    });
    write_table(page, "## Descriptor directives", ["Directive", "Processors", "Default", "Meaning"], rows.collect());
    let rows = top_level_directives().iter().map(|directive| {
        let meaning = directive.doc.clone() + &since(None, directive.since_llvm, "From");
        [code(format!("{} {}", directive.name, directive.operands).trim_end()), meaning]
    });
    write_table(page, "## Other directives", ["Directive", "Meaning"], rows.collect());
}

fn write_processors(page: &mut String) {
    let rows = processors().iter().map(|processor| {
        let lanes = processor.wave_sizes().map(|it| it.to_string());
        [
            code(&processor.name),
            processor.description(),
            lanes.collect::<Vec<_>>().join(", "),
            format!("{} KiB", processor.hardware.lds_bytes / 1024),
            match (processor.since_llvm, processor.until_llvm) {
                (OLDEST_LLVM, NEWEST_LLVM) => "all".to_owned(),
                (since, NEWEST_LLVM) => format!("from {since}"),
                (since, until) => format!("{since} to {until}"),
            },
        ]
    });
    write_table(page, "## Processors", ["Name", "Hardware", "Lanes", "LDS", "LLVM"], rows.collect());
    let later: Vec<_> = amdhsa_schemas::later_processors().iter().map(|processor| code(&processor.name)).collect();
    *page += &format!(
        "\nThese came after LLVM {NEWEST_LLVM}, and are known by name only, so their limits, occupancy and instructions \
        are not checked: {}. Naming one is an error only if `--llvm` names a version.\n",
        later.join(", ")
    );
}

fn since(code_object: Option<u8>, llvm: u8, lead: &str) -> String {
    let code_object = code_object.map(|version| format!(" From code object V{version}."));
    let llvm = (llvm > OLDEST_LLVM).then(|| format!(" {lead} LLVM {llvm}."));
    code_object.into_iter().chain(llvm).collect()
}

fn code(text: &str) -> String {
    format!("`{text}`")
}
