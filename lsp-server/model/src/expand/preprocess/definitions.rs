//! The preprocessor's macros, and what each name means at each offset of the preprocessed text.

use std::ops::Range;
use std::sync::Arc;

use amdhsa_syntax::cpp::{Kind, Lexer, Token};
use amdhsa_syntax::limits;
use amdhsa_syntax::words::quoted;
use rustc_hash::FxHashMap;

use crate::target::Target;

#[derive(Clone, Debug)]
pub(super) enum Definition {
    Macro(Arc<Macro>),
    Line,
    File,
    Counter,
    Undefined,
    /// An undecidable arm has changed it, or it depends on what we were not told.
    Unknown,
}

#[derive(Debug, Default)]
pub(super) struct Macro {
    /// How many it has, if it is written with parentheses.
    pub parameters: Option<usize>,
    /// The last parameter takes all further arguments.
    pub is_variadic: bool,
    pub body: Vec<Part>,
    /// What the ranges in `body` index.
    pub text: String,
}

#[derive(Debug)]
pub(super) struct Part {
    pub content: Content,
    pub has_gap: bool,
    /// It follows `#`.
    pub is_stringified: bool,
    /// It follows `##`.
    pub is_pasted: bool,
}

#[derive(Debug)]
pub(super) enum Content {
    Text(Kind, Range<usize>),
    Parameter(usize),
    /// `__VA_OPT__(…)`.
    Optional(Vec<Part>),
}

/// A message, and the token that it is about.
pub(super) type Flaw = (Range<usize>, String);

impl Macro {
    /// Reads what follows the name in a `#define`.
    pub fn parse(mut tokens: &[Token<'_>]) -> Result<Macro, Flaw> {
        let (mut made, mut names) = (Macro::default(), FxHashMap::default());
        if let Some(open) = tokens.first().filter(|open| open.is("(") && !open.has_gap) {
            tokens.split_off_first();
            made.read_parameters(open, &mut tokens, &mut names)?;
        }
        made.body = made.parts(tokens, &names, made.is_variadic)?;
        Ok(made)
    }

    fn read_parameters<'a>(
        &mut self,
        open: &Token<'_>,
        tokens: &mut &'a [Token<'_>],
        names: &mut FxHashMap<&'a str, usize>,
    ) -> Result<(), Flaw> {
        let mut next =
            || tokens.split_off_first().ok_or((open.range.clone(), "these parameters have no `)`".to_owned()));
        let mut token = next()?;
        while !(names.is_empty() && token.is(")")) {
            self.is_variadic = token.is("...");
            if token.kind != Kind::Name && !self.is_variadic {
                return Err((token.range.clone(), "expected the name of a parameter".into()));
            }
            if names.insert(if self.is_variadic { "__VA_ARGS__" } else { &token.text }, names.len()).is_some() {
                return Err((token.range.clone(), format!("two parameters are named {}", quoted(&token.text))));
            }
            token = next()?;
            if token.is("...") && !self.is_variadic {
                self.is_variadic = true;
                token = next()?;
            }
            match &*token.text {
                ")" => break,
                "," if !self.is_variadic => token = next()?,
                _ => return Err((token.range.clone(), "expected `,` or `)` after a parameter".into())),
            }
        }
        self.parameters = Some(names.len());
        Ok(())
    }

    fn parts(
        &mut self,
        mut tokens: &[Token<'_>],
        names: &FxHashMap<&str, usize>,
        allows_optional: bool,
    ) -> Result<Vec<Part>, Flaw> {
        if let Some(paste) = [tokens.first(), tokens.last()].into_iter().flatten().find(|token| token.is("##")) {
            return Err((paste.range.clone(), "`##` needs a token on each side".into()));
        }
        let is_optional = |token: &Token<'_>| allows_optional && token.is("__VA_OPT__");
        let (mut parts, mut is_pasted) = (Vec::new(), false);
        while let Some(mut token) = tokens.split_off_first() {
            if token.is("##") {
                is_pasted = true;
                continue;
            }
            let has_gap = token.has_gap;
            // Before anything else, `#` is left for the assembler.
            let operand =
                tokens.first().filter(|it| token.is("#") && (names.contains_key(&*it.text) || is_optional(it)));
            if let Some(operand) = operand {
                token = operand;
                tokens.split_off_first();
            }
            let content = if let Some(index) = names.get(&*token.text) {
                Content::Parameter(*index)
            } else if is_optional(token) {
                let inner = parenthesised(&mut tokens)
                    .ok_or((token.range.clone(), "`__VA_OPT__` needs text in parentheses".to_owned()))?;
                Content::Optional(self.parts(inner, names, false)?)
            } else {
                self.spell(token, matches!(parts.last(), Some(Part { content: Content::Text(..), .. })) && !is_pasted)
            };
            let is_pasted = std::mem::take(&mut is_pasted);
            parts.push(Part { content, has_gap, is_stringified: operand.is_some(), is_pasted });
        }
        Ok(parts)
    }

    /// Tokens touch in `text` only if they do as written, since that decides how they are printed.
    fn spell(&mut self, token: &Token<'_>, follows_text: bool) -> Content {
        if token.has_gap || !follows_text {
            self.text.push(' ');
        }
        self.text.push_str(&token.text);
        Content::Text(token.kind, self.text.len() - token.text.len()..self.text.len())
    }
}

