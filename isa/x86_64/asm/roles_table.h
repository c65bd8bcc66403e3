#pragma once

#include <string_view>

// What each instruction of AT&T assembly does with its operands, after volume 2 of Intel's manual.
// docs/assembly-roles.md explains the language. These are the words that x86_64 adds to it.
//
// Kinds
//   r, m                   a general register or memory of the operation's size
//   r8 to r64, m8 to m4096 the same, of that many bits. A register is read only as far as the memory that
//   could
//                          stand for it. Memory that is neither `in` nor `out` only has its address computed
//   v                      a vector register of the operation's length
//   half, quarter, eighth  an xmm register with that share of the length
//   x, y, mm, st, seg      an xmm, ymm, MMX, x87 or segment register
//   xmms, ymms             all sixteen
//   %cl, %a, %d            just that register. %a and %d have the operation's size
//   [%rsi]                 memory somewhere from that register on
//   m32[v]                 the elements of a gather, and its index
// Details
//   dest                   it is read, then wholly written  | With VEX (a name that starts with v), each of
//   scalar                 a part is read and written       | these is two operands: a source, which also
//   merge                  a part is written                | gives the other bytes, and the destination
//   high8, even4, upper    the bytes concerned, in each 16 of a vector
//   lane1 to lane16        the immediate selects a lane of that size
//   by-bit0, by-bit4       that bit of the immediate selects the low or the high 8 bytes
//   keeps                  it may not be written after all
//   ignored                not even its address is computed
// Traits
//   size=bwlq              the suffixes that the name may take
//   mmx                    `v` may also be an MMX register
//   aligned, unaligned     an exception to the rule that only 16 bytes of memory without VEX must be aligned
//   move, add, push ...    an Action of roles.h
namespace usm::x86_64 {

constexpr std::string_view roleText = R"(
flags CPAZSO

# Moves
in r/m/imm, out r/m; size=bwlq moved move: mov
in m/imm, out r; size=bwlq moved move: movabs
in r, out m; size=bwlq moved move: movabs
in r, out m; size=lq moved move: movnti
in seg, out r/m16; size=wlq: mov
in r8/m8, out r; size=wlq moved move: movzb
in r16/m16, out r; size=lq moved move: movzw
in r8/m8, out r16/r32/r64; moved move: movzx movzxb
in r16/m16, out r32/r64; moved move: movzx movzxw
in r8/m8, out r; size=wlq moved: movsb
in r16/m16, out r; size=lq moved: movsw
in r8/m8, out r16/r32/r64; moved: movsx movsxb
in r16/m16, out r32/r64; moved: movsx movsxw
in r32/m32, out r64; moved: movslq movsx movsxl movsxd
in (%al), out (%ax); moved: cbtw cbw
in (%ax), out (%eax); moved: cwtl cwde
in (%eax), out (%rax); moved: cltq cdqe
in (%ax), out (%dx): cwtd cwd
in (%eax), out (%edx): cltd cdq
in (%rax), out (%rdx): cqto cqo
in r/m, out r/m; size=wlq moved: movbe
inout r; size=lq moved: bswap
inout r/m, inout r/m; size=bwlq moved exchange: xchg
m, out r; size=wlq lea: lea
in r/m, inout r; size=wlq moved conditional: cmov{,n}{o,b,c,ae,e,z,be,a,s,p,l,ge,le,g} cmovp{e,o}
out r/m; size=b conditional: set{,n}{o,b,c,ae,e,z,be,a,s,p,l,ge,le,g} setp{e,o}
inout (%al), in ([%rbx]); size=b: xlat
in [%rbx], inout (%al); size=b: xlat

# The stack
in r/m/imm, inout (%rsp) pointer; size=wq moved push: push
out r/m, inout (%rsp) pointer; size=wq pop: pop
inout (%rsp) pointer; size=wq push copies=all: pushf
inout (%rsp) pointer; size=wq pop sets=all: popf
imm, imm, inout (%rbp) moved, inout (%rsp) pointer; size=q enter: enter
inout (%rbp) pointer, out (%rsp); size=q leave: leave

# Arithmetic
in r/m/imm, inout r/m; size=bwlq low-to-high sets=all add: add
in r/m/imm, inout r/m; size=bwlq low-to-high sets=all cancels subtract: sub
in r/m/imm, inout r/m; size=bwlq low-to-high sets=all and: and
in r/m/imm, inout r/m; size=bwlq low-to-high sets=all or: or
in r/m/imm, inout r/m; size=bwlq low-to-high sets=all cancels xor: xor
in r/m/imm, inout r/m; size=bwlq low-to-high sets=all tests=C: adc
in r/m/imm, inout r/m; size=bwlq low-to-high sets=all tests=C cancels: sbb
in r/m, inout r; size=lq low-to-high sets=C tests=C: adcx
in r/m, inout r; size=lq low-to-high sets=O tests=O: adox
in r/m/imm, in r/m; size=bwlq sets=all compare: cmp
in r/m/imm, in r/m; size=bwlq sets=all test: test
inout r/m; size=bwlq low-to-high sets=PAZSO increment: inc
inout r/m; size=bwlq low-to-high sets=PAZSO decrement: dec
inout r/m; size=bwlq low-to-high sets=all: neg
inout r/m; size=bwlq low-to-high: not
in r/m, inout (%a), out (%d); size=wlq sets=all: mul imul
in r/m, in (%al), out (%ax); size=b sets=all: mul imul
in r/m/imm, inout r; size=wlq low-to-high sets=all: imul
imm, in r/m, out r; size=wlq low-to-high sets=all: imul
in r/m, out r, out r, in (%d); size=lq: mulx
in r/m, inout (%a), inout (%d); size=wlq sets=all: div idiv
in r/m, inout %a, inout (%d); size=wlq sets=all: div idiv
in r/m, inout (%ax); size=b sets=all: div idiv
in r/m, %al ignored, inout (%ax); size=b sets=all: div idiv
inout r, inout r/m; size=bwlq low-to-high sets=all: xadd
in r moved, inout r/m keeps, inout (%a) keeps; size=bwlq sets=all: cmpxchg
inout m64, inout (%eax) keeps, inout (%edx) keeps, in (%ebx) moved, in (%ecx) moved; sets=Z: cmpxchg8b
inout m128, inout (%rax), inout (%rdx), in (%rbx) moved, in (%rcx) moved; sets=Z: cmpxchg16b
in r/m, inout r32; size=bwl: crc32
in r/m, inout r64 low4; size=bq: crc32

# Shifts and bits
inout r/m; size=bwlq low-to-high sets=all shift-left: shl sal
in imm/%cl, inout r/m low-to-high; size=bwlq sets=all shift-left: shl sal
inout r/m; size=bwlq sets=all: shr sar
in imm/%cl, inout r/m; size=bwlq sets=all shift: shr sar
inout r/m; size=bwlq sets=CO: rol ror
in imm/%cl, inout r/m; size=bwlq sets=CO shift: rol ror
inout r/m; size=bwlq sets=CO tests=C: rcl rcr
in imm/%cl, inout r/m; size=bwlq sets=CO tests=C shift: rcl rcr
in imm/%cl, in r, inout r/m; size=wlq sets=all shift: shld shrd
in r, inout r/m, in (%cl); size=wlq sets=all shift: shld shrd
in r low1, in r/m low-to-high, out r; size=lq: shlx
in r low1, in r/m, out r; size=lq: shrx sarx
imm, in r/m, out r; size=lq: rorx
in r/imm low1, in r; size=wlq sets=CPASO: bt
in r/imm, in m; size=wlq sets=CPASO bit-string: bt
in r/imm low1, inout r; size=wlq sets=CPASO: bts btr btc
in r/imm, inout m; size=wlq sets=CPASO bit-string: bts btr btc
in r/m, out r keeps moved; size=wlq sets=all: bsf bsr
in r/m, out r; size=wlq sets=all: popcnt lzcnt tzcnt
in r/m, in r, out r; size=lq low-to-high sets=all: andn
in r/m, out r; size=lq low-to-high sets=all: blsi blsr blsmsk
in r low2, in r/m, out r; size=lq sets=all: bextr
in r low1, in r/m low-to-high, out r; size=lq sets=all: bzhi
in r/m, in r, out r; size=lq: pdep pext

# Flags
; sets=C: clc stc
; sets=C tests=C: cmc
out (%ah); copies=CPAZS: lahf
in (%ah); moved sets=CPAZS: sahf

# Strings
in ([%rsi]), out ([%rdi]); size=bwlq string: movs
in [%rsi], out [%rdi]; size=bwlq string: movs
in (%a), out ([%rdi]); size=bwlq moved string: stos
in %a, out [%rdi]; size=bwlq moved string: stos
in ([%rsi]), out (%a); size=bwlq string: lods
in [%rsi], out %a; size=bwlq string: lods
in ([%rdi]), in ([%rsi]); size=bwlq sets=all copies=all string: cmps
in [%rdi], in [%rsi]; size=bwlq sets=all copies=all string: cmps
in ([%rdi]), in (%a); size=bwlq sets=all copies=all string: scas
in [%rdi], in %a; size=bwlq sets=all copies=all string: scas

# Control
label; size=q jump: jmp
in r/m pointer; size=q jump: jmp
label; size=q call: call
in r/m pointer; size=q call: call
; size=q return: ret
label; branch conditional: j{,n}{o,b,c,ae,e,z,be,a,s,p,l,ge,le,g} jp{e,o}
label, in (%rcx); branch: jrcxz
label, in (%ecx); branch: jecxz
label, inout (%rcx); branch: loop
label, inout (%rcx); branch tests=Z: loop{,n}{e,z}
; stop: ud2 ud2a hlt
r32/m32 ignored, r32 ignored; size=l stop: ud1
; landing-pad: endbr64

# The processor and the system
: nop pause {l,s,m}fence cld std int3 serialize xend endbr32
r/m ignored; size=wlq: nop
m8: prefetch{,w,t0,t1,t2,nta} clflush clflushopt clwb cldemote
inout (%eax), inout (%ecx) moved, out (%ebx), out (%edx): cpuid
out (%eax), out (%edx): rdtsc
out (%eax), out (%edx), out (%ecx): rdtscp
in (%ecx), out (%eax), out (%edx): xgetbv rdpmc rdpkru
in (%eax), in (%ecx), in (%edx): wrpkru
out r16/r32/r64; sets=all: rdrand rdseed
out r64: rdpid
out r32/r64: rd{f,g}sbase
in r32/r64: wr{f,g}sbase
out r64 keeps moved: rdsspq
in r64 low1: incsspq
# As Linux has it. Most calls ignore some of the six arguments.
inout (%rax) computed, in (%rdi), in (%rsi), in (%rdx), in (%r10), in (%r8), in (%r9), out (%rcx), out (%r11); moved:
  syscall
label, out (%eax) keeps moved; branch: xbegin
imm: xabort
; sets=all: xtest
in m32: {,v}ldmxcsr
out m32: {,v}stmxcsr
out m4096, in (xmms); moved aligned: fxsave fxsave64
in m4096, out (xmms); aligned: fxrstor fxrstor64
out (ymms) upper: vzeroupper
out (ymms): vzeroall

# x87
: f{chs,abs,sqrt,sin,cos,sincos,ptan,patan,prem,prem1,rndint,scale,xtract,2xm1,yl2x,yl2xp1,tst,xam,nop}
  fld{1,z,pi,l2e,l2t,lg2,ln2} f{inc,dec}stp f{,n}{init,clex} {,f}wait emms f{,u}com{,p,pp} fxch
  f{add,sub,subr,mul,div,divr}p
in st: fld fst fstp fxch ffree ffreep f{,u}com{,p} f{add,sub,subr,mul,div,divr}{,p}
in st, in st: f{add,sub,subr,mul,div,divr}{,p}
; sets=all: f{,u}com{i,ip,pi}
in st; sets=all: f{,u}com{i,ip,pi}
in st, in st; sets=all: f{,u}com{i,ip,pi}
in st, in st; conditional: fcmov{,n}{b,e,be,u} fcmov{a,ae,na,nae}
in m16: fi{ld,add,sub,subr,mul,div,divr,com,comp}{,s} fldcw
in m32: f{ld,add,sub,subr,mul,div,divr,com,comp}{,s} fi{ld,add,sub,subr,mul,div,divr,com,comp}l
in m64: f{ld,add,sub,subr,mul,div,divr,com,comp}l fild{ll,q}
in m80: fldt fbld
in m224: fldenv
in m864: frstor
out m16: fist{,p,tp}{,s} f{,n}st{cw,sw}
out m32: fst{,p}{,s} fist{,p,tp}l
out m64: fst{,p}l fist{p,tp}{ll,q}
out m80: fstpt fbstp
out m224: f{,n}stenv
out m864: f{,n}save
out %ax: f{,n}stsw
out (%ax): f{,n}stsw

# Vector moves
in v/m, out v/m; moved move aligned: {,v}mov{aps,apd,dqa}
in v/m, out v/m; moved move unaligned: {,v}mov{ups,upd,dqu}
in m, out v; moved move unaligned: {,v}lddqu
in m, out v; moved move aligned: {,v}movntdqa
in v, out m; moved move aligned: {,v}movnt{ps,pd,dq}
in mm, out m64: movntq
in r32/m32, out x/mm; moved move: {,v}movd
in x/mm low4, out r32/m32; moved move: {,v}movd
in r64, out x/mm; moved move: {,v}mov{d,q}
in x/mm low8, out r64; moved move: {,v}mov{d,q}
in x/m64, out x/m64; moved move: {,v}movq
in mm/m64, out mm/m64: movq
in mm, out x: movq2dq
in x low8, out mm; moved: movdq2q
in m32, out x; moved move: {,v}movss
in m64, out x; moved move: {,v}movsd
in x low4, out m32; moved move: {,v}movss
in x low8, out m64; moved move: {,v}mov{sd,lps,lpd}
in x low4, out x low4 merge; moved move: {,v}movss
in x low8, out x low8 merge; moved move: {,v}movsd
in m64, out x low8 merge; moved move: {,v}movlp{s,d}
in m64, out x high8 merge: {,v}movhp{s,d}
in x high8, out m64; moved: {,v}movhp{s,d}
in x low8, out x high8 merge; moved: {,v}movlhps
in x high8, out x low8 merge; moved: {,v}movhlps
in x/m64, out x; moved: {,v}movddup
in y/m256 low8, out y; moved: vmovddup
in v/m, out v; moved: {,v}movs{l,h}dup
in v, out r32/r64; moved: {,v}movmskp{s,d}
in v, out r32/r64; moved mmx: {,v}pmovmskb
in half/m, out v; moved: {,v}pmov{s,z}x{bw,wd,dq}
in quarter/m, out v; moved: {,v}pmov{s,z}x{bd,wq}
in eighth/m, out v; moved: {,v}pmov{s,z}xbq
in x/m8, out v; moved: vpbroadcastb
in x/m16, out v; moved: vpbroadcastw
in x/m32, out v; moved: vpbroadcastd vbroadcastss
in x/m64, out v; moved: vpbroadcastq
in x/m64, out y; moved: vbroadcastsd
in m128, out y: vbroadcast{i,f}128
in m, in v, out v: vmaskmovp{s,d} vpmaskmov{d,q}
in v moved, in v, out m: vmaskmovp{s,d} vpmaskmov{d,q}
in x, in x moved, out ([%rdi]); unaligned: {,v}maskmovdqu
in mm, in mm, out (m64/[%rdi]): maskmovq
inout v early, in m32[v], inout v early moved: vpgatherdd vgatherdps
inout v early, in m64[v], inout v early moved: vpgatherqq vgatherqpd
inout v early, in m64[half], inout v early moved: vpgatherdq vgatherdpd
inout x early, in m32[v], inout x early moved: vpgatherqd vgatherqps

# Lanes and shuffles
imm, in x lane1, out r32/r64/m8; moved: {,v}pextrb
imm, in x/mm lane2, out r32/r64/m16; moved: {,v}pextrw
imm, in x lane4, out r32/m32; moved: {,v}pextrd
imm, in x lane4, out r32/r64/m32; moved: {,v}extractps
imm, in x lane8, out r64/m64; moved: {,v}pextrq
imm, in y lane16, out x/m128; moved: vextract{i,f}128
imm, in r32/r64/m8, out x lane1 merge; moved: {,v}pinsrb
imm, in r32/r64/m16, out x/mm lane2 merge; moved: {,v}pinsrw
imm, in r32/m32, out x lane4 merge; moved: {,v}pinsrd
imm, in r64/m64, out x lane8 merge; moved: {,v}pinsrq
imm, in x/m128, out y lane16 merge; moved: vinsert{i,f}128
imm, in x, inout x dest; moved: {,v}insertps
imm, in m32, inout x dest; moved: {,v}insertps
in v/m low8, inout v low8 dest; moved: {,v}punpckl{bw,wd,dq,qdq} {,v}unpcklp{s,d}
in v/m high8, inout v high8 dest; moved: {,v}punpckh{bw,wd,dq,qdq} {,v}unpckhp{s,d}
in mm/m32, inout mm: punpckl{bw,wd,dq}
in mm/m64, inout mm: punpckh{bw,wd,dq}
in v/m, inout v dest; moved mmx: {,v}pack{sswb,ssdw,uswb} {,v}pshufb
in v/m, inout v dest; moved: {,v}packusdw vpermilp{s,d}
imm, in v/m, out v; moved: {,v}pshuf{d,lw,hw} vpermilp{s,d}
imm, in mm/m64, out mm: pshufw
imm, in v/m, inout v dest; moved: {,v}shufp{s,d} {,v}blendp{s,d} {,v}pblendw vpblendd
imm, in v/m, inout v dest; moved mmx: {,v}palignr
imm, inout v dest; moved: {,v}ps{l,r}ldq
in %xmm0, in x/m128, inout x; moved: pblendvb blendvp{s,d}
in x/m128, inout x, in (%xmm0); moved: pblendvb blendvp{s,d}
in v, in v/m, inout v dest; moved: vpblendvb vblendvp{s,d}
imm, in y/m256, out y; moved: vperm{q,pd}
in y/m256, inout y dest; moved: vperm{d,ps}
imm, in y/m256, inout y dest; moved: vperm2{i,f}128

# Vectors of integers
in v/m, inout v dest; low-to-high mmx: {,v}padd{b,w,d,q} {,v}p{and,or} {,v}pmullw
in v/m, inout v dest; low-to-high mmx cancels: {,v}psub{b,w,d,q} {,v}p{xor,andn}
in v/m, inout v dest; low-to-high: {,v}pmulld {,v}{and,or}p{s,d}
in v/m, inout v dest; low-to-high cancels: {,v}{xor,andn}p{s,d}
in v/m, inout v dest; mmx cancels: {,v}pcmp{eq,gt}{b,w,d} {,v}psub{s,us}{b,w}
in v/m, inout v dest; cancels: {,v}pcmp{eq,gt}q
in v/m, inout v dest; mmx: {,v}padd{s,us}{b,w} {,v}pmulh{w,uw,rsw} {,v}pmadd{wd,ubsw} {,v}pavg{b,w} {,v}psadbw
  {,v}p{min,max}{ub,sw} {,v}ph{add,sub}{w,d,sw} {,v}psign{b,w,d}
in v/m, inout v dest: {,v}p{min,max}{sb,uw,ud,sd} vps{ll,rl}v{d,q} vpsravd
in v/m even4, inout v even4 dest; mmx: {,v}pmuludq
in v/m even4, inout v even4 dest: {,v}pmuldq
in v/m, out v; mmx: {,v}pabs{b,w,d}
in x/m128, out x: {,v}phminposuw {,v}aesimc
imm, in v/m, inout v dest: {,v}mpsadbw
imm, inout v dest; low-to-high mmx: {,v}psll{w,d,q}
imm, inout v dest; mmx: {,v}psrl{w,d,q} {,v}psra{w,d}
in x/m128 low8, inout v dest: {,v}ps{ll,rl}{w,d,q} {,v}psra{w,d}
in mm/m64, inout mm: ps{ll,rl}{w,d,q} psra{w,d}
in v/m, in v; sets=all: {,v}ptest vtestp{s,d}
imm, in x/m128, in x, out (%ecx); sets=all unaligned: {,v}pcmpistri
imm, in x/m128, in x, out (%xmm0); sets=all unaligned: {,v}pcmpistrm
imm, in x/m128, in x, in (%eax), in (%edx), out (%ecx); sets=all unaligned: {,v}pcmpestri
imm, in x/m128, in x, in (%eax), in (%edx), out (%xmm0); sets=all unaligned: {,v}pcmpestrm

# Cryptography
in v/m, inout v dest: {,v}aes{enc,dec}{,last} {,v}gf2p8mulb
imm, in x/m128, out x: {,v}aeskeygenassist
imm, in v/m, inout v dest: {,v}gf2p8affine{,inv}qb
imm, in v/m by-bit4, inout v by-bit0 dest: {,v}pclmulqdq
in v/m low8, inout v low8 dest: {,v}pclmullqlqdq
in v/m low8, inout v high8 dest: {,v}pclmulhqlqdq
in v/m high8, inout v low8 dest: {,v}pclmullqhqdq
in v/m high8, inout v high8 dest: {,v}pclmulhqhqdq
in x/m128, inout x: sha1{nexte,msg1,msg2} sha256msg{1,2}
imm, in x/m128, inout x: sha1rnds4
in %xmm0 low8, in x/m128, inout x: sha256rnds2
in x/m128, inout x, in (%xmm0) low8: sha256rnds2

# Floating point
in v/m, inout v dest: {,v}{add,sub,mul,div,min,max,hadd,hsub,addsub}p{s,d}
  {,v}cmp{eq,lt,le,unord,neq,nlt,nle,ord}p{s,d} vcmp{nge,ngt,false,ge,gt,true}p{s,d}
  vcmp{eq,neq}_{oq,uq,os,us}p{s,d} vcmp{lt,le,ge,gt,false}_{oq,os}p{s,d}
  vcmp{nlt,nle,nge,ngt,true}_{uq,us}p{s,d} vcmp{ord,unord}_{q,s}p{s,d}
in x/m32, inout x low4 scalar: {,v}{add,sub,mul,div,min,max}ss
  {,v}cmp{eq,lt,le,unord,neq,nlt,nle,ord}ss vcmp{nge,ngt,false,ge,gt,true}ss vcmp{eq,neq}_{oq,uq,os,us}ss
  vcmp{lt,le,ge,gt,false}_{oq,os}ss vcmp{nlt,nle,nge,ngt,true}_{uq,us}ss vcmp{ord,unord}_{q,s}ss
in x/m64, inout x low8 scalar: {,v}{add,sub,mul,div,min,max}sd
  {,v}cmp{eq,lt,le,unord,neq,nlt,nle,ord}sd vcmp{nge,ngt,false,ge,gt,true}sd vcmp{eq,neq}_{oq,uq,os,us}sd
  vcmp{lt,le,ge,gt,false}_{oq,os}sd vcmp{nlt,nle,nge,ngt,true}_{uq,us}sd vcmp{ord,unord}_{q,s}sd
imm, in v/m, inout v dest: {,v}cmpp{s,d} {,v}dpps
imm, in x/m128, inout x dest: {,v}dppd
imm, in x/m32, inout x low4 scalar: {,v}cmpss
imm, in x/m64, inout x low8 scalar: {,v}cmpsd
in x/m32, in x low4; sets=all: {,v}{,u}comiss
in x/m64, in x low8; sets=all: {,v}{,u}comisd
in v/m, out v: {,v}sqrtp{s,d} {,v}{rcp,rsqrt}ps {,v}cvt{dq2ps,ps2dq,tps2dq}
in x/m32, out x low4 merge: {,v}{sqrt,rcp,rsqrt}ss
in x/m64, out x low8 merge: {,v}sqrtsd
imm, in v/m, out v: {,v}roundp{s,d}
imm, in x/m32, out x low4 merge: {,v}roundss
imm, in x/m64, out x low8 merge: {,v}roundsd
in v/m, in v, inout v: vf{,n}m{add,sub}{132,213,231}p{s,d} vfm{addsub,subadd}{132,213,231}p{s,d}
in x/m32, in x low4, inout x low4: vf{,n}m{add,sub}{132,213,231}ss
in x/m64, in x low8, inout x low8: vf{,n}m{add,sub}{132,213,231}sd

# Conversions
in r/m, out x low4 merge; size=lq: {,v}cvtsi2ss
in r/m, out x low8 merge; size=lq: {,v}cvtsi2sd
in x/m32, out r; size=lq: {,v}cvt{,t}ss2si
in x/m64, out r; size=lq: {,v}cvt{,t}sd2si
in x/m32, out x low8 merge: {,v}cvtss2sd
in x/m64, out x low4 merge: {,v}cvtsd2ss
in half/m, out v: {,v}cvt{ps2pd,dq2pd} vcvtph2ps
in v/m, out x: cvt{pd2ps,pd2dq,tpd2dq}
in v/m, out x; size=xy: vcvt{pd2ps,pd2dq,tpd2dq}
imm, in v, out half/m: vcvtps2ph
in mm/m64, out x low8 merge: cvtpi2ps
in mm/m64, out x: cvtpi2pd
in x/m64, out mm: cvt{,t}ps2pi
in x/m128, out mm: cvt{,t}pd2pi
)";

}  // namespace usm::x86_64
