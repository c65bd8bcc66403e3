# Mistakes that are known to be made in leaving SSA and in allocating registers.

- name: two phis swap their values
  source: |
    func $64 @f $64 %x $64 %y $64 %n {
    .entry
        j .loop
    .loop
        $64 %a = phi .entry %x .loop %b
        $64 %b = phi .entry %y .loop %a
        %n = sub %n $64 #1
        jp %n .loop
        $64 %r = mul %a $64 #10
        %r = add %r %b
        ret %r
    }
  calls:
    - {function: f, arguments: [1, 2, 1], result: 12}
    - {function: f, arguments: [1, 2, 2], result: 21}
    - {function: f, arguments: [1, 2, 5], result: 12}

- name: three float phis rotate
  source: |
    func $f64 @f $f64 %x $f64 %y $f64 %z $32 %n {
    .entry
        j .loop
    .loop
        $f64 %a = phi .entry %x .loop %b
        $f64 %b = phi .entry %y .loop %c
        $f64 %c = phi .entry %z .loop %a
        %n = sub %n $32 #1
        jp %n .loop
        $f64 %r = sub %a %b
        %r = div %r %c
        ret %r
    }
  calls:
    - {function: f, arguments: [1, 2, 8, 1], result: -0.125}
    - {function: f, arguments: [1, 2, 8, 2], result: -6.0}
    - {function: f, arguments: [1, 2, 8, 3], result: 3.5}

- name: a phi is read after the copy on the back edge
  source: |
    func $64 @f $64 %n {
    .entry
        j .loop
    .loop
        $64 %i = phi .entry $64 #0 .loop %next
        $64 %next = add %i $64 #3
        $8 %again = lt %next %n
        jnz %again .loop
        ret %i
    }
  calls:
    - {function: f, arguments: [1], result: 0}
    - {function: f, arguments: [10], result: 9}

- name: a branch reads a phi that its own edge overwrites
  source: |
    func $64 @f $64 %n {
    .entry
        j .loop
    .loop
        $64 %i = phi .entry %n .loop %next
        $64 %turns = phi .entry $64 #0 .loop %more
        $64 %next = sub %i $64 #1
        $64 %more = add %turns $64 #1
        jnz %i .loop
        ret %more
    }
  calls:
    - {function: f, arguments: [0], result: 1}
    - {function: f, arguments: [3], result: 4}

- name: a cycle of moves runs through spill slots with no register free
  source: |
    func $64 @f $64 %n {
    .entry
        j .loop
    .loop
        $64 %v0 = phi .entry $64 #1 .loop %v1
        $64 %v1 = phi .entry $64 #2 .loop %v2
        $64 %v2 = phi .entry $64 #3 .loop %v3
        $64 %v3 = phi .entry $64 #4 .loop %v4
        $64 %v4 = phi .entry $64 #5 .loop %v5
        $64 %v5 = phi .entry $64 #6 .loop %v6
        $64 %v6 = phi .entry $64 #7 .loop %v7
        $64 %v7 = phi .entry $64 #8 .loop %v8
        $64 %v8 = phi .entry $64 #9 .loop %v9
        $64 %v9 = phi .entry $64 #10 .loop %v10
        $64 %v10 = phi .entry $64 #11 .loop %v11
        $64 %v11 = phi .entry $64 #12 .loop %v12
        $64 %v12 = phi .entry $64 #13 .loop %v13
        $64 %v13 = phi .entry $64 #14 .loop %v14
        $64 %v14 = phi .entry $64 #15 .loop %v15
        $64 %v15 = phi .entry $64 #16 .loop %v16
        $64 %v16 = phi .entry $64 #17 .loop %v17
        $64 %v17 = phi .entry $64 #18 .loop %v18
        $64 %v18 = phi .entry $64 #19 .loop %v19
        $64 %v19 = phi .entry $64 #20 .loop %v20
        $64 %v20 = phi .entry $64 #21 .loop %v21
        $64 %v21 = phi .entry $64 #22 .loop %v22
        $64 %v22 = phi .entry $64 #23 .loop %v23
        $64 %v23 = phi .entry $64 #24 .loop %v24
        $64 %v24 = phi .entry $64 #25 .loop %v25
        $64 %v25 = phi .entry $64 #26 .loop %v26
        $64 %v26 = phi .entry $64 #27 .loop %v27
        $64 %v27 = phi .entry $64 #28 .loop %v28
        $64 %v28 = phi .entry $64 #29 .loop %v29
        $64 %v29 = phi .entry $64 #30 .loop %v30
        $64 %v30 = phi .entry $64 #31 .loop %v31
        $64 %v31 = phi .entry $64 #32 .loop %v32
        $64 %v32 = phi .entry $64 #33 .loop %v33
        $64 %v33 = phi .entry $64 #34 .loop %v34
        $64 %v34 = phi .entry $64 #35 .loop %v35
        $64 %v35 = phi .entry $64 #36 .loop %v0
        %n = sub %n $64 #1
        jp %n .loop
        put %v0
        put %v1
        put %v2
        put %v3
        put %v4
        put %v5
        put %v6
        put %v7
        put %v8
        put %v9
        put %v10
        put %v11
        put %v12
        put %v13
        put %v14
        put %v15
        put %v16
        put %v17
        put %v18
        put %v19
        put %v20
        put %v21
        put %v22
        put %v23
        put %v24
        put %v25
        put %v26
        put %v27
        put %v28
        put %v29
        put %v30
        put %v31
        put %v32
        put %v33
        put %v34
        put %v35
        ret %n
    }
  calls:
    - {function: f, arguments: [6], result: 0}
  output: "6\n7\n8\n9\n10\n11\n12\n13\n14\n15\n16\n17\n18\n19\n20\n21\n22\n23\n\
    24\n25\n26\n27\n28\n29\n30\n31\n32\n33\n34\n35\n36\n1\n2\n3\n4\n5\n"

