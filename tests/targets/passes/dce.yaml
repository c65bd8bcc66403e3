- name: a chain of unused values goes
  source: |
    func $64 @f $64 %x {
    .entry
        $64 %a = add %x $64 #1
        $64 %b = mul %a %a
        $64 %c = xor %b %x
        ret %a
    }
  passes: dce
  ssa: |
    func $64 @f $64 %x {
    .entry
        $64 %a_0 = add %x $64 #1
        ret %a_0
    }
  calls:
    - {function: f, arguments: [1], result: 2}

- name: an assignment that is always overwritten goes
  source: |
    func $64 @f $64 %x {
        $64 %a = mul %x %x
        %a = sub %x $64 #1
        ret %a
    }
  passes: dce
  ssa:
    lines: [sub]
    absent: [mul]
  calls:
    - {function: f, arguments: [5], result: 4}

- name: a cycle that feeds only itself goes
  source: |
    func $64 @f $64 %n {
        $64 %useless = $64 #1
    .loop
        %useless = mul %useless $64 #3
        %n = sub %n $64 #2
        jp %n .loop
        ret %n
    }
  passes: dce
  ssa:
    lines: [phi, sub, jp]
    absent: [useless]
  calls:
    - {function: f, arguments: [7], result: -1}

- name: effects stay, with what they read
  source: |
    var @cell $64

    func $64 @noisy {
        $64 %v = load @cell
        put %v
        ret %v
    }

    func @main {
        $64 %a = add $64 #20 $64 #22
        store @cell %a
        $64 %ignored = call @noisy
        $64 %kept = load volatile @cell
        $64 %dropped = load @cell
        ret
    }
  passes: dce
  ssa:
    lines: ["@main", add, store, call, load volatile]
    absent: [dropped]
  output: "42\n"

- name: a loop with no effect and no exit stays
  source: |
    func @spin {
    .loop
        j .loop
    }
  passes: dce
  ssa:
    lines: [j .loop]
    absent: [ret]
