- name: a slot in a loop becomes a phi
  source: |
    func $32 @sum $32 %n {
        $64 %total = slot $64 #4 $64 #4
        store %total $32 #0
    .loop
        $32 %old = load %total
        $32 %new = add %old %n
        store %total %new
        %n = sub %n $32 #1
        jp %n .loop
        $32 %r = load %total
        ret %r
    }
  passes: promote
  ssa:
    lines: [phi, phi]
    absent: [slot, load, store]
  calls:
    - {function: sum, arguments: [100], result: 5050}

- name: a float slot is promoted
  source: |
    func $f64 @f $32 %c $f64 %x {
        $64 %p = slot $64 #8 $64 #8
        store %p %x
        jz %c .end
        store %p $f64 #-0.0
    .end
        $f64 %r = load %p
        ret %r
    }
  passes: promote
  ssa:
    absent: [slot, load, store]
  calls:
    - {function: f, arguments: [0, 2.5], result: 2.5}
    - {function: f, arguments: [1, 2.5], result: -0.0}

- name: a slot whose address is passed to a call stays
  source: |
    func @bump $64 %p {
        $32 %v = load %p
        %v = add %v $32 #1
        store %p %v
        ret
    }

    func $32 @f $32 %x {
        $64 %p = slot $64 #4 $64 #4
        store %p %x
        call @bump %p
        $32 %r = load %p
        ret %r
    }
  passes: promote
  ssa:
    lines: ["@f", slot, store, call, load]
  calls:
    - {function: f, arguments: [4], result: 5}

- name: a slot whose address is stored in another slot is still written through it
  source: |
    func $64 @f $64 %x {
        $64 %value = slot $64 #8 $64 #8
        $64 %pointer = slot $64 #8 $64 #8
        store %value $64 #1
        store %pointer %value
        $64 %p = load %pointer
        store %p %x
        $64 %r = load %value
        ret %r
    }
  passes: promote
  calls:
    - {function: f, arguments: [9], result: 9}

- name: a slot holds its own address
  source: |
    func $8 @f {
        $64 %p = slot $64 #8 $64 #8
        store %p %p
        $64 %q = load %p
        $64 %r = load %q
        $8 %same = eq %q %r
        ret %same
    }
  passes: promote
  calls:
    - {function: f, result: 1}

- name: slots whose addresses meet in a phi stay
  source: |
    func $32 @f $32 %c {
        $64 %a = slot $64 #4 $64 #4
        $64 %b = slot $64 #4 $64 #4
        store %a $32 #1
        store %b $32 #2
        $64 %p = %a
        jz %c .write
        %p = %b
    .write
        store %p $32 #50
        $32 %x = load %a
        $32 %y = load %b
        $32 %r = sub %x %y
        ret %r
    }
  passes: promote
  calls:
    - {function: f, arguments: [0], result: 48}
    - {function: f, arguments: [1], result: -49}

- name: a narrower load keeps its extension
  source: |
    func $32 @f $32 %x {
        $64 %p = slot $64 #4 $64 #4
        store %p %x
        $8 %low = load %p
        $32 %r = sext %low
        ret %r
    }
  passes: promote
  calls:
    - {function: f, arguments: [0x1280], result: -128}
    - {function: f, arguments: [0xFF7F], result: 127}

- name: a narrower store keeps the other bytes
  source: |
    func $32 @f $32 %x {
        $64 %p = slot $64 #4 $64 #4
        store %p %x
        store %p $8 #0x55
        $64 %third = add %p $64 #2
        store %third $8 #0x66
        $32 %r = load %p
        ret %r
    }

    func $32 @g $32 %x {
        $64 %p = slot $64 #4 $64 #4
        store %p %x
        store %p $16 #0x5555
        $32 %r = load %p
        ret %r
    }
  passes: promote
  calls:
    - {function: f, arguments: [0x11223344], result: 0x11663355}
    - {function: g, arguments: [0x11223344], result: 0x11225555}

- name: a float is stored and an integer loaded
  source: |
    func $32 @bits $f32 %x {
        $64 %p = slot $64 #4 $64 #4
        store %p %x
        $32 %r = load %p
        ret %r
    }
  passes: promote
  calls:
    - {function: bits, arguments: [-2.0], result: 0xC0000000}

- name: volatile accesses stay
  source: |
    func $32 @f $32 %x {
        $64 %p = slot $64 #4 $64 #4
        store volatile %p %x
        $32 %r = load volatile %p
        ret %r
    }
  passes: promote
  ssa:
    lines: [slot, store volatile, load volatile]
  calls:
    - {function: f, arguments: [3], result: 3}

- name: a slot that stands in a loop keeps its value from turn to turn
  source: |
    func $32 @f $32 %n {
        $32 %first = $32 #1
    .loop
        $64 %p = slot $64 #4 $64 #4
        jz %first .add
        store %p $32 #100
        %first = $32 #0
    .add
        $32 %v = load %p
        %v = add %v %n
        store %p %v
        %n = sub %n $32 #1
        jp %n .loop
        ret %v
    }
  passes: promote
  calls:
    - {function: f, arguments: [4], result: 110}

- name: promotion is part of O0
  source: |
    func $64 @twice $64 %x {
        $64 %p = slot $64 #8 $64 #8
        store %p %x
        $64 %a = load %p
        $64 %r = add %a %a
        ret %r
    }
  assembly:
    x86_64:
      lines: ["twice:", ret]
      absent: ["(%rsp)", "(%rbp)"]
  calls:
    - {function: twice, arguments: [21], result: 42}
