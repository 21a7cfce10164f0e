//! The places in a kernel that read or write a register, under any of its names.

use std::collections::BTreeMap;
use std::ops::Range;

use amdhsa_isa::{Register, RegisterFile};

use crate::features::Reference;
use crate::features::context::Spot;
use crate::model::expand::{Content, Run};
use crate::text::MappedText;
use crate::{Location, Model};

/// `reach` is about how many bytes are read on each side of the cursor.
pub(super) fn uses(spot: &Spot<'_>, reach: usize) -> Option<Vec<Reference>> {
    let (model, (operand, registers)) = (spot.model, spot.registers()?);
    let candidates = model.candidates_at(spot.position);
    let is_wanted = |register: &Register| registers.iter().any(|wanted| wanted.overlaps(*register));
    let mut places = BTreeMap::<Location, bool>::new();
    for run in kernel_around(spot, operand.start, reach)? {
        let Content::Instructions(text) = &run.content else { continue };
        let scope = model.symbols().at(run.time);
        for instruction in
            text.each().filter_map(|mut cursor| amdhsa_isa::read(&mut cursor, &scope, candidates).instruction)
        {
            let mut add =
                |range, is_write: bool| *places.entry(written_at(model, &text.source, range)).or_default() |= is_write;
            let named: Vec<_> =
                instruction.operands().filter(|it| it.value.register().as_ref().is_some_and(is_wanted)).collect();
            named.iter().for_each(|operand| add(operand.range(), operand.access.writes()));
            // Every vector instruction reads EXEC, which would light up the whole kernel.
            let reads = instruction.implicit_reads().any(|it| is_wanted(&it) && it.file != RegisterFile::Exec);
            let writes = instruction.implicit_writes().any(|it| is_wanted(&it));
            if named.is_empty() && (reads || writes) {
                add(instruction.mnemonic_range(), writes);
            }
        }
    }
    Some(places.into_iter().map(|(at, is_write)| Reference { at, is_definition: false, is_write }).collect())
}

/// The runs between the labels of functions that lie before and after the statement.
fn kernel_around<'a>(spot: &Spot<'a>, offset: usize, reach: usize) -> Option<Vec<&'a Run>> {
    let model = spot.model;
    let (before, after) = model.runs_around(spot.position_of(offset), reach).filter(|_| model.is_current())?;
    let is_inside =
        |run: &&Run| !matches!(run.content, Content::Label { symbol, .. } if model.symbols().by_id(symbol).is_function);
    Some(before.into_iter().rev().take_while(is_inside).chain(after.into_iter().take_while(is_inside)).collect())
}

/// In the call if an argument gives the register or its number, and otherwise where the operand is written.
fn written_at(model: &Model, source: &MappedText, range: Range<usize>) -> Location {
    let text = source.text.get(range.clone()).unwrap_or_default();
    let index = text.find('[').map_or(range.start, |bracket| range.start + bracket + 1);
    let (argument, written) = (source.blame(index..index + 1), source.span(index..index + 1));
    model.locate(if argument == written { source.blame(range) } else { argument })
}
