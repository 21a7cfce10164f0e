//! Puts signature help in the form that the client can show.

use amdhsa_analysis::features::{self, Parameter, Signature};
use tower_lsp::jsonrpc::Result;
use tower_lsp::lsp_types as lsp;

use super::markup::markup;
use super::requests::At;
use super::to_proto::View;

pub fn help(view: &View<'_>, At { position }: At) -> Result<Option<lsp::SignatureHelp>> {
    Ok(features::signature_help(view.part_at(position), view.cursor(position)).map(|help| {
        let signatures: Vec<_> = help.signatures.iter().map(|it| signature(view, it)).collect();
        let active_parameter = signatures.get(help.active).and_then(|active| active.active_parameter);
        lsp::SignatureHelp { signatures, active_signature: Some(help.active as u32), active_parameter }
    }))
}

fn signature(view: &View<'_>, signature: &Signature) -> lsp::SignatureInformation {
    let (abilities, label) = (view.abilities, signature.label.as_str());
    let documented = |text: &Option<String>| {
        text.clone().map(|text| lsp::Documentation::MarkupContent(markup(text, abilities.markdown_signature)))
    };
    let units = |offset: usize| abilities.encoding.length(label.get(..offset).unwrap_or_default());
    let parameter = |Parameter { range, documentation }: &Parameter| lsp::ParameterInformation {
        label: match abilities.parameter_offsets {
            true => lsp::ParameterLabel::LabelOffsets([units(range.start), units(range.end)]),
            false => lsp::ParameterLabel::Simple(label.get(range.clone()).unwrap_or_default().to_owned()),
        },
        documentation: documented(documentation),
    };
    lsp::SignatureInformation {
        label: label.to_owned(),
        documentation: documented(&signature.documentation),
        parameters: Some(signature.parameters.iter().map(parameter).collect()),
        // Without a number, an editor marks the first.
        active_parameter: Some(signature.active.unwrap_or(signature.parameters.len()) as u32),
    }
}
