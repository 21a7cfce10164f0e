//! Says in one processor's words what a line says in another's.
//!
//! A line that the target rejects is read for the processors that accept it, and then written anew. Nothing is offered
//! unless the target accepts the result.

mod job;
mod policy;
mod respell;
mod sequences;
#[cfg(test)]
mod tests;
mod waits;

use amdhsa_schemas::instructions::{Candidate, Candidates};
use amdhsa_syntax::asm::Cursor;
use amdhsa_syntax::asm::expression::Scope;

use self::job::{Job, Rewrite};
use crate::fault::Fix;

/// The fix for a line with an error or with [`FaultKind::Outdated`](crate::FaultKind::Outdated). The cursor is at its
/// mnemonic. If it keeps the meaning it is marked with `retargets`, and otherwise its title says what changes.
///
/// `has_images` says whether the code may use image instructions, which from gfx12 need waits of their own.
pub fn fix(cursor: Cursor<'_>, scope: &dyn Scope, candidates: Candidates, has_images: bool) -> Option<Fix> {
    let job = Job::new(cursor, scope, candidates)?;
    let rewrite = waits::rewrite(&job, has_images)
        .or_else(|| sequences::split_dual(&job))
        .or_else(|| respell::rewrite(&job))
        .or_else(|| sequences::rewrite(&job))?;
    let title = title(&job.applied(&rewrite), &rewrite, job.target);
    Some(Fix { title, retargets: rewrite.caveats.is_empty(), edits: laid_out(&job, rewrite) })
}

fn title(text: &str, rewrite: &Rewrite, target: Candidate) -> String {
    let lines: Vec<String> = text.lines().map(amdhsa_syntax::words::quoted).collect();
    let action = match lines.is_empty() {
        true => format!("Remove it, as gfx{} has no use for it", target.major()),
        false => format!("Change to {}", lines.join(", then ")),
    };
    rewrite.caveats.iter().fold(action, |title, caveat| format!("{title} ({caveat})"))
}

/// Gives new lines the indentation and the line ending of the old one, and leaves no empty line behind.
fn laid_out(job: &Job<'_>, rewrite: Rewrite) -> Vec<(std::ops::Range<usize>, String)> {
    let range = job.instruction.range();
    let (before, after) = (&job.text[..range.start], &job.text[range.end..]);
    let line_start = before.rfind(['\n', '\r']).map_or(0, |at| at + 1);
    let rest = after.split_inclusive('\n').next().unwrap_or_default();
    let lead = &before[line_start..];
    if job.applied(&rewrite).is_empty() && lead.trim().is_empty() && rest.trim().is_empty() {
        return vec![(line_start..range.end + rest.len(), String::new())];
    }
    let indentation: String = lead.chars().map(|character| if character == '\t' { '\t' } else { ' ' }).collect();
    let ending = if rest.ends_with("\r\n") || (!rest.ends_with('\n') && before[..line_start].ends_with("\r\n")) {
        "\r\n"
    } else {
        "\n"
    };
    rewrite
        .edits
        .into_iter()
        .map(|(range, text)| (range, text.replace('\n', &format!("{ending}{indentation}"))))
        .collect()
}
