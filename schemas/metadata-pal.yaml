# The metadata of the PAL driver, in the shape of metadata.yaml. The keys are those of LLVM's manual, those that
# LLVM writes, and the usual ones of PAL's own compiler.

stage: &stage
  name: hardware stage
  keys:
    - { name: .entry_point, type: string, doc: The symbol at which the stage starts. From PAL 3.6 `.entry_point_symbol` takes its place. }
    - { name: .entry_point_symbol, type: string, doc: The symbol of the function that the stage runs. }
    - { name: .vgpr_count, type: integer, unit: registers, example: "8", doc: The vector registers that a work-item uses. }
    - { name: .agpr_count, type: integer, unit: registers, doc: The accumulation registers that a work-item uses. }
    - { name: .sgpr_count, type: integer, unit: registers, example: "16", doc: The scalar registers that a wave uses. }
    - { name: .vgpr_limit, type: integer, unit: registers, doc: "The most VGPRs that the compiler was allowed, if that is not the hardware's limit." }
    - { name: .sgpr_limit, type: integer, unit: registers, doc: "The most SGPRs that the compiler was allowed, if that is not the hardware's limit." }
    - { name: .shared_vgpr_cnt, type: integer, doc: The blocks of VGPRs that the two halves of a 64-lane wave share. }
    - { name: .dynamic_vgpr_saved_count, type: integer, unit: registers, doc: "The dynamic VGPRs for which scratch has room when a wave is suspended, from gfx12." }
    - { name: .lds_size, type: integer, unit: bytes, example: "0", doc: The LDS that each work-group needs. }
    - { name: .scratch_memory_size, type: integer, unit: bytes, example: "0", doc: The scratch memory that each work-item needs. }
    - { name: .backend_stack_size, type: integer, unit: bytes, doc: The part of scratch that holds the compiler's own stack. }
    - { name: .frontend_stack_size, type: integer, unit: bytes, doc: The stack that ray tracing keeps across its continuations. }
    - { name: .perf_data_buffer_size, type: integer, unit: bytes, doc: The size of the buffer for performance data. }
    - { name: .threadgroup_dimensions, type: integer, list: true, length: 3, unit: work-items, example: "[64, 1, 1]", doc: "The size of a work-group in X, Y and Z, for a compute shader." }
    - { name: .orig_threadgroup_dimensions, type: integer, list: true, length: 3, unit: work-items, doc: "The size of a work-group in the source, before the compiler reshaped it." }
    - { name: .wavefront_size, type: integer, unit: work-items, example: "64", doc: "The lanes of a wave, 32 or 64." }
    - { name: .user_sgprs, type: integer, unit: registers, doc: The SGPRs that are filled from user data. }
    - { name: .user_data_reg_map, type: integer, list: true, doc: "For each user SGPR, the entry of user data or the driver's value that fills it." }
    - { name: .scratch_en, type: boolean, doc: Whether the hardware sets up scratch memory for each wave. }
    - { name: .wgp_mode, type: boolean, doc: Whether a work-group spans both compute units of a work-group processor. }
    - { name: .mem_ordered, type: boolean, doc: Whether vector memory instructions that return a value complete in order. }
    - { name: .forward_progress, type: boolean, doc: Whether waves are scheduled so that each of them advances. }
    - { name: .ieee_mode, type: boolean, doc: Whether signalling NaNs are treated as IEEE 754-2008 asks. }
    - { name: .float_mode, type: integer, doc: "The modes of rounding and of denormals at entry, two bits each." }
    - { name: .fp16_overflow, type: boolean, doc: Whether a 16-bit float that overflows becomes the largest finite value. }
    - { name: .excp_en, type: integer, doc: One bit for each exception that traps. }
    - { name: .trap_present, type: boolean, doc: Whether a trap handler is installed. }
    - { name: .debug_mode, type: boolean, doc: Whether waves start in single-step mode. }
    - { name: .offchip_lds_en, type: boolean, doc: Whether tessellation data goes through memory rather than LDS. }
    - { name: .image_op, type: boolean, doc: Whether the stage has image instructions. }
    - { name: .waves_per_se, type: integer, doc: The most waves that run at once on one shader engine. }
    - { name: .checksum_value, type: integer, doc: "A checksum of the shader, by which tools recognise it." }
    - { name: .uses_uavs, type: boolean, doc: Whether the stage reads or writes an unordered access view. }
    - { name: .uses_rovs, type: boolean, doc: Whether the stage reads or writes a rasteriser-ordered view. }
    - { name: .writes_uavs, type: boolean, doc: Whether the stage writes an unordered access view. }
    - { name: .writes_depth, type: boolean, doc: Whether the stage writes depth. }
    - { name: .uses_append_consume, type: boolean, doc: "Whether the stage appends or consumes, in memory or in GDS." }
    - { name: .uses_prim_id, type: boolean, doc: Whether the stage reads the id of its primitive. }

hardware-stages: &hardware-stages
  name: map of hardware stages
  keys:
    - { name: .ls, type: map, map: *stage, doc: The vertex shader before tessellation. From gfx9 it is part of `.hs`. }
    - { name: .hs, type: map, map: *stage, doc: "The hull shader, which controls tessellation." }
    - { name: .es, type: map, map: *stage, doc: The shader that feeds a geometry shader. From gfx9 it is part of `.gs`. }
    - { name: .gs, type: map, map: *stage, doc: "The geometry shader or, with NGG, the last shader before the rasteriser." }
    - { name: .vs, type: map, map: *stage, doc: "The last shader before the rasteriser, without NGG." }
    - { name: .ps, type: map, map: *stage, doc: The pixel shader. }
    - { name: .cs, type: map, map: *stage, doc: The compute shader. }

shader: &shader
  name: shader
  keys:
    - { name: .api_shader_hash, type: integer, list: true, length: 2, manual_requires: true, example: "[0, 0]", doc: "The application's hash of the shader, in two halves of 64 bits." }
    - { name: .shader_subtype, type: string, doc: "The kind of shader within its stage, such as `Unknown` or `RayGeneration`." }
    - name: .hardware_mapping
      type: string
      list: true
      manual_requires: true
      doc: The hardware stages on which the shader runs.
      values:
        - { name: .ls, doc: The hardware stage `.ls`. }
        - { name: .hs, doc: The hardware stage `.hs`. }
        - { name: .es, doc: The hardware stage `.es`. }
        - { name: .gs, doc: The hardware stage `.gs`. }
        - { name: .vs, doc: The hardware stage `.vs`. }
        - { name: .ps, doc: The hardware stage `.ps`. }
        - { name: .cs, doc: The hardware stage `.cs`. }

shaders: &shaders
  name: map of shaders
  keys:
    - { name: .compute, type: map, map: *shader, doc: The application's compute shader. }
    - { name: .task, type: map, map: *shader, doc: The application's task shader. }
    - { name: .vertex, type: map, map: *shader, doc: The application's vertex shader. }
    - { name: .hull, type: map, map: *shader, doc: The application's hull shader. }
    - { name: .domain, type: map, map: *shader, doc: The application's domain shader. }
    - { name: .geometry, type: map, map: *shader, doc: The application's geometry shader. }
    - { name: .mesh, type: map, map: *shader, doc: The application's mesh shader. }
    - { name: .pixel, type: map, map: *shader, doc: The application's pixel shader. }

function: &function
  name: shader function
  keys:
    - { name: .vgpr_count, type: integer, unit: registers, doc: The vector registers that the function uses. }
    - { name: .sgpr_count, type: integer, unit: registers, doc: The scalar registers that the function uses. }
    - { name: .lds_size, type: integer, unit: bytes, doc: The LDS that the function uses. }
    - { name: .scratch_memory_size, type: integer, unit: bytes, doc: The scratch memory that the function uses. }
    - { name: .stack_frame_size_in_bytes, type: integer, unit: bytes, doc: The size of the function's frame on the stack. }
    - { name: .backend_stack_size, type: integer, unit: bytes, doc: The part of that frame which the compiler itself uses. }
    - { name: .frontend_stack_size, type: integer, unit: bytes, doc: The stack that ray tracing keeps across the function's continuations. }
    - { name: .api_shader_hash, type: integer, list: true, length: 2, doc: "The application's hash of the shader, in two halves of 64 bits." }
    - { name: .shader_subtype, type: string, doc: "The kind of shader, such as `Unknown` or `RayGeneration`." }

functions: &functions
  name: map of shader functions
  any_key: { name: SYMBOL, type: map, map: *function, doc: "A function that shaders call, under the name of its symbol." }

registers: &registers
  name: map of registers
  any_key:
    name: REGISTER
    type: integer
    doc: The value that the driver writes to a hardware register. The key starts with the register's offset in dwords, and the assembler ignores any text after that. For a register of user data, the value says which entry fills it.

compute-registers: &compute-registers
  name: map of compute registers
  keys:
    - { name: .tgid_x_en, type: boolean, doc: Whether a wave receives its work-group's index in X. }
    - { name: .tgid_y_en, type: boolean, doc: Whether a wave receives its work-group's index in Y. }
    - { name: .tgid_z_en, type: boolean, doc: Whether a wave receives its work-group's index in Z. }
    - { name: .tg_size_en, type: boolean, doc: Whether a wave receives the number of waves in its work-group. }
    - { name: .tidig_comp_cnt, type: integer, doc: "The work-item ids that arrive in VGPRs: 0 for X, 1 for X and Y, 2 for all three." }
    - { name: .dynamic_vgpr_en, type: boolean, doc: "Whether waves ask for their VGPRs as they run, from gfx12." }

pixel-inputs: &pixel-inputs
  name: map of pixel inputs
  keys:
    - { name: .persp_sample_ena, type: boolean, doc: Gives a pixel the perspective barycentrics at the sample. }
    - { name: .persp_center_ena, type: boolean, doc: Gives a pixel the perspective barycentrics at the centre of the pixel. }
    - { name: .persp_centroid_ena, type: boolean, doc: Gives a pixel the perspective barycentrics at the centroid. }
    - { name: .persp_pull_model_ena, type: boolean, doc: Gives a pixel the terms from which it works out barycentrics itself. }
    - { name: .linear_sample_ena, type: boolean, doc: Gives a pixel the linear barycentrics at the sample. }
    - { name: .linear_center_ena, type: boolean, doc: Gives a pixel the linear barycentrics at the centre of the pixel. }
    - { name: .linear_centroid_ena, type: boolean, doc: Gives a pixel the linear barycentrics at the centroid. }
    - { name: .line_stipple_tex_ena, type: boolean, doc: Gives a pixel the coordinate for stippled lines. }
    - { name: .pos_x_float_ena, type: boolean, doc: "Gives a pixel its position in X, as a float." }
    - { name: .pos_y_float_ena, type: boolean, doc: "Gives a pixel its position in Y, as a float." }
    - { name: .pos_z_float_ena, type: boolean, doc: "Gives a pixel its position in Z, as a float." }
    - { name: .pos_w_float_ena, type: boolean, doc: "Gives a pixel its position in W, as a float." }
    - { name: .front_face_ena, type: boolean, doc: Gives a pixel whether its primitive faces the front. }
    - { name: .ancillary_ena, type: boolean, doc: Gives a pixel its sample and render target indices. }
    - { name: .sample_coverage_ena, type: boolean, doc: Gives a pixel the mask of covered samples. }
    - { name: .pos_fixed_pt_ena, type: boolean, doc: "Gives a pixel its position in X and Y, as integers." }

graphics-registers: &graphics-registers
  name: map of graphics registers
  is_partial: true
  keys:
    - { name: .spi_ps_input_ena, type: map, map: *pixel-inputs, doc: The inputs that the hardware works out for the pixel shader. }
    - { name: .spi_ps_input_addr, type: map, map: *pixel-inputs, doc: "The inputs that have VGPRs set aside in the pixel shader, filled or not." }
    - { name: .ps_extra_lds_size, type: integer, unit: bytes, doc: The LDS that the pixel shader needs beyond its interpolants. }

pipeline: &pipeline
  name: pipeline
  keys:
    - { name: .name, type: string, doc: The name of the pipeline in the source. }
    - { name: .hardware_stages, type: map, map: *hardware-stages, doc: The entry and the resources of each stage that the hardware runs. }
    - { name: .shaders, type: map, map: *shaders, doc: "The application's shaders, and the hardware stages on which they run." }
    - { name: .shader_functions, type: map, map: *functions, doc: The resources of each function that shaders can call. }
    - { name: .registers, type: map, map: *registers, manual_requires: true, doc: "The hardware registers that the driver sets, by number. From PAL 3 named keys take their place." }
    - { name: .compute_registers, type: map, map: *compute-registers, doc: "The settings of a compute pipeline, from PAL 3." }
    - { name: .graphics_registers, type: map, map: *graphics-registers, doc: "The settings of a graphics pipeline, from PAL 3. Only those that LLVM writes are listed and checked." }
    - { name: .internal_pipeline_hash, type: integer, list: true, length: 2, manual_requires: true, example: "[0, 0]", doc: "The compiler's hash of the pipeline. The first half is stable, and the second unique." }
    - { name: .user_data_limit, type: integer, doc: One more than the last entry of user data that the pipeline reads. }
    - { name: .spill_threshold, type: integer, doc: "The first entry of user data that is kept in memory rather than in SGPRs, or 0xffff for none." }
    - { name: .uses_viewport_array_index, type: boolean, doc: Whether the pipeline chooses among viewports. Otherwise it draws only to the first. }
    - { name: .es_gs_lds_size, type: integer, unit: bytes, doc: "The LDS through which `.es` passes data to `.gs`, or 0 if that goes through memory." }
    - { name: .nggSubgroupSize, type: integer, unit: work-items, doc: The largest subgroup of an NGG shader. }
    - { name: .num_interpolants, type: integer, doc: The attributes that are interpolated for the pixel shader. }
    - { name: .mesh_scratch_memory_size, type: integer, unit: bytes, doc: The scratch memory that the mesh shader needs. }
    - { name: .streamout_vertex_strides, type: integer, list: true, doc: The stride of a vertex in each buffer of stream output. }
    - { name: .ps_sample_mask, type: boolean, doc: Whether the pixel shader uses the mask of samples. }
    - { name: .api, type: string, example: Vulkan, doc: The graphics API that the pipeline was built for. }
    - { name: .api_create_info, type: string, unchecked: true, doc: Bytes of the driver's own about how the pipeline was created. }
    - name: .type
      type: string
      doc: The stages that make up the pipeline.
      values:
        - { name: Cs, doc: A compute shader. }
        - { name: VsPs, doc: A vertex and a pixel shader. }
        - { name: Gs, doc: With a geometry shader. }
        - { name: Tess, doc: With tessellation. }
        - { name: GsTess, doc: With tessellation and a geometry shader. }
        - { name: Ngg, doc: With a primitive shader of NGG. }
        - { name: NggTess, doc: With NGG and tessellation. }
        - { name: Mesh, doc: With a mesh shader. }
        - { name: TaskMesh, doc: With a task and a mesh shader. }

root:
  name: root
  keys:
    - { name: amdpal.version, type: integer, list: true, length: 2, manual_requires: true, example: "[3, 0]", doc: "The major and minor version of PAL's metadata. Without it, LLVM writes version 2.6." }
    - { name: amdpal.pipelines, type: map, list: true, map: *pipeline, manual_requires: true, doc: One entry for each pipeline in the code object. }
