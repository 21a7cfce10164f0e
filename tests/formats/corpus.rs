//! Each file of the compiler corpus against the object that the assembler makes of it.

use rayon::prelude::*;
use serde_json::Value;

use super::disassemble::assert_round_trip;
use super::{inspect, note, succeeded, tool};
use crate::support::{Project, compiler_corpus};

#[test]
#[ignore = "needs clang-22, llvm-mc-22 and ld.lld-22"]
fn sources_and_their_objects_agree() {
    let corpus = compiler_corpus();
    assert_eq!(corpus.len(), 93);
    corpus.par_iter().for_each(|path| {
        let project = Project::new();
        let source = std::fs::read_to_string(path).unwrap();
        project.write("k.s", &source);
        let target = source.split(".amdgcn_target \"amdgcn-amd-amdhsa--").nth(1).unwrap().split('"').next().unwrap();
        let mut parts = target.split(':');
        let mut flags = format!("-mcpu={}", parts.next().unwrap());
        for feature in parts {
            let (name, sign) = feature.split_at(feature.len() - 1);
            flags += &format!(" -mattr={sign}{name}");
        }
        if source.contains(".amdhsa_wavefront_size32 0") {
            flags += " -mattr=+wavefrontsize64";
        }
        tool(&project, &format!("llvm-mc-22 -triple=amdgcn-amd-amdhsa -filetype=obj {flags} k.s -o k.o"));
        let object = std::fs::read(project.path("k.o")).unwrap();
        let converted = succeeded(project.run(&["convert", "k.s", "--to", "msgpack"])).bytes;
        assert!(converted == note(&object), "{path:?}");

        tool(&project, "ld.lld-22 -shared k.o -o k.co");
        let mut entries = inspect(&project, &["k.s", "k.o", "k.co"]);
        entries.iter_mut().for_each(|entry| entry["file"] = Value::Null);
        assert!(entries.len() == 3 && entries.iter().all(|entry| *entry == entries[0]), "{path:?}");
        assert!(entries[0]["kernels"][0]["occupancy"].is_object());
        assert_eq!(project.check(&["k.o", "k.co"]), [Value::Null; 0], "{path:?}");
        for object in ["k.o", "k.co"] {
            let text = assert_round_trip(&project, object);
            assert!(!text.contains("no known instruction") && !text.contains("; .amdhsa_kernel"), "{path:?}");
        }
        succeeded(project.run(&["diff", "k.s", "again"]));
    });
}
