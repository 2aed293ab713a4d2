// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no crate.

use std::io::{self, BufRead};

// The text between `opening` and the next `closing`.
fn between<'a>(line: &'a str, opening: &str, closing: char) -> &'a str {
    let rest = &line[line.rfind(opening).expect(opening) + opening.len()..];
    &rest[..rest.find(closing).expect(opening)]
}

// The whole board fits in a u128! Bit 11*y + x, with column 10 left empty so shifts don't wrap.
const DOWN: usize = 11;

// (length, how much I care). It doesn't check which are sunk yet. TODO
const CARE: [(usize, u32); 4] = [(4, 5), (3, 4), (2, 2), (1, 1)];

fn bits(rows: &[&[u8]], wanted: u8) -> u128 {
    rows.join(&b' ').iter().take(110).rev().fold(0, |acc, &m| acc << 1 | (m == wanted) as u128)
}

fn fatten(b: u128) -> u128 {
    let wide = b | b << 1 | b >> 1;
    wide | wide << DOWN | wide >> DOWN
}

fn choose(rows: &[&[u8]]) -> Option<usize> {
    let hurt = bits(rows, b'x');
    let fresh = bits(rows, b'.') & !fatten(bits(rows, b'#'));
    let mut tally = [0u32; 110];
    for (len, care) in CARE {
        for stride in [1, DOWN] {
            let stencil = (0..len).fold(0u128, |s, k| s | 1 << (k * stride));
            for ship in (0..110).map(|at| stencil << at) {
                let whole = ship.count_ones() as usize == len;
                if !whole || ship & !(fresh | hurt) != 0 || ship & hurt != hurt {
                    continue;
                }
                let mut rest = ship & fresh;
                while rest != 0 {
                    tally[rest.trailing_zeros() as usize] += care;
                    rest &= rest - 1;
                }
            }
        }
    }
    (0..110).filter(|&i| tally[i] > 0).max_by_key(|&i| tally[i])
}

// The command's fields, without its braces.
fn answer(prompt: &str) -> String {
    if between(prompt, r#""want":""#, '"') == "fire" {
        // enemy[y][x] is b'.' not fired at, b'o' miss, b'x' hit or b'#' sunk.
        let enemy: Vec<&[u8]> = between(prompt, r#""view":{"enemy":["#, ']')
            .split(',')
            .map(|row| row.trim_matches('"').as_bytes())
            .collect();
        if let (10, Some(i)) = (enemy.len(), choose(&enemy)) {
            return format!(r#""type":"fire","cell":[{},{}]"#, i % DOWN, i / DOWN);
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
