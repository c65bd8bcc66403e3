# The text of exceptions, and what the optimiser does with them. pitfalls/exceptions.yaml runs them.

- name: each invoke gets its own successors
  source: |
    extern @p
    func @g
    func @f {
        invoke @g .second .pad
    .second
        invoke @g .second .pad
    .pad
        $64 %e $32 %s = landingpad @p cleanup catch @p filter @p null
        resume %e %s
    }
  ssa:
    lines: [invoke @g, invoke @g, landingpad @p cleanup catch @p filter @p null, landingpad @p cleanup, phi, phi, resume]

- name: an invoke of a function that cannot throw becomes a call
  passes: O2
  source: |
    extern @p
    nounwind func @declared
    noinline func @inferred {
        call @declared
        ret
    }
    func @f {
        invoke @declared .second .pad
    .second
        invoke @inferred .done .pad
    .done
        ret
    .pad
        $64 %e $32 %s = landingpad @p catch null
        trap
    }
  ssa:
    absent: [invoke, landingpad]

- name: another definition may throw, and a cleanup does not end the search
  passes: optimize
  source: |
    extern @p
    func @g
    weak odr noinline func @replaceable {
        ret
    }
    noinline func @cleans {
        invoke @g .done .pad
    .done
        ret
    .pad
        $64 %e $32 %s = landingpad @p cleanup
        trap
    }
    func @f {
        invoke @replaceable .second .pad
    .second
        invoke @cleans .done .pad
    .done
        ret
    .pad
        $64 %e $32 %s = landingpad @p catch null
        trap
    }
  ssa:
    lines: [invoke @replaceable, invoke @cleans]

- name: a pad that only resumes goes
  passes: optimize
  source: |
    extern @p
    func @g
    local func @destroy {
        ret
    }
    func @f {
        invoke @g .second .pad
    .second
        invoke @g .done .pad
    .done
        ret
    .pad
        $64 %e $32 %s = landingpad @p cleanup
        call @destroy
        resume %e %s
    }
  ssa:
    absent: [invoke, landingpad, resume]

- name: a callee with another personality is not inlined
  passes: optimize
  source: |
    extern @p
    extern @q
    func @g
    inlinehint func @other {
        invoke @g .done .pad
    .pad
        $64 %e $32 %s = landingpad @q catch null
    .done
        ret
    }
    func @f {
        call @other
        invoke @g .done .pad
    .pad
        $64 %e $32 %s = landingpad @p catch null
    .done
        ret
    }
  ssa:
    lines: [func @f, call @other]

- name: an invoke needs both labels
  source: |
    func @f {
    .again
        invoke @f .again
    }
  error: {line: 3, text: "'invoke' ends with two labels"}

- name: an invoke unwinds to a landing pad
  source: |
    func @f {
        invoke @f .done .done
    .done
        ret
    }
  error: {line: 2, text: "must start with 'landingpad'"}

- name: no jump enters a landing pad
  source: |
    func @f {
        invoke @f .done .pad
    .done
        j .pad
    .pad
        $64 %e $32 %s = landingpad @f cleanup
        resume %e %s
    }
  error: {line: 4, text: only an exception may enter a landing pad}

- name: a landing pad starts its block
  source: |
    func @f {
        put $64 #1
        $64 %e $32 %s = landingpad @f cleanup
        resume %e %s
    }
  error: {line: 3, text: "'landingpad' must start a block"}

- name: a landing pad needs a clause
  source: |
    func @f {
        invoke @f .done .pad
    .pad
        $64 %e $32 %s = landingpad @f
    .done
        ret
    }
  error: {line: 4, text: at least one clause}

- name: a landing pad gives two values
  source: |
    func @f {
        invoke @f .done .pad
    .pad
        $64 %e = landingpad @f cleanup
    .done
        ret
    }
  error: {line: 4, text: gives the exception}

- name: a function has one personality
  source: |
    extern @q
    func @f {
        invoke @f .second .pad
    .second
        invoke @f .done .other
    .pad
        $64 %e $32 %s = landingpad @f cleanup
        ret
    .other
        %e %s = landingpad @q cleanup
    .done
        ret
    }
  error: {line: 10, text: one personality}

- name: a dialect refuses exceptions
  source: |
    use dyn
    func @f {
        invoke @f .done .pad
    .pad
        $64 %e $32 %s = landingpad @f cleanup
    .done
        ret
    }
  error: {line: 3, text: "exceptions are not supported with the dialect 'dyn'"}
