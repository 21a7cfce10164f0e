//! Decodes the byte-coded runtime metadata of 2016 into a document with V2's keys.
//!
//! The stream is a row of one-byte keys, each followed by its value. Values carry no length,
//! so nothing after an unknown key can be read.

use rmpv::Value;

use super::cursor::Cursor;
use super::fault::Fault;
use crate::convert::document::{Map, get, set};

// What the numbers in the stream stand for.
const LANGUAGES: &[&str] = &["OpenCL C", "HCC", "OpenMP", "OpenCL C++"];
const ADDRESS_SPACES: &[&str] = &["Private", "Global", "Constant", "Local", "Generic", "Region"];
const ACCESSES: &[&str] = &["Default", "ReadOnly", "WriteOnly", "ReadWrite"];
const VALUE_TYPES: &[&str] = &["Struct", "I8", "U8", "I16", "U16", "F16", "I32", "U32", "F32", "I64", "U64", "F64"];
const EARLY_KINDS: &[&str] = &["ByValue", "GlobalBuffer", "Image", "Sampler", "Queue"];
const KINDS: &[&str] = &[
    "ByValue",
    "GlobalBuffer",
    "DynamicSharedPointer",
    "Sampler",
    "Image",
    "Pipe",
    "Queue",
    "HiddenGlobalOffsetX",
    "HiddenGlobalOffsetY",
    "HiddenGlobalOffsetZ",
    "HiddenNone",
    "HiddenPrintfBuffer",
    "HiddenDefaultQueue",
    "HiddenCompletionAction",
];

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Program,
    Kernel,
    Attributes,
    Argument,
}

#[derive(Clone, Copy)]
enum Encoding {
    Flag,
    Byte(&'static [&'static str]),
    Short(&'static [&'static str]),
    Word,
    ThreeWords,
    Text,
    LanguageVersion,
}

/// The keys that map straight onto a V2 key.
fn property(key: u8) -> Option<(Owner, &'static str, Encoding)> {
    use {Encoding::*, Owner::*};
    Some(match key {
        2 => (Program, "Language", Byte(LANGUAGES)),
        3 => (Program, "LanguageVersion", LanguageVersion),
        6 => (Kernel, "Name", Text),
        9 => (Argument, "Size", Word),
        10 => (Argument, "Align", Word),
        11 => (Argument, "TypeName", Text),
        12 => (Argument, "Name", Text),
        13 => (Argument, "ValueKind", Byte(KINDS)),
        14 => (Argument, "ValueType", Short(VALUE_TYPES)),
        15 => (Argument, "AddrSpaceQual", Byte(ADDRESS_SPACES)),
        16 => (Argument, "AccQual", Byte(ACCESSES)),
        17 => (Argument, "IsConst", Flag),
        18 => (Argument, "IsRestrict", Flag),
        19 => (Argument, "IsVolatile", Flag),
        20 => (Argument, "IsPipe", Flag),
        21 => (Attributes, "ReqdWorkGroupSize", ThreeWords),
        22 => (Attributes, "WorkGroupSizeHint", ThreeWords),
        23 => (Attributes, "VecTypeHint", Text),
        32 => (Argument, "PointeeAlign", Word),
        _ => return None,
    })
}

/// `offset` is where the stream lies in its code object.
pub(super) fn decode(bytes: &[u8], offset: usize, in_section: bool, allowance: &mut usize) -> Result<Value, Fault> {
    if bytes.starts_with(b"---") {
        return Err(Fault::malformed("this is the YAML runtime metadata of early 2017, which cannot be read"));
    }
    let fault_at = |position: usize, problem: String| {
        Fault::Malformed(format!(
            "2016 runtime metadata: {problem}, at byte offset {position} of the {} \
             (byte {} of the code object)",
            if in_section { "section" } else { "note" },
            offset + position
        ))
    };
    let mut decoder = Decoder::default();
    let mut cursor = Cursor::at(bytes, 0);
    while let Some(key) = cursor.u8() {
        let position = cursor.position() - 1;
        // A key gives a name and a value, and at most as many again by default.
        *allowance = allowance.checked_sub(if key == 0 { 0 } else { 4 }).ok_or_else(Fault::too_many_values)?;
        decoder.read(key, &mut cursor).map_err(|problem| fault_at(position, problem))?;
    }
    if decoder.kernel.is_some() {
        return Err(fault_at(bytes.len(), "the data ends inside a kernel".into()));
    }
    Ok(decoder.finish(in_section))
}

#[derive(Default)]
struct Kernel {
    entries: Map,
    attributes: Map,
    arguments: Vec<Map>,
}

#[derive(Default)]
struct Decoder {
    /// The language and its version, which hold for every kernel from there on.
    program: Map,
    printf: Vec<Value>,
    kernels: Vec<Kernel>,
    kernel: Option<Kernel>,
    argument: Option<Map>,
}

