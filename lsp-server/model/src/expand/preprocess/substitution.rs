//! Puts arguments into the body of a preprocessor macro, and carries out `#` and `##`.

use amdhsa_syntax::cpp::{Kind, Lexer, Token};
use amdhsa_syntax::text::has_unknown;

use super::definitions::{Content, Macro, Part};
use super::expander::{Call, Expander, Halt, Item};

struct Substitution<'a, 'call> {
    called: &'a Macro,
    call: &'call Call<'a>,
    /// Each argument with its own macros replaced, once that is needed.
    expanded: Vec<Option<Vec<Item<'a>>>>,
}

impl<'a> Expander<'a, '_> {
    /// Returns the replacement, and whether a gap is left over at its end.
    pub fn substitute(&mut self, called: &'a Macro, call: &Call<'a>) -> Result<(Vec<Item<'a>>, bool), Halt> {
        self.spend(&[])?;
        Substitution { called, call, expanded: vec![None; call.arguments.len()] }.parts(&called.body, self)
    }
}

impl<'a> Substitution<'a, '_> {
    fn parts(&mut self, parts: &[Part], expander: &mut Expander<'a, '_>) -> Result<(Vec<Item<'a>>, bool), Halt> {
        let (mut out, mut has_gap, mut left_is_empty) = (Vec::<Item<'a>>::new(), false, true);
        for (index, part) in parts.iter().enumerate() {
            let is_raw = part.is_pasted || part.is_stringified || parts.get(index + 1).is_some_and(|it| it.is_pasted);
            let mut items = self.items(part, is_raw, expander)?;
            expander.spend(&items)?;
            has_gap |= part.has_gap && !part.is_pasted;
            let pastes = part.is_pasted && !left_is_empty;
            left_is_empty = items.is_empty() && !pastes;
            if pastes && self.is_variadic(part) && out.last().is_some_and(|comma| comma.token.is(",")) {
                // `, ## __VA_ARGS__` drops its comma when no such argument is given, and else pastes nothing.
                if Some(self.call.arguments.len()) < self.called.parameters {
                    out.pop();
                }
            } else if let (true, Some(left), Some(right)) = (pastes, out.last_mut(), items.first())
                && let Some(joined) = self.paste(&left.token, &right.token)
            {
                *left = joined;
                expander.spend(std::slice::from_ref(left))?;
                items.remove(0);
            } else if let Some(first) = items.first_mut() {
                let keeps_own_gap = pastes && part.has_gap && matches!(part.content, Content::Text(..));
                first.token.has_gap = std::mem::take(&mut has_gap) || keeps_own_gap;
            }
            out.append(&mut items);
        }
        Ok((out, has_gap))
    }

    fn is_variadic(&self, part: &Part) -> bool {
        let is_last = matches!(part.content, Content::Parameter(index) if Some(index + 1) == self.called.parameters);
        self.called.is_variadic && is_last && !part.is_stringified
    }

    fn items(&mut self, part: &Part, is_raw: bool, expander: &mut Expander<'a, '_>) -> Result<Vec<Item<'a>>, Halt> {
        let items = match &part.content {
            Content::Text(kind, range) => {
                let text = self.called.text.get(range.clone()).unwrap_or_default();
                vec![Item::made(*kind, text, self.call.range.clone())]
            }
            Content::Parameter(index) if is_raw => self.call.arguments.get(*index).cloned().unwrap_or_default(),
            Content::Parameter(index) => self.expanded(*index, expander)?.to_vec(),
            Content::Optional(inner) => {
                let last = self.called.parameters.unwrap_or_default().saturating_sub(1);
                if self.expanded(last, expander)?.is_empty() { Vec::new() } else { self.parts(inner, expander)?.0 }
            }
        };
        if part.is_stringified {
            return Ok(vec![Item::made(Kind::Quoted, stringified(&items), self.call.range.clone())]);
        }
        Ok(items)
    }

    fn expanded(&mut self, index: usize, expander: &mut Expander<'a, '_>) -> Result<&[Item<'a>], Halt> {
        let (Some(slot), Some(argument)) = (self.expanded.get_mut(index), self.call.arguments.get(index)) else {
            return Ok(&[]);
        };
        if slot.is_none() {
            *slot = Some(expander.expand_argument(argument)?);
        }
        Ok(slot.as_deref().unwrap_or_default())
    }

    /// `None` if the two form no single token. In assembly that is no error, and they stay apart.
    fn paste(&self, left: &Token<'_>, right: &Token<'_>) -> Option<Item<'a>> {
        let text = format!("{}{}", left.text, right.text);
        let kind = Lexer::new(&text, 0).next().filter(|token| token.range == (0..text.len()))?.kind;
        let mut joined = Item::made(kind, text, self.call.range.clone());
        joined.token.has_gap = left.has_gap;
        joined.is_final = has_unknown(&joined.token.text);
        Some(joined)
    }
}

fn stringified(items: &[Item<'_>]) -> String {
    let mut text = String::from('"');
    for (index, Item { token, .. }) in items.iter().enumerate() {
        if index > 0 && token.has_gap {
            text.push(' ');
        }
        for character in token.text.chars() {
            if token.kind == Kind::Quoted && matches!(character, '"' | '\\') {
                text.push('\\');
            }
            text.push(character);
        }
    }
    text + "\""
}
