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
