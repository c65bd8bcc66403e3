// check: python3 "${F%/tests/*}/scripts/variables.py" --tool "$(command -v usm-ssa)" --target "$T" --levels "${O#-}" --programs 3 --failures .
// Random programs, on each of whose lines gdb has to show the true values of the variables.
