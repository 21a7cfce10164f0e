//! Parses a kernel's signature, as C, OpenCL or HIP writes it.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::entry::ArgumentEntry;
use super::parameter;
use super::tokens::Tokens;
use crate::model::occupancy::MAX_WORKGROUP_SIZE;

/// A kernel's name and its explicit arguments, laid out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Signature {
    pub name: String,
    pub(super) arguments: Vec<ArgumentEntry>,
    pub(super) alignment: u64,
    pub(super) required_workgroup_size: Option<[u64; 3]>,
    pub(super) max_workgroup_size: Option<u64>,
    is_hip: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct SignatureError {
    /// The bytes of the signature at fault.
    pub span: Range<usize>,
    pub message: String,
}

impl Signature {
    pub fn parse(text: &str) -> Result<Signature, SignatureError> {
        let mut tokens = Tokens::new(text);
        let mut signature = Signature { alignment: 4, ..Signature::default() };
        signature.read_prefixes(&mut tokens)?;
        let name = tokens.take();
        if !name.is_name() {
            return Err(name.unexpected("the kernel's name"));
        }
        if tokens.peek().is_name() || tokens.peek().text == "*" {
            return Err(name.error("a kernel returns nothing: write `void` or leave the type out"));
        }
        signature.name = name.text.to_owned();
        tokens.expect("(")?;
        signature.read_parameters(&mut tokens)?;
        signature.read_prefixes(&mut tokens)?;
        tokens.take_any(&[";", "{"]);
        tokens.take_any(&["}"]);
        match tokens.peek() {
            end if end.text.is_empty() => Ok(signature),
            extra => Err(extra.unexpected("the end of the signature")),
        }
    }

    /// The byte after the last argument.
    pub(super) fn end(&self) -> u64 {
        self.arguments.last().map_or(0, ArgumentEntry::end)
    }

    fn read_prefixes(&mut self, tokens: &mut Tokens) -> Result<(), SignatureError> {
        const PREFIXES: [&str; 8] =
            ["void", "kernel", "__kernel", "static", "extern", "__global__", "__launch_bounds__", "__attribute__"];
        loop {
            // `kernel` is a keyword in OpenCL, and a common name for a kernel elsewhere.
            if tokens.peek().text == "kernel" && tokens.peek_second().text == "(" {
                return Ok(());
            }
            match tokens.take_any(&PREFIXES).map(|token| token.text) {
                None => return Ok(()),
                Some("extern") if tokens.take_any(&["\""]).is_some() => {
                    tokens.expect("C")?;
                    tokens.expect("\"")?;
                }
                Some("__global__") => self.is_hip = true,
                Some("__launch_bounds__") => {
                    self.max_workgroup_size = read_sizes(tokens, 1..3)?.first().copied();
                }
                Some("__attribute__") => self.read_attribute(tokens)?,
                Some(_) => {}
            }
        }
    }

    fn read_attribute(&mut self, tokens: &mut Tokens) -> Result<(), SignatureError> {
        tokens.expect("(")?;
        tokens.expect("(")?;
        let name = tokens.take();
        match name.text {
            "amdgpu_flat_work_group_size" => {
                self.max_workgroup_size = read_sizes(tokens, 2..3)?.last().copied();
            }
            "reqd_work_group_size" => {
                let sizes = read_sizes(tokens, 3..4)?;
                if sizes.iter().product::<u64>() > MAX_WORKGROUP_SIZE {
                    let message = format!("a work-group has at most {MAX_WORKGROUP_SIZE} work-items");
                    return Err(name.error(message));
                }
                self.required_workgroup_size = sizes.try_into().ok();
            }
            _ => {
                return Err(name.unexpected("`reqd_work_group_size` or `amdgpu_flat_work_group_size`"));
            }
        }
        tokens.expect(")")?;
        tokens.expect(")").map(drop)
    }

    fn read_parameters(&mut self, tokens: &mut Tokens) -> Result<(), SignatureError> {
        if tokens.peek_second().text == ")" {
            tokens.take_any(&["void"]);
        }
        let mut names = FxHashSet::default();
        while tokens.take_any(&[")"]).is_none() {
            if !self.arguments.is_empty() && tokens.take_any(&[","]).is_none() {
                return Err(tokens.peek().unexpected("`,` or `)`"));
            }
            let parameter = parameter::read(tokens, self.is_hip)?;
            if let Some(name) = parameter.name.filter(|name| !names.insert(name.text)) {
                return Err(name.error(format!("two arguments are called `{}`", name.text)));
            }
            self.alignment = self.alignment.max(parameter.alignment);
            let offset = self.end().next_multiple_of(parameter.alignment);
            self.arguments.push(ArgumentEntry { offset, ..parameter.entry });
        }
        Ok(())
    }
}

