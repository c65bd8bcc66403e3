# Numbers, names, comments and white space.
- name: integers in every base
  source: |
    func @main {
        put $64 #0x_Ff
        put $64 #0B101
        put $64 #0o17
        put $64 #010
        put $64 #-0_10
        put $64 #+1_000
        put $064 #0
        ret
    }
  output: "255\n5\n15\n8\n-8\n1000\n0\n"

- name: a constant of any length wraps to its type
  source: |
    func @main {
        put $8 #255
        put $8 #-129
        put $12 #0x1800
        put $64 #18446744073709551615
        put $64 #340282366920938463463374607431768211461
        ret
    }
  output: "-1\n127\n-2048\n-1\n5\n"

- name: floats have exactly the bits that they spell
  source: |
    func $64 @double $8 %which {
        switch %which .tenth $8 #1 .zero $8 #2 .least $8 #3 .infinity $8 #4 .nan $8 #5 .signalling
    .tenth      $f64 %x = $f64 #0.1
                j .end
    .zero       %x = $f64 #-0
                j .end
    .least      %x = $f64 #5e-324
                j .end
    .infinity   %x = $f64 #-inf
                j .end
    .nan        %x = $f64 #nan
                j .end
    .signalling %x = $f64 #-nan:0x123
    .end        $64 %bits = bitcast %x
                ret %bits
    }

    ; Rounding to a double first would give 0x3f800000.
    func $32 @single {
        $32 %bits = bitcast $f32 #1.00000005960464477540
        ret %bits
    }
  ssa:
    lines: ["#0.1", "#-0", "#5e-324", "#-inf", "#nan", "#-nan:0x123", "$f32 #1.0000001"]
  calls:
    - {function: double, arguments: [0], result: 0x3fb999999999999a}
    - {function: double, arguments: [1], result: 0x8000000000000000}
    - {function: double, arguments: [2], result: 1}
    - {function: double, arguments: [3], result: 0xfff0000000000000}
    - {function: double, arguments: [4], result: 0x7ff8000000000000}
    - {function: double, arguments: [5], result: 0xfff0000000000123}
    - {function: single, result: 0x3f800001}

- name: a name runs to the next white space, and a brace in it or in a comment closes nothing
  source: |
    func@main{ { ; }
        $64 %fib(n-1) =$64 #3       ; { "
        $64 %} = ADD %fib(n-1) %fib(n-1)
    .{  $64 % = Mov %}
        $64 %a;b = %
        put %a;b
        ret
    }
    func @main {
        call @main{
        ret }
  output: "6\n"

- name: a byte order mark, CRLF, Unicode spaces and no final newline
  source: "\uFEFFfunc @main {\r\n\t$64\u00A0%\u00E9\u2003=\u3000$64 #7 ; \u65E5\u672C\r\n\r\n\tput %\u00E9\r\n\tret\r\n}"
  ssa:
    lines: ["$64 %\u00E9_0 = $64 #7"]
  output: "7\n"

- name: quoted names of globals and types
  source: |
    type $"64" { $8 }
    extern @"\t\"c\""
    local var @"a b" $"64" { #9 }
    func $8 @"\x66irst" {
        $8 %x = load @"a\x20b"
        ret %x
    }
  ssa:
    lines: ['type $"64" { $8 }', 'extern @"\t\"c\""', 'var @"a b"', "func $8 @first {"]
  calls:
    - {function: first, result: 9}
