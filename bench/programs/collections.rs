// Rust's collections and iterators, with trait objects, a thread, and panics that are caught.
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, HashSet, VecDeque};
use std::panic;

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }
}

fn count_words(random: &mut Random) -> u64 {
    let text: String = (0..100_000).map(|_| b"abcdefg  "[random.below(9)] as char).collect();
    let mut counts: HashMap<&str, u64> = HashMap::new();
    for word in text.split_whitespace() {
        *counts.entry(word).or_default() += 1;
    }
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_by_key(|&(word, count)| (Reverse(count), word));
    ranked.iter().fold(0u64, |sum, (word, count)| sum.wrapping_mul(31).wrapping_add(word.len() as u64 * count))
}

fn sum_shortest_paths(random: &mut Random, size: usize) -> u64 {
    let graph: Vec<BTreeMap<usize, u64>> =
        (0..size).map(|_| (0..6).map(|_| (random.below(size), 1 + random.below(50) as u64)).collect()).collect();
    let mut open = BinaryHeap::from([Reverse((0, 0))]);
    let mut seen = HashSet::new();
    let mut sum = 0;
    while let Some(Reverse((distance, node))) = open.pop() {
        if seen.insert(node) {
            sum += distance;
            open.extend(graph[node].iter().map(|(&to, &length)| Reverse((distance + length, to))));
        }
    }
    sum
}

fn slide_windows(random: &mut Random) -> u64 {
    let steps: Vec<Box<dyn Fn(f64) -> f64>> = vec![Box::new(|x| x * 0.5), Box::new(f64::sqrt), Box::new(|x| x + 7.0)];
    let samples: Vec<f64> = (0..100_000).map(|_| random.below(1000) as f64).collect();
    let mut recent = VecDeque::new();
    samples
        .windows(3)
        .zip(steps.iter().cycle())
        .filter(|(window, _)| window[0] < window[2])
        .map(|(window, step)| {
            recent.push_back(step(window.iter().sum()) as u64);
            if recent.len() > 8 {
                recent.pop_front();
            }
            recent.iter().copied().max().unwrap()
        })
        .sum()
}

struct Counted<'a>(&'a std::cell::Cell<u32>);

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() + 1);
    }
}

fn count_drops(index: usize) -> u32 {
    let drops = std::cell::Cell::new(0);
    let outcome = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        let held: Vec<_> = (0..3).map(|_| Counted(&drops)).collect();
        held[index].0.get()
    }));
    drops.get() + if outcome.is_err() { 100 } else { 0 }
}

fn main() {
    panic::set_hook(Box::new(|_| {}));
    let rounds = if std::env::args().len() > 1 { 2 } else { 80 };
    let worker = std::thread::spawn(move || (0..rounds).map(|round| count_drops(2 + round % 2)).sum::<u32>());
    let mut random = Random(1);
    let (mut words, mut paths, mut windows) = (0u64, 0, 0);
    for _ in 0..rounds {
        words = words.wrapping_add(count_words(&mut random));
        paths += sum_shortest_paths(&mut random, 10_000);
        windows += slide_windows(&mut random);
    }
    println!("{words:x} {paths} {windows} {}", worker.join().unwrap());
}
