//! The requests beyond LSP that feed the kernel panel. `vscode-extension/src/protocol.ts` has their types.

use amdhsa_analysis::Location;
use amdhsa_analysis::features::{self, ArgumentView, KernelView};
use amdhsa_analysis::model::occupancy::{Occupancy, Resource, ResourceUse};
use amdhsa_analysis::model::{RegisterCount, Registers};
use amdhsa_schemas::{NEWEST_LLVM, Processor};
use ropey::Rope;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::{self as lsp, Url};

use super::code_object::Address;
use super::requests::At;
use super::server::Server;
use super::to_proto::{View, refusal};

#[derive(Deserialize)]
pub struct CodeObjectParams {
    uri: Url,
    /// Which code object of a bundle.
    index: Option<usize>,
}

pub fn kernel_view(view: &View<'_>, At { position }: At) -> Result<Option<Value>> {
    let found = features::kernel_view(view.part_at(position), view.cursor(position));
    Ok(found.map(|found| kernel(&found, &|at| view.location(at))))
}

/// Whether the document is AMDGPU assembly, by its own text or by a file that includes it.
pub fn is_assembly(view: &View<'_>, _: IgnoredAny) -> Result<bool> {
    Ok(View::all(view.snapshot).any(|it| it.analysis.is_relevant() && it.analysis.language().is_assembly()))
}

impl Server {
    pub async fn code_object(&self, params: CodeObjectParams) -> Result<Value> {
        let address =
            Address::of(&params.uri, params.index).ok_or_else(|| refusal("it is not a file on the disk".into()))?;
        let (options, encoding) = {
            let workspace = self.workspace();
            (workspace.options(&address.path), workspace.abilities.encoding)
        };
        let read = move || {
            let object = address.read(&options).map_err(refusal)?;
            let (text, uri) = (object.text(), address.document_uri(&params.uri));
            let rope = Rope::from_str(&text);
            let locate = |at: Location| lsp::Location::new(uri.clone(), encoding.range(&rope, at.range()));
            let kernels: Value =
                features::kernel_views(&object.analysis).iter().map(|it| kernel(it, &locate)).collect();
            Ok(json!({ "text": text, "kernels": kernels, "objects": object.labels }))
        };
        tokio::task::spawn_blocking(read).await.map_err(|_| Error::internal_error())?
    }

    pub async fn processors(&self) -> Result<Value> {
        Ok(known_processors().map(|it| json!({ "name": it.name, "description": it.description() })).collect())
    }
}

/// The names of the processors that accept the document's descriptors and instructions.
pub fn fitting_processors(view: &View<'_>, _: IgnoredAny) -> Result<Vec<&'static str>> {
    Ok(view.analysis.fitting_candidates().processors().map(|processor| processor.name.as_str()).collect())
}

pub fn known_processors() -> impl Iterator<Item = &'static Processor> {
    amdhsa_schemas::processors().iter().filter(|processor| processor.is_known_to(NEWEST_LLVM))
}

fn kernel(kernel: &KernelView, locate: &dyn Fn(Location) -> lsp::Location) -> Value {
    let argument = |argument: &ArgumentView| {
        json!({
            "name": argument.name,
            "kind": argument.kind,
            "hidden": argument.hidden,
            "offset": number(argument.offset),
            "size": number(argument.size),
            "location": locate(argument.at),
        })
    };
    json!({
        "name": kernel.name,
        "demangled": amdhsa_analysis::demangle(&kernel.name),
        "location": locate(kernel.at),
        "processor": kernel.processor,
        "segmentSize": number(kernel.segment_size),
        "arguments": kernel.arguments.iter().map(argument).collect::<Value>(),
        "occupancy": kernel.occupancy.as_ref().map(|it| occupancy(it, kernel.registers)),
        "registers": kernel.used.map(|used| json!({
            "vgprs": { "used": used.vgprs, "allocated": kernel.registers.vgprs.allocated },
            "sgprs": { "used": used.sgprs, "allocated": kernel.registers.sgprs.allocated },
            "live": kernel.live_vgprs.iter().map(|it| json!({ "vgprs": it.live, "location": locate(it.at) })).collect::<Value>(),
        })),
    })
}

fn occupancy(occupancy: &Occupancy, registers: Registers) -> Value {
    // Where SGPRs limit nothing, the occupancy is known without their count.
    let is_known = |it: &&ResourceUse| {
        it.resource != Resource::Sgprs || it.used > 0 || registers.sgprs != RegisterCount::default()
    };
    let resources =
        occupancy.resources.iter().filter(is_known).map(|&ResourceUse { resource, used, rounded, waves }| {
            let RegisterCount { declared, allocated } = match resource {
                Resource::Vgprs => registers.vgprs,
                Resource::Sgprs => registers.sgprs,
                _ => RegisterCount { declared: None, allocated: rounded },
            };
            let (name, unit, used) = (resource.label(), resource.unit(), declared.unwrap_or(used));
            json!({ "name": name, "used": used, "allocated": allocated, "unit": unit, "waves": waves })
        });
    json!({
        "wavesPerSimd": occupancy.waves_per_simd,
        "maxWaves": occupancy.max_waves,
        "limitedBy": occupancy.limited_by.label(),
        "nextStep": occupancy.next_step,
        "caveat": occupancy.caveat(),
        "resources": resources.collect::<Value>(),
    })
}

/// What JSON cannot hold counts as unknown.
fn number(value: Option<i128>) -> Option<serde_json::Number> {
    serde_json::Number::from_i128(value?)
}
