//! Turns a parsed YAML tree into the values that the assembler would store.

use amdhsa_schemas::{Format, Key, Map, Type};
use rmpv::Value;

use crate::model::pal::register_number;
use crate::text::Span;
use crate::yaml::scalar::{LAST_LLVM_WITH_WORD_BOOLEANS, Scalar, infer};
use crate::yaml::{Entry, Kind, Node};

pub struct Reader<'a> {
    format: Format,
    llvm: u8,
    /// Lets the caller stand its own value in for a scalar.
    pub replace: &'a dyn Fn(Node<'_>) -> Option<Value>,
    /// The first node that is broken, or depends on an unknown macro argument. It is read as nil.
    pub unknown: Option<Span>,
}

impl Reader<'_> {
    pub fn new(format: Format, llvm: u8) -> Self {
        Self { format, llvm, replace: &|_| None, unknown: None }
    }

    pub fn document(&mut self, root: Node<'_>) -> Value {
        self.value(root, None, Some(amdhsa_schemas::root(self.format)))
    }

    /// `key` describes the node or the list that holds it, and `map` the keys inside it.
    fn value(&mut self, node: Node<'_>, key: Option<&Key>, map: Option<&Map>) -> Value {
        let value = match node.kind() {
            Kind::Unknown => None,
            Kind::Empty => Some(Value::Array(Vec::new())),
            Kind::List => Some(node.items().map(|item| self.value(item, key, map)).collect()),
            Kind::Map => Some(Value::Map(node.entries().map(|entry| self.entry(entry, map)).collect())),
            Kind::Scalar => (self.replace)(node).or_else(|| self.scalar(node, key)),
        };
        if value.is_none() || node.is_damaged() {
            self.unknown.get_or_insert(node.first_line_span());
        }
        value.unwrap_or(Value::Nil)
    }

    fn entry(&mut self, entry: Entry<'_>, map: Option<&Map>) -> (Value, Value) {
        let key = map.and_then(|map| map.key(entry.name()));
        let is_collection = key.is_some_and(|key| key.list || key.ty == Type::Map);
        // LLVM infers the type of a key whatever its tag.
        let name =
            entry.key.text().map(|name| match key.filter(|key| key.name == "REGISTER").and(register_number(name)) {
                Some(number) => Value::from(number),
                None => plain(infer(name, self.llvm)),
            });
        let name = name.unwrap_or_else(|| self.value(entry.key, None, None));
        match entry.value.kind() {
            // All that V2 takes here is `null` or `~`.
            Kind::Scalar if is_collection && self.format == Format::V2 => (name, Value::Array(Vec::new())),
            _ => (name, self.value(entry.value, key, key.and_then(|key| key.map.as_ref()))),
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
            (Format::V3 | Format::Pal, _) => node.scalar()?,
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
