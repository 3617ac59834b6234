//! Chooses the registry to update to.

use crate::diagnostics::{Code, Diagnostic, Diagnostics};
use crate::input::{self, Checksum, Origin, Release, Store};

/// Returns `requested` or, by default, the newest tag if that is known not to precede `current`.
pub fn choose_target(
    requested: Option<Origin>,
    current: &Origin,
    store: &Store,
    diagnostics: &mut Diagnostics,
) -> Result<Origin, Diagnostic> {
    match requested {
        Some(Origin::Release(release)) if release.is_branch() || release.is_sample() => {
            let message = format!("cannot pin `{release}`: it is neither a tag nor a commit");
            let help = "specify a tag, a 40-digit commit or a file; `diff` also accepts a branch";
            Err(Diagnostic::error(Code::InvalidValue, message)
                .help(help)
                .suggest(&release.to_string(), Release::iter_known_tags()))
        }
        Some(requested) => Ok(requested),
        None => {
            let newest = store.find_newest_release()?;
            let message = format!("staying on {current}: the newest tag found is {newest}");
            let note = match is_upgrade(current, &newest, store)? {
                Ok(true) => return Ok(Origin::Release(newest)),
                Ok(false) => Diagnostic::note(Code::NoNewerRelease, message),
                Err(reason) => {
                    let message = format!("{message}, which may be older ({reason})");
                    Diagnostic::warning(Code::NoNewerRelease, message)
                        .help(format!("to move to it, run `opencl-bindgen update {newest}`"))
                }
            };
            diagnostics.push(note);
            Ok(current.clone())
        }
    }
}

/// Whether `tag` is `current` or a successor. The inner error is why their order is unknown.
fn is_upgrade(
    current: &Origin,
    tag: &Release,
    store: &Store,
) -> Result<Result<bool, String>, Diagnostic> {
    let bytes = match current {
        Origin::Release(release) if release.is_sample() || release.parse_version().is_some() => {
            return Ok(Ok(release.parse_version() <= tag.parse_version()));
        }
        Origin::Release(release) => store.fetch_release(release, None)?,
        Origin::File(path) => input::read_bytes(path, input::SIZE_LIMIT)?,
    };
    let checksum = Checksum::compute(&bytes);
    let identical = Release::list_known().iter().find(|known| known.sha256 == checksum);
    Ok(match (identical.and_then(|known| known.tag.parse::<Release>().ok()), current) {
        (Some(release), _) => Ok(release.parse_version() <= tag.parse_version()),
        (None, Origin::Release(commit)) => store.is_ancestor(commit, tag),
        (None, Origin::File(_)) => Err("the file is not a known release".to_owned()),
    })
}
