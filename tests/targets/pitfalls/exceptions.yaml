# Mistakes that are known to be made with unwind edges. @raise throws its argument as a C++ long, unless that is 0.

- name: the pad reads more values than calls preserve
  source: |
    extern @_ZTIl
    extern @__gxx_personality_v0
    func $64 @__cxa_allocate_exception $64
    func @__cxa_throw $64 $64 $64
    func $64 @__cxa_begin_catch $64
    func @__cxa_end_catch
    noinline func $64 @raise $64 %n {
        jz %n .done
        $64 %object = call @__cxa_allocate_exception $64 #8
        store %object %n
        call @__cxa_throw %object @_ZTIl $64 #0
    .done
        ret $64 #100
    }
    local func $64 @take $64 %exception {
        $64 %object = call @__cxa_begin_catch %exception
        $64 %n = load %object
        call @__cxa_end_catch
        ret %n
    }
    func $64 @f $64 %n $f64 %x {
        $64 %a0 = mul %n $64 #1
        $64 %a1 = mul %n $64 #2
        $64 %a2 = mul %n $64 #3
        $64 %a3 = mul %n $64 #4
        $64 %a4 = mul %n $64 #5
        $64 %a5 = mul %n $64 #6
        $64 %a6 = mul %n $64 #7
        $64 %a7 = mul %n $64 #8
        $64 %a8 = mul %n $64 #9
        $64 %a9 = mul %n $64 #10
        $64 %a10 = mul %n $64 #11
        $64 %a11 = mul %n $64 #12
        $64 %a12 = mul %n $64 #13
        $64 %a13 = mul %n $64 #14
        $f64 %x0 = add %x $f64 #1.0
        $f64 %x1 = add %x $f64 #2.0
        $f64 %x2 = add %x $f64 #3.0
        $f64 %x3 = add %x $f64 #4.0
        $f64 %x4 = add %x $f64 #5.0
        $f64 %x5 = add %x $f64 #6.0
        $f64 %x6 = add %x $f64 #7.0
        $f64 %x7 = add %x $f64 #8.0
        $f64 %x8 = add %x $f64 #9.0
        $f64 %x9 = add %x $f64 #10.0
        $f64 %x10 = add %x $f64 #11.0
        $f64 %x11 = add %x $f64 #12.0
        $f64 %x12 = add %x $f64 #13.0
        $f64 %x13 = add %x $f64 #14.0
        barrier %a0 %x0 %a1 %x1 %a2 %x2 %a3 %x3 %a4 %x4 %a5 %x5 %a6 %x6 %a7 %x7 %a8 %x8 %a9 %x9 %a10 %x10 %a11 %x11 %a12 %x12 %a13 %x13
        $64 %unused = invoke @raise %n .done .pad
    .done
        ret $64 #-1
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch null
        %n = add %n %a0
        %n = add %n %a1
        %n = add %n %a2
        %n = add %n %a3
        %n = add %n %a4
        %n = add %n %a5
        %n = add %n %a6
        %n = add %n %a7
        %n = add %n %a8
        %n = add %n %a9
        %n = add %n %a10
        %n = add %n %a11
        %n = add %n %a12
        %n = add %n %a13
        %x = add %x %x0
        %x = add %x %x1
        %x = add %x %x2
        %x = add %x %x3
        %x = add %x %x4
        %x = add %x %x5
        %x = add %x %x6
        %x = add %x %x7
        %x = add %x %x8
        %x = add %x %x9
        %x = add %x %x10
        %x = add %x %x11
        %x = add %x %x12
        %x = add %x %x13
        $64 %unused = call @take %e
        $64 %whole = ftos %x
        %n = add %n %whole
        ret %n
    }
  calls:
    - {function: f, arguments: [0, 0.5], result: -1}
    - {function: f, arguments: [3, 0.5], result: 430}

