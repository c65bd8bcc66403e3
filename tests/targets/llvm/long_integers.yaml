- name: a long integer becomes the nearest float
  language: llvm
  source: |
    define double @signed(i64 %top, i64 %shift, i64 %low) {
      %t = sext i64 %top to i300
      %s = zext i64 %shift to i300
      %l = sext i64 %low to i300
      %raised = shl i300 %t, %s
      %n = add i300 %raised, %l
      %r = sitofp i300 %n to double
      ret double %r
    }
    define double @unsigned(i64 %top, i64 %shift, i64 %low) {
      %t = sext i64 %top to i300
      %s = zext i64 %shift to i300
      %l = sext i64 %low to i300
      %raised = shl i300 %t, %s
      %n = add i300 %raised, %l
      %r = uitofp i300 %n to double
      ret double %r
    }
    define float @single(i64 %top, i64 %shift, i64 %low) {
      %t = sext i64 %top to i300
      %s = zext i64 %shift to i300
      %l = sext i64 %low to i300
      %raised = shl i300 %t, %s
      %n = add i300 %raised, %l
      %r = uitofp i300 %n to float
      ret float %r
    }
  calls:
    - {function: signed, arguments: [0, 0, 0], result: 0.0}
    - {function: signed, arguments: [5, 3, -7], result: 33.0}
    - {function: signed, arguments: [9007199254740993, 200, 0], result: 1.4474011154664524e+76}
    - {function: signed, arguments: [9007199254740993, 200, 1], result: 1.4474011154664528e+76}
    - {function: signed, arguments: [9007199254740995, 200, -1], result: 1.4474011154664528e+76}
    - {function: signed, arguments: [-9007199254740993, 200, 0], result: -1.4474011154664524e+76}
    - {function: unsigned, arguments: [-9007199254740993, 200, 0], result: 2.0370359763344716e+90}
    - {function: signed, arguments: [-9007199254740993, 200, -1], result: -1.4474011154664528e+76}
    - {function: unsigned, arguments: [-9007199254740993, 200, -1], result: 2.0370359763344716e+90}
    - {function: signed, arguments: [-9007199254740995, 200, 1], result: -1.4474011154664528e+76}
    - {function: unsigned, arguments: [-9007199254740995, 200, 1], result: 2.0370359763344716e+90}
    - {function: signed, arguments: [-1, 299, 0], result: -1.018517988167243e+90}
    - {function: unsigned, arguments: [-1, 299, 0], result: 1.018517988167243e+90}
    - {function: signed, arguments: [9007199254740993, 73, 1], result: 8.507059173023463e+37}
    - {function: signed, arguments: [9007199254740993, 72, 1], result: 4.253529586511732e+37}
    - {function: single, arguments: [16777217, 103, 0], result: 1.7014118346046923e+38}
    - {function: single, arguments: [16777217, 103, 1], result: 1.7014120374287884e+38}
    - {function: single, arguments: [1, 128, 0], result: inf}

- name: a float becomes a long integer
  language: llvm
  source: |
    define i64 @bits(double %x, i64 %shift) {
      %n = fptosi double %x to i300
      %s = zext i64 %shift to i300
      %moved = lshr i300 %n, %s
      %r = trunc i300 %moved to i64
      ret i64 %r
    }
  calls:
    - {function: bits, arguments: [0.75, 0], result: 0x0}
    - {function: bits, arguments: [-2.5, 0], result: 0xfffffffffffffffe}
    - {function: bits, arguments: [-2.5, 236], result: 0xffffffffffffffff}
    - {function: bits, arguments: [1e+38, 70], result: 0x12ced32a16a1b10}
    - {function: bits, arguments: [1e+80, 205], result: 0x1afcef51f0fb5f00}
    - {function: bits, arguments: [-1e+80, 205], result: 0xe50310ae0f04a100}
    - {function: bits, arguments: [-1e+80, 150], result: 0x8000000000000000}

