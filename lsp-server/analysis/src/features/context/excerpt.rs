//! A stretch of a file as it is now, ready to be read as statements.

use std::borrow::Cow;
use std::ops::Range;

use amdhsa_schemas::Format;

use super::{around, clamp, in_file};
use crate::asm::{BlockKind, Statement, Statements, Token};
use crate::model::Block;
use crate::text::Position;
use crate::{Language, Location, Model};

/// The bytes read on each side of what is asked for. Beyond them, the model says which block is open.
const REACH: usize = 16 << 10;

pub struct Excerpt<'a> {
    pub model: &'a Model,
    pub at: Location,
    /// Empty unless the file is assembly.
    text: Cow<'a, str>,
    /// The block that is open at its start.
    block: Option<BlockKind>,
}

/// A cursor, and the statement that holds it.
pub struct Spot<'a> {
    pub model: &'a Model,
    pub excerpt: &'a Excerpt<'a>,
    pub position: Position,
    pub statement: Statement<'a>,
}

impl<'a> Excerpt<'a> {
    pub fn around(model: &'a Model, position: Position) -> Excerpt<'a> {
        Excerpt::covering(model, around(model, position, 0))
    }

    pub fn covering(model: &'a Model, at: Location) -> Excerpt<'a> {
        if !model.language().has_statements() {
            let block = model.block_at(at.start_position()).or(model.blocks().first());
            return Excerpt { model, at, text: "".into(), block: block.map(kind_of) };
        }
        let edge = |offset: usize| clamp(model, Position { file: at.file, offset });
        let earliest = edge(at.start.saturating_sub(REACH));
        // A block can be megabytes with no boundary inside.
        let is_in_block =
            model.block_at(earliest).is_some_and(|it| model.locate(it.span).start + REACH < earliest.offset);
        let line_start = || model.sources().line_at(at.file, earliest.offset).start;
        let start = edge(if is_in_block { line_start() } else { model.statement_boundary(earliest) });
        let at = in_file(at.file, start.offset..edge(at.end.saturating_add(REACH)).offset);
        let descriptor = || model.descriptor_at(start).map(|_| BlockKind::Descriptor);
        let block = model.block_at(start).map(kind_of).or_else(descriptor).filter(|_| start.offset > 0);
        Excerpt { model, at, text: model.sources().slice(at), block }
    }

    /// Just `at`, which starts outside any comment or block.
    pub fn from_statement(model: &'a Model, at: Location) -> Excerpt<'a> {
        Excerpt { model, at, text: model.sources().slice(at), block: None }
    }

    pub fn spot(&'a self, position: Position) -> Spot<'a> {
        let position = clamp(self.model, position);
        Spot { model: self.model, excerpt: self, position, statement: self.statements().at(position.offset) }
    }

    pub fn statements(&self) -> Statements<'_> {
        let is_preprocessed = self.model.language() == Language::PreprocessedAssembly;
        Statements::new("").preprocessed(is_preprocessed).inside(self.block).continued_by(self.at.start, &self.text)
    }

    pub fn statements_after(&self, statement: &Statement<'_>) -> Statements<'_> {
        self.statements().after(statement)
    }

    /// The statements that have a byte in `range`.
    pub fn statements_in(&self, range: Range<usize>) -> impl Iterator<Item = Statement<'_>> {
        let mut statements = self.statements();
        statements.skip_to(range.start);
        statements.take_while(move |statement| statement.start < range.end)
    }

    /// The statements whose text holds `wanted`. The others are passed over quickly.
    pub fn statements_holding<'b>(&'b self, wanted: &str) -> impl Iterator<Item = Statement<'b>> + use<'b> {
        let (mut statements, finder) = (self.statements(), memchr::memmem::Finder::new(wanted).into_owned());
        std::iter::from_fn(move || {
            let rest = self.text.as_bytes().get(statements.offset() - self.at.start..)?;
            statements.skip_to(statements.offset() + finder.find(rest)?);
            statements.next()
        })
    }

    /// The statements that open and close the block around `offset`, as far as they are in sight.
    pub fn block_around(&self, offset: usize) -> (Option<Statement<'_>>, Option<Statement<'_>>) {
        let mut before = None;
        for statement in self.statements_holding("amd").filter(Statement::bounds_block) {
            if statement.start > offset {
                return (before, Some(statement));
            }
            before = Some(statement);
        }
        (before, None)
    }
}

impl<'a> Spot<'a> {
    pub fn offset(&self) -> usize {
        self.position.offset
    }

    /// The word that the cursor is in, or at either edge of.
    pub fn word(&self) -> Option<Token<'a>> {
        self.statement.word_at(self.offset())
    }

    /// What a completion replaces: the word, or nothing.
    pub fn replaced(&self) -> Location {
        let before = self.statement.slice(self.statement.start..self.offset());
        let lone_backslash = self.offset() - usize::from(before.ends_with('\\'))..self.offset();
        self.locate(self.word().map_or(lone_backslash, |word| word.range()))
    }

    /// The part of the word before the cursor.
    pub fn typed(&self) -> &'a str {
        self.statement.slice(self.replaced().start..self.offset())
    }

    /// How many operands come before the cursor's. There is none on the labels or the first word.
    pub fn operand_index(&self) -> Option<usize> {
        let first_operand = self.statement.operands().next();
        let head = self.statement.code().take_while(|token| Some(*token) != first_operand).last()?;
        if self.offset() <= head.end() || head.text == ":" {
            return None;
        }
        let (mut commas, mut depth) = (0, 0usize);
        for token in self.statement.operands().take_while(|token| token.end() <= self.offset()) {
            match token.text {
                "(" | "[" => depth += 1,
                ")" | "]" => depth = depth.saturating_sub(1),
                "," if depth == 0 => commas += 1,
                _ => {}
            }
        }
        Some(commas)
    }

    pub fn locate(&self, range: Range<usize>) -> Location {
        in_file(self.position.file, range)
    }

    pub fn position_of(&self, offset: usize) -> Position {
        Position { offset, ..self.position }
    }

    /// The format of the metadata that holds the cursor.
    pub fn format(&self) -> Option<Format> {
        match self.statement.block? {
            BlockKind::Metadata(format) => Some(format),
            _ => None,
        }
    }

    /// Whether the cursor is among statements, rather than in YAML.
    pub fn is_in_assembly(&self) -> bool {
        self.model.language().has_statements() && !self.statement.block.is_some_and(BlockKind::holds_yaml)
    }
}

fn kind_of(block: &Block) -> BlockKind {
    BlockKind::Metadata(block.format)
}
