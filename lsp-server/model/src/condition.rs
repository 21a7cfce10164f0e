//! The undecidable conditions under which the assembler would read something.

use std::sync::Arc;

/// A chain of arms, innermost first. The default holds always.
#[derive(Clone, Debug, Default)]
pub struct Condition(Option<Arc<Arm>>);

#[derive(Debug)]
struct Arm {
    /// Numbers the `.if`, and the arm within it.
    id: (u32, u32),
    outer: Condition,
    is_uncalled: bool,
}

impl PartialEq for Condition {
    fn eq(&self, other: &Condition) -> bool {
        self.0.as_ref().map(|arm| arm.id) == other.0.as_ref().map(|arm| arm.id)
    }
}

impl Condition {
    pub(crate) fn arm(&self, id: (u32, u32), is_uncalled: bool) -> Condition {
        let is_uncalled = is_uncalled || self.is_uncalled();
        Condition(Some(Arc::new(Arm { id, outer: self.clone(), is_uncalled })))
    }

    pub fn is_certain(&self) -> bool {
        self.0.is_none()
    }

    /// Whether this lies in a macro that nothing calls, so that it reaches no object.
    pub fn is_uncalled(&self) -> bool {
        self.0.as_ref().is_some_and(|arm| arm.is_uncalled)
    }

    /// Whether `other` holds whenever this does.
    pub fn implies(&self, other: &Condition) -> bool {
        other.0.as_ref().is_none_or(|innermost| self.arms().any(|arm| arm.id == innermost.id))
    }

    /// Whether some build surely has both. Two separate `.if`s may never hold together.
    pub fn coexists_with(&self, other: &Condition) -> bool {
        self.is_uncalled() == other.is_uncalled() && (self.implies(other) || other.implies(self))
    }

    /// Whether no build has both.
    pub fn excludes(&self, other: &Condition) -> bool {
        if self.is_uncalled() || other.is_uncalled() {
            return !self.coexists_with(other);
        }
        self.arms().any(|arm| other.arms().any(|rival| rival.id.0 == arm.id.0 && rival.id.1 != arm.id.1))
    }

    /// Whether the innermost arms are two of one `.if`.
    pub(crate) fn is_rival_of(&self, other: &Condition) -> bool {
        self.0.as_ref().zip(other.0.as_ref()).is_some_and(|(own, rival)| own.id.0 == rival.id.0 && own.id != rival.id)
    }

    fn arms(&self) -> impl Iterator<Item = &Arm> {
        std::iter::successors(self.0.as_deref(), |arm| arm.outer.0.as_deref())
    }
}
