# Frames, offsets and addresses beyond the reach of an immediate. Long branches are generated, in
# tests/programs/generated_code_test.cpp.

- name: offsets in a frame pass the reach of each immediate
  source: |
    func $64 @read $64 %base $64 %offset {
        $64 %at = add %base %offset
        $64 %v = load %at
        put %v
        ret %v
    }

    func $64 @f $64 %p0 $64 %p1 $64 %p2 $64 %p3 $64 %p4 $64 %p5 $64 %p6 $64 %p7 $64 %p8 $64 %p9 {
        $64 %frame = slot $64 #1048584 $64 #8
        $64 %at120 = add %frame $64 #120
        store %at120 $64 #120
        $64 %at128 = add %frame $64 #128
        store %at128 $64 #128
        $64 %at2040 = add %frame $64 #2040
        store %at2040 $64 #2040
        $64 %at2048 = add %frame $64 #2048
        store %at2048 $64 #2048
        $64 %at4096 = add %frame $64 #4096
        store %at4096 $64 #4096
        $64 %at32760 = add %frame $64 #32760
        store %at32760 $64 #32760
        $64 %at32768 = add %frame $64 #32768
        store %at32768 $64 #32768
        $64 %at1048576 = add %frame $64 #1048576
        store %at1048576 $64 #1048576
        $64 %v = call @read %frame $64 #120
        $64 %v = call @read %frame $64 #128
        $64 %v = call @read %frame $64 #2040
        $64 %v = call @read %frame $64 #2048
        $64 %v = call @read %frame $64 #4096
        $64 %v = call @read %frame $64 #32760
        $64 %v = call @read %frame $64 #32768
        $64 %v = call @read %frame $64 #1048576
        %v = add %v %p9
        ret %v
    }
  calls:
    - {function: f, arguments: [0, 0, 0, 0, 0, 0, 0, 0, 0, 4], result: 1048580}
  output: "120\n128\n2040\n2048\n4096\n32760\n32768\n1048576\n"

# The main thread's stack is too small for it.
- name: a frame is larger than 16 MiB
  source: |
    func $32 @pthread_attr_init $64 %attributes
    func $32 @pthread_attr_setstacksize $64 %attributes $64 %size
    func $32 @pthread_create $64 %thread $64 %attributes $64 %start $64 %argument
    func $32 @pthread_join $64 %thread $64 %result

    func $64 @read $64 %base $64 %offset {
        $64 %at = add %base %offset
        $64 %v = load %at
        put %v
        ret %v
    }

    func $64 @deep $64 %x {
        $64 %before = slot $64 #8 $64 #8
        $64 %frame = slot $64 #17000008 $64 #8
        $64 %after = slot $64 #8 $64 #8
        store %before $64 #1
        store %after $64 #2
        $64 %at17000000 = add %frame $64 #17000000
        store %at17000000 $64 #17000000
        $64 %v = call @read %before $64 #0
        %v = call @read %after $64 #0
        %v = call @read %frame $64 #17000000
        %v = add %v %x
        ret %v
    }

    func $64 @f {
        $64 %attributes = slot $64 #128 $64 #16
        $64 %cell = slot $64 #8 $64 #8
        $32 %e = call @pthread_attr_init %attributes
        %e = call @pthread_attr_setstacksize %attributes $64 #33554432
        %e = call @pthread_create %cell %attributes @deep $64 #5
        $64 %thread = load %cell
        %e = call @pthread_join %thread %cell
        $64 %r = load %cell
        ret %r
    }
  calls:
    - {function: f, result: 17000005}
  output: "1\n2\n17000000\n"

- name: displacements pass 32 bits
  source: |
    var @cell $64

    func @f $64 %zero {
        $64 %home = add @cell %zero
        $64 %base = sub %home $64 #-129
        $64 %at = add %base $64 #-129
        store %at $64 #-129
        $64 %v = load @cell
        put %v
        $64 %base = sub %home $64 #-2049
        $64 %at = add %base $64 #-2049
        store %at $64 #-2049
        $64 %v = load @cell
        put %v
        $64 %base = sub %home $64 #-4097
        $64 %at = add %base $64 #-4097
        store %at $64 #-4097
        $64 %v = load @cell
        put %v
        $64 %base = sub %home $64 #16777216
        $64 %at = add %base $64 #16777216
        store %at $64 #16777216
        $64 %v = load @cell
        put %v
        $64 %base = sub %home $64 #2147483647
        $64 %at = add %base $64 #2147483647
        store %at $64 #2147483647
        $64 %v = load @cell
        put %v
        $64 %base = sub %home $64 #2147483648
        $64 %at = add %base $64 #2147483648
        store %at $64 #2147483648
        $64 %v = load @cell
        put %v
        $64 %base = sub %home $64 #-2147483648
        $64 %at = add %base $64 #-2147483648
        store %at $64 #-2147483648
        $64 %v = load @cell
        put %v
        $64 %base = sub %home $64 #-2147483649
        $64 %at = add %base $64 #-2147483649
        store %at $64 #-2147483649
        $64 %v = load @cell
        put %v
        $64 %base = sub %home $64 #1099511627776
        $64 %at = add %base $64 #1099511627776
        store %at $64 #1099511627776
        $64 %v = load @cell
        put %v
        ret
    }
  calls:
    - {function: f, arguments: [0]}
  output: "-129\n-2049\n-4097\n16777216\n2147483647\n2147483648\n-2147483648\n-2147483649\n1099511627776\n"

- name: the address of a global has an offset of more than 32 bits
  source: |
    var @cell $64 #9

    func $64 @f $64 %back {
        $64 %far = add @cell $64 #0x300000000
        $64 %at = sub %far %back
        $64 %r = load %at
        ret %r
    }
  calls:
    - {function: f, arguments: [0x300000000], result: 9}

- name: an offset in a global passes 16 MiB
  source: |
    local var @big $8 ^20000008

    func $64 @read $64 %base $64 %offset {
        $64 %at = add %base %offset
        $64 %v = load %at
        put %v
        ret %v
    }

    func @main {
        $64 %at20000000 = add @big $64 #20000000
        store %at20000000 $64 #20000000
        $64 %v = call @read @big $64 #20000000
        ret
    }
  output: "20000000\n"

- name: a function and a datum of libc are reached wherever they lie
  source: |
    extern @stdout
    func $32 @fputs $64 %text $64 %stream
    const @text "far\n\x00"
    const @table { @fputs @stdout }

    func @main {
        $64 %stream = load @stdout
        $32 %n = call @fputs @text %stream
        $64 %callee = load @table
        $64 %second = add @table $64 #8
        $64 %datum = load %second
        %stream = load %datum
        %n = call %callee @text %stream
        $8 %same = eq %callee @fputs
        put %same
        ret
    }
  output: "far\nfar\n1\n"