- name: a spill is as wide as its value
  source: |
    func $32 @snprintf $64 %buffer $64 %size $64 %format ...
    const @format "%f\x00"

    func $64 @f $64 %wide $f64 %double $f32 %single $32 %word {
        $64 %buffer = slot $64 #32 $64 #1
        $64 %w0 = add %wide $64 #0
        $64 %w1 = add %wide $64 #1
        $64 %w2 = add %wide $64 #2
        $64 %w3 = add %wide $64 #3
        $64 %w4 = add %wide $64 #4
        $64 %w5 = add %wide $64 #5
        $64 %w6 = add %wide $64 #6
        $64 %w7 = add %wide $64 #7
        $64 %w8 = add %wide $64 #8
        $64 %w9 = add %wide $64 #9
        $64 %w10 = add %wide $64 #10
        $64 %w11 = add %wide $64 #11
        $64 %w12 = add %wide $64 #12
        $64 %w13 = add %wide $64 #13
        $32 %length = call @snprintf %buffer $64 #32 @format %double
        put %word
        $32 %singleBits = bitcast %single
        put %singleBits
        $64 %doubleBits = bitcast %double
        put %doubleBits
        %wide = add %wide %w0
        %wide = add %wide %w1
        %wide = add %wide %w2
        %wide = add %wide %w3
        %wide = add %wide %w4
        %wide = add %wide %w5
        %wide = add %wide %w6
        %wide = add %wide %w7
        %wide = add %wide %w8
        %wide = add %wide %w9
        %wide = add %wide %w10
        %wide = add %wide %w11
        %wide = add %wide %w12
        %wide = add %wide %w13
        ret %wide
    }
  calls:
    - {function: f, arguments: [0x100000000000, 0.1, 0.1, -5], result: 263882790666331}
  output: "-5\n1036831949\n4591870180066957722\n"

