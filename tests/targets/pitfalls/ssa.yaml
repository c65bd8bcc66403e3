# Mistakes that builders of SSA are known to make.

- name: a definition in one branch is not seen by its sibling
  source: |
    func $64 @f $64 %c {
    .entry
        $64 %a = $64 #1
        jz %c .right
    .left
        %a = $64 #2
        ret %a
    .right
        ret %a
    }
  ssa:
    absent: [phi]
  calls:
    - {function: f, arguments: [0], result: 1}
    - {function: f, arguments: [1], result: 2}

- name: nested ifs need the frontier of a frontier
  source: |
    func $64 @f $64 %outer $64 %inner {
        $64 %a = $64 #1
        jz %outer .end
        jz %inner .middle
        %a = $64 #2
    .middle
        put %inner
    .end
        ret %a
    }
  ssa:
    lines: [.middle, phi, put, .end, phi, ret]
  calls:
    - {function: f, arguments: [0, 1], result: 1}
    - {function: f, arguments: [1, 0], result: 1}
    - {function: f, arguments: [1, 1], result: 2}

- name: a register that is dead at a join gets no phi
  source: |
    func $64 @f $64 %c {
        $64 %a = $64 #1
        jz %c .end
        %a = $64 #2
        put %a
    .end
        %a = $64 #3
        ret %a
    }
  ssa:
    absent: [phi]
  calls:
    - {function: f, arguments: [1], result: 3}
  output: "2\n"

- name: a parameter is a definition
  source: |
    func $64 @abs $64 %x {
    .entry
        jnn %x .end
    .negative
        %x = neg %x
    .end
        ret %x
    }
  ssa: |
    func $64 @abs $64 %x {
    .entry
        jnn %x .end
    .negative
        $64 %x_0 = neg %x
        j .end
    .end
        $64 %x_1 = phi .entry %x .negative %x_0
        ret %x_1
    }
  calls:
    - {function: abs, arguments: [5], result: 5}
    - {function: abs, arguments: [-7], result: 7}

- name: the entry block is a jump target
  source: |
    func $64 @gcd $64 %a $64 %b {
    .top
        $64 %r = urem %a %b
        %a = %b
        %b = %r
        jnz %b .top
        ret %a
    }
  ssa:
    lines: [j .top, phi, phi, urem]
  calls:
    - {function: gcd, arguments: [1071, 462], result: 21}
    - {function: gcd, arguments: [8, 4], result: 4}

- name: a new name does not clash with one in use
  source: |
    func $64 @f $64 %a_0 $64 %a_1 {
        $64 %a = sub %a_0 %a_1
        %a = mul %a %a_0
        %a = add %a %a_1
        ret %a
    }
  calls:
    - {function: f, arguments: [10, 3], result: 73}

- name: a register has no definition on some paths
  source: |
    func $64 @f $64 %c {
        jz %c .join
        $64 %a = $64 #7
    .join
        $64 %b = add %a $64 #1
        $64 %r = select %c %b $64 #-1
        ret %r
    }
  calls:
    - {function: f, arguments: [1], result: 8}
    - {function: f, arguments: [0], result: -1}

- name: a register has no definition on any path
  source: |
    func $64 @f $64 %x {
        $64 %a = mul %a %a
        $f64 %d = add %d %d
        $64 %bits = bitcast %d
        $64 %any = xor %a %bits
        $64 %zero = and %any $64 #0
        $64 %r = add %zero %x
        jz %a .other
        ret %r
    .other
        ret %x
    }
  calls:
    - {function: f, arguments: [42], result: 42}

- name: a register is defined only by the previous turn of a loop
  source: |
    func @main {
        $64 %i = $64 #0
    .loop
        jz %i .skip
        put %last
    .skip
        $64 %last = mul %i $64 #10
        %i = add %i $64 #1
        $64 %left = sub %i $64 #4
        jn %left .loop
        ret
    }
  output: "0\n10\n20\n"

- name: a slot is read with no store on some or all paths
  source: |
    func $32 @f $32 %c {
        $64 %some = slot $64 #4 $64 #4
        $64 %never = slot $64 #4 $64 #4
        jz %c .join
        store %some $32 #7
    .join
        $32 %a = load %some
        $32 %b = load %never
        $32 %unused = select %c %a %b
        $32 %r = select %c %unused $32 #-1
        ret %r
    }
  calls:
    - {function: f, arguments: [1], result: 7}
    - {function: f, arguments: [0], result: -1}

