// The regex crate (Debian: librust-regex-dev): compiling patterns, searching, capturing and replacing.
use regex::{Captures, Regex, RegexSet};

fn main() {
    let rounds = if std::env::args().len() > 1 { 1 } else { 30 };
    let mut state = 1u64;
    let pieces = ["alpha", "Beta", "\u{3b3}\u{3ac}\u{3bc}\u{3bc}\u{3b1}", "12", "2024-", "07-", "@", ".org", " ", " ", "\n"];
    let (mut matches, mut hash) = (0, 0u64);
    for _ in 0..rounds {
        let text: String = (0..20_000)
            .map(|_| {
                state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
                pieces[(state >> 33) as usize % pieces.len()]
            })
            .collect();
        let patterns = [r"\w+@\w+\.org", r"(?i)\bbeta\p{Greek}*", r"(?m)^\d+$", r"(\d{4})-(\d\d)-(\d\d)?"];
        for pattern in patterns {
            matches += Regex::new(pattern).unwrap().find_iter(&text).count();
        }
        let set = RegexSet::new(patterns).unwrap();
        matches += text.lines().map(|line| set.matches(line).iter().count()).sum::<usize>();
        let dates = Regex::new(patterns[3]).unwrap();
        let swapped = dates.replace_all(&text, |date: &Captures| format!("{}/{}", &date[2], &date[1]));
        hash = swapped.bytes().fold(hash, |sum, byte| sum.wrapping_mul(131).wrapping_add(byte.into()));
    }
    let error = Regex::new("(unclosed").unwrap_err().to_string();
    println!("{matches} {hash:x} {}", error.lines().last().unwrap());
}
