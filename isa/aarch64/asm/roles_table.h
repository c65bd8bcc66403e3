#pragma once

#include <string_view>

// What each user-mode A64 instruction does with its operands, after the Arm Architecture Reference Manual.
// A write zeroes the rest of its register, unless it is to a lane or to the upper half.
// docs/assembly-roles.md explains the language. These are the words that aarch64 adds to it.
//
// Kinds
//   r, fp, vec, lane       x0 or w0; b0 to q0; v0.4s; v0.s[1]
//   list, lanes            {v0.4s, v1.4s}; {v0.s, v1.s}[1]
//   %x30                   just that register, where it is implied
//   float                  an immediate that is not evaluated
//   shift                  a shift or an extension of the operand before it
//   condition, prefetch    the name of one
//   [any], [pair] ...      an address, by its Addressing of roles.h, with any post-index that follows it
// Details
//   fit                    no more than an element of the first operand
//   lower, upper           that half of a vector
//   even, odd, top         those elements of a vector
//   narrow                 the low half of each element
//   next                   as many bytes again, just above
//   complex                a lane that is a pair of elements
// Traits
//   copy, add, load ...    an Action of roles.h
namespace usm::aarch64 {

constexpr std::string_view roleText = R"(
flags VCZN

# Integer arithmetic
out r, in r, in r/imm, shift?; low-to-high add: add
out r, in r, in r/imm, shift?; low-to-high subtract cancels: sub
out r, in r, in r/imm, shift?; sets=all add: adds
out r, in r, in r/imm, shift?; sets=all subtract cancels: subs
in r, in r/imm, shift?; sets=all compare cancels: cmp
in r, in r/imm, shift?; sets=all: cmn
out r, in r, shift?; low-to-high: neg mvn
out r, in r, shift?; sets=all: negs
out r, in r, in r; low-to-high tests=C: adc
out r, in r, in r; low-to-high tests=C cancels: sbc
out r, in r, in r; sets=all tests=C: adcs
out r, in r, in r; sets=all tests=C cancels: sbcs
out r, in r; low-to-high tests=C: ngc
out r, in r; sets=all tests=C: ngcs
out r, in r, in r; low-to-high: mul mneg
out r, in r, in r, in r; low-to-high: madd msub
out r, in r, in r: {s,u}{div,mulh,mull,mnegl} crc32{,c}{w,x} pacga
out r, in r, in r, in r low-to-high: {s,u}m{add,sub}l
out r, in r, in r low1: crc32{,c}b
out r, in r, in r low2: crc32{,c}h

# Moves and bits
out r, in r/lane; moved copy: mov
out r, imm; constant: mov
out r, imm, shift?; constant: movz
out r, imm, shift?; complement: movn
out r, imm, shift?; insert16: movk
out r, symbol: adr adrp
out r, in r, in r/imm, shift?; low-to-high and: and
out r, in r, in r/imm, shift?; sets=all and: ands
in r, in r/imm, shift?; sets=all and: tst
out r, in r, in r/imm, shift?; low-to-high and-not cancels: bic
out r, in r, in r, shift?; sets=all cancels: bics
out r, in r, in r/imm, shift?; low-to-high or: orr
out r, in r, in r/imm, shift?; low-to-high cancels: eor
out r, in r, in r, shift?; low-to-high cancels: eon orn
out r, in r, imm; low-to-high shift-left: lsl
out r, in r, imm; shift-right: lsr asr
out r, in r, imm: ror
out r, in r low-to-high, in r low1: lsl lslv
out r, in r, in r low1: {lsr,asr,ror}{,v}
out r, in r, in r, imm; moved extract: extr
out r, in r, imm, imm; from-field: {s,u}bfx
out r, in r, imm, imm; low-to-high to-field: {s,u}bfiz
out r, in r, imm, imm; bitfield: {s,u}bfm
inout r, in r, imm, imm; moved from-field: bfxil
inout r, in r, imm, imm; moved to-field: bfi
inout r, in r, imm, imm; moved bitfield: bfm
inout r, imm, imm; moved: bfc
out r, in r low1; moved: {s,u}xtb
out r, in r low2; moved: {s,u}xth
out r, in r low4; moved: {s,u}xtw
out r, in r; moved: rev{,16,32,64} rbit
out r, in r: clz cls

# Conditions and flags
out r, in r, in r, condition; moved: csel
out r, in r moved, in r low-to-high, condition: csinc csinv csneg
out r, in r, condition; low-to-high: cinc cinv cneg
out r, condition: cset csetm
in r, in r/imm, imm, condition; sets=all: ccmp ccmn
; sets=C tests=C: cfinv
; sets=all tests=all: axflag xaflag
in r low2; sets=NZV: setf8
in r; sets=NZV: setf16
in r, imm, imm; insert-flags: rmif

# Control
label; jump: b b.al b.nv
label; branch conditional: b{,.}{eq,ne,cs,hs,cc,lo,mi,pl,vs,vc,hi,ls,ge,lt,gt,le}
in r, label; branch: cbz cbnz
in r, imm, label; branch test-bit: tbz tbnz
label, out (%x30); call: bl
in r; jump: br bra{a,b}z
in r, in r; jump: bra{a,b}
in r, out (%x30); call: blr blra{a,b}z
in r, in r, out (%x30); call: blra{a,b}
in (%x30); return: ret reta{a,b}
in r; return: ret
imm; stop: brk hlt udf
# As Linux has it. Most calls ignore some of the six arguments.
imm, inout (%x0), in (%x1), in (%x2), in (%x3), in (%x4), in (%x5), in (%x8) low4 computed; moved: svc

# Hints, barriers and system registers
imm; hint: hint
: nop yield wfe wfi sev sevl dgh esb csdb ssbb pssbb sb
'csync': psb tsb
'c/j/jc'?; landing-pad: bti
'sy/st/ld/ish/ishst/ishld/nsh/nshst/nshld/osh/oshst/oshld': dmb dsb
'sy': isb
imm: dmb dsb
imm?: isb clrex
out r, 'nzcv'; copies=all: mrs
out r, 'rndr/rndrrs/s3_3_c2_c4_0/s3_3_c2_c4_1'; sets=all: mrs
out r, 'fpcr/fpsr/tpidr_el0/tpidrro_el0/dit/ctr_el0/dczid_el0/cntfrq_el0/cntvct_el0/cntpct_el0': mrs
out r, 'midr_el1/mpidr_el1/id_aa64isar0_el1/id_aa64isar1_el1/id_aa64pfr0_el1/id_aa64pfr1_el1': mrs
'nzcv', in r low4; sets=all: msr
'fpcr/fpsr/tpidr_el0', in r: msr
'dit', in r/imm: msr
'zva', in r; zero-block: dc
'cvac/cvau/cvap/cvadp/civac', in r: dc
'ivau', in r: ic

# Pointer authentication
inout (%x30) moved, in (%sp); sign landing-pad: paci{a,b}sp
inout (%x30) moved, in (%sp); sign: auti{a,b}sp
inout (%x30); moved sign: {pac,aut}i{a,b}z
inout (%x30): xpaclri
inout (%x17), in (%x16): {pac,aut}i{a,b}1716
inout r, in r: {pac,aut}{i,d}{a,b}
inout r: {pac,aut}{i,d}z{a,b} xpac{i,d}

# Loads and stores
out r/fp, [any]; load: ldr
out r low1, [any]; load: ldrb
out r low2, [any]; load: ldrh
out r low1, [any]; load-signed: ldrsb
out r low2, [any]; load-signed: ldrsh
out r low4, [any]; load-signed: ldrsw
out r/fp, symbol; load-literal: ldr
out r low4, symbol; load-literal: ldrsw
in r/fp, [any]; moved store: str
in r low1, [any]; moved store: strb
in r low2, [any]; moved store: strh
out r/fp, [unscaled]; load: ld{u,t,apu}r
out r low1, [unscaled]; load: ld{u,t,apu}rb
out r low2, [unscaled]; load: ld{u,t,apu}rh
out r low1, [unscaled]; load-signed: ld{u,t,apu}rsb
out r low2, [unscaled]; load-signed: ld{u,t,apu}rsh
out r low4, [unscaled]; load-signed: ld{u,t,apu}rsw
in r/fp, [unscaled]; moved store: st{u,t,lu}r
in r low1, [unscaled]; moved store: st{u,t,lu}rb
in r low2, [unscaled]; moved store: st{u,t,lu}rh
out r/fp, out r/fp, [pair]; load: ldp ldnp
out r low4, out r low4, [pair]; load-signed: ldpsw
in r/fp, in r/fp, [pair]; moved store: stp stnp
out r, [signed]; load: ldra{a,b}
out list, [list]; load: ld1
out list, [list]; load-interleaved: ld{2,3,4}
out list, [list]; load-replicated: ld{1,2,3,4}r
out lanes, [list]; load: ld{1,2,3,4}
in list, [list]; moved store: st1
in list, [list]; moved store-interleaved: st{2,3,4}
in lanes, [list]; moved store: st{1,2,3,4}
prefetch, [any]: prfm
prefetch, symbol: prfm
prefetch, [unscaled]: prfum

# Ordered, exclusive and atomic accesses
out r, [base]; load: ld{a,ap,la,x,ax}r
out r low1, [base]; load: ld{a,ap,la,x,ax}rb
out r low2, [base]; load: ld{a,ap,la,x,ax}rh
out r, out r, [base]; load: ld{,a}xp
in r, [base]; moved store: st{l,ll}r
in r low1, [base]; moved store: st{l,ll}rb
in r low2, [base]; moved store: st{l,ll}rh
out r early, in r, [base]; moved store-exclusive: st{,l}xr
out r early, in r low1, [base]; moved store-exclusive: st{,l}xrb
out r early, in r low2, [base]; moved store-exclusive: st{,l}xrh
out r early, in r, in r, [base]; moved store-exclusive: st{,l}xp
in r, out r, [base]; atomic: ld{add,clr,eor,set,smax,smin,umax,umin}{,a,al,l}
in r low1, out r, [base]; atomic: ld{add,clr,eor,set,smax,smin,umax,umin}{,a,al,l}b
in r low2, out r, [base]; atomic: ld{add,clr,eor,set,smax,smin,umax,umin}{,a,al,l}h
in r, [base]; atomic: st{add,clr,eor,set,smax,smin,umax,umin}{,l}
in r low1, [base]; atomic: st{add,clr,eor,set,smax,smin,umax,umin}{,l}b
in r low2, [base]; atomic: st{add,clr,eor,set,smax,smin,umax,umin}{,l}h
in r, out r, [base]; moved atomic: swp{,a,al,l}
in r low1, out r, [base]; moved atomic: swp{,a,al,l}b
in r low2, out r, [base]; moved atomic: swp{,a,al,l}h
inout r, in r moved, [base]; atomic: cas{,a,al,l}
inout r low1, in r low1 moved, [base]; atomic: cas{,a,al,l}b
inout r low2, in r low2 moved, [base]; atomic: cas{,a,al,l}h
inout r, inout r, in r moved, in r moved, [base]; atomic-pair: casp{,a,al,l}

# Moves and shuffles of floats and vectors
out r/fp/lane, in r/fp/lane fit; moved copy: fmov
out fp/vec, float: fmov
out vec, in vec; moved copy: mov
out lane, in r/lane fit; moved copy: mov ins
out fp, in lane; moved copy: mov dup
out vec, in r/lane fit; moved: dup
out r, in lane; moved copy: umov
out r, in lane; moved: smov
out fp/vec, imm, shift?: movi mvni
out fp, in fp, in fp, condition; moved: fcsel
out vec, in vec, in vec, imm; moved extract: ext
out vec, in vec lower, in vec lower; moved: zip1
out vec, in vec upper, in vec upper; moved: zip2
out vec, in vec even, in vec even; moved: uzp1 trn1
out vec, in vec odd, in vec odd; moved: uzp2 trn2
out vec, in vec; moved: rev{16,32,64} rbit {s,u}xtl
out vec, in vec upper; moved: {s,u}xtl2
out vec, in vec, imm; moved: {s,u,}shll shrn
out vec, in vec upper, imm; moved: {s,u,}shll2
out vec upper, in vec, imm; moved: shrn2
out vec, in vec narrow; moved: xtn
out vec upper, in vec narrow; moved: xtn2
out vec, in list moved, in vec: tbl
inout vec moved, in list moved, in vec: tbx

# Arithmetic on floats and vectors
out vec, in vec; low-to-high: mvn not
out fp/vec, in fp/vec; low-to-high: neg
out fp/vec, in fp/vec: abs cls clz cnt sq{abs,neg} {s,u}addlp u{recpe,rsqrte} {sq,uq}xtn sqxtun
  f{abs,neg,sqrt,recpe,recpx,rsqrte} frint{a,i,m,n,p,x,z,32x,32z,64x,64z} fcvt{,l,n,xn} bfcvt{,n}
out fp, in vec: addv {s,u}{addlv,maxv,minv} f{max,min}{,nm}{v,p} addp faddp
out vec upper, in vec: {sq,uq}xtn2 sqxtun2 fcvt{n,xn}2 bfcvtn2
out vec, in vec upper: fcvtl2
inout fp/vec, in fp/vec: suqadd usqadd {s,u}adalp
out r/fp/vec, in fp/vec: fcvt{a,m,n,p}{s,u}
out r/fp/vec, in fp/vec, imm?: fcvtz{s,u}
out fp/vec, in r/fp/vec, imm?: {s,u}cvtf
out r, in fp; sets=all: fjcvtzs
in fp, in fp; sets=all: fcmp fcmpe
in fp, float; sets=all: fcmp fcmpe
in fp, in fp, imm, condition; sets=all: fccmp fccmpe
out fp/vec, in fp/vec, in fp/vec; low-to-high: add and mul
out vec, in vec, in vec; low-to-high or: orr
out fp/vec, in fp/vec, in fp/vec; low-to-high cancels: sub eor bic orn
out fp/vec, in fp/vec, in fp/vec; cancels: cm{eq,ge,gt,hi,hs}
out fp/vec, in fp/vec, in fp/vec: cmtst addp pmul pmull {add,sub,radd,rsub}hn
  {s,u}{abd,abdl,addl,addw,subl,subw,hadd,hsub,rhadd,max,maxp,min,minp,qadd,qsub,shl,rshl,qshl,qrshl}
  f{add,addp,sub,div,abd,nmul,recps,rsqrts} f{max,min}{,nm}{,p} fcm{eq,ge,gt} fac{ge,gt}
out fp/vec, in fp/vec, in fp/vec/lane: mul {s,u,sqd}mull sq{,r}dmulh fmul fmulx
out vec, in vec upper, in vec/lane upper: {s,u}{abd,add,sub,mul}l2 sqdmull2 pmull2
out vec, in vec, in vec upper: {s,u}{add,sub}w2
out vec upper, in vec, in vec: {add,sub,radd,rsub}hn2
out fp, in fp, in fp, in fp: f{,n}m{add,sub}
out fp/vec, in fp/vec, float: fcm{eq,ge,gt,le,lt}
out fp/vec, in fp/vec, imm; low-to-high: shl
out fp/vec, in fp/vec, imm: cm{eq,ge,gt,le,lt} {s,u}{shr,rshr,qshl} sqshlu rshrn {sq,uq}{,r}shrn sq{,r}shrun
out vec upper, in vec, imm: rshrn2 {sq,uq}{,r}shrn2 sq{,r}shrun2
out vec, in vec, in vec, imm: fcadd

# Those that accumulate or select
inout vec, imm, shift?; low-to-high: orr bic
inout vec, in vec, in vec; low-to-high: bsl bit bif mla mls
inout fp/vec, in fp/vec, imm; moved: sli sri
inout fp/vec, in fp/vec, imm: {s,u}{,r}sra
inout vec, in vec, in vec: {s,u}aba{,l} {s,u,us,bf}mmla
inout fp/vec, in fp/vec, in fp/vec/lane: mla mls {s,u,sqd}ml{a,s}l sqrdml{a,s}h fml{a,s}{,l}
  {s,u,us,su,bf}dot
inout vec, in vec upper, in vec/lane upper: {s,u}abal2 {s,u,sqd}ml{a,s}l2
inout vec, in vec next, in vec/lane next: fml{a,s}l2
inout vec, in vec even, in vec/lane even: bfmlalb
inout vec, in vec odd, in vec/lane odd: bfmlalt
inout vec, in vec, in vec/lane complex, imm: fcmla

# Cryptography
inout vec, in vec: aes{e,d} sha1su1 sha256su0 sha512su0 sm4e
out vec, in vec: aes{,i}mc
out fp, in fp: sha1h
inout fp, in fp, in vec: sha1{c,m,p} sha{256,512}h{,2}
inout vec, in vec, in vec: sha1su0 sha{256,512}su1 sm3partw{1,2}
out vec, in vec, in vec: rax1 sm4ekey
out vec, in vec, in vec, imm: xar
out vec, in vec, in vec, in vec; low-to-high: eor3 bcax
out vec, in vec top, in vec top, in vec top: sm3ss1
inout vec, in vec top, in lane: sm3tt{1,2}{a,b}
)";

}  // namespace usm::aarch64
