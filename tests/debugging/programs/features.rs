// Rust's enums, traits, closures and library, for compare.py.
#![allow(dead_code, non_upper_case_globals)]
use std::cell::{Cell, RefCell};
use std::collections::hash_map::DefaultHasher;
use std::collections::{BTreeMap, HashMap, VecDeque};
use std::hash::BuildHasherDefault;
use std::num::NonZeroU32;
use std::ptr::{addr_of, read_volatile};
use std::rc::Rc;
use std::sync::Arc;

#[no_mangle]
static mut stops: i32 = 0;
static mut HOOK: fn() = reached;
static mut ONE: i32 = 1;

fn reached() {
    unsafe { stops += 1 }
}

#[inline(never)]
fn stop() {
    unsafe { read_volatile(addr_of!(HOOK))() }
}

#[derive(Clone, Copy)]
struct Point {
    x: i32,
    y: i32,
}
#[derive(Clone, Copy)]
struct Metres(f64, u8);
struct Unit;
#[derive(Clone, Copy)]
#[repr(i8)]
enum Sign {
    Minus = -1,
    Plus = 1,
}
#[derive(Clone, Copy)]
enum Figure {
    Dot,
    Circle(Point, u16),
    Box { low: Point, high: Point },
}
#[derive(Clone, Copy)]
#[repr(i16)]
enum Signed {
    Below(u8) = -300,
    Above(u8) = 300,
}
union Bits {
    whole: u32,
    bytes: [u8; 4],
}

mod settings {
    pub static NAMES: [&str; 2] = ["first", "second"];
    pub static mut LEVEL: Option<u8> = Some(3);
}
thread_local!(static per_thread: Cell<u32> = const { Cell::new(5) });

trait Area {
    fn area(&self) -> i32;
}

impl Area for Point {
    fn area(&self) -> i32 {
        let product = self.x * self.y;
        stop(); // print: self.x; *self
        product
    }
}

fn scalars(tiny: i8, wide: u64, real: f32, letter: char, truth: bool) -> i32 { // break: features::scalars
    let huge = (wide as i128) << 70;
    let pair = (tiny, real);
    let nothing = ();
    let mut size = wide as usize;
    stop();
    size += 4;
    let size = size as f64 / 2.0;
    stop(); // print: size
    let _ = nothing;
    (huge >> 72) as i32 + pair.0 as i32 + size as i32 + letter as i32 + truth as i32
}

fn enums(n: i32, figure: Figure) -> i32 { // break: features::enums
    let sign = if n > 0 { Sign::Minus } else { Sign::Plus };
    let dot = Figure::Dot;
    let circle = Figure::Circle(Point { x: n, y: 2 }, 3);
    let signed = Signed::Above(n as u8);
    let some = Some(n); // shows: Some(1)
    let niche: Option<&i32> = None;
    let nonzero = NonZeroU32::new(n as u32);
    let nested: Option<Option<bool>> = Some(None);
    let letter: Option<char> = None;
    let result: Result<u8, &str> = Err("failed");
    let bits = Bits { whole: 0x01020304 };
    let unit = Unit;
    stop();
    let mut total = sign as i32;
    for i in 0..3 {
        let each = [dot, circle, figure][i];
        match each {
            Figure::Dot => total += 1,
            Figure::Circle(centre, radius) => {
                total += centre.x + radius as i32;
                stop();
            }
            Figure::Box { low, high } => {
                total += high.y - low.y;
                stop();
            }
        }
    }
    let _ = (signed, niche, nonzero, nested, letter, result, &unit);
    total + some.unwrap_or(0) + unsafe { bits.bytes[0] } as i32
}

fn containers(n: i32) -> i32 {
    let mut numbers = vec![3 * n, 1, 2]; // shows: Vec(size=3) = {3, 1, 2}
    let text = String::from("owned"); // shows: text = "owned"
    let slice = &text[1..3];
    let array = [n as u16; 3];
    let part = &array[1..];
    let queue = VecDeque::from([n, 2]);
    let ordered = BTreeMap::from([(2, "two"), (n, "one")]); // shows: BTreeMap(size=2) = {[1] = "one", [2] = "two"}
    let mut hashed: HashMap<i32, Point, BuildHasherDefault<DefaultHasher>> = HashMap::default();
    hashed.insert(n, Point { x: 4, y: 5 });
    let boxed = Box::new(Metres(1.5, 2));
    let counted = Rc::new(RefCell::new(n));
    let shared = Arc::new(7u8);
    stop();
    numbers.push(9);
    *counted.borrow_mut() += 1;
    stop();
    let inside = *counted.borrow();
    numbers[3] + (slice.len() + part.len() + queue.len() + ordered.len() + hashed.len()) as i32
        + boxed.1 as i32 + inside + *shared as i32
}

#[inline(always)]
fn twice<T: Copy + std::ops::Add<Output = T>>(value: T) -> T {
    let doubled = value + value;
    stop();
    doubled
}

fn apply(action: &mut dyn FnMut(i32) -> i32, argument: i32) -> i32 {
    action(argument) + 1
}

fn closures(n: i32) -> i32 {
    let mut calls = 0;
    let offset = Point { x: n, y: 10 };
    let mut shift = |value: i32| {
        let shifted = value + offset.y;
        calls += 1;
        stop();
        shifted
    };
    let first = apply(&mut shift, n);
    let second: i32 = [n, 5].iter().map(move |item| {
        stop();
        item + offset.x
    }).sum();
    let object: &dyn Area = &offset;
    let function: fn(i32) -> i32 = containers;
    stop(); // print: *object
    first + second + object.area() + twice(calls) + twice(1.5) as i32 + function(n)
}

fn by_value(point: Point, metres: Metres, mut large: [i64; 5], text: &str) -> i64 { // break: features::by_value
    large[0] += point.x as i64;
    stop();
    large[0] + metres.1 as i64 + text.len() as i64
}

fn main() {
    let n = unsafe { read_volatile(addr_of!(ONE)) };
    let mut result = scalars(-n as i8, 5 * n as u64, 1.5, 'é', n > 0);
    result += enums(n, Figure::Box { low: Point { x: 0, y: n }, high: Point { x: 8, y: 9 } });
    unsafe { settings::LEVEL = None };
    per_thread.set(6);
    result += closures(n);
    result += by_value(Point { x: n, y: 2 }, Metres(0.5, 7), [1, 2, 3, 4, 5], settings::NAMES[n as usize]) as i32;
    stop();
    std::process::exit((result + per_thread.get() as i32 == 0) as i32);
}
