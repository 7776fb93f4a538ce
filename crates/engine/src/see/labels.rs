//! Draws refs onto a screenshot, so that the page itself is never touched.

use image::{Rgb, RgbImage};

const INK: Rgb<u8> = Rgb([255, 255, 255]);
const MARK: Rgb<u8> = Rgb([200, 20, 90]);
/// The digits and then `r`, each in five rows of three dots, an octal digit to a row.
const GLYPHS: [u16; 11] =
    [0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717, 0o00744];

fn fill(picture: &mut RgbImage, [x, y, width, height]: [i64; 4], colour: Rgb<u8>) {
    for row in y.max(0)..(y + height).min(picture.height().into()) {
        for column in x.max(0)..(x + width).min(picture.width().into()) {
            picture.put_pixel(column as u32, row as u32, colour);
        }
    }
}

/// Outlines a box, and writes its ref at its top left corner. `dot` is the size of a glyph's dots.
pub fn draw(picture: &mut RgbImage, number: u64, [x, y, width, height]: [i64; 4], dot: i64) {
    for edge in [[x, y, width, 1], [x, y + height - 1, width, 1], [x, y, 1, height], [x + width - 1, y, 1, height]] {
        fill(picture, edge, MARK);
    }
    let text = format!("r{number}");
    let (left, top) = (x.max(0), (y - 6 * dot).max(0));
    fill(picture, [left, top, (text.len() as i64 * 4 + 1) * dot, 7 * dot], MARK);
    for (char, place) in text.chars().zip(0..) {
        let glyph = GLYPHS[char.to_digit(10).unwrap_or(10) as usize];
        for bit in (0..15).filter(|bit| glyph >> (14 - bit) & 1 == 1) {
            fill(picture, [left + (place * 4 + 1 + bit % 3) * dot, top + (1 + bit / 3) * dot, dot, dot], INK);
        }
    }
}
