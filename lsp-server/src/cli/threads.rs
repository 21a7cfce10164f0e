//! The threads that a command starts before it reads its input.

use amdhsa_analysis::model::Workers;
use rayon::{ThreadPoolBuildError, ThreadPoolBuilder};

use super::walk::Candidate;

/// Sets up the workers for these files, and has the tables read while the first file is.
pub fn start(candidates: &[Candidate]) -> Result<(), ThreadPoolBuildError> {
    let workers = ThreadPoolBuilder::new().stack_size(crate::STACK_BYTES);
    let is_large = |it: &Candidate| it.path.metadata().is_ok_and(|file| file.len() >= Workers::LARGE_FILE_BYTES as u64);
    match candidates {
        [only] if is_large(only) => workers.use_current_thread().build_global()?,
        [] | [_] => {
            read_tables_meanwhile();
            return Ok(());
        }
        _ => workers.build_global()?,
    }
    rayon::spawn(read_tables);
    Ok(())
}

pub fn read_tables_meanwhile() {
    std::thread::spawn(read_tables);
}

fn read_tables() {
    amdhsa_schemas::top_level_directives();
    amdhsa_schemas::generic::generic_directives();
    amdhsa_schemas::directives();
    amdhsa_schemas::processors();
    amdhsa_schemas::root(amdhsa_schemas::Format::V3);
    amdhsa_schemas::operands::operand_names();
    amdhsa_schemas::wait_states::wait_states();
}