- name: long arithmetic
  language: llvm
  source: |
    @a = global i300 -144855891650452342129870432488252478943921240058085117846907844406546013555461315413201169
    declare i300 @llvm.fshl.i300(i300, i300, i300)
    declare i300 @llvm.fshr.i300(i300, i300, i300)
    define i64 @quotient(i64 %shift) {
      %a = load i300, ptr @a
      %n = sdiv i300 %a, 1797010299914431210413179829509605039731475627537851106401
      %s = zext i64 %shift to i300
      %moved = lshr i300 %n, %s
      %r = trunc i300 %moved to i64
      ret i64 %r
    }
    define i64 @remainder(i64 %shift) {
      %a = load i300, ptr @a
      %n = srem i300 %a, 1797010299914431210413179829509605039731475627537851106401
      %s = zext i64 %shift to i300
      %moved = lshr i300 %n, %s
      %r = trunc i300 %moved to i64
      ret i64 %r
    }
    define i64 @product(i64 %shift) {
      %a = load i300, ptr @a
      %n = mul i300 %a, 1797010299914431210413179829509605039731475627537851106401
      %s = zext i64 %shift to i300
      %moved = lshr i300 %n, %s
      %r = trunc i300 %moved to i64
      ret i64 %r
    }
    define i64 @funnel(i64 %shift) {
      %a = load i300, ptr @a
      %n = call i300 @llvm.fshl.i300(i300 1797010299914431210413179829509605039731475627537851106401, i300 %a, i300 %a)
      %s = zext i64 %shift to i300
      %moved = lshr i300 %n, %s
      %r = trunc i300 %moved to i64
      ret i64 %r
    }
    define i64 @rotation(i64 %shift) {
      %a = load i300, ptr @a
      %n = call i300 @llvm.fshr.i300(i300 %a, i300 %a, i300 144855891650452342129870432488252478943921240058085117846907844406546013555461315413201169)
      %s = zext i64 %shift to i300
      %moved = lshr i300 %n, %s
      %r = trunc i300 %moved to i64
      ret i64 %r
    }
  calls:
    - {function: quotient, arguments: [0], result: 0x67630c89b9b60185}
    - {function: quotient, arguments: [100], result: 0xffffffffffffffc0}
    - {function: quotient, arguments: [236], result: 0xffffffffffffffff}
    - {function: remainder, arguments: [0], result: 0x7f4aa06990fb478a}
    - {function: remainder, arguments: [100], result: 0x45afd35064b7dc62}
    - {function: remainder, arguments: [236], result: 0xffffffffffffffff}
    - {function: product, arguments: [0], result: 0xd0c9cdc3b5a448f}
    - {function: product, arguments: [100], result: 0xb2c7c99c982102d3}
    - {function: product, arguments: [236], result: 0x5b817891255a0861}
    - {function: funnel, arguments: [0], result: 0x2d2d10a920887f6e}
    - {function: funnel, arguments: [100], result: 0x190878091a2b3c4d}
    - {function: funnel, arguments: [236], result: 0xdc72dd830787e75d}
    - {function: rotation, arguments: [0], result: 0x91a2b3c4d5e6f7a}
    - {function: rotation, arguments: [100], result: 0x907f9777f6e5d4c3}
    - {function: rotation, arguments: [236], result: 0xd2d2d2d10a920887}

- name: a long integer is aligned to 16 bytes, and an access touches only its own bytes
  language: llvm
  source: |
    @cell = global { i8, i136, i8 } { i8 1, i136 -1, i8 2 }
    define i8 @byte(i64 %at) {
      store i136 258, ptr getelementptr ({ i8, i136, i8 }, ptr @cell, i32 0, i32 1)
      %p = getelementptr i8, ptr @cell, i64 %at
      %r = load i8, ptr %p
      ret i8 %r
    }
  calls:
    - {function: byte, arguments: [16], result: 2}
    - {function: byte, arguments: [17], result: 1}
    - {function: byte, arguments: [32], result: 0}
    - {function: byte, arguments: [48], result: 2}