- name: an unreachable block defines nothing
  source: |
    func $64 @f $64 %x {
        $64 %a = add %x $64 #1
        j .end
    .orphan
        %a = $64 #99
    .end
        ret %a
    }
  ssa:
    absent: [phi, "#99"]
  calls:
    - {function: f, arguments: [1], result: 2}

- name: an unreachable cycle feeds a written phi
  source: |
    func $64 @f $64 %x {
    .entry
        j .end
    .ping
        $64 %a = add %b $64 #1
        jz %a .end
    .pong
        $64 %b = add %a $64 #1
        j .ping
    .end
        $64 %r = phi .entry %x .ping %a
        ret %r
    }
  ssa:
    absent: [.ping, .pong]
  calls:
    - {function: f, arguments: [3], result: 3}

- name: an irreducible loop is entered at either end
  source: |
    func $64 @f $64 %side $64 %n {
        $64 %a = $64 #1
        jz %side .increment
    .double
        %a = add %a %a
        %n = sub %n $64 #1
        jz %n .end
    .increment
        %a = add %a $64 #1
        %n = sub %n $64 #1
        jnz %n .double
    .end
        ret %a
    }
  calls:
    - {function: f, arguments: [1, 5], result: 14}
    - {function: f, arguments: [0, 5], result: 11}
    - {function: f, arguments: [0, 4], result: 10}

- name: a loop has no exit
  source: |
    func @exit $32 %status

    func @stopAt $32 %n {
        $32 %left = sub %n $32 #40
        jn %left .return
        call @exit %n
    .return
        ret
    }

    func @main {
        $32 %n = $32 #1
    .loop
        put %n
        call @stopAt %n
        %n = mul %n $32 #4
        j .loop
    }
  ssa:
    lines: ["@main", phi]
  output: "1\n4\n16\n64\n"
  status: 64

- name: written phis mix with reassigned registers
  source: &mixed |
    func $64 @f $64 %n {
    .entry
        $64 %sum = $64 #0
        $64 %step = $64 #1
    .loop
        $64 %term = phi .entry %step .loop %term
        %sum = add %sum %term
        %step = add %step $64 #1
        %term = mul %term %step
        %n = sub %n $64 #1
        jp %n .loop
        ret %sum
    }
  calls: &factorials
    - {function: f, arguments: [1], result: 1}
    - {function: f, arguments: [5], result: 153}

- name: construction runs three times
  source: *mixed
  passes: ssa,ssa
  ssa:
    lines: [phi, phi, phi, phi, add]
  calls: *factorials

- name: both edges of a branch lead to one block
  source: |
    func $64 @f $64 %c $64 %x {
        $64 %a = $64 #1
        jz %c .join
        %a = add %x $64 #2
        jp %x .join
    .join
        ret %a
    }
  calls:
    - {function: f, arguments: [0, 5], result: 1}
    - {function: f, arguments: [1, 5], result: 7}
    - {function: f, arguments: [1, -5], result: -3}

- name: several cases of a switch lead to one block with a phi
  source: |
    func $32 @f $32 %x {
        $32 %a = mul %x $32 #10
        switch %x .join $32 #0 .join $32 #1 .other $32 #2 .join $32 #3 .other $32 #4 .join $32 #5 .join
    .other
        %a = neg %a
    .join
        ret %a
    }
  calls:
    - {function: f, arguments: [1], result: -10}
    - {function: f, arguments: [2], result: 20}
    - {function: f, arguments: [3], result: -30}
    - {function: f, arguments: [5], result: 50}
    - {function: f, arguments: [6], result: 60}
    - {function: f, arguments: [-1], result: -10}

- name: a switch on an unassigned register goes to one of its labels
  source: |
    local func @nothing {
        ret
    }
    func $64 @f $64 %a $64 %b $64 %c $64 %d {
        switch $64 %never .x $64 #0 .y $64 #1 .x $64 #2 .y $64 #3 .x
    .x
        call @nothing
        ret %d
    .y
        call @nothing
        ret %d
    }
    func $64 @g $64 %a {
        switch %a .x $64 #0 .y $64 #1 .x $64 #2 .y $64 #3 .x
    .x
        call @nothing
        ret $64 #1
    .y
        call @nothing
        ret $64 #2
    }
  calls:
    - {function: f, arguments: [1000000, 3000000, 5000000, 4], result: 4}
    - {function: g, arguments: [2], result: 2}
