//! Tests on small binaries that are built here, byte by byte.

use std::io::Write;
use std::path::Path;

use rmpv::Value;

use super::*;
use crate::convert::document::{field, items};

/// The parts of a relocatable gfx942 object of code object V5.
struct Object {
    note: (&'static str, u32, Vec<u8>),
    descriptor: [u8; 64],
    descriptor_alignment: u64,
    entry_address: u64,
    /// A section of this name holds the note's body, in place of `.note`.
    section: Option<&'static str>,
}

const KERNEL: &str = r#"{".name": "scale", ".symbol": "scale.kd", ".kernarg_segment_size": 16,
    ".kernarg_segment_align": 8, ".group_segment_fixed_size": 0, ".private_segment_fixed_size": 0,
    ".wavefront_size": 64, ".sgpr_count": 8, ".vgpr_count": 8, ".max_flat_workgroup_size": 256,
    ".args": [{".offset": 0, ".size": 8, ".value_kind": "by_value"},
              {".offset": 8, ".size": 8, ".value_kind": "by_value"}]}"#;

fn note_with(old: &str, new: &str) -> Vec<u8> {
    assert!(KERNEL.contains(old));
    let root = format!(r#"{{"amdhsa.version": [1, 0], "amdhsa.kernels": [{}]}}"#, KERNEL.replacen(old, new, 1));
    rmp_serde::to_vec(&serde_json::from_str::<serde_json::Value>(&root).unwrap()).unwrap()
}

fn object_with(old: &str, new: &str) -> Object {
    let mut descriptor = [0; 64];
    // The kernarg pointer, in two user SGPRs.
    (descriptor[52], descriptor[56]) = (2 << 1, 8);
    let note = ("AMDGPU", 32, note_with(old, new));
    Object { note, descriptor, descriptor_alignment: 64, entry_address: 0, section: None }
}

fn sound() -> Object {
    object_with("", "")
}

fn words(values: &[(u64, usize)]) -> Vec<u8> {
    values.iter().flat_map(|&(value, width)| value.to_le_bytes().into_iter().take(width)).collect()
}

impl Object {
    fn bytes(&self) -> Vec<u8> {
        let (owner, kind, body) = &self.note;
        let mut note = words(&[(owner.len() as u64 + 1, 4), (body.len() as u64, 4), ((*kind).into(), 4)]);
        for part in [format!("{owner}\0").as_bytes(), body] {
            note.extend(part);
            note.resize(note.len().next_multiple_of(4), 0);
        }
        let symbol = |name, info, section, at| words(&[(name, 4), (info, 2), (section, 2), (at, 8), (64, 8)]);
        let mut symbols = [vec![0; 24], symbol(1, 0x12, 2, self.entry_address)].concat();
        if *kind == 32 {
            symbols.extend(symbol(7, 0x11, 3, 0));
        }
        let names = format!("\0scale\0scale.kd\0{}\0", self.section.unwrap_or(".note"));
        // Name, type, alignment and contents.
        let sections = [
            (0, 3, 1, names.into_bytes()),
            (0, 1, 256, vec![0; 8]),
            (0, 1, self.descriptor_alignment, self.descriptor.to_vec()),
            (0, 2, 8, symbols),
            if self.section.is_some() { (16, 1, 1, body.clone()) } else { (16, 7, 4, note) },
        ];
        let (mut contents, mut table) = (Vec::new(), vec![0; 64]);
        for (name, kind, alignment, data) in sections {
            table.extend(words(&[(name, 4), (kind, 4), (0, 8), (0, 8), (64 + contents.len() as u64, 8)]));
            table.extend(words(&[(data.len() as u64, 8), (1, 4), (1, 4), (alignment, 8), (24, 8)]));
            contents.extend(data);
            contents.resize(contents.len().next_multiple_of(8), 0);
        }
        let header = [
            b"\x7fELF\x02\x01\x01\x40\x03\0\0\0\0\0\0\0".to_vec(),
            words(&[(1, 2), (224, 2), (1, 4), (0, 8), (0, 8), (64 + contents.len() as u64, 8), (0x54c, 4)]),
            words(&[(64, 2), (0, 2), (0, 2), (64, 2), (6, 2), (1, 2)]),
        ];
        [header.concat(), contents, table].concat()
    }
}

fn bundle(objects: &[&[u8]]) -> Vec<u8> {
    const ID: &[u8] = b"hipv4-amdgcn-amd-amdhsa--gfx942";
    let mut bytes = [super::bundle::PLAIN_MAGIC, &words(&[(objects.len() as u64, 8)])].concat();
    let mut offset = bytes.len() + objects.len() * (24 + ID.len());
    for object in objects {
        bytes.extend(words(&[(offset as u64, 8), (object.len() as u64, 8), (ID.len() as u64, 8)]));
        bytes.extend(ID);
        offset += object.len();
    }
    [bytes, objects.concat()].concat()
}

fn compressed(version: u64, bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    let packed = encoder.finish().unwrap();
    let (total, unpacked) = (packed.len() as u64, bytes.len() as u64);
    let sizes = match version {
        1 => words(&[(unpacked, 4)]),
        2 => words(&[(total + 24, 4), (unpacked, 4)]),
        _ => words(&[(total + 32, 8), (unpacked, 8)]),
    };
    [b"CCOB".to_vec(), words(&[(version, 2), (0, 2)]), sizes, vec![0; 8], packed].concat()
}

/// A kernel `scale` of the 2016 format, with a `char` and an argument of kind `kind`.
fn stream_2016(kind: u8) -> Vec<u8> {
    let argument = |size: u8, kind: u8| [7, 9, size, 0, 0, 0, 10, size, 0, 0, 0, 13, kind, 8];
    [&b"\x01\x00\x01\x02\x00\x03\xc8\x00\x04\x06\x05\0\0\0scale"[..], &argument(1, 0), &argument(8, kind), &[5]]
        .concat()
}

fn object_2016(stream: Vec<u8>, section: Option<&'static str>) -> Vec<u8> {
    Object { note: ("AMD", 7, stream), section, ..sound() }.bytes()
}

fn problems(bytes: &[u8]) -> Vec<String> {
    let problems = Binary::read(bytes).check(Path::new("k.co"), &Options::default());
    problems.iter().map(|problem| format!("{}: {}", problem.rule.name, problem.message)).collect()
}

#[track_caller]
fn assert_one_problem(bytes: &[u8], start: &str) {
    let problems = problems(bytes);
    assert!(matches!(&problems[..], [only] if only.starts_with(start)), "{problems:#?}");
}

fn documents(bytes: &[u8]) -> Vec<Value> {
    let binary = Binary::read(bytes);
    let object = binary.code_objects().next().unwrap().open(Path::new("k.co"), &Options::default());
    object.metadata().into_current().unwrap().0
}

#[test]
fn a_sound_object_has_no_problem() {
    assert_eq!(problems(&sound().bytes()), [""; 0]);
    assert_eq!(Binary::read(&sound().bytes()).absence(), None);
}

#[test]
fn a_problem_names_its_code_object_kernel_and_key() {
    let faulty = object_with(r#"".offset": 8"#, r#"".offset": 4"#).bytes();
    assert_one_problem(&faulty, "arg-overlap: kernel `scale`, `.args[1].offset`: ");
    let second = "arg-overlap: code object 2, hipv4-amdgcn-amd-amdhsa--gfx942: kernel `scale`, `.args[1].offset`: ";
    assert_one_problem(&bundle(&[&sound().bytes(), &faulty]), second);
}

#[test]
fn notes_are_verified_strictly() {
    let problems = problems(&note_with(r#"".vgpr_count": 8"#, r#"".vgpr_count": "8""#));
    assert!(matches!(&problems[..], [only] if only.contains("kernel `scale`, `.vgpr_count`: ")), "{problems:#?}");
}

#[test]
fn a_bare_note_has_no_symbols_to_miss() {
    assert_eq!(problems(&note_with("", "")), [""; 0]);
}

#[test]
fn descriptors_and_symbols_are_compared_with_the_note() {
    let mut object = sound();
    object.descriptor[1] = 4;
    assert_one_problem(&object.bytes(), "group-segment-mismatch: ");
    let renamed = problems(&object_with("scale.kd", "other.kd").bytes());
    assert!(renamed.iter().any(|problem| problem.starts_with("undefined-symbol: kernel `scale`, `.symbol`: ")));
}

#[test]
fn misaligned_entries_and_descriptors_are_reported() {
    let start = "misaligned-kernel: descriptor of kernel `scale`: the ";
    assert_one_problem(&Object { entry_address: 4, ..sound() }.bytes(), &format!("{start}code"));
    assert_one_problem(&Object { descriptor_alignment: 4, ..sound() }.bytes(), &format!("{start}descriptor"));
}

#[test]
fn a_rule_can_be_turned_off() {
    let options = Options { rules: [("malformed-binary".to_owned(), None)].into(), ..Options::default() };
    let cut_note = Object { note: ("AMDGPU", 32, b"\x81".to_vec()), ..sound() }.bytes();
    for bytes in [&cut_note, &cut_note[..99]] {
        assert_one_problem(bytes, "malformed-binary: ");
        assert_eq!(Binary::read(bytes).check(Path::new("k.co"), &options), []);
    }
}

#[test]
fn every_version_of_compressed_bundle_can_follow_another() {
    let plain = bundle(&[&sound().bytes()]);
    let row = [1, 2, 3, 1].map(|version| compressed(version, &plain)).join(&[0; 5][..]);
    assert_eq!(Binary::read(&row).labels().len(), 4);
    assert_eq!(problems(&row), [""; 0]);
}

#[test]
fn bombs_are_refused() {
    let long_string = [b"\x81\xa7amdhsa.\xdb\x04\0\0\0".to_vec(), vec![0; 64 << 20]].concat();
    assert_one_problem(&long_string, "limit-exceeded: ");
    let mut huge = compressed(3, b"x");
    huge[16..24].copy_from_slice(&(1_u64 << 29).to_le_bytes());
    assert_one_problem(&huge, "limit-exceeded: ");
    assert_one_problem(&(0..20).fold(sound().bytes(), |inner, _| compressed(2, &inner)), "limit-exceeded: ");
}

#[test]
fn other_binaries_and_text_are_passed_over() {
    let mut host = sound().bytes();
    host[18] = 62;
    assert!(Binary::read(&host).absence().is_some_and(|reason| reason.starts_with("no AMDGPU")));
    assert!(Binary::read(&host[..200]).absence().is_some_and(|reason| reason.contains("cut short")));
    assert!(Binary::read(b"\x81\xa1k\x01").absence().is_some());
    assert!(!is_binary(b"CCOB: a label\n") && !is_binary("é".as_bytes()));
}

#[test]
fn old_pal_notes_are_read_as_a_map_of_registers() {
    let legacy = Object { note: ("AMD", 12, words(&[(0x2e12, 4), (7, 4)])), ..sound() }.bytes();
    let bare = crate::convert::write(&documents(&legacy), crate::convert::Form::MessagePack).unwrap();
    for bytes in [legacy, bare] {
        assert_eq!(problems(&bytes), [""; 0]);
        let view = Binary::read(&bytes).view(0, Path::new("k.co"), &Options::default()).unwrap();
        assert!(view.sources().text_around(crate::text::Span::in_main(0..0)).contains("11794: 7"));
        assert_eq!(view.stages().map(|stage| stage.name).collect::<Vec<_>>(), [".cs"]);
    }
}

#[test]
fn the_2016_format_gets_later_spellings_and_offsets() {
    for section in [None, Some(".AMDGPU.runtime_metadata")] {
        let bytes = object_2016(stream_2016(3), section);
        assert_eq!(problems(&bytes), [""; 0]);
        let documents = documents(&bytes);
        let kernel = &items(&documents[0], "amdhsa.kernels")[0];
        assert_eq!(field(kernel, ".language_version"), Some(&Value::from_iter([2, 0])));
        let second = &items(kernel, ".args")[1];
        assert_eq!(field(second, ".offset"), Some(&8.into()));
        assert_eq!(field(second, ".value_kind"), Some(&"sampler".into()));
    }
}

#[test]
fn early_sections_number_their_kinds_differently() {
    for (section, kind) in [(None, "image"), (Some(".AMDGPU.runtime_metadata"), "queue")] {
        let documents = documents(&object_2016(stream_2016(4), section));
        let arguments = items(&items(&documents[0], "amdhsa.kernels")[0], ".args");
        assert_eq!(field(&arguments[1], ".value_kind"), Some(&kind.into()));
    }
}

#[test]
fn a_2016_fault_has_its_byte_offset() {
    let start = "malformed-binary: 2016 runtime metadata: ";
    let unknown = object_2016(b"\x01\x00\x01\x63".to_vec(), None);
    assert_one_problem(&unknown, &format!("{start}unknown key 99, at byte offset 3 of the note"));
    let cut = object_2016(stream_2016(1)[..16].to_vec(), None);
    assert_one_problem(&cut, &format!("{start}the value of key 6 is cut short, at byte offset 9 of the note"));
}

fn samples() -> [Vec<u8>; 5] {
    let object = sound().bytes();
    let plain = bundle(&[&object]);
    [compressed(3, &plain), plain, object, note_with("", ""), object_2016(stream_2016(1), None)]
}

#[test]
fn a_cut_at_any_byte_gives_a_message() {
    for sample in samples() {
        for cut in (0..sample.len()).map(|length| &sample[..length]).filter(|cut| is_binary(cut)) {
            let is_too_short_to_tell = cut.len() < 9 && Binary::read(cut).absence().is_some();
            assert!(is_too_short_to_tell || !problems(cut).is_empty(), "{} of {} bytes", cut.len(), sample.len());
        }
    }
}

#[test]
fn damage_at_any_byte_is_survived() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut reported = 0;
    for sample in samples() {
        for position in 0..sample.len() {
            let mut damaged = sample.clone();
            damaged[position] = [0, 0xff, 0x7f, random.u8(..)][random.usize(..4)];
            reported += usize::from(!problems(&damaged).is_empty());
            for object in Binary::read(&damaged).code_objects() {
                let opened = object.open(Path::new("k.co"), &Options::default());
                serde_json::to_string(&crate::inspect::of_code_object(&opened)).unwrap();
                drop(opened.metadata().into_current());
            }
        }
    }
    assert!(reported > 1000, "only {reported} damaged files were reported");
}

/// Each image has the one property `arch`.
fn offload_binary(version: u64, images: &[&[u8]]) -> Vec<u8> {
    const STRINGS: &[u8] = b"arch\0gfx942\0";
    let count = images.len() as u64;
    let property = 32 + 40 * count;
    let strings = property + 24;
    let (mut table, mut end) = (Vec::new(), strings + STRINGS.len() as u64);
    for image in images {
        table.extend(words(&[(1, 8), (property, 8), (1, 8), (end, 8), (image.len() as u64, 8)]));
        end += image.len() as u64;
    }
    let header =
        words(&[(0xad10_ff10, 4), (version, 4), (end, 8), (32, 8), (if version == 1 { 40 } else { count }, 8)]);
    [header, table, words(&[(strings, 8), (strings + 5, 8), (6, 8)]), STRINGS.to_vec(), images.concat()].concat()
}

#[test]
fn offload_binaries_of_both_versions_are_read() {
    let object = sound().bytes();
    assert_eq!(Binary::read(&offload_binary(1, &[&object])).labels(), ["--gfx942"]);
    let whole = offload_binary(2, &[&object, &object]);
    assert_eq!(Binary::read(&whole).labels(), ["code object 1, --gfx942", "code object 2, --gfx942"]);
    for damaged in (4..whole.len()).map(|end| whole[..end].to_vec()).chain([offload_binary(3, &[&object])]) {
        assert_eq!(Binary::read(&damaged).damage(&Options::default()).len(), 1);
    }
}

#[test]
fn a_later_processor_is_named_from_its_number() {
    let mut bytes = sound().bytes();
    bytes[48] = 0x5d;
    let binary = Binary::read(&bytes);
    let opened = binary.code_objects().next().unwrap().open(Path::new("k.o"), &Options::default());
    assert_eq!((opened.analysis.target().processor_name(), opened.problems()), (Some("gfx1170"), Vec::new()));
}

#[test]
fn registers_are_shown_as_stored_and_never_guessed() {
    let mut object = object_with(r#"".sgpr_count": 8"#, r#"".sgpr_count": 96"#);
    object.descriptor[48..50].copy_from_slice(&(12u16 << 6).to_le_bytes());
    let analysis = Binary::read(&object.bytes()).view(0, Path::new("k.o"), &Options::default()).unwrap();
    let shown: Vec<_> = analysis.kernel(0).unwrap().registers().in_words(None).collect();
    assert_eq!(shown, ["8 VGPRs", "96 SGPRs declared (104 allocated)"]);
}