/// Reads `(16, 16, 1)`, with a number of items in `count`.
fn read_sizes(tokens: &mut Tokens, count: Range<usize>) -> Result<Vec<u64>, SignatureError> {
    let mut sizes = Vec::new();
    tokens.expect("(")?;
    loop {
        let token = tokens.take();
        let size = token.text.parse().ok().filter(|size| (1..=MAX_WORKGROUP_SIZE).contains(size));
        let expected = || token.unexpected(&format!("a number from 1 to {MAX_WORKGROUP_SIZE}"));
        sizes.push(size.ok_or_else(expected)?);
        let may_end = count.contains(&sizes.len());
        if may_end && (tokens.peek().text != "," || sizes.len() + 1 == count.end) {
            return tokens.expect(")").map(|_| sizes);
        }
        tokens.expect(",")?;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn layout(signature: &str) -> Vec<(u64, u64)> {
        let arguments = Signature::parse(signature).unwrap().arguments;
        arguments.iter().map(|argument| (argument.offset, argument.size)).collect()
    }

    /// The fault is marked by `«` and `»`.
    #[track_caller]
    fn check_error(marked: &str, expected: &str) {
        let text = marked.replace(['«', '»'], "");
        let SignatureError { span, message } = Signature::parse(&text).unwrap_err();
        let found = format!("{}«{}»{}", &text[..span.start], &text[span.clone()], &text[span.end..]);
        assert_eq!(found, marked);
        assert!(message.contains(expected), "{message}");
    }

    #[test]
    fn arguments_take_their_natural_alignment() {
        assert_eq!(
            layout("k(char c, unsigned long long int n, __local int *l, float3 v, short)"),
            [(0, 1), (8, 8), (16, 4), (32, 16), (48, 2)]
        );
        assert_eq!(layout("k(void)"), []);
        assert_eq!(layout("kernel()"), []);
    }

    #[test]
    fn takes_a_declaration_pasted_from_hip() {
        let text = "extern \"C\" __global__ void __launch_bounds__(512, 2) k(\n\
            float3 v, // colour\n const ns::Item* __restrict__ items, /* count */ std::size_t n, int m[4]) {";
        assert_eq!(layout(text), [(0, 12), (16, 8), (24, 8), (32, 8)]);
        assert_eq!(Signature::parse(text).unwrap().max_workgroup_size, Some(512));
    }

    #[test]
    fn errors_point_at_the_token() {
        check_error("k(«flaot» a)", "did you mean `float`?");
        check_error("k(struct «Params» p)", "size of `Params` is unknown");
        check_error("k(float a «float» b)", "expected `,` or `)`");
        check_error("k(float a,«)»", "expected a type");
        check_error("k(float a«»", "the signature ends here");
        check_error("k(int a, int «a»)", "two arguments");
        check_error("«int» k(int a)", "returns nothing");
        check_error("k(«__local» int a)", "only a pointer");
        check_error("k(«__private» int* a)", "cannot point to");
        check_error("k(int«&» a)", "reference");
        check_error("k(«void» a)", "`void`");
        check_error("k(«short long» a)", "not a type");
        check_error("k(int «größe»)", "ASCII");
        check_error("«2k»()", "the kernel's name");
        check_error("k() «x»", "the end");
        check_error("__attribute__((reqd_work_group_size(1, 1«)»)) k()", "expected `,`");
    }

    #[test]
    fn damaged_signatures_give_a_span_inside_the_text() {
        let words = [
            "k",
            "(",
            ")",
            ",",
            "*",
            "[",
            "]",
            "é",
            "/*",
            "//",
            "int",
            "long",
            "const",
            "__local",
            "pipe",
            "image2d_t",
            "struct",
            ":",
            "<",
            ">",
            "\"",
            "extern",
            "__attribute__",
            "9",
            " ",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..20_000 {
            let mut text = ["k(", "k(int a, ", ""][random.usize(..3)].to_owned();
            (0..random.usize(..9)).for_each(|_| text.push_str(words[random.usize(..words.len())]));
            if let Err(error) = Signature::parse(&text) {
                assert!(text.get(error.span).is_some(), "{text}");
            }
        }
    }
}