- name: the pad sees each value as it was at the call that threw
  source: |
    extern @_ZTIl
    extern @__gxx_personality_v0
    func $64 @__cxa_allocate_exception $64
    func @__cxa_throw $64 $64 $64
    func $64 @__cxa_begin_catch $64
    func @__cxa_end_catch
    noinline func $64 @raise $64 %n {
        jz %n .done
        $64 %object = call @__cxa_allocate_exception $64 #8
        store %object %n
        call @__cxa_throw %object @_ZTIl $64 #0
    .done
        ret $64 #100
    }
    local func $64 @take $64 %exception {
        $64 %object = call @__cxa_begin_catch %exception
        $64 %n = load %object
        call @__cxa_end_catch
        ret %n
    }
    func $64 @f $64 %which {
        $64 %step = $64 #0
        $64 %r = $64 #7
    .loop
        %step = add %step $64 #1
        $64 %due = eq %step %which
        %r = invoke @raise %due .next .pad
    .next
        %r = add %r %step
        %step = add %step $64 #1
        %due = eq %step %which
        $64 %unused = invoke @raise %due .last .pad
    .last
        $1 %more = lt %step $64 #6
        jnz %more .loop
        ret %r
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch null
        $64 %unused = call @take %e
        %step = mul %step $64 #1000
        %r = add %r %step
        ret %r
    }
  calls:
    - {function: f, arguments: [1], result: 1007}
    - {function: f, arguments: [2], result: 2101}
    - {function: f, arguments: [3], result: 3101}
    - {function: f, arguments: [6], result: 6105}
    - {function: f, arguments: [9], result: 105}

- name: a pad in a function whose first exit needs no frame
  source: |
    extern @_ZTIl
    extern @__gxx_personality_v0
    func $64 @__cxa_allocate_exception $64
    func @__cxa_throw $64 $64 $64
    func $64 @__cxa_begin_catch $64
    func @__cxa_end_catch
    noinline func $64 @raise $64 %n {
        jz %n .done
        $64 %object = call @__cxa_allocate_exception $64 #8
        store %object %n
        call @__cxa_throw %object @_ZTIl $64 #0
    .done
        ret $64 #100
    }
    local func $64 @take $64 %exception {
        $64 %object = call @__cxa_begin_catch %exception
        $64 %n = load %object
        call @__cxa_end_catch
        ret %n
    }
    func $64 @f $64 %n $64 %kept {
        jn %n .early
        $64 %r = invoke @raise %n .done .pad
    .done
        ret %r
    .early
        ret %kept
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch null
        %r = call @take %e
        %r = add %r %kept
        ret %r
    }
  calls:
    - {function: f, arguments: [-1, 40], result: 40}
    - {function: f, arguments: [0, 40], result: 100}
    - {function: f, arguments: [2, 40], result: 42}

- name: a pad after an alloca, with stack arguments and an over-aligned slot
  source: |
    extern @_ZTIl
    extern @__gxx_personality_v0
    func $64 @__cxa_allocate_exception $64
    func @__cxa_throw $64 $64 $64
    func $64 @__cxa_begin_catch $64
    func @__cxa_end_catch
    noinline func $64 @raise $64 %n {
        jz %n .done
        $64 %object = call @__cxa_allocate_exception $64 #8
        store %object %n
        call @__cxa_throw %object @_ZTIl $64 #0
    .done
        ret $64 #100
    }
    local func $64 @take $64 %exception {
        $64 %object = call @__cxa_begin_catch %exception
        $64 %n = load %object
        call @__cxa_end_catch
        ret %n
    }
    noinline func $64 @many $64 %a $64 %b $64 %c $64 %d $64 %e $64 %f $64 %g $64 %h $64 %i $64 %j {
        $64 %r = call @raise %j
        ret %r
    }
    func $64 @f $64 %size {
        $64 %slot = slot $64 #64 $64 #64
        $64 %room = alloca %size $64 #16
        store volatile %slot $64 #20
        store volatile %room $64 #300
        $64 %r = invoke @many %room %slot %size %size %size %size %size %size %size %size .done .pad
    .done
        ret %r
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch null
        $64 %more = alloca %size $64 #16
        store volatile %more $64 #4000
        %r = call @take %e
        $64 %x = load volatile %slot
        %r = add %r %x
        %x = load volatile %room
        %r = add %r %x
        %x = load volatile %more
        %r = add %r %x
        ret %r
    }
  calls:
    - {function: f, arguments: [8], result: 4328}
    - {function: f, arguments: [50000], result: 54320}

