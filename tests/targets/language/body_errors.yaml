# Instructions, labels, phis and calls that are refused.
- name: an unknown opcode
  source: |
    func @f {
        jump .a
        .a ret
    }
  error: {line: 2, column: 5, text: "unknown opcode 'jump'"}
- name: an unknown label
  source: |
    func @f {
        j .a
    }
  error: {line: 2, column: 7, text: "unknown label '.a'"}
- name: an unknown global
  source: |
    func @f {
        call @g
        ret
    }
  error: {line: 2, column: 10, text: "unknown global '@g'"}
- name: a runtime function that is not declared
  source: |
    func @f {
        call @printf
        ret
    }
  error: {line: 2, column: 10, text: "unknown global '@printf'"}
- name: a register that is never typed
  source: |
    func @f {
        $64 %a = add %b %b
        ret
    }
  error: {line: 2, column: 18, text: "the register '%b' is never given a type"}
- name: types that disagree
  source: |
    func @f {
        $64 %a = $64 #1
        $32 %a = $32 #1
        ret
    }
  error: {line: 3, column: 9, text: "'%a' is $64, not $32"}
- name: a target without an equals sign
  source: |
    func @f {
        $64 %a add %a %a
        ret
    }
  error: {line: 2, column: 12, text: "expected '='"}
- name: an equals sign without a target
  source: |
    func @f {
        = ret
    }
  error: {line: 2, column: 5, text: 'expected an instruction'}
- name: a type without a value
  source: |
    func @f {
        put $64
        ret
    }
  error: {line: 2, column: 12, text: "expected a number, 'undef', a register or a global"}
- name: a word as an operand
  source: |
    func @f {
        put x
        ret
    }
  error: {line: 2, column: 9, text: "expected an operand, found 'x'"}
- name: a narrow global
  source: |
    func @f {
        put $32 @f
        ret
    }
  error: {line: 2, column: 13, text: 'a global is an address, not $32'}
- name: operands of different widths
  source: |
    func @f {
        $64 %a = add %a $32 #1
        ret
    }
  error: {line: 2, column: 5, text: "'add' needs $64 here, not $32"}
- name: a move of nothing
  source: |
    func @f {
        $64 %a =
        ret
    }
  error: {line: 2, column: 5, text: 'a move has one target and one operand'}
- name: an aggregate operand
  source: |
    func @f {
        put $8 ^2 { #1 #2 }
        ret
    }
  error: {line: 2, column: 15, text: 'an operand cannot be an aggregate value'}
- name: a volatile sum
  source: |
    func @f {
        $64 %a = add volatile %a %a
        ret
    }
  error: {line: 2, column: 18, text: 'only a load or a store can be volatile'}
- name: an extended operand outside a call
  source: |
    func @f {
        put signext $8 #1
        ret
    }
  error: {line: 2, column: 5, text: 'is not a call'}
- name: a machine address in portable code
  source: |
    func @f {
        $64 %a = load [ %a ]
        ret
    }
  error: {line: 2, column: 19, text: "'[' can only stand in machine code"}
- name: a frame slot in portable code
  source: |
    func @f {
        &3 size #8
        ret
    }
  error: {line: 2, column: 5, text: "'&3' can only stand in machine code"}
- name: a placed register in portable code
  source: |
    func @f {
        $64 %a = %a :rax
        ret
    }
  error: {line: 2, column: 17, text: "':rax' can only stand in machine code"}
- name: a label defined twice
  source: |
    func @f {
        .a j .a
        .a ret
    }
  error: {line: 3, column: 5, text: "the label '.a' is defined twice"}
- name: a label before the closing brace
  source: |
    func @f {
        ret
        .end
    }
  error: {line: 3, column: 5, text: "the label '.end' marks no instruction"}
- name: falling off the end
  source: |
    func @f {
        put $64 #1
    }
  error: {line: 2, column: 5, text: "control falls off the end of '@f'"}
- name: falling off the end of a conditional jump
  source: |
    func @f {
        .a
        jz $64 #1 .a
    }
  error: {line: 3, column: 5, text: "control falls off the end of '@f'"}
- name: falling off the end in unreachable code
  source: |
    func @f {
        ret
        put $64 #1
    }
  error: {line: 3, column: 5, text: "control falls off the end of '@f'"}
- name: a phi with its values first
  source: |
    func @f {
        .a j .b
        .b
        $64 %x = phi $64 #1 .a
        ret
    }
  error: {line: 4, column: 5, text: 'pairs of a label and then a value'}
- name: a phi that names no predecessor
  source: |
    func @f {
        .a j .b
        .b
        $64 %x = phi .b $64 #1
        ret
    }
  error: {line: 4, column: 5, text: 'not a predecessor'}
- name: a phi that names one block by two labels
  source: |
    func @f {
        .a .also j .b
        .b
        $64 %x = phi .a $64 #1 .also $64 #2
        ret
    }
  error: {line: 4, column: 5, text: 'twice'}
- name: a phi that repeats the label of an unlabelled block
  source: |
    func @f {
        .a jz $8 #1 .a
        j .b
        .b
        $64 %x = phi .a $64 #1 .a $64 #2
        ret
    }
  error: {line: 5, column: 5, text: 'twice'}
- name: a phi below a read of its target
  source: |
    func @f {
        .a j .b
        .b put %x
        $64 %x = phi .a $64 #1
        ret
    }
  error: {line: 4, column: 5, text: "an instruction above it reads '%x'"}
- name: a phi below an assignment of its value
  source: |
    func @f {
        .a j .b
        .b $64 %y = $64 #1
        $64 %x = phi .a %y
        ret
    }
  error: {line: 4, column: 5, text: "an instruction above it assigns '%y'"}
- name: too few arguments
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        $64 %r = call @g %p
        ret
    }
  error: {line: 5, column: 5, text: "'@g' takes 2 arguments, not 1"}
- name: too few arguments before the dots
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        call @v
        ret
    }
  error: {line: 5, column: 5, text: "'@v' takes at least 1 argument, not 0"}
- name: a result left out
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        call @g %p %c
        ret
    }
  error: {line: 5, column: 5, text: "'@g' has 1 result, not 0"}
- name: an argument of the wrong type
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        $64 %r = call @g %p %p
        ret
    }
  error: {line: 5, column: 5, text: "parameter 2 of '@g' is signext $8, not $64"}
- name: an argument extended the wrong way
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        $64 %r = call @g %p zeroext %c
        ret
    }
  error: {line: 5, column: 5, text: 'is signext $8, not zeroext $8'}
- name: an argument of the wrong aggregate
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        $64 %r = call @g $64 ^2 %p %c
        ret
    }
  error: {line: 5, column: 5, text: "parameter 1 of '@g' is $pair, not $64 ^2"}
- name: a result of the wrong type
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        $32 %r = call @g %p %c
        ret
    }
  error: {line: 5, column: 5, text: "result 1 of '@g' is $64, not $32"}
- name: dots in the wrong place
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        call @v %p %p ... %p
        ret
    }
  error: {line: 5, column: 5, text: "the signature of '@v' has no '...' in this place"}
- name: dots twice
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        call %p ... %p ... %p
        ret
    }
  error: {line: 5, column: 20, text: "expected an operand, found '...'"}
- name: a label as an argument
  source: |
    type $pair { $64 $64 }
    func $64 @g $pair signext $8
    func @v $64 ...
    func @f $64 %p $8 %c {
        .a call @v .a
        ret
    }
  error: {line: 5, column: 8, text: "'call' takes no label"}
