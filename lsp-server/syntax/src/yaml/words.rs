//! Finds where scalars, tags and anchors end. Each scan returns the end of its token.

use memchr::memchr2;

use super::error::{Problem, SyntaxError};
use super::scanner::Scanner;

/// Bytes that continue a plain scalar in any context.
static ORDINARY: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = b'!';
    while byte <= b'~' {
        table[byte as usize] = !matches!(byte, b':' | b',' | b'[' | b']' | b'{' | b'}' | b'?');
        byte += 1;
    }
    table
};

impl Scanner<'_> {
    pub(super) fn scan_plain(&mut self) -> Result<usize, SyntaxError> {
        let start = self.position;
        let least_column = self.indents.last().map_or(0, |indent| indent + 1);
        let (mut end, mut after_break) = (start, false);
        while self.byte(self.position) != Some(b'#') {
            let word_start = self.position;
            self.skip_plain_word()?;
            if self.position > word_start {
                end = self.position;
            }
            if !self.is_blank(self.position) {
                break;
            }
            let mut ahead = self.position;
            while let Some(byte @ (b' ' | b'\t' | b'\n' | b'\r')) = self.byte(ahead) {
                if byte == b'\t' && after_break && self.column < least_column {
                    return Err(SyntaxError::new(Problem::TabIndentation, ahead..ahead + 1));
                }
                ahead += 1;
                self.column += 1;
                if matches!(byte, b'\n' | b'\r') {
                    after_break = true;
                    self.line += 1;
                    self.column = 0;
                }
            }
            if self.flow_level == 0 && self.column < least_column {
                break;
            }
            self.position = ahead;
        }
        if end == start {
            return Err(SyntaxError::new(Problem::ForbiddenCharacter, start..self.text.ceil_char_boundary(start + 1)));
        }
        // LLVM 16 and older trim only spaces.
        let kept = self.text.get(end..self.position).filter(|_| self.llvm <= 16).unwrap_or_default();
        Ok(end + kept.trim_end_matches(' ').len())
    }

    fn skip_plain_word(&mut self) -> Result<(), SyntaxError> {
        loop {
            let rest = self.text.as_bytes().get(self.position..).unwrap_or_default();
            self.skip(rest.iter().take_while(|byte| ORDINARY[usize::from(**byte)]).count());
            let (at, old_flow) = (self.position, self.llvm < 18 && self.flow_level > 0);
            let continues = match self.byte(at) {
                Some(b':') if old_flow && !self.is_blank(at + 1) && self.byte(at + 1) != Some(b',') => {
                    return Err(SyntaxError::new(Problem::ColonInFlowScalar, at..at + 1));
                }
                Some(b':' | b'?') if old_flow => false,
                Some(b':') => self.is_plain_safe(at + 1),
                _ => self.is_plain_safe(at),
            };
            match continues.then(|| self.printable_length(at)) {
                Some(length @ 1..) => self.skip(length),
                _ => return Ok(()),
            }
        }
    }

    pub(super) fn scan_double_quoted(&mut self) -> Result<usize, SyntaxError> {
        let mut at = self.position + 1;
        while let Some(found) = self.text.as_bytes().get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
            at += found;
            if self.byte(at) == Some(b'"') {
                // LLVM counts the whole scalar as one column of one line.
                self.position = at;
                self.skip(1);
                return Ok(self.position);
            }
            at += 2;
        }
        Err(self.unclosed_quote(self.position))
    }

    pub(super) fn scan_single_quoted(&mut self) -> Result<usize, SyntaxError> {
        let start = self.position;
        self.skip(1);
        loop {
            self.skip_printable(|byte| byte != b'\'');
            match self.byte(self.position) {
                None => return Err(self.unclosed_quote(start)),
                Some(b'\'') if self.byte(self.position + 1) == Some(b'\'') => self.skip(2),
                Some(b'\'') => {
                    self.skip(1);
                    return Ok(self.position);
                }
                Some(_) if self.skip_line_break() => {}
                Some(_) => {
                    let end = self.text.ceil_char_boundary(self.position + 1);
                    return Err(SyntaxError::new(Problem::ForbiddenCharacter, self.position..end));
                }
            }
        }
    }

    fn unclosed_quote(&mut self, start: usize) -> SyntaxError {
        self.position = self.text.len();
        SyntaxError::new(Problem::UnclosedQuote, start..start + 1)
    }

    pub(super) fn scan_anchor(&mut self) -> Result<usize, SyntaxError> {
        let start = self.position;
        self.skip(1);
        self.skip_printable(|byte| !b" \t[]{},:".contains(&byte));
        if self.position == start + 1 {
            return Err(SyntaxError::new(Problem::ReservedCharacter, start..self.position));
        }
        Ok(self.position)
    }

    pub(super) fn scan_tag(&mut self) -> Result<usize, SyntaxError> {
        self.skip_printable(|byte| !matches!(byte, b' ' | b'\t'));
        Ok(self.position)
    }

    /// Also queues the scalar's value.
    pub(super) fn scan_block_scalar(&mut self) -> Result<usize, SyntaxError> {
        let start = self.position;
        let folds = self.byte(start) == Some(b'>') && self.llvm >= 15;
        self.skip(1);
        let (mut chomping, mut indent) = (None, None);
        loop {
            match self.byte(self.position) {
                Some(sign @ (b'+' | b'-')) if chomping.is_none() => chomping = Some(sign),
                Some(digit @ b'1'..=b'9') if indent.is_none() => indent = Some(usize::from(digit - b'0')),
                _ => break,
            }
            self.skip(1);
        }
        let mut end = self.position;
        self.skip_spaces_and_comment();
        if !self.skip_line_break() && self.position < self.text.len() {
            return Err(SyntaxError::new(Problem::ReservedCharacter, start..start + 1));
        }

        let exit_column = self.indents.last().copied().unwrap_or(0);
        let (mut value, mut breaks, mut widest_blank, mut has_text) = (String::new(), 0, 0, false);
        loop {
            while self.byte(self.position) == Some(b' ') && indent.is_none_or(|indent| self.column < indent) {
                self.skip(1);
            }
            if self.printable_length(self.position) > 0 {
                if self.column <= exit_column {
                    break;
                }
                let misaligned = match indent {
                    None => widest_blank > self.column,
                    Some(indent) if self.column < indent && self.byte(self.position) == Some(b'#') => break,
                    Some(indent) => self.column < indent,
                };
                if misaligned {
                    return Err(SyntaxError::new(Problem::BlockScalarIndentation, self.position..self.position));
                }
                indent = Some(self.column);
                let line_start = self.position;
                self.skip_printable(|_| true);
                let line = self.text.get(line_start..self.position).unwrap_or_default();
                if folds && breaks > 0 && has_text {
                    if breaks == 1 {
                        value.push(if line.trim().is_empty() { '\n' } else { ' ' });
                    }
                    breaks -= 1;
                }
                value.extend(std::iter::repeat_n('\n', std::mem::take(&mut breaks)));
                value.push_str(line);
                has_text = has_text || !line.trim_start().is_empty();
                end = self.position;
            }
            widest_blank = widest_blank.max(self.column);
            if !self.skip_line_break() {
                break;
            }
            breaks += 1;
        }
        let kept = match chomping {
            Some(b'-') => 0,
            Some(_) => breaks.max(usize::from(self.position == self.text.len())),
            None => usize::from(!value.is_empty()),
        };
        value.extend(std::iter::repeat_n('\n', kept));
        self.block_scalars.push_back(value);
        Ok(end)
    }
}
