//! An entry of `amdhsa.printf`: `ID:N:SIZE:…:FORMAT`.

use amdhsa_syntax::words::quoted;

#[derive(Debug, PartialEq)]
pub struct PrintfEntry<'a> {
    pub id: u32,
    /// The bytes of each argument.
    pub sizes: Vec<u32>,
    /// HIP's compiler writes every entry as `0:0:HASH,FORMAT`, and its runtime goes by the hash.
    pub hash: Option<&'a str>,
    pub format: &'a str,
}

impl<'a> PrintfEntry<'a> {
    /// Fails with the field that the runtime could not read.
    pub fn parse(entry: &'a str) -> Result<PrintfEntry<'a>, String> {
        let mut rest = entry;
        let mut number = |name: &dyn Fn() -> String| {
            let (field, after) = rest.split_once(':').ok_or_else(|| format!("{} is missing", name()))?;
            rest = after;
            let number = field.trim_start().parse::<u32>();
            number.map_err(|_| format!("{} is {}, not a decimal number", name(), quoted(field)))
        };
        let id = number(&|| "the ID".into())?;
        let count = number(&|| "the number of arguments".into())?;
        let sizes = (1..=count).map(|index| number(&|| format!("the size of argument {index} of {count}")));
        let sizes = sizes.collect::<Result<_, _>>()?;
        let hashed =
            rest.split_once(',').filter(|(hash, _)| (id, count) == (0, 0) && u64::from_str_radix(hash, 16).is_ok());
        Ok(PrintfEntry {
            id,
            sizes,
            hash: hashed.map(|(hash, _)| hash),
            format: hashed.map_or(rest, |(_, format)| format),
        })
    }
}
