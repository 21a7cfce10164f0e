//! The C, OpenCL and HIP types whose layout is known without a header.

#[derive(Debug, PartialEq)]
pub(super) struct Scalar {
    /// Every way to write it, OpenCL's first. Several words stand in sorted order.
    pub spellings: &'static [&'static str],
    pub size: u64,
    /// The C type that holds it on the host.
    pub host: &'static str,
}

const fn scalar(size: u64, host: &'static str, spellings: &'static [&'static str]) -> Scalar {
    Scalar { spellings, size, host }
}

#[rustfmt::skip]
pub(super) const SCALARS: &[Scalar] = &[
    scalar(1, "uint8_t", &["bool", "_Bool"]),
    scalar(1, "int8_t", &["char", "char signed", "int8_t"]),
    scalar(1, "uint8_t", &["uchar", "char unsigned", "uint8_t"]),
    scalar(2, "int16_t", &["short", "short signed", "int16_t"]),
    scalar(2, "uint16_t", &["ushort", "short unsigned", "uint16_t"]),
    scalar(4, "int32_t", &["int", "signed", "int32_t"]),
    scalar(4, "uint32_t", &["uint", "unsigned", "uint32_t"]),
    scalar(8, "int64_t", &["long", "long signed", "long long", "long long signed", "longlong", "int64_t"]),
    scalar(8, "uint64_t", &["ulong", "long unsigned", "long long unsigned", "ulonglong", "uint64_t"]),
    scalar(8, "uint64_t", &["size_t"]),
    scalar(8, "uint64_t", &["uintptr_t"]),
    scalar(8, "int64_t", &["ptrdiff_t"]),
    scalar(8, "int64_t", &["intptr_t"]),
    scalar(2, "uint16_t", &["half", "_Float16", "__half", "__fp16"]),
    scalar(2, "uint16_t", &["__bf16", "bfloat16", "hip_bfloat16", "__hip_bfloat16"]),
    scalar(4, "float", &["float"]),
    scalar(8, "double", &["double"]),
];

/// The words from which C builds an integer type, in any order.
pub(super) const INTEGER_WORDS: [&str; 6] = ["char", "int", "long", "short", "signed", "unsigned"];

/// A scalar, or a vector such as `float4`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Numeric {
    pub scalar: &'static Scalar,
    pub lanes: u64,
}

impl Numeric {
    pub fn named(name: &str) -> Option<Numeric> {
        let find = |name| SCALARS.iter().find(|scalar| scalar.spellings.contains(&name));
        if let Some(scalar) = find(name) {
            return Some(Numeric { scalar, lanes: 1 });
        }
        [("16", 16), ("8", 8), ("4", 4), ("3", 3), ("2", 2)].into_iter().find_map(|(suffix, lanes)| {
            let scalar = find(name.strip_suffix(suffix)?)?;
            Some(Numeric { scalar, lanes })
        })
    }

    /// The type that words such as `unsigned long int` make.
    pub fn from_integer_words(mut words: Vec<&str>) -> Option<Numeric> {
        words.sort_unstable();
        let has_other_words = words.len() > 1 && !words.contains(&"char");
        if let Some(at) = words.iter().position(|&word| word == "int").filter(|_| has_other_words) {
            words.remove(at);
        }
        Numeric::named(&words.join(" ")).filter(|_| !has_other_words || words != ["int"])
    }

    pub fn name(self) -> String {
        match self.lanes {
            1 => self.scalar.spellings[0].to_owned(),
            lanes => format!("{}{lanes}", self.scalar.spellings[0]),
        }
    }

    /// Size and alignment. Three lanes take the room of four in OpenCL, but not in HIP.
    pub fn layout(self, is_hip: bool) -> (u64, u64) {
        if is_hip && self.lanes == 3 {
            return (3 * self.scalar.size, self.scalar.size);
        }
        let size = self.lanes.next_power_of_two() * self.scalar.size;
        (size, size)
    }
}

/// The `.value_kind` of an OpenCL handle type.
pub(super) fn handle_kind(name: &str) -> Option<&'static str> {
    let shape = name.strip_prefix("image").and_then(|rest| rest.strip_suffix("_t"));
    match (name, shape) {
        ("sampler_t", _) => Some("sampler"),
        ("queue_t", _) => Some("queue"),
        (_, Some("1d" | "1d_array" | "1d_buffer" | "2d" | "2d_array" | "3d")) => Some("image"),
        (_, Some("2d_depth" | "2d_array_depth")) => Some("image"),
        _ => None,
    }
}
