//! Chooses the target from the flags and from what the file says.

use crate::target::Target;
use crate::{Condition, Model};

impl Model {
    /// Of targets under undecidable conditions, one counts only if all agree.
    pub(super) fn find_target(&self) -> Target {
        let directives = self.assembly.directives.iter().filter_map(|it| Some((it.target_id()?, &it.condition)));
        let keys = self
            .blocks
            .iter()
            .filter_map(|it| Some((it.root()?.get("amdhsa.target")?.text()?.to_owned(), &it.condition)));
        let resolve = |id: Option<&str>| self.options.target(id);
        let choose = |named: Vec<(String, &Condition)>| {
            let mut named = named.iter().filter(|(_, condition)| !condition.is_uncalled());
            let (first, _) = named.clone().find(|(_, condition)| condition.is_certain()).or(named.clone().next())?;
            let is_sure =
                named.clone().any(|(_, condition)| condition.is_certain()) || named.all(|(id, _)| id == first);
            Some(resolve(is_sure.then_some(first)))
        };
        choose(directives.collect()).or_else(|| choose(keys.collect())).unwrap_or_else(|| resolve(None))
    }
}
