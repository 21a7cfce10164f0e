//! A compiler's branches never repeat, since each has its own label. They read alike but for that.

use amdhsa_isa::{Candidates, Name, Role};
use amdhsa_syntax::asm::Cursor;

use crate::expand::{SymbolsAt, TEMPORARY_PREFIX};

/// All that the reading of a branch to a temporary label depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Jump {
    mnemonic: &'static str,
    /// Where its label starts and ends, from the start of the mnemonic.
    label: [usize; 2],
    asked: Candidates,
}

impl Jump {
    /// If the statement at the cursor is one, the cursor moves to its end.
    pub fn take(cursor: &mut Cursor<'_>, scope: SymbolsAt<'_>, asked: Candidates) -> Option<Jump> {
        let mut ahead = *cursor;
        let mnemonic = ahead.word();
        ahead.skip_spaces();
        let start = ahead.at;
        let label = ahead.rest().starts_with(TEMPORARY_PREFIX.as_bytes()).then(|| ahead.word())?;
        ahead.skip_spaces();
        let mnemonic = Name::find(mnemonic).filter(|name| name.symbolic_role(0) == Some(Role::Target))?;
        scope.find(label).filter(|(_, symbol)| symbol.is_only_a_label() && ahead.at_statement_end())?;
        let start = start - std::mem::replace(cursor, ahead).at;
        Some(Jump { mnemonic: mnemonic.text(), label: [start, start + label.len()], asked })
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::{Model, Options};

    #[test]
    fn branches_that_read_alike_go_each_to_its_own_place() {
        let code = ".La: s_branch .Lb\n.Lb: s_branch .La\ns_branch  .Lb\ns_branch .Lcc\n.Lcc: s_branch .Ld\ns_branch .Lz\ns_nop 0\n";
        let text = format!(".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n.Ld = 1\n.type f,@function\nf:\n{code}");
        let model = Model::new(Path::new("a.s"), text, &Options::default(), &[]);
        let listing = model.routines.listing(1, &model.assembly).unwrap();
        let written = |index| model.sources().text(listing.span(index));
        let targets: Vec<_> = listing.items.iter().filter_map(|item| item.target()).map(written).collect();
        assert_eq!(targets, [".Lb", ".La", ".Lb", ".Lcc", "s_nop 0"]);
        let faults: Vec<_> = model.faults().map(|fault| model.sources().text(fault.at)).collect();
        assert_eq!(faults, [".Lz"]);
    }
}
