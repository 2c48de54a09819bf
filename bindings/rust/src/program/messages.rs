//! Reads what the programs print: `LEVEL: line N: TEXT`, each followed by lines of notes.

use crate::error::{Diagnostic, Message, MessageLevel};

pub fn parse(printed: &str) -> Vec<Message> {
    let mut messages: Vec<Message> = Vec::new();
    for line in printed.lines().filter(|line| !line.is_empty()) {
        if let Some(message) = parse_first_line(line) {
            messages.push(message);
        } else if let Some(last) = messages.last_mut() {
            last.notes.extend([line, "\n"]);
        }
    }
    messages
}

fn parse_first_line(line: &str) -> Option<Message> {
    let (level, rest) = line.split_once(": ")?;
    let level = match level {
        "error" => MessageLevel::Error,
        "warning" => MessageLevel::Warning,
        "info" => MessageLevel::Info,
        _ => return None,
    };
    let (index, text) = split_number(rest).unwrap_or((0, rest));
    Some(Message::new(level, Diagnostic { index, ..text.to_owned().into() }))
}

fn split_number(text: &str) -> Option<(usize, &str)> {
    let (number, rest) = text.strip_prefix("line ")?.split_once(": ")?;
    Some((number.parse().ok()?, rest))
}
