- name: objectsize follows offsets, choices and inlined calls
  source: |
    var @data $8 ^40
    local alwaysinline func $64 @room $64 %p {
        $64 %n = objectsize %p $64 #-1 $64 #0
        ret %n
    }
    func $64 $64 $64 $64 $64 @f $64 %c $64 %unknown {
        $64 %s = slot $64 #24 $64 #8
        $64 %p = add %s $64 #4
        $64 %inside = call @room %p
        $64 %beyond = call @room @data +41
        %p = select %c %p @data +8
        $64 %most = objectsize %p $64 #-1 $64 #0
        $64 %least = objectsize %p $64 #0 $64 #0
        %unknown = call @room %unknown
        ret %inside %beyond %most %least %unknown
    }
  passes: optimize
  calls: [{function: f, arguments: [1, 0], result: [20, 0, 32, 20, -1]}]

- name: a dynamic objectsize is computed, also round a loop
  source: |
    func $64 @f $64 %size $64 %steps {
        $64 %p = extent $64 #4096 %size
    .loop
        %p = add %p $64 #3
        %steps = sub %steps $64 #1
        jp %steps .loop
        $64 %room = objectsize %p $64 #-1 $64 #1
        ret %room
    }
  passes: optimize
  calls:
    - {function: f, arguments: [100, 5], result: 85}
    - {function: f, arguments: [10, 4], result: 0}

- name: weak data and a hidden object have no size
  source: |
    weak var @replaceable $8 ^40
    var @data $8 ^40
    func $64 $64 @f {
        $64 %a = objectsize @replaceable $64 #-1 $64 #0
        $64 %p = extent @data $64 #-1
        $64 %b = objectsize %p $64 #0 $64 #1
        ret %a %b
    }
  passes: optimize
  calls: [{function: f, result: [-1, 0]}]

- name: isconstant is answered after inlining and after the sizes
  source: |
    local func $64 @known $64 %x {
        $64 %c = isconstant %x
        ret %c
    }
    func $64 $64 $64 @f $64 %n {
        $64 %s = slot $64 #24 $64 #8
        $64 %size = objectsize %s $64 #-1 $64 #0
        $64 %a = call @known $64 #3
        $64 %b = call @known %size
        $64 %c = call @known %n
        ret %a %b %c
    }
  passes: optimize
  calls: [{function: f, arguments: [1], result: [1, 1, 0]}]

- name: without the optimiser the answers are unknown
  source: |
    func $64 $64 @f $64 %p {
        %p = extent %p $64 #-1
        $64 %size = objectsize %p $64 #-1 $64 #1
        $64 %known = isconstant %p
        ret %size %known
    }
  calls: [{function: f, arguments: [8], result: [-1, 0]}]
