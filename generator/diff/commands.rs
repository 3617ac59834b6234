//! Changes to a command and to its wrapper.

use super::change::{ChangeKind, Recorder, SemverBump};
use super::declarations;
use super::pair::Pair;
use crate::model::{Command, Safety};

/// `has_wrapper_change` is whether the Rust signature of a wrapper has a breaking change.
pub fn compare_commands(
    recorder: &mut Recorder,
    commands: Pair<&Command>,
    has_wrapper_change: bool,
) {
    let signatures = commands.map(|command| &command.signature);
    let results = signatures.map(|signature| &signature.returns);
    declarations::compare_type(recorder, ChangeKind::Result, results);
    declarations::compare_declarations(
        recorder,
        ChangeKind::Parameter,
        signatures.map(|signature| &signature.params[..]),
    );

    let wrappers = commands.map(|command| &command.wrapper);

    let safeties = wrappers.map(|wrapper| wrapper.safety.as_str().to_owned());
    if safeties.differs() {
        let was_unsafe = matches!(wrappers.old.safety, Safety::Unreviewed | Safety::Unsafe(_));
        let bump =
            if was_unsafe && !has_wrapper_change { SemverBump::Minor } else { SemverBump::Major };
        recorder.compare(ChangeKind::Wrapper, bump, safeties);
    } else if has_wrapper_change && !recorder.changes.iter().any(|change| change.impact.is_breaking)
    {
        // A parameter's name, attributes or annotations can change its role, and so its Rust type.
        recorder.record(ChangeKind::Wrapper, SemverBump::Major, Pair { old: None, new: None });
    }
}
