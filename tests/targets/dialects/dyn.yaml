- name: a block that only a wrong type would reach is dead, and the loop stays in registers
  source: |
    use dyn
    func $64 @f $64 %n {
        %product = $64 #1
    .loop
        %odd = dyn.is_float %product
        dyn.jtrue %odd .odd
        %product = dyn.mul %product %n
        %n = dyn.sub %n $64 #1
        dyn.jtrue %n .loop
        ret %product
    .odd
        %product = $f64 #1
        j .loop
    }
  assembly: {x86_64: {absent: [call]}, aarch64: {absent: ["bl dyn"]}, riscv64: {absent: [call]}}
  calls: [{function: f, arguments: [5], result: 120}]

- name: casts go on the edges, and releases where values die
  passes: dyn-infer,dyn-count
  source: |
    use dyn
    func @f $64 %n {
        %value = %n
        jz %n .show
        %value = dyn.string "some"
    .show
        dyn.print %value
        ret
    }
  ssa:
    lines: [dyn.string, dyn.cast, dyn.release, "$any %value", dyn.print, dyn.release, ret, dyn.cast]
  calls: [{function: f, arguments: [0]}, {function: f, arguments: [1]}]
  output: "0\nsome\n"

- name: a recursive function is specialised for its arguments
  passes: dyn
  source: |
    use dyn
    local func @fib %n {
        %small = dyn.lt %n $64 #2
        dyn.jfalse %small .more
        ret %n
    .more
        %n = dyn.sub %n $64 #1
        %a = call @fib %n
        %n = dyn.sub %n $64 #1
        %b = call @fib %n
        %a = dyn.add %a %b
        ret %a
    }
    func $f64 @f $64 %i $f64 %x {
        %a = call @fib %i
        %b = call @fib %x
        %a = dyn.add %a %b
        ret %a
    }
  ssa: {lines: ["func $64 @fib.integer $64", "func $f64 @fib.float $f64"], absent: [malloc]}
  calls: [{function: f, arguments: [10, 2.5], result: 57}]

- name: the remaining operations
  source: |
    use dyn
    func @main {
        %x = dyn.idiv $64 #-7 $64 #2
        dyn.print %x
        %x = dyn.rem $64 #-7 $64 #2
        dyn.print %x
        %x = dyn.idiv $64 #-9223372036854775808 $64 #-1
        dyn.print %x
        %x = dyn.int $f64 #-2.9
        %x = dyn.neg %x
        %x = dyn.float %x
        %x = dyn.div %x $64 #3
        dyn.print %x
        %x = dyn.string "gr\xc3\xbc\"n\""
        %x = dyn.slice %x $64 #1 $64 #6
        dyn.print %x
        %x = dyn.array $64 #0
        dyn.print %x
        ret
    }
  output: "-3\n-1\n-9223372036854775808\n0.6666666666666666\nrü\"n\n[]\n"

- name: a written type converts, and an address gives the general version
  source: |
    use dyn
    local func @double %x {
        %x = dyn.add %x %x
        ret %x
    }
    func $f64 @f $64 %n {
        $64 %code = @double
        $any %boxed = %n
        $any %result = call %code %boxed
        $64 %whole = %result
        %sum = add %result %whole
        ret %sum
    }
  calls: [{function: f, arguments: [3], result: 12}]

- name: a string that is assigned on one path only is safe to release
  source: |
    use dyn
    func $64 @f $64 %n {
        jz %n .join
        %s = dyn.text %n
    .join
        jz %n .end
        dyn.print %s
    .end
        ret %n
    }
  calls: [{function: f, arguments: [0], result: 0}, {function: f, arguments: [4], result: 4}]
  output: "4\n"

- name: an index out of range stops the program
  source: |
    use dyn
    func @main {
        %a = dyn.array $64 #2
        dyn.print %a
        %x = dyn.get %a $64 #-1
        dyn.print %x
        ret
    }
  output: "[0 0]\n"
  status: 1

- name: a cast that fails stops the program
  source: |
    use dyn
    func @main {
        $any %s = dyn.string "no number"
        put %s
        ret
    }
  output: ""
  status: 1

- name: both dialects serve one file
  source: |
    use clos
    use dyn
    func @main {
        func @greet $64 %i {
            %text = dyn.text %i
            %more = dyn.text %n
            %text = dyn.add %text %more
            dyn.print %text
            ret
        }
        $64 %n = $64 #2
        $clos %f = clos.make @greet
        clos.call %f $64 #4
        ret
    }
  output: "42\n"

