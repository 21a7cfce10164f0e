# The hardware stages of a PAL pipeline. `PalStage` in src/pal.rs explains each field.

- { name: .ls, rsrc1: 0x2d4a }
- { name: .hs, rsrc1: 0x2d0a, wave32: [0xa2d5, 21] }
- { name: .es, rsrc1: 0x2cca }
- { name: .gs, rsrc1: 0x2c8a, wave32: [0xa2d5, 22] }
- { name: .vs, rsrc1: 0x2c4a, wave32: [0xa2d5, 23] }
- { name: .ps, rsrc1: 0x2c0a, wave32: [0xa1b6, 15] }
- { name: .cs, rsrc1: 0x2e12, wave32: [0x2e00, 15], compute: { rsrc2: 0x2e13, threads: [0x2e07, 0x2e08, 0x2e09] } }
