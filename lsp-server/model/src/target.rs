//! The processor and features that a file is built for, and the target IDs that name them.

use amdhsa_schemas::{Feature, Processor};

/// A feature is `None` when nothing sets it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    pub processor: Option<&'static Processor>,
    pub xnack: Option<bool>,
    pub sramecc: Option<bool>,
    pub wavefrontsize64: Option<bool>,
    pub cumode: Option<bool>,
    pub tgsplit: Option<bool>,
}

/// The parts of a string such as `amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-`.
#[derive(Clone, Debug, PartialEq)]
pub struct TargetId<'a> {
    pub architecture: &'a str,
    pub vendor: &'a str,
    pub os: &'a str,
    pub environment: &'a str,
    /// The processor as written, which may be one that we do not know.
    pub processor: &'a str,
    /// All that follows the processor: `:sramecc+:xnack-` or, in code object V3, `+xnack+sram-ecc`.
    pub features: &'a str,
}

impl Target {
    /// Joins `--mcpu`, `--mattr` and the file's own target ID. The flags win. `mcpu` may carry
    /// features as clang's does (`gfx90a:xnack+`), and an item of `mattr` may list several.
    pub fn resolve(mcpu: Option<&str>, mattr: &[String], target_id: Option<&str>) -> Target {
        let mut target = (target_id.and_then(TargetId::parse)).map(|id| id.target()).unwrap_or_default();
        if let Some(mcpu) = mcpu {
            let (name, features) = split_features(mcpu);
            target.processor = amdhsa_schemas::processor(name);
            target.set_id_features(features);
        }
        for flag in mattr.iter().flat_map(|list| list.split(',')).map(str::trim) {
            target.set(flag.trim_start_matches(['+', '-']), !flag.starts_with('-'));
        }
        target
    }

    /// What a malformed target ID probably means.
    pub fn named_in(text: &str) -> Target {
        let from_processor = text.find("gfx").and_then(|start| text.get(start..)?.split('"').next());
        Target::resolve(from_processor, &[], None)
    }

    /// The target of `-mcpu` alone.
    pub fn of(processor: &'static Processor) -> Target {
        Target { processor: Some(processor), ..Target::default() }
    }

    /// Whether the processor is known and has this feature.
    pub fn has(&self, feature: Feature) -> bool {
        self.processor.is_some_and(|processor| processor.has(feature))
    }

    /// The lanes of a wave as the assembler assumes them, and so when the descriptor does not say.
    pub fn default_wavefront_size(&self) -> Option<u32> {
        let wave64 = self.processor?.hardware.wave32.is_none() || self.wavefrontsize64 == Some(true);
        Some(if wave64 { 64 } else { 32 })
    }

    /// Whether the code must allow for XNACK, which is so unless the target turns it off.
    pub fn may_use_xnack(&self) -> Option<bool> {
        Some(self.processor?.has(Feature::Xnack) && self.xnack != Some(false))
    }

    /// The target ID as LLVM spells it for code objects V4 and later.
    pub fn id(&self) -> Option<String> {
        Some(format!("amdgcn-amd-amdhsa--{}", self.name()?))
    }

    /// The last part of the ID: the processor and its features.
    pub fn name(&self) -> Option<String> {
        let mut id = self.processor?.name.clone();
        let features = [("sramecc", Feature::Sramecc, self.sramecc), ("xnack", Feature::Xnack, self.xnack)];
        for (name, feature, setting) in features {
            if let Some(on) = setting.filter(|_| self.has(feature)) {
                id.extend([":", name, if on { "+" } else { "-" }]);
            }
        }
        Some(id)
    }

    fn set_id_features(&mut self, features: &str) {
        if let Some(listed) = features.strip_prefix('+') {
            listed.split('+').for_each(|name| self.set(name, true));
        }
        for feature in features.split(':').skip(1) {
            if let Some(name) = feature.strip_suffix(['+', '-']) {
                self.set(name, feature.ends_with('+'));
            }
        }
    }

    fn set(&mut self, feature: &str, on: bool) {
        match feature {
            "xnack" => self.xnack = Some(on),
            "sramecc" | "sram-ecc" => self.sramecc = Some(on),
            "wavefrontsize64" => self.wavefrontsize64 = Some(on),
            "wavefrontsize32" if on => self.wavefrontsize64 = Some(false),
            "cumode" => self.cumode = Some(on),
            "tgsplit" => self.tgsplit = Some(on),
            _ => {}
        }
    }
}

impl<'a> TargetId<'a> {
    /// Splits a target ID of any generation. `None` if it lacks one of its five parts.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut parts = text.splitn(5, '-');
        let (architecture, vendor) = (parts.next()?, parts.next()?);
        let (os, environment) = (parts.next()?, parts.next()?);
        let (processor, features) = split_features(parts.next()?);
        let id = TargetId { architecture, vendor, os, environment, processor, features };
        (!processor.is_empty()).then_some(id)
    }

    pub fn target(&self) -> Target {
        let processor = amdhsa_schemas::processor(self.processor);
        let mut target = Target { processor, ..Target::default() };
        target.set_id_features(self.features);
        target
    }

    /// Whether it names an AMD GPU under the HSA runtime, in any LLVM's spelling.
    pub fn is_amdhsa(&self) -> bool {
        (self.architecture == "amdgcn" || self.architecture.starts_with("amdgpu")) && self.os == "amdhsa"
    }
}

fn split_features(processor: &str) -> (&str, &str) {
    processor.split_at(processor.find([':', '+']).unwrap_or(processor.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id_of(mcpu: Option<&str>, mattr: &str, id: &str) -> Option<String> {
        let id = Target::resolve(mcpu, &[mattr.to_owned()], Some(id)).id()?;
        Some(id.replace("amdgcn-amd-amdhsa--", ""))
    }

    #[test]
    fn reads_every_generation_of_target_id() {
        for (id, expected) in [
            ("amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-", "gfx942:sramecc+:xnack-"),
            ("amdgcn-amd-amdhsa--gfx906+xnack+sram-ecc", "gfx906:sramecc+:xnack+"),
            ("amdgcn-amd-amdhsa--gfx9-4-generic:xnack-", "gfx9-4-generic:xnack-"),
            ("amdgcn-amd-amdhsa-unknown-gfx942", "gfx942"),
            ("amdgpu9.0a-amd-amdhsa-unknown-gfx90a:sramecc-:xnack+", "gfx90a:sramecc-:xnack+"),
        ] {
            assert_eq!(id_of(None, "", id).as_deref(), Some(expected));
        }
    }

    #[test]
    fn flags_win_over_the_file() {
        let id = "amdgcn-amd-amdhsa--gfx942:xnack-";
        assert_eq!(id_of(Some("gfx90a"), "+cumode,+xnack", id).unwrap(), "gfx90a:xnack+");
        assert_eq!(id_of(Some("gfx90a:xnack+"), "", id).unwrap(), "gfx90a:xnack+");
        assert_eq!(id_of(Some("fiji"), "", id).unwrap(), "gfx803");
    }

    #[test]
    fn a_malformed_id_leaves_the_processor_unknown() {
        for id in ["", "gfx942", "amdgcn-amd-amdhsa-gfx942", "amdgcn-amd-amdhsa--gfx999"] {
            assert_eq!(id_of(None, "", id), None);
        }
    }
}