impl Decoder {
    fn read(&mut self, key: u8, cursor: &mut Cursor<'_>) -> Result<(), String> {
        let misplaced = |what: &str| format!("key {key} ({what}) is out of place");
        match key {
            0 => {}
            1 => drop(cursor.u16().ok_or_else(|| cut(key))?),
            4 if self.kernel.is_none() => self.kernel = Some(Kernel::default()),
            4 => return Err(misplaced("kernel begin")),
            5 => {
                let kernel = self.kernel.take().filter(|_| self.argument.is_none());
                let mut kernel = kernel.ok_or_else(|| misplaced("kernel end"))?;
                kernel.entries.extend(self.program.iter().cloned());
                self.kernels.push(kernel);
            }
            7 if self.kernel.is_some() && self.argument.is_none() => {
                self.argument = Some(Map::new());
            }
            7 => return Err(misplaced("argument begin")),
            8 => {
                let open = self.kernel.as_mut().zip(self.argument.take());
                let (kernel, argument) = open.ok_or_else(|| misplaced("argument end"))?;
                kernel.arguments.push(argument);
            }
            30 => self.printf.push(read_value(key, Encoding::Text, cursor)?),
            _ => {
                let known = property(key).ok_or_else(|| format!("unknown key {key}"))?;
                let (owner, name, encoding) = known;
                let value = read_value(key, encoding, cursor)?;
                set(self.open_map(owner).ok_or_else(|| misplaced(name))?, name, value);
            }
        }
        Ok(())
    }

    fn open_map(&mut self, owner: Owner) -> Option<&mut Map> {
        match owner {
            Owner::Program => Some(&mut self.program),
            Owner::Kernel => Some(&mut self.kernel.as_mut()?.entries),
            Owner::Attributes => Some(&mut self.kernel.as_mut()?.attributes),
            Owner::Argument => self.argument.as_mut(),
        }
    }

    fn finish(mut self, in_section: bool) -> Value {
        let mut arguments = self.kernels.iter().flat_map(|kernel| &kernel.arguments);
        let is_early = in_section && self.printf.is_empty() && !arguments.any(shows_later_kinds);
        for argument in self.kernels.iter_mut().flat_map(|kernel| &mut kernel.arguments) {
            let number = kind_number(argument);
            let kind = match EARLY_KINDS.get(number).filter(|_| is_early) {
                Some(&"GlobalBuffer") if is_local(argument) => "DynamicSharedPointer",
                Some(kind) => kind,
                None => KINDS[number],
            };
            set(argument, "ValueKind", kind);
        }
        let mut root = Map::new();
        set(&mut root, "Version", vec![Value::from(1), Value::from(0)]);
        if !self.printf.is_empty() {
            set(&mut root, "Printf", self.printf);
        }
        set(&mut root, "Kernels", Value::from_iter(self.kernels.into_iter().map(Kernel::finish)));
        Value::Map(root)
    }
}

impl Kernel {
    fn finish(mut self) -> Value {
        if let Some(name) = get(&self.entries, "Name").and_then(Value::as_str) {
            let symbol = format!("{name}@kd");
            set(&mut self.entries, "SymbolName", symbol);
        }
        if !self.attributes.is_empty() {
            set(&mut self.entries, "Attrs", self.attributes);
        }
        let arguments = self.arguments.into_iter().map(Value::Map);
        set(&mut self.entries, "Args", Value::from_iter(arguments));
        Value::Map(self.entries)
    }
}

/// The kinds were renumbered while the section was in use, with no new format version.
/// These things occur only under the later numbering.
fn shows_later_kinds(argument: &Map) -> bool {
    let type_name = get(argument, "TypeName").and_then(Value::as_str).unwrap_or_default();
    get(argument, "PointeeAlign").is_some()
        || match kind_number(argument) {
            2 => is_local(argument),
            4 => type_name.starts_with("image"),
            number => number >= EARLY_KINDS.len(),
        }
}

fn kind_number(argument: &Map) -> usize {
    let kind = get(argument, "ValueKind").and_then(Value::as_str);
    KINDS.iter().position(|&known| Some(known) == kind).unwrap_or(0)
}

fn is_local(argument: &Map) -> bool {
    get(argument, "AddrSpaceQual").and_then(Value::as_str) == Some("Local")
}

fn read_value(key: u8, encoding: Encoding, cursor: &mut Cursor<'_>) -> Result<Value, String> {
    let named = |names: &[&str], number: Option<u16>| {
        let number = number.ok_or_else(|| cut(key))?;
        let name = names.get(usize::from(number)).map(|&name| Value::from(name));
        name.ok_or_else(|| format!("key {key} has the unknown value {number}"))
    };
    let value = match encoding {
        Encoding::Flag => Some(Value::from(true)),
        Encoding::Byte(names) => return named(names, cursor.u8().map(u16::from)),
        Encoding::Short(names) => return named(names, cursor.u16()),
        Encoding::Word => cursor.u32().map(Value::from),
        Encoding::ThreeWords => (0..3).map(|_| cursor.u32()).collect(),
        Encoding::Text => (cursor.u32())
            .and_then(|length| cursor.take(length.into()))
            .map(|text| Value::from(String::from_utf8_lossy(text))),
        Encoding::LanguageVersion => cursor.u16().map(|version| Value::from_iter([version / 100, version % 100 / 10])),
    };
    value.ok_or_else(|| cut(key))
}

fn cut(key: u8) -> String {
    format!("the value of key {key} is cut short")
}
