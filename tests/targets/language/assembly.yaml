- name: fixed registers, a tie and module assembly
  targets: [x86_64]
  not-interpreted: it has assembly
  source: |
    assembly ".section .rodata\nseven: .quad 7"
    func $64 $64 @scale $64 %n {
        $64 %low $64 %high = assembly.pure "mulq seven(%rip)" "={rax},={rdx},0" %n
        ret %low %high
    }
  calls:
    - {function: scale, arguments: [-1], result: [-7, 6]}

- name: operands in slots, in data, past a pointer and in a temporary
  targets: [x86_64]
  not-interpreted: it has assembly
  source: |
    var @cells { $64 #1 $64 #20 }
    var @pointer { @cells }
    func $64 @f $64 %n {
        $64 %slot = slot $64 #8 $64 #8
        $64 %base = load @pointer
        $64 %second = add %base $64 #8
        $64 %sum = assembly intel alignstack "mov $0, $2\nadd $0, $3\nadd $0, $4\nmov $1, $0" "=&r,=*m,*m,*m,m" %slot @cells %second %n
        $64 %stored = load %slot
        %sum = add %sum %stored
        ret %sum
    }
  calls:
    - {function: f, arguments: [300], result: 642}

- name: labels and a flag
  targets: [x86_64]
  not-interpreted: it has assembly
  source: |
    func $8 $32 @f $64 %n {
        $8 %odd $32 %label = assembly "testq $1, $1; jz ${2:l}; js ${3:l}; btq $$0, $1" "={@ccc},r,!i,!i" %n
        ret %odd %label
    }
  calls:
    - {function: f, arguments: [3], result: [1, 0]}
    - {function: f, arguments: [0], result: [0, 1]}
    - {function: f, arguments: [-1], result: [0, 2]}

- name: the stack is aligned on request
  targets: [x86_64]
  not-interpreted: it has assembly
  source: |
    func $64 @f {
        $64 %sp = assembly alignstack "movq %rsp, $0" "=r"
        %sp = and %sp $64 #15
        ret %sp
    }
  calls:
    - {function: f, result: 0}

- name: an early output, a class, a stand-in and the link register on aarch64
  targets: [aarch64]
  not-interpreted: it has assembly
  source: |
    func $64 @f $64 %n $f64 %x {
        $64 %sum = assembly "bl 1f\n1: fcvtzs $0, ${2:d}\nadd $0, $0, x16" "=&r,{x16},y,~{lr},~{x19}" %n %x
        ret %sum
    }
  calls:
    - {function: f, arguments: [40, 2.5], result: 42}

- name: an early output, a class, a stand-in and the link register on riscv64
  targets: [riscv64]
  not-interpreted: it has assembly
  source: |
    func $64 @f $64 %n $f64 %x {
        $64 %sum = assembly "jal 1f\n1: fcvt.l.d $0, $2, rtz\nadd $0, $0, t6" "=&^cr,{t6},^cf,~{ra},~{s1}" %n %x
        ret %sum
    }
  calls:
    - {function: f, arguments: [40, 2.5], result: 42}

- name: values pass through ties in either bank, and through memory
  not-interpreted: it has assembly
  source: |
    func $f32 $8 @f $f32 %x $8 %n {
        $f32 %y $8 %m = assembly "" "=r,=m,0,1" %x %n
        ret %y %m
    }
  calls:
    - {function: f, arguments: [1.5, -3], result: [1.5, -3]}

- name: only pure assembly goes when it is unused
  passes: optimize
  source: |
    func @f $64 %n {
        $64 %a = assembly.pure "/* unused */" "=r,r" %n
        $64 %b = assembly "/* stays */" "=r,r" %n
        ret
    }
  ssa:
    lines: [stays]
    absent: [unused]

- name: a naked function saves nothing
  targets: [x86_64]
  not-interpreted: it has assembly
  source: |
    naked func $64 @f $64 %n {
        assembly alignstack "leaq 1(%rdi), %rax; ret" "~{rbx}"
        trap
    }
  assembly:
    x86_64:
      absent: [push, sub]
  calls:
    - {function: f, arguments: [1], result: 2}

- name: a naked function that returns
  source: |
    naked func @f {
        ret
    }
  error: {line: 1, text: a naked function cannot call}

- name: too few operands
  source: |
    func @f {
        assembly "nop" "r"
        ret
    }
  error: {line: 2, text: takes 0 targets and 1 operand}

- name: a tie to an input
  source: |
    func @f $64 %n {
        assembly "nop" "r,0" %n %n
        ret
    }
  error: {line: 2, text: needs an earlier output}

- name: an unknown code
  source: |
    func @f $64 %n {
        assembly "nop" "^Qq" %n
        ret
    }
  error: {line: 2, text: "the constraint '^Qq' is not supported"}

- name: an unknown register
  source: |
    func @f {
        assembly "nop" "~{nowhere}"
        ret
    }
  error: {line: 2, text: names no register}

- name: a register for a constant
  source: |
    func @f $64 %n {
        assembly "nop" "i" %n
        ret
    }
  error: {line: 2, text: needs a constant}

- name: an operand that is not there
  source: |
    func @f $64 %n {
        assembly "nop $1" "r" %n
        ret
    }
  error: {line: 2, text: "has no operand '1'"}

- name: an unknown modifier
  source: |
    func @f $64 %n {
        assembly "nop ${0:Y}" "r" %n
        ret
    }
  error: {line: 2, text: "the modifier 'Y' does not suit"}

- name: pure assembly that touches memory
  source: |
    func @f {
        assembly.pure "nop" "~{memory}"
        ret
    }
  error: {line: 2, text: cannot touch memory}

- name: two inputs in one register
  targets: [x86_64]
  source: |
    func @f $64 %a $64 %b {
        assembly "nop" "a,{eax}" %a %b
        ret
    }
  error: {line: 2, text: two operands need the same register}

- name: a clobber of the frame pointer that is kept
  targets: [x86_64]
  source: |
    framepointer func @f {
        assembly "nop" "~{rbp}"
        ret
    }
  error: {line: 2, text: "the function's frame needs"}

- name: an error of the assembler
  source: |
    func @f {
        assembly "nop" ""
        assembly "nop\nfrobnicate" ""
        ret
    }
  error: {line: 3, text: the assembler says}
