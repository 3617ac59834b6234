//! Removes the `cfg` and `deprecated` attributes of the items that a profile lists.

use super::names::get_item_name;
use super::{Modules, add_file, matches_any, visit_files};
use crate::c::Expr;
use crate::config::Profile;
use crate::model::{Api, Set};
use crate::plan::cfg::Cfg;
use crate::plan::raw::items::{RawCrate, RawItem};

/// Moves the ungated constants and macros to a file that is always compiled.
pub fn ungate_items(raw: &mut RawCrate, profile: &Profile) {
    let macro_dependencies = collect_macro_dependencies(raw.gates.api, profile);
    let is_ungated =
        |name: &str| macro_dependencies.contains(name) || matches_any(&profile.ungated, name);
    let mut ungated = Vec::new();
    visit_files(&mut raw.modules, &mut |items| {
        ungated.extend(items.extract_if(.., |item| {
            if !get_item_name(item).is_some_and(is_ungated) {
                return false;
            }
            match item {
                RawItem::Constant(binding, _) => binding.cfg = Cfg::Always,
                RawItem::Macro(function) => function.binding.cfg = Cfg::Always,
                _ => return matches!(item, RawItem::ExtensionName { .. }),
            }
            true
        }));
    });
    let docs = "The constants and macros that no Cargo feature gates.";
    add_file(&mut raw.modules, "ungated", Cfg::Always, docs, ungated);
}

/// The ungated macros, and the constants and macros that they use, transitively.
fn collect_macro_dependencies<'a>(api: &'a Api, profile: &Profile) -> Set<&'a str> {
    let macros = api.macros.keys().map(String::as_str);
    let mut names: Set<_> = macros.filter(|name| matches_any(&profile.ungated, name)).collect();
    let mut index = 0;
    while let Some(&name) = names.get_index(index) {
        index += 1;
        let Some(item) = api.macros.get(name) else { continue };
        item.body.walk(&mut |part| {
            if let Expr::Name(name) | Expr::Call(name, _) = part {
                names.insert(name);
            }
        });
    }
    names
}

pub fn remove_deprecations(modules: &mut Modules, profile: &Profile) {
    let clear = |name: &str, attribute: &mut Option<_>| {
        attribute.take_if(|_| matches_any(&profile.undeprecated, name));
    };
    visit_files(modules, &mut |items| {
        for item in items {
            match item {
                RawItem::Constant(it, _) => clear(&it.name, &mut it.deprecated),
                RawItem::Alias(it, _) => clear(&it.name, &mut it.deprecated),
                RawItem::Macro(it) => clear(&it.binding.name, &mut it.binding.deprecated),
                RawItem::Record(it) => clear(&it.binding.name, &mut it.binding.deprecated),
                RawItem::ExternBlock(_, functions) => (functions.iter_mut())
                    .for_each(|it| clear(&it.binding.name, &mut it.binding.deprecated)),
                _ => {}
            }
        }
    });
}
