fn main() {
    println!("{}", app::area() + 1);
}
