//! Hardware registers, messages, index modes and versions: the operands of scalar control instructions.

use amdhsa_schemas::Processor;
use amdhsa_schemas::instructions::{Candidate, Candidates};
use amdhsa_schemas::operands::{Name, operand_names};
use amdhsa_syntax::asm::Term;
use amdhsa_syntax::asm::expression::Scope;
use amdhsa_syntax::words::listed;

use super::reader::{Number, Reader, Word, each, name_of};
use crate::trial::Outcome;

/// The fields of `hwreg(…)`, by their names in `{id: …}`.
const HWREG_FIELDS: [&str; 3] = ["id", "offset", "size"];

pub(super) fn read_hwreg(reader: &mut Reader<'_>) -> Outcome<i64> {
    let [id, offset, size] = if reader.eat(b'{') {
        read_hwreg_fields(reader)?
    } else if reader.keyword("hwreg", b'(') {
        read_hwreg_arguments(reader)?
    } else {
        return reader.number_in(0..=0xffff, "the immediate");
    };
    let id = id.map_or(Ok(0), |id| reader.within(&id, 0..=63, "the number of a hardware register"))?;
    let offset = offset.map_or(Ok(0), |offset| reader.within(&offset, 0..=31, "the first bit"))?;
    let size = size.map_or(Ok(32), |size| reader.within(&size, 1..=32, "the number of bits"))?;
    Ok(id | offset << 6 | (size - 1) << 11)
}

fn read_hwreg_arguments(reader: &mut Reader<'_>) -> Outcome<[Option<Number>; 3]> {
    let (id, _) = reader.name_or_number(&operand_names().hardware_registers)?;
    if reader.eat(b')') {
        return Ok([Some(id), None, None]);
    }
    if !reader.eat(b',') {
        return Err(reader.expected(&"`,` or `)`"));
    }
    let offset = reader.number()?;
    if !reader.eat(b',') {
        return Err(reader.expected(&"`,` and the number of bits"));
    }
    let size = reader.number()?;
    reader.expect(b')')?;
    Ok([Some(id), Some(offset), Some(size)])
}

fn read_hwreg_fields(reader: &mut Reader<'_>) -> Outcome<[Option<Number>; 3]> {
    let mut fields = [None, None, None];
    while !reader.eat(b'}') {
        if fields.iter().any(Option::is_some) && !reader.eat(b',') {
            return Err(reader.expected(&"`,` or `}`"));
        }
        let word = reader.peek();
        let field = &mut fields[reader.one_of(HWREG_FIELDS.into_iter())? as usize];
        if field.is_some() && !reader.met_unknown {
            return Err(reader.repeated(&word));
        }
        reader.expect(b':')?;
        *field = Some(reader.number()?);
    }
    Ok(fields)
}

pub(super) fn print_hwreg(immediate: i64, candidate: Candidate) -> String {
    let (id, offset, size) = (immediate & 63, immediate >> 6 & 31, (immediate >> 11 & 31) + 1);
    let name = name_of(&operand_names().hardware_registers, id, candidate.alone());
    let register = name.map_or_else(|| id.to_string(), str::to_owned);
    if (offset, size) == (0, 32) {
        format!("hwreg({register})")
    } else {
        format!("hwreg({register}, {offset}, {size})")
    }
}

/// From gfx11 the message takes the bits of the operation too.
const WIDE_MESSAGES: Candidates = Candidates::since(11, 0);
const MSG_GS: i64 = 2;
const MSG_GS_DONE: i64 = 3;
const MSG_SYSMSG: i64 = 15;
const GS_OP_NOP: i64 = 0;

/// What may follow a message that is given by its name.
struct Message {
    id: i64,
    /// One of these is required, if there are any.
    operations: &'static [Name],
    has_streams: bool,
}

impl Message {
    fn new(id: i64, is_wide: bool) -> Message {
        let names = operand_names();
        let has_streams = !is_wide && matches!(id, MSG_GS | MSG_GS_DONE);
        let operations = match id {
            MSG_SYSMSG => &names.system_operations[..],
            MSG_GS if has_streams => &names.stream_operations[1..],
            MSG_GS_DONE if has_streams => &names.stream_operations[..],
            _ => &[],
        };
        Message { id, operations, has_streams }
    }

    fn takes_stream(&self, operation: i64) -> bool {
        self.has_streams && operation != GS_OP_NOP
    }
}

pub(super) fn read_sendmsg(reader: &mut Reader<'_>) -> Outcome<i64> {
    if !reader.keyword("sendmsg", b'(') {
        return reader.number_in(0..=0xffff, "the immediate");
    }
    let (names, is_wide) = (operand_names(), reader.trial.is(WIDE_MESSAGES));
    let word = reader.peek();
    let (id, is_named) = reader.name_or_number(&names.messages)?;
    let message = Message::new(reader.within(&id, 0..=if is_wide { 255 } else { 15 }, "a message")?, is_wide);
    let is_system = id.value.map_or_else(|| operation_ahead(reader).starts_with("SYSMSG"), |id| id == MSG_SYSMSG);
    let operations = if is_system { &names.system_operations } else { &names.stream_operations };
    let operation = if reader.eat(b',') { Some(reader.name_or_number(operations)?.0) } else { None };
    let stream = if reader.eat(b',') { Some(reader.number()?) } else { None };
    reader.expect(b')')?;
    if is_named {
        check_message(reader, &word, &message, operation.as_ref(), stream.as_ref())?;
    }
    let operation = operation.map_or(Ok(0), |operation| reader.within(&operation, 0..=7, "an operation"))?;
    let stream = stream.map_or(Ok(0), |stream| reader.within(&stream, 0..=3, "a stream"))?;
    Ok(message.id | operation << 4 | stream << 8)
}

