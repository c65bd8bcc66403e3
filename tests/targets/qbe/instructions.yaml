# Instructions that do not map one to one.

- name: constants are bits that take the type of their place
  language: qbe
  source: |
    export function w $wrapped() {
    @start
        %r =w ceqw -1, 4294967295
        ret %r
    }
    export function d $bits() {
    @start
        %r =d add d_0.5, -4616189618054758400
        ret %r
    }
    export function w $single() {
    @start
        ret s_1
    }
    export function l $largest() {
    @start
        ret 18446744073709551615
    }
  calls:
    - {function: wrapped, result: 1}
    - {function: bits, result: -0.5}
    - {function: single, result: 0x3f800000}
    - {function: largest, result: -1}

- name: floats take every spelling
  language: qbe
  source: |
    export function d $infinite() {
    @start
        ret d_-inf
    }
    export function s $notANumber() {
    @start
        ret s_nan
    }
    export function s $overflow() {
    @start
        ret s_1e+99
    }
    export function d $hexadecimal() {
    @start
        ret d_0x1p-3
    }
    # Rounding to a double first would give 1.
    export function w $roundedOnce() {
    @start
        ret s_1.00000005960464477539062500001
    }
  calls:
    - {function: infinite, result: -inf}
    - {function: notANumber, result: nan}
    - {function: overflow, result: inf}
    - {function: hexadecimal, result: 0.125}
    - {function: roundedOnce, result: 0x3f800001}

- name: a symbol adapts to a word or float context
  language: qbe
  source: |
    data $a = { w 0 }
    export function w $f() {
    @start
        %address =l copy $a
    @next
        %viaPhi =s phi @start $a
        %low =w cast %viaPhi
        %whole =l cast $a
        %x =w ceqw %low, %address
        %y =w ceql %whole, %address
        %z =w ceqw $a, %address
        %r =w add %x, %y
        %r =w add %r, %z
        ret %r
    }
  calls:
    - {function: f, result: 3}

- name: narrow stores and loads touch only their bytes
  language: qbe
  source: |
    export function l $store(l %a) {
    @start
        %p =l alloc8 8
        storel 0, %p
        storeh %a, %p
        %q =l add %p, 3
        storeb 511, %q
        %r =l load %p
        ret %r
    }
    export function l $load(w %a) {
    @start
        %p =l alloc4 4
        storew %a, %p
        %sb =l loadsb %p
        %uh =l loaduh %p
        %sw =l loadw %p
        %uw =l loaduw %p
        %r =l add %sb, %uh
        %r =l add %r, %uw
        %r =l sub %r, %sw
        ret %r
    }
  calls:
    - {function: store, arguments: [0x1122334455], result: 0xff004455}
    - {function: load, arguments: [-2], result: 0x10000fffc}

- name: blit copies from its first operand to its second
  language: qbe
  source: |
    data $from = { b 1 2 3 4 }
    export function w $f() {
    @start
        %to =l alloc1 4
        storew 0, %to
        blit $from, %to, 3
        %r =w loadw %to
        ret %r
    }
  calls:
    - {function: f, result: 0x030201}

- name: an allocation outside the first block is new each time
  language: qbe
  source: |
    export function w $f() {
    @start
        %previous =l alloc2 2
        %n =w copy 2
        %same =w copy 0
    @loop
        %p =l alloc16 16
        %c =w ceql %p, %previous
        %same =w add %same, %c
        %previous =l copy %p
        %n =w sub %n, 1
        jnz %n, @loop, @end
    @end
        ret %same
    }
  ssa:
    lines: [slot, alloca]
  calls:
    - {function: f, result: 0}

- name: sub-word values keep only their low bits across a call
  language: qbe
  source: |
    function sh $sum(sb %a, ub %b, uh %c) {
    @start
        %a =w extsb %a
        %b =w extub %b
        %c =w extuh %c
        %r =w add %a, %b
        %r =w add %r, %c
        ret %r
    }
    export function w $f(l %x) {
    @start
        %r =sh call $sum(sb %x, ub %x, uh 98304)
        %r =w extsh %r
        ret %r
    }
  calls:
    - {function: f, arguments: [0x1ff], result: -32514}

- name: an environment, dots and a bare ret
  language: qbe
  source: |
    function l $add(env %e, w %unused, ...) {
    @start
        %list =l alloc8 32
        vastart %list
        %a =l vaarg %list
        %c =l vaarg %list
        %r =l add %e, %a
        %r =l add %r, %c
        ret %r
    }
    function w $nothing() {
    @start
        ret
    }
    export function l $f() {
    @start
        %ignored =w call $nothing()
        %r =l call $add(env 100, w 0, ..., l 20, l 3)
        jnz 1, @end, @never
    @never
        hlt
    @end
        ret %r
    }
  calls:
    - {function: f, result: 123}

- name: thread-local addresses serve as operands and as phi inputs
  language: qbe
  source: |
    export function w $f(w %c) {
    @start
        storew 5, thread $b
        jnz %c, @thread, @join
    @thread
    @join
        %p =l phi @start thread $a, @thread extern thread $b
        %q =l phi @start $plain, @thread $plain
        %x =w loadw %p
        %y =w loadw %q
        %r =w add %x, %y
        ret %r
    }
    thread data $a = { w 3 }
    thread data $b = { z 4 }
    data $plain = { w 10 }
  calls:
    - {function: f, arguments: [0], result: 13}
    - {function: f, arguments: [1], result: 15}
