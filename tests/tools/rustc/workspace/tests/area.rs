#[test]
fn has_the_area() {
    assert_eq!(app::area(), 98);
}