fn operation_ahead<'a>(reader: &Reader<'a>) -> &'a str {
    let mut ahead = reader.cursor;
    ahead.eat(b',');
    ahead.skip_blanks();
    ahead.word()
}

fn check_message(
    reader: &Reader<'_>,
    word: &Word<'_>,
    message: &Message,
    operation: Option<&Number>,
    stream: Option<&Number>,
) -> Outcome {
    let name = word.text;
    let needs = || format!("`{name}` needs the operation {}", listed(reader.available(message.operations), "or"));
    let Some(operation) = operation else {
        return if message.operations.is_empty() { Ok(()) } else { Err(reader.invalid(&word.range, needs)) };
    };
    if message.operations.is_empty() {
        return Err(reader.invalid(&operation.range, || format!("`{name}` takes no operation")));
    }
    let Some(value) = operation.value else { return Ok(()) };
    if !message.operations.iter().any(|it| it.value == value && reader.trial.is(it.on)) {
        return Err(reader.invalid(&operation.range, needs));
    }
    match stream {
        Some(stream) if !message.takes_stream(value) => {
            Err(reader.invalid(&stream.range, || "this operation takes no stream".to_owned()))
        }
        _ => Ok(()),
    }
}

pub(super) fn print_sendmsg(immediate: i64, candidate: Candidate) -> String {
    let (immediate, is_wide) = (immediate & 0xffff, candidate.is_in(WIDE_MESSAGES));
    let (id, operation, stream) =
        if is_wide { (immediate & 255, 0, 0) } else { (immediate & 15, immediate >> 4 & 7, immediate >> 8 & 3) };
    let message = Message::new(id, is_wide);
    let name = name_of(&operand_names().messages, id, candidate.alone());
    match (name, name_of(message.operations, operation, candidate.alone())) {
        (Some(name), _) if message.operations.is_empty() && (operation, stream) == (0, 0) => format!("sendmsg({name})"),
        (Some(name), Some(it)) if message.takes_stream(operation) => format!("sendmsg({name}, {it}, {stream})"),
        (Some(name), Some(it)) if stream == 0 => format!("sendmsg({name}, {it})"),
        _ if id | operation << 4 | stream << 8 == immediate => format!("sendmsg({id}, {operation}, {stream})"),
        _ => immediate.to_string(),
    }
}

pub(super) fn read_index_mode(reader: &mut Reader<'_>) -> Outcome<i64> {
    if !reader.keyword("gpr_idx", b'(') {
        return reader.number_in(0..=15, "the mode");
    }
    let mut modes = 0;
    while !reader.eat(b')') {
        if modes != 0 && !reader.eat(b',') {
            return Err(reader.expected(&"`,` or `)`"));
        }
        let word = reader.peek();
        let mode = 1 << reader.one_of(each(&operand_names().index_modes))?;
        if modes & mode != 0 && !reader.met_unknown {
            return Err(reader.repeated(&word));
        }
        modes |= mode;
    }
    Ok(modes)
}

pub(super) fn print_index_mode(modes: i64) -> String {
    if modes & !15 != 0 {
        return format!("{modes:#x}");
    }
    let names = each(&operand_names().index_modes).enumerate().filter(|(bit, _)| modes >> bit & 1 == 1);
    format!("gpr_idx({})", names.map(|(_, name)| name).collect::<Vec<_>>().join(","))
}

/// Adds the symbols that the assembler defines for `s_version`, such as `UC_VERSION_GFX11`.
struct WithVersions<'a>(&'a dyn Scope);

impl Scope for WithVersions<'_> {
    fn value(&self, symbol: &str) -> Term {
        let names = operand_names();
        let found = names.versions.iter().chain(&names.version_flags).find(|name| name.name == symbol);
        found.map_or_else(|| self.0.value(symbol), |name| Term::Known(name.value))
    }

    fn processor(&self) -> Option<&'static Processor> {
        self.0.processor()
    }

    fn llvm(&self) -> u8 {
        self.0.llvm()
    }
}

pub(super) fn read_version(reader: &mut Reader<'_>) -> Outcome<i64> {
    let scope = WithVersions(reader.scope);
    let mut inner = Reader { scope: &scope, unset: None, ..*reader };
    let version = inner.number_in(-0x8000..=0xffff, "a version")?;
    (reader.cursor.at, reader.met_unknown, reader.unset) = (inner.cursor.at, inner.met_unknown, inner.unset);
    Ok(version)
}

pub(super) fn print_version(immediate: i64) -> String {
    let (names, immediate) = (operand_names(), immediate & 0xffff);
    let (version, flags) = (immediate & 0xff, names.version_flags.iter().filter(|flag| immediate & flag.value != 0));
    if flags.clone().fold(version, |all, flag| all | flag.value) != immediate {
        return format!("{immediate:#x}");
    }
    let first = name_of(&names.versions, version, Candidates::ALL).map_or_else(|| version.to_string(), str::to_owned);
    flags.fold(first, |text, flag| {
        if text.contains('|') { format!("({text})|{}", flag.name) } else { format!("{text}|{}", flag.name) }
    })
}
