//! Snippets for a document, a kernel, an argument and a global, made from the tables in any style.

use amdhsa_schemas::{Format, Key, Map, Type};

use super::snippet::Snippet;
use super::values::descriptor_figure;
use crate::Model;
use crate::model::Descriptor;
use crate::yaml::{Dialect, NewValue, string};

const BLANK: char = '\0';
const POINTER_BYTES: i128 = 8;

/// The entries of a map.
pub(super) struct Template(Vec<(&'static Key, Fill)>);

enum Fill {
    Fixed(String),
    Stop(String),
    /// The kernel's name, and what follows it.
    Name(String, &'static str),
    /// A map, or a list of one.
    Nested(Template),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Style {
    Block,
    Flow,
    Json,
}

/// Each with its label and what it is. `offset_for` gives the next free offset for a size.
pub(super) fn arguments(
    table: &'static Map,
    offset_for: impl Fn(i128) -> i128,
) -> Vec<(&'static str, &'static str, Template)> {
    let argument = |name: &str, size: i128, kind, space| {
        Template::of(table, |key| match key.v3_name() {
            ".name" => Some(Fill::Stop(name.to_owned())),
            ".offset" => Some(Fill::Stop(offset_for(size).to_string())),
            ".size" | "Align" if kind == "by_value" => Some(Fill::Stop(size.to_string())),
            ".size" | "Align" => Some(Fill::Fixed(size.to_string())),
            ".value_kind" => spelling(key, kind),
            ".address_space" => spelling(key, space),
            ".pointee_align" if space == "local" => key.example.clone().map(Fill::Stop),
            _ => None,
        })
    };
    vec![
        ("argument: pointer", "a pointer to global memory", argument("data", POINTER_BYTES, "global_buffer", "global")),
        ("argument: value", "a scalar, vector or struct", argument("value", 4, "by_value", "")),
        (
            "argument: LDS pointer",
            "LDS that is sized at launch",
            argument("tile", 4, "dynamic_shared_pointer", "local"),
        ),
    ]
}

pub(super) fn global(table: &'static Map) -> Template {
    Template::of(table, |key| Some(Fill::Stop(key.example.clone().unwrap_or("variable".into()))))
}

/// For the first descriptor that has no entry yet, if there is one.
pub(super) fn kernel(model: &Model, format: Format, table: &'static Map) -> Template {
    let descriptor = match format {
        Format::V2 => model.assembly().kernel_codes.get(model.links().entries.len()),
        Format::V3 | Format::Pal => {
            model.links().orphan_descriptors().next().and_then(|index| model.descriptors().get(index))
        }
    };
    kernel_part(format, table, descriptor)
}

fn kernel_part(format: Format, table: &'static Map, descriptor: Option<&Descriptor>) -> Template {
    let name = descriptor.map_or("kernel", |descriptor| &descriptor.name);
    let descriptor = descriptor.filter(|_| format == Format::V3);
    let has_arguments = descriptor.is_none_or(|descriptor| descriptor.resolved.kernarg_pointer().is_some());
    Template::of(table, |key| {
        let figure = descriptor.and_then(|descriptor| descriptor_figure(descriptor, key.v3_name()));
        match (key.v3_name(), &key.map) {
            (".name", _) if string(name) != name => Some(Fill::Fixed(string(name).into_owned())),
            (".name", _) => Some(Fill::Name(name.to_owned(), "")),
            (".symbol", _) => Some(Fill::Name(name.to_owned(), if format == Format::V2 { "@kd" } else { ".kd" })),
            (".kernarg_segment_size", _) if has_arguments && figure.is_none() => {
                Some(Fill::Stop(POINTER_BYTES.to_string()))
            }
            (".args", Some(table)) if has_arguments => Some(Fill::Nested(arguments(table, |_| 0).swap_remove(0).2)),
            ("CodeProps", Some(table)) => Some(Fill::Nested(kernel_part(format, table, None))),
            _ if key.required || (key.manual_requires && format == Format::V2) => {
                figure.map(|figure| figure.to_string()).or(key.example.clone()).map(Fill::Stop)
            }
            _ => None,
        }
    })
}

pub(super) fn document(model: &Model, format: Format) -> Template {
    Template::of(amdhsa_schemas::root(format), |key| match (key.v3_name(), &key.map) {
        ("amdhsa.version", _) if model.code_object_version() == Some(4) => Some(Fill::Fixed("[1, 1]".into())),
        ("amdhsa.version" | "amdpal.version", _) => key.example.clone().map(Fill::Fixed),
        ("amdhsa.target", _) => model.target().id().map(Fill::Fixed),
        ("amdpal.pipelines", _) => Some(Fill::Fixed("[]".into())),
        ("amdhsa.kernels", Some(table)) => Some(Fill::Nested(kernel(model, format, table))),
        _ => None,
    })
}

impl Template {
    fn of(table: &'static Map, fill: impl Fn(&'static Key) -> Option<Fill>) -> Template {
        Template(table.keys.iter().filter_map(|key| Some((key, fill(key)?))).collect())
    }

    /// Writes the entries, with no brackets around them. `line_break` leads to the column of the first.
    pub fn write(&self, out: &mut Snippet, style: Style, line_break: &str) {
        let mut fills = Vec::new();
        let value = self.with_blanks(style, &mut fills);
        let text = match style {
            Style::Block => value.block(Dialect::V3, NewValue::ALL_LEVELS),
            Style::Flow => value.flow_entries(Dialect::V3),
            Style::Json => value.flow_entries(Dialect::Json),
        };
        let mut fills = fills.into_iter();
        for part in text.trim_end_matches('\n').replace('\n', line_break).split(BLANK) {
            out.text(part);
            match fills.next() {
                Some(Fill::Fixed(text)) => out.text(text),
                Some(Fill::Stop(text)) => out.stop(text),
                Some(Fill::Name(name, suffix)) => out.name(name).text(suffix),
                Some(Fill::Nested(_)) | None => out,
            };
        }
    }

    /// With [`BLANK`] for each scalar. `fills` gets what stands there, in order.
    fn with_blanks<'a>(&'a self, style: Style, fills: &mut Vec<&'a Fill>) -> NewValue {
        NewValue::map(self.0.iter().map(|(key, fill)| {
            let value = match fill {
                Fill::Nested(nested) if key.list => NewValue::list([nested.with_blanks(style, fills)]),
                Fill::Nested(nested) => nested.with_blanks(style, fills),
                _ => {
                    fills.push(fill);
                    let quote = if style == Style::Json && key.ty == Type::String { "\"" } else { "" };
                    NewValue::Raw(format!("{quote}{BLANK}{quote}"))
                }
            };
            (key.name.as_str(), value)
        }))
    }
}

/// The value of `key` that V3 spells `name`.
fn spelling(key: &Key, name: &str) -> Option<Fill> {
    let value = key.values.iter().find(|value| value.v3_name() == name)?;
    Some(Fill::Fixed(value.name.clone()))
}
