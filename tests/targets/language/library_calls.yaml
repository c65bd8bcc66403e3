- name: selected code declares only the routines that it calls
  source: |
    func @f $64 %n {
        put %n
        ret
    }
  passes: ssa,select
  ssa:
    lines: [extern @printf]
    absent: [memcpy, fma, __divti3, __usm_thread_local_address]
