//! Checks that the tables can be read and agree with each other.

use std::collections::HashSet;

use amdhsa_schemas::*;

fn each_map(map: &'static Map, visit: &mut impl FnMut(&'static Map)) {
    visit(map);
    for inner in map.all_keys().filter_map(|key| key.map.as_ref()) {
        each_map(inner, visit);
    }
}

fn assert_unique<'a>(names: impl IntoIterator<Item = &'a String>) {
    let mut seen = HashSet::new();
    for name in names {
        assert!(seen.insert(name), "{name} is listed twice");
    }
}

fn assert_sentence(name: &str, doc: &str) {
    assert!(doc.ends_with('.'), "{name} needs a whole sentence: {doc:?}");
}

#[test]
fn every_key_and_value_is_well_formed() {
    for format in [Format::V2, Format::V3, Format::Pal] {
        each_map(root(format), &mut |map| {
            assert!(map.keys.len() <= 64);
            assert_unique(map.keys.iter().map(|key| &key.name));
            for key in map.all_keys() {
                assert_sentence(&key.name, &key.doc);
                assert_eq!(key.ty == Type::Map, key.map.is_some(), "{}", key.name);
                assert!(key.list || key.length.is_none(), "{}", key.name);
                let has_range = format == Format::V2 && key.ty == Type::Integer;
                assert_eq!(key.bits.is_some(), has_range, "{}", key.name);
                assert_unique(key.values.iter().map(|value| &value.name));
                for value in &key.values {
                    assert_sentence(&value.name, &value.doc);
                }
            }
        });
    }
}

#[test]
fn every_v3_spelling_exists() {
    let mut v3_keys = HashSet::new();
    each_map(root(Format::V3), &mut |map| {
        v3_keys.extend(map.keys.iter().map(|key| &key.name));
    });
    each_map(root(Format::V2), &mut |map| {
        for name in map.keys.iter().filter_map(|key| key.v3.as_ref()) {
            assert!(v3_keys.contains(name), "{name}");
        }
    });
}

#[test]
fn a_path_finds_its_map() {
    let name = |format, path: &[&str]| Some(map_at(format, path.iter().copied())?.name.as_str());
    assert_eq!(name(Format::V3, &[]), Some("root"));
    assert_eq!(name(Format::V3, &["amdhsa.kernels", ".args"]), Some("argument"));
    assert_eq!(name(Format::V2, &["Kernels", "CodeProps"]), Some("code properties"));
    assert_eq!(name(Format::V3, &["amdhsa.kernels", ".name"]), None);
}

#[test]
fn hidden_slots_of_v5_do_not_overlap() {
    let mut end = 0;
    for kind in value_kinds() {
        if let Some(slot) = kind.slot_v5 {
            assert!(slot >= end, "{}", kind.name);
            end = slot + kind.size.unwrap();
        }
    }
    assert_eq!(end, 208);
}

#[test]
fn directives_of_one_processor_share_no_bit() {
    for processor in processors() {
        let mut taken = HashSet::new();
        for directive in directives().iter().filter(|it| it.is_available_on(processor)) {
            let Some(field) = directive.field_on(Some(processor)) else {
                continue;
            };
            let first = field.byte * 8 + usize::from(field.shift);
            for bit in first..first + usize::from(field.width) {
                assert!(taken.insert(bit), "{} on {}", directive.name, processor.name);
            }
        }
    }
}

#[test]
fn every_directive_and_field_is_documented() {
    assert!(directives().len() <= 64);
    assert_unique(directives().iter().map(|directive| &directive.name));
    for directive in directives() {
        assert_sentence(&directive.name, &directive.doc);
        if let Some(field) = &directive.v2_field {
            assert!(kernel_code_field(field).is_some(), "{field}");
        }
    }
    for field in kernel_code_fields() {
        assert_sentence(&field.name, field.doc());
    }
    for directive in top_level_directives() {
        assert_sentence(&directive.name, &directive.doc);
    }
}

#[test]
fn names_and_machine_numbers_find_one_processor() {
    for expected in processors() {
        for name in expected.aliases.iter().chain([&expected.name]) {
            assert_eq!(processor(name).unwrap().name, expected.name);
        }
        assert_eq!(processor_by_machine(expected.machine).unwrap().name, expected.name);
    }
}

#[test]
fn sets_of_processors_read_well() {
    let described = |name| directive(name).unwrap().processors.description();
    assert_eq!(described(".amdhsa_kernarg_size"), "all processors");
    assert_eq!(described(".amdhsa_wavefront_size32"), "gfx1010 and later");
    assert_eq!(described(".amdhsa_shared_vgpr_count"), "gfx1010 to gfx1153");
    assert_eq!(described(".amdhsa_tg_split"), "gfx90a, gfx9-4-generic, gfx942, gfx950");
}

#[test]
fn later_processors_stand_apart() {
    assert_eq!(later_processors().len(), 8);
    for later in later_processors() {
        assert!(processor(&later.name).is_none() && processor_by_machine(later.machine).is_none(), "{}", later.name);
    }
}

#[test]
fn reserved_sgprs_take_the_room_of_those_before_them() {
    let reserved = |name| {
        let uses = [(false, false, false), (true, false, false), (false, false, true), (false, true, false)];
        uses.map(|(vcc, flat_scratch, xnack)| processor(name).unwrap().reserved_sgprs(vcc, flat_scratch, xnack))
    };
    assert_eq!(reserved("gfx700"), [0, 2, 0, 4]);
    assert_eq!(reserved("gfx900"), [0, 2, 4, 6]);
    assert_eq!(reserved("gfx942"), [6, 6, 6, 6]);
    assert_eq!(reserved("gfx1100"), [0, 2, 0, 0]);
}

#[test]
fn every_generic_directive_is_found_by_each_of_its_names_and_described() {
    for directive in amdhsa_schemas::generic::generic_directives() {
        for name in &directive.names {
            assert!(std::ptr::eq(amdhsa_schemas::generic::generic_directive(name).unwrap(), directive), "{name}");
            assert_eq!(directive.doc.is_empty(), amdhsa_schemas::top_level_directive(name).is_some(), "{name}");
        }
        assert!(directive.optional <= directive.operands.len());
    }
    let fill = amdhsa_schemas::generic::generic_directive(".FILL").unwrap();
    assert_eq!(fill.signature(".fill"), ".fill COUNT[, BYTES[, VALUE]]");
}
