fn main() {
    println!("{}", std::thread::spawn(app::area).join().unwrap());
}
