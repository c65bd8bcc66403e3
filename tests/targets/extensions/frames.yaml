- name: each level of frameaddress and returnaddress is what that caller sees
  source: |
    var @frame $64
    var @return $64
    func $64 @inner $64 %n {
        jz %n .early
        $64 %frame = frameaddress $64 #1
        $64 %return = returnaddress $64 #1
        $64 %a = load @frame
        $64 %b = load @return
        %frame = xor %frame %a
        %return = xor %return %b
        %frame = or %frame %return
        ret %frame
    .early
        ret $64 #-1
    }
    func $64 @outer $64 %n {
        $64 %room = alloca $64 #32 $64 #16
        barrier %room
        $64 %frame = frameaddress $64 #0
        $64 %return = returnaddress $64 #0
        store @frame %frame
        store @return %return
        $64 %r = call @inner %n
        ret %r
    }
  not-interpreted: it reads frame records
  ssa: {lines: ["frameaddress $64 #1", "returnaddress $64 #1"]}
  calls:
    - {function: outer, arguments: [1], result: 0}
    - {function: outer, arguments: [0], result: -1}

- name: a return address lies in the caller, and the function that reads it is not inlined
  source: |
    local func $64 @where {
        $64 %address = returnaddress $64 #0
        ret %address
    }
    func $1 @is_inside {
        $64 %address = call @where
        %address = sub %address @is_inside
        $1 %r = ult %address $64 #200
        ret %r
    }
  not-interpreted: it reads frame records
  calls:
    - {function: is_inside, result: 1}

- name: a signed return address is stripped
  source: |
    signreturn func $64 @where {
        $64 %address = returnaddress $64 #0
        ret %address
    }
    func $1 @is_inside {
        $64 %address = call @where
        %address = sub %address @is_inside
        $1 %r = ult %address $64 #200
        ret %r
    }
  targets: [aarch64]
  not-interpreted: it reads frame records
  assembly:
    aarch64: {lines: [paciasp, xpaclri, autiasp]}
  calls:
    - {function: is_inside, result: 1}

- name: a level is a small constant
  source: |
    func $64 @f $64 %level {
        $64 %frame = frameaddress %level
        ret %frame
    }
  error: {line: 2, text: frameaddress}

- name: a call takes the convention of the function that it names
  source: |
    noinline func cold $f64 @half $f64 %x {
        %x = mul %x $f64 #0.5
        ret %x
    }
    noinline func preserve_most $64 @next $64 %x {
        $64 %size = call @labs %x
        %size = add %size $64 #1
        ret %size
    }
    func $64 @labs $64
    func $64 $f64 @run $64 %x $f64 %y {
        %x = call @next %x
        %y = call @half %y
        ret %x %y
    }
  ssa: {lines: ["func cold $f64 @half", "call preserve_most @next", "call cold @half"]}
  calls:
    - {function: run, arguments: [-4, 3.0], result: [5, 1.5]}

- name: a call cannot name another convention than its callee has
  source: |
    func cold @g
    func @f {
        call fast @g
        ret
    }
  error: {line: 3, text: "'@g' does not have the convention 'fast'"}

- name: a convention that the target lacks is refused
  source: |
    func preserve_none @f {
        ret
    }
  targets: [riscv64]
  error: {line: 1, text: "riscv64 has no convention 'preserve_none'"}
