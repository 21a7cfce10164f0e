//! The documentation of rules, keys, values, directives, instructions and processors, as Markdown.

use amdhsa_isa::{Candidates, Name, Suffixes, describe};
use amdhsa_schemas::generic::generic_directives;
use amdhsa_schemas::{Format, Key, Map, directives, kernel_code_fields, maps, processors, top_level_directives};

use crate::Severity;
use crate::features::markdown;
use crate::rules::{self, Rule, SAMPLE};
use crate::spelling::nearest;

/// A name, and how to write its page.
type Topic = (&'static str, Box<dyn Fn() -> String>);

/// Every meaning of a name, which may lack its leading dot or its `amdhsa` prefix.
/// For an unknown one, the name that it may be a slip for.
pub fn pages(name: &str) -> Result<Vec<String>, Option<&'static str>> {
    let topics = topics();
    let named = |spelling: &str| {
        let mut pages: Vec<_> = topics.iter().filter(|(topic, _)| *topic == spelling).map(|(_, page)| page()).collect();
        pages.dedup();
        pages
    };
    let spellings = ["", ".", "amdhsa.", ".amdhsa_"]
        .map(|prefix| format!("{prefix}{}", Suffixes::split(name.trim_end_matches(':')).0));
    let pages: Vec<_> = spellings.iter().flat_map(|spelling| named(spelling)).collect();
    if pages.is_empty() {
        return Err(spellings.iter().find_map(|spelling| nearest(spelling, topics.iter().map(|(topic, _)| *topic))));
    }
    Ok(pages)
}

/// The names of the rules, by severity, each written by `show`.
pub fn index_of_rules(show: impl Fn(&str) -> String) -> String {
    let groups = [
        (Severity::Error, "**Errors.** The assembler would reject the file."),
        (Severity::Warning, "**Warnings.** It assembles, but can fail at load or launch, or part of it is ignored."),
        (Severity::Hint, "**Hints.** Harmless, stale or unusual."),
    ];
    let groups = groups.map(|(severity, meaning)| {
        let names: Vec<_> =
            sorted_rules().iter().filter(|it| it.severity == severity).map(|it| show(it.name)).collect();
        format!("{meaning}\n\n{}", names.join(", "))
    });
    groups.join("\n\n")
}

/// The text of `docs/rules.md`.
pub fn page_of_rules() -> String {
    let index = index_of_rules(|name| format!("[{name}](#{name})"));
    let sections: String =
        sorted_rules().iter().map(|rule| format!("\n## {}\n\n{}\n", rule.name, rule_page(rule))).collect();
    format!(
        "# Rules\n\n\
        This page is generated from the rules themselves, and a test runs every example. `amdhsa-lsp explain RULE` \
        prints the same text, and [Configuration](configuration.md) shows how to change a rule's severity or silence \
        it. A rule says nothing when a value that it needs is unknown. What is said of the runtime comes from \
        reading the source of ROCm 6.3, and not from runs on a GPU.\n\n\
        {index}\n\n\
        <details><summary>The examples are changes to this kernel.</summary>\n\n```asm\n{SAMPLE}```\n\n</details>\n\
        {sections}"
    )
}

fn sorted_rules() -> Vec<&'static Rule> {
    let mut rules: Vec<_> = rules::all().collect();
    rules.sort_by_key(|rule| rule.name);
    rules
}

fn rule_page(rule: &Rule) -> String {
    let [bad, good] = rule.example.excerpts();
    let (name, severity, explanation) = (rule.name, rule.severity.name(), rule.explanation);
    let default = if rule.is_on_by_default() { "" } else { ", off by default" };
    format!(
        "**`{name}`** · {severity}{default}\n\n{explanation}\n\nBad:\n\n```\n{bad}\n```\n\nGood:\n\n```\n{good}\n```"
    )
}

/// A hover only names a key's values. Here there is room for what each means.
fn key_page(key: &Key, map: &Map) -> String {
    let page = markdown::key(key, map);
    let lines: Vec<_> = page.lines().filter(|line| !line.starts_with("- Values:")).collect();
    let values: String = key.values.iter().map(|value| format!("\n- `{}`: {}", value.name, value.doc)).collect();
    let page = lines.join("\n");
    if values.is_empty() { page } else { format!("{}\n\nValues:\n{values}", page.trim_end()) }
}

fn topics() -> Vec<Topic> {
    fn topic(name: &'static str, page: impl Fn() -> String + 'static) -> Topic {
        (name, Box::new(page))
    }
    let mut topics: Vec<_> = rules::all().map(|rule| topic(rule.name, || rule_page(rule))).collect();
    for map in [Format::V3, Format::V2, Format::Pal].into_iter().flat_map(maps) {
        for key in &map.keys {
            topics.push(topic(&key.name, || key_page(key, map)));
            topics.extend(key.values.iter().map(|value| topic(&value.name, || markdown::value(value, key))));
        }
    }
    topics.extend(directives().iter().map(|it| topic(&it.name, || markdown::directive(it, None))));
    for directive in top_level_directives() {
        let names = [&directive.name].into_iter().chain(&directive.end);
        topics.extend(names.map(|name| topic(name, || markdown::top_level(directive))));
    }
    topics.extend(kernel_code_fields().iter().map(|it| topic(&it.name, || markdown::kernel_code_field(it, None))));
    topics.extend(processors().iter().map(|it| topic(&it.name, || markdown::processor(it))));
    topics
        .extend(amdhsa_schemas::later_processors().iter().map(|it| topic(&it.name, || markdown::later_processor(it))));
    for directive in generic_directives().iter().filter(|directive| !directive.doc.is_empty()) {
        topics.extend(directive.names.iter().map(|name| topic(name, || markdown::generic(name, directive))));
    }
    let instruction = |name: Name| markdown::instruction(name, Suffixes::NONE, None, Candidates::ALL, None);
    topics.extend(Name::all().map(|name| topic(name.text(), move || instruction(name))));
    topics.extend(
        describe::words().map(|(word, _)| topic(word, move || markdown::operand_word(word).unwrap_or_default())),
    );
    topics
}
