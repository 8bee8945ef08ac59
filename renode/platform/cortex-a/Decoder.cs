// Turns an encoding into what a pipeline needs: its rule, and when it reads and writes each register.
// It suits any ARMv7-A core whose rules have the columns that docs/timing-model-a9.md explains.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Text.RegularExpressions;
using Antmicro.Renode.Peripherals.CPU;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public struct Use
    {
        public int Register;
        public int Stage;         // 1 is the cycle of issue
        public bool FirstOperand; // read as that, like an accumulator
    }

    public sealed class Instruction<TUnit>
    {
        public Rule Rule;             // null if none covers it
        public TUnit Unit;
        public int Cycles, MemoryCycles;
        public Use[] Reads, Results;
        public int WritesBack = None; // the base register that it updates
        public int Lifetime;          // cycles from issue until it and its core results are done
        public bool WritesPc;
        public int Guards;            // IT: how many instructions it makes conditional

        public const int None = -1;
    }

    // TUnit has a member for each word of the `unit` column.
    public sealed class Decoder<TUnit> where TUnit : struct, Enum
    {
        public Decoder(TranslationCPU cpu, Rules rules)
        {
            this.cpu = cpu;
            patterns = rules.Rows.Where(rule => rule["unit"] != "")
                            .Select(rule => (rule, new Regex($"^({rule["matches"]})$", RegexOptions.ExplicitCapture))).ToArray();
        }

        // `guarded` of the block's first instructions belong to an IT block that began before it.
        public Instruction<TUnit>[] Decode(Block block, int guarded) => block.Encodings.Select(encoding => {
            var key = (encoding, block.Thumb, guarded > 0);
            if (!known.TryGetValue(key, out var instruction)) {
                known[key] = instruction = Decode(encoding, block.Thumb, guarded > 0);
            }
            guarded = Math.Max(guarded - 1, instruction.Guards);
            return instruction;
        }).ToArray();

        private Instruction<TUnit> Decode(uint encoding, bool thumb, bool conditional)
        {
            if (thumb && encoding >> 8 == 0xBF && (encoding & 15) != 0) {
                // The disassembler would remember an IT, and apply it to whatever it is shown next.
                var it = Price(new Syntax("it"), false, false);
                it.Guards = 4 - BitOperations.TrailingZeroCount(encoding);
                return it;
            }
            var keepsFlags = conditional && encoding <= 0xFFFF; // as 16-bit arithmetic does in an IT block
            if (!thumb && encoding >> 28 < Always) {
                (encoding, conditional) = (Always << 28 | encoding & 0x0FFFFFFF, true);
            }
            var bytes = BitConverter.GetBytes(thumb && encoding > 0xFFFF ? BitOperations.RotateLeft(encoding, 16) : encoding);
            return cpu.Disassembler.TryDisassembleInstruction(0, bytes, thumb ? 1u : 0u, out var result)
                 ? Price(new Syntax(result.DisassemblyString), conditional, keepsFlags)
                 : new Instruction<TUnit>();
        }

        private Instruction<TUnit> Price(Syntax syntax, bool conditional, bool keepsFlags)
        {
            var outline = syntax.Outline;
            if (!matched.TryGetValue(outline, out var rule)) {
                matched[outline] = rule = Array.Find(patterns, each => each.Pattern.IsMatch(outline)).Rule;
            }
            if (rule == null) {
                return new Instruction<TUnit>();
            }

            // A stage for each operand, or "-". The last of `reads` serves the remaining operands.
            var readStages = rule["reads"].Split(' ');
            var resultStages = rule["results"].Split(' ', StringSplitOptions.RemoveEmptyEntries);
            var reads = syntax.Address.Select(register => At(register, 1)).ToList();
            var results = new List<Use>();
            foreach (var (operand, place) in syntax.Operands.Select((operand, place) => (operand, place))) {
                foreach (var (register, index) in operand.Registers.Select((register, index) => (register, index))) {
                    var doubleword = (operand.HoldsWords ? index / 2 : index) + 1;
                    if (readStages[Math.Min(place, readStages.Length - 1)] is not "-" and var read) {
                        reads.Add(At(register, Evaluate(read, syntax, doubleword), firstOperand: place == 0));
                    }
                    if (place < resultStages.Length) {
                        results.Add(At(register, Evaluate(resultStages[place], syntax, doubleword)));
                    }
                }
            }
            if (syntax.SetsFlags && !keepsFlags) {
                results.Add(At(Registers.Flags, results.Max(use => use.Stage)));
            }
            if (syntax.Mnemonic.StartsWith("bl")) {
                results.Add(At(Registers.Lr, 1));
            }
            if (conditional) {
                // If the condition fails, it hands on the old values.
                reads.AddRange(results.Select(use => At(use.Register, use.Stage)));
            }
            if (conditional || syntax.ReadsFlags) {
                reads.Add(At(Registers.Flags, 1));
            }

            var cycles = Evaluate(rule["cycles"], syntax);
            return new Instruction<TUnit> {
                Rule = rule,
                Unit = Enum.Parse<TUnit>(rule["unit"].Replace("-", ""), ignoreCase: true),
                Cycles = cycles,
                MemoryCycles = Evaluate(rule["memory"], syntax),
                Reads = reads.Where(use => use.Register != Registers.Pc).ToArray(),
                Results = results.ToArray(),
                WritesBack = syntax.WritesBack ? syntax.Address[0] : Instruction<TUnit>.None,
                Lifetime = results.Where(use => use.Register < Registers.D0).Select(use => use.Stage).Append(cycles).Max(),
                WritesPc = results.Any(use => use.Register == Registers.Pc),
            };
        }

        private static Use At(int register, int stage, bool firstOperand = false) =>
            new Use { Register = register, Stage = stage, FirstOperand = firstOperand };

        private static int Evaluate(string sum, Syntax syntax, int doubleword = 0) =>
            sum.Split('+', StringSplitOptions.RemoveEmptyEntries).Sum(term => term switch {
                "i" => doubleword,
                "n" => Doublewords(syntax),
                "q" => syntax.Operands.Any(operand => operand.Shape == "q") ? 2 : (Doublewords(syntax) + 1) / 2,
                "u" => syntax.Qualified ? 0 : 1,
                _ => int.Parse(term),
            });

        // Of the register list, or else 1. A list of words may begin in the middle of a doubleword.
        private static int Doublewords(Syntax syntax)
        {
            var list = syntax.Operands.Find(operand => operand.Shape == "list");
            return list == null ? 1 : list.HoldsWords ? list.Registers.Length / 2 + 1 : list.Registers.Length;
        }

        private const uint Always = 14;

        private readonly TranslationCPU cpu;
        private readonly (Rule Rule, Regex Pattern)[] patterns;
        private readonly Dictionary<(uint, bool, bool), Instruction<TUnit>> known = new();
        private readonly Dictionary<string, Rule> matched = new();
    }
}
