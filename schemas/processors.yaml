# The processors, oldest first. `Processor` and `Hardware` in src/processors.rs explain each field.

register-files:
  - &gcn { total: 256, granule: 4, block: 4 }
  - &cdna { total: 512, granule: 8, block: 8 }
  - &rdna-wave32 { total: 1024, granule: 16, block: 8 }
  - &rdna-wave64 { total: 512, granule: 8, block: 4 }
  - &large-wave32 { total: 1536, granule: 24, block: 8 }
  - &large-wave64 { total: 768, granule: 12, block: 4 }
  - &gfx6-sgprs { granule: 8, with_flat_scratch: 4, steps: [[48, 10], [56, 9], [64, 8], [72, 7], [80, 6]] }
  - &gfx8-sgprs { granule: 16, with_xnack: 4, with_flat_scratch: 6, steps: [[80, 10], [88, 9], [100, 8]] }

hardware:
  - &gfx6 { architecture: GCN 1, max_waves: 10, wave64: *gcn, addressable_sgprs: 104, sgpr_file: *gfx6-sgprs, max_user_sgprs: 16, lds_bytes: 32768, lds_granule: 256, scalar_offset_unit: 4 }
  - &gfx7 { architecture: GCN 2, max_waves: 10, wave64: *gcn, addressable_sgprs: 104, sgpr_file: *gfx6-sgprs, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 512, scalar_offset_unit: 4 }
  - &gfx8 { architecture: GCN 3 and 4, max_waves: 10, wave64: *gcn, addressable_sgprs: 102, sgpr_file: *gfx8-sgprs, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 512 }
  - &gfx9 { architecture: GCN 5, max_waves: 10, wave64: *gcn, addressable_sgprs: 102, sgpr_file: *gfx8-sgprs, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 512, features: [xnack] }
  - &cdna1 { architecture: CDNA 1, max_waves: 10, wave64: *gcn, addressable_sgprs: 102, sgpr_file: *gfx8-sgprs, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 512, features: [xnack, sramecc, agprs] }
  - &cdna2 { architecture: CDNA 2, max_waves: 8, wave64: *cdna, addressable_sgprs: 102, sgpr_file: *gfx8-sgprs, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 512,
      features: [xnack, sramecc, agprs, unified-vgprs, kernarg-preload, packed-workitem-id] }
  - &cdna3 { architecture: CDNA 3, max_waves: 8, wave64: *cdna, addressable_sgprs: 102, sgpr_file: *gfx8-sgprs, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 512,
      features: &cdna3-features [xnack, sramecc, agprs, unified-vgprs, kernarg-preload, packed-workitem-id, architected-flat-scratch] }
  - &cdna4 { architecture: CDNA 4, max_waves: 8, wave64: *cdna, addressable_sgprs: 102, sgpr_file: *gfx8-sgprs, max_user_sgprs: 16, lds_bytes: 163840, lds_granule: 1280, features: *cdna3-features }
  - &rdna1 { architecture: RDNA 1, max_waves: 20, addressable_sgprs: 106, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 512, features: [xnack, wgp-mode],
      wave32: { total: 1024, granule: 8, block: 8 }, wave64: { total: 512, granule: 4, block: 4 } }
  - &rdna2 { architecture: RDNA 2, max_waves: 16, wave32: *rdna-wave32, wave64: *rdna-wave64, addressable_sgprs: 106, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 1024, lds_block: 512, features: [wgp-mode] }
  - &rdna3 { architecture: RDNA 3, max_waves: 16, wave32: *rdna-wave32, wave64: *rdna-wave64, addressable_sgprs: 106, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 1024, lds_block: 512,
      features: &rdna3-features [wgp-mode, packed-workitem-id, architected-flat-scratch] }
  - &rdna3-large { architecture: RDNA 3, max_waves: 16, wave32: *large-wave32, wave64: *large-wave64, addressable_sgprs: 106, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 1024, lds_block: 512, features: *rdna3-features }
  - &rdna35 { architecture: RDNA 3.5, max_waves: 16, wave32: *rdna-wave32, wave64: *rdna-wave64, addressable_sgprs: 106, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 1024, lds_block: 512, features: *rdna3-features }
  - &rdna35-large { architecture: RDNA 3.5, max_waves: 16, wave32: *large-wave32, wave64: *large-wave64, addressable_sgprs: 106, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 1024, lds_block: 512, features: *rdna3-features }
  - &rdna4 { architecture: RDNA 4, max_waves: 16, wave32: *large-wave32, wave64: *large-wave64, addressable_sgprs: 106, max_user_sgprs: 16, lds_bytes: 65536, lds_granule: 1024, lds_block: 512,
      features: [wgp-mode, packed-workitem-id, architected-flat-scratch, architected-sgprs] }
  - &gfx125 { architecture: GFX 12.5, max_waves: 16, addressable_sgprs: 106, max_user_sgprs: 32, lds_bytes: 327680, lds_granule: 2048,
      wave32: { total: 1024, granule: 16, block: 16 }, wave64: { total: 512, granule: 8, block: 8 },
      features: [xnack, sramecc, kernarg-preload, packed-workitem-id, architected-flat-scratch, architected-sgprs, wave32-only, replay-mode] }

