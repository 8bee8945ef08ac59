// The rows of rules.csv. docs/timing-model-a9.md explains the columns.
using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace Antmicro.Renode.Peripherals.Curvebench
{
    public enum Unit { None, Alu, Multiplier, Branch, Barrier, Address, Transfer, Vfp, Neon, NeonMultiplier }

    public sealed class Rule
    {
        public Rule(string[] cells)
        {
            Name = cells[0];
            Unit = cells[1] == "" ? Unit.None : Enum.Parse<Unit>(cells[1].Replace("-", ""), ignoreCase: true);
            (Cycles, Memory) = (cells[2], cells[3]);
            reads = cells[4].Split(' ');
            results = cells[5].Split(' ', StringSplitOptions.RemoveEmptyEntries);
            Unverified = cells[6] == "unverified";
            pattern = new Regex($"^({cells[8]})$", RegexOptions.ExplicitCapture);
        }

        public readonly string Name;
        public readonly Unit Unit;
        public readonly string Cycles, Memory; // sums of numbers and letters
        public readonly bool Unverified;

        public bool Matches(string outline) => Unit != Unit.None && pattern.IsMatch(outline);

        // The stage in which an operand is read, or null. The last entry serves the remaining operands.
        public string Read(int operand) => Stage(reads[Math.Min(operand, reads.Length - 1)]);

        // The stage in which an operand's new value is ready, or null.
        public string Result(int operand) => operand < results.Length ? results[operand] : null;

        private static string Stage(string entry) => entry == "-" ? null : entry;

        private readonly string[] reads, results;
        private readonly Regex pattern;
    }

    public sealed class Rules
    {
        public Rules(string path)
        {
            rows = File.ReadLines(path).Skip(1).Select(line => new Rule(line.Split(','))).ToArray();
        }

        public Rule this[string name] => rows.Single(rule => rule.Name == name);

        // The first rule that matches, or null.
        public Rule For(string outline) => rows.FirstOrDefault(rule => rule.Matches(outline));

        private readonly Rule[] rows;
    }
}
