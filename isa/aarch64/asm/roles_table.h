#pragma once

#include <string_view>

// The user-mode A64 instructions, after the Arm Architecture Reference Manual. roles.cpp explains the
// patterns.
namespace usm::aarch64 {

constexpr std::string_view roleText = R"(
# Integer arithmetic
write(gpr) low(gpr) low(gpr|imm) shift? Add: add
write(gpr) low(gpr) low(gpr|imm) shift? Subtract Cancels: sub
write(gpr) read(gpr) read(gpr|imm) shift? write=nzcv Add: adds
write(gpr) read(gpr) read(gpr|imm) shift? write=nzcv Subtract Cancels: subs
read(gpr) read(gpr|imm) shift? write=nzcv Compare Cancels: cmp
read(gpr) read(gpr|imm) shift? write=nzcv: cmn
write(gpr) low(gpr) shift?: neg mvn
write(gpr) read(gpr) shift? write=nzcv: negs
write(gpr) low(gpr) low(gpr) read=c: adc
write(gpr) low(gpr) low(gpr) read=c Cancels: sbc
write(gpr) read(gpr) read(gpr) read=c write=nzcv: adcs
write(gpr) read(gpr) read(gpr) read=c write=nzcv Cancels: sbcs
write(gpr) low(gpr) read=c: ngc
write(gpr) read(gpr) read=c write=nzcv: ngcs
write(gpr) low(gpr) low(gpr): mul mneg
write(gpr) low(gpr) low(gpr) low(gpr): madd msub
write(gpr) read(gpr) read(gpr): {s,u}{div,mulh,mull,mnegl} crc32{,c}{w,x} pacga
write(gpr) read(gpr) read(gpr) low(gpr): {s,u}m{add,sub}l
write(gpr) read(gpr) read(gpr).byte: crc32{,c}b
write(gpr) read(gpr) read(gpr).half: crc32{,c}h

# Moves and bits
write(gpr) move(gpr|lane) Copy: mov
write(gpr) imm Constant: mov
write(gpr) imm shift? Constant: movz
write(gpr) imm shift? Complement: movn
write(gpr) imm shift? Insert16: movk
write(gpr) address: adr adrp
write(gpr) low(gpr) low(gpr|imm) shift? And: and
write(gpr) read(gpr) read(gpr|imm) shift? write=nzcv And: ands
read(gpr) read(gpr|imm) shift? write=nzcv And: tst
write(gpr) low(gpr) low(gpr|imm) shift? AndNot Cancels: bic
write(gpr) read(gpr) read(gpr) shift? write=nzcv Cancels: bics
write(gpr) low(gpr) low(gpr|imm) shift? Or: orr
write(gpr) low(gpr) low(gpr|imm) shift? Cancels: eor
write(gpr) low(gpr) low(gpr) shift? Cancels: eon orn
write(gpr) low(gpr) imm ShiftLeft: lsl
write(gpr) read(gpr) imm ShiftRight: lsr asr
write(gpr) read(gpr) imm: ror
write(gpr) low(gpr) read(gpr).byte: lsl lslv
write(gpr) read(gpr) read(gpr).byte: {lsr,asr,ror}{,v}
write(gpr) move(gpr) move(gpr) imm Extract: extr
write(gpr) read(gpr) imm imm FromField: {s,u}bfx
write(gpr) low(gpr) imm imm ToField: {s,u}bfiz
write(gpr) read(gpr) imm imm Bitfield: {s,u}bfm
merge(gpr) move(gpr) imm imm FromField: bfxil
merge(gpr) move(gpr) imm imm ToField: bfi
merge(gpr) move(gpr) imm imm Bitfield: bfm
merge(gpr) imm imm: bfc
write(gpr) move(gpr).byte: {s,u}xtb
write(gpr) move(gpr).half: {s,u}xth
write(gpr) move(gpr).word: {s,u}xtw
write(gpr) move(gpr): rev{,16,32,64} rbit
write(gpr) read(gpr): clz cls

# Conditions and flags
write(gpr) move(gpr) move(gpr) condition: csel
write(gpr) move(gpr) low(gpr) condition: csinc csinv csneg
write(gpr) low(gpr) condition: cinc cinv cneg
write(gpr) condition: cset csetm
read(gpr) read(gpr|imm) imm condition write=nzcv: ccmp ccmn
update=c: cfinv
update=nzcv: axflag xaflag
read(gpr).half write=nzv: setf8
read(gpr) write=nzv: setf16
read(gpr) imm imm InsertFlags: rmif

# Control
target Jump: b b.al b.nv
target BranchIf: b{,.}{eq,ne,cs,hs,cc,lo,mi,pl,vs,vc,hi,ls,ge,lt,gt,le}
read(gpr) target Branch: cbz cbnz
read(gpr) imm target BranchOnBit: tbz tbnz
target write=x30 Call: bl
read(gpr) IndirectJump: br bra{a,b}z
read(gpr) read(gpr) IndirectJump: bra{a,b}
read(gpr) write=x30 IndirectCall: blr blra{a,b}z
read(gpr) read(gpr) write=x30 IndirectCall: blra{a,b}
read=x30 Return: ret reta{a,b}
read(gpr) Return: ret
imm Stop: brk hlt udf
imm Syscall: svc

# Hints, barriers and system registers
imm Hint: hint
nothing: nop yield wfe wfi sev sevl dgh esb csdb ssbb pssbb sb
'csync': psb tsb
'c|j|jc'? LandingPad: bti
'sy|st|ld|ish|ishst|ishld|nsh|nshst|nshld|osh|oshst|oshld': dmb dsb
'sy': isb
imm: dmb dsb
imm?: isb clrex
write(gpr) 'nzcv' move=nzcv: mrs
write(gpr) 'rndr|rndrrs|s3_3_c2_c4_0|s3_3_c2_c4_1' write=nzcv: mrs
write(gpr) 'fpcr|fpsr|tpidr_el0|tpidrro_el0|dit|ctr_el0|dczid_el0|cntfrq_el0|cntvct_el0|cntpct_el0': mrs
write(gpr) 'midr_el1|mpidr_el1|id_aa64isar0_el1|id_aa64isar1_el1|id_aa64pfr0_el1|id_aa64pfr1_el1': mrs
'nzcv' read(gpr).word write=nzcv: msr
'fpcr|fpsr|tpidr_el0' read(gpr): msr
'dit' read(gpr|imm): msr
'zva' read(gpr) ZeroBlock: dc
'cvac|cvau|cvap|cvadp|civac' read(gpr): dc
'ivau' read(gpr): ic

# Pointer authentication
merge=x30 read=sp Sign LandingPad: paci{a,b}sp
merge=x30 read=sp Sign: auti{a,b}sp
merge=x30 Sign: {pac,aut}i{a,b}z
update=x30: xpaclri
update=x17 read=x16: {pac,aut}i{a,b}1716
update(gpr) read(gpr): {pac,aut}{i,d}{a,b}
update(gpr): {pac,aut}{i,d}z{a,b} xpac{i,d}

# Loads and stores
write(gpr|fp) [any] Load: ldr
write(gpr).byte [any] Load: ldrb
write(gpr).half [any] Load: ldrh
write(gpr).byte [any] LoadSigned: ldrsb
write(gpr).half [any] LoadSigned: ldrsh
write(gpr).word [any] LoadSigned: ldrsw
write(gpr|fp) address LoadLiteral: ldr
write(gpr).word address LoadLiteral: ldrsw
move(gpr|fp) [any] Store: str
move(gpr).byte [any] Store: strb
move(gpr).half [any] Store: strh
write(gpr|fp) [unscaled] Load: ld{u,t,apu}r
write(gpr).byte [unscaled] Load: ld{u,t,apu}rb
write(gpr).half [unscaled] Load: ld{u,t,apu}rh
write(gpr).byte [unscaled] LoadSigned: ld{u,t,apu}rsb
write(gpr).half [unscaled] LoadSigned: ld{u,t,apu}rsh
write(gpr).word [unscaled] LoadSigned: ld{u,t,apu}rsw
move(gpr|fp) [unscaled] Store: st{u,t,lu}r
move(gpr).byte [unscaled] Store: st{u,t,lu}rb
move(gpr).half [unscaled] Store: st{u,t,lu}rh
write(gpr|fp) write(gpr|fp) [pair] Load: ldp ldnp
write(gpr).word write(gpr).word [pair] LoadSigned: ldpsw
move(gpr|fp) move(gpr|fp) [pair] Store: stp stnp
write(gpr) [signed] Load: ldra{a,b}
write(list) [list] Load: ld1
write(list) [list] LoadInterleaved: ld{2,3,4}
write(list) [list] LoadReplicated: ld{1,2,3,4}r
write(lanes) [list] Load: ld{1,2,3,4}
move(list) [list] Store: st1
move(list) [list] StoreInterleaved: st{2,3,4}
move(lanes) [list] Store: st{1,2,3,4}
prefetch [any]: prfm
prefetch address: prfm
prefetch [unscaled]: prfum

# Ordered, exclusive and atomic accesses
write(gpr) [base] Load: ld{a,ap,la,x,ax}r
write(gpr).byte [base] Load: ld{a,ap,la,x,ax}rb
write(gpr).half [base] Load: ld{a,ap,la,x,ax}rh
write(gpr) write(gpr) [base] Load: ld{,a}xp
move(gpr) [base] Store: st{l,ll}r
move(gpr).byte [base] Store: st{l,ll}rb
move(gpr).half [base] Store: st{l,ll}rh
write(gpr) move(gpr) [base] StoreExclusive: st{,l}xr
write(gpr) move(gpr).byte [base] StoreExclusive: st{,l}xrb
write(gpr) move(gpr).half [base] StoreExclusive: st{,l}xrh
write(gpr) move(gpr) move(gpr) [base] StoreExclusive: st{,l}xp
read(gpr) write(gpr) [base] Atomic: ld{add,clr,eor,set,smax,smin,umax,umin}{,a,al,l}
read(gpr).byte write(gpr) [base] Atomic: ld{add,clr,eor,set,smax,smin,umax,umin}{,a,al,l}b
read(gpr).half write(gpr) [base] Atomic: ld{add,clr,eor,set,smax,smin,umax,umin}{,a,al,l}h
read(gpr) [base] Atomic: st{add,clr,eor,set,smax,smin,umax,umin}{,l}
read(gpr).byte [base] Atomic: st{add,clr,eor,set,smax,smin,umax,umin}{,l}b
read(gpr).half [base] Atomic: st{add,clr,eor,set,smax,smin,umax,umin}{,l}h
move(gpr) write(gpr) [base] Atomic: swp{,a,al,l}
move(gpr).byte write(gpr) [base] Atomic: swp{,a,al,l}b
move(gpr).half write(gpr) [base] Atomic: swp{,a,al,l}h
update(gpr) move(gpr) [base] Atomic: cas{,a,al,l}
update(gpr).byte move(gpr).byte [base] Atomic: cas{,a,al,l}b
update(gpr).half move(gpr).half [base] Atomic: cas{,a,al,l}h
update(gpr) update(gpr) move(gpr) move(gpr) [base] AtomicPair: casp{,a,al,l}

# Moves and shuffles of floats and vectors
write(gpr|fp|lane) move(gpr|fp|lane).fit Copy: fmov
write(fp|vec) float: fmov
write(vec) move(vec) Copy: mov
write(lane) move(gpr|lane).fit Copy: mov ins
write(fp) move(lane) Copy: mov dup
write(vec) move(gpr|lane).fit: dup
write(gpr) move(lane) Copy: umov
write(gpr) move(lane): smov
write(fp|vec) imm shift?: movi mvni
write(fp) move(fp) move(fp) condition: fcsel
write(vec) move(vec) move(vec) imm Extract: ext
write(vec) move(vec).lower move(vec).lower: zip1
write(vec) move(vec).upper move(vec).upper: zip2
write(vec) move(vec).even move(vec).even: uzp1 trn1
write(vec) move(vec).odd move(vec).odd: uzp2 trn2
write(vec) move(vec): rev{16,32,64} rbit {s,u}xtl
write(vec) move(vec).upper: {s,u}xtl2
write(vec) move(vec) imm: {s,u,}shll shrn
write(vec) move(vec).upper imm: {s,u,}shll2
write(vec).upper move(vec) imm: shrn2
write(vec) move(vec).narrow: xtn
write(vec).upper move(vec).narrow: xtn2
write(vec) move(list) read(vec): tbl
merge(vec) move(list) read(vec): tbx

# Arithmetic on floats and vectors
write(vec) low(vec): mvn not
write(fp|vec) low(fp|vec): neg
write(fp|vec) read(fp|vec): abs cls clz cnt sq{abs,neg} {s,u}addlp u{recpe,rsqrte} {sq,uq}xtn sqxtun
  f{abs,neg,sqrt,recpe,recpx,rsqrte} frint{a,i,m,n,p,x,z,32x,32z,64x,64z} fcvt{,l,n,xn} bfcvt{,n}
write(fp) read(vec): addv {s,u}{addlv,maxv,minv} f{max,min}{,nm}{v,p} addp faddp
write(vec).upper read(vec): {sq,uq}xtn2 sqxtun2 fcvt{n,xn}2 bfcvtn2
write(vec) read(vec).upper: fcvtl2
update(fp|vec) read(fp|vec): suqadd usqadd {s,u}adalp
write(gpr|fp|vec) read(fp|vec): fcvt{a,m,n,p}{s,u}
write(gpr|fp|vec) read(fp|vec) imm?: fcvtz{s,u}
write(fp|vec) read(gpr|fp|vec) imm?: {s,u}cvtf
write(gpr) read(fp) write=nzcv: fjcvtzs
read(fp) read(fp) write=nzcv: fcmp fcmpe
read(fp) float write=nzcv: fcmp fcmpe
read(fp) read(fp) imm condition write=nzcv: fccmp fccmpe
write(fp|vec) low(fp|vec) low(fp|vec): add and mul
write(vec) low(vec) low(vec) Or: orr
write(fp|vec) low(fp|vec) low(fp|vec) Cancels: sub eor bic orn
write(fp|vec) read(fp|vec) read(fp|vec) Cancels: cm{eq,ge,gt,hi,hs}
write(fp|vec) read(fp|vec) read(fp|vec): cmtst addp pmul pmull {add,sub,radd,rsub}hn
  {s,u}{abd,abdl,addl,addw,subl,subw,hadd,hsub,rhadd,max,maxp,min,minp,qadd,qsub,shl,rshl,qshl,qrshl}
  f{add,addp,sub,div,abd,nmul,recps,rsqrts} f{max,min}{,nm}{,p} fcm{eq,ge,gt} fac{ge,gt}
write(fp|vec) read(fp|vec) read(fp|vec|lane): mul {s,u,sqd}mull sq{,r}dmulh fmul fmulx
write(vec) read(vec).upper read(vec|lane).upper: {s,u}{abd,add,sub,mul}l2 sqdmull2 pmull2
write(vec) read(vec) read(vec).upper: {s,u}{add,sub}w2
write(vec).upper read(vec) read(vec): {add,sub,radd,rsub}hn2
write(fp) read(fp) read(fp) read(fp): f{,n}m{add,sub}
write(fp|vec) read(fp|vec) float: fcm{eq,ge,gt,le,lt}
write(fp|vec) low(fp|vec) imm: shl
write(fp|vec) read(fp|vec) imm: cm{eq,ge,gt,le,lt} {s,u}{shr,rshr,qshl} sqshlu rshrn {sq,uq}{,r}shrn sq{,r}shrun
write(vec).upper read(vec) imm: rshrn2 {sq,uq}{,r}shrn2 sq{,r}shrun2
write(vec) read(vec) read(vec) imm: fcadd

# Those that accumulate or select
accumulate(vec) imm shift?: orr bic
accumulate(vec) low(vec) low(vec): bsl bit bif mla mls
merge(fp|vec) move(fp|vec) imm: sli sri
update(fp|vec) read(fp|vec) imm: {s,u}{,r}sra
update(vec) read(vec) read(vec): {s,u}aba{,l} {s,u,us,bf}mmla
update(fp|vec) read(fp|vec) read(fp|vec|lane): mla mls {s,u,sqd}ml{a,s}l sqrdml{a,s}h fml{a,s}{,l}
  {s,u,us,su,bf}dot
update(vec) read(vec).upper read(vec|lane).upper: {s,u}abal2 {s,u,sqd}ml{a,s}l2
update(vec) read(vec).next read(vec|lane).next: fml{a,s}l2
update(vec) read(vec).even read(vec|lane).even: bfmlalb
update(vec) read(vec).odd read(vec|lane).odd: bfmlalt
update(vec) read(vec) read(vec|lane).complex imm: fcmla

# Cryptography
update(vec) read(vec): aes{e,d} sha1su1 sha256su0 sha512su0 sm4e
write(vec) read(vec): aes{,i}mc
write(fp) read(fp): sha1h
update(fp) read(fp) read(vec): sha1{c,m,p} sha{256,512}h{,2}
update(vec) read(vec) read(vec): sha1su0 sha{256,512}su1 sm3partw{1,2}
write(vec) read(vec) read(vec): rax1 sm4ekey
write(vec) read(vec) read(vec) imm: xar
write(vec) low(vec) low(vec) low(vec): eor3 bcax
write(vec) read(vec).top read(vec).top read(vec).top: sm3ss1
update(vec) read(vec).top read(lane): sm3tt{1,2}{a,b}
)";

}  // namespace usm::aarch64
