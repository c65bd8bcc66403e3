#pragma once

#include <string_view>

// What each instruction does with its operands, after volume I of The RISC-V Instruction Set Manual and the
// RISC-V Assembly Programmer's Manual. A write is always to the whole register. Single precision reads all 64
// bits, to see that the value is NaN-boxed.
// docs/assembly-roles.md explains the language. These are the words that riscv64 adds to it.
//
// Kinds
//   r, f                   an integer or a float register
//   %sp                    just that register
//   link                   the register that gets the return address
//   [r], [r+imm12] ...     an address, without or with an offset
//   imm12, uimm5 ...       a constant in that range, or a relocation operator
//   csr, rounding          the name of a control register or of a rounding mode
//   ordering, tprel        the sets of a fence, such as `rw`; %tprel_add(symbol)
// Traits
//   size=1, 2 or 4         the bytes of the access or of the arithmetic, if they are not 8
//   compact                it takes only x8 to x15, or f8 to f15
//   add, load ...          an Action of roles.h
namespace usm::riscv64 {

constexpr std::string_view roleText = R"(
# Integer arithmetic
out r, in r, in r; low-to-high add: add
out r, in r, imm12; low-to-high add: add addi
out r, in r, in r, tprel; low-to-high add: add
out r, in r low4, in r low4; size=4 low-to-high add: addw
out r, in r low4, imm12; size=4 low-to-high add: addw addiw
out r, in r, in r; low-to-high cancels subtract: sub
out r, in r low4, in r low4; size=4 low-to-high cancels subtract: subw
out r, in r; low-to-high negate: neg
out r, in r low4; size=4 low-to-high negate: negw
out r, in r; add: mv move
out r, in r low4; size=4 add: sext.w
out r, imm; add: li
out r, uimm20; upper: lui
out r, uimm20: auipc
out r, symbol: la lla lga la.tls.{ie,gd}
out r, in r, in r; low-to-high or: or
out r, in r, in r; low-to-high cancels or: xor
out r, in r, imm12; low-to-high or: {or,xor}{,i}
out r, in r, imm12; low-to-high and: and andi
out r, in r, in r; low-to-high: and mul orn xnor sh{1,2,3}add clmul
out r, in r, in r; low-to-high cancels: andn
out r, in r; low-to-high: not
out r, in r low4, in r low4; low-to-high: mulw
out r, in r low4, in r; low-to-high: {,sh1,sh2,sh3}add.uw
out r, in r, in r: slt{,u} sgt{,u} mulh{,u,su} div{,u} rem{,u} min{,u} max{,u} clmul{h,r} xperm{4,8}
  czero.{eqz,nez}
out r, in r, imm12: slt{,u,i,iu}
out r, in r low4, in r low4: div{,u}w rem{,u}w
out r, in r: s{eq,ne,lt,gt}z clz ctz cpop orc.b brev8
out r, in r low4: clzw ctzw cpopw
: nop c.nop pause fence fence.{i,tso} wfi

# Shifts and single bits
out r, in r, in r low1 computed; low-to-high: sll bset bclr binv
out r, in r, uimm6; low-to-high shift-left: sll slli
out r, in r, uimm6; low-to-high: {bset,bclr,binv}{,i}
out r, in r low4, in r low1 computed; low-to-high: sllw
out r, in r low4, uimm5; size=4 low-to-high shift-left: sllw slliw
out r, in r low4, uimm6; low-to-high: slli.uw
out r, in r, in r low1: srl sra rol ror bext
out r, in r, uimm6: {srl,sra,ror,bext}{,i}
out r, in r low4, in r low1: {srl,sra,rol,ror}w
out r, in r low4, uimm5: {srl,sra,ror}{,i}w

# Extensions and shuffles of bytes
out r, in r low1; moved: {s,z}ext.b
out r, in r low2; moved: {s,z}ext.h
out r, in r low4; moved: zext.w
out r, in r; moved: rev8
out r, in r low4, in r low4; moved: pack
out r, in r low2, in r low2; moved: packw
out r, in r low1, in r low1; moved: packh

# Scalar cryptography
out r, in r, in r: aes64{es,esm,ds,dsm,ks2}
out r, in r: aes64im sha512{sig,sum}{0,1}
out r, in r, uimm4: aes64ks1i
out r, in r low4: sha256{sig,sum}{0,1} sm3p{0,1}
out r, in r low4, in r low4, uimm2: sm4{ed,ks}

# Loads and stores
out r, [r+imm12]; size=1 load: lb lbu
out r, [r+imm12]; size=2 load: lh lhu
out r, [r+imm12]; size=4 load: lw lwu
out r, [r+imm12]; load: ld
out f, [r+imm12]; size=4 load: flw
out f, [r+imm12]; load: fld
out r, symbol; size=1 load: lb lbu
out r, symbol; size=2 load: lh lhu
out r, symbol; size=4 load: lw lwu
out r, symbol; load: ld
out f, symbol, out r early; size=4 load: flw
out f, symbol, out r early; load: fld
in r low1, [r+imm12]; size=1 moved store: sb
in r low2, [r+imm12]; size=2 moved store: sh
in r low4, [r+imm12]; size=4 moved store: sw
in r, [r+imm12]; moved store: sd
in f low4, [r+imm12]; size=4 moved store: fsw
in f, [r+imm12]; moved store: fsd
in r low1, symbol, out r early; size=1 moved store: sb
in r low2, symbol, out r early; size=2 moved store: sh
in r low4, symbol, out r early; size=4 moved store: sw
in r, symbol, out r early; moved store: sd
in f low4, symbol, out r early; size=4 moved store: fsw
in f, symbol, out r early; moved store: fsd

# Atomics
out r, [r]; size=4 load: lr.w{,.aq,.rl,.aqrl}
out r, [r]; load: lr.d{,.aq,.rl,.aqrl}
out r, in r low4, [r]; size=4 maybe-store: sc.w{,.aq,.rl,.aqrl}
out r, in r, [r]; maybe-store: sc.d{,.aq,.rl,.aqrl}
out r, in r low4, [r]; size=4 moved swap: amoswap.w{,.aq,.rl,.aqrl}
out r, in r, [r]; moved swap: amoswap.d{,.aq,.rl,.aqrl}
out r, in r low4, [r]; size=4 update: amo{add,and,or,xor,min,max,minu,maxu}.w{,.aq,.rl,.aqrl}
out r, in r, [r]; update: amo{add,and,or,xor,min,max,minu,maxu}.d{,.aq,.rl,.aqrl}
ordering, ordering: fence

# Control
in r, in r, label; branch if-equal: beq
in r, in r, label; branch if-unequal: bne
in r, in r, label; branch: b{lt,ge,gt,le}{,u}
in r, label; branch if-equal: beqz
in r, label; branch if-unequal: bnez
in r, label; branch: b{lt,ge,gt,le}z
label; jump: j c.j
label, out r early; jump: jump
label, out (%t1); jump: tail
label, out (%ra); call: jal call
out link, label; call: jal
# Unlike `call f`, this builds the address in t1.
out link, label, out (%t1); call: call
in r pointer; jump: jr c.jr
[r+imm12]; jump: jr
in r pointer, imm12; jump: jr
in r pointer, out (%ra); call: jalr c.jalr
[r+imm12], out (%ra); call: jalr
out link, in r pointer; call: jalr
out link, [r+imm12]; call: jalr
out link, in r pointer, imm12; call: jalr
in r pointer, imm12, out (%ra); call: jalr
in (%ra) pointer; return: ret
; stop: {,c.}{ebreak,unimp} sbreak
# As Linux has it. Most calls ignore some of the arguments.
in (%a7) computed, in (%a0), in (%a1), in (%a2), in (%a3), in (%a4), in (%a5), in (%a6), out (%a0); moved:
  ecall scall

# Floating point
out f, in f, in f, rounding?: f{add,sub,mul,div}.{s,d}
out f, in f, in f: f{min,max,sgnjn,sgnjx}.{s,d} fsgnj.s
out f, in f, in f; inject-sign: fsgnj.d
out f, in f, in f, in f, rounding?: f{,n}m{add,sub}.{s,d}
out f, in f, rounding?: fsqrt.{s,d} fcvt.s.d
out f, in f: f{neg,abs}.{s,d} fcvt.d.s
out f, in f; add: fmv.d
out f, in f; moved: fmv.s
out r, in f; add: fmv.x.d
out f, in r; add: fmv.d.x
out r, in f low4; size=4 add: fmv.x.{w,s}
out f, in r low4; moved: fmv.{w,s}.x
out r, in f, in f: f{eq,lt,le,gt,ge}.{s,d}
out r, in f: fclass.{s,d}
out r, in f, rounding?: fcvt.{w,wu,l,lu}.{s,d}
out f, in r low4, rounding?: fcvt.s.{w,wu}
out f, in r low4: fcvt.d.{w,wu}
out f, in r, rounding?: fcvt.{s,d}.{l,lu}

# Control and status registers
out r, csr, in r: csrr{w,s,c}
out r, csr, uimm5: csrr{w,s,c}{,i}
out r, csr: csrr
csr, in r: csr{w,s,c}
csr, uimm5: csr{w,s,c}{,i}
out r: rd{cycle,time,instret} fr{csr,sr,rm,flags}
in r: fs{csr,sr,rm,flags}
out r, in r: fs{csr,sr,rm,flags}
uimm5: fs{rm,flags}i
out r, uimm5: fs{rm,flags}i

# Compressed forms, where their operands differ from the above
inout r, imm6; low-to-high add: c.addi
inout r low4, imm6; size=4 low-to-high add: c.addiw
inout %sp, imm12; low-to-high add: c.addi16sp
out r, in %sp, imm12; low-to-high compact add: c.addi4spn
imm6: c.nop
out r, imm6; add: c.li
out r, uimm20; upper: c.lui
out r, in r; add: c.mv
inout r, in r; low-to-high add: c.add
inout r low4, in r low4; size=4 low-to-high compact add: c.addw
inout r, in r; low-to-high cancels compact subtract: c.sub
inout r low4, in r low4; size=4 low-to-high cancels compact subtract: c.subw
inout r, in r; low-to-high compact or: c.or
inout r, in r; low-to-high cancels compact or: c.xor
inout r, in r; low-to-high compact: c.and
inout r, imm6; low-to-high compact and: c.andi
inout r, uimm6; low-to-high shift-left: c.slli
inout r, uimm6; compact: c.sr{l,a}i
in r, label; compact branch if-equal: c.beqz
in r, label; compact branch if-unequal: c.bnez
out r, [r+imm12]; size=4 compact load: c.lw
out r, [r+imm12]; compact load: c.ld
out f, [r+imm12]; compact load: c.fld
in r low4, [r+imm12]; size=4 moved compact store: c.sw
in r, [r+imm12]; moved compact store: c.sd
in f, [r+imm12]; moved compact store: c.fsd
out r, [%sp+uimm9]; size=4 load: c.lwsp
out r, [%sp+uimm9]; load: c.ldsp
out f, [%sp+uimm9]; load: c.fldsp
in r low4, [%sp+uimm9]; size=4 moved store: c.swsp
in r, [%sp+uimm9]; moved store: c.sdsp
in f, [%sp+uimm9]; moved store: c.fsdsp
)";

}  // namespace usm::riscv64
