// serde_json (Debian: librust-serde-json-dev): printing and parsing, as a tree of values and as typed data.
use serde_json::{json, Value};
use std::collections::BTreeMap;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) % limit
    }

    fn tree(&mut self, depth: u32) -> Value {
        match if depth > 0 { 4 + self.below(2) } else { self.below(4) } {
            0 => json!(self.below(1_000_000) as i64 - 500_000),
            1 => json!(self.below(100_000) as f64 / 64.0),
            2 => json!(format!("text \"\u{e9}\" {}", self.below(1000))),
            3 => json!(self.below(2) == 0),
            4 => (0..2 + self.below(5)).map(|_| self.tree(depth - 1)).collect(),
            _ => (0..2 + self.below(5)).map(|_| (format!("key{}", self.below(40)), self.tree(depth - 1))).collect(),
        }
    }
}

type Table = BTreeMap<String, Vec<(u64, f64, Option<bool>)>>;

fn main() {
    let mut random = Random(1);
    let (mut hash, mut equal, mut errors) = (0u64, 0, 0);
    for round in 0..if std::env::args().len() > 1 { 2 } else { 500 } {
        let tree = random.tree(5);
        let text = if round % 2 == 0 { tree.to_string() } else { serde_json::to_string_pretty(&tree).unwrap() };
        hash = text.bytes().fold(hash, |sum, byte| sum.wrapping_mul(131).wrapping_add(byte.into()));
        equal += usize::from(serde_json::from_str::<Value>(&text).unwrap() == tree);
        errors += serde_json::from_slice::<Value>(&text.as_bytes()[..text.len() / 2]).unwrap_err().column();

        let mut row = |i: u64| (random.below(1 << 30), i as f64 / 8.0, (i % 3 > 0).then_some(i % 2 > 0));
        let table: Table = (0..50).map(|key| (format!("row{key}"), (0..20).map(&mut row).collect())).collect();
        equal += usize::from(serde_json::from_slice::<Table>(&serde_json::to_vec(&table).unwrap()).unwrap() == table);
    }
    println!("{hash:x} {equal} {errors}");
}
