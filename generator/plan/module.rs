//! The module tree of a generated crate.

use super::cfg::Cfg;

/// A private module whose public items its parent re-exports. `F` is the plan of one file.
pub struct Module<F> {
    /// The module's name, which is also the name of its file or directory.
    pub name: String,
    /// When it is compiled; never [`Cfg::Never`] in a finished plan.
    pub cfg: Cfg,
    /// The items that its parent also re-exports by name, so that they shadow the items of a base
    /// crate that has the same extension. Each `cfg` includes that of the module.
    pub named_exports: Vec<(Cfg, String)>,
    /// What it contains.
    pub content: ModuleContent<F>,
}

/// The contents of a [`Module`].
pub enum ModuleContent<F> {
    /// One file.
    File(F),
    /// A directory of modules.
    Directory {
        /// The docs of its `mod.rs`.
        docs: &'static str,
        /// Its modules.
        children: Vec<Module<F>>,
    },
}

impl<F> Module<F> {
    /// A file, or `None` if it is never compiled. In that case `plan_file` is not called.
    pub fn new_file(name: &str, cfg: Cfg, plan_file: impl FnOnce() -> F) -> Option<Self> {
        (cfg != Cfg::Never).then(|| Self {
            name: name.to_owned(),
            cfg,
            named_exports: Vec::new(),
            content: ModuleContent::File(plan_file()),
        })
    }

    /// A directory, or `None` if `children` is empty.
    pub fn new_directory(name: &str, docs: &'static str, children: Vec<Self>) -> Option<Self> {
        (!children.is_empty()).then(|| Self {
            name: name.to_owned(),
            cfg: Cfg::Always,
            named_exports: Vec::new(),
            content: ModuleContent::Directory { docs, children },
        })
    }
}

/// Sets the `named_exports` of `modules` to the items that `list_items` returns for their files.
pub fn export_by_name<F>(modules: &mut [Module<F>], list_items: fn(&F) -> Vec<(Cfg, String)>) {
    for module in modules {
        let items = match &mut module.content {
            ModuleContent::File(file) => list_items(file),
            ModuleContent::Directory { children, .. } => {
                export_by_name(children, list_items);
                children.iter().flat_map(|child| child.named_exports.clone()).collect()
            }
        };
        let items = items.into_iter().map(|(cfg, name)| (module.cfg.clone().and(cfg), name));
        module.named_exports = items.filter(|(cfg, _)| *cfg != Cfg::Never).collect();
    }
}

/// Every file in `modules`, with the `cfg` of its module. No directory has a `cfg`.
pub fn collect_files<F>(modules: &[Module<F>]) -> Vec<(&Cfg, &F)> {
    let mut files = Vec::new();
    for module in modules {
        match &module.content {
            ModuleContent::File(file) => files.push((&module.cfg, file)),
            ModuleContent::Directory { children, .. } => files.extend(collect_files(children)),
        }
    }
    files
}
