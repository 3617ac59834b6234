//! Helpers for the passes that check the values of constants.

use crate::model::Api;

/// Whether the constants of `ty` are enumerators, as opposed to integers of a given width.
pub fn is_enumeration(ty: &str, api: &Api) -> bool {
    api.types.get(ty).is_some_and(|item| !item.annotation.vectors && !item.annotation.template)
}

/// Formats `value` in the notation of the registry.
pub fn format_value(value: i128) -> String {
    if value < 16 { value.to_string() } else { format!("{value:#06X}") }
}