- name: a machine type that is no kind is refused
  source: |
    use dyn
    func @f $32 %x {
        %y = %x
        dyn.print %y
        ret
    }
  error: {line: 4, text: not $32}

- name: a result cannot go between $any and a type that has no kind
  source: |
    use dyn
    func $32 @f %n {
        ret %n
    }
  error: {line: 3, text: $any cannot be cast to $32}

- name: a dynamic result cannot go between $any and a type that has no kind
  source: |
    use dyn
    func $any @f $32 %n {
        ret %n
    }
  error: {line: 3, text: $32 cannot be cast to $any}

- name: a move cannot go between $any and a type that has no kind
  source: |
    use dyn
    func $32 @f %n {
        $32 %m = %n
        ret %m
    }
  error: {line: 3, text: $any cannot be cast to $32}

- name: an operand cannot go between $any and a type that has no kind
  source: |
    use dyn
    func $32 @f %n {
        $32 %m = add %n %n
        ret %m
    }
  error: {line: 3, text: $any cannot be cast to $32}

- name: a target cannot go between $any and a type that has no kind
  source: |
    use dyn
    func @f $32 %n {
        $any %m = add %n %n
        ret %m
    }
  error: {line: 3, text: $32 cannot be cast to $any}

- name: a load cannot be inferred
  source: |
    use dyn
    func @f $64 %p {
        %x = load %p
        ret
    }
  error: {line: 3, text: needs a written type}

- name: an untyped register starts with the value that it captures
  source: |
    use clos
    use dyn
    func $64 @f $64 %n {
        func $64 @more {
            %n = add %n $64 #2
            ret %n
        }
        %n = call @more
        ret %n
    }
  calls: [{function: f, arguments: [40], result: 42}]

- name: an untyped function cannot be a closure
  source: |
    use clos
    use dyn
    func @same %x { ret %x }
    func @f {
        $clos %c = clos.make @same
        ret
    }
  error: {line: 5, text: needs written types}

- name: another object gets $any for a result that is not written
  passes: dyn-infer
  source: |
    use dyn
    func @next $64 %x {
        %y = dyn.add %x $64 #1
        ret %y
    }
  ssa: {lines: ["func $any @next"]}

- name: a misspelt register is an error
  source: |
    use dyn
    func @main {
        %total = dyn.add %totl $64 #1
        ret
    }
  error: {line: 3, text: no path to here assigns}

- name: vectors and masks are inferred, and a lane may come from an $any
  source: |
    use dyn
    local func @twice %x {
        %x = add %x %x
        ret %x
    }
    func $64 @f $64 %n {
        $any %half = dyn.div %n $64 #2
        $f64x4 %floats = splat %half
        %floats2 = call @twice %floats
        $64x4 %whole = ftos %floats2
        $64x4 %steps = vector #1 #4 #8 #16
        %less = lt %steps %whole
        %least = select %less %steps %whole
        $any %count = $64 #1
        %turned = rotr %least %count
        %back = shl %turned %count
        $64 %sum = reduce.add %back
        ret %sum
    }
  calls: [{function: f, arguments: [7], result: 16}]

- name: an $any holds no vector
  source: |
    use dyn
    func @f $64x4 %v $any %a {
        %sum = add %v %a
        ret
    }
  error: {line: 3, text: "$any cannot be cast to $64x4"}

- name: the types of an instruction on lanes are checked once they are known
  source: |
    use dyn
    func @f $64x4 %v {
        %w = add %v %v
        $32 %lane = extract %w $64 #0
        ret
    }
  error: {line: 4, text: "needs $64 here, not $32"}

- name: results are inferred although the parameters and the call's target have written types
  source: |
    use dyn
    func $64 @f $64 %n {
        $64 %doubled = call @twice %n
        ret %doubled
    }
    local func @twice $64 %x {
        %x = add %x %x
        ret %x
    }
  calls: [{function: f, arguments: [21], result: 42}]

- name: a function that returns nothing still gives no result
  source: |
    use dyn
    func @nothing {
        ret
    }
    func @f {
        $64 %x = call @nothing
        ret
    }
  error: {line: 6, text: "has 0 results, not 1"}
