- name: comdats, available definitions and ifuncs print as they are written
  not-interpreted: it has an ifunc
  source: |
    weak odr droppable comdat "pair" var @count { $32 #4 }
    local comdat nodeduplicate "notes" section "notes" const @note { $32 #1 }
    available const @known { $32 #7 }
    hidden ifunc @chosen @choose
    weak odr droppable comdat "pair" func $32 @read {
        $32 %x = load @count
        ret %x
    }
    weak comdat func $64 @choose {
        ret @read
    }
    func $32 @f {
        $32 %x = call @chosen
        ret %x
    }
  ssa:
    lines:
      - 'weak odr droppable comdat "pair" align #8 var @count'
      - 'local comdat nodeduplicate "notes" section "notes" align #8 const @note'
      - 'available align #8 const @known'
      - hidden ifunc @chosen @choose
      - 'weak odr droppable comdat "pair" func $32 @read'
      - weak comdat func $64 @choose
  calls: [{function: f, result: 4}]

- name: an available function is another object's
  source: |
    available func $32 @abs $32 %x {
        $32 %minus = sub $32 #0 %x
        $1 %isNegative = lt %x $32 #0
        $32 %y = select %isNegative %minus %x
        ret %y
    }
    func $32 @f $32 %x {
        $32 %y = call @abs %x
        ret %y
    }
  assembly: {x86_64: {absent: ["abs:"]}, aarch64: {absent: ["abs:"]}, riscv64: {absent: ["abs:"]}}
  calls: [{function: f, arguments: [-5], result: 5}]

- name: the optimiser reads available and odr constants, and inlines what they lead to
  passes: optimize
  source: |
    available const @table { @twice }
    weak odr droppable const @step { $32 #3 }
    weak odr droppable func $32 @twice $32 %x {
        $32 %y = add %x %x
        ret %y
    }
    weak odr droppable func $64 @tableOf {
        ret @table
    }
    func $32 @f {
        $64 %table = call @tableOf
        $64 %method = load %table
        $32 %x = load @step
        $32 %y = call %method %x
        ret %y
    }
  ssa: {lines: ["ret $32 #6"], absent: [call, "@twice", "@step", available]}
  calls: [{function: f, result: 6}]

- name: what another definition may replace is neither read nor inlined
  passes: optimize
  source: |
    weak const @step { $32 #3 }
    comdat func $32 @same $32 %x {
        ret %x
    }
    func $32 @f {
        $32 %x = load @step
        $32 %y = call @same %x
        ret %y
    }
  ssa: {lines: [load @step, call @same]}
  calls: [{function: f, result: 3}]

- name: other objects may write an odr variable that this one only names
  passes: optimize
  source: |
    weak odr droppable var @shared { $32 #0 }
    func $32 @f $64 %callback {
        store @shared $32 #1
        call %callback
        $32 %x = load @shared
        ret %x
    }
  ssa: {lines: [store, call, load @shared]}

- name: a local member of a comdat is never named from outside it
  passes: optimize
  source: |
    local comdat "next" var @count { $32 #0 }
    weak odr droppable comdat func $32 @next {
        $32 %x = load @count
        %x = add %x $32 #1
        store @count %x
        ret %x
    }
    func $32 @f {
        $32 %x = call @next
        ret %x
    }
  ssa: {lines: ["func $32 @f", call @next]}
  calls: [{function: f, result: 1}, {function: f, result: 2}]

- name: a call through an alias is inlined, unless the alias may be replaced
  passes: optimize
  source: |
    func $32 @base {
        ret $32 #2
    }
    alias @complete @base
    weak alias @replaceable @base
    func $32 @f {
        $32 %x = call @complete
        $32 %y = call @replaceable
        $32 %z = add %x %y
        ret %z
    }
  ssa: {lines: [call @replaceable], absent: [call @complete]}
  calls: [{function: f, result: 4}]

- name: a variadic function that ignores the rest is inlined
  passes: optimize
  source: |
    func $32 @first $32 %x ... {
        ret %x
    }
    func $32 @f $32 %x {
        $32 %y = call @first %x ... $64 #1 $f64 #2.5
        ret %y
    }
  ssa: {absent: [call]}
  calls: [{function: f, arguments: [9], result: 9}]

- name: a declaration is in no comdat
  source: |
    comdat func @f
  error: {line: 1, text: "only a function with a body takes 'comdat'"}

- name: the members of a comdat agree on its kind
  source: |
    comdat "g" var @a { $8 #1 }
    comdat nodeduplicate "g" var @b { $8 #1 }
  error: {line: 2, text: "only some members of the comdat 'g'"}

- name: a resolver is a function
  source: |
    var @v { $8 #1 }
    ifunc @f @v
  error: {line: 2, text: the resolver of an ifunc must be a function}

- name: an alias needs a definition that is written
  source: |
    available const @v { $8 #1 }
    alias @a @v
  error: {line: 2, text: an alias must stand for}
