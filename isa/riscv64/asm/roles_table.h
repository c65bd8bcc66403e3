#pragma once

#include <string_view>

// A pattern has a word for each operand and then, after `=`, words for what the instruction does. Of a
// mnemonic's patterns, the first that fits the operands counts.
//
//   xd fd             a register that is written, always whole
//   x x32 x16 x8      a register that is read: whole, or that many low bits
//   f f32             likewise. Single precision reads all 64 bits, to see that the value is NaN-boxed
//   xd+x xd+x32       read and written
//   count             a register whose low byte is a count or an index of bits
//   temp              a register in which a pseudo-instruction builds an address
//   link to           the register that gets the return address, and the one that is jumped to
//   off(x) (x)        memory, with or without an offset
//   imm12 uimm5 ...   a constant, or a relocation operator
//
// `byte`, `half` and `word` are the size of an access or of the arithmetic; `moved` and `lowToHigh` are
// Mention::Use. The other words are the values of Operation and the flags of Form.
//
// Sources: The RISC-V Instruction Set Manual, Volume I, and the RISC-V Assembly Programmer's Manual.
namespace usm::riscv64 {

constexpr std::string_view roleText = R"(
# Integer arithmetic
xd x x = add lowToHigh: add
xd x imm12 = add lowToHigh: add addi
xd x x tprel = add lowToHigh: add
xd x32 x32 = add word lowToHigh: addw
xd x32 imm12 = add word lowToHigh: addw addiw
xd x x = subtract lowToHigh cancels: sub
xd x32 x32 = subtract word lowToHigh cancels: subw
xd x = negate lowToHigh: neg
xd x32 = negate word lowToHigh: negw
xd x = add: mv move
xd x32 = add word: sext.w
xd constant = add: li
xd uimm20 = upper: lui
xd uimm20: auipc
xd symbol: la lla lga la.tls.{ie,gd}
xd x x = or lowToHigh: or
xd x x = or lowToHigh cancels: xor
xd x imm12 = or lowToHigh: {or,xor}{,i}
xd x imm12 = and lowToHigh: and andi
xd x x = lowToHigh: and mul orn xnor sh{1,2,3}add clmul
xd x x = lowToHigh cancels: andn
xd x = lowToHigh: not
xd x32 x32 = lowToHigh: mulw
xd x32 x = lowToHigh: {,sh1,sh2,sh3}add.uw
xd x x: slt{,u} sgt{,u} mulh{,u,su} div{,u} rem{,u} min{,u} max{,u} clmul{h,r} xperm{4,8} czero.{eqz,nez}
xd x imm12: slt{,u,i,iu}
xd x32 x32: div{,u}w rem{,u}w
xd x: s{eq,ne,lt,gt}z clz ctz cpop orc.b brev8
xd x32: clzw ctzw cpopw
=: nop c.nop pause fence fence.{i,tso} wfi

# Shifts and single bits
xd x count = lowToHigh: sll bset bclr binv
xd x uimm6 = shiftLeft lowToHigh: sll slli
xd x uimm6 = lowToHigh: {bset,bclr,binv}{,i}
xd x32 count = lowToHigh: sllw
xd x32 uimm5 = shiftLeft word lowToHigh: sllw slliw
xd x32 uimm6 = lowToHigh: slli.uw
xd x count: srl sra rol ror bext
xd x uimm6: {srl,sra,ror,bext}{,i}
xd x32 count: {srl,sra,rol,ror}w
xd x32 uimm5: {srl,sra,ror}{,i}w

# Extensions and shuffles of bytes
xd x8 = moved: {s,z}ext.b
xd x16 = moved: {s,z}ext.h
xd x32 = moved: zext.w
xd x = moved: rev8
xd x32 x32 = moved: pack
xd x16 x16 = moved: packw
xd x8 x8 = moved: packh

# Scalar cryptography
xd x x: aes64{es,esm,ds,dsm,ks2}
xd x: aes64im sha512{sig,sum}{0,1}
xd x uimm4: aes64ks1i
xd x32: sha256{sig,sum}{0,1} sm3p{0,1}
xd x32 x32 uimm2: sm4{ed,ks}

# Loads and stores
xd off(x) = load byte: lb lbu
xd off(x) = load half: lh lhu
xd off(x) = load word: lw lwu
xd off(x) = load: ld
fd off(x) = load word: flw
fd off(x) = load: fld
xd symbol = load byte: lb lbu
xd symbol = load half: lh lhu
xd symbol = load word: lw lwu
xd symbol = load: ld
fd symbol temp = load word: flw
fd symbol temp = load: fld
x8 off(x) = store byte moved: sb
x16 off(x) = store half moved: sh
x32 off(x) = store word moved: sw
x off(x) = store moved: sd
f32 off(x) = store word moved: fsw
f off(x) = store moved: fsd
x8 symbol temp = store byte moved: sb
x16 symbol temp = store half moved: sh
x32 symbol temp = store word moved: sw
x symbol temp = store moved: sd
f32 symbol temp = store word moved: fsw
f symbol temp = store moved: fsd

# Atomics
xd (x) = load word: lr.w{,.aq,.rl,.aqrl}
xd (x) = load: lr.d{,.aq,.rl,.aqrl}
xd x32 (x) = maybeStore word: sc.w{,.aq,.rl,.aqrl}
xd x (x) = maybeStore: sc.d{,.aq,.rl,.aqrl}
xd x32 (x) = swap word moved: amoswap.w{,.aq,.rl,.aqrl}
xd x (x) = swap moved: amoswap.d{,.aq,.rl,.aqrl}
xd x32 (x) = update word: amo{add,and,or,xor,min,max,minu,maxu}.w{,.aq,.rl,.aqrl}
xd x (x) = update: amo{add,and,or,xor,min,max,minu,maxu}.d{,.aq,.rl,.aqrl}
ordering ordering: fence

# Control
x x target = branchIfEqual: beq
x x target = branchIfUnequal: bne
x x target = branch: b{lt,ge,gt,le}{,u}
x target = branchIfEqual: beqz
x target = branchIfUnequal: bnez
x target = branch: b{lt,ge,gt,le}z
target = jump: j c.j
target temp = jump: jump
target = tailCall: tail
target = call: jal call
link target = call: jal call
to = jump: jr c.jr
off(to) = jump: jr
to imm12 = jump: jr
to = call: jalr c.jalr
off(to) = call: jalr
link to = call: jalr
link off(to) = call: jalr
link to imm12 = call: jalr
to imm12 = call: jalr
= return: ret
= stop: {,c.}{ebreak,unimp} sbreak
= systemCall: ecall scall

# Floating point
fd f f: f{add,sub,mul,div,min,max,sgnjn,sgnjx}.{s,d} fsgnj.s
fd f f rounding: f{add,sub,mul,div}.{s,d}
fd f f = injectSign: fsgnj.d
fd f f f: f{,n}m{add,sub}.{s,d}
fd f f f rounding: f{,n}m{add,sub}.{s,d}
fd f: f{sqrt,neg,abs}.{s,d} fcvt.s.d fcvt.d.s
fd f rounding: fsqrt.{s,d} fcvt.s.d
fd f = add: fmv.d
fd f = moved: fmv.s
xd f = add: fmv.x.d
fd x = add: fmv.d.x
xd f32 = add word: fmv.x.{w,s}
fd x32 = moved: fmv.{w,s}.x
xd f f: f{eq,lt,le,gt,ge}.{s,d}
xd f: fclass.{s,d} fcvt.{w,wu,l,lu}.{s,d}
xd f rounding: fcvt.{w,wu,l,lu}.{s,d}
fd x32: fcvt.{s,d}.{w,wu}
fd x32 rounding: fcvt.s.{w,wu}
fd x: fcvt.{s,d}.{l,lu}
fd x rounding: fcvt.{s,d}.{l,lu}

# Control and status registers
xd csr x: csrr{w,s,c}
xd csr uimm5: csrr{w,s,c}{,i}
xd csr: csrr
csr x: csr{w,s,c}
csr uimm5: csr{w,s,c}{,i}
xd: rd{cycle,time,instret} fr{csr,sr,rm,flags}
x: fs{csr,sr,rm,flags}
xd x: fs{csr,sr,rm,flags}
uimm5: fs{rm,flags}i
xd uimm5: fs{rm,flags}i

# Compressed forms, where their operands differ from the above
xd+x imm6 = add lowToHigh: c.addi
xd+x32 imm6 = add word lowToHigh: c.addiw
xd+sp imm12 = add lowToHigh: c.addi16sp
xd sp imm12 = add lowToHigh compact: c.addi4spn
imm6: c.nop
xd imm6 = add: c.li
xd uimm20 = upper: c.lui
xd x = add: c.mv
xd+x x = add lowToHigh: c.add
xd+x32 x32 = add word lowToHigh compact: c.addw
xd+x x = subtract lowToHigh cancels compact: c.sub
xd+x32 x32 = subtract word lowToHigh cancels compact: c.subw
xd+x x = or lowToHigh compact: c.or
xd+x x = or lowToHigh cancels compact: c.xor
xd+x x = lowToHigh compact: c.and
xd+x imm6 = and lowToHigh compact: c.andi
xd+x uimm6 = shiftLeft lowToHigh: c.slli
xd+x uimm6 = compact: c.sr{l,a}i
x target = branchIfEqual compact: c.beqz
x target = branchIfUnequal compact: c.bnez
xd off(x) = load word compact: c.lw
xd off(x) = load compact: c.ld
fd off(x) = load compact: c.fld
x32 off(x) = store word moved compact: c.sw
x off(x) = store moved compact: c.sd
f off(x) = store moved compact: c.fsd
xd off(sp) = load word: c.lwsp
xd off(sp) = load: c.ldsp
fd off(sp) = load: c.fldsp
x32 off(sp) = store word moved: c.swsp
x off(sp) = store moved: c.sdsp
f off(sp) = store moved: c.fsdsp
)";

}  // namespace usm::riscv64
