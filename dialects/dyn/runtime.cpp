#include "dialects/dyn/runtime.h"

namespace usm::dyn {

constexpr std::string_view runtimeLibrary = R"usm(
func $64 @malloc $64
func @free $64
func $64 @memcpy $64 $64 $64
func $64 @memset $64 $32 $64
func $32 @memcmp $64 $64 $64
func $32 @snprintf $64 $64 $64 ...
func $32 @dprintf $32 $64 ...
func $f64 @strtod $64 $64
func $64 @fwrite $64 $64 $64 $64
func $32 @putchar $32
func $32 @fflush $64
func @exit $32
extern @stdout

; Errors. Each takes the place, as text, last.

local const @dyn.place_format "%s: error: \0"
local const @dyn.memory_format "out of memory\n\0"
local const @dyn.zero_format "division by zero\n\0"
local const @dyn.index_format "the index %ld is out of range for the length %ld\n\0"
local const @dyn.length_format "an array cannot have the length %ld\n\0"
local const @dyn.fit_format "the float does not fit an integer\n\0"
local const @dyn.cast_format "expected %s, not %s\n\0"
local const @dyn.refusal_format "'%s' cannot take %s\0"
local const @dyn.and_format " and %s\0"
local const @dyn.end_format "\n\0"
local const @dyn.program "dyn\0"
local const @dyn.kinds $8 ^16 ^5 { "a boolean" "an integer" "a float" "a string" "an array" }

local noinline func @dyn.begin_error $64 %format $64 %a $64 %b $64 %place {
    $32 %written = call @fflush $64 #0
    %written = call @dprintf $32 #2 @dyn.place_format %place
    %written = call @dprintf $32 #2 %format %a %b
    ret
}

local noinline func @dyn.stop $64 %format $64 %a $64 %b $64 %place {
    call @dyn.begin_error %format %a %b %place
    call @exit $32 #1
    trap
}

local func $64 @dyn.name_of $64 %kind {
    $64 %name = mul %kind $64 #16
    %name = add @dyn.kinds %name
    ret %name
}

; %kinds has 3 bits for each operand, the first one lowest, and a 1 above them.
local noinline func @dyn.refuse $64 %operation $64 %kinds $64 %place {
    $64 %kind = and %kinds $64 #7
    $64 %name = call @dyn.name_of %kind
    call @dyn.begin_error @dyn.refusal_format %operation %name %place
.next
    %kinds = shr %kinds $64 #3
    $1 %ends = eq %kinds $64 #1
    jnz %ends .end
    %kind = and %kinds $64 #7
    %name = call @dyn.name_of %kind
    $32 %written = call @dprintf $32 #2 @dyn.and_format %name
    j .next
.end
    %written = call @dprintf $32 #2 @dyn.end_format
    call @exit $32 #1
    trap
}

local noinline func @dyn.refuse_cast $64 %wanted $64 %kind $64 %place {
    %wanted = call @dyn.name_of %wanted
    %kind = call @dyn.name_of %kind
    call @dyn.stop @dyn.cast_format %wanted %kind %place
    trap
}

; Counted values.

local const @dyn.false $64 ^3 { #0 #0 #0 }
local const @dyn.true $64 ^3 { #0 #0 #1 }
local const @dyn.empty_string $64 ^3 { #0 #3 #0 }
local const @dyn.empty_array $64 ^3 { #0 #4 #0 }

local func $64 @dyn.allocate $64 %kind $64 %value $64 %more {
    $64 %size = add %more $64 #24
    $64 %object = call @malloc %size
    jz unlikely %object .exhausted
    store %object $64 #1
    $64 %at = add %object $64 #8
    store %at %kind
    %at = add %object $64 #16
    store %at %value
    ret %object
.exhausted
    call @dyn.stop @dyn.memory_format $64 #0 $64 #0 @dyn.program
    trap
}

local func $64 @dyn.share $64 %object {
    $64 %count = load %object
    jz %count .done
    %count = add %count $64 #1
    store %object %count
.done
    ret %object
}

local func @dyn.release $64 %object {
    $64 %count = load %object
    jz %count .done
    %count = sub %count $64 #1
    store %object %count
    jnz %count .done
    call @free %object
.done
    ret
}

local func $64 @dyn.length $64 %object {
    $64 %at = add %object $64 #16
    $64 %length = load %at
    ret %length
}

local func $64 @dyn.box_boolean $1 %value {
    $64 %box = select %value @dyn.true @dyn.false
    ret %box
}

local func $64 @dyn.box_integer $64 %value {
    $64 %box = call @dyn.allocate $64 #1 %value $64 #0
    ret %box
}

local func $64 @dyn.box_float $f64 %value {
    $64 %bits = bitcast %value
    $64 %box = call @dyn.allocate $64 #2 %bits $64 #0
    ret %box
}

local func $64 @dyn.expect $64 %object $64 %wanted $64 %place {
    $64 %at = add %object $64 #8
    $64 %kind = load %at
    $1 %fits = eq %kind %wanted
    jz unlikely %fits .refused
    ret %object
.refused
    call @dyn.refuse_cast %wanted %kind %place
    trap
}

local func $64 @dyn.unbox_integer $64 %box $64 %place {
    $64 %at = add %box $64 #8
    $64 %kind = load %at
    jz %kind .fits
    %box = call @dyn.expect %box $64 #1 %place
.fits
    $64 %value = call @dyn.length %box
    ret %value
}

local func $f64 @dyn.unbox_float $64 %box $64 %place {
    $64 %at = add %box $64 #8
    $64 %kind = load %at
    $64 %bits = call @dyn.length %box
    $f64 %value = stof %bits
    $1 %fits = eq %kind $64 #1
    jnz %fits .done
    %box = call @dyn.expect %box $64 #2 %place
    %value = bitcast %bits
.done
    ret %value
}

; Numbers.

local alwaysinline func $64 @dyn.quotient $64 %a $64 %b $64 %place {
    switch %b .divide $64 #0 .zero $64 #-1 .negate
.divide
    %a = div %a %b
    ret %a
.negate
    %a = neg %a
    ret %a
.zero
    call @dyn.stop @dyn.zero_format $64 #0 $64 #0 %place
    trap
}

local alwaysinline func $64 @dyn.remainder $64 %a $64 %b $64 %place {
    $64 %whole = call @dyn.quotient %a %b %place
    %whole = mul %whole %b
    %a = sub %a %whole
    ret %a
}

local func $64 @dyn.truncate $f64 %value $64 %place {
    $1 %above = ge %value $f64 #-9223372036854775808
    $1 %below = lt %value $f64 #9223372036854775808
    $1 %fits = and %above %below
    jz unlikely %fits .refused
    $64 %whole = ftos %value
    ret %whole
.refused
    call @dyn.stop @dyn.fit_format $64 #0 $64 #0 %place
    trap
}

; Arrays and strings.

local alwaysinline func $64 @dyn.locate $64 %object $64 %index $64 %size $64 %place {
    $64 %length = call @dyn.length %object
    $1 %fits = ult %index %length
    jz unlikely %fits .refused
    $64 %at = mul %index %size
    %at = add %object %at
    %at = add %at $64 #24
    ret %at
.refused
    call @dyn.stop @dyn.index_format %index %length %place
    trap
}

local func $64 @dyn.new_array $64 %length $64 %place {
    $64 %excess = shr %length $64 #56
    jnz unlikely %excess .refused
    $64 %size = mul %length $64 #8
    $64 %array = call @dyn.allocate $64 #4 %length %size
    $64 %at = add %array $64 #24
    %at = call @memset %at $32 #0 %size
    ret %array
.refused
    call @dyn.stop @dyn.length_format %length $64 #0 %place
    trap
}

local alwaysinline func $f64 @dyn.get $64 %array $64 %index $64 %place {
    $64 %at = call @dyn.locate %array %index $64 #8 %place
    $f64 %element = load %at
    ret %element
}

local alwaysinline func @dyn.set $64 %array $64 %index $f64 %element $64 %place {
    $64 %at = call @dyn.locate %array %index $64 #8 %place
    store %at %element
    ret
}

; Gives the end of the copy.
local func $64 @dyn.put_bytes $64 %to $64 %from $64 %length {
    %to = call @memcpy %to %from %length
    %to = add %to %length
    ret %to
}

local func $64 @dyn.new_string $64 %bytes $64 %length {
    $64 %string = call @dyn.allocate $64 #3 %length %length
    $64 %at = add %string $64 #24
    %at = call @dyn.put_bytes %at %bytes %length
    ret %string
}

local func $64 @dyn.character $64 %string $64 %index $64 %place {
    $64 %at = call @dyn.locate %string %index $64 #1 %place
    %string = call @dyn.new_string %at $64 #1
    ret %string
}

local func $64 @dyn.slice $64 %string $64 %start $64 %end $64 %place {
    $64 %length = call @dyn.length %string
    $64 %wrong = %end
    $1 %fits = ule %end %length
    jz unlikely %fits .refused
    %wrong = %start
    %fits = ule %start %end
    jz unlikely %fits .refused
    $64 %at = add %string %start
    %at = add %at $64 #24
    %length = sub %end %start
    %string = call @dyn.new_string %at %length
    ret %string
.refused
    call @dyn.stop @dyn.index_format %wrong %length %place
    trap
}

local func $64 @dyn.concatenate $64 %a $64 %b {
    $64 %first = call @dyn.length %a
    $64 %second = call @dyn.length %b
    $64 %length = add %first %second
    $64 %string = call @dyn.allocate $64 #3 %length %length
    $64 %at = add %string $64 #24
    %a = add %a $64 #24
    %b = add %b $64 #24
    %at = call @dyn.put_bytes %at %a %first
    %at = call @dyn.put_bytes %at %b %second
    ret %string
}

local func $64 @dyn.compare $64 %a $64 %b {
    $64 %first = call @dyn.length %a
    $64 %second = call @dyn.length %b
    $64 %order = sub %first %second
    $1 %longer = gt %first %second
    $64 %common = select %longer %second %first
    %a = add %a $64 #24
    %b = add %b $64 #24
    $32 %difference = call @memcmp %a %b %common
    jz %difference .done
    %order = sext %difference
.done
    ret %order
}

; Text. 32 bytes hold any number.

local const @dyn.integer_format "%ld\0"
local const @dyn.float_format "%.*g\0"
local const @dyn.false_text { $64 #0 $64 #3 $64 #5 "false" }
local const @dyn.true_text { $64 #0 $64 #3 $64 #4 "true" }

local func $64 @dyn.spell_boolean $1 %value {
    $64 %text = select %value @dyn.true_text @dyn.false_text
    ret %text
}

local func $64 @dyn.spell_integer $64 %value {
    $64 %bytes = slot $64 #32 $64 #1
    $32 %written = call @snprintf %bytes $64 #32 @dyn.integer_format %value
    $64 %length = sext %written
    $64 %text = call @dyn.new_string %bytes %length
    ret %text
}

; The fewest digits, from 15 up, that read back as the same float. Gives the length.
local func $64 @dyn.put_float $64 %bytes $f64 %value {
    $1 %lost = unord %value %value
    %value = select %lost $f64 #nan %value
    $32 %digits = $32 #15
.again
    $32 %written = call @snprintf %bytes $64 #32 @dyn.float_format %digits %value
    $f64 %back = call @strtod %bytes $64 #0
    $1 %same = eq %back %value
    $1 %full = eq %digits $32 #17
    %same = or %same %full
    %digits = add %digits $32 #1
    jz %same .again
    $64 %length = sext %written
    ret %length
}

local func $64 @dyn.spell_float $f64 %value {
    $64 %bytes = slot $64 #32 $64 #1
    $64 %length = call @dyn.put_float %bytes %value
    $64 %text = call @dyn.new_string %bytes %length
    ret %text
}

local func $64 @dyn.spell_array $64 %array {
    $64 %left = call @dyn.length %array
    $64 %room = mul %left $64 #32
    %room = add %room $64 #2
    $64 %text = call @dyn.allocate $64 #3 $64 #0 %room
    $64 %start = add %text $64 #24
    $64 %element = add %array $64 #24
    store %start $8 #91
    $64 %at = add %start $64 #1
    jz %left .close
.next
    $f64 %value = load %element
    $64 %length = call @dyn.put_float %at %value
    %at = add %at %length
    %left = sub %left $64 #1
    jz %left .close
    store %at $8 #32
    %at = add %at $64 #1
    %element = add %element $64 #8
    j .next
.close
    store %at $8 #93
    %length = sub %at %start
    %length = add %length $64 #1
    %at = add %text $64 #16
    store %at %length
    ret %text
}

local func @dyn.print_string $64 %text {
    $64 %length = call @dyn.length %text
    $64 %bytes = add %text $64 #24
    $64 %file = load @stdout
    %length = call @fwrite %bytes $64 #1 %length %file
    $32 %written = call @putchar $32 #10
    ret
}

local func @dyn.print_boolean $1 %value {
    $64 %text = call @dyn.spell_boolean %value
    call @dyn.print_string %text
    ret
}

local func @dyn.print_float $f64 %value {
    $64 %text = call @dyn.spell_float %value
    call @dyn.print_string %text
    call @dyn.release %text
    ret
}

local func @dyn.print_array $64 %array {
    $64 %text = call @dyn.spell_array %array
    call @dyn.print_string %text
    call @dyn.release %text
    ret
}
)usm";

}  // namespace usm::dyn
