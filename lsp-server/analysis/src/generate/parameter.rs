//! Reads one parameter of a signature, and derives its metadata as LLVM's streamer does.

use super::SignatureError;
use super::entry::ArgumentEntry;
use super::tokens::{Token, Tokens};
use super::types::{INTEGER_WORDS, Numeric, SCALARS, handle_kind};
use crate::spelling::nearest_within;

const POINTER_SIZE: u64 = 8;
const LDS_POINTER_SIZE: u64 = 4;

pub(super) struct Parameter<'a> {
    pub name: Option<Token<'a>>,
    pub alignment: u64,
    /// With an offset of 0.
    pub entry: ArgumentEntry,
}

#[derive(Default)]
struct Qualifiers<'a> {
    is_const: bool,
    is_volatile: bool,
    is_restrict: bool,
    is_pipe: bool,
    address_space: Option<Token<'a>>,
    access: Option<Token<'a>>,
}

/// The type before any `*`.
struct BaseType<'a> {
    token: Token<'a>,
    name: String,
    numeric: Option<Numeric>,
}

pub(super) fn read<'a>(tokens: &mut Tokens<'a>, is_hip: bool) -> Result<Parameter<'a>, SignatureError> {
    // `pointee` qualifies what the last `*` points to, and `own` the argument itself.
    let mut own = Qualifiers::default();
    let mut base = read_base_type(tokens, &mut own)?;
    let mut pointee: Option<Qualifiers> = None;
    let mut add_pointer = |own: &mut Qualifiers<'a>| {
        if let Some(inner) = pointee.replace(std::mem::take(own)) {
            base.name = match inner.address_space.filter(|_| !base.name.ends_with('*')) {
                Some(space) => format!("__{} {} *", bare(space.text), base.name),
                None => std::mem::take(&mut base.name) + "*",
            };
            base.numeric = Numeric::named("uintptr_t");
        }
    };
    while tokens.take_any(&["*"]).is_some() {
        add_pointer(&mut own);
        own.read(tokens)?;
    }
    if let Some(reference) = tokens.take_any(&["&"]) {
        return Err(reference.error("a kernel cannot take a reference; pass a pointer"));
    }
    let name = tokens.peek().is_name().then(|| tokens.take());
    if tokens.take_any(&["["]).is_some() {
        add_pointer(&mut own);
        if tokens.peek().text != "]" {
            tokens.take();
        }
        tokens.expect("]")?;
    }

    let (mut entry, alignment) = match pointee {
        Some(pointee) => pointer(&base, &pointee, &own, is_hip)?,
        None => value(&base, &own, is_hip)?,
    };
    entry.name = name.map(|name| name.text.to_owned());
    Ok(Parameter { name, alignment, entry })
}

fn read_base_type<'a>(
    tokens: &mut Tokens<'a>,
    qualifiers: &mut Qualifiers<'a>,
) -> Result<BaseType<'a>, SignatureError> {
    qualifiers.read(tokens)?;
    let first = tokens.peek();
    let (mut words, mut end) = (Vec::new(), first.start);
    while let Some(word) = tokens.take_any(&INTEGER_WORDS) {
        words.push(word.text);
        end = word.span().end;
        qualifiers.read(tokens)?;
    }
    if !words.is_empty() {
        let message = format!("`{}` is not a type", words.join(" "));
        let numeric = Numeric::from_integer_words(words);
        let numeric = numeric.ok_or(SignatureError { span: first.start..end, message })?;
        return Ok(BaseType { token: first, name: numeric.name(), numeric: Some(numeric) });
    }

    let tag = tokens.take_any(&["struct", "class", "union", "enum"]);
    let token = read_type_name(tokens)?;
    qualifiers.read(tokens)?;
    let numeric = match tag {
        None => Numeric::named(token.text),
        Some(tag) => Numeric::named("int").filter(|_| tag.text == "enum"),
    };
    Ok(BaseType { token, name: token.text.to_owned(), numeric })
}

/// The last word of a name such as `std::size_t`.
fn read_type_name<'a>(tokens: &mut Tokens<'a>) -> Result<Token<'a>, SignatureError> {
    loop {
        let token = tokens.take();
        if !token.is_name() {
            return Err(token.unexpected("a type"));
        }
        if tokens.take_any(&[":"]).is_none() {
            return Ok(token);
        }
        tokens.expect(":")?;
    }
}

