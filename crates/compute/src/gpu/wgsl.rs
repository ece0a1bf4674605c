//! Prints a traced program as the WGSL function `kernel()`.

use std::fmt::{self, Write};

use crate::lane::trace::{Instruction, Kind, Value};

pub(super) fn print(instructions: &[Instruction], out: &mut String) -> fmt::Result {
    let declared_before = declarations(instructions);
    let mut declared_at = vec![Vec::new(); instructions.len()];
    for (value, block) in declared_before.iter().enumerate() {
        block.iter().for_each(|block| declared_at[*block].push(value));
    }
    writeln!(out, "fn kernel() {{")?;
    for (value, instruction) in instructions.iter().enumerate() {
        for escaping in &declared_at[value] {
            let kind = match instructions[*escaping] {
                Instruction::Expression(kind, ..) | Instruction::Variable(kind, _) => kind,
                _ => Kind::Word,
            };
            writeln!(out, "  var v{escaping}: {};", type_name(kind))?;
        }
        let keyword = match instruction {
            _ if declared_before[value].is_some() => "",
            Instruction::Variable(..) => "var ",
            _ => "let ",
        };
        let define = format!("  {keyword}v{value} =");
        match *instruction {
            Instruction::Constant(bits) => writeln!(out, "{define} {bits:#x}u;"),
            Instruction::Param(index) => writeln!(out, "{define} params[{}][{}];", index / 4, index % 4),
            Instruction::Expression(_, wgsl, operands) => writeln!(out, "{define} {};", fill(wgsl, operands)),
            Instruction::Statement(wgsl, operands) => writeln!(out, "  {};", fill(wgsl, operands)),
            Instruction::Load(binding, index) => writeln!(out, "{define} {binding}[v{index}];"),
            Instruction::Store(binding, index, word) => writeln!(out, "  {binding}[v{index}] = v{word};"),
            Instruction::Variable(_, first) => writeln!(out, "{define} v{first};"),
            Instruction::If(mask) => writeln!(out, "  if v{mask} {{"),
            Instruction::Loop(limit, active) => {
                writeln!(out, "  for (var n{value} = 0u; v{active} && n{value} < {limit}u; n{value}++) {{")
            }
            Instruction::End => writeln!(out, "  }}"),
        }?;
    }
    writeln!(out, "}}")
}

/// For each value that is used after the block that made it has ended, the block that it is declared just before: the
/// outermost one that it leaves. Declared outside a loop that holds all its uses, it would keep a register through
/// every round.
fn declarations(instructions: &[Instruction]) -> Vec<Option<usize>> {
    let mut declared_before = vec![None; instructions.len()];
    // A block is known by the instruction that opens it.
    let mut block_of: Vec<Option<usize>> = Vec::with_capacity(instructions.len());
    let mut open_blocks = Vec::new();
    for (value, instruction) in instructions.iter().enumerate() {
        block_of.push(open_blocks.last().copied());
        for used in operands_of(instruction).into_iter().flatten() {
            let around = std::iter::successors(block_of[used as usize], |block| block_of[*block]);
            // Blocks only ever close, so the last use leaves the most of them.
            declared_before[used as usize] = around.take_while(|block| !open_blocks.contains(block)).last();
        }
        match instruction {
            Instruction::If(_) | Instruction::Loop(..) => open_blocks.push(value),
            Instruction::End => drop(open_blocks.pop()),
            _ => {}
        }
    }
    declared_before
}

fn operands_of(instruction: &Instruction) -> [Option<Value>; 3] {
    use Instruction::*;
    match *instruction {
        Expression(_, _, operands) | Statement(_, operands) => operands,
        Store(_, index, word) => [Some(index), Some(word), None],
        Load(_, value) | Variable(_, value) | If(value) | Loop(_, value) => [Some(value), None, None],
        Constant(_) | Param(_) | End => [None; 3],
    }
}

fn fill(wgsl: &str, operands: [Option<Value>; 3]) -> String {
    let named = ["$0", "$1", "$2"].into_iter().zip(operands.into_iter().flatten());
    named.fold(wgsl.to_owned(), |text, (placeholder, value)| text.replace(placeholder, &format!("v{value}")))
}

fn type_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Float => "f32",
        Kind::Word => "u32",
        Kind::Mask => "bool",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Instruction::*;

    #[test]
    fn a_value_is_declared_in_the_innermost_block_that_holds_its_uses() {
        let instructions = [
            Constant(0),
            Loop(9, 0),
            If(0),
            If(0),
            Constant(4),
            Constant(5),
            Constant(6),
            Constant(7),
            Store("out", 0, 4),
            End,
            Store("out", 5, 6),
            End,
            Store("out", 0, 6),
            End,
            Store("out", 0, 7),
        ];
        assert_eq!(declarations(&instructions)[4..8], [None, Some(3), Some(2), Some(1)]);
    }
}
