//! Finds selected commands by C name.

use crate::command::Command;
use crate::commands::COMMANDS;

pub fn find_command(name: &str) -> Option<&'static Command> {
    COMMANDS.iter().copied().find(|command| command.name == name)
}
