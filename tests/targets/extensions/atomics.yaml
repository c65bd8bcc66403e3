- name: cas of 8 bits swaps only what it expects, at each place, and spares its neighbours
  source: |
    align #8 var @cell $64 ^2
    func $64 @word $64 %at $8 %expected $8 %new {
        store @cell $64 #0x8182838485868788
        $64 %p = add @cell %at
        fence
        $8 %old = cas %p %expected %new
        $64 %all = load @cell
        ret %all
    }
    func $8 @old $64 %at $8 %expected {
        store @cell $64 #0x8182838485868788
        $64 %p = add @cell %at
        $8 %old = cas %p %expected $8 #0
        ret %old
    }
    func $8 @from_zero $64 %dirty {
        store @cell +8 $64 #0
        $8 %zero = trunc %dirty
        $8 %old = cas @cell +8 %zero $8 #-2
        %old = cas @cell +8 $8 #0 $8 #7
        %old = cas @cell +8 %old %old
        ret %old
    }
  calls:
    - {function: word, arguments: [0, 0x88, 0xf8], result: 0x81828384858687f8}
    - {function: word, arguments: [0, 0x8, 0xf8], result: 0x8182838485868788}
    - {function: old, arguments: [0, 0x1], result: 0x88}
    - {function: word, arguments: [1, 0x87, 0xf8], result: 0x818283848586f888}
    - {function: word, arguments: [1, 0x7, 0xf8], result: 0x8182838485868788}
    - {function: old, arguments: [1, 0x87], result: 0x87}
    - {function: word, arguments: [3, 0x85, 0xf8], result: 0x81828384f8868788}
    - {function: word, arguments: [3, 0x5, 0xf8], result: 0x8182838485868788}
    - {function: old, arguments: [3, 0x85], result: 0x85}
    - {function: word, arguments: [7, 0x81, 0xf8], result: 0xf882838485868788}
    - {function: word, arguments: [7, 0x1, 0xf8], result: 0x8182838485868788}
    - {function: old, arguments: [7, 0x81], result: 0x81}
    - {function: from_zero, arguments: [0xffffffffffffff00], result: -2}
- name: cas of 16 bits swaps only what it expects, at each place, and spares its neighbours
  source: |
    align #8 var @cell $64 ^2
    func $64 @word $64 %at $16 %expected $16 %new {
        store @cell $64 #0x8182838485868788
        $64 %p = add @cell %at
        fence
        $16 %old = cas %p %expected %new
        $64 %all = load @cell
        ret %all
    }
    func $16 @old $64 %at $16 %expected {
        store @cell $64 #0x8182838485868788
        $64 %p = add @cell %at
        $16 %old = cas %p %expected $16 #0
        ret %old
    }
    func $16 @from_zero $64 %dirty {
        store @cell +8 $64 #0
        $16 %zero = trunc %dirty
        $16 %old = cas @cell +8 %zero $16 #-2
        %old = cas @cell +8 $16 #0 $16 #7
        %old = cas @cell +8 %old %old
        ret %old
    }
  calls:
    - {function: word, arguments: [0, 0x8788, 0xf7f8], result: 0x818283848586f7f8}
    - {function: word, arguments: [0, 0x788, 0xf7f8], result: 0x8182838485868788}
    - {function: old, arguments: [0, 0x1], result: 0x8788}
    - {function: word, arguments: [2, 0x8586, 0xf7f8], result: 0x81828384f7f88788}
    - {function: word, arguments: [2, 0x586, 0xf7f8], result: 0x8182838485868788}
    - {function: old, arguments: [2, 0x8586], result: 0x8586}
    - {function: word, arguments: [6, 0x8182, 0xf7f8], result: 0xf7f8838485868788}
    - {function: word, arguments: [6, 0x182, 0xf7f8], result: 0x8182838485868788}
    - {function: old, arguments: [6, 0x8182], result: 0x8182}
    - {function: from_zero, arguments: [0xffffffffffff0000], result: -2}
