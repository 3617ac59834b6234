//! The layout of the output of `show`.

use super::table::format_table;
use crate::config::Layer;
use crate::emit;
use crate::model::{Api, Item};
use crate::plan::{Cfg, PublicItem};

/// A title followed by labeled rows.
pub struct DetailView {
    name: String,
    kind: String,
    rows: Vec<[String; 3]>,
}

impl DetailView {
    pub fn new(name: &str, kind: &str) -> Self {
        Self { name: name.to_owned(), kind: kind.to_owned(), rows: Vec::new() }
    }

    /// Creates a view with the rows that every kind of item has.
    pub fn from_item<T>(api: &Api, kind: &str, item: &Item<T>, c_declaration: String) -> Self {
        Self::new(&item.name, kind)
            .with_row("C", [c_declaration])
            .with_row("Rust", emit::emit_declaration(api, &item.name).unwrap_or_default().lines())
            .with_row("Origin", item.gate.0.iter().map(|features| features.join(" with ")))
            .with_row("Deprecated", item.deprecated)
            .with_row("Defined", [&item.name.span])
    }

    /// Adds one line for each of `values`. Only the first line shows `label`.
    pub fn with_row(mut self, label: &str, values: impl IntoIterator<Item: ToString>) -> Self {
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        let lines = labels.zip(values);
        self.rows
            .extend(lines.map(|(label, value)| [String::new(), label.into(), value.to_string()]));
        self
    }

    /// Adds the path, `cfg` and signature of each safe item that binds this view's name.
    pub fn with_safe_items(self, rust_items: &[PublicItem]) -> Self {
        let lines: Vec<_> = (rust_items.iter())
            .filter(|item| item.layer == Layer::Safe && item.c_name == self.name)
            .flat_map(|item| {
                let attribute = match &item.cfg {
                    Cfg::If(predicate) => Some(format!("    #[cfg({predicate})]")),
                    Cfg::Always | Cfg::Never => None,
                };
                [item.path.clone()]
                    .into_iter()
                    .chain(attribute)
                    .chain([format!("    {}", item.signature)])
            })
            .collect();
        self.with_row("Safe crate", lines)
    }

    pub fn render(self) -> String {
        format!("{}: {}\n{}", self.name, self.kind, format_table(self.rows))
    }
}
