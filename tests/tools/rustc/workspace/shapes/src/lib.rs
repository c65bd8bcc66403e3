use std::cell::Cell;

thread_local!(static CALLS: Cell<u64> = const { Cell::new(0) });

pub trait Shape {
    fn area(&self) -> u64;
}

pub struct Square(pub u64);

impl Shape for Square {
    fn area(&self) -> u64 {
        assert!(self.0 != 0, "no side");
        CALLS.set(CALLS.get() + 1);
        self.0 * self.0
    }
}
