cat >hello.rs <<'END'
mod first { pub fn value() -> u32 { 1 } }
mod second { pub fn value() -> u32 { 20 } }
fn main() { println!("{}", first::value() + second::value()) }
END
ours hello.rs -Cincremental=cache
ls cache/usm-ssa/* >before
sed -i 's/20/30/' hello.rs
ours hello.rs -Cincremental=cache
same 31 "$(./hello)"
ls cache/usm-ssa/* >after
# One unit is compiled again, and its old object goes.
same 1 "$(comm -13 before after | wc -l)"
same 1 "$(comm -23 before after | wc -l)"
plain hello.rs -Cincremental=cache
same 31 "$(./hello)"
