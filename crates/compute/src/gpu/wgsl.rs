//! Prints a traced program as the WGSL function `kernel()`.

use std::fmt::{self, Write};

use crate::lane::trace::{Instruction, Kind, Value};

pub(super) fn print(instructions: &[Instruction], out: &mut String) -> fmt::Result {
    let escapes = escaping_values(instructions);
    writeln!(out, "fn kernel() {{")?;
    for (value, instruction) in instructions.iter().enumerate().filter(|(value, _)| escapes[*value]) {
        let kind = match instruction {
            Instruction::Expression(kind, ..) | Instruction::Variable(kind, _) => *kind,
            _ => Kind::Word,
        };
        writeln!(out, "  var v{value}: {};", type_name(kind))?;
    }
    for (value, instruction) in instructions.iter().enumerate() {
        let keyword = match instruction {
            _ if escapes[value] => "",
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

/// Which values are used after the block that made them has ended. They are declared at the top.
fn escaping_values(instructions: &[Instruction]) -> Vec<bool> {
    let mut escapes = vec![false; instructions.len()];
    let mut block_of = Vec::with_capacity(instructions.len());
    let mut open_blocks = Vec::new();
    for (value, instruction) in instructions.iter().enumerate() {
        block_of.push(open_blocks.last().copied());
        for used in operands_of(instruction).into_iter().flatten() {
            escapes[used as usize] |=
                block_of[used as usize].is_some_and(|block| !open_blocks.contains(&block));
        }
        match instruction {
            Instruction::If(_) | Instruction::Loop(..) => open_blocks.push(value),
            Instruction::End => drop(open_blocks.pop()),
            _ => {}
        }
    }
    escapes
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
