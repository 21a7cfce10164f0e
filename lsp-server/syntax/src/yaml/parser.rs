//! Builds nodes from tokens, taking and refusing what `yaml::Document` and `yaml::Input` do.
//! It stops at the first fault that leaves the structure in doubt; `recovery` takes over from there.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::decode;
use super::error::{Context, FlowContext, Problem, SyntaxError};
use super::scalar::{self, Tag};
use super::scanner::{Scanner, Token, TokenKind};
use super::tree::{BARE, DAMAGED, DECODED, Kind, RawNode, SHADOWED, Style};
use crate::limits;
use crate::text::has_unknown;

/// A little less than is usual, so that the nodes seldom have to move.
const BYTES_A_NODE: usize = 10;

#[derive(Default)]
pub(super) struct Document {
    pub nodes: Vec<RawNode>,
    pub decoded: FxHashMap<u32, String>,
    /// Faults of single nodes, which leave the structure clear.
    pub faults: Vec<SyntaxError>,
    /// Where LLVM stops reading.
    pub end: usize,
}

pub(super) fn parse(text: &str, llvm: u8) -> Result<Document, Box<(SyntaxError, Context)>> {
    let mut parser = Parser {
        scanner: Scanner::new(text, llvm),
        document: Document { nodes: Vec::with_capacity(text.len() / BYTES_A_NODE), ..Document::default() },
        has_unknowns: has_unknown(text),
        tag_handles: Vec::new(),
        keys: Vec::new(),
        key_index: None,
        depth: 0,
        flow: None,
        multiline_key: None,
        previous: Token { kind: TokenKind::DocumentStart, start: 0, end: 0 },
    };
    match parser.first_document() {
        Ok(()) => Ok(Document { end: parser.scanner.unread_from(), ..parser.document }),
        Err(fault) => {
            let Parser { flow, previous, multiline_key, .. } = parser;
            Err(Box::new((fault, Context { flow, previous, multiline_key, read_until: parser.scanner.position })))
        }
    }
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    document: Document,
    has_unknowns: bool,
    tag_handles: Vec<&'a str>,
    /// The keys of all open maps.
    keys: Vec<u32>,
    /// The node of the latest key.
    key_index: Option<usize>,
    depth: usize,
    flow: Option<FlowContext>,
    multiline_key: Option<usize>,
    /// The last token taken that has text.
    previous: Token,
}

