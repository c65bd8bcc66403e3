use shapes::Shape;

/// ```
/// assert_eq!(app::area(), 98);
/// ```
pub fn area() -> u64 {
    let square: Box<dyn Shape> = Box::new(shapes::Square(include!(concat!(env!("OUT_DIR"), "/side.rs"))));
    twice::twice!(square.area())
}

#[test]
#[should_panic(expected = "no side")]
fn unwinds_out_of_a_dependency() {
    shapes::Square(0).area();
}