fn pointer(
    base: &BaseType,
    pointee: &Qualifiers,
    own: &Qualifiers,
    is_hip: bool,
) -> Result<(ArgumentEntry, u64), SignatureError> {
    pointee.refuse_access()?;
    own.refuse_access()?;
    own.refuse_address_space()?;
    let address_space = match pointee.address_space.map(|token| (token, bare(token.text))) {
        None | Some((_, "global")) => "global",
        Some((_, "constant")) => "constant",
        Some((_, "local" | "shared")) => "local",
        Some((token, space)) => {
            return Err(token.error(format!(
                "a kernel's argument cannot point to {space} memory; use `__global`, `__constant` or `__local`"
            )));
        }
    };
    let mut entry = ArgumentEntry {
        type_name: Some(format!("{}*", base.name)),
        size: POINTER_SIZE,
        value_kind: "global_buffer",
        address_space: Some(address_space),
        is_const: pointee.is_const || address_space == "constant",
        is_volatile: pointee.is_volatile,
        is_restrict: own.is_restrict,
        ..ArgumentEntry::default()
    };
    if address_space == "local" {
        entry.size = LDS_POINTER_SIZE;
        entry.value_kind = "dynamic_shared_pointer";
        // Left out for a type that we do not know, so that the runtime aligns it generously.
        entry.pointee_align =
            (base.numeric.map(|numeric| numeric.layout(is_hip).1)).or((base.name == "void").then_some(1));
    }
    let alignment = entry.size;
    Ok((entry, alignment))
}

fn value(base: &BaseType, own: &Qualifiers, is_hip: bool) -> Result<(ArgumentEntry, u64), SignatureError> {
    own.refuse_address_space()?;
    let handle = if own.is_pipe { Some("pipe") } else { handle_kind(&base.name) };
    let access = match (handle, own.access.map(|token| bare(token.text))) {
        (Some("image" | "pipe"), Some("write_only")) => Some("write_only"),
        (Some("image" | "pipe"), Some("read_write")) => Some("read_write"),
        (Some("image" | "pipe"), _) => Some("read_only"),
        _ => own.refuse_access().map(|()| None)?,
    };
    let (size, alignment) = match (handle, base.numeric) {
        (Some(_), _) => (POINTER_SIZE, POINTER_SIZE),
        (None, Some(numeric)) => numeric.layout(is_hip),
        (None, None) => return Err(unknown_type(base.token)),
    };
    let entry = ArgumentEntry {
        type_name: Some(base.name.clone()),
        size,
        value_kind: handle.unwrap_or("by_value"),
        access,
        is_pipe: own.is_pipe,
        ..ArgumentEntry::default()
    };
    Ok((entry, alignment))
}

fn unknown_type(token: Token) -> SignatureError {
    let name = token.text;
    let spellings = SCALARS.iter().flat_map(|scalar| scalar.spellings.iter().copied());
    token.error(match nearest_within(name, 1, spellings.chain(["const"]).filter(|it| !it.contains(' '))) {
        _ if name == "void" => "an argument cannot be `void`; did you mean `void*`?".to_owned(),
        Some(near) => format!("unknown type `{name}`; did you mean `{near}`?"),
        None => format!("the size of `{name}` is unknown; pass a pointer to it, or its members one by one"),
    })
}

impl<'a> Qualifiers<'a> {
    fn read(&mut self, tokens: &mut Tokens<'a>) -> Result<(), SignatureError> {
        loop {
            let token = tokens.peek();
            // Outside OpenCL, words such as `local` are ordinary names.
            let is_last = matches!(tokens.peek_second().text, "," | ")" | "[");
            match bare(token.text) {
                "const" => self.is_const = true,
                "volatile" => self.is_volatile = true,
                "restrict" => self.is_restrict = true,
                _ if is_last => return Ok(()),
                "pipe" => self.is_pipe = true,
                "read_only" | "write_only" | "read_write" => self.access = Some(token),
                "global" | "constant" | "local" | "shared" | "private" | "generic" => {
                    if self.address_space.replace(token).is_some() {
                        return Err(token.error("a type has only one address space"));
                    }
                }
                _ => return Ok(()),
            }
            tokens.take();
        }
    }

    fn refuse_address_space(&self) -> Result<(), SignatureError> {
        match self.address_space.filter(|token| bare(token.text) != "private") {
            Some(token) => {
                Err(token.error(format!("only a pointer's target can be `{0}`, as in `{0} float* p`", token.text)))
            }
            None => Ok(()),
        }
    }

    fn refuse_access(&self) -> Result<(), SignatureError> {
        self.access.map_or(Ok(()), |token| Err(token.error(format!("only an image or a pipe can be `{}`", token.text))))
    }
}

/// A keyword without the underscores of its reserved spellings.
fn bare(word: &str) -> &str {
    word.strip_prefix("__").map_or(word, |rest| rest.strip_suffix("__").unwrap_or(rest))
}
