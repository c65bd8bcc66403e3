# gdb finds a method by its full name before it has read the method's unit.
cat >paths.rs <<'END'
pub mod shapes {
    pub struct Point(pub i32);
    impl Point { pub fn get(&self) -> i32 { self.0 } }
}
pub mod user {
    pub fn go() -> i32 { crate::shapes::Point(2).get() }
}
fn main() { user::go(); }
END
ours paths.rs -g -Cincremental=state
gdb -batch -nx -ex 'break paths::shapes::Point::get' paths >log 2>&1
same 1 "$(count '^Breakpoint 1 .* line 3' log)"
