; check: python3 "$(dirname "$F")/../../../../scripts/llvm_calls.py" --tool usm-ssa --target $T --level ${O#-O} --seeds 2
; The script makes the programs: random signatures, called between our code and llc's.