- name: cas of 32 bits swaps only what it expects, at each place, and spares its neighbours
  source: |
    align #8 var @cell $64 ^2
    func $64 @word $64 %at $32 %expected $32 %new {
        store @cell $64 #0x8182838485868788
        $64 %p = add @cell %at
        fence
        $32 %old = cas %p %expected %new
        $64 %all = load @cell
        ret %all
    }
    func $32 @old $64 %at $32 %expected {
        store @cell $64 #0x8182838485868788
        $64 %p = add @cell %at
        $32 %old = cas %p %expected $32 #0
        ret %old
    }
    func $32 @from_zero $64 %dirty {
        store @cell +8 $64 #0
        $32 %zero = trunc %dirty
        $32 %old = cas @cell +8 %zero $32 #-2
        %old = cas @cell +8 $32 #0 $32 #7
        %old = cas @cell +8 %old %old
        ret %old
    }
  calls:
    - {function: word, arguments: [0, 0x85868788, 0xf5f6f7f8], result: 0x81828384f5f6f7f8}
    - {function: word, arguments: [0, 0x5868788, 0xf5f6f7f8], result: 0x8182838485868788}
    - {function: old, arguments: [0, 0x1], result: 0x85868788}
    - {function: word, arguments: [4, 0x81828384, 0xf5f6f7f8], result: 0xf5f6f7f885868788}
    - {function: word, arguments: [4, 0x1828384, 0xf5f6f7f8], result: 0x8182838485868788}
    - {function: old, arguments: [4, 0x81828384], result: 0x81828384}
    - {function: from_zero, arguments: [0xffffffff00000000], result: -2}
- name: cas of 64 bits swaps only what it expects, at each place, and spares its neighbours
  source: |
    align #8 var @cell $64 ^2
    func $64 @word $64 %at $64 %expected $64 %new {
        store @cell $64 #0x8182838485868788
        $64 %p = add @cell %at
        fence
        $64 %old = cas %p %expected %new
        $64 %all = load @cell
        ret %all
    }
    func $64 @old $64 %at $64 %expected {
        store @cell $64 #0x8182838485868788
        $64 %p = add @cell %at
        $64 %old = cas %p %expected $64 #0
        ret %old
    }
    func $64 @from_zero $64 %dirty {
        store @cell +8 $64 #0
        $64 %zero = %dirty
        $64 %old = cas @cell +8 %zero $64 #-2
        %old = cas @cell +8 $64 #0 $64 #7
        %old = cas @cell +8 %old %old
        ret %old
    }
  calls:
    - {function: word, arguments: [0, 0x8182838485868788, 0xf1f2f3f4f5f6f7f8], result: 0xf1f2f3f4f5f6f7f8}
    - {function: word, arguments: [0, 0x182838485868788, 0xf1f2f3f4f5f6f7f8], result: 0x8182838485868788}
    - {function: old, arguments: [0, 0x1], result: 0x8182838485868788}
    - {function: from_zero, arguments: [0x0], result: -2}
- name: two threads that count with cas lose nothing
  source: |
    func $32 @pthread_create $64 $64 $64 $64
    func $32 @pthread_join $64 $64
    align #4 var @counts $16 ^2
    var @total $64
    func $64 @count $64 %unused {
        $32 %left = $32 #30000
    .narrow
        $16 %seen = load volatile @counts +2
        $16 %next = add %seen $16 #1
        $16 %old = cas @counts +2 %seen %next
        $32 %lost = ne %old %seen
        jnz %lost .narrow
    .wide
        $64 %before = load volatile @total
        $64 %after = add %before $64 #1
        $64 %found = cas @total %before %after
        %lost = ne %found %before
        jnz %lost .wide
        %left = sub %left $32 #1
        jp %left .narrow
        ret $64 #0
    }
    func @main {
        $64 %place = slot $64 #8 $64 #8
        $32 %status = call @pthread_create %place $64 #0 @count $64 #0
        $64 %nothing = call @count $64 #0
        $64 %thread = load %place
        %status = call @pthread_join %thread $64 #0
        $32 %both = load @counts
        %both = shr %both $32 #16
        put %both
        $64 %total = load @total
        put %total
        ret
    }
  output: "60000\n60000\n"
- name: a fence stays
  source: |
    func @f {
        fence
        ret
    }
  assembly:
    x86_64: {lines: [mfence]}
    aarch64: {lines: [dmb ish]}
    riscv64: {lines: [fence]}
- name: cas of an odd width
  source: |
    func @f $64 %p $24 %x {
        %x = cas %p %x %x
        ret
    }
  error: {line: 2, text: "needs $8, $16, $32 or $64"}
