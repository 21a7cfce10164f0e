//! Facts about AMDGPU metadata keys, kernel descriptor directives and processors.
