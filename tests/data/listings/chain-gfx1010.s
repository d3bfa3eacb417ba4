	.text
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1010"
	.protected	chain                   ; -- Begin function chain
	.globl	chain
	.p2align	8
	.type	chain,@function
chain:                                  ; @chain
.Lfunc_begin0:
	.file	0 "." "chain.cl" md5 0xd88f4084d1551ae2ac1ecda975c4185d
	.loc	0 3 0                           ; chain.cl:3:0
	.cfi_sections .debug_frame
	.cfi_startproc
; %bb.0:
	.loc	0 6 23 prologue_end             ; chain.cl:6:23
	s_load_dword s8, s[6:7], 0x1c
	s_load_dword s9, s[4:5], 0x4
	.loc	0 5 5                           ; chain.cl:5:5
	s_load_dwordx4 s[12:15], s[6:7], 0x0
	s_add_u32 s0, s0, s11
	s_addc_u32 s1, s1, 0
	.loc	0 6 23                          ; chain.cl:6:23
	s_mov_b32 s11, 0
	v_lshlrev_b32_e32 v6, 2, v0
	v_mov_b32_e32 v4, 4
	v_mov_b32_e32 v5, 0
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v1, s4, s8, v0
	v_add_co_ci_u32_e64 v2, s4, 0, 0, s4
	.loc	0 5 5                           ; chain.cl:5:5
	s_load_dwordx2 s[4:5], s[6:7], 0x10
	.loc	0 6 23                          ; chain.cl:6:23
	s_and_b32 s6, s9, 0xffff
	v_mad_u64_u32 v[1:2], s6, s6, s10, v[1:2]
	.loc	0 7 24                          ; chain.cl:7:24
	s_lshl_b64 s[6:7], s[10:11], 2
	s_add_u32 s6, s14, s6
	s_addc_u32 s7, s15, s7
	s_load_dword s6, s[6:7], 0x0
	v_lshlrev_b64 v[7:8], 4, v[1:2]
	v_lshlrev_b64 v[2:3], 1, v[1:2]
	v_add_co_u32 v0, vcc_lo, s12, v7
	v_add_co_ci_u32_e32 v1, vcc_lo, s13, v8, vcc_lo
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v2, vcc_lo, s4, v2
	v_add_co_ci_u32_e32 v3, vcc_lo, s5, v3, vcc_lo
	v_mov_b32_e32 v7, 2
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	.loc	0 10 25                         ; chain.cl:10:25
	global_load_dwordx4 v[8:11], v[0:1], off
	.loc	0 11 26                         ; chain.cl:11:26
	global_load_ushort v12, v[2:3], off offset:18
	.loc	0 12 19                         ; chain.cl:12:19
	s_waitcnt vmcnt(1)
	v_and_b32_e32 v9, 63, v9
	.loc	0 12 37 is_stmt 0               ; chain.cl:12:37
	v_add3_u32 v10, v8, v10, v11
	.loc	0 13 35 is_stmt 1               ; chain.cl:13:35
	s_waitcnt vmcnt(0)
	v_add_nc_u32_e32 v11, s6, v12
	.loc	0 15 24                         ; chain.cl:15:24
	v_lshlrev_b32_sdwa v8, v7, v8 dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:DWORD src1_sel:BYTE_0
	.loc	0 12 9                          ; chain.cl:12:9
	v_lshl_add_u32 v9, v9, 2, v4
	.loc	0 13 31                         ; chain.cl:13:31
	ds_write_b32 v6, v11
	.loc	0 12 25                         ; chain.cl:12:25
	buffer_store_dword v10, v9, s[0:3], 0 offen
	.loc	0 14 9                          ; chain.cl:14:9
	s_waitcnt vmcnt(15) lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	s_barrier 
	.loc	0 15 24                         ; chain.cl:15:24
	ds_read_b32 v8, v8
	.loc	0 17 32                         ; chain.cl:17:32
	s_waitcnt lgkmcnt(0)
	v_and_b32_e32 v9, 63, v8
	.loc	0 16 18                         ; chain.cl:16:18
	buffer_store_dword v8, off, s[0:3], 0 offset:32
	.loc	0 17 24                         ; chain.cl:17:24
	v_lshl_add_u32 v9, v9, 2, v4
	buffer_load_dword v9, v9, s[0:3], 0 offen
	.loc	0 18 16                         ; chain.cl:18:16
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	global_atomic_add v9, v5, v9, s[4:5] glc
	s_waitcnt vmcnt(0)
	buffer_gl0_inv
	buffer_gl1_inv
	.loc	0 19 9                          ; chain.cl:19:9
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	global_atomic_or v5, v8, s[4:5] offset:4
	s_waitcnt_vscnt null, 0x0
	buffer_gl0_inv
	buffer_gl1_inv
	.loc	0 20 5                          ; chain.cl:20:5
	v_cmp_eq_u32_e32 vcc_lo, 0, v9
	s_or_b32 s11, vcc_lo, s11
	s_andn2_b32 exec_lo, exec_lo, s11
	s_cbranch_execnz .LBB0_1
; %bb.2:
	.loc	0 21 1                          ; chain.cl:21:1
	s_endpgm
.Ltmp0:
	.section	.rodata,#alloc
	.p2align	6
	.amdhsa_kernel chain
		.amdhsa_group_segment_fixed_size 1024
		.amdhsa_private_segment_fixed_size 324
		.amdhsa_kernarg_size 80
		.amdhsa_user_sgpr_count 10
		.amdhsa_user_sgpr_private_segment_buffer 1
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_flat_scratch_init 1
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_system_sgpr_private_segment_wavefront_offset 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 13
		.amdhsa_next_free_sgpr 16
		.amdhsa_reserve_flat_scratch 0
		.amdhsa_reserve_xnack_mask 1
		.amdhsa_float_round_mode_32 0
		.amdhsa_float_round_mode_16_64 0
		.amdhsa_float_denorm_mode_32 3
		.amdhsa_float_denorm_mode_16_64 3
		.amdhsa_dx10_clamp 1
		.amdhsa_ieee_mode 1
		.amdhsa_fp16_overflow 0
		.amdhsa_workgroup_processor_mode 1
		.amdhsa_memory_ordered 1
		.amdhsa_forward_progress 0
		.amdhsa_exception_fp_ieee_invalid_op 0
		.amdhsa_exception_fp_denorm_src 0
		.amdhsa_exception_fp_ieee_div_zero 0
		.amdhsa_exception_fp_ieee_overflow 0
		.amdhsa_exception_fp_ieee_underflow 0
		.amdhsa_exception_fp_ieee_inexact 0
		.amdhsa_exception_int_div_zero 0
	.end_amdhsa_kernel
	.text
.Lfunc_end0:
	.size	chain, .Lfunc_end0-chain
	.cfi_endproc
                                        ; -- End function
	.section	.AMDGPU.csdata
; Kernel info:
; codeLenInByte = 420
; NumSgprs: 18
; NumVgprs: 13
; ScratchSize: 324
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 1024 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 13
; Occupancy: 20