# On the first path the old values look dead, and the new ones need their places.
- name: a slot is not reused while a second return from setjmp may read it
  source: |
    func $32 @_setjmp $64 %buffer
    func @_longjmp $64 %buffer $32 %value
    var @buffer $64 ^128

    func $64 @same $64 %x {
        ret %x
    }

    func $64 @f $64 %x {
        $64 %old0 = mul %x $64 #1
        $64 %old1 = mul %x $64 #2
        $64 %old2 = mul %x $64 #3
        $64 %old3 = mul %x $64 #4
        $64 %old4 = mul %x $64 #5
        $64 %old5 = mul %x $64 #6
        $64 %old6 = mul %x $64 #7
        $64 %old7 = mul %x $64 #8
        $64 %old8 = mul %x $64 #9
        $64 %old9 = mul %x $64 #10
        $64 %old10 = mul %x $64 #11
        $64 %old11 = mul %x $64 #12
        $64 %old12 = mul %x $64 #13
        $64 %old13 = mul %x $64 #14
        $32 %second = call @_setjmp @buffer
        jnz %second .again
        $64 %new0 = call @same $64 #-1
        $64 %new1 = call @same $64 #-2
        $64 %new2 = call @same $64 #-3
        $64 %new3 = call @same $64 #-4
        $64 %new4 = call @same $64 #-5
        $64 %new5 = call @same $64 #-6
        $64 %new6 = call @same $64 #-7
        $64 %new7 = call @same $64 #-8
        $64 %new8 = call @same $64 #-9
        $64 %new9 = call @same $64 #-10
        $64 %new10 = call @same $64 #-11
        $64 %new11 = call @same $64 #-12
        $64 %new12 = call @same $64 #-13
        $64 %new13 = call @same $64 #-14
        %x = add %x %new0
        %x = add %x %new1
        %x = add %x %new2
        %x = add %x %new3
        %x = add %x %new4
        %x = add %x %new5
        %x = add %x %new6
        %x = add %x %new7
        %x = add %x %new8
        %x = add %x %new9
        %x = add %x %new10
        %x = add %x %new11
        %x = add %x %new12
        %x = add %x %new13
        put %x
        call @_longjmp @buffer $32 #1
        trap
    .again
        %old0 = add %old0 %old1
        %old0 = add %old0 %old2
        %old0 = add %old0 %old3
        %old0 = add %old0 %old4
        %old0 = add %old0 %old5
        %old0 = add %old0 %old6
        %old0 = add %old0 %old7
        %old0 = add %old0 %old8
        %old0 = add %old0 %old9
        %old0 = add %old0 %old10
        %old0 = add %old0 %old11
        %old0 = add %old0 %old12
        %old0 = add %old0 %old13
        ret %old0
    }
  calls:
    - {function: f, arguments: [1000], result: 105000}
  output: "895\n"

- name: a volatile slot has its latest value after longjmp
  source: |
    func $32 @_setjmp $64 %buffer
    func @_longjmp $64 %buffer $32 %value
    var @buffer $64 ^128

    func $32 @f {
        $64 %p = slot $64 #4 $64 #4
        store volatile %p $32 #1
        $32 %second = call @_setjmp @buffer
        jnz %second .again
        store volatile %p $32 #2
        call @_longjmp @buffer $32 #40
    .again
        $32 %r = load volatile %p
        %r = add %r %second
        ret %r
    }
  calls:
    - {function: f, result: 42}

- name: one value goes in every argument register, and arguments change places
  source: |
    func $64 @digits $64 %a $64 %b $64 %c $64 %d {
        %a = mul %a $64 #10
        %a = add %a %b
        %a = mul %a $64 #10
        %a = add %a %c
        %a = mul %a $64 #10
        %a = add %a %d
        ret %a
    }

    func $64 @f $64 %a $64 %b $64 %c $64 %d {
        $64 %r = call @digits %d %a %b %c
        put %r
        %r = call @digits %b %a %d %c
        put %r
        %r = call @digits %c %c %c %c
        ret %r
    }
  calls:
    - {function: f, arguments: [1, 2, 3, 4], result: 3333}
  output: "4123\n2143\n"

- name: a division and a shift spare the values in the registers that they need
  source: |
    func $64 @f $64 %a $64 %b $64 %c $64 %d {
        $64 %q = div %a %c
        $64 %m = urem %d %c
        $64 %s = shl %d %b
        $64 %t = sar %s %m
        put %a
        put %b
        put %c
        put %d
        put %q
        put %m
        put %s
        ret %t
    }
  calls:
    - {function: f, arguments: [-100, 3, 7, 30], result: 60}
  output: "-100\n3\n7\n30\n-14\n2\n240\n"
