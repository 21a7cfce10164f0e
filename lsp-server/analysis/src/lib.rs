//! Reads and checks AMDGPU kernel metadata.
