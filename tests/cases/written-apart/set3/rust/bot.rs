// A Sea Battle bot. It reads one JSON object a line, and answers each prompt with one line.
// Any other line that it prints goes to the game's log: see `seabattle game log`.
// The arena writes JSON without spaces, so this needs no crate.

use std::io::{self, BufRead};

// The text between `opening` and the next `closing`.
fn between<'a>(line: &'a str, opening: &str, closing: char) -> &'a str {
    let rest = &line[line.rfind(opening).expect(opening) + opening.len()..];
    &rest[..rest.find(closing).expect(opening)]
}

type P = (usize, usize);

// maximal segments of usable cells, both directions
fn segs(g: &[&[u8]]) -> Vec<Vec<P>> {
    let (h, w) = (g.len(), g[0].len());
    let ok = |&(x, y): &P| {
        g[y][x] != b'o'
            && !g[y.max(1) - 1..h.min(y + 2)].iter().any(|r| r[x.max(1) - 1..w.min(x + 2)].contains(&b'#'))
    };
    let mut ls: Vec<Vec<P>> = (0..h).map(|y| (0..w).map(|x| (x, y)).collect()).collect();
    ls.extend((0..w).map(|x| (0..h).map(|y| (x, y)).collect()));
    ls.iter().flat_map(|l| l.split(|p| !ok(p))).filter(|s| !s.is_empty()).map(|s| s.to_vec()).collect()
}

fn pick(g: &[&[u8]], mut z: u64) -> Option<P> {
    let ss = segs(g);
    let mut c = vec![];
    for s in &ss {
        let n = s.len();
        let t: Vec<usize> = (0..n).filter(|&i| g[s[i].1][s[i].0] == b'x').collect();
        if let (Some(&l), Some(&r)) = (t.first(), t.last()) {
            let b = t.len() << 10;
            if l > 0 { c.push((b + l, s[l - 1])); }
            if r + 1 < n { c.push((b + n - 1 - r, s[r + 1])); }
            continue;
        }
        for (i, &p) in s.iter().enumerate() {
            let o: usize = ss.iter().filter(|u| *u != s && u.contains(&p)).map(|u| u.len()).sum();
            c.push((((i + 1).min(4) * (n - i).min(4)) * 4 + o, p));
        }
    }
    c.into_iter()
        .max_by_key(|e| {
            z ^= z << 13;
            z ^= z >> 7;
            z ^= z << 17;
            (e.0, z)
        })
        .map(|e| e.1)
}

// The command's fields, without its braces.
fn answer(prompt: &str) -> String {
    if between(prompt, r#""want":""#, '"') == "fire" {
        // enemy[y][x] is b'.' not fired at, b'o' miss, b'x' hit or b'#' sunk.
        let enemy: Vec<&[u8]> = between(prompt, r#""view":{"enemy":["#, ']')
            .split(',')
            .map(|row| row.trim_matches('"').as_bytes())
            .collect();
        let z = prompt.bytes().fold(7u64, |a, b| a.wrapping_mul(131) ^ b as u64);
        if let Some((x, y)) = pick(&enemy, z | 1) {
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
