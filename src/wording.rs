//! Numbers as a person says them.

/// "1 ply", "2 plies".
pub(crate) fn counted(count: u64, one: &str, several: &str) -> String {
    format!("{} {}", grouped(count), if count == 1 { one } else { several })
}

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: impl ToString) -> String {
    let (digits, mut text) = (number.to_string(), String::new());
    for (place, digit) in digits.char_indices() {
        if place > 0 && (digits.len() - place).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// " by 3", and nothing for a plain win.
pub(crate) fn margin(score: i64) -> String {
    if score.abs() > 1 { format!(" by {}", score.abs()) } else { String::new() }
}
