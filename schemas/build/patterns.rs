//! Turns the machine words of the opcodes into the records that `src/instructions/pattern.rs` reads.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use crate::text::{Distinct, Index, Line, Records, Result, Sets, array, read};

/// Returns the Rust that goes with the records.
pub fn compile(opcodes: &[Line], sets: &Sets<'_>, output: &Path) -> Result<String> {
    let layout_lines = read("layouts")?;
    let (mut layouts, mut fields, mut runs) = (Records::default(), Records::default(), Records::default());
    let (mut suffixes, mut run_starts) = (Distinct::default(), HashMap::new());
    for line in &layout_lines {
        let (first_field, mut used) = (fields.count, 0u128);
        for text in line.0.iter().skip_while(|word| *word != ":").skip(1) {
            let (base, own) = field(text)?;
            let first_run = *run_starts.entry(text).or_insert(runs.count);
            for [place, width, bit] in &own {
                used |= ((1 << width) - 1) << place;
                if first_run + own.len() > runs.count {
                    runs.push(&[], &[*place, *width, *bit])?;
                }
            }
            fields.push(&[], &[base, first_run, own.len()])?;
        }
        let ignored = u128::from_str_radix(&format!("0{}", line.value("ignored")), 16)?;
        let suffix = suffixes.place(format!("{:?}", line.value("suffix")));
        let numbers = [first_field, fields.count - first_field, suffix, usize::from(line.value("radix") == "16")];
        layouts.push(&[halves(used), halves(ignored)].concat(), &numbers)?;
    }

    let (places, mut patterns) = (Index::of_lines(&layout_lines), Records::default());
    for (opcode, line) in opcodes.iter().enumerate() {
        for text in &line.0[3..] {
            let mut parts = text.rsplit(':');
            let (bits, layout) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
            let (candidates, [low, high]) =
                (sets.parse(parts.next().unwrap_or(&line.0[2]))?, halves(u128::from_str_radix(bits, 16)?));
            patterns.push(&[candidates, low, high], &[opcode, places.get(layout)?])?;
        }
    }
    for (name, records) in [("patterns", patterns), ("layouts", layouts), ("fields", fields), ("runs", runs)] {
        fs::write(output.join(format!("{name}.bin")), records.bytes)?;
    }
    Ok(array("PRINTED_SUFFIXES", "&str", &suffixes.items))
}

/// Reads `256@17+8@60+1<<9`: a base value, and runs of a place in the words, a width and a bit of the value.
fn field(text: &str) -> Result<(usize, Vec<[usize; 3]>)> {
    let mut parts = text.split('@');
    let (base, mut runs) = (parts.next().unwrap_or_default().parse()?, Vec::new());
    for run in parts {
        let (run, bit) = run.split_once("<<").unwrap_or((run, "0"));
        let (place, width) = run.split_once('+').ok_or("a run has a width")?;
        runs.push([place.parse()?, width.parse()?, bit.parse()?]);
    }
    Ok((base, runs))
}

fn halves(bits: u128) -> [u64; 2] {
    [bits as u64, (bits >> 64) as u64]
}
