//! The page of an instruction: what it does, how it is written, and where it exists.

use amdhsa_isa::{Candidates, Implicit, Name, Opcode, Signature, Suffixes, describe, signatures};

use super::{code_block, page};

const MOST_FORMS: usize = 6;

/// For the likeliest of `candidates` that has it. `processor` is the one that the file names, and `written` the
/// form at the cursor, whose operands are spelt out.
pub fn instruction(
    name: Name,
    suffix: Suffixes,
    written: Option<Opcode>,
    candidates: Candidates,
    processor: Option<&str>,
) -> String {
    let is_here = name.candidates().intersects(candidates);
    let having = name.candidates() & if is_here { candidates } else { Candidates::ALL };
    let mnemonic = name.mnemonic_on(having);
    let description = mnemonic.and_then(|mnemonic| describe::instruction(mnemonic, having.preferred()));
    let mut forms = signatures(name, having);
    if forms.iter().any(|form| form.opcode.suffixes().contains(suffix)) {
        forms.retain(|form| form.opcode.suffixes().contains(suffix));
    }
    forms.sort_by_key(|form| Some(form.opcode) != written);
    let shown_on = processor.filter(|_| is_here).unwrap_or(having.preferred().name());
    let labels: Vec<_> = forms.iter().take(MOST_FORMS).map(|form| form.label.clone()).collect();
    let body = [
        processor.filter(|_| !is_here).map(|processor| format!("**Not on {processor}.**")),
        description.as_ref().map(|description| description.text.clone()),
        (!labels.is_empty()).then(|| format!("On {shown_on}:\n\n{}", code_block(&labels))),
    ];
    let alias = mnemonic.filter(|mnemonic| mnemonic.name() != name.text());
    let facts = forms.first().into_iter().flat_map(operands).chain([
        alias.map(|mnemonic| format!("Another name for `{}` on {shown_on}", mnemonic.name())),
        Some(format!("Processors: {}", name.candidates().description().trim_end_matches(" processors"))),
    ]);
    let heading = format!("**`{}`** · {}", name.text(), description.map_or("instruction", |it| it.unit));
    page(&heading, &body.into_iter().flatten().collect::<Vec<_>>().join("\n\n"), facts)
}

/// A modifier, a counter, a special register or a name that an operand takes.
pub fn operand_word(word: &str) -> Option<String> {
    Some(page(&format!("**`{word}`**"), describe::word(word)?, []))
}

fn operands(form: &Signature) -> impl Iterator<Item = Option<String>> {
    let operands = form.parameters.iter().filter(|parameter| parameter.role.modifier().is_none());
    let named = operands.map(|operand| Some(format!("`{}`: {}", operand.role.name(), operand.text)));
    // Every vector instruction reads EXEC, and most read MODE.
    let read = form.opcode.implicit_reads() - Implicit::EXEC - Implicit::MODE;
    named.chain([unnamed("reads", read), unnamed("writes", form.opcode.implicit_writes())])
}

fn unnamed(verb: &str, registers: Implicit) -> Option<String> {
    let names: Vec<_> = registers.iter_names().map(|(name, _)| name).collect();
    (!names.is_empty()).then(|| format!("Also {verb} {}", names.join(" and ")))
}
