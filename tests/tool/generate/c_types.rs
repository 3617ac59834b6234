//! Converts the types of a `-sys` crate back to C. It shares no code with the generator.

use syn::{
    Abi, FnArg, GenericArgument, PathArguments, PathSegment, PointerMutability, ReturnType, Type,
};

use crate::support::SysItems;

impl SysItems {
    /// Returns the C function pointer type of each command, and then of each linked function.
    pub fn get_c_signatures(&self) -> Vec<(&str, String)> {
        let pointers = self.get_commands().map(|(name, ty)| (name, self.convert_type(ty)));
        let linked = self.linked.iter().map(|(name, (abi, function))| {
            let params = function.sig.inputs.iter().map(|param| match param {
                FnArg::Typed(param) => &*param.ty,
                FnArg::Receiver(_) => panic!("{name} takes `self`"),
            });
            (name.as_str(), self.convert_function(Some(abi), params, &function.sig.output))
        });
        pointers.chain(linked).collect()
    }

    /// Uses `typeof`, so that the result is a single type specifier in any declarator.
    fn convert_type(&self, ty: &Type) -> String {
        match ty {
            Type::Path(ty) => self.convert_name(ty.path.segments.last().unwrap()),
            Type::Ptr(pointer) => match pointer.mutability {
                PointerMutability::Const(_) => {
                    format!("typeof(const {}*)", self.convert_type(&pointer.elem))
                }
                PointerMutability::Mut(_) => {
                    format!("typeof({}*)", self.convert_type(&pointer.elem))
                }
            },
            Type::FnPtr(function) => {
                let params = function.inputs.iter().map(|param| &param.ty);
                self.convert_function(function.abi.as_ref(), params, &function.output)
            }
            _ => panic!("unexpected kind of type in an OpenCL signature"),
        }
    }

    fn convert_function<'a>(
        &self,
        abi: Option<&Abi>,
        params: impl Iterator<Item = &'a Type>,
        result: &ReturnType,
    ) -> String {
        let is_system =
            abi.and_then(|abi| abi.name.as_ref()).is_some_and(|abi| abi.value() == "system");
        let convention = if is_system { "CL_API_CALL" } else { "" };
        let params = params.map(|ty| self.convert_type(ty)).reduce(|all, next| all + ", " + &next);
        let result = match result {
            ReturnType::Type(_, ty) => self.convert_type(ty),
            ReturnType::Default => "void".to_owned(),
        };
        format!("typeof({result} ({convention} *)({}))", params.as_deref().unwrap_or("void"))
    }

    /// Expands aliases, so that their definitions are compared too.
    fn convert_name(&self, segment: &PathSegment) -> String {
        if let PathArguments::AngleBracketed(option) = &segment.arguments
            && let GenericArgument::Type(function) = &option.args[0]
        {
            return self.convert_type(function);
        }
        let name = segment.ident.to_string();
        match (self.aliases.get(&name), self.structs.get(&name)) {
            (Some(ty), _) => self.convert_type(ty),
            (_, Some(fields)) if is_opaque(fields) => format!("struct {name}"),
            (_, Some(_)) => name,
            _ => convert_primitive(&name),
        }
    }
}

fn is_opaque(fields: &syn::Fields) -> bool {
    fields.iter().all(|field| matches!(field.vis, syn::Visibility::Inherited))
}

fn convert_primitive(name: &str) -> String {
    match (name, name.split_at(1)) {
        ("c_void" | "c_char" | "c_int", _) => name["c_".len()..].to_owned(),
        ("c_uchar" | "c_uint", _) => format!("unsigned {}", &name["c_u".len()..]),
        ("usize", _) => "size_t".to_owned(),
        ("isize", _) => "intptr_t".to_owned(),
        (_, ("u", bits)) => format!("uint{bits}_t"),
        (_, ("i", bits)) => format!("int{bits}_t"),
        _ => panic!("`{name}` is neither declared nor primitive"),
    }
}