- name: a constant that no long type holds
  language: llvm
  source: |
    @a = global i129 6277101735386680763835789423207666416102355444464034512896
  error: {line: 1, text: "more than 192 bits"}

- name: a long case twice
  language: llvm
  source: |
    define void @f(ptr %p) {
      %n = load i200, ptr %p
      switch i200 %n, label %a [ i200 -1, label %a i200 -1, label %a ]
    a:
      ret void
    }
  error: {line: 3, text: "same case twice"}

- name: a long integer is rounded to the nearest fp128
  not-interpreted: libffi cannot pass a $f128
  language: llvm
  source: |
    define i64 @f(i64 %top, i64 %middle, i64 %low) {
      %t = sext i64 %top to i300
      %m = sext i64 %middle to i300
      %l = sext i64 %low to i300
      %high = shl i300 %t, 280
      %half = shl i300 %m, 167
      %sum = add i300 %high, %half
      %n = add i300 %sum, %l
      %x = sitofp i300 %n to fp128
      %back = fptosi fp128 %x to i300
      %last = lshr i300 %back, 167
      %r = trunc i300 %last to i64
      ret i64 %r
    }
  calls:
    - {function: f, arguments: [1, 1, 0], result: 0}
    - {function: f, arguments: [1, 1, 1], result: 2}
    - {function: f, arguments: [1, 3, 0], result: 4}
    - {function: f, arguments: [1, 3, -1], result: 2}
    - {function: f, arguments: [-1, -1, 0], result: 0}
    - {function: f, arguments: [-1, -1, -1], result: -2}
    - {function: f, arguments: [-1, -3, 1], result: -2}
    - {function: f, arguments: [0, 5, 0], result: 5}

- name: a long integer is rounded to the nearest x86_fp80
  language: llvm
  targets: [x86_64]
  source: |
    define i64 @f(i64 %top, i64 %middle, i64 %low) {
      %t = sext i64 %top to i300
      %m = sext i64 %middle to i300
      %l = sext i64 %low to i300
      %high = shl i300 %t, 280
      %half = shl i300 %m, 216
      %sum = add i300 %high, %half
      %n = add i300 %sum, %l
      %x = sitofp i300 %n to x86_fp80
      %back = fptosi x86_fp80 %x to i300
      %last = lshr i300 %back, 216
      %r = trunc i300 %last to i64
      ret i64 %r
    }
  calls:
    - {function: f, arguments: [1, 1, 0], result: 0}
    - {function: f, arguments: [1, 1, 1], result: 2}
    - {function: f, arguments: [1, 3, 0], result: 4}
    - {function: f, arguments: [1, 3, -1], result: 2}
    - {function: f, arguments: [-1, -1, 0], result: 0}
    - {function: f, arguments: [-1, -1, -1], result: -2}
    - {function: f, arguments: [-1, -3, 1], result: -2}
    - {function: f, arguments: [0, 5, 0], result: 5}

- name: a funnel shift takes its whole count modulo the width
  language: llvm
  source: |
    define i64 @f(i64 %high, i64 %low, i64 %count) {
      %h = sext i64 %high to i100
      %l = sext i64 %low to i100
      %c = sext i64 %count to i100
      %joined = call i100 @llvm.fshl.i100(i100 %h, i100 %l, i100 %c)
      %r = trunc i100 %joined to i64
      ret i64 %r
    }
    declare i100 @llvm.fshl.i100(i100, i100, i100)
  calls:
    - {function: f, arguments: [5, -9, 0], result: 5}
    - {function: f, arguments: [5, -9, 3], result: 47}
    - {function: f, arguments: [5, -9, 100], result: 5}
    - {function: f, arguments: [5, -9, 199], result: -5}
    - {function: f, arguments: [5, -900000000000, -1], result: -26823}
