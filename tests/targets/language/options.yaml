- name: every word about addressing and retention reads back
  source: |
    extern hidden direct @near
    extern thread initialexec @shared
    local thread localexec retain var @own $64
    section "zeros" "awb" var @blank $64
    returnstwice func $32 @save $64
    dontcall func @never
    local retain func $64 @f $64 %p {
        $32 %again = call returnstwice nobuiltin %p
        $64 %t = threadpointer
        debugtrap
        ret %t
    }
  ssa:
    lines: [hidden direct @near, thread initialexec @shared, returnstwice func, dontcall func, thread localexec retain,
            '"awb"', local retain func, call returnstwice nobuiltin]

- name: a function with every common option runs
  source: |
    noinline func @set $64 %p $64 %x {
        store %p %x
        ret
    }
    sspreq framepointer stackalign #64 nojumptables dynamicrounding func $64 @f $64 %x {
        $64 %p = slot buffer $64 #8000 $64 #8
        $64 %q = alloca %x $64 #16
        call @set %p %x
        call @set %q $64 #1
        $64 %a = load %p
        $64 %b = load %q
        %a = add %a %b
        ret %a
    }
  ssa: {lines: ["sspreq stackalign #64 nojumptables dynamicrounding framepointer func"]}
  calls: [{function: f, arguments: [9000], result: 9001}]

- name: a declaration takes no option
  source: |
    ssp func @f
  error: {line: 1, text: only a function with a body}

- name: a register that the target lacks cannot be reserved
  source: |
    reserve %nowhere func @f {
        ret
    }
  error: {line: 1, text: reserving %nowhere is not supported}

- name: signing is refused where there is none
  targets: [x86_64, riscv64]
  source: |
    signreturn func @f {
        ret
    }
  error: {line: 1, text: not supported on}

- name: a call of a dontcall function
  source: |
    dontcall func @never
    func @f {
        call @never
        ret
    }
  error: {line: 3, text: must not be called}

- name: a call of a dontcall function in machine code
  targets: [x86_64]
  source: |
    isa x86_64
    dontcall func @never
    func @f {
        call @never
        ret
    }
  error: {line: 4, text: must not be called}

- name: a reserved register stays so in the text of every stage, on x86_64
  targets: [x86_64]
  source: |
    func @g
    reserve %rax func @f {
        call @g
        ret
    }
  passes: O0
  ssa: {lines: [reserve %rax func]}

- name: on riscv64, finished code keeps an address out of a reserved register
  targets: [riscv64]
  source: |
    isa riscv64
    local var @x $f64
    reserve %t6 func @f {
        fsd %fa0 [ @x ]
        ret
    }
  assembly: {riscv64: {lines: [t3], absent: [t6]}}

- name: a call needs the link register
  targets: [aarch64]
  source: |
    func @g
    reserve %x30 func @f {
        call @g
        ret
    }
  error: {line: 2, text: reserving %x30 is not supported}

- name: the typed versions of a function have its options
  source: |
    use dyn
    local noinline sspreq func @twice %x {
        %x = dyn.add %x %x
        ret %x
    }
    func @main {
        %x = call @twice $64 #21
        dyn.print %x
        ret
    }
  passes: optimize
  ssa: {lines: ["sspreq func $64 @twice.integer"]}
  output: "42\n"

- name: a flattened closure has the options of its function
  source: |
    use clos
    func $64 @f $64 %n $64 %m {
        noinline sspreq func $64 @add $64 %x {
            %x = add %x %n
            ret %x
        }
        %m = call @add %m
        ret %m
    }
  passes: optimize
  ssa: {lines: ["sspreq func $64 @f/add.flat"]}
  calls: [{function: f, arguments: [1, 2], result: 3}]

- name: constant zeros that take no room in the file have room in memory
  source: |
    section "zeros" "ab" const @blank $64
    func $64 @f {
        $64 %x = load volatile @blank
        ret %x
    }
  calls: [{function: f, result: 0}]

- name: a function cannot be among zeros
  source: |
    section ".bss.code" func @f {
        ret
    }
  error: {line: 1, text: holds only zeros}

- name: a standard section keeps its type
  source: |
    section ".text" "axb" const @blank $64
  error: {line: 1, text: conflicts}