/// Takes a group in parentheses from the front, and returns what is inside.
pub(super) fn parenthesised<'a, 'text>(tokens: &mut &'a [Token<'text>]) -> Option<&'a [Token<'text>]> {
    tokens.first().filter(|open| open.is("("))?;
    let mut depth = 0;
    let close = tokens.iter().position(|token| {
        depth = depth + usize::from(token.is("(")) - usize::from(token.is(")"));
        depth == 0
    })?;
    tokens.split_off(..=close)?.get(1..close)
}

#[derive(Debug, Default)]
pub(super) struct Definitions {
    /// Each meaning of a name, with the offset from which it holds.
    by_name: FxHashMap<Box<str>, Vec<(usize, Definition)>>,
    /// For each first byte, a bit for each length that a name has. It spares most words a look-up.
    lengths: Vec<u64>,
    /// From here on, any name in capitals may be a macro of a header that is missing.
    pub header_missing_at: Option<usize>,
    pub count: usize,
}

impl Definitions {
    /// What clang defines for AMDGPU, as far as assembly has a use for it, and then the command line's macros.
    pub fn predefined(target: &Target, llvm: u8, given: &[(String, String)]) -> Definitions {
        let mut definitions = Definitions { lengths: vec![0; 256], ..Definitions::default() };
        for name in ["__ASSEMBLER__", "__AMD__", "__AMDGCN__", "__AMDGPU__", "__ELF__", "__clang__", "__llvm__"] {
            definitions.predefine(name, "1");
        }
        definitions.predefine("__clang_major__", &llvm.to_string());
        definitions.predefine("_Pragma(text)", "");
        definitions.set("__LINE__", 0, Definition::Line);
        definitions.set("__FILE__", 0, Definition::File);
        definitions.set("__COUNTER__", 0, Definition::Counter);
        for name in ["__amdgcn_processor__", "__amdgcn_target_id__", "__DATE__", "__TIME__", "__FILE_NAME__"] {
            definitions.set(name, 0, Definition::Unknown);
        }
        if let Some(processor) = target.processor {
            let names = |it: &amdhsa_schemas::Processor| {
                [format!("__{}__", it.name.replace('-', "_")), format!("__GFX{}__", it.major())]
            };
            for name in amdhsa_schemas::processors().iter().flat_map(names) {
                definitions.set(&name, 0, Definition::Undefined);
            }
            for name in names(processor) {
                definitions.predefine(&name, "1");
            }
            definitions.predefine("__amdgcn_processor__", &format!("\"{}\"", processor.name));
        }
        for (name, text) in given {
            definitions.predefine(name, text);
        }
        definitions
    }

    /// As `-D`, whose name may have parameters.
    fn predefine(&mut self, name: &str, text: &str) {
        let line = format!("{name} {text}");
        let tokens: Vec<_> = Lexer::new(&line, 0).take(limits::LINE_TOKENS + 1).collect();
        if let Some((name, rest)) = tokens.split_first() {
            let parsed = Macro::parse(rest).ok().filter(|_| tokens.len() <= limits::LINE_TOKENS);
            self.set(&name.text, 0, parsed.map_or(Definition::Unknown, |it| Definition::Macro(Arc::new(it))));
        }
    }

    pub fn set(&mut self, name: &str, offset: usize, definition: Definition) {
        if let Some(lengths) = name.bytes().next().and_then(|first| self.lengths.get_mut(usize::from(first))) {
            *lengths |= length_bit(name.len());
        }
        self.by_name.entry(name.into()).or_default().push((offset, definition));
        self.count += 1;
    }

    /// `None` if the file says nothing of this name, so that the command line still may.
    pub fn at(&self, name: &str, offset: usize) -> Option<&Definition> {
        let history = self.by_name.get(name).map_or(&[][..], Vec::as_slice);
        let (earlier, _) = history.split_at(history.partition_point(|(from, _)| *from <= offset));
        let may_be_in_header = || {
            self.header_missing_at.is_some_and(|at| at <= offset)
                && name.len() > 1
                && !name.contains(char::is_lowercase)
        };
        earlier.last().map(|(_, definition)| definition).or_else(|| may_be_in_header().then_some(&Definition::Unknown))
    }

    /// A quick test, which most names that are no macro fail.
    #[inline(always)]
    pub fn may_hold(&self, first: u8, length: usize) -> bool {
        let has_length = self.lengths.get(usize::from(first)).is_some_and(|lengths| lengths & length_bit(length) != 0);
        has_length || (self.header_missing_at.is_some() && (first.is_ascii_uppercase() || first == b'_'))
    }
}

#[inline(always)]
fn length_bit(length: usize) -> u64 {
    1 << (length % 64)
}