- name: an inlined alloca is freed when it unwinds
  source: |
    extern @_ZTIl
    extern @__gxx_personality_v0
    func $64 @__cxa_allocate_exception $64
    func @__cxa_throw $64 $64 $64
    func $64 @__cxa_begin_catch $64
    func @__cxa_end_catch
    noinline func $64 @raise $64 %n {
        jz %n .done
        $64 %object = call @__cxa_allocate_exception $64 #8
        store %object %n
        call @__cxa_throw %object @_ZTIl $64 #0
    .done
        ret $64 #100
    }
    local func $64 @take $64 %exception {
        $64 %object = call @__cxa_begin_catch %exception
        $64 %n = load %object
        call @__cxa_end_catch
        ret %n
    }
    local alwaysinline func @deep $64 %size {
        $64 %room = alloca %size $64 #16
        store volatile %room %size
        $64 %unused = call @raise %size
        ret
    }
    func $64 @f $64 %size $64 %n {
        $64 %total = $64 #0
    .loop
        invoke @deep %size .done .pad
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch null
        $64 %x = call @take %e
        %total = add %total %x
        %n = sub %n $64 #1
        jp %n .loop
    .done
        ret %total
    }
  calls:
    - {function: f, arguments: [1000000, 500], result: 500000000}

- name: an invoke that is inlined at another keeps the clauses of both
  source: |
    extern @_ZTIl
    extern @__gxx_personality_v0
    func $64 @__cxa_allocate_exception $64
    func @__cxa_throw $64 $64 $64
    func $64 @__cxa_begin_catch $64
    func @__cxa_end_catch
    noinline func $64 @raise $64 %n {
        jz %n .done
        $64 %object = call @__cxa_allocate_exception $64 #8
        store %object %n
        call @__cxa_throw %object @_ZTIl $64 #0
    .done
        ret $64 #100
    }
    local func $64 @take $64 %exception {
        $64 %object = call @__cxa_begin_catch %exception
        $64 %n = load %object
        call @__cxa_end_catch
        ret %n
    }
    extern @_ZTIi
    local alwaysinline func $64 @inner $64 %n {
        $64 %r = invoke @raise %n .done .pad
    .done
        %r = call @raise %r
        ret %r
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch @_ZTIi
        $32 %int = typeid @_ZTIi
        $1 %mine = eq %s %int
        jz %mine .other
        ret $64 #-1
    .other
        resume %e %s
    }
    local alwaysinline func $64 @middle $64 %n {
        $64 %r = invoke @inner %n .done .pad
    .done
        ret %r
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 cleanup
        put %n
        resume %e %s
    }
    func $64 @f $64 %n {
        $64 %r = invoke @middle %n .done .pad
    .done
        ret $64 #-2
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch @_ZTIi catch @_ZTIl
        $32 %long = typeid @_ZTIl
        $1 %mine = eq %s %long
        jz %mine .other
        %r = call @take %e
        ret %r
    .other
        resume %e %s
    }
  calls:
    - {function: f, arguments: [5], result: 5}
    - {function: f, arguments: [0], result: 100}
  output: "5\n0\n"

