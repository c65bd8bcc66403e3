# Where interpreted code meets C. Each case runs compiled too, which is the oracle.
- name: qsort calls a comparison back
  source: |
    func @qsort $64 $64 $64 $64
    var @numbers $32 ^4 { #30 #-5 #12 #7 }
    func $32 @compare $64 %a $64 %b {
        $32 %x = load %a
        $32 %y = load %b
        $32 %d = sub %x %y
        ret %d
    }
    func @main {
        call @qsort @numbers $64 #4 $64 #4 @compare
        $32 %first = load @numbers
        $32 %last = load @numbers +12
        put %first
        put %last
        ret
    }
  output: "-5\n30\n"

- name: longjmp leaves a callback and the C function around it, again and again
  source: |
    func @qsort $64 $64 $64 $64
    func $32 @_setjmp $64
    func @longjmp $64 $32
    var @buffer $64 ^64
    var @numbers $32 ^2
    var @count $32
    func $32 @compare $64 %a $64 %b {
        $32 %n = load @count
        %n = add %n $32 #1
        store @count %n
        call @longjmp @buffer %n
        trap
    }
    func @main {
        $32 %r = call @_setjmp @buffer
        $1 %done = eq %r $32 #3000
        jnz %done .end
        call @qsort @numbers $64 #2 $64 #4 @compare
    .end
        put %r
        ret
    }
  output: "3000\n"

- name: siglongjmp leaves a signal handler and unblocks the signal
  source: |
    func $64 @signal $32 $64
    func $32 @raise $32
    func $32 @__sigsetjmp $64 $32
    func @siglongjmp $64 $32
    var @buffer $64 ^64
    var @count $32
    func @handle $32 %signal {
        call @siglongjmp @buffer $32 #0
        ret
    }
    func @main {
        $64 %old = call @signal $32 #10 @handle
        $32 %r = call @__sigsetjmp @buffer $32 #1
        put %r
        $32 %n = load @count
        %n = add %n $32 #1
        store @count %n
        $1 %done = eq %n $32 #3
        jnz %done .end
        %r = call @raise $32 #10
    .end
        ret
    }
  output: "0\n1\n1\n"

- name: a thread has its own stack and thread-local data
  source: |
    func $32 @pthread_create $64 $64 $64 $64
    func $32 @pthread_join $64 $64
    thread var @own $64 #5
    func $64 @work $64 %amount {
        $64 %p = tlsaddr @own
        $64 %x = load %p
        %x = add %x %amount
        store %p %x
        ret %x
    }
    func @main {
        $64 %first = call @work $64 #100
        $64 %room = slot $64 #8 $64 #8
        $32 %e = call @pthread_create %room $64 #0 @work $64 #1
        $64 %thread = load %room
        %e = call @pthread_join %thread %room
        $64 %second = load %room
        put %first
        put %second
        ret
    }
  output: "105\n6\n"

- name: a variadic function hands its list to vprintf
  targets: [x86_64, aarch64]  # riscv64 passes the list itself, not its address
  source: |
    func $32 @vprintf $64 $64
    const @format "%d %g %s\n\0"
    const @word "word\0"
    func @say $64 %format ... {
        $64 %list = slot $64 #32 $64 #8
        vastart %list
        $32 %n = call @vprintf %format %list
        ret
    }
    func @main {
        call @say @format ... $32 #-3 $f64 #1.5 @word
        ret
    }
  output: "-3 1.5 word\n"

- name: C returns a struct in registers
  source: |
    type $division { $64 $64 }
    func $division @ldiv $64 $64
    func $64 @remainder $64 %a $64 %b {
        $64 %p = call @ldiv %a %b
        %p = add %p $64 #8
        $64 %r = load %p
        ret %r
    }
  calls:
    - {function: remainder, arguments: [47, 10], result: 7}

- name: a call that spells a signature otherwise than its callee follows the convention
  targets: [x86_64]
  source: |
    type $mixed { union { $f32 ^2 $32 } $f64 }
    type $large { $64 ^3 }
    const @m { $64 #40 $f64 #2 }
    const @l $large { { #1 #2 #300 } }
    func $f64 $64 @scalars $f64 %x $64 %a $64 %b $64 %c $64 %d $64 %e $64 %i $f64 %y {
        $f64 %sum = add %x %y
        ret %sum %i
    }
    func $f64 $64 @lastRegister {
        $f64 %f $64 %i = call unchecked @scalars $64 #1 $64 #2 $64 #3 $64 #4 $64 #5 $f64 #0.5 $mixed @m
        ret %f %i
    }
    func $large @echo $f64 %x $large %value {
        ret %value
    }
    func $64 @inMemory {
        $64 %room = slot $64 #24 $64 #8
        $64 %p = call unchecked @echo %room $large @l $f64 #0
        %p = add %p $64 #16
        $64 %r = load %p
        ret %r
    }
    func $64 @seventh $64 %first ... {
        $64 %list = slot $64 #32 $64 #8
        vastart %list
        $64 %n = $64 #7
    .next
        $64 %x = vaarg %list
        %n = sub %n $64 #1
        jp %n .next
        $f64 %f = vaarg %list
        $64 %i = ftos %f
        %x = add %x %i
        ret %x
    }
    func $64 @variadic {
        $64 %r = call unchecked @seventh $f64 #100 $64 #0 ... $64 #1 $64 #2 $64 #3 $64 #4 $64 #5 $64 #6 $64 #7
        ret %r
    }
  calls:
    - {function: lastRegister, result: [2.5, 40]}
    - {function: inMemory, result: 300}
    - {function: variadic, result: 107}
