//! What the analyses need to know of an instruction beyond its flags and operands.

use amdhsa_isa::{Flags, Instruction, Matrix, Mnemonic, PerMnemonic, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A label, or anything in an arm that is never built along with the kernel.
    Nothing,
    Padding,
    /// A call, or an item that is not known. It may do anything.
    Opaque,
    Plain,

    /// A conditional branch.
    Branch,
    Jump,
    /// A jump to an address in registers.
    IndirectJump,
    End,
    CodeEnd,
    GetPc,

    Nop,
    VectorNop,
    Wait,
    Barrier,

    Copy,
    /// The sum of the first two sources.
    Add,
    /// The third source, plus something made of the other two.
    AddToThird,
    Subtract,
    /// A bitwise and, or a bitwise or.
    Mask,
    /// It takes a field of bits out of a register.
    Field,
    /// It passes on only one of its sources.
    Select,
    Swap,
    /// Its sources are pairs of registers, from which `op_sel` and `op_sel_hi` choose.
    PackedPair,

    ReadLane,
    ReadFirstLane,
    WriteLane,
    PermlaneSwap,
    DivFmas,
    Mfma,
    Wmma,
    GetReg,
    SetReg,
    SendMessage,
    /// An LDS access whose address comes from M0 and the lane.
    AddThreadId,

    /// M0 is added to the numbers of its registers.
    Relative,
    IndexingOn,
    IndexingOff,
    /// It chooses which 256 VGPRs the names stand for.
    VgprBank,
}

/// The trap that `abort` and a failed assertion raise. Others return.
const ABORT_TRAP: i64 = 2;

impl Kind {
    #[inline]
    pub fn of(instruction: &Instruction, flags: Flags) -> Kind {
        static KINDS: PerMnemonic<Kind> = PerMnemonic::new(Kind::of_mnemonic);
        match *KINDS.get(instruction.mnemonic()) {
            Kind::End if instruction.mnemonic().name() == "s_trap" => {
                let may_abort = instruction.integer(Role::Immediate).is_none_or(|trap| trap == ABORT_TRAP);
                if may_abort { Kind::End } else { Kind::Plain }
            }
            _ if flags.contains(Flags::VOPD) => {
                let halves = [Some(instruction.mnemonic()), instruction.opcode().second()];
                let selects = halves.into_iter().flatten().any(|half| *KINDS.get(half) == Kind::Select);
                if selects { Kind::Select } else { Kind::Plain }
            }
            // These move or cut a value on its way.
            Kind::Copy | Kind::Add | Kind::Subtract | Kind::Mask if flags.intersects(Flags::DPP | Flags::SDWA) => {
                Kind::Plain
            }
            kind => kind,
        }
    }

    fn of_mnemonic(mnemonic: Mnemonic) -> Kind {
        let name = mnemonic.name();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        let is_integer = ["_u32", "_i32", "_u64"].iter().any(|ending| name.ends_with(ending));
        match name {
            "s_branch" => Kind::Jump,
            "s_code_end" => Kind::CodeEnd,
            "s_trap" => Kind::End,
            "s_nop" => Kind::Nop,
            "v_nop" => Kind::VectorNop,
            "s_barrier" | "s_barrier_signal" | "s_barrier_signal_isfirst" => Kind::Barrier,
            "s_mov_b32" | "s_mov_b64" | "v_mov_b32" | "v_mov_b64" => Kind::Copy,
            "s_and_b32" | "s_or_b32" | "v_and_b32" | "v_or_b32" => Kind::Mask,
            "v_bfe_u32" | "v_lshrrev_b32" => Kind::Field,
            "v_lshl_add_u32" | "v_lshl_add_u64" | "v_mad_u64_u32" | "v_mad_i64_i32" | "v_mad_co_u64_u32"
            | "v_mad_co_i64_i32" | "v_mad_u32_u24" => Kind::AddToThird,
            "v_swap_b32" | "v_swap_b16" => Kind::Swap,
            "v_pk_add_f32" | "v_pk_mul_f32" | "v_pk_fma_f32" | "v_pk_mov_b32" => Kind::PackedPair,
            "v_readlane_b32" => Kind::ReadLane,
            "v_readfirstlane_b32" => Kind::ReadFirstLane,
            "v_writelane_b32" => Kind::WriteLane,
            "v_permlane16_swap_b32" | "v_permlane32_swap_b32" => Kind::PermlaneSwap,
            "s_set_gpr_idx_on" => Kind::IndexingOn,
            "s_set_gpr_idx_off" => Kind::IndexingOff,
            "s_set_vgpr_msb" => Kind::VgprBank,
            "s_cbranch_g_fork" | "s_cbranch_i_fork" | "s_cbranch_join" => Kind::IndirectJump,
            _ if starts(&["s_cbranch_", "s_subvector_loop_"]) => Kind::Branch,
            _ if starts(&["s_setpc_", "s_set_pc_", "s_add_pc_", "s_rfe_"]) => Kind::IndirectJump,
            _ if starts(&["s_swappc_", "s_swap_pc_", "s_call_"]) => Kind::Opaque,
            _ if starts(&["s_getpc_", "s_get_pc_"]) => Kind::GetPc,
            _ if starts(&["s_endpgm"]) => Kind::End,
            _ if starts(&["s_wait"]) => Kind::Wait,
            _ if starts(&["v_accvgpr_"]) => Kind::Copy,
            _ if starts(&["s_cselect_", "s_cmov", "v_cndmask_", "v_dual_cndmask_"]) => Kind::Select,
            _ if starts(&["s_movrel", "v_movrel", "v_swaprel"]) => Kind::Relative,
            _ if starts(&["v_div_fmas_"]) => Kind::DivFmas,
            _ if starts(&["s_getreg_"]) => Kind::GetReg,
            _ if starts(&["s_setreg_"]) => Kind::SetReg,
            _ if starts(&["s_sendmsg"]) => Kind::SendMessage,
            _ if starts(&["ds_"]) && name.contains("_addtid_") => Kind::AddThreadId,
            _ if starts(&["v_add_lshl_", "v_add_min_", "v_add_max_"]) => Kind::Plain,
            _ if starts(&["s_add_", "s_addc_", "v_add_", "v_addc_"]) && is_integer => Kind::Add,
            _ if starts(&["s_sub_", "s_subb_", "v_sub_", "v_subb_"]) && is_integer => Kind::Subtract,
            _ => match Matrix::of(mnemonic) {
                Some(matrix) if matrix.family.contains("mfma") => Kind::Mfma,
                Some(_) => Kind::Wmma,
                None => Kind::Plain,
            },
        }
    }

    /// Whether the next item is not simply the one that runs next.
    #[inline]
    pub fn ends_block(self) -> bool {
        matches!(self, Kind::Branch | Kind::Jump | Kind::IndirectJump | Kind::End | Kind::CodeEnd)
    }
}
