//! Evaluates expressions that use the registry's constants and a header's enumerators.

use crate::c::{DataModel, Expr};
use crate::diagnostics::{Diagnostic, Name, Span};
use crate::model::{Api, Definition, DefinitionKind};
use crate::resolve::{Evaluator, Merged, Number};

pub struct ValueScope<'a> {
    api: &'a Api,
    /// The enumerators, and the registry's definitions that an expression has used.
    merged: Merged,
}

impl<'a> ValueScope<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self { api, merged: Merged::default() }
    }

    pub fn define_constant(&mut self, name: &Name, value: Expr) {
        let definition = Definition::new(name.clone(), DefinitionKind::Constant(value));
        self.merged.definitions.insert(name.value.clone(), definition);
    }

    pub fn evaluate_for(
        &mut self,
        expr: &Expr,
        data_model: DataModel,
        span: &Span,
    ) -> Result<Number, Diagnostic> {
        self.add_registry_definitions(expr);
        Evaluator::new(&self.merged, self.api, data_model).evaluate(expr, span)
    }

    fn add_registry_definitions(&mut self, expr: &Expr) {
        let api = self.api;
        expr.walk(&mut |part| {
            let (Expr::Name(name) | Expr::Call(name, _)) = part else { return };
            if self.merged.definitions.contains_key(name.as_str()) {
                return;
            }
            if let Some(constant) = api.constants.get(name.as_str()) {
                self.define_constant(name, constant.expr.clone());
                self.add_registry_definitions(&constant.expr);
            } else if let Some(function) = api.macros.get(name.as_str()) {
                let (params, body) = (function.params.clone(), function.body.clone());
                let definition =
                    Definition::new(name.clone(), DefinitionKind::Macro { params, body });
                self.merged.definitions.insert(name.value.clone(), definition);
                self.add_registry_definitions(&function.body);
            }
        });
    }
}
