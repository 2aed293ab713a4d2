// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints is shown beside its move in the replay, and by `seabattle game log`.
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
        let hit = |x: usize, y: usize| enemy.get(y).and_then(|row| row.get(x)) == Some(&b'x');
        for (y, row) in enemy.iter().enumerate() {
            for (x, &mark) in row.iter().enumerate() {
                let before = (x > 0 && hit(x - 1, y)) || (y > 0 && hit(x, y - 1));
                if mark == b'.' && (before || hit(x + 1, y) || hit(x, y + 1)) {
                    // Finish off a wounded ship.
                    return format!(r#""type":"fire","cell":[{},{}]"#, x, y);
                }
            }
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
