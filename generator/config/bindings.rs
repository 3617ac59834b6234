//! The options of an output that consists of a `-sys` crate and a safe crate.

use std::path::Path;
use std::sync::Arc;

use super::base::BaseCrate;
use super::customization::Customization;
use super::options::Layer;
use super::profile::Profile;
use super::selection::Selection;
use super::table_reader::{TableReader, make_value_error};
use super::type_attributes::TypeAttributes;
use super::values::{CrateName, License, Repository};
use crate::diagnostics::{Code, Diagnostic};

/// `None` selects the default of [`Package`](super::Package).
#[derive(Clone, Debug, Default)]
pub struct BindingsOptions {
    /// The highest layer to generate.
    pub layer: Option<Layer>,
    pub name: CrateName,
    /// The crates to depend on. With a base, the output is extension-only.
    pub base: Option<BaseCrate>,
    pub version: Option<semver::Version>,
    pub license: Option<License>,
    pub repository: Option<Repository>,
    pub profile: Option<Arc<Profile>>,
    /// The raw crate to use instead of generating one. Its name and path are without `-sys`.
    pub sys_crate: Option<BaseCrate>,
    pub sys: Customization,
    pub safe: Customization,
    pub type_attributes: TypeAttributes,
}

impl BindingsOptions {
    /// Reads the keys of an `[[output]]` table. Paths are relative to `config_directory`.
    pub(super) fn read(table: &mut TableReader, config_directory: &Path) -> Self {
        let profile = Profile::read_reference(table, config_directory);
        let mut options = Self {
            layer: table.read_value("layer"),
            name: Profile::select_name(table.read_value("name"), profile.as_deref()),
            base: table
                .read_value("base")
                .map(|base: BaseCrate| base.relative_to(config_directory)),
            version: table.read_value("version"),
            license: table.read_value("license"),
            repository: table.read_value("repository"),
            profile,
            type_attributes: TypeAttributes::read(table),
            ..Self::default()
        };
        if let Some(text) = table.read_spanned::<String>("sys-crate") {
            let result = BaseCrate::parse_sys_crate(&text)
                .map_err(|reason| make_value_error("sys-crate", reason, &text.span));
            options.sys_crate =
                table.errors.check(result).map(|it| it.relative_to(config_directory));
        }
        let common = Customization::default().read(table, config_directory);
        [options.sys, options.safe] = ["sys", "safe"].map(|key| {
            let specific = table.read_table(key, |it| common.clone().read(it, config_directory));
            specific.unwrap_or_else(|| common.clone())
        });
        options
    }

    /// Whether an option is set that has no flag.
    pub(super) fn requires_config_file(&self) -> bool {
        !(self.sys.is_empty() && self.safe.is_empty() && self.type_attributes.is_empty())
    }

    /// Returns the highest layer to generate. A selection with `only`, or a profile, has no safe layer.
    pub fn get_layer(&self, selection: &Selection) -> Layer {
        if selection.only.is_empty() && self.profile.is_none() {
            self.layer.unwrap_or(Layer::Safe)
        } else {
            Layer::Sys
        }
    }

    /// Returns a key that is set, and that requires the output to have its own raw crate.
    fn find_raw_crate_key(&self, selection: &Selection) -> Option<&'static str> {
        let keys = [
            ("base", self.base.is_some()),
            ("layer", self.layer == Some(Layer::Sys)),
            ("profile", self.profile.is_some()),
            ("only", !selection.only.is_empty()),
            ("derives", !self.type_attributes.derives.is_empty()),
            ("attributes", !self.type_attributes.attributes.is_empty()),
        ];
        keys.into_iter().find_map(|(key, is_set)| is_set.then_some(key))
    }

    /// Returns an error if two options conflict.
    pub(super) fn validate(&self, selection: &Selection) -> Result<(), Diagnostic> {
        let (message, help) = if !selection.only.is_empty() && self.layer == Some(Layer::Safe) {
            let message = "`only` supports just the raw layer, but `layer` is `safe`";
            (message.to_owned(), "remove `only` or `layer`")
        } else if self.base.as_ref().is_some_and(|base| base.name == self.name) {
            let message = format!("`{}` cannot be its own base", self.name);
            (message, "set a `name` that differs from the name in `base`")
        } else if self.profile.is_some()
            && (self.layer == Some(Layer::Safe)
                || self.base.is_some()
                || self.sys_crate.is_some()
                || !selection.only.is_empty())
        {
            let message = "`profile` generates a whole raw crate and no safe crate";
            (
                message.to_owned(),
                "remove `profile`, or remove `base`, `sys-crate`, `only` and `layer`",
            )
        } else if self.sys_crate.is_some()
            && let Some(key) = self.find_raw_crate_key(selection)
        {
            let message = format!("`{key}` applies to a raw crate, but `sys-crate` replaces it");
            (message, "remove one of the two keys")
        } else if self.sys_crate.as_ref().is_some_and(|it| it.name == self.name) {
            let message = format!("`{}-sys` is this output's own raw crate", self.name);
            (message, "remove `sys-crate`, or set another `name`")
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(Code::ConflictingOptions, message).help(help))
    }
}
