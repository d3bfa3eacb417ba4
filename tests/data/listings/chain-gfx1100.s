	.text
	.amdgcn_target "amdgcn-amd-amdhsa--gfx1100"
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
	s_load_b32 s5, s[2:3], 0x1c
	s_load_b32 s6, s[0:1], 0x4
	.loc	0 5 5                           ; chain.cl:5:5
	s_load_b128 s[8:11], s[2:3], 0x0
	s_mov_b32 s4, s15
	v_lshlrev_b32_e32 v4, 2, v0
	.loc	0 6 23                          ; chain.cl:6:23
	s_waitcnt lgkmcnt(0)
	v_add_co_u32 v1, s0, s5, v0
	s_delay_alu instid0(VALU_DEP_1)
	v_add_co_ci_u32_e64 v2, null, 0, 0, s0
	s_mov_b32 s5, 0
	.loc	0 5 5                           ; chain.cl:5:5
	s_load_b64 s[0:1], s[2:3], 0x10
	.loc	0 6 23                          ; chain.cl:6:23
	s_and_b32 s2, s6, 0xffff
	s_delay_alu instid0(VALU_DEP_1) | instid1(SALU_CYCLE_1)
	v_mad_u64_u32 v[5:6], null, s2, s4, v[1:2]
	.loc	0 7 24                          ; chain.cl:7:24
	s_lshl_b64 s[2:3], s[4:5], 2
	s_delay_alu instid0(SALU_CYCLE_1) | instskip(SKIP_2) | instid1(VALU_DEP_1)
	s_add_u32 s2, s10, s2
	s_addc_u32 s3, s11, s3
	s_load_b32 s2, s[2:3], 0x0
	v_lshlrev_b64 v[1:2], 4, v[5:6]
	v_lshlrev_b64 v[5:6], 1, v[5:6]
	s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_3)
	v_add_co_u32 v0, vcc_lo, s8, v1
	v_add_co_ci_u32_e32 v1, vcc_lo, s9, v2, vcc_lo
	s_waitcnt lgkmcnt(0)
	s_delay_alu instid0(VALU_DEP_3)
	v_add_co_u32 v2, vcc_lo, s0, v5
	v_mov_b32_e32 v5, 0
	v_add_co_ci_u32_e32 v3, vcc_lo, s1, v6, vcc_lo
	s_set_inst_prefetch_distance 0x1
	.p2align	6
.LBB0_1:                                ; =>This Inner Loop Header: Depth=1
	.loc	0 10 25                         ; chain.cl:10:25
	global_load_b128 v[6:9], v[0:1], off
	.loc	0 11 26                         ; chain.cl:11:26
	global_load_u16 v10, v[2:3], off offset:18
	.loc	0 12 19                         ; chain.cl:12:19
	s_waitcnt vmcnt(1)
	v_and_b32_e32 v7, 63, v7
	.loc	0 12 37 is_stmt 0               ; chain.cl:12:37
	v_add3_u32 v8, v6, v8, v9
	.loc	0 15 33 is_stmt 1               ; chain.cl:15:33
	v_and_b32_e32 v6, 0xff, v6
	.loc	0 13 35                         ; chain.cl:13:35
	s_waitcnt vmcnt(0)
	v_add_nc_u32_e32 v9, s2, v10
	.loc	0 12 9                          ; chain.cl:12:9
	v_lshlrev_b32_e32 v7, 2, v7
	s_delay_alu instid0(VALU_DEP_3)
	.loc	0 15 24                         ; chain.cl:15:24
	v_lshlrev_b32_e32 v6, 2, v6
	.loc	0 13 31                         ; chain.cl:13:31
	ds_store_b32 v4, v9
	.loc	0 12 25                         ; chain.cl:12:25
	scratch_store_b32 v7, v8, off offset:4
	.loc	0 14 9                          ; chain.cl:14:9
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	s_barrier 
	.loc	0 15 24                         ; chain.cl:15:24
	ds_load_b32 v6, v6
	.loc	0 17 32                         ; chain.cl:17:32
	s_waitcnt lgkmcnt(0)
	v_and_b32_e32 v7, 63, v6
	.loc	0 16 18                         ; chain.cl:16:18
	scratch_store_b32 off, v6, off offset:32
	.loc	0 17 24                         ; chain.cl:17:24
	v_lshlrev_b32_e32 v7, 2, v7
	scratch_load_b32 v7, v7, off offset:4
	.loc	0 18 16                         ; chain.cl:18:16
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	global_atomic_add_u32 v7, v5, v7, s[0:1] glc
	s_waitcnt vmcnt(0)
	buffer_gl0_inv
	buffer_gl1_inv
	.loc	0 19 9                          ; chain.cl:19:9
	s_waitcnt vmcnt(0) lgkmcnt(0)
	s_waitcnt_vscnt null, 0x0
	global_atomic_or_b32 v5, v6, s[0:1] offset:4
	s_waitcnt_vscnt null, 0x0
	buffer_gl0_inv
	buffer_gl1_inv
	.loc	0 20 5                          ; chain.cl:20:5
	v_cmp_eq_u32_e32 vcc_lo, 0, v7
	s_or_b32 s5, vcc_lo, s5
	s_delay_alu instid0(SALU_CYCLE_1)
	s_and_not1_b32 exec_lo, exec_lo, s5
	s_cbranch_execnz .LBB0_1
; %bb.2:
	.loc	0 0 5 is_stmt 0                 ; chain.cl:0:5
	s_set_inst_prefetch_distance 0x2
	.loc	0 21 1 is_stmt 1                ; chain.cl:21:1
	s_endpgm
.Ltmp0:
	.section	.rodata,#alloc
	.p2align	6
	.amdhsa_kernel chain
		.amdhsa_group_segment_fixed_size 1024
		.amdhsa_private_segment_fixed_size 324
		.amdhsa_kernarg_size 80
		.amdhsa_user_sgpr_count 15
		.amdhsa_user_sgpr_dispatch_ptr 1
		.amdhsa_user_sgpr_queue_ptr 0
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		.amdhsa_user_sgpr_dispatch_id 0
		.amdhsa_user_sgpr_private_segment_size 0
		.amdhsa_wavefront_size32 1
		.amdhsa_uses_dynamic_stack 0
		.amdhsa_enable_private_segment 1
		.amdhsa_system_sgpr_workgroup_id_x 1
		.amdhsa_system_sgpr_workgroup_id_y 0
		.amdhsa_system_sgpr_workgroup_id_z 0
		.amdhsa_system_sgpr_workgroup_info 0
		.amdhsa_system_vgpr_workitem_id 0
		.amdhsa_next_free_vgpr 11
		.amdhsa_next_free_sgpr 16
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
		.amdhsa_shared_vgpr_count 0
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
; codeLenInByte = 432
; NumSgprs: 18
; NumVgprs: 11
; ScratchSize: 324
; MemoryBound: 0
; FloatMode: 240
; IeeeMode: 1
; LDSByteSize: 1024 bytes/workgroup (compile time only)
; SGPRBlocks: 2
; VGPRBlocks: 1
; NumSGPRsForWavesPerEU: 18
; NumVGPRsForWavesPerEU: 11
; Occupancy: 16
