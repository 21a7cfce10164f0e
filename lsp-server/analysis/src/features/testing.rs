//! Runs features on small texts in which `$0` marks the cursor.

use std::path::Path;

use crate::rules::testing::options_in;
use crate::text::{Position, line_around};
use crate::{Analysis, Language, TextEdit};

pub(super) use crate::rules::testing::sample_with;

pub(super) struct Fixture {
    pub analysis: Analysis,
    pub text: String,
    pub cursor: usize,
}

impl Fixture {
    /// JSON if it starts with a brace, YAML if it starts with a root key, and otherwise assembly.
    pub fn new(marked: &str) -> Fixture {
        let name = match marked.trim_start() {
            text if text.starts_with('{') => "test.amdhsa.json",
            text if text.starts_with("amd") || text.starts_with("Version") => "test.amdhsa.yaml",
            _ => "test.s",
        };
        Fixture::named(name, marked)
    }

    pub fn named(name: &str, marked: &str) -> Fixture {
        let (text, cursor) = (marked.replacen("$0", "", 1), marked.find("$0").unwrap_or(0));
        let analysis = Analysis::new(Path::new(name), text.clone(), &options_in(&text), &[]);
        Fixture { analysis, text, cursor }
    }

    pub fn position(&self) -> Position {
        Position::in_main(self.cursor)
    }

    /// The same text with CRLF and other scripts, and as the server has it just after the cursor's line was typed.
    pub fn variants(&self) -> [Fixture; 2] {
        let path = self.analysis.sources().path(crate::FileId::MAIN);
        let header = if self.analysis.language() == Language::Json { "\n" } else { "# größe 大小 🙂\n" };
        let marked = format!("{header}{}$0{}", &self.text[..self.cursor], &self.text[self.cursor..]);
        let foreign = Fixture::named(path.to_str().unwrap(), &marked.replace('\n', "\r\n"));

        let line = line_around(&self.text, self.cursor);
        let before = format!("{}{}", &self.text[..line.start], &self.text[line.end()..]);
        let mut analysis = Analysis::new(path, before, self.analysis.options(), &[]);
        analysis.apply(crate::FileId::MAIN, line.start..line.start, line.text);
        [foreign, Fixture { analysis, text: self.text.clone(), cursor: self.cursor }]
    }

    /// Requires that the edits are in the main file and do not overlap.
    pub fn edited(&self, edits: &[TextEdit]) -> String {
        let mut edits = edits.to_vec();
        edits.sort_by_key(|edit| edit.at);
        assert!(edits.iter().all(|edit| edit.at.file == crate::FileId::MAIN), "{edits:?}");
        assert!(edits.windows(2).all(|pair| pair[0].at.end <= pair[1].at.start), "{edits:?}");
        TextEdit::apply_all(&edits, &self.text).expect("the edits overlap")
    }
}

/// The names of the rules that report something in an assembly text, hints apart.
pub(super) fn faults(text: &str) -> Vec<&'static str> {
    let diagnostics = Fixture::new(text).analysis.diagnostics();
    diagnostics.iter().filter(|it| it.severity != crate::Severity::Hint).map(|it| it.rule.name).collect()
}

pub(super) const V2: &str = "\
.hsa_code_object_version 2, 1
.amdgpu_hsa_kernel old
old:
  .amd_kernel_code_t
    kernarg_segment_byte_size = 8
  .end_amd_kernel_code_t
  s_endpgm
.amd_amdgpu_hsa_metadata
Version: [ 1, 0 ]
Kernels:
  - Name: old
    SymbolName: 'old@kd'
    Args:
      - Name: data
        Size: 8
        Align: 8
        ValueKind: GlobalBuffer
    CodeProps:
      KernargSegmentSize: 8
      KernargSegmentAlign: 8
      GroupSegmentFixedSize: 0
      PrivateSegmentFixedSize: 0
      WavefrontSize: 64
.end_amd_amdgpu_hsa_metadata
";
