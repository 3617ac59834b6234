//! Finds the offsets, sizes and regions that must lie inside a buffer, an image or host memory.

use crate::c::Signature;
use crate::diagnostics::{Code, Diagnostic};
use crate::model::{Api, Bound, BoundShape, MemoryKind, ParamAnnotation, Role, Wrapper};

/// Adds a command's bounds, and makes the parameters in them count elements rather than bytes.
pub fn infer_bounds(
    wrapper: &mut Wrapper,
    signature: &Signature,
    annotations: &[ParamAnnotation],
    api: &Api,
) -> Result<(), Diagnostic> {
    let inference = BoundsInference { roles: &wrapper.roles, signature, api };
    let mut bounds = Vec::new();
    for (index, role) in wrapper.roles.iter().enumerate() {
        let name = signature.params[index].name.as_str();
        // `src_buffer` is paired with `src_offset`, and plain `buffer` with `offset` or `buffer_origin`.
        let prefix = name.rfind('_').map_or("", |end| &name[..=end]);
        let add_prefix = |part: &str| format!("{prefix}{part}");
        let memory_kind = role.get_memory_kind().filter(|_| role.is_required_handle());
        let bound = match (memory_kind, &annotations[index].range) {
            (Some(MemoryKind::Buffer), Some([offset, size])) => Some(
                inference.infer_range(index, offset, size).ok_or_else(|| make_range_error(name))?,
            ),
            (_, Some(_)) => return Err(make_range_error(name)),
            (Some(MemoryKind::Buffer), None) => inference
                .infer_range(index, &add_prefix("offset"), "size")
                .or_else(|| inference.infer_packed_pixels(index, &add_prefix("offset")))
                .or_else(|| {
                    inference.infer_rect(index, if prefix.is_empty() { "buffer_" } else { prefix })
                }),
            (Some(MemoryKind::Image), None) => inference.infer_region(index, &add_prefix("origin")),
            _ if matches!(role, Role::Host { .. }) => {
                inference.infer_rect(index, "host_").or_else(|| inference.infer_host_pixels(index))
            }
            _ => None,
        };
        bounds.extend(bound);
    }
    for bound in &bounds {
        for &index in &bound.params[1..] {
            let role = &mut wrapper.roles[index];
            if let Role::Size3 { elements } = role {
                *elements |= bound.shape == BoundShape::Rect;
            } else if let Role::Scalar { .. } = role {
                *role = Role::Elements;
            }
        }
    }
    wrapper.bounds = bounds;
    Ok(())
}

fn make_range_error(name: &str) -> Diagnostic {
    Diagnostic::error(
        Code::InvalidAnnotation,
        format!("the `range` of `{name}` requires a buffer and two `size_t` parameters"),
    )
}

struct BoundsInference<'a> {
    roles: &'a [Role],
    signature: &'a Signature,
    api: &'a Api,
}

impl BoundsInference<'_> {
    fn find_size(&self, name: &str) -> Option<usize> {
        self.signature.find_param_index(name).filter(|&index| {
            matches!(self.roles[index], Role::Scalar { .. } | Role::SizeOf(_))
                && self.api.get_underlying_type(&self.signature.params[index].ty).as_name()
                    == Some("size_t")
        })
    }

    fn find_size3(&self, name: &str) -> Option<usize> {
        self.signature
            .find_param_index(name)
            .filter(|&index| matches!(self.roles[index], Role::Size3 { .. }))
    }

    fn find_image(&self) -> Option<usize> {
        self.roles.iter().position(|role| {
            matches!(role, Role::Handle { kind: MemoryKind::Image, optional: false, .. })
        })
    }

    fn infer_range(&self, memory: usize, offset: &str, size: &str) -> Option<Bound> {
        Some(Bound {
            shape: BoundShape::Range,
            params: vec![memory, self.find_size(offset)?, self.find_size(size)?],
        })
    }

    fn infer_rect(&self, memory: usize, prefix: &str) -> Option<Bound> {
        let [origin, row, slice] =
            ["origin", "row_pitch", "slice_pitch"].map(|part| format!("{prefix}{part}"));
        let params = vec![
            memory,
            self.find_size3(&origin)?,
            self.find_size3("region")?,
            self.find_size(&row)?,
            self.find_size(&slice)?,
        ];
        Some(Bound { shape: BoundShape::Rect, params })
    }

    fn infer_region(&self, image: usize, origin: &str) -> Option<Bound> {
        Some(Bound {
            shape: BoundShape::Region,
            params: vec![image, self.find_size3(origin)?, self.find_size3("region")?],
        })
    }

    fn infer_packed_pixels(&self, buffer: usize, offset: &str) -> Option<Bound> {
        let params =
            vec![buffer, self.find_size(offset)?, self.find_image()?, self.find_size3("region")?];
        Some(Bound { shape: BoundShape::PackedPixels, params })
    }

    fn infer_host_pixels(&self, host: usize) -> Option<Bound> {
        let find_pitch =
            |name: &str| self.find_size(name).or_else(|| self.find_size(&format!("input_{name}")));
        let params = vec![
            host,
            self.find_image()?,
            self.find_size3("region")?,
            find_pitch("row_pitch")?,
            find_pitch("slice_pitch")?,
        ];
        Some(Bound { shape: BoundShape::HostPixels, params })
    }
}
