//! The processor and features that a file is built for, and the target IDs that name them.

use amdhsa_schemas::{Feature, LaterProcessor, Os, Processor};

/// A feature is `None` when nothing sets it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Target {
    pub processor: Option<&'static Processor>,
    /// Set instead of `processor` for one that is newer than the tables.
    pub later: Option<&'static LaterProcessor>,
    pub os: Option<Os>,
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

/// A `-triple`, completed as the assembler completes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Triple {
    pub os: Os,
    /// What a target ID has before its processor, such as `amdgcn-unknown-amdpal--`.
    pub id_start: String,
}

impl Triple {
    /// `None` unless it names an AMD GPU and a system that LLVM knows for one.
    pub fn parse(text: &str) -> Option<Triple> {
        let mut parts: Vec<&str> = text.split('-').map(|part| if part.is_empty() { "unknown" } else { part }).collect();
        // As in `Triple::normalize`, the vendor may be left out.
        if parts.get(1).is_some_and(|part| Os::named(part).is_some_and(|os| os != Os::Unknown)) {
            parts.insert(1, "unknown");
        }
        let part = |index| parts.get(index).copied().unwrap_or_default();
        if !is_gpu(part(0)) || parts.len() > 4 {
            return None;
        }
        Some(Triple { os: Os::named(part(2))?, id_start: [0, 1, 2, 3].map(part).join("-") + "-" })
    }
}

impl Target {
    /// Joins `--mcpu`, `--mattr` and the file's own target ID. The flags win. `mcpu` may carry
    /// features as clang's does (`gfx90a:xnack+`), and an item of `mattr` may list several.
    pub fn resolve(mcpu: Option<&str>, mattr: &[String], target_id: Option<&str>) -> Target {
        let mut target = (target_id.and_then(TargetId::parse)).map(|id| id.target()).unwrap_or_default();
        if let Some(mcpu) = mcpu {
            let (name, features) = split_features(mcpu);
            target.set_processor(name);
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
        Some(format!("{}--{}", self.os.unwrap_or_default().triple(), self.name()?))
    }

    pub fn processor_name(&self) -> Option<&'static str> {
        self.processor.map(|it| it.name.as_str()).or(self.later.map(|it| it.name.as_str()))
    }

    /// Why this LLVM does not know the processor. A later one passes unless an LLVM is chosen.
    pub fn absence_from(&self, llvm: Option<u8>) -> Option<String> {
        match self.later {
            Some(later) => Some(later.absence_from(llvm?)),
            None => self.processor?.absence_from(llvm.unwrap_or(amdhsa_schemas::NEWEST_LLVM)),
        }
    }

    /// The last part of the ID: the processor and, under HSA, its features.
    pub fn name(&self) -> Option<String> {
        let mut id = self.processor_name()?.to_owned();
        if self.os.unwrap_or_default() != Os::Amdhsa {
            return Some(id);
        }
        let features = [("sramecc", Feature::Sramecc, self.sramecc), ("xnack", Feature::Xnack, self.xnack)];
        for (name, feature, setting) in features {
            if let Some(on) = setting.filter(|_| self.has(feature) || self.later.is_some()) {
                id.extend([":", name, if on { "+" } else { "-" }]);
            }
        }
        Some(id)
    }

    fn set_processor(&mut self, name: &str) {
        self.processor = amdhsa_schemas::processor(name);
        self.later = amdhsa_schemas::later_processor(name);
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
        let mut target = Target { os: Os::named(self.os), ..Target::default() };
        target.set_processor(self.processor);
        target.set_id_features(self.features);
        target
    }

    /// Whether it names an AMD GPU under the HSA runtime, in any LLVM's spelling.
    pub fn is_amdhsa(&self) -> bool {
        is_gpu(self.architecture) && self.os == "amdhsa"
    }
}

/// LLVM after 22 has names such as `amdgpu9.42` too.
fn is_gpu(architecture: &str) -> bool {
    architecture == "amdgcn" || architecture.starts_with("amdgpu")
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

    #[test]
    fn a_later_processor_has_a_name_and_no_facts() {
        let target = Target::resolve(None, &[], Some("amdgpu11.70-amd-amdhsa-unknown-gfx1170"));
        assert_eq!((target.processor, target.processor_name()), (None, Some("gfx1170")));
        assert_eq!(id_of(Some("gfx942"), "", "amdgcn-amd-amdhsa--gfx1170").unwrap(), "gfx942");
    }

    #[test]
    fn a_triple_is_completed_as_the_assembler_completes_it() {
        for (text, os, id_start) in [
            ("amdgcn-amd-amdhsa", Os::Amdhsa, "amdgcn-amd-amdhsa--"),
            ("amdgcn-amd-amdhsa-opencl", Os::Amdhsa, "amdgcn-amd-amdhsa-opencl-"),
            ("amdgcn--amdpal", Os::Amdpal, "amdgcn-unknown-amdpal--"),
            ("amdgcn-mesa3d", Os::Mesa3d, "amdgcn-unknown-mesa3d--"),
            ("amdgcn--", Os::Unknown, "amdgcn-unknown-unknown--"),
            ("amdgcn", Os::Unknown, "amdgcn----"),
        ] {
            assert_eq!(Triple::parse(text), Some(Triple { os, id_start: id_start.into() }));
        }
        for text in ["", "x86_64-pc-linux", "amdgcn-amd-amdhas", "amdgcn-amd-amdhsa--gfx942"] {
            assert_eq!(Triple::parse(text), None, "{text}");
        }
    }
}
