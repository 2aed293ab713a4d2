// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no crate.

use std::io::{self, BufRead};

// The text between `opening` and the next `closing`.
fn between<'a>(line: &'a str, opening: &str, closing: char) -> &'a str {
    let rest = &line[line.rfind(opening).expect(opening) + opening.len()..];
    &rest[..rest.find(closing).expect(opening)]
}

// The command's fields, without its braces.
fn answer(prompt: &str) -> String {
    if between(prompt, r#""want":""#, '"') == "fire" {
        // enemy[y][x] is b'.' not fired at, b'o' miss, b'x' hit or b'#' sunk.
        let enemy: Vec<&[u8]> = between(prompt, r#""view":{"enemy":["#, ']')
            .split(',')
            .map(|row| row.trim_matches('"').as_bytes())
            .collect();
        // using i32 because usize kept panicking on 0 - 1
        let mut open: Vec<(i32, i32)> = Vec::new();
        let mut hurt: Vec<(i32, i32)> = Vec::new();
        let mut dead: Vec<(i32, i32)> = Vec::new();
        let mut used: Vec<(i32, i32)> = Vec::new();
        for y in 0..enemy.len() {
            for x in 0..enemy[y].len() {
                let p = (x as i32, y as i32);
                match enemy[y][x] {
                    b'.' => open.push(p),
                    b'x' => hurt.push(p),
                    b'#' => {
                        dead.push(p);
                        used.push(p);
                    }
                    _ => used.push(p),
                }
            }
        }

        // idea: shoot as far away from my old shots as I can
        let mut target = (-1, -1);
        let mut farthest = -1;
        for p in &open {
            let mut skip = false;
            for d in &dead {
                if (d.0 - p.0).abs() <= 1 && (d.1 - p.1).abs() <= 1 {
                    skip = true;
                }
            }
            let mut touching = false;
            for h in &hurt {
                if h.0 != p.0 && h.1 != p.1 {
                    skip = true; // not in line with the ship
                }
                if (h.0 - p.0).abs() + (h.1 - p.1).abs() == 1 {
                    touching = true;
                }
            }
            if skip || (hurt.len() > 0 && !touching) {
                continue;
            }
            let mut gap = 3; // any bigger and it only shoots the edges
            for u in &used {
                let dist = (u.0 - p.0).abs() + (u.1 - p.1).abs();
                if dist < gap {
                    gap = dist;
                }
            }
            if gap > farthest {
                farthest = gap;
                target = *p;
            }
        }
        if farthest >= 0 {
            return format!(r#""type":"fire","cell":[{},{}]"#, target.0, target.1);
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
