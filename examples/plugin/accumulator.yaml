- name: the accumulator gets a phi
  source: |
    isa accumulator
    func $64 @countDown $64 %x {
        set %x
    .loop
        plus $64 #-3
        jpos .loop
        times $64 #10
        done
    }
  passes: accumulator
  ssa:
    lines: ["= phi", "= add", jp, "= mul", ret]
  calls:
    - {function: countDown, arguments: [7], result: -20}

- name: get needs a target
  source: |
    isa accumulator
    func $64 @f {
        get
        done
    }
  passes: accumulator
  error: {line: 3, text: "wrong operands for 'get'"}
