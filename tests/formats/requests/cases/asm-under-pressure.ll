; check: for seed in 1 2 3; do python3 "${F%/tests/*}/scripts/assembly_operands.py" "$T" $seed >x.ll && build && run || exit; done
; Ties, early outputs, fixed registers and clobbers at random, with more live values than registers.
