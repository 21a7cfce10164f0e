//! The keywords of modifiers, and which instructions take them.

use amdhsa_schemas::instructions::{Candidates, Modifier, Name, Role};

use crate::named;

/// How a modifier that `named` does not read is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Syntax {
    /// `clamp`, or `noclamp`.
    Flag,
    /// `offset:16`.
    Integer,
    /// `op_sel:[0,1]`.
    Bits,
}

pub fn syntax_of(modifier: Modifier) -> Option<Syntax> {
    use Modifier::*;
    Some(match modifier {
        Offen | Idxen | Addr64 | Lds | Gds | Tfe | Unorm | Da | R128 | A16 | Lwe | D16 | Done | RowEn | Compr | Vm
        | High | Clamp | MatrixAReuse | MatrixBReuse => Syntax::Flag,
        Offset | Offset0 | Offset1 | Dmask | RowMask | BankMask | BoundCtrl | Fi | Cbsz | Abid | Blgp | WaitVdst
        | WaitExp | WaitVaVdst | WaitVmVsrc | ByteSel | Bitop3 | IndexKey | ScaleSel => Syntax::Integer,
        OpSel | OpSelHi | NegLo | NegHi => Syntax::Bits,
        _ => return None,
    })
}

/// The modifier that this keyword starts, on some instruction.
#[inline]
pub fn modifier_of(word: &str) -> Option<Modifier> {
    let plain = |word: &str| Modifier::named(word).filter(|modifier| syntax_of(*modifier).is_some());
    match word {
        "inst_offset" => Some(Modifier::Offset),
        "neg" => Some(Modifier::Blgp),
        _ => plain(word)
            .or_else(|| named::modifier_of(word))
            .or_else(|| plain(word.strip_prefix("no")?).filter(|modifier| syntax_of(*modifier) == Some(Syntax::Flag))),
    }
}

/// The modifier that this keyword starts, if the instruction takes it.
#[inline]
pub fn taken_by(name: Name, word: &str) -> Option<Modifier> {
    let modifier = modifier_of(word)?;
    let is_flat = || ["flat_", "global_", "scratch_", "cluster_"].iter().any(|prefix| name.text().starts_with(prefix));
    match modifier {
        Modifier::Offset if word == "inst_offset" && !is_flat() => None,
        Modifier::Offset if name.takes(Modifier::Swizzle) => Some(Modifier::Swizzle),
        _ => Some(modifier).filter(|modifier| name.takes(*modifier)),
    }
}

/// Whether the keyword needs no `:`. Without one, any other is a symbol, as `offset` often is.
#[inline]
pub fn stands_alone(modifier: Modifier, word: &str) -> bool {
    match modifier {
        Modifier::CachePolicy => !matches!(word, "th" | "scope"),
        Modifier::DppControl => word.ends_with("mirror"),
        _ => syntax_of(modifier) == Some(Syntax::Flag),
    }
}

/// The candidates on which some opcode of this name takes the modifier.
pub fn taking(name: Name, modifier: Modifier) -> Candidates {
    let opcodes = name.opcodes(Candidates::ALL).filter(|(opcode, _)| opcode.slot(Role::Modifier(modifier)).is_some());
    opcodes.fold(Candidates::NONE, |all, (_, those)| all | those)
}

/// What a modifier of this instruction may start with. A keyword that takes a value ends with its `:`.
pub fn of_name(name: Name, candidates: Candidates) -> Vec<String> {
    let taken = Modifier::ALL.iter().filter(|it| name.takes(**it) && taking(name, **it).intersects(candidates));
    taken.flat_map(|modifier| of_modifier(*modifier, name, candidates)).collect()
}

pub fn of_modifier(modifier: Modifier, name: Name, candidates: Candidates) -> Vec<String> {
    match syntax_of(modifier) {
        Some(Syntax::Flag) => vec![modifier.name().to_owned()],
        Some(_) => vec![format!("{}:", modifier.name())],
        None => named::keywords(Role::Modifier(modifier), name.text(), candidates),
    }
}
