//! Plays a script. Each line is a number of frames, and the keys held through them.

use std::error::Error;

use crate::game::{Game, Input};

pub fn replay(script: &str) -> Result<Game, Box<dyn Error>> {
    let mut game = Game::new()?;
    for (line, number) in script.trim_start_matches('\u{feff}').lines().zip(1..) {
        let mut words = line
            .split_whitespace()
            .take_while(|word| !word.starts_with('#'));
        let Some(count) = words.next() else { continue };
        let frames: u32 = count
            .parse()
            .map_err(|_| format!("line {number}: `{count}` is not a number of frames"))?;
        let mut input = Input::default();
        for key in words {
            match key {
                "left" => input.run = -1.0,
                "right" => input.run = 1.0,
                "jump" => input.jump = true,
                "fire" => input.fire = true,
                _ => Err(format!(
                    "line {number}: `{key}` is not left, right, jump or fire"
                ))?,
            }
        }
        (0..frames).try_for_each(|_| game.advance(input))?;
    }
    Ok(game)
}
