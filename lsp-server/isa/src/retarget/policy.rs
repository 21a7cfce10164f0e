//! Carries a cache policy to another generation, by way of what it asks for. A scope never gets narrower.

use amdhsa_schemas::instructions::{Candidate, Candidates, Flags, Mnemonic, Opcode};
use amdhsa_syntax::asm::Cursor;

use super::job::{Job, Rewrite};
use crate::fault::Verdict;
use crate::instruction::Operand;
use crate::named;
use crate::named::policy::{HINTED, WITH_SCOPE_BITS, bits};

/// Numbered as both `sc1 sc0` and gfx12's `scope:` are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Wave,
    WorkGroup,
    Device,
    System,
}

const SCOPES: [Scope; 4] = [Scope::Wave, Scope::WorkGroup, Scope::Device, Scope::System];

struct Policy {
    scope: Scope,
    is_non_temporal: bool,
    returns: bool,
}

pub(super) fn rewrite(job: &Job<'_>, operand: &Operand, mnemonic: Mnemonic, rewrite: &mut Rewrite) -> Option<()> {
    let (old, opcode) = (operand.value.integer()?, job.instruction.opcode());
    let (mut cursor, mut verdict) = (Cursor::new(job.written(operand), 0), Verdict::new(job.target.alone()));
    if named::read(operand.role, &mut cursor, job.scope, mnemonic.name(), &mut verdict).is_some() {
        return Some(());
    } else if old & bits::SCALE_OFFSET != 0 {
        return None;
    }
    let new = encode(&decode(old, opcode, job.instruction.candidate()), opcode, job.target);
    let text = named::print(operand.role, new, opcode, job.target)?;
    let start =
        if text.is_empty() { job.text[..operand.range().start].trim_end().len() } else { operand.range().start };
    rewrite.replace(start..operand.range().end, text);
    Some(())
}

fn decode(policy: i64, opcode: Opcode, origin: Candidate) -> Policy {
    let (is_atomic, has) = (opcode.is(Flags::ATOMIC), |bits: i64| policy & bits != 0);
    let returns = is_atomic && has(bits::GLC);
    if origin.is_in(HINTED) {
        let scope = SCOPES[((policy & bits::SCOPE) >> bits::SCOPE_SHIFT) as usize];
        let is_non_temporal = if is_atomic { has(bits::SLC) } else { policy & bits::HINT == bits::HINT_NON_TEMPORAL };
        return Policy { scope, is_non_temporal, returns };
    }
    let scope = if is_atomic {
        // Before gfx12 every atomic is done in L2.
        if has(bits::SCC) { Scope::System } else { Scope::Device }
    } else if origin.is_in(WITH_SCOPE_BITS) && !opcode.is(Flags::SMEM) {
        SCOPES[usize::from(has(bits::GLC)) + 2 * usize::from(has(bits::SCC))]
    } else if has(bits::GLC | bits::DLC | bits::SCC) {
        // These flags serve for the device and for the system alike.
        Scope::System
    } else {
        Scope::Wave
    };
    Policy { scope, is_non_temporal: has(bits::SLC), returns }
}

fn encode(policy: &Policy, opcode: Opcode, target: Candidate) -> i64 {
    let bit = |is_set: bool, bit: i64| if is_set { bit } else { 0 };
    let (is_atomic, is_scalar, scope) = (opcode.is(Flags::ATOMIC), opcode.is(Flags::SMEM), policy.scope);
    let returning = bit(policy.returns, bits::GLC);
    if target.is_in(HINTED) {
        let non_temporal = bit(policy.is_non_temporal, if is_atomic { bits::SLC } else { bits::HINT_NON_TEMPORAL });
        return returning | non_temporal | (scope as i64) << bits::SCOPE_SHIFT;
    }
    let has_scope_bits = target.is_in(WITH_SCOPE_BITS) && !is_scalar;
    let coherence = if is_atomic {
        bit(has_scope_bits && scope == Scope::System, bits::SCC)
    } else if has_scope_bits {
        bit(matches!(scope, Scope::WorkGroup | Scope::System), bits::GLC) | bit(scope >= Scope::Device, bits::SCC)
    } else {
        // On gfx10 a load must pass the L1 cache as well.
        let passes_l1 =
            scope >= Scope::Device && opcode.is(Flags::LOADS) && target.is_in(const { Candidates::major(10) });
        bit(scope > Scope::Wave, bits::GLC) | bit(passes_l1, bits::DLC)
    };
    returning | coherence | bit(policy.is_non_temporal && !is_scalar, bits::SLC)
}
