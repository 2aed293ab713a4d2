// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no crate.

use std::io::{self, BufRead};

// The text between `opening` and the next `closing`.
fn between<'a>(line: &'a str, opening: &str, closing: char) -> &'a str {
    let rest = &line[line.rfind(opening).expect(opening) + opening.len()..];
    &rest[..rest.find(closing).expect(opening)]
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Pointless,
    Leftover,
    Chessboard,
    NextToHit,
    InLine,
}

struct Radar<'a>(&'a [&'a [u8]]);

impl Radar<'_> {
    // Outside the board counts as a miss.
    fn at(&self, x: i32, y: i32) -> u8 {
        if x < 0 || y < 0 {
            return b'o';
        }
        match self.0.get(y as usize) {
            Some(row) => *row.get(x as usize).unwrap_or(&b'o'),
            None => b'o',
        }
    }

    fn classify(&self, x: i32, y: i32) -> Priority {
        if (0..9).any(|k| self.at(x + k % 3 - 1, y + k / 3 - 1) == b'#') {
            return Priority::Pointless;
        }
        let base = if x % 2 == y % 2 { Priority::Chessboard } else { Priority::Leftover };
        [(-1, 0), (0, -1), (1, 0), (0, 1)]
            .iter()
            .filter_map(|&(u, v)| match (self.at(x + u, y + v), self.at(x + 2 * u, y + 2 * v)) {
                (b'x', b'x') => Some(Priority::InLine),
                (b'x', _) => Some(Priority::NextToHit),
                _ => None,
            })
            .max()
            .unwrap_or(base)
    }

    // No rand crate, so ties go to the cell nearest the middle.
    fn aim(&self) -> Option<(i32, i32)> {
        let (w, h) = (self.0[0].len() as i32, self.0.len() as i32);
        (0..h)
            .flat_map(|y| (0..w).map(move |x| (x, y)))
            .filter(|&(x, y)| self.at(x, y) == b'.')
            .max_by_key(|&(x, y)| {
                let off_centre = (2 * x + 1 - w).pow(2) + (2 * y + 1 - h).pow(2);
                (self.classify(x, y), -off_centre)
            })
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
        if let Some((x, y)) = Radar(&enemy).aim() {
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
