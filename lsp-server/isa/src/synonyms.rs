//! The names that other generations give to an instruction.

use std::sync::LazyLock;

use amdhsa_schemas::instructions::{Candidates, Mnemonic, Name, Role};
use amdhsa_schemas::retarget::retargeting;

/// What all these candidates call an instruction that has this name elsewhere.
pub(crate) fn on(name: Name, candidates: Candidates) -> Option<Name> {
    // On gfx8 `v_add_u32` has a carry, and so is no name for `v_add_nc_u32`.
    let has_carry = |name: Name, on: Candidates| {
        name.opcodes(on.preferred().alone()).any(|(opcode, _)| opcode.slot(Role::Sdst).is_some())
    };
    let carries = has_carry(name, name.candidates());
    let exact = by_table(name.text(), carries).filter(|(_, caveat)| caveat.is_none()).map(|(other, _)| other);
    let mut others = by_aliases(name).into_iter().chain(exact);
    others.find(|other| candidates.is_within(other.candidates()) && has_carry(*other, candidates) == carries)
}

/// The name itself, and then those that LLVM's aliases link it to. Names may repeat.
pub(crate) fn by_aliases(name: Name) -> Vec<Name> {
    let mut names = vec![name];
    // Two steps lead from a name of gfx12 to its alias on gfx11, and so to the one on gfx9.
    for _ in 0..2 {
        let meant: Vec<Mnemonic> = names.iter().flat_map(|name| name.meanings()).map(|(meant, _)| meant).collect();
        names.extend(meant.iter().filter_map(|meant| Name::find(meant.name())));
        names.extend(meant.iter().flat_map(|meant| aliases_of(*meant)));
    }
    let is_false = |name: &Name| retargeting().false_aliases.iter().any(|alias| alias == name.text());
    if names.iter().any(is_false) { vec![name] } else { names }
}

fn aliases_of(mnemonic: Mnemonic) -> impl Iterator<Item = Name> {
    static ALIASES: LazyLock<Vec<(Mnemonic, Name)>> = LazyLock::new(|| {
        let meanings = Name::all().flat_map(|name| name.meanings().map(move |(meant, _)| (meant, name)));
        meanings.filter(|(meant, name)| meant.name() != name.text()).collect()
    });
    ALIASES.iter().filter(move |(meant, _)| *meant == mnemonic).map(|(_, name)| *name)
}

/// The names that the table gives for this one, each with the way in which it differs.
pub(crate) fn by_table(name: &str, has_carry: bool) -> impl Iterator<Item = (Name, Option<&'static str>)> {
    let rows = retargeting().synonyms.iter().filter(move |row| has_carry || !row.needs_carry);
    let rows = rows.filter(move |row| row.names.iter().any(|it| it == name));
    rows.flat_map(|row| row.names.iter().filter_map(|name| Some((Name::find(name)?, row.caveat.as_deref()))))
}
