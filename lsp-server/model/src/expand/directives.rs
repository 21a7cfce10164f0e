//! Carries out a directive by the action that its table gives.

use amdhsa_schemas::generic::{Action, GenericDirective, generic_directive, generic_directives};
use amdhsa_schemas::top_level_directives;
use amdhsa_syntax::fault::{FaultKind, TextEdit};
use amdhsa_syntax::spelling;
use amdhsa_syntax::text::{UNKNOWN, has_unknown};
use amdhsa_syntax::words::quoted;

use super::reader::{OpenStatement, Progress, Reader, Stop};
use super::rejection::foreign_character;

/// What the search for a near spelling counts for, in statements, besides one for each macro.
const SEARCH_STEPS: usize = 200;

impl Reader<'_> {
    /// Reads a statement that starts with a dot, and is no condition, definition or call.
    pub fn directive(
        &mut self,
        directive: Option<&'static GenericDirective>,
        statement: &mut OpenStatement<'_>,
    ) -> Progress {
        let time = self.passage.now;
        match directive {
            Some(directive) if !self.knows(directive) => self.unavailable_directive(directive, statement),
            Some(directive) => match directive.action {
                Action::Macro => return self.define_macro(directive, statement),
                Action::Include => return self.include(directive, statement),
                action if action.opens_repetition() => return self.repeat(directive, statement),
                _ => self.simple_directive(directive, statement)?,
            },
            None if self.amdgpu_directive(statement)? => {}
            None => return self.unknown_directive(statement),
        }
        self.trace(statement, time);
        Ok(())
    }

    /// What came after the newest LLVM of our tables is an error only if an LLVM is named.
    fn knows(&self, directive: &GenericDirective) -> bool {
        directive.is_known_to(self.options.llvm.unwrap_or(u8::MAX))
    }

    /// A directive that takes one line.
    fn simple_directive(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) -> Progress {
        match directive.action {
            Action::Assign | Action::AssignOnce => self.set(directive, statement),
            Action::Export | Action::KeepLocal | Action::Declare => self.set_binding(directive, statement),
            Action::Type => self.set_type(directive, statement),
            Action::Size => self.set_size(directive, statement),
            Action::Common | Action::LocalCommon => self.reserve(directive, statement),
            Action::PurgeMacro => self.purge_macro(directive, statement),
            Action::Section | Action::PushSection => self.named_section(directive, statement),
            Action::Fail => self.fail(directive, statement),
            // The assembler leaves the call without a look at the rest of the line.
            Action::EndRepeat if !self.calls.is_empty() => return self.exit_macro(),
            _ => {
                self.operands(directive, statement);
                self.act_without_operands(directive.action, statement)?;
            }
        }
        statement.cursor.next_statement();
        if directive.action == Action::Data {
            self.data(statement);
        }
        Ok(())
    }

    fn act_without_operands(&mut self, action: Action, statement: &OpenStatement<'_>) -> Progress {
        let lacks = match action {
            // Inside a call, the assembler takes either for its end.
            Action::ExitMacro | Action::EndMacro if !self.calls.is_empty() => {
                return self.exit_macro();
            }
            Action::ExitMacro | Action::EndMacro => Some("`.macro`"),
            Action::EndRepeat => Some("`.rept` or `.irp`"),
            Action::PreviousSection => (!self.previous_section()).then_some("change of section"),
            Action::PopSection => (!self.pop_section()).then_some("`.pushsection`"),
            Action::End if self.conditions.current.is_certain() => {
                self.passage.is_fixed = true;
                let is_inside = self.conditions.is_any_written();
                self.out.needs_whole_pass |= is_inside;
                // `.error` and then `.end` is how a source stops a build on purpose.
                if is_inside && !self.has_met_error_directive {
                    let message = "`.end` stops the assembler inside a condition, before its `.endif`";
                    self.report.add(FaultKind::Statement, statement.span(), message);
                }
                return Err(Stop::End);
            }
            Action::AltMacro | Action::NoAltMacro => {
                // The assembler finds the directive in any case, and then compares its spelling.
                self.altmacro = statement.word == ".altmacro";
                None
            }
            Action::StandardSection => {
                self.enter_section(statement.word, None);
                None
            }
            Action::Unsupported => {
                let message = format!("the assembler does not support {} for AMDGPU", quoted(statement.word));
                self.report.add(FaultKind::UnknownDirective, statement.span(), message);
                None
            }
            _ => None,
        };
        // No other file, and no arm of a condition, can have opened a body.
        let is_sure = matches!(action, Action::EndMacro | Action::EndRepeat) || self.is_surely_reached();
        if let Some(opener) = lacks.filter(|_| is_sure) {
            let message = format!("{} has no {opener} before it", quoted(statement.word));
            self.report.add(FaultKind::Statement, statement.span(), message);
        }
        Ok(())
    }

    /// Whether every build gets here, and with the values that we have.
    pub fn is_surely_reached(&self) -> bool {
        self.conditions.current.is_certain() && !self.out.is_incomplete
    }

    /// `.error` and its kin.
    fn fail(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) {
        // Where it is not reached, it may say what it likes.
        if !self.is_surely_reached() {
            return;
        }
        let (operands, true) = self.operands(directive, statement) else { return };
        let text = operands.first().map_or("", |text| statement.cursor.slice(&text.range));
        self.report.add(FaultKind::ErrorDirective, statement.span(), stop_message(text));
        self.has_met_error_directive = true;
    }

    fn unavailable_directive(&mut self, directive: &GenericDirective, statement: &mut OpenStatement<'_>) {
        let (llvm, name) = (self.options.llvm_version(), quoted(statement.word));
        let message = match llvm < directive.since_llvm {
            true => format!("LLVM {llvm} does not know {name}, which came later"),
            false => format!("LLVM {llvm} no longer knows {name}"),
        };
        self.report.add(FaultKind::UnknownDirective, statement.span(), message);
        statement.cursor.next_statement();
    }

    #[cold]
    fn unknown_directive(&mut self, statement: &mut OpenStatement<'_>) -> Progress {
        let (word, at, time) = (statement.word, statement.span(), self.passage.now);
        if self.out.is_incomplete || has_unknown(word) {
            self.unknown_call(at);
        } else if let Some(message) = foreign_character(word) {
            self.report.add(FaultKind::Statement, at, message);
        } else {
            let meant = self.nearest_directive(word)?;
            let advice = meant.as_ref().map(|name| format!("; did you mean {}?", quoted(name))).unwrap_or_default();
            let message = format!("{} is no directive or macro{advice}", quoted(word));
            let blamed = statement.source.blame(statement.start..statement.start + word.len());
            let fault = self.report.add(FaultKind::UnknownDirective, blamed, message);
            if let Some(name) = &meant {
                fault.fix(format!("Change to {}", quoted(name)), [TextEdit::replace(at, name)]);
            }
            // Reading on as if it were right keeps the lines that depend on it from being called wrong too.
            match meant.as_deref().and_then(generic_directive).filter(|it| bears_on_other_lines(it.action)) {
                Some(meant) if word.len() > ".if".len() && meant.action.is_conditional() => {
                    return self.conditional(meant, statement);
                }
                Some(meant) if word.len() > ".if".len() => return self.directive(Some(meant), statement),
                _ => {}
            }
        }
        statement.cursor.next_statement();
        self.trace(statement, time);
        Ok(())
    }

    fn nearest_directive(&mut self, word: &str) -> Result<Option<String>, Stop> {
        self.spent.steps += SEARCH_STEPS + self.out.macro_table.len();
        self.step()?;
        let mut macros: Vec<&str> = self.out.macro_table.keys().map(|name| &**name).collect();
        macros.retain(|name| name.starts_with('.') && self.is_macro(name));
        macros.sort_unstable();
        let generic = generic_directives().iter().filter(|it| !it.rare && self.knows(it)).flat_map(|it| &it.names);
        let names = generic.chain(top_level_directives().iter().map(|it| &it.name)).map(String::as_str);
        Ok(spelling::nearest(word, macros.into_iter().chain(names)).map(String::from))
    }
}

fn bears_on_other_lines(action: Action) -> bool {
    action.is_conditional()
        || action.opens_repetition()
        || matches!(action, Action::Macro | Action::Assign | Action::Include)
}

/// The message for `.error` or `#error` with this text.
pub(super) fn stop_message(text: &str) -> String {
    const LONGEST: usize = 500;
    let shown = text.get(..text.floor_char_boundary(LONGEST)).unwrap_or_default();
    let shown = shown.replace(char::is_control, " ").replace(UNKNOWN, "…");
    match shown.trim() {
        "" => "the source fails the build here".into(),
        shown => format!("the source fails the build here: {shown}{}", if text.len() > LONGEST { "…" } else { "" }),
    }
}
