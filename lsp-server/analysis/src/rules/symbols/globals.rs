//! The entries of `amdhsa.globals`.

use crate::model::Block;
use crate::yaml::{Node, Scalar};

pub(super) struct Global<'a> {
    pub node: Node<'a>,
    pub name: &'a str,
    pub name_node: Node<'a>,
}

/// Those whose name is known.
pub(super) fn globals(block: &Block) -> impl Iterator<Item = Global<'_>> {
    let list = block.root().and_then(|root| root.get("amdhsa.globals"));
    list.into_iter().flat_map(Node::items).filter_map(|node| {
        let name_node = node.get(".name")?;
        let Scalar::String(name) = name_node.scalar()? else { return None };
        Some(Global { node, name, name_node })
    })
}
