//! The AMDGPU directives that stand outside any block.

use std::sync::Arc;

use amdhsa_schemas::{TopLevelDirective, top_level_directive, top_level_directives};
use amdhsa_syntax::asm::{BlockKind, expression};
use amdhsa_syntax::fault::{FaultKind, TextEdit};
use amdhsa_syntax::words::quoted;

use super::TopLevelStatement;
use super::reader::{OpenStatement, Progress, Reader, Stop};
use super::symbols::Attribute;

/// Its operands are like those of `.comm`, so the table of generic directives has them.
const LDS: &str = ".amdgpu_lds";

impl Reader<'_> {
    /// Returns false if the statement is no such directive, nor a slip for one.
    pub(super) fn amdgpu_directive(&mut self, statement: &mut OpenStatement<'_>) -> Result<bool, Stop> {
        let name = statement.word.to_ascii_lowercase();
        if let Some(directive) = self.meant_directive(&name) {
            if directive.name == LDS {
                return Ok(false);
            }
            self.known_directive(directive, &name, statement)?;
        } else if name.starts_with(".amdhsa_") {
            if !std::mem::replace(&mut self.has_stray_directives, true) {
                let message =
                    format!("{} belongs between `.amdhsa_kernel` and `.end_amdhsa_kernel`", quoted(statement.word));
                self.report.add(FaultKind::BlockStructure, statement.span(), message);
                self.out.is_incomplete = true;
            }
            statement.cursor.next_statement();
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The directive that a word in lower case is, or is a slip for.
    fn meant_directive(&self, name: &str) -> Option<&'static TopLevelDirective> {
        let may_be_slip = || (name.contains("amd") || name.starts_with(".hsa_")) && !self.out.is_incomplete;
        top_level_directive(name).or_else(|| may_be_slip().then(|| nearest(name))?)
    }

    pub(super) fn opens_block(&self, word: &str) -> bool {
        self.meant_directive(&word.to_ascii_lowercase()).is_some_and(|directive| directive.end.is_some())
    }

    /// `name` is the statement's first word in lower case.
    fn known_directive(
        &mut self,
        directive: &'static TopLevelDirective,
        name: &str,
        statement: &mut OpenStatement<'_>,
    ) -> Progress {
        let at = statement.span();
        let had_stray_directives = std::mem::take(&mut self.has_stray_directives);
        if directive.end.as_deref() == Some(name) {
            if !had_stray_directives {
                self.report.add(
                    FaultKind::BlockStructure,
                    at,
                    format!("{} has no `{}` before it", quoted(name), directive.name),
                );
            }
            self.out.is_incomplete = true;
            statement.cursor.next_statement();
            return Ok(());
        }
        if statement.word != directive.name {
            let message =
                format!("the assembler does not know {}; did you mean `{}`?", quoted(statement.word), directive.name);
            let fix = [TextEdit::replace(at, &directive.name)];
            self.report
                .add(FaultKind::BlockStructure, at, message)
                .safe_fix(format!("Change to `{}`", directive.name), fix);
        }
        if directive.name == ".amdhsa_kernel" {
            return self.descriptor(statement);
        }
        self.record(directive, statement);
        match (BlockKind::opened_by(&directive.name), &directive.end) {
            (Some(BlockKind::Metadata(format)), Some(end)) => return self.block(format, end, statement),
            (Some(BlockKind::KernelCode), Some(end)) => self.kernel_code(end, statement),
            _ if directive.name == ".amdgpu_hsa_kernel" => self.describe_v2_kernel(statement),
            _ => {}
        }
        statement.cursor.next_statement();
        Ok(())
    }

    fn describe_v2_kernel(&mut self, statement: &mut OpenStatement<'_>) {
        let name = statement.cursor.name();
        let name = statement.cursor.slice(&name);
        if self.can_define(name) {
            self.describe(name, Attribute::Function);
        }
    }

    fn record(&mut self, directive: &'static TopLevelDirective, statement: &OpenStatement<'_>) {
        let mut cursor = statement.cursor;
        let mut operands = cursor.rest_of_statement();
        while let Some((code, _)) = cursor.slice(&operands).strip_suffix("*/").and_then(|it| it.rsplit_once("/*")) {
            operands.end = operands.start + code.trim_end().len();
        }
        let term = expression::parse(&mut { statement.cursor }, &self.scope()).ok();
        let written = TopLevelStatement {
            directive,
            name_span: statement.span(),
            operands: cursor.slice(&operands).into(),
            operands_span: statement.source.blame(operands),
            value: term.as_ref().and_then(|term| term.known()),
            deferred: term.is_some_and(|term| term.is_deferred()),
            condition: self.conditions.current.clone(),
        };
        let symbols = &mut self.out.symbols;
        if let Some(id) =
            written.target_id().filter(|_| written.condition.is_certain() && symbols.target.processor.is_none())
        {
            symbols.target = self.options.target(Some(&id));
        }
        Arc::make_mut(&mut self.out.directives).push(written);
        self.passage.is_fixed = true;
    }
}

/// The directive of which `name` is a slip of the finger.
fn nearest(name: &str) -> Option<&'static TopLevelDirective> {
    let names = top_level_directives().iter().map(|directive| directive.name.as_str());
    top_level_directive(amdhsa_syntax::spelling::nearest_within(name, 2, names)?)
}
