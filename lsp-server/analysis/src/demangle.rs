//! C++ names as their authors wrote them.

use crate::limits;

pub fn demangle(name: &str) -> Option<String> {
    /// Substitutions let a short name stand for a text of any length.
    struct Bounded(String);
    impl std::fmt::Write for Bounded {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.0.push_str(text);
            if self.0.len() > limits::DEMANGLED_BYTES { Err(std::fmt::Error) } else { Ok(()) }
        }
    }
    let mangled = Some(name).filter(|name| name.starts_with("_Z") && name.len() <= limits::DEMANGLED_BYTES)?;
    let mut demangled = Bounded(String::new());
    let symbol = cpp_demangle::Symbol::new(mangled).ok()?;
    symbol.structured_demangle(&mut demangled, &Default::default()).ok()?;
    Some(demangled.0)
}

#[cfg(test)]
mod tests {
    use super::demangle;

    #[test]
    fn only_mangled_names_are_demangled() {
        assert_eq!(demangle("_ZN2ns5scaleEPfi").as_deref(), Some("ns::scale(float*, int)"));
        assert_eq!([demangle("f"), demangle("_Z"), demangle("_Z99x")], [None, None, None]);
    }

    #[test]
    fn names_that_explode_or_nest_without_end_stay_mangled() {
        let doubling: String = ('0'..='9').chain('A'..='Z').map(|last| format!("S_IS{last}_S{last}_E")).collect();
        assert_eq!(demangle(&format!("_Z1f1AIiiE{doubling}")), None);
        assert_eq!(demangle(&format!("_Z1f{}i", "P".repeat(10_000))), None);
    }
}
