- name: constant lanes are folded
  source: |
    const @table $32x4 { #1 #2 #3 #4 }
    func $32 @f {
        $32x4 %a = load @table
        %a = mul %a $32x4 #10
        $32x3 %b = shuffle %a %a #3 #0 #5
        $32 %sum = reduce.add %b
        ret %sum
    }
  passes: inline,number,dce
  ssa: {lines: ["ret $32 #70"], absent: [load, mul]}
  calls: [{function: f, result: 70}]

- name: equal shuffles are one, and a lane is read where it was put
  source: |
    func $32 @f $32 %x $32 %y {
        $32x4 %v = splat %x
        %v = insert %v %y #2
        $32x4 %a = shuffle %v %v #2 #0 #3 #1
        $32x4 %b = shuffle %v %v #2 #0 #3 #1
        $32x4 %zeros = sub %a %b
        %a = or %a %zeros
        $32 %first = extract %a #0
        ret %first
    }
  passes: number,dce
  ssa: {lines: ["ret %y"], absent: [shuffle]}
  calls: [{function: f, arguments: [1, 2], result: 2}]

- name: a union of a vector and its lanes leaves the stack
  source: |
    func $32 @f $32 %x $32 %y {
        $64 %p = slot $64 #16 $64 #16
        $64 %third = add %p $64 #8
        $32x4 %v = splat %x
        store %p %v
        jz %y .read
        store %third %y
    .read
        $16x8 %halves = load %p
        $16 %sum = reduce.add %halves
        $32 %wide = zext %sum
        ret %wide
    }
  passes: optimize
  ssa: {lines: [insert], absent: [slot, load]}
  calls:
    - {function: f, arguments: [1, 0], result: 4}
    - {function: f, arguments: [1, 0x20005], result: 10}

- name: arithmetic in wider lanes becomes an average, an upper half and a saturation
  source: |
    func $64 $64 $64 @f $64 %x $64 %y {
        $16x4 %a = bitcast %x
        $16x4 %b = bitcast %y
        $32x4 %wa = zext %a
        $32x4 %wb = zext %b
        $32x4 %sum = add %wa %wb
        $32x4 %half = add %sum $32x4 #1
        %half = shr %half $32x4 #1
        $16x4 %average = trunc %half
        $32x4 %product = mul %wa %wb
        %product = shr %product $32 #16
        $16x4 %upper = trunc %product
        $1x4 %fits = ult %sum $32x4 #65535
        %sum = select %fits %sum $32x4 #65535
        $16x4 %saturated = trunc %sum
        $64 %r = bitcast %average
        $64 %s = bitcast %upper
        $64 %t = bitcast %saturated
        ret %r %s %t
    }
  passes: number,dce
  ssa: {lines: [uavg, umulh, utrunc.sat]}
  calls: [{function: f, arguments: [0x0003FFFF, 0x00048000], result: [0x0004C000, 0x7FFF, 0x0007FFFF]}]

- name: a vector is divided by a constant without a division
  source: |
    func $64 $64 @f $64 %x {
        $16x4 %a = bitcast %x
        $16x4 %q = div %a $16x4 #7
        $16x4 %r = rem %a $16x4 #4
        $64 %quotients = bitcast %q
        $64 %remainders = bitcast %r
        ret %quotients %remainders
    }
  passes: expand-division
  ssa: {absent: ["= div", "= rem"]}
  calls: [{function: f, arguments: [0x7FFFFFF1000D0007], result: [0x1249FFFE00010001, 0x0003FFFD00010003]}]

- name: a load that is hoisted past its guard no longer promises its alignment
  source: |
    var @bytes $8 ^64
    func $32 @f $32 %n $32 %reads {
        $32x4 %sums = splat #1
    .loop
        jz %reads .skip
        $32x4 %x = load align #16 @bytes +1
        %sums = add %sums %x
    .skip
        %n = sub %n $32 #1
        jp %n .loop
        $32 %total = reduce.add %sums
        ret %total
    }
  passes: inline,hoist
  ssa: {lines: ["load @bytes", phi], absent: ["load align"]}
  calls: [{function: f, arguments: [3, 0], result: 4}]
