#![cfg(has = "clCreateSampler")]
//! Creating samplers.

#[cfg(has = "clCreateSamplerWithProperties")]
use crate::SamplerProperties;
#[cfg(has = "clCreateSamplerWithProperties")]
use crate::runtime::Object;
use crate::{AddressingMode, Context, FilterMode, Result, Sampler};

impl Context {
    /// Creates a sampler, with the command that the platform supports.
    #[doc(alias("clCreateSampler", "clCreateSamplerWithProperties"))]
    #[inline]
    pub fn create_sampler(
        &self,
        normalized_coords: bool,
        addressing: AddressingMode,
        filter: FilterMode,
    ) -> Result<Sampler> {
        #[cfg(has = "clCreateSamplerWithProperties")]
        if self.dispatch().core().clCreateSamplerWithProperties.is_some() {
            let properties = SamplerProperties::new().normalized_coords(normalized_coords);
            return self.create_sampler_with_properties(
                &properties.addressing_mode(addressing).filter_mode(filter),
            );
        }
        self.create_sampler_legacy(normalized_coords, addressing, filter)
    }
}
