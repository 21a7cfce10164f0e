//! Turns a parsed YAML tree into the values that the assembler would store.

use amdhsa_schemas::{Format, Key, Map, Type};
use rmpv::Value;

use crate::yaml::scalar::{LAST_LLVM_WITH_WORD_BOOLEANS, Scalar, infer};
use crate::yaml::{Kind, Node};

/// A node whose value cannot be known: it depends on a macro argument, or is broken.
pub struct Unknown<'a>(pub Node<'a>);

pub struct Reader<'a> {
    pub format: Format,
    pub llvm: u8,
    /// Lets the caller stand its own value in for a scalar.
    pub replace: &'a dyn Fn(Node<'_>) -> Option<Value>,
}

impl Reader<'_> {
    pub fn document<'a>(&self, root: Node<'a>) -> Result<Value, Unknown<'a>> {
        self.value(root, None, Some(amdhsa_schemas::root(self.format)))
    }

    /// `key` describes the node or the list that holds it, and `map` the keys inside it.
    fn value<'a>(&self, node: Node<'a>, key: Option<&Key>, map: Option<&Map>) -> Result<Value, Unknown<'a>> {
        match node.kind() {
            _ if node.is_damaged() => Err(Unknown(node)),
            Kind::Unknown => Err(Unknown(node)),
            Kind::Empty => Ok(Value::Array(Vec::new())),
            Kind::List => node.items().map(|item| self.value(item, key, map)).collect(),
            Kind::Map => {
                let entries = node.entries().map(|entry| {
                    let name = entry.key.text().ok_or(Unknown(entry.key))?;
                    let key = map.and_then(|map| map.key(name));
                    let is_collection = key.is_some_and(|key| key.list || key.ty == Type::Map);
                    let value = match entry.value.kind() {
                        // All that V2 takes here is `null` or `~`.
                        Kind::Scalar if is_collection && self.format == Format::V2 => Value::Array(Vec::new()),
                        _ => self.value(entry.value, key, key.and_then(|key| key.map.as_ref()))?,
                    };
                    // LLVM infers the type of a key whatever its tag.
                    Ok((plain(infer(name, self.llvm)), value))
                });
                entries.collect::<Result<_, _>>().map(Value::Map)
            }
            Kind::Scalar => (self.replace)(node).or_else(|| self.scalar(node, key)).ok_or(Unknown(node)),
        }
    }

    fn scalar(&self, node: Node<'_>, key: Option<&Key>) -> Option<Value> {
        let text = node.text()?;
        let scalar = match (self.format, key.map(|key| key.ty)) {
            (Format::V2, Some(Type::String)) => Scalar::String(text),
            (Format::V2, _) => infer(text, LAST_LLVM_WITH_WORD_BOOLEANS),
            // Where the verifier wants a number or a boolean, it converts a string in place.
            (Format::V3, Some(Type::Integer | Type::Boolean))
                if key.is_some_and(|key| key.is_checked_by(self.llvm) && !key.proposed)
                    && matches!(node.scalar()?, Scalar::String(_)) =>
            {
                infer(text, self.llvm)
            }
            (Format::V3, _) => node.scalar()?,
        };
        Some(plain(scalar))
    }
}

fn plain(scalar: Scalar<'_>) -> Value {
    match scalar {
        Scalar::Integer(number) if number < 0 => Value::from(number as i64),
        Scalar::Integer(number) => Value::from(number as u64),
        Scalar::Boolean(truth) => Value::from(truth),
        Scalar::Float(number) => Value::from(number),
        Scalar::String(text) => Value::from(text),
        Scalar::Nil => Value::Nil,
    }
}
