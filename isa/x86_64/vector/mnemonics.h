// One line for each vector instruction, from Intel's Software Developer's Manual, volume 2. rows.h explains
// the columns and makes the rows:
//
// X(mnemonic, pattern, opcode, feature, bytes, 256-bit feature, 256-bit bytes, flags, second opcode)
#pragma once

// clang-format off
#define USM_X86_VECTOR_MNEMONICS(X) \
  /* Moves */ \
  X(Movups, Unary, 0x000F10, Sse2, 16, Avx, 32, Unaligned, 0x000F11) \
  X(Movupd, Unary, 0x660F10, Sse2, 16, Avx, 32, Unaligned, 0x660F11) \
  X(Movdqu, Unary, 0xF30F6F, Sse2, 16, Avx, 32, Unaligned, 0xF30F7F) \
  X(Movaps, Unary, 0x000F28, Sse2, 16, Avx, 32, Aligned, 0x000F29) \
  X(Movapd, Unary, 0x660F28, Sse2, 16, Avx, 32, Aligned, 0x660F29) \
  X(Movdqa, Unary, 0x660F6F, Sse2, 16, Avx, 32, Aligned, 0x660F7F) \
  X(Lddqu, Unary, 0xF20FF0, Sse3, 16, Avx, 32, Unaligned | NoRegister) \
  X(Movntdqa, Unary, 0x66382A, Sse41, 16, Avx2, 32, Aligned | NoRegister) \
  X(Movntps, Store, 0x000F2B, Sse2, 16, Avx, 32, Aligned) \
  X(Movntpd, Store, 0x660F2B, Sse2, 16, Avx, 32, Aligned) \
  X(Movntdq, Store, 0x660FE7, Sse2, 16, Avx, 32, Aligned) \
  X(Movd, Unary, 0x660F6E, Sse2, 4, Avx, 0, NoRegister, 0x660F7E) \
  X(Movq, Unary, 0xF30F7E, Sse2, 8, Avx, 0, 0, 0x660FD6) \
  X(Movss, Binary, 0xF30F10, Sse2, 4, Avx, 0, NoMemory, 0xF30F11) \
  X(Movsd, Binary, 0xF20F10, Sse2, 8, Avx, 0, NoMemory, 0xF20F11) \
  X(Movlps, Binary, 0x000F12, Sse2, 8, Avx, 0, NoRegister, 0x000F13) \
  X(Movlpd, Binary, 0x660F12, Sse2, 8, Avx, 0, NoRegister, 0x660F13) \
  X(Movhps, Binary, 0x000F16, Sse2, 8, Avx, 0, NoRegister, 0x000F17) \
  X(Movhpd, Binary, 0x660F16, Sse2, 8, Avx, 0, NoRegister, 0x660F17) \
  X(Movhlps, Binary, 0x000F12, Sse2, 16, Avx, 0, NoMemory) \
  X(Movlhps, Binary, 0x000F16, Sse2, 16, Avx, 0, NoMemory) \
  X(Maskmovdqu, ByteStore, 0x660FF7, Sse2, 16, Avx, 0) \
  X(Vmaskmovps, MaskedMove, 0x66382C, Avx, 16, Avx, 32, 0, 0x66382E) \
  X(Vmaskmovpd, MaskedMove, 0x66382D, Avx, 16, Avx, 32, 0, 0x66382F) \
  X(Vpmaskmovd, MaskedMove, 0x66388C, Avx2, 16, Avx2, 32, 0, 0x66388E) \
  X(Vpmaskmovq, MaskedMove, 0x66388C, Avx2, 16, Avx2, 32, W, 0x66388E) \
  /* Gathers. Their bytes are those of the index register */ \
  X(Vpgatherdd, Gather, 0x663890, Avx2, 16, Avx2, 32) \
  X(Vpgatherdq, Gather, 0x663890, Avx2, 16, Avx2, 16, W) \
  X(Vpgatherqd, Gather, 0x663891, Avx2, 16, Avx2, 32, Narrows) \
  X(Vpgatherqq, Gather, 0x663891, Avx2, 16, Avx2, 32, W) \
  X(Vgatherdps, Gather, 0x663892, Avx2, 16, Avx2, 32) \
  X(Vgatherdpd, Gather, 0x663892, Avx2, 16, Avx2, 16, W) \
  X(Vgatherqps, Gather, 0x663893, Avx2, 16, Avx2, 32, Narrows) \
  X(Vgatherqpd, Gather, 0x663893, Avx2, 16, Avx2, 32, W) \
  /* Float arithmetic */ \
  X(Addps, Binary, 0x000F58, Sse2, 16, Avx, 32, Commutes) \
  X(Addpd, Binary, 0x660F58, Sse2, 16, Avx, 32, Commutes) \
  X(Mulps, Binary, 0x000F59, Sse2, 16, Avx, 32, Commutes) \
  X(Mulpd, Binary, 0x660F59, Sse2, 16, Avx, 32, Commutes) \
  X(Subps, Binary, 0x000F5C, Sse2, 16, Avx, 32) \
  X(Subpd, Binary, 0x660F5C, Sse2, 16, Avx, 32) \
  X(Minps, Binary, 0x000F5D, Sse2, 16, Avx, 32) \
  X(Minpd, Binary, 0x660F5D, Sse2, 16, Avx, 32) \
  X(Divps, Binary, 0x000F5E, Sse2, 16, Avx, 32) \
  X(Divpd, Binary, 0x660F5E, Sse2, 16, Avx, 32) \
  X(Maxps, Binary, 0x000F5F, Sse2, 16, Avx, 32) \
  X(Maxpd, Binary, 0x660F5F, Sse2, 16, Avx, 32) \
  X(Andps, Binary, 0x000F54, Sse2, 16, Avx, 32, Commutes) \
  X(Andpd, Binary, 0x660F54, Sse2, 16, Avx, 32, Commutes) \
  X(Andnps, Binary, 0x000F55, Sse2, 16, Avx, 32) \
  X(Andnpd, Binary, 0x660F55, Sse2, 16, Avx, 32) \
  X(Orps, Binary, 0x000F56, Sse2, 16, Avx, 32, Commutes) \
  X(Orpd, Binary, 0x660F56, Sse2, 16, Avx, 32, Commutes) \
  X(Xorps, Binary, 0x000F57, Sse2, 16, Avx, 32, Commutes | Cancels) \
  X(Xorpd, Binary, 0x660F57, Sse2, 16, Avx, 32, Commutes | Cancels) \
  X(Cmpps, Binary, 0x000FC2, Sse2, 16, Avx, 32, Imm) \
  X(Cmppd, Binary, 0x660FC2, Sse2, 16, Avx, 32, Imm) \
  X(Cmpss, Binary, 0xF30FC2, Sse2, 4, Avx, 0, Imm) \
  X(Cmpsd, Binary, 0xF20FC2, Sse2, 8, Avx, 0, Imm) \
  X(Comiss, Compare, 0x000F2F, Sse2, 4, Avx, 0) \
  X(Comisd, Compare, 0x660F2F, Sse2, 8, Avx, 0) \
  X(Vtestps, Compare, 0x66380E, Avx, 16, Avx, 32) \
  X(Vtestpd, Compare, 0x66380F, Avx, 16, Avx, 32) \
  X(Sqrtps, Unary, 0x000F51, Sse2, 16, Avx, 32) \
  X(Sqrtpd, Unary, 0x660F51, Sse2, 16, Avx, 32) \
  X(Rsqrtps, Unary, 0x000F52, Sse2, 16, Avx, 32) \
  X(Rcpps, Unary, 0x000F53, Sse2, 16, Avx, 32) \
  X(Rsqrtss, Binary, 0xF30F52, Sse2, 4, Avx, 0) \
  X(Rcpss, Binary, 0xF30F53, Sse2, 4, Avx, 0) \
  X(Addsubps, Binary, 0xF20FD0, Sse3, 16, Avx, 32) \
  X(Addsubpd, Binary, 0x660FD0, Sse3, 16, Avx, 32) \
  X(Haddps, Binary, 0xF20F7C, Sse3, 16, Avx, 32) \
  X(Haddpd, Binary, 0x660F7C, Sse3, 16, Avx, 32) \
  X(Hsubps, Binary, 0xF20F7D, Sse3, 16, Avx, 32) \
  X(Hsubpd, Binary, 0x660F7D, Sse3, 16, Avx, 32) \
  X(Roundps, Unary, 0x663A08, Sse41, 16, Avx, 32, Imm) \
  X(Roundpd, Unary, 0x663A09, Sse41, 16, Avx, 32, Imm) \
  X(Roundss, Binary, 0x663A0A, Sse41, 4, Avx, 0, Imm) \
  X(Roundsd, Binary, 0x663A0B, Sse41, 8, Avx, 0, Imm) \
  X(Dpps, Binary, 0x663A40, Sse41, 16, Avx, 32, Imm) \
  X(Dppd, Binary, 0x663A41, Sse41, 16, Avx, 0, Imm) \
  /* Fused multiply-add. The digits say which operands are multiplied, and which is added */ \
  X(Vfmadd132ps, Fused, 0x663898, Fma, 16, Fma, 32) \
  X(Vfmadd132pd, Fused, 0x663898, Fma, 16, Fma, 32, W) \
  X(Vfmadd132ss, Fused, 0x663899, Fma, 4, Avx, 0) \
  X(Vfmadd132sd, Fused, 0x663899, Fma, 8, Avx, 0, W) \
  X(Vfmadd213ps, Fused, 0x6638A8, Fma, 16, Fma, 32, Commutes) \
  X(Vfmadd213pd, Fused, 0x6638A8, Fma, 16, Fma, 32, W | Commutes) \
  X(Vfmadd213ss, Fused, 0x6638A9, Fma, 4, Avx, 0) \
  X(Vfmadd213sd, Fused, 0x6638A9, Fma, 8, Avx, 0, W) \
  X(Vfmadd231ps, Fused, 0x6638B8, Fma, 16, Fma, 32) \
  X(Vfmadd231pd, Fused, 0x6638B8, Fma, 16, Fma, 32, W) \
  X(Vfmadd231ss, Fused, 0x6638B9, Fma, 4, Avx, 0) \
  X(Vfmadd231sd, Fused, 0x6638B9, Fma, 8, Avx, 0, W) \
  X(Vfmsub132ps, Fused, 0x66389A, Fma, 16, Fma, 32) \
  X(Vfmsub132pd, Fused, 0x66389A, Fma, 16, Fma, 32, W) \
  X(Vfmsub132ss, Fused, 0x66389B, Fma, 4, Avx, 0) \
  X(Vfmsub132sd, Fused, 0x66389B, Fma, 8, Avx, 0, W) \
  X(Vfmsub213ps, Fused, 0x6638AA, Fma, 16, Fma, 32, Commutes) \
  X(Vfmsub213pd, Fused, 0x6638AA, Fma, 16, Fma, 32, W | Commutes) \
  X(Vfmsub213ss, Fused, 0x6638AB, Fma, 4, Avx, 0) \
  X(Vfmsub213sd, Fused, 0x6638AB, Fma, 8, Avx, 0, W) \
  X(Vfmsub231ps, Fused, 0x6638BA, Fma, 16, Fma, 32) \
  X(Vfmsub231pd, Fused, 0x6638BA, Fma, 16, Fma, 32, W) \
  X(Vfmsub231ss, Fused, 0x6638BB, Fma, 4, Avx, 0) \
  X(Vfmsub231sd, Fused, 0x6638BB, Fma, 8, Avx, 0, W) \
  X(Vfnmadd132ps, Fused, 0x66389C, Fma, 16, Fma, 32) \
  X(Vfnmadd132pd, Fused, 0x66389C, Fma, 16, Fma, 32, W) \
  X(Vfnmadd132ss, Fused, 0x66389D, Fma, 4, Avx, 0) \
  X(Vfnmadd132sd, Fused, 0x66389D, Fma, 8, Avx, 0, W) \
  X(Vfnmadd213ps, Fused, 0x6638AC, Fma, 16, Fma, 32, Commutes) \
  X(Vfnmadd213pd, Fused, 0x6638AC, Fma, 16, Fma, 32, W | Commutes) \
  X(Vfnmadd213ss, Fused, 0x6638AD, Fma, 4, Avx, 0) \
  X(Vfnmadd213sd, Fused, 0x6638AD, Fma, 8, Avx, 0, W) \
  X(Vfnmadd231ps, Fused, 0x6638BC, Fma, 16, Fma, 32) \
  X(Vfnmadd231pd, Fused, 0x6638BC, Fma, 16, Fma, 32, W) \
  X(Vfnmadd231ss, Fused, 0x6638BD, Fma, 4, Avx, 0) \
  X(Vfnmadd231sd, Fused, 0x6638BD, Fma, 8, Avx, 0, W) \
  X(Vfnmsub132ps, Fused, 0x66389E, Fma, 16, Fma, 32) \
  X(Vfnmsub132pd, Fused, 0x66389E, Fma, 16, Fma, 32, W) \
  X(Vfnmsub132ss, Fused, 0x66389F, Fma, 4, Avx, 0) \
  X(Vfnmsub132sd, Fused, 0x66389F, Fma, 8, Avx, 0, W) \
  X(Vfnmsub213ps, Fused, 0x6638AE, Fma, 16, Fma, 32, Commutes) \
  X(Vfnmsub213pd, Fused, 0x6638AE, Fma, 16, Fma, 32, W | Commutes) \
  X(Vfnmsub213ss, Fused, 0x6638AF, Fma, 4, Avx, 0) \
  X(Vfnmsub213sd, Fused, 0x6638AF, Fma, 8, Avx, 0, W) \
  X(Vfnmsub231ps, Fused, 0x6638BE, Fma, 16, Fma, 32) \
  X(Vfnmsub231pd, Fused, 0x6638BE, Fma, 16, Fma, 32, W) \
  X(Vfnmsub231ss, Fused, 0x6638BF, Fma, 4, Avx, 0) \
  X(Vfnmsub231sd, Fused, 0x6638BF, Fma, 8, Avx, 0, W) \
  X(Vfmaddsub132ps, Fused, 0x663896, Fma, 16, Fma, 32) \
  X(Vfmaddsub132pd, Fused, 0x663896, Fma, 16, Fma, 32, W) \
  X(Vfmaddsub213ps, Fused, 0x6638A6, Fma, 16, Fma, 32, Commutes) \
  X(Vfmaddsub213pd, Fused, 0x6638A6, Fma, 16, Fma, 32, W | Commutes) \
  X(Vfmaddsub231ps, Fused, 0x6638B6, Fma, 16, Fma, 32) \
  X(Vfmaddsub231pd, Fused, 0x6638B6, Fma, 16, Fma, 32, W) \
  X(Vfmsubadd132ps, Fused, 0x663897, Fma, 16, Fma, 32) \
  X(Vfmsubadd132pd, Fused, 0x663897, Fma, 16, Fma, 32, W) \
  X(Vfmsubadd213ps, Fused, 0x6638A7, Fma, 16, Fma, 32, Commutes) \
  X(Vfmsubadd213pd, Fused, 0x6638A7, Fma, 16, Fma, 32, W | Commutes) \
  X(Vfmsubadd231ps, Fused, 0x6638B7, Fma, 16, Fma, 32) \
  X(Vfmsubadd231pd, Fused, 0x6638B7, Fma, 16, Fma, 32, W) \
  /* Conversions */ \
  X(Cvtdq2ps, Unary, 0x000F5B, Sse2, 16, Avx, 32) \
  X(Cvtps2dq, Unary, 0x660F5B, Sse2, 16, Avx, 32) \
  X(Cvttps2dq, Unary, 0xF30F5B, Sse2, 16, Avx, 32) \
  X(Cvtdq2pd, Unary, 0xF30FE6, Sse2, 8, Avx, 16) \
  X(Cvtps2pd, Unary, 0x000F5A, Sse2, 8, Avx, 16) \
  X(Cvtpd2dq, Unary, 0xF20FE6, Sse2, 16, Avx, 32, Narrows) \
  X(Cvttpd2dq, Unary, 0x660FE6, Sse2, 16, Avx, 32, Narrows) \
  X(Cvtpd2ps, Unary, 0x660F5A, Sse2, 16, Avx, 32, Narrows) \
  X(Cvtss2sil, Unary, 0xF30F2D, Sse2, 4, Avx, 0, IntegerResult) \
  X(Cvtss2siq, Unary, 0xF30F2D, Sse2, 4, Avx, 0, IntegerResult | W) \
  X(Cvtsd2sil, Unary, 0xF20F2D, Sse2, 8, Avx, 0, IntegerResult) \
  X(Cvtsd2siq, Unary, 0xF20F2D, Sse2, 8, Avx, 0, IntegerResult | W) \
  X(Vcvtph2ps, Unary, 0x663813, F16c, 8, F16c, 16) \
  X(Vcvtps2ph, Extract, 0x663A1D, F16c, 8, F16c, 16, Imm) \
  X(Pmovsxbw, Unary, 0x663820, Sse41, 8, Avx2, 16) \
  X(Pmovsxbd, Unary, 0x663821, Sse41, 4, Avx2, 8) \
  X(Pmovsxbq, Unary, 0x663822, Sse41, 2, Avx2, 4) \
  X(Pmovsxwd, Unary, 0x663823, Sse41, 8, Avx2, 16) \
  X(Pmovsxwq, Unary, 0x663824, Sse41, 4, Avx2, 8) \
  X(Pmovsxdq, Unary, 0x663825, Sse41, 8, Avx2, 16) \
  X(Pmovzxbw, Unary, 0x663830, Sse41, 8, Avx2, 16) \
  X(Pmovzxbd, Unary, 0x663831, Sse41, 4, Avx2, 8) \
  X(Pmovzxbq, Unary, 0x663832, Sse41, 2, Avx2, 4) \
  X(Pmovzxwd, Unary, 0x663833, Sse41, 8, Avx2, 16) \
  X(Pmovzxwq, Unary, 0x663834, Sse41, 4, Avx2, 8) \
  X(Pmovzxdq, Unary, 0x663835, Sse41, 8, Avx2, 16) \
  X(Packsswb, Binary, 0x660F63, Sse2, 16, Avx2, 32) \
  X(Packssdw, Binary, 0x660F6B, Sse2, 16, Avx2, 32) \
  X(Packuswb, Binary, 0x660F67, Sse2, 16, Avx2, 32) \
  X(Packusdw, Binary, 0x66382B, Sse41, 16, Avx2, 32) \
  /* Integer arithmetic */ \
  X(Paddb, Binary, 0x660FFC, Sse2, 16, Avx2, 32, Commutes) \
  X(Paddw, Binary, 0x660FFD, Sse2, 16, Avx2, 32, Commutes) \
  X(Paddd, Binary, 0x660FFE, Sse2, 16, Avx2, 32, Commutes) \
  X(Paddq, Binary, 0x660FD4, Sse2, 16, Avx2, 32, Commutes) \
  X(Paddsb, Binary, 0x660FEC, Sse2, 16, Avx2, 32, Commutes) \
  X(Paddsw, Binary, 0x660FED, Sse2, 16, Avx2, 32, Commutes) \
  X(Paddusb, Binary, 0x660FDC, Sse2, 16, Avx2, 32, Commutes) \
  X(Paddusw, Binary, 0x660FDD, Sse2, 16, Avx2, 32, Commutes) \
  X(Psubb, Binary, 0x660FF8, Sse2, 16, Avx2, 32) \
  X(Psubw, Binary, 0x660FF9, Sse2, 16, Avx2, 32) \
  X(Psubd, Binary, 0x660FFA, Sse2, 16, Avx2, 32) \
  X(Psubq, Binary, 0x660FFB, Sse2, 16, Avx2, 32) \
  X(Psubsb, Binary, 0x660FE8, Sse2, 16, Avx2, 32) \
  X(Psubsw, Binary, 0x660FE9, Sse2, 16, Avx2, 32) \
  X(Psubusb, Binary, 0x660FD8, Sse2, 16, Avx2, 32) \
  X(Psubusw, Binary, 0x660FD9, Sse2, 16, Avx2, 32) \
  X(Pmullw, Binary, 0x660FD5, Sse2, 16, Avx2, 32, Commutes) \
  X(Pmulhw, Binary, 0x660FE5, Sse2, 16, Avx2, 32, Commutes) \
  X(Pmulhuw, Binary, 0x660FE4, Sse2, 16, Avx2, 32, Commutes) \
  X(Pmuludq, Binary, 0x660FF4, Sse2, 16, Avx2, 32, Commutes) \
  X(Pmaddwd, Binary, 0x660FF5, Sse2, 16, Avx2, 32, Commutes) \
  X(Psadbw, Binary, 0x660FF6, Sse2, 16, Avx2, 32, Commutes) \
  X(Pavgb, Binary, 0x660FE0, Sse2, 16, Avx2, 32, Commutes) \
  X(Pavgw, Binary, 0x660FE3, Sse2, 16, Avx2, 32, Commutes) \
  X(Pminub, Binary, 0x660FDA, Sse2, 16, Avx2, 32, Commutes) \
  X(Pmaxub, Binary, 0x660FDE, Sse2, 16, Avx2, 32, Commutes) \
  X(Pminsw, Binary, 0x660FEA, Sse2, 16, Avx2, 32, Commutes) \
  X(Pmaxsw, Binary, 0x660FEE, Sse2, 16, Avx2, 32, Commutes) \
  X(Pand, Binary, 0x660FDB, Sse2, 16, Avx2, 32, Commutes) \
  X(Por, Binary, 0x660FEB, Sse2, 16, Avx2, 32, Commutes) \
  X(Pxor, Binary, 0x660FEF, Sse2, 16, Avx2, 32, Commutes | Cancels) \
  X(Pandn, Binary, 0x660FDF, Sse2, 16, Avx2, 32) \
  X(Pcmpeqb, Binary, 0x660F74, Sse2, 16, Avx2, 32, Commutes | Cancels) \
  X(Pcmpeqw, Binary, 0x660F75, Sse2, 16, Avx2, 32, Commutes | Cancels) \
  X(Pcmpeqd, Binary, 0x660F76, Sse2, 16, Avx2, 32, Commutes | Cancels) \
  X(Pcmpgtb, Binary, 0x660F64, Sse2, 16, Avx2, 32) \
  X(Pcmpgtw, Binary, 0x660F65, Sse2, 16, Avx2, 32) \
  X(Pcmpgtd, Binary, 0x660F66, Sse2, 16, Avx2, 32) \
  X(Phaddw, Binary, 0x663801, Ssse3, 16, Avx2, 32) \
  X(Phaddd, Binary, 0x663802, Ssse3, 16, Avx2, 32) \
  X(Phaddsw, Binary, 0x663803, Ssse3, 16, Avx2, 32) \
  X(Pmaddubsw, Binary, 0x663804, Ssse3, 16, Avx2, 32) \
  X(Phsubw, Binary, 0x663805, Ssse3, 16, Avx2, 32) \
  X(Phsubd, Binary, 0x663806, Ssse3, 16, Avx2, 32) \
  X(Phsubsw, Binary, 0x663807, Ssse3, 16, Avx2, 32) \
  X(Psignb, Binary, 0x663808, Ssse3, 16, Avx2, 32) \
  X(Psignw, Binary, 0x663809, Ssse3, 16, Avx2, 32) \
  X(Psignd, Binary, 0x66380A, Ssse3, 16, Avx2, 32) \
  X(Pmulhrsw, Binary, 0x66380B, Ssse3, 16, Avx2, 32, Commutes) \
  X(Pabsb, Unary, 0x66381C, Ssse3, 16, Avx2, 32) \
  X(Pabsw, Unary, 0x66381D, Ssse3, 16, Avx2, 32) \
  X(Pabsd, Unary, 0x66381E, Ssse3, 16, Avx2, 32) \
  X(Pmuldq, Binary, 0x663828, Sse41, 16, Avx2, 32, Commutes) \
  X(Pmulld, Binary, 0x663840, Sse41, 16, Avx2, 32, Commutes) \
  X(Pcmpeqq, Binary, 0x663829, Sse41, 16, Avx2, 32, Commutes) \
  X(Pminsb, Binary, 0x663838, Sse41, 16, Avx2, 32, Commutes) \
  X(Pminsd, Binary, 0x663839, Sse41, 16, Avx2, 32, Commutes) \
  X(Pminuw, Binary, 0x66383A, Sse41, 16, Avx2, 32, Commutes) \
  X(Pminud, Binary, 0x66383B, Sse41, 16, Avx2, 32, Commutes) \
  X(Pmaxsb, Binary, 0x66383C, Sse41, 16, Avx2, 32, Commutes) \
  X(Pmaxsd, Binary, 0x66383D, Sse41, 16, Avx2, 32, Commutes) \
  X(Pmaxuw, Binary, 0x66383E, Sse41, 16, Avx2, 32, Commutes) \
  X(Pmaxud, Binary, 0x66383F, Sse41, 16, Avx2, 32, Commutes) \
  X(Pcmpgtq, Binary, 0x663837, Sse42, 16, Avx2, 32) \
  X(Mpsadbw, Binary, 0x663A42, Sse41, 16, Avx2, 32, Imm) \
  X(Phminposuw, Unary, 0x663841, Sse41, 16, Avx, 0) \
  X(Ptest, Compare, 0x663817, Sse41, 16, Avx, 32) \
  /* Shifts */ \
  X(Psrlw, Shift, 0x660FD1, Sse2, 16, Avx2, 16, digit(2), 0x660F71) \
  X(Psrld, Shift, 0x660FD2, Sse2, 16, Avx2, 16, digit(2), 0x660F72) \
  X(Psrlq, Shift, 0x660FD3, Sse2, 16, Avx2, 16, digit(2), 0x660F73) \
  X(Psraw, Shift, 0x660FE1, Sse2, 16, Avx2, 16, digit(4), 0x660F71) \
  X(Psrad, Shift, 0x660FE2, Sse2, 16, Avx2, 16, digit(4), 0x660F72) \
  X(Psllw, Shift, 0x660FF1, Sse2, 16, Avx2, 16, digit(6), 0x660F71) \
  X(Pslld, Shift, 0x660FF2, Sse2, 16, Avx2, 16, digit(6), 0x660F72) \
  X(Psllq, Shift, 0x660FF3, Sse2, 16, Avx2, 16, digit(6), 0x660F73) \
  X(Psrldq, Shift, 0x000000, Sse2, 16, Avx2, 16, digit(3) | NoRegister | NoMemory, 0x660F73) \
  X(Pslldq, Shift, 0x000000, Sse2, 16, Avx2, 16, digit(7) | NoRegister | NoMemory, 0x660F73) \
  X(Vpsrlvd, Binary, 0x663845, Avx2, 16, Avx2, 32) \
  X(Vpsrlvq, Binary, 0x663845, Avx2, 16, Avx2, 32, W) \
  X(Vpsravd, Binary, 0x663846, Avx2, 16, Avx2, 32) \
  X(Vpsllvd, Binary, 0x663847, Avx2, 16, Avx2, 32) \
  X(Vpsllvq, Binary, 0x663847, Avx2, 16, Avx2, 32, W) \
  /* Shuffles and blends */ \
  X(Punpcklbw, Binary, 0x660F60, Sse2, 16, Avx2, 32) \
  X(Punpcklwd, Binary, 0x660F61, Sse2, 16, Avx2, 32) \
  X(Punpckldq, Binary, 0x660F62, Sse2, 16, Avx2, 32) \
  X(Punpcklqdq, Binary, 0x660F6C, Sse2, 16, Avx2, 32) \
  X(Punpckhbw, Binary, 0x660F68, Sse2, 16, Avx2, 32) \
  X(Punpckhwd, Binary, 0x660F69, Sse2, 16, Avx2, 32) \
  X(Punpckhdq, Binary, 0x660F6A, Sse2, 16, Avx2, 32) \
  X(Punpckhqdq, Binary, 0x660F6D, Sse2, 16, Avx2, 32) \
  X(Unpcklps, Binary, 0x000F14, Sse2, 16, Avx, 32) \
  X(Unpcklpd, Binary, 0x660F14, Sse2, 16, Avx, 32) \
  X(Unpckhps, Binary, 0x000F15, Sse2, 16, Avx, 32) \
  X(Unpckhpd, Binary, 0x660F15, Sse2, 16, Avx, 32) \
  X(Shufps, Binary, 0x000FC6, Sse2, 16, Avx, 32, Imm) \
  X(Shufpd, Binary, 0x660FC6, Sse2, 16, Avx, 32, Imm) \
  X(Pshufd, Unary, 0x660F70, Sse2, 16, Avx2, 32, Imm) \
  X(Pshuflw, Unary, 0xF20F70, Sse2, 16, Avx2, 32, Imm) \
  X(Pshufhw, Unary, 0xF30F70, Sse2, 16, Avx2, 32, Imm) \
  X(Pshufb, Binary, 0x663800, Ssse3, 16, Avx2, 32) \
  X(Palignr, Binary, 0x663A0F, Ssse3, 16, Avx2, 32, Imm) \
  X(Movsldup, Unary, 0xF30F12, Sse3, 16, Avx, 32) \
  X(Movshdup, Unary, 0xF30F16, Sse3, 16, Avx, 32) \
  X(Movddup, Unary, 0xF20F12, Sse3, 8, Avx, 32) \
  X(Blendps, Binary, 0x663A0C, Sse41, 16, Avx, 32, Imm) \
  X(Blendpd, Binary, 0x663A0D, Sse41, 16, Avx, 32, Imm) \
  X(Pblendw, Binary, 0x663A0E, Sse41, 16, Avx2, 32, Imm) \
  X(Vpblendd, Binary, 0x663A02, Avx2, 16, Avx2, 32, Imm) \
  X(Blendvps, Blend, 0x663814, Sse41, 16, Avx, 32, 0, 0x663A4A) \
  X(Blendvpd, Blend, 0x663815, Sse41, 16, Avx, 32, 0, 0x663A4B) \
  X(Pblendvb, Blend, 0x663810, Sse41, 16, Avx2, 32, 0, 0x663A4C) \
  X(Vpermilps, Unary, 0x663A04, Avx, 16, Avx, 32, Imm) \
  X(Vpermilpd, Unary, 0x663A05, Avx, 16, Avx, 32, Imm) \
  X(VpermilpsVariable, Binary, 0x66380C, Avx, 16, Avx, 32) \
  X(VpermilpdVariable, Binary, 0x66380D, Avx, 16, Avx, 32) \
  X(Vperm2f128, Binary, 0x663A06, Avx, 0, Avx, 32, Imm) \
  X(Vperm2i128, Binary, 0x663A46, Avx2, 0, Avx2, 32, Imm) \
  X(Vpermq, Unary, 0x663A00, Avx2, 0, Avx2, 32, Imm | W) \
  X(Vpermpd, Unary, 0x663A01, Avx2, 0, Avx2, 32, Imm | W) \
  X(Vpermd, Binary, 0x663836, Avx2, 0, Avx2, 32) \
  X(Vpermps, Binary, 0x663816, Avx2, 0, Avx2, 32) \
  X(Vbroadcastss, Unary, 0x663818, Avx, 4, Avx, 4, RegisterNeedsAvx2) \
  X(Vbroadcastsd, Unary, 0x663819, Avx, 0, Avx, 8, RegisterNeedsAvx2) \
  X(Vbroadcastf128, Unary, 0x66381A, Avx, 0, Avx, 16, NoRegister) \
  X(Vbroadcasti128, Unary, 0x66385A, Avx2, 0, Avx2, 16, NoRegister) \
  X(Vpbroadcastb, Unary, 0x663878, Avx2, 1, Avx2, 1) \
  X(Vpbroadcastw, Unary, 0x663879, Avx2, 2, Avx2, 2) \
  X(Vpbroadcastd, Unary, 0x663858, Avx2, 4, Avx2, 4) \
  X(Vpbroadcastq, Unary, 0x663859, Avx2, 8, Avx2, 8) \
  /* Lanes */ \
  X(Vinsertf128, Binary, 0x663A18, Avx, 0, Avx, 16, Imm) \
  X(Vinserti128, Binary, 0x663A38, Avx2, 0, Avx2, 16, Imm) \
  X(Vextractf128, Extract, 0x663A19, Avx, 0, Avx, 16, Imm) \
  X(Vextracti128, Extract, 0x663A39, Avx2, 0, Avx2, 16, Imm) \
  X(Insertps, Binary, 0x663A21, Sse41, 4, Avx, 0, Imm | MemoryDiffers) \
  X(Pinsrb, Binary, 0x663A20, Sse41, 1, Avx, 0, Imm | IntegerRm) \
  X(Pinsrw, Binary, 0x660FC4, Sse2, 2, Avx, 0, Imm | IntegerRm) \
  X(Pinsrd, Binary, 0x663A22, Sse41, 4, Avx, 0, Imm | IntegerRm) \
  X(Pinsrq, Binary, 0x663A22, Sse41, 8, Avx, 0, Imm | IntegerRm | W) \
  X(Extractps, Extract, 0x663A17, Sse41, 4, Avx, 0, Imm | IntegerRm) \
  X(Pextrb, Extract, 0x663A14, Sse41, 1, Avx, 0, Imm | IntegerRm) \
  X(Pextrw, Unary, 0x660FC5, Sse2, 16, Avx, 0, Imm | IntegerResult | NoMemory) \
  X(PextrwStore, Extract, 0x663A15, Sse41, 2, Avx, 0, Imm | NoRegister) \
  X(Pextrd, Extract, 0x663A16, Sse41, 4, Avx, 0, Imm | IntegerRm) \
  X(Pextrq, Extract, 0x663A16, Sse41, 8, Avx, 0, Imm | IntegerRm | W) \
  X(Movmskps, Unary, 0x000F50, Sse2, 16, Avx, 32, IntegerResult | NoMemory) \
  X(Movmskpd, Unary, 0x660F50, Sse2, 16, Avx, 32, IntegerResult | NoMemory) \
  X(Pmovmskb, Unary, 0x660FD7, Sse2, 16, Avx2, 32, IntegerResult | NoMemory) \
  /* Strings */ \
  X(Pcmpestrm, StringMask, 0x663A60, Sse42, 16, Avx, 0, Imm | Unaligned | Lengths) \
  X(Pcmpestri, StringIndex, 0x663A61, Sse42, 16, Avx, 0, Imm | Unaligned | Lengths) \
  X(Pcmpistrm, StringMask, 0x663A62, Sse42, 16, Avx, 0, Imm | Unaligned) \
  X(Pcmpistri, StringIndex, 0x663A63, Sse42, 16, Avx, 0, Imm | Unaligned) \
  /* Cryptography */ \
  X(Aesenc, Binary, 0x6638DC, Aes, 16, Vaes, 32) \
  X(Aesenclast, Binary, 0x6638DD, Aes, 16, Vaes, 32) \
  X(Aesdec, Binary, 0x6638DE, Aes, 16, Vaes, 32) \
  X(Aesdeclast, Binary, 0x6638DF, Aes, 16, Vaes, 32) \
  X(Aesimc, Unary, 0x6638DB, Aes, 16, Avx, 0) \
  X(Aeskeygenassist, Unary, 0x663ADF, Aes, 16, Avx, 0, Imm) \
  X(Pclmulqdq, Binary, 0x663A44, Pclmul, 16, Vpclmulqdq, 32, Imm) \
  X(Sha1rnds4, Binary, 0x003ACC, Sha, 16, Avx, 0, Imm | NoVex) \
  X(Sha1nexte, Binary, 0x0038C8, Sha, 16, Avx, 0, NoVex) \
  X(Sha1msg1, Binary, 0x0038C9, Sha, 16, Avx, 0, NoVex) \
  X(Sha1msg2, Binary, 0x0038CA, Sha, 16, Avx, 0, NoVex) \
  X(Sha256msg1, Binary, 0x0038CC, Sha, 16, Avx, 0, NoVex) \
  X(Sha256msg2, Binary, 0x0038CD, Sha, 16, Avx, 0, NoVex) \
  X(Sha256rnds2, Blend, 0x0038CB, Sha, 16, Avx, 0, NoVex)
// clang-format on
