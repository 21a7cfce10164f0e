//! Signature help: the operands of the instruction, macro or directive that is being typed.

use amdhsa_isa::{Place, describe};

use super::context::{Excerpt, Spot};
use super::{Parameter, Signature, SignatureHelp, kernels};
use crate::asm::{Role, Token};
use crate::{Model, Position};

/// After these, an editor should ask without being told to.
pub const SIGNATURE_TRIGGERS: [&str; 3] = [" ", ",", "("];

pub fn signature_help(model: &Model, position: Position) -> Option<SignatureHelp> {
    let excerpt = Excerpt::around(model, position);
    let spot = excerpt.spot(position);
    if !model.is_relevant() || spot.statement.block.is_some() || spot.statement.is_comment_at(spot.offset()) {
        return None;
    }
    if let Some(signature) = of_define(&spot) {
        return Some(SignatureHelp { signatures: vec![signature], active: 0 });
    }
    if let Some(place) = spot.place_in_instruction() {
        return Some(of_instruction(&spot, place))
            .filter(|help| help.signatures.iter().any(|it| !it.parameters.is_empty()));
    }
    let (head, index) = (spot.statement.head()?, spot.operand_index()?);
    let signature = of_macro(&spot, head, index).or_else(|| of_directive(head, index))?;
    (!signature.parameters.is_empty()).then(|| SignatureHelp { signatures: vec![signature], active: 0 })
}

fn of_instruction(spot: &Spot<'_>, place: Place) -> SignatureHelp {
    let candidate = spot.model.candidates_at(spot.position).preferred();
    let role =
        place.parameter.and_then(|index| Some(place.signatures.get(place.signature)?.parameters.get(index)?.role));
    let parameter =
        |it: &amdhsa_isa::Parameter| Parameter { range: it.range.clone(), documentation: Some(it.text.clone()) };
    let signature = |(index, form): (usize, &amdhsa_isa::Signature)| Signature {
        label: form.label.clone(),
        documentation: describe::instruction(form.opcode.mnemonic(), candidate).map(|it| it.summary().to_owned()),
        parameters: form.parameters.iter().map(parameter).collect(),
        active: if index == place.signature {
            place.parameter
        } else {
            form.parameters.iter().position(|it| Some(it.role) == role)
        },
    };
    SignatureHelp { signatures: place.signatures.iter().enumerate().map(signature).collect(), active: place.signature }
}

fn of_macro(spot: &Spot<'_>, head: Token<'_>, index: usize) -> Option<Signature> {
    let at = spot.model.locate(kernels::macro_named(spot.model, head.text, spot.position)?.name_span);
    let excerpt = Excerpt::covering(spot.model, at);
    let definition = excerpt.spot(at.start_position()).statement;
    let (written, names) = (definition.operand_range(), definition.with_role(Role::Parameter));
    let parameter = |name: Token<'_>| Parameter {
        range: name.start - written.start..name.end() - written.start,
        documentation: None,
    };
    let before = spot.statement.operands().rev().skip_while(|token| token.start > spot.offset());
    let keyword = before.take_while(|token| token.text != ",").find(|token| token.role == Role::Keyword);
    let by_name = keyword.and_then(|keyword| names.clone().position(|name| name.text == keyword.text));
    Some(Signature {
        label: definition.slice(written.clone()).to_owned(),
        documentation: None,
        active: by_name.or(Some(index).filter(|index| *index < names.clone().count())),
        parameters: names.map(parameter).collect(),
    })
}

/// For the innermost bracket that is open at the cursor.
fn of_define(spot: &Spot<'_>) -> Option<Signature> {
    let (mut open, mut previous) = (Vec::new(), "");
    for token in spot.statement.code().take_while(|token| token.end() <= spot.offset()) {
        match (token.text, open.last_mut()) {
            ("(", _) => open.push((previous, 0)),
            (")", _) => drop(open.pop()),
            (",", Some((_, index))) => *index += 1,
            _ => {}
        }
        previous = token.text;
    }
    let (name, index) = open.pop().filter(|_| !spot.statement.is("#define"))?;
    let define = spot.defines_named(name).into_iter().rfind(|define| !define.parameters.is_empty())?;
    Some(Signature {
        label: define.heading,
        documentation: None,
        active: Some(index).filter(|index| *index < define.parameters.len()),
        parameters: define.parameters.into_iter().map(|range| Parameter { range, documentation: None }).collect(),
    })
}

fn of_directive(head: Token<'_>, index: usize) -> Option<Signature> {
    let directive = amdhsa_schemas::generic::generic_directive(head.text)?;
    let (label, mut parameters) = (directive.signature(head.text), Vec::<Parameter>::new());
    for (operand, _) in &directive.operands {
        let from = parameters.last().map_or(head.text.len(), |last| last.range.end);
        let start = from + label.get(from..)?.find(operand.as_str())?;
        parameters.push(Parameter { range: start..start + operand.len(), documentation: None });
    }
    let active = Some(if directive.repeats { 0 } else { index }).filter(|index| *index < parameters.len());
    Some(Signature { label, documentation: Some(directive.doc.clone()), parameters, active })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::features::testing::Fixture;

    /// The part of the active signature that the cursor is at.
    fn active(line: &str) -> Option<String> {
        let start = ".amdgcn_target \"amdgcn-amd-amdhsa--gfx942\"\n.macro m a, b=2\n.endm\n#define F(x, y) x\n";
        let fixture = Fixture::named("k.S", &format!("{start}{line}\n"));
        let help = signature_help(&fixture.analysis, fixture.position())?;
        let signature = &help.signatures[help.active];
        Some(signature.label[signature.parameters[signature.active?].range.clone()].to_owned())
    }

    #[test]
    fn the_active_parameter_follows_the_cursor() {
        for (line, start) in [
            ("v_add_f32 $0", "dst"),
            ("v_add_f32 v0, v[1+$0", "src0"),
            ("v_add_f32 v0, -|v1|, $0", "src1"),
            ("ds_read_b64 v[0:1], v2 $0", "[offset"),
            ("ds_read2_b32 v[0:1], v2 offset0:1 offset1:$0", "[offset1"),
            ("s_waitcnt vmcnt(0) lgk$0", "counters"),
            ("m 1, $0", "b"),
            ("m b=$0", "b"),
            ("s_nop F((1, 2), $0", "y"),
            ("v_mov_b32 v[F(1, 2)], $0", "src0"),
            (".fill 1, $0", "BYTES"),
        ] {
            assert!(active(line).is_some_and(|it| it.starts_with(start)), "{line}: {:?}", active(line));
        }
        for line in ["v_add_f32$0", "s_nop 0 ; $0", "label: $0", "unknown $0"] {
            assert_eq!(active(line), None, "{line}");
        }
    }
}
