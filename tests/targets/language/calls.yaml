# What a call says of its signature, and what it takes from its callee's.
- name: a direct call inherits aggregates and extensions
  source: |
    type $pair { $64 $64 }
    const @both $pair { #30 #12 }
    func $64 @outer $8 %c {
        $64 %q = call @bump @both %c
        $64 %a = load %q
        $64 %b = load @both +8
        %a = add %a %b
        ret %a
    }
    func $pair @bump $pair %p signext $8 %c {
        $64 %a = load %p
        $64 %wide = sext %c
        %a = add %a %wide
        store %p %a
        ret $pair %p
    }
  ssa:
    lines: ["$pair %q_0 = call @bump $pair @both signext %c", "func $pair @bump $pair %p signext $8 %c {"]
  calls:
    - {function: outer, arguments: [-2], result: 40}
    - {function: outer, arguments: [0], result: 42}

- name: a direct call inherits the place of the dots
  source: |
    func $32 @printf $8 * %format ...
    const @format "%ld %.1f\n\0"
    const @plain "done\n\0"
    func @main {
        $32 %n = call @printf @format $64 #7 $f64 #2.5
        %n = call @printf @plain
        ret
    }
  ssa:
    lines: ["call @printf @format ... $64 #7 $f64 #2.5", "call @printf @plain ..."]
  output: "7 2.5\ndone\n"

- name: an indirect call and a call of an extern spell their own signatures
  source: |
    extern @labs
    func $64 @second record { $64 $64 } %p {
        %p = add %p $64 #8
        $64 %x = load %p
        ret %x
    }
    const @values $64 ^2 { #1 #-9 }
    func $64 @outer {
        $64 %f = @second
        $64 %x = call %f record { $64 $64 } @values
        %x = call @labs %x
        ret %x
    }
  ssa:
    absent: [unchecked]
  calls:
    - {function: outer, result: 9}

- name: unchecked is printed only where the signatures differ
  source: |
    func $64 @same $64 %x {
        ret %x
    }
    func $32 @outer $64 %x {
        call unchecked @same %x
        $64 %y = call unchecked @same %x
        $32 %low = call unchecked @same %y $64 #0
        ret %low
    }
  ssa:
    lines: [call unchecked @same %x, "%y_0 = call @same %x", "%low_0 = call unchecked @same %y_0"]
  calls:
    - {function: outer, arguments: [0x500000007], result: 7}

- name: an environment and several results
  source: |
    func $64 zeroext $8 @split env $64 %base $64 %x {
        $64 %sum = add %base %x
        $8 %low = trunc %x
        ret %sum %low
    }
    func $64 @outer $64 %x {
        $64 %sum $8 %low = call @split $64 #1000 %x
        $64 %wide = zext %low
        %sum = add %sum %wide
        ret %sum
    }
  ssa:
    lines: ["$64 %sum_0 zeroext $8 %low_0 = call @split env $64 #1000 %x"]
  calls:
    - {function: outer, arguments: [257], result: 1258}

- name: what only QBE can spell prints and reads back
  language: qbe
  source: |
    type :f32 = { w }
    type :f32 = { { l } { d } }
    data $"a b]" = { l 5 }
    function l $inner(:f32 %p) {
    @start
        %x =l loadl %p
        ret %x
    }
    export function w $outer() {
    @start
        %x =w call $inner(:f32 $"a b]")
        ret %x
    }
  ssa:
    lines: ['type $"f32" { $32 }', "union { record { $64 } record { $f64 } }", 'var @"a b]"', call unchecked @inner]
  calls:
    - {function: outer, result: 5}