impl Parser<'_> {
    fn first_document(&mut self) -> Result<(), SyntaxError> {
        loop {
            self.directives()?;
            self.take_if(TokenKind::DocumentStart)?;
            self.node()?;
            if self.document.nodes.first().is_none_or(|root| root.kind != Kind::Empty) {
                return Ok(());
            }
            self.document.nodes.clear();
            while self.take_if(TokenKind::DocumentEnd)? {}
            let next = self.scanner.peek()?;
            match next.kind {
                TokenKind::StreamEnd | TokenKind::Abandoned => return Ok(()),
                TokenKind::Colon | TokenKind::BlockEnd => return Err(unexpected(next)),
                _ => {}
            }
        }
    }

    fn directives(&mut self) -> Result<(), SyntaxError> {
        let mut last = None;
        while self.take_if(TokenKind::Directive)? {
            let directive = self.scanner.text.get(self.previous.range()).unwrap_or_default();
            self.tag_handles.extend(directive.split_whitespace().nth(1));
            last = Some(self.previous);
        }
        match last {
            Some(directive) if !self.take_if(TokenKind::DocumentStart)? => {
                Err(SyntaxError::new(Problem::DirectiveWithoutStart, directive.range()))
            }
            _ => Ok(()),
        }
    }

    fn take(&mut self, token: Token) {
        if token.start < token.end {
            self.previous = token;
        }
        self.scanner.advance();
    }

    #[inline(always)]
    fn take_if(&mut self, kind: TokenKind) -> Result<bool, SyntaxError> {
        let token = self.scanner.peek()?;
        if token.kind == kind {
            self.take(token);
        }
        Ok(token.kind == kind)
    }

    /// Adds one node, or none if LLVM has abandoned the text.
    fn node(&mut self) -> Result<(), SyntaxError> {
        let (mut tag, mut anchor) = (None, None);
        let mut token = self.scanner.peek()?;
        while let TokenKind::Tag | TokenKind::Anchor = token.kind {
            let property = if token.kind == TokenKind::Tag { &mut tag } else { &mut anchor };
            if property.replace(token).is_some() {
                return Err(unexpected(token));
            }
            self.take(token);
            token = self.scanner.peek()?;
        }
        match token.kind {
            TokenKind::Scalar(style) => self.scalar(token, style, tag),
            TokenKind::Alias => {
                self.take(token);
                self.note(Problem::Alias, token.range());
                self.push(Kind::Unknown, Style::Plain, token.range());
            }
            TokenKind::BlockMapStart => self.collection(token, Kind::Map, Self::block_map)?,
            TokenKind::FlowMapStart => self.collection(token, Kind::Map, Self::flow_map)?,
            TokenKind::BlockListStart => self.collection(token, Kind::List, Self::block_list)?,
            TokenKind::FlowListStart => self.collection(token, Kind::List, Self::flow_list)?,
            TokenKind::Dash => self.collection(token, Kind::List, Self::dashed_items)?,
            TokenKind::Key => {
                if let Some(property) = tag.or(anchor).filter(|_| self.flow.is_none()) {
                    self.note(Problem::PropertyWithoutValue, property.range());
                }
                self.collection(token, Kind::Map, Self::entry)?;
            }
            TokenKind::Abandoned => {}
            TokenKind::Comma | TokenKind::FlowListEnd | TokenKind::FlowMapEnd if self.depth == 0 => {
                return Err(unexpected(token));
            }
            _ => self.empty(),
        }
        Ok(())
    }

    fn push(&mut self, kind: Kind, style: Style, range: Range<usize>) -> &mut RawNode {
        let next = self.document.nodes.len() as u32 + 1;
        let (start, end) = (range.start as u32, range.end as u32);
        self.document.nodes.push_mut(RawNode { start, end, next, kind, style, tag: Tag::None, flags: 0 })
    }

    fn empty(&mut self) {
        self.push(Kind::Empty, Style::Plain, self.previous.end..self.previous.end);
    }

    fn note(&mut self, problem: Problem, at: Range<usize>) {
        if self.document.faults.len() <= limits::DIAGNOSTICS {
            self.document.faults.push(SyntaxError::new(problem, at));
        }
    }

    fn scalar(&mut self, token: Token, style: Style, tag_token: Option<Token>) {
        self.take(token);
        let quote = usize::from(matches!(style, Style::SingleQuoted | Style::DoubleQuoted));
        let inner = token.start + quote..token.end - quote;
        let text = self.scanner.text.get(inner.clone()).unwrap_or_default();
        let mut known = !(self.has_unknowns && has_unknown(text));
        let decoded = if style == Style::Block {
            self.scanner.block_scalars.pop_front()
        } else if known && decode::is_needed(text, style) {
            let decoded = decode::decode(text, style, self.scanner.llvm);
            known = decoded.is_ok();
            decoded.map_err(|at| self.note(Problem::UnknownEscape, inner.start + at.start..inner.start + at.end)).ok()
        } else {
            None
        };
        // LLVM takes the text of a key, and never looks at its tag.
        let tag = tag_token
            .filter(|_| self.key_index != Some(self.document.nodes.len()))
            .map_or(Some(Tag::None), |tag| self.tag(tag));
        if let Some(tag @ (Tag::Integer | Tag::Boolean | Tag::Float)) = tag
            && known
            && scalar::typed(decoded.as_deref().unwrap_or(text), tag, self.scanner.llvm).is_none()
        {
            self.note(Problem::TagMismatch(tag), token.range());
            known = false;
        }
        let index = self.document.nodes.len() as u32;
        let kind = if known && tag.is_some() { Kind::Scalar } else { Kind::Unknown };
        let node = self.push(kind, style, token.range());
        node.tag = tag.unwrap_or_default();
        if let Some(decoded) = decoded {
            node.flags |= DECODED;
            self.document.decoded.insert(index, decoded);
        }
    }

    fn tag(&mut self, token: Token) -> Option<Tag> {
        let name = self.scanner.text.get(token.range())?;
        let handle = name.get(..=name.rfind('!')?)?;
        if handle == "!" || name.starts_with("!!") || self.tag_handles.contains(&handle) {
            return Some(Tag::named(name));
        }
        self.note(Problem::UndeclaredTagHandle, token.range());
        None
    }

    fn collection(
        &mut self,
        first: Token,
        kind: Kind,
        content: fn(&mut Self) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        if self.depth >= limits::NESTING {
            return Err(SyntaxError::new(Problem::TooDeep, first.range()));
        }
        let (index, first_key, outer_flow) = (self.document.nodes.len(), self.keys.len(), self.flow);
        let is_flow = matches!(first.kind, TokenKind::FlowListStart | TokenKind::FlowMapStart);
        self.push(kind, if is_flow { Style::Flow } else { Style::Block }, first.range());
        if is_flow {
            self.flow = Some(FlowContext { opener: first.start, entry: first.end });
        }
        if !matches!(first.kind, TokenKind::Dash | TokenKind::Key) {
            self.take(first);
        }
        self.depth += 1;
        content(self)?;
        self.depth -= 1;
        self.flow = outer_flow;
        let has_unknown_key = self.check_keys(first_key);
        let next = self.document.nodes.len() as u32;
        if let Some(node) = self.document.nodes.get_mut(index) {
            node.next = next;
            node.end = node.end.max(self.previous.end as u32);
            node.flags |= if has_unknown_key { DAMAGED } else { 0 };
        }
        Ok(())
    }

    fn block_map(&mut self) -> Result<(), SyntaxError> {
        loop {
            while let Some([key, value]) = self.scanner.take_usual_entry() {
                self.keys.push(self.document.nodes.len() as u32);
                self.push(Kind::Scalar, Style::Plain, key.range());
                self.push(Kind::Scalar, Style::Plain, value.range());
                self.previous = value;
            }
            if !starts_entry(self.scanner.peek()?) {
                return self.close(TokenKind::BlockEnd);
            }
            self.entry()?;
        }
    }

    fn flow_map(&mut self) -> Result<(), SyntaxError> {
        loop {
            self.skip_commas()?;
            let token = self.scanner.peek()?;
            if !starts_entry(token) {
                return self.close(TokenKind::FlowMapEnd);
            }
            self.flow = self.flow.map(|flow| FlowContext { entry: token.start, ..flow });
            self.entry()?;
        }
    }

    fn block_list(&mut self) -> Result<(), SyntaxError> {
        self.dashed_items()?;
        self.close(TokenKind::BlockEnd)
    }

    fn dashed_items(&mut self) -> Result<(), SyntaxError> {
        while self.take_if(TokenKind::Dash)? {
            self.multiline_key = None;
            self.node()?;
        }
        Ok(())
    }

    fn flow_list(&mut self) -> Result<(), SyntaxError> {
        self.skip_commas()?;
        loop {
            if !matches!(self.scanner.peek()?.kind, TokenKind::FlowListEnd | TokenKind::Abandoned) {
                self.node()?;
            }
            if !self.skip_commas()? {
                return self.close(TokenKind::FlowListEnd);
            }
        }
    }

    fn skip_commas(&mut self) -> Result<bool, SyntaxError> {
        let mut found = false;
        while self.take_if(TokenKind::Comma)? {
            self.flow = self.flow.map(|flow| FlowContext { entry: self.previous.end, ..flow });
            found = true;
        }
        Ok(found)
    }

    fn close(&mut self, end: TokenKind) -> Result<(), SyntaxError> {
        let token = self.scanner.peek()?;
        if self.take_if(end)? || token.kind == TokenKind::Abandoned { Ok(()) } else { Err(unexpected(token)) }
    }

    fn entry(&mut self) -> Result<(), SyntaxError> {
        self.take_if(TokenKind::Key)?;
        let (first, key) = (self.scanner.peek()?, self.document.nodes.len());
        self.key_index = Some(key);
        self.node()?;
        let is_scalar =
            |node: &&mut RawNode| matches!(node.kind, Kind::Scalar | Kind::Unknown) && node.style != Style::Block;
        let next = self.scanner.peek()?;
        let Some(key_node) = self.document.nodes.get_mut(key).filter(is_scalar) else {
            return Err(SyntaxError::new(Problem::KeyNotScalar, first.start..self.previous.end.max(first.start)));
        };
        self.keys.push(key as u32);
        if key_node.style == Style::Plain && key_node.flags & DECODED != 0 {
            self.multiline_key = Some(first.start);
        }
        match next.kind {
            TokenKind::Colon => self.take(next),
            TokenKind::BlockEnd | TokenKind::FlowMapEnd | TokenKind::Key | TokenKind::Comma | TokenKind::Abandoned => {
                key_node.flags |= BARE;
                self.empty();
                return Ok(());
            }
            _ => return Err(SyntaxError::new(Problem::MissingColon, first.start..self.previous.end)),
        }
        let value = self.scanner.peek()?;
        match value.kind {
            TokenKind::BlockEnd | TokenKind::Key => self.empty(),
            _ => self.node()?,
        }
        if self.document.nodes.len() < key + 2 { Err(unexpected(self.scanner.peek()?)) } else { Ok(()) }
    }

    /// Finds repeats among the keys of the map that just ended. Returns whether one of its keys is unknown.
    fn check_keys(&mut self, first: usize) -> bool {
        let Document { nodes, decoded, .. } = &self.document;
        let name = |index: u32| {
            let node = nodes.get(index as usize).filter(|node| node.kind == Kind::Scalar)?;
            if node.flags & DECODED != 0 {
                return decoded.get(&index).map(String::as_bytes);
            }
            let quote = usize::from(node.style != Style::Plain);
            self.scanner.text.as_bytes().get(node.start as usize + quote..node.end as usize - quote)
        };
        let keys = self.keys.get_mut(first..).unwrap_or_default();
        // A bit for each likely name spares nearly every map the sort.
        let (mut seen, mut may_repeat, mut has_unknown_key) = (0u128, false, false);
        for key in keys.iter() {
            let Some(name) = name(*key) else {
                has_unknown_key = true;
                continue;
            };
            let bit = 1 << ((name.len() * 29 + name.get(1).map_or(0, |byte| usize::from(*byte))) % 128);
            may_repeat |= seen & bit != 0;
            seen |= bit;
        }
        let mut repeats = Vec::new();
        if may_repeat {
            keys.sort_unstable_by_key(|key| (name(*key), *key));
            let same = |[earlier, later]: &&[u32; 2]| name(*earlier).is_some() && name(*earlier) == name(*later);
            repeats.extend(keys.array_windows().filter(same).copied());
            repeats.sort_unstable_by_key(|[_, later]| *later);
        }
        self.keys.truncate(first);
        self.report_repeats(&repeats);
        has_unknown_key
    }

    fn report_repeats(&mut self, repeats: &[[u32; 2]]) {
        let range = |nodes: &[RawNode], index: u32| {
            nodes.get(index as usize).map_or(0..0, |node| node.start as usize..node.end as usize)
        };
        // Several repeats come from one mistake: a missing dash has merged two maps.
        let merged = repeats.len() >= 3;
        for [earlier, later] in repeats.iter().take(if merged { 1 } else { repeats.len() }) {
            let first = range(&self.document.nodes, *earlier);
            self.note(Problem::DuplicateKey { first, merged }, range(&self.document.nodes, *later));
        }
        for [earlier, _] in repeats {
            if let Some(node) = self.document.nodes.get_mut(*earlier as usize) {
                node.flags |= SHADOWED;
            }
        }
    }
}

fn starts_entry(token: Token) -> bool {
    matches!(token.kind, TokenKind::Key | TokenKind::Scalar(Style::Plain | Style::SingleQuoted | Style::DoubleQuoted))
}

fn unexpected(token: Token) -> SyntaxError {
    SyntaxError::new(Problem::Unexpected(token.kind), token.range())
}
