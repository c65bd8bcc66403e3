- name: an operation on constants is folded as the body is read
  language: qbe
  source: |
    export function d $third() {
    @start
        %one =d sltof 1
        %three =d add %one, d_2
        %x =d div %one, %three
        ret %x
    }
  ssa:
    absent: [stof, add, div]
  calls:
    - {function: third, result: 0.3333333333333333}

- name: constants are followed through a slot, a phi and a decided branch
  language: qbe
  source: |
    export function s $tenth(w %c) {
    @start
        %p =l alloc8 8
        stored d_5, %p
        jnz %c, @left, @right
    @left
        jmp @join
    @right
        jnz 0, @never, @join
    @never
        stored d_7, %p
    @join
        %k =d phi @left d_2, @right d_2, @never d_3
        %x =d loadd %p
        %x =d mul %x, %k
        stored %x, %p
        %x =d loadd %p
        %x =d div d_1, %x
        %y =s truncd %x
        ret %y
    }
  ssa:
    absent: [mul, div, ftrunc]
  calls:
    - {function: tenth, arguments: [0], result: 0.1}
    - {function: tenth, arguments: [1], result: 0.1}

- name: a constant is found below its use
  language: qbe
  source: |
    export function d $f() {
    @start
        jmp @define
    @use
        %c =d copy %b
        %x =d div d_1, %c
        ret %x
    @copy
        %b =d copy %a
        jmp @use
    @define
        %a =d copy d_4
        jmp @copy
    }
  ssa:
    absent: [div]
  calls:
    - {function: f, result: 0.25}

- name: a constant is followed through slots that are stored below their loads
  language: qbe
  source: |
    export function d $f() {
    @start
        %p =l alloc8 8
        %q =l alloc8 8
        jmp @first
    @third
        %b =d loadd %q
        %x =d div d_1, %b
        ret %x
    @second
        %a =d loadd %p
        stored %a, %q
        jmp @third
    @first
        stored d_4, %p
        jmp @second
    }
  ssa:
    absent: [div]
  calls:
    - {function: f, result: 0.25}

- name: a constant is followed through a slot whose temporary is assigned again
  language: qbe
  source: |
    export function d $f() {
    @start
        %p =l alloc8 8
        stored d_4, %p
        %a =d loadd %p
        %x =d div d_1, %a
        %p =l copy 0
        ret %x
    }
  ssa:
    absent: [div]
  calls:
    - {function: f, result: 0.25}

- name: a constant is followed through a slot that escapes only in unreachable code
  language: qbe
  source: |
    export function d $f() {
    @start
        %p =l alloc8 8
        stored d_4, %p
        %a =d loadd %p
        %x =d div d_1, %a
        ret %x
    @unreachable
        storel %p, %p
        ret %x
    }
  ssa:
    absent: [div]
  calls:
    - {function: f, result: 0.25}

- name: a value that varies is not folded
  language: qbe
  source: |
    function $set(l %p) {
    @start
        stored d_8, %p
        ret
    }
    export function d $escapes() {
    @start
        %p =l alloc8 8
        stored d_2, %p
        call $set(l %p)
        %x =d loadd %p
        %x =d div d_1, %x
        ret %x
    }
    export function d $joins(w %c) {
    @start
        %x =d copy d_2
        jnz %c, @change, @join
    @change
        %x =d copy d_4
    @join
        %x =d div d_1, %x
        ret %x
    }
    export function d $loops(w %n) {
    @start
        %x =d copy d_1
    @loop
        %x =d mul %x, d_3
        %n =w sub %n, 1
        jnz %n, @loop, @end
    @end
        ret %x
    }
  calls:
    - {function: escapes, result: 0.125}
    - {function: joins, arguments: [0], result: 0.5}
    - {function: joins, arguments: [1], result: 0.25}
    - {function: loops, arguments: [3], result: 27.0}