- name: a call between two invokes lets its exception pass
  source: |
    extern @_ZTIl
    extern @__gxx_personality_v0
    func $64 @__cxa_allocate_exception $64
    func @__cxa_throw $64 $64 $64
    func $64 @__cxa_begin_catch $64
    func @__cxa_end_catch
    noinline func $64 @raise $64 %n {
        jz %n .done
        $64 %object = call @__cxa_allocate_exception $64 #8
        store %object %n
        call @__cxa_throw %object @_ZTIl $64 #0
    .done
        ret $64 #100
    }
    local func $64 @take $64 %exception {
        $64 %object = call @__cxa_begin_catch %exception
        $64 %n = load %object
        call @__cxa_end_catch
        ret %n
    }
    noinline func $64 @g $64 %n {
        $64 %unused = invoke @raise $64 #0 .second .pad
    .second
        $64 %unused = call @raise %n
        $64 %unused = invoke @raise $64 #0 .done .pad
    .done
        ret $64 #-1
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch null
        ret $64 #-2
    }
    func $64 @f $64 %n {
        $64 %r = invoke @g %n .done .pad
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch null
        %r = call @take %e
    .done
        ret %r
    }
  calls:
    - {function: f, arguments: [0], result: -1}
    - {function: f, arguments: [9], result: 9}

- name: a filter stops the types that it does not list
  source: |
    extern @_ZTIl
    extern @__gxx_personality_v0
    func $64 @__cxa_allocate_exception $64
    func @__cxa_throw $64 $64 $64
    func $64 @__cxa_begin_catch $64
    func @__cxa_end_catch
    noinline func $64 @raise $64 %n {
        jz %n .done
        $64 %object = call @__cxa_allocate_exception $64 #8
        store %object %n
        call @__cxa_throw %object @_ZTIl $64 #0
    .done
        ret $64 #100
    }
    local func $64 @take $64 %exception {
        $64 %object = call @__cxa_begin_catch %exception
        $64 %n = load %object
        call @__cxa_end_catch
        ret %n
    }
    extern @_ZTIi
    func $64 @f $32 %which {
        switch %which .none $32 #1 .listed $32 #2 .unlisted
    .none
        $64 %unused = invoke @raise $64 #1 .done .empty
    .listed
        $64 %unused = invoke @raise $64 #1 .done .both
    .unlisted
        $64 %unused = invoke @raise $64 #1 .done .int
    .done
        trap
    .empty
        $64 %e $32 %s = landingpad @__gxx_personality_v0 filter
        j .landed
    .both
        %e %s = landingpad @__gxx_personality_v0 filter @_ZTIi @_ZTIl catch null
        j .landed
    .int
        %e %s = landingpad @__gxx_personality_v0 filter @_ZTIi catch null
    .landed
        $64 %unused = call @take %e
        $64 %isFiltered = lt %s $32 #0
        ret %isFiltered
    }
  calls:
    - {function: f, arguments: [0], result: 1}
    - {function: f, arguments: [1], result: 0}
    - {function: f, arguments: [2], result: 1}

- name: a constant of a loop is built before the invoke that leads to it
  source: |
    extern @_ZTIl
    extern @__gxx_personality_v0
    func $64 @__cxa_allocate_exception $64
    func @__cxa_throw $64 $64 $64
    func $64 @__cxa_begin_catch $64
    func @__cxa_end_catch
    noinline func $64 @raise $64 %n {
        jz %n .done
        $64 %object = call @__cxa_allocate_exception $64 #8
        store %object %n
        call @__cxa_throw %object @_ZTIl $64 #0
    .done
        ret $64 #100
    }
    local func $64 @take $64 %exception {
        $64 %object = call @__cxa_begin_catch %exception
        $64 %n = load %object
        call @__cxa_end_catch
        ret %n
    }
    func $64 @f $64 %n {
        $64 %x = invoke @raise %n .loop .pad
    .pad
        $64 %e $32 %s = landingpad @__gxx_personality_v0 catch null
        %x = call @take %e
    .loop
        %x = xor %x $64 #0x123456789abc
        %x = add %x $64 #1
        %n = sub %n $64 #1
        jp %n .loop
        ret %x
    }
  calls:
    - {function: f, arguments: [0], result: 0x123456789ad9}
    - {function: f, arguments: [1], result: 0x123456789abe}
