//! `explain`: prints the documentation of a rule, key, value, directive, instruction or processor.

use std::io::Write;

use amdhsa_analysis::diagnostic::quoted;
use amdhsa_analysis::explain;
use anstyle::Style;
use anyhow::bail;

use super::Status;

const BOLD: Style = Style::new().bold();
const WIDTH: usize = 100;

#[derive(clap::Args)]
pub struct Arguments {
    /// Such as arg-overlap, .value_kind, global_buffer, .amdhsa_accum_offset, v_fma_f32, vmcnt or gfx942 [default: list the rules]
    name: Option<String>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Status> {
    let markdown = match arguments.name.as_deref().map(|name| (quoted(name), explain::pages(name))) {
        None => explain::index_of_rules(str::to_owned),
        Some((_, Ok(pages))) => pages.join("\n\n"),
        Some((name, Err(Some(meant)))) => bail!("nothing is called {name}; did you mean `{meant}`?"),
        Some((name, Err(None))) => {
            bail!(
                "no rule, key, value, directive or instruction is called {name}; `amdhsa-lsp explain` lists the rules"
            )
        }
    };
    write!(anstream::stdout(), "{}", for_terminal(&markdown))?;
    Ok(Status::Clean)
}

/// Indents code, wraps prose, and turns emphasis into bold type.
fn for_terminal(markdown: &str) -> String {
    let (mut text, mut is_code) = (String::new(), false);
    for line in markdown.lines() {
        if line.starts_with("```") {
            is_code = !is_code;
        } else if is_code || line.starts_with('|') {
            text += format!("    {line}").trim_end();
            text.push('\n');
        } else if let Some((title, rest)) = line.strip_prefix("**").and_then(|line| line.split_once("**")) {
            text += &format!("{BOLD}{}{BOLD:#}{rest}\n", title.trim_matches('`'));
        } else {
            let options = textwrap::Options::new(WIDTH).word_splitter(textwrap::WordSplitter::NoHyphenation);
            text += &textwrap::fill(line, options.subsequent_indent(if line.starts_with("- ") { "  " } else { "" }));
            text.push('\n');
        }
    }
    text
}
