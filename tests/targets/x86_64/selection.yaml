- name: address arithmetic folds into the access
  targets: [x86_64]
  source: |
    local const @table $32 ^4 { #10 #20 #30 #40 }
    func $32 @at $64 %base $64 %i {
        $64 %offset = mul %i $64 #4
        $64 %p = add %base %offset
        %p = add %p $64 #8
        $32 %x = load %p
        ret %x
    }
    func $32 @f $64 %i {
        $32 %x = call @at @table %i
        ret %x
    }
  assembly:
    x86_64:
      lines: ["movl 8(%rdi,%rsi,4), %eax", "leaq table(%rip)"]
      absent: [imul, shl]
  calls:
    - {function: f, arguments: [1], result: 40}
    - {function: f, arguments: [-2], result: 10}

- name: a comparison fuses with its branch and takes an immediate
  targets: [x86_64]
  source: |
    func $32 @f $32 %x {
        $32 %small = lt %x $32 #100
        jz %small .large
        ret $32 #1
    .large
        ret $32 #2
    }
  assembly:
    x86_64:
      lines: ["cmpl $100, %edi", jge]
      absent: [setl, test]
  calls:
    - {function: f, arguments: [99], result: 1}
    - {function: f, arguments: [100], result: 2}

- name: a load does not fold past a store
  source: |
    var @cell $64 #5
    func $64 @f $64 %x {
        $64 %old = load @cell
        store @cell %x
        $64 %sum = add %x %old
        ret %sum
    }
  calls:
    - {function: f, arguments: [100], result: 105}
    - {function: f, arguments: [1], result: 101}

- name: a loop keeps its variables in registers
  targets: [x86_64]
  source: |
    func $64 @f $64 %n {
        $64 %sum = slot $64 #8 $64 #8
        store %sum $64 #0
    .loop
        $64 %old = load %sum
        $64 %new = add %old %n
        store %sum %new
        %n = sub %n $64 #1
        jp %n .loop
        $64 %result = load %sum
        ret %result
    }
  assembly:
    x86_64:
      absent: [rsp, rbp]
  calls:
    - {function: f, arguments: [10], result: 55}

- name: two bytes are compared without extending them
  targets: [x86_64]
  source: |
    local const @bytes $8 ^2 { #200 #100 }
    func $32 @below $64 %p $8 %b {
        $8 %a = load %p
        $32 %x = zext %a
        $32 %y = zext %b
        $32 %r = lt %x %y
        ret %r
    }
    func $32 @less $64 %p $8 %a {
        $8 %b = load %p
        $32 %r = lt %a %b
        ret %r
    }
    func $32 $32 @f $64 %i $8 %byte {
        $64 %p = add @bytes %i
        $32 %below = call @below %p %byte
        $32 %less = call @less %p %byte
        ret %below %less
    }
  assembly:
    x86_64:
      lines: ["cmpb (%rdi), %sil", seta, "cmpb (%rdi), %sil", setl]
  calls:
    - {function: f, arguments: [0, 100], result: [0, 0]}
    - {function: f, arguments: [0, 200], result: [0, 0]}
    - {function: f, arguments: [0, 130], result: [0, 1]}
    - {function: f, arguments: [1, 200], result: [1, 1]}
    - {function: f, arguments: [1, 101], result: [1, 0]}

- name: a product by a neighbour of a power of two is added in either order
  targets: [x86_64]
  source: |
    func $32 $64 @f $32 %h $32 %c $64 %g $64 %d {
        $32 %scaled = mul %h $32 #31
        %h = add %scaled %c
        $64 %other = mul %g $64 #33
        %g = add %d %other
        ret %h %g
    }
  calls:
    - {function: f, arguments: [0x10000001, 5, -2, 100], result: [0xF0000024, 34]}
