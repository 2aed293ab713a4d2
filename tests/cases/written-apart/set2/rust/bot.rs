// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no crate.

use std::io::{self, BufRead};

// The text between `opening` and the next `closing`.
fn between<'a>(line: &'a str, opening: &str, closing: char) -> &'a str {
    let rest = &line[line.rfind(opening).expect(opening) + opening.len()..];
    &rest[..rest.find(closing).expect(opening)]
}

#[derive(Clone, Copy)]
struct Pos(i32, i32);

impl Pos {
    fn steps(self, to: Pos) -> i32 {
        (self.0 - to.0).abs() + (self.1 - to.1).abs()
    }

    fn touches(self, to: Pos) -> bool {
        (self.0 - to.0).abs().max((self.1 - to.1).abs()) <= 1
    }
}

#[derive(Default)]
struct Chart {
    unknown: Vec<Pos>,
    burning: Vec<Pos>,
    empty: Vec<Pos>,
}

impl Chart {
    fn new(rows: &[&[u8]]) -> Self {
        let mut chart = Self::default();
        let mut wrecks = Vec::new();
        for (y, row) in (0..).zip(rows) {
            for (x, byte) in (0..).zip(row.iter()) {
                match byte {
                    b'.' => chart.unknown.push(Pos(x, y)),
                    b'x' => chart.burning.push(Pos(x, y)),
                    b'#' => wrecks.push(Pos(x, y)),
                    _ => chart.empty.push(Pos(x, y)),
                }
            }
        }
        let (halo, rest): (Vec<Pos>, Vec<Pos>) =
            chart.unknown.iter().partition(|p| wrecks.iter().any(|&w| p.touches(w)));
        chart.unknown = rest;
        chart.empty.extend(halo);
        chart
    }

    // Next to the damage, and in one row or column with all of it.
    fn extends_ship(&self, p: Pos) -> bool {
        self.burning.iter().any(|&b| b.steps(p) == 1)
            && self.burning.iter().all(|b| b.0 == p.0 || b.1 == p.1)
    }

    // Known water pushes shots away, so they spread into the unexplored parts.
    fn appeal(&self, p: Pos) -> i32 {
        let push: i32 = self.empty.iter().map(|&e| (3 - e.steps(p)).max(0)).sum();
        let pull = self.unknown.iter().filter(|u| u.steps(p) <= 2).count() as i32;
        2 * pull - push
    }

    fn aim(&self) -> Option<Pos> {
        self.unknown.iter().copied().max_by_key(|&p| (self.extends_ship(p), self.appeal(p)))
    }
}

// The command's fields, without its braces.
fn answer(prompt: &str) -> String {
    if between(prompt, r#""want":""#, '"') == "fire" {
        // enemy[y][x] is b'.' not fired at, b'o' miss, b'x' hit or b'#' sunk.
        let enemy: Vec<&[u8]> = between(prompt, r#""view":{"enemy":["#, ']')
            .split(',')
            .map(|row| row.trim_matches('"').as_bytes())
            .collect();
        if let Some(Pos(x, y)) = Chart::new(&enemy).aim() {
            return format!(r#""type":"fire","cell":[{},{}]"#, x, y);
        }
    }
    // A random legal command, whatever is asked for.
    between(prompt, r#""suggestion":{"#, '}').to_string()
}

fn main() -> io::Result<()> {
    // One process plays this many games, which is many times faster. Their prompts come mixed, so keep
    // anything that you remember under the prompt's game.
    println!(r#"{{"type":"hello","games_at_once":128}}"#);
    for line in io::stdin().lock().lines() {
        let line = line?;
        if line.starts_with(r#"{"type":"prompt""#) {
            let game = between(&line, r#""game":""#, '"');
            // println! flushes each line. With a BufWriter, call flush, or no answer arrives.
            println!(r#"{{"game":"{}",{}}}"#, game, answer(&line));
        }
    }
    Ok(())
}