processors:
  - { name: gfx600, version: [6, 0, 0], machine: 0x20, hardware: *gfx6, aliases: [tahiti], products: Radeon HD 7970 }
  - { name: gfx601, version: [6, 0, 1], machine: 0x21, hardware: *gfx6, aliases: [pitcairn, verde], products: Radeon HD 7870 }
  - { name: gfx602, version: [6, 0, 2], machine: 0x3a, hardware: *gfx6, aliases: [hainan, oland] }
  - { name: gfx700, version: [7, 0, 0], machine: 0x22, hardware: *gfx7, aliases: [kaveri], products: Kaveri APUs }
  - { name: gfx701, version: [7, 0, 1], machine: 0x23, hardware: *gfx7, aliases: [hawaii], products: FirePro W9100 }
  - { name: gfx702, version: [7, 0, 2], machine: 0x24, hardware: *gfx7, products: Radeon R9 290 and 390 }
  - { name: gfx703, version: [7, 0, 3], machine: 0x25, hardware: *gfx7, aliases: [kabini, mullins], products: Kabini APUs }
  - { name: gfx704, version: [7, 0, 4], machine: 0x26, hardware: *gfx7, aliases: [bonaire], products: Radeon R7 260 }
  - { name: gfx705, version: [7, 0, 5], machine: 0x3b, hardware: *gfx7 }
  - { name: gfx801, version: [8, 0, 1], machine: 0x28, hardware: *gfx8, features: [xnack], aliases: [carrizo], products: Carrizo APUs }
  - { name: gfx802, version: [8, 0, 2], machine: 0x29, hardware: *gfx8, features: [sgpr-init-bug], aliases: [iceland, tonga], products: Radeon R9 285 and 380 }
  - { name: gfx803, version: [8, 0, 3], machine: 0x2a, hardware: *gfx8, aliases: [fiji, polaris10, polaris11], products: "Radeon R9 Fury, RX 480" }
  - { name: gfx805, version: [8, 0, 5], machine: 0x3c, hardware: *gfx8, features: [sgpr-init-bug], aliases: [tongapro], products: FirePro S7150 }
  - { name: gfx810, version: [8, 1, 0], machine: 0x2b, hardware: *gfx8, features: [xnack], aliases: [stoney], products: Stoney Ridge APUs }
  - { name: gfx9-generic, version: [9, 0, 0], machine: 0x51, hardware: *gfx9, features: [generic], since_llvm: 19, products: "runs on gfx900 to gfx906, gfx909 and gfx90c" }
  - { name: gfx900, version: [9, 0, 0], machine: 0x2c, hardware: *gfx9, products: "Radeon RX Vega, Instinct MI25" }
  - { name: gfx902, version: [9, 0, 2], machine: 0x2d, hardware: *gfx9, products: Ryzen 2000G APUs }
  - { name: gfx904, version: [9, 0, 4], machine: 0x2e, hardware: *gfx9 }
  - { name: gfx906, version: [9, 0, 6], machine: 0x2f, hardware: *gfx9, features: [sramecc], products: "Radeon VII, Instinct MI50 and MI60" }
  - { name: gfx908, version: [9, 0, 8], machine: 0x30, hardware: *cdna1, products: Instinct MI100 }
  - { name: gfx909, version: [9, 0, 9], machine: 0x31, hardware: *gfx9 }
  - { name: gfx90c, version: [9, 0, 12], machine: 0x32, hardware: *gfx9, products: Ryzen 4000G APUs }
  - { name: gfx90a, version: [9, 0, 10], machine: 0x3f, hardware: *cdna2, products: Instinct MI210 and MI250 }
  - { name: gfx9-4-generic, version: [9, 4, 0], machine: 0x5f, hardware: *cdna3, features: [generic], since_llvm: 20, products: runs on gfx942 and gfx950 }
  - { name: gfx940, version: [9, 4, 0], machine: 0x40, hardware: *cdna3, since_llvm: 15, until_llvm: 20, products: early Instinct MI300 }
  - { name: gfx941, version: [9, 4, 1], machine: 0x4b, hardware: *cdna3, since_llvm: 17, until_llvm: 20, products: early Instinct MI300 }
  - { name: gfx942, version: [9, 4, 2], machine: 0x4c, hardware: *cdna3, since_llvm: 17, products: Instinct MI300 and MI325 }
  - { name: gfx950, version: [9, 5, 0], machine: 0x4f, hardware: *cdna4, since_llvm: 20, products: Instinct MI350 and MI355 }
  - { name: gfx1010, version: [10, 1, 0], machine: 0x33, hardware: *rdna1, products: Radeon RX 5600 and 5700 }
  - { name: gfx1011, version: [10, 1, 1], machine: 0x34, hardware: *rdna1, products: Radeon Pro V520 }
  - { name: gfx1012, version: [10, 1, 2], machine: 0x35, hardware: *rdna1, products: Radeon RX 5500 }
  - { name: gfx1013, version: [10, 1, 3], machine: 0x42, hardware: *rdna1 }
  - { name: gfx10-1-generic, version: [10, 1, 0], machine: 0x52, hardware: *rdna1, features: [generic], since_llvm: 19, products: runs on gfx1010 to gfx1013 }
  - { name: gfx10-3-generic, version: [10, 3, 0], machine: 0x53, hardware: *rdna2, features: [generic], since_llvm: 19, products: runs on gfx1030 to gfx1036 }
  - { name: gfx1030, version: [10, 3, 0], machine: 0x36, hardware: *rdna2, products: Radeon RX 6800 and 6900 }
  - { name: gfx1031, version: [10, 3, 1], machine: 0x37, hardware: *rdna2, products: Radeon RX 6700 }
  - { name: gfx1032, version: [10, 3, 2], machine: 0x38, hardware: *rdna2, products: Radeon RX 6600 }
  - { name: gfx1033, version: [10, 3, 3], machine: 0x39, hardware: *rdna2, products: Van Gogh APUs }
  - { name: gfx1034, version: [10, 3, 4], machine: 0x3e, hardware: *rdna2, products: Radeon RX 6500 }
  - { name: gfx1035, version: [10, 3, 5], machine: 0x3d, hardware: *rdna2, products: Radeon 680M }
  - { name: gfx1036, version: [10, 3, 6], machine: 0x45, hardware: *rdna2, since_llvm: 15, products: Ryzen 7000 graphics }
  - { name: gfx1100, version: [11, 0, 0], machine: 0x41, hardware: *rdna3-large, features: [user-sgpr-init-bug], since_llvm: 15, products: Radeon RX 7900 }
  - { name: gfx1101, version: [11, 0, 1], machine: 0x46, hardware: *rdna3-large, since_llvm: 15, products: Radeon RX 7700 and 7800 }
  - { name: gfx1102, version: [11, 0, 2], machine: 0x47, hardware: *rdna3, features: [user-sgpr-init-bug], since_llvm: 15, products: Radeon RX 7600 }
  - { name: gfx1103, version: [11, 0, 3], machine: 0x44, hardware: *rdna3, since_llvm: 15, products: Radeon 780M }
  - { name: gfx11-generic, version: [11, 0, 3], machine: 0x54, hardware: *rdna3, features: [generic, user-sgpr-init-bug], since_llvm: 19, products: runs on gfx1100 to gfx1153 }
  - { name: gfx1150, version: [11, 5, 0], machine: 0x43, hardware: *rdna35, since_llvm: 17, products: Radeon 890M }
  - { name: gfx1151, version: [11, 5, 1], machine: 0x4a, hardware: *rdna35-large, since_llvm: 17, products: Radeon 8060S }
  - { name: gfx1152, version: [11, 5, 2], machine: 0x55, hardware: *rdna35, since_llvm: 19, products: Radeon 860M }
  - { name: gfx1153, version: [11, 5, 3], machine: 0x58, hardware: *rdna35, since_llvm: 20 }
  - { name: gfx1200, version: [12, 0, 0], machine: 0x48, hardware: *rdna4, since_llvm: 18, products: Radeon RX 9060 }
  - { name: gfx12-generic, version: [12, 0, 0], machine: 0x59, hardware: *rdna4, features: [generic], since_llvm: 19, products: runs on gfx1200 and gfx1201 }
  - { name: gfx1201, version: [12, 0, 1], machine: 0x4e, hardware: *rdna4, since_llvm: 18, products: Radeon RX 9070 }
  - { name: gfx1250, version: [12, 5, 0], machine: 0x49, hardware: *gfx125, since_llvm: 21 }
  - { name: gfx1251, version: [12, 5, 1], machine: 0x5a, hardware: *gfx125, since_llvm: 22 }

# Added to LLVM after the newest that the tables describe. Only their names and numbers are known.
later-processors:
  - { name: gfx1154, machine: 0x57 }
  - { name: gfx11-7-generic, machine: 0x62 }
  - { name: gfx1170, machine: 0x5d }
  - { name: gfx1171, machine: 0x5e }
  - { name: gfx1172, machine: 0x5c }
  - { name: gfx12-5-generic, machine: 0x5b }
  - { name: gfx13-generic, machine: 0x63 }
  - { name: gfx1310, machine: 0x50 }
