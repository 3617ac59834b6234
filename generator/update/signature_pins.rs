//! Adds a signature hash to a user's safety annotation, so that a changed prototype invalidates it.

use crate::diagnostics::{FileRole, Name};
use crate::model::{Annotations, Api, OneOrMany};
use crate::resolve::hash_signature;

/// The `signature` to add to a safety annotation that has none.
#[derive(Clone, Debug)]
pub struct SignaturePin {
    /// The name of the command, with its position in the annotation file.
    pub command: Name,
    /// The hash of its prototype before the update.
    pub signature: String,
}

impl SignaturePin {
    /// Whether the command has a different prototype in `api`.
    pub(super) fn is_outdated(&self, api: &Api) -> bool {
        get_signature_hash(api, &self.command).is_some_and(|hash| hash != self.signature)
    }
}

/// Sets each missing `signature` in the user's safety annotations to the command's hash in `old`.
pub fn pin_signatures(annotations: &mut Annotations, old: &Api) -> Vec<SignaturePin> {
    let mut pins = Vec::new();
    for (command, annotation) in &mut annotations.commands {
        let is_unpinned = annotation.has_safety() && annotation.signature.is_empty();
        if is_unpinned
            && command.span.file.role == FileRole::User
            && let Some(signature) = get_signature_hash(old, command)
        {
            annotation.signature = OneOrMany::One(signature.clone());
            pins.push(SignaturePin { command: command.clone(), signature });
        }
    }
    pins
}

fn get_signature_hash(api: &Api, command: &str) -> Option<String> {
    api.commands.get(command).map(|item| hash_signature(&item.signature))
}
